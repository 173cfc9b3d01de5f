//! Keeping the search index level with the records.
//!
//! No write waits for it. A search first brings it up to date, and the server does so when it has fallen far behind,
//! as after an upgrade. So old records and new ones take one way in.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use sha2::{Digest as _, Sha256};

use super::image;
use crate::service::background::FAR_BEHIND;
use crate::service::rendering::Content;
use crate::service::view::View;
use crate::service::{Error, Requester, Result, Service};
use crate::store::spans::{self, LASTING, Span};
use crate::store::{self, Audit, Connection, events, records};
use manifestry_engine::model::{Digest, Kind, ObjectId, Record};
use manifestry_engine::render::images_in;
use manifestry_value::MASK;

const RECORDS_AT_ONCE: usize = 512;
const SEARCH_PATIENCE: Duration = Duration::from_secs(20);

/// What a search can ask for.
pub(super) enum Term<'a> {
    Any,
    Kind(&'a str),
    Name(&'a str),
    Image(&'a str),
}

impl Term<'_> {
    /// Answers are confirmed from the manifests, so two terms with one number cost only time.
    pub fn number(&self) -> u64 {
        let text = match self {
            Term::Any => String::new(),
            Term::Kind(kind) => format!("kind {}", kind.to_lowercase()),
            Term::Name(name) => format!("name {name}"),
            Term::Image(image) => format!("image {image}"),
        };
        Sha256::digest(text).iter().take(8).fold(0, |number, byte| number << 8 | u64::from(*byte)) >> 1
    }
}

/// An object as a search sees it, with nothing secret.
pub(super) struct Listed {
    pub id: ObjectId,
    pub images: Vec<String>,
}

fn terms(objects: &[Listed]) -> HashSet<u64> {
    let mut terms = HashSet::new();
    for Listed { id, images } in objects {
        terms.extend([Term::Any, Term::Kind(&id.kind)].map(|term| term.number()));
        terms.extend((id.name != MASK).then(|| Term::Name(&id.name).number()));
        terms.extend(images.iter().flat_map(|image| image::forms(image)).map(|it| Term::Image(&it).number()));
    }
    terms
}

impl View<'_> {
    /// The objects of each record, in order, as they were masked when it was stored. An erased one has none.
    async fn list_objects(&mut self, records: &[&Record]) -> Result<Vec<Arc<Vec<Listed>>>> {
        let blobs = self.blobs(records.iter().flat_map(|record| [record.digest, record.details]).collect()).await?;
        self.list_objects_in(records.iter().map(|record| Content::of(record, &blobs)).collect()).await
    }

    pub(super) async fn list_objects_in(&mut self, contents: Vec<Option<Content>>) -> Result<Vec<Arc<Vec<Listed>>>> {
        let key = |content: &Content| (content.manifests.digest, content.details.digest);
        let keys = Vec::from_iter(contents.iter().map(|content| content.as_ref().map(key)));
        let contents: HashMap<_, _> = contents.into_iter().flatten().map(|it| (key(&it), it)).collect();
        let list = |(key, content): ((Digest, Digest), Content)| {
            let tree = content.tree()?;
            let listed =
                tree.object_ids().into_iter().zip(tree.objects()).map(|(id, it)| Listed { id, images: images_in(it) });
            Ok((key, Arc::new(listed.collect())))
        };
        let lists = self.compute(contents.into_iter().collect(), list).await?;
        let lists: HashMap<_, Arc<Vec<_>>> = lists.into_iter().collect::<store::Result<_>>()?;
        Ok(keys.iter().map(|key| key.and_then(|key| lists.get(&key)).cloned().unwrap_or_default()).collect())
    }
}

impl Service {
    /// Says whether there was anything to do.
    pub(in crate::service) async fn index_some(&self) -> Result<bool> {
        Ok(!self.index_towards(self.head.read().await?.seq.saturating_sub(FAR_BEHIND)).await?)
    }

    pub(super) async fn index_up_to(&self, seq: u64) -> Result<()> {
        let started = Instant::now();
        while !self.index_towards(seq).await? {
            if started.elapsed() > SEARCH_PATIENCE {
                return Err(Error::Overloaded("it is still indexing its history; search again in a while"));
            }
        }
        Ok(())
    }

    /// Takes one step, unless the index is complete up to `seq`, and says whether it was.
    async fn index_towards(&self, seq: u64) -> Result<bool> {
        if spans::watermark(&mut self.db().await?).await? >= seq {
            return Ok(true);
        }
        let _alone = self.indexing.lock().await;
        let mut db = self.db().await?;
        let (from, (head, _)) = (spans::watermark(&mut db).await?, events::head(&mut db).await?);
        if from >= seq.min(head.seq) {
            return Ok(true);
        }
        let page = records::after(&mut db, from, RECORDS_AT_ONCE).await?;
        let to = page.get(RECORDS_AT_ONCE - 1).map_or(head.seq, |last| last.seq.min(head.seq));
        let page = Vec::from_iter(page.iter().filter(|it| it.seq <= to && it.key.kind == Kind::Application));
        let deletions = spans::deletions(&mut db, from, to).await?;
        let keys = page.iter().map(|record| &record.key).chain(deletions.iter().map(|(_, key)| key));
        let lasting = spans::lasting(&mut db, &Vec::from_iter(HashSet::<_>::from_iter(keys))).await?;
        drop(db);

        let lists = self.view(&Requester::server()).list_objects(&page).await?;
        let mut steps = BTreeMap::from_iter(page.iter().zip(lists).map(|(it, list)| (it.seq, (&it.key, terms(&list)))));
        steps.extend(deletions.iter().map(|(seq, key)| (*seq, (key, HashSet::new()))));

        let mut open = HashMap::<_, HashMap<u64, u64>>::new();
        lasting.iter().for_each(|span| _ = open.entry(&span.application).or_default().insert(span.term, span.since));
        let mut changed = Vec::new();
        for (seq, (key, terms)) in steps {
            let open = open.entry(key).or_default();
            let ended = open.extract_if(|term, _| !terms.contains(term));
            changed.extend(ended.map(|(term, since)| Span { application: key.clone(), term, since, until: seq }));
            terms.into_iter().for_each(|term| _ = open.entry(term).or_insert(seq));
        }
        for (key, terms) in open {
            let begun = terms.into_iter().filter(|(_, since)| *since > from);
            changed.extend(begun.map(|(term, since)| Span { application: key.clone(), term, since, until: LASTING }));
        }
        self.writer.write(move |db| Box::pin(spans::advance(db, from, to, changed))).await?;
        Ok(false)
    }

    /// Finds the records that a search would miss. It could not find too much, since it reads the manifests.
    pub(in crate::service) async fn check_index(
        &self,
        db: &mut Connection,
        page: &[Record],
        audit: &mut Audit,
    ) -> Result<()> {
        let indexed = spans::watermark_if_any(db).await?;
        let page = Vec::from_iter(page.iter().filter(|it| it.seq <= indexed && it.key.kind == Kind::Application));
        let lists = self.view_through(db).list_objects(&page).await?;
        let wanted =
            page.iter().zip(lists).flat_map(|(it, list)| terms(&list).into_iter().map(|term| (&it.key, term, it.seq)));
        let missed = spans::uncovered(db, &Vec::from_iter(wanted)).await.map(|mut missed| {
            missed.dedup();
            missed
                .into_iter()
                .for_each(|seq| audit.flaw(format!("spans of records seq {seq}"), "a search would miss it"));
        });
        Ok(audit.survive("spans", missed)?)
    }
}
