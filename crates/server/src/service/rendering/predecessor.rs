//! The record that a render follows, and is compared with.

use std::collections::HashMap;
use std::sync::Arc;

use super::content::superseded_in;
use super::stand_ins::{StandInErrors, StandIns};
use super::{Content, Job, Loader, StoredDetails};
use crate::service::Result;
use crate::service::view::View;
use crate::service::view::queries::NumberedRecord;
use crate::store::{self, blobs::Blob};
use manifestry_engine::model::{Digest, Record, RecordInput};
use manifestry_engine::render::{ENGINE, Input};

/// The record that a render follows, as the caller may compare with it.
#[derive(Clone)]
pub(in crate::service) struct Predecessor {
    pub record: Arc<Record>,
    pub content: Known,
    pub stand_ins: StandIns,
    pub delivered: Delivered,
}

/// The record that the clusters have, and that hazards are therefore judged against.
#[derive(Clone)]
pub(in crate::service) enum Delivered {
    Itself,
    Earlier(Box<Predecessor>),
    Nothing,
}

impl Predecessor {
    pub fn deliverable(&self) -> Option<&Predecessor> {
        match &self.delivered {
            Delivered::Itself => Some(self),
            Delivered::Earlier(earlier) => Some(earlier),
            Delivered::Nothing => None,
        }
    }

    /// For an application that has been deleted since.
    pub fn deleted(self) -> Predecessor {
        Predecessor { content: Known::Deleted, delivered: Delivered::Itself, ..self }
    }
}

#[derive(Clone)]
pub(in crate::service) enum Known {
    Stored,
    Rendered(Content),
    /// Its inputs do not render with stand-ins.
    No,
    /// The application was deleted after it, so all is new.
    Deleted,
}

impl From<Arc<Record>> for Predecessor {
    fn from(record: Arc<Record>) -> Self {
        Predecessor { record, content: Known::Stored, stand_ins: StandIns::default(), delivered: Delivered::Itself }
    }
}

impl Loader {
    /// One for each record, in order.
    pub async fn predecessors(&mut self, view: &mut View<'_>, records: Vec<Arc<Record>>) -> Result<Vec<Predecessor>> {
        let delivered = records.iter().filter_map(|it| Some(NumberedRecord(it.key.clone(), it.delivered?))).collect();
        let delivered = view.ask_all(delivered).await?.into_iter().flatten().collect();
        let delivered = self.comparable(view, delivered).await?.into_iter().map(|it| (it.record.key.clone(), it));
        let mut delivered = HashMap::<_, _>::from_iter(delivered);
        let mut last = self.comparable(view, records).await?;
        for it in last.iter_mut().filter(|it| it.record.history_only) {
            it.delivered =
                delivered.remove(&it.record.key).map_or(Delivered::Nothing, |it| Delivered::Earlier(it.into()));
        }
        Ok(last)
    }

