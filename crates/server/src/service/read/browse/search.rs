//! Finding documents of one kind, in every namespace that the caller can read.

use std::collections::{HashMap, HashSet};

use crate::service::{Caller, Numbered, Page, Paging, Result, Scope, Service, page};
use crate::store::documents::{self, Latest};
use crate::store::{Connection, holds, ownerships, records};
use manifestry_engine::model::{
    Byline, DocumentKey, Hold, Kind, LabelSelector, Name, Permission, Prerendered, Record, Revision,
};

/// A document's last revision and, for an application, its last record and its hold.
pub struct Found {
    pub revision: Revision,
    pub record: Option<Record>,
    pub hold: Option<Hold>,
    pub deletion: Option<Byline>,
    pub owner: Option<Name>,
    /// Whether it is a policy or a binding that judges nothing.
    pub is_idle: bool,
}

/// What a list of documents is narrowed by.
#[derive(Default)]
pub struct CatalogFilter {
    /// In lower case. Each must be part of `namespace/name` or of a label's `key=value`.
    pub words: Vec<String>,
    /// One that the document must have.
    pub numbered: Option<Numbered>,
    pub namespace: Option<Name>,
    pub labels: LabelSelector,
    pub with_deleted: bool,
}

pub struct Catalog {
    pub page: Page<Found>,
    /// Of all pages.
    pub total: usize,
    /// How many documents were left out for being deleted.
    pub deleted: usize,
}

impl Service {
    pub async fn catalog(
        &self,
        caller: &Caller,
        kind: Kind,
        filter: &CatalogFilter,
        paging: &Paging,
    ) -> Result<Catalog> {
        caller.require(Permission::Read, Scope::Anywhere)?;
        let idle = if kind.is_policy() { self.idle_policies(caller).await? } else { Vec::new() };
        let mut db = self.db_for(caller).await?;
        let mut all = matching(&mut db, caller, kind, filter).await?;
        let deleted = all.extract_if(.., |it| it.deleted && !filter.with_deleted).count();
        let total = all.len();
        let Page { items, next } = paging.cut(all, |it| page::position_of(&it.revision.key))?;

        let keys = Vec::from_iter(items.iter().map(|it| it.revision.key.clone()));
        let applications = if kind == Kind::Application { &keys[..] } else { &[] };
        let mut holds = holds::active(&mut db, applications).await?;
        let current = records::latest(&mut db, applications).await?;
        let mut owners = ownerships::of(&mut db, &keys).await?;
        let mut deletions = documents::deleted_by(&mut db, &keys).await?;
        drop(db);
        let mut current: HashMap<_, _> = current.into_iter().map(|record| (record.key.clone(), record)).collect();
        let found = |Latest { revision, deleted }: Latest| Found {
            record: current.remove(&revision.key),
            hold: holds.remove(&revision.key),
            deletion: deletions.remove(&revision.key).filter(|_| deleted),
            owner: owners.remove(&revision.key).and_then(|it| it.owner),
            is_idle: idle.contains(&revision.key),
            revision,
        };
        let mut items = Vec::from_iter(items.into_iter().map(found));
        self.disclose_revisions(caller, items.iter_mut().map(|it| &mut it.revision).collect()).await?;
        self.disclose_records(caller, items.iter_mut().filter_map(|it| it.record.as_mut()).collect()).await?;
        let deletions = items.iter_mut().filter_map(|it| it.deletion.as_mut());
        self.withhold_claims(caller, deletions.map(|by| (&mut by.attribution, by.at)).collect()).await?;
        Ok(Catalog { page: Page { items, next }, total, deleted })
    }
}

/// By namespace and name, with the deleted ones.
async fn matching(db: &mut Connection, caller: &Caller, kind: Kind, filter: &CatalogFilter) -> Result<Vec<Latest>> {
    const AT_ONCE: usize = 1000;
    let is_wanted = |Latest { revision: it, .. }: &Latest| {
        caller.may_on(Permission::Read, &it.key) && filter.labels.matches(&it.labels) && matches(it, &filter.words)
    };
    let (mut all, mut after) = (Vec::new(), None);
    loop {
        let some = documents::list_with_deleted(db, kind, filter.namespace.as_ref(), after.as_ref(), AT_ONCE).await?;
        after = some.get(AT_ONCE - 1).map(|last| last.revision.key.clone());
        all.extend(some.into_iter().filter(is_wanted));
        if after.is_none() {
            break;
        }
    }
    match filter.numbered {
        Some(Numbered::Revision(number)) => all.retain(|it| (1..=it.revision.revision).contains(&number)),
        Some(Numbered::Record(number)) => {
            let wanted = Vec::from_iter(all.iter().map(|it| (&it.revision.key, number..=number)));
            let found = records::events_of(db, &wanted).await?;
            let found = HashSet::<DocumentKey>::from_iter(found.into_iter().map(|(key, ..)| key));
            all.retain(|it| found.contains(&it.revision.key));
        }
        None => {}
    }
    Ok(all)
}

/// A word that ends in a slash is a whole namespace.
fn matches(revision: &Revision, words: &[String]) -> bool {
    let namespace = revision.key.namespace.as_ref().map_or("", Name::as_str);
    let mut text = format!("{namespace}/{}", revision.key.name);
    // Otherwise the name of a parent would find all that it made.
    let labels = revision.labels.iter().filter(|(label, _)| !Prerendered::LINEAGE.contains(&label.as_str()));
    text.extend(labels.map(|(label, value)| format!(" {label}={value}").to_lowercase()));
    words.iter().all(|word| word.strip_suffix('/').map_or_else(|| text.contains(word), |whole| whole == namespace))
}