    async fn comparable(&mut self, view: &mut View<'_>, records: Vec<Arc<Record>>) -> Result<Vec<Predecessor>> {
        let stand_ins = StandIns { generated: Arc::default(), errors: StandInErrors::All };
        let is_closed = Vec::from_iter(records.iter().map(|record| self.uses_stand_ins(&record.key)));
        if !is_closed.contains(&true) {
            return Ok(records.into_iter().map(Predecessor::from).collect());
        }
        let closed = Vec::from_iter(records.iter().filter(|record| self.uses_stand_ins(&record.key)));
        let jobs = closed.iter().map(|record| Job { stand_ins: stand_ins.clone(), ..Job::recorded(record) });
        let mut renders = self.render_all(view, jobs.collect()).await?;
        let details = view.blobs(closed.iter().map(|record| record.details).collect()).await?;
        let sides = closed.iter().zip(&renders).map(|(record, rendered)| {
            let content = rendered.as_ref().ok().map(|it| it.content.clone());
            content.zip(details.get(&record.details).cloned()).map(|sides| (sides, record.engine != ENGINE))
        });
        let mended = view.compute(sides.collect(), |it| it.map(|(sides, is_older)| like_its_record(sides, is_older)));
        for (rendered, content) in renders.iter_mut().zip(mended.await?) {
            if let (Ok(rendered), Some(content)) = (rendered, content) {
                rendered.content = content?;
            }
        }

        let predecessor = |(record, rendered): (Arc<Record>, Result<super::Rendered, _>)| {
            let judges = record.sources_and_judges().1.to_vec();
            let (digest, details, inputs, erased, changed) = (Digest::ZERO, Digest::ZERO, Vec::new(), false, true);
            let blank = Record { digest, details, inputs, erased, changed, ..Arc::unwrap_or_clone(record) };
            let Ok(rendered) = rendered else { return Predecessor { content: Known::No, ..Arc::new(blank).into() } };
            let (digest, details) = (rendered.content.manifests.digest, rendered.content.details.digest);
            Predecessor {
                stand_ins: StandIns {
                    errors: StandInErrors::Known(rendered.suppressed),
                    generated: rendered.generated,
                },
                record: Arc::new(Record { digest, details, inputs: [rendered.inputs, judges].concat(), ..blank }),
                content: if rendered.is_whole { Known::Rendered(rendered.content) } else { Known::No },
                delivered: Delivered::Itself,
            }
        };
        let mut renders = renders.into_iter();
        let compared = |(record, is_closed): (Arc<Record>, bool)| match is_closed {
            true => predecessor((record, renders.next().unwrap_or_else(|| Err(Default::default())))),
            false => record.into(),
        };
        Ok(records.into_iter().zip(is_closed).map(compared).collect())
    }

    /// The application that each record was made from, if it can still be read.
    pub async fn applications(&mut self, view: &mut View<'_>, of: &[&Predecessor]) -> Result<Vec<Option<Arc<Input>>>> {
        let own = |it: &&Predecessor| it.record.inputs.first().and_then(RecordInput::stored);
        self.load_revisions(view, of.iter().filter_map(own).collect()).await?;
        let revisions =
            Vec::from_iter(of.iter().map(|it| own(it).and_then(|(key, number)| self.revision(&key, number).cloned())));
        self.load_inputs(view, revisions.iter().flatten().cloned().collect()).await?;
        Ok(revisions.iter().map(|revision| self.input(revision.as_ref()?).as_ref().ok().cloned()).collect())
    }
}

/// A render with stand-ins lacks what only its stored record knows, and a plan needs that to foresee hazards: the values
/// that accepted changes replaced, and which objects an older engine gave no namespace.
fn like_its_record((mut content, details): (Content, Blob), is_older: bool) -> store::Result<Content> {
    if is_older {
        let tree = content.tree()?.with_namespaces_of(&StoredDetails::unpack(&details)?.details.objects);
        let secrets = tree.secret_marks();
        content =
            Content { manifests: Blob::pack(tree.yaml().as_bytes()), ..content.amended(|it| it.secrets = secrets)? };
    }
    match superseded_in(&details) {
        superseded if superseded.is_empty() => Ok(content),
        superseded => content.amended(|it| it.superseded = superseded),
    }
}

impl View<'_> {
    /// One for each, unless it is absent or erased.
    pub async fn contents(&mut self, of: &[Option<&Predecessor>]) -> Result<Vec<Option<Content>>> {
        let stored = of.iter().flatten().filter(|it| matches!(it.content, Known::Stored));
        let blobs = self.blobs(stored.flat_map(|it| [it.record.digest, it.record.details]).collect()).await?;
        let content = |it: &Predecessor| match &it.content {
            Known::Stored => Content::of(&it.record, &blobs),
            Known::Rendered(content) => Some(content.clone()),
            Known::No | Known::Deleted => None,
        };
        Ok(of.iter().map(|it| it.and_then(content)).collect())
    }
}
