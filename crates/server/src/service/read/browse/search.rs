//! Finding documents of one kind, in every namespace that the caller can read.

use std::collections::HashMap;

use crate::service::{Caller, Page, Paging, Result, Scope, Service, page};
use crate::store::{documents, holds, ownerships, records};
use manifestry_engine::model::{DocumentKey, Hold, Kind, LabelSelector, Name, Permission, Record, Revision};

/// A document's current revision and, for an application, its current record and hold.
pub struct Found {
    pub revision: Revision,
    pub record: Option<Record>,
    pub hold: Option<Hold>,
}

/// What a list of documents is narrowed by.
#[derive(Default)]
pub struct CatalogFilter {
    /// Each must be part of `namespace/name` or of a label's `key=value`, in any case.
    pub words: String,
    pub namespace: Option<Name>,
    pub labels: LabelSelector,
}

pub struct Catalog {
    pub page: Page<Found>,
    /// Of all pages.
    pub total: usize,
    pub owners: HashMap<DocumentKey, Name>,
}

impl Service {
    pub async fn catalog(
        &self,
        caller: &Caller,
        kind: Kind,
        filter: &CatalogFilter,
        paging: &Paging,
    ) -> Result<Catalog> {
        const MOST_WORDS: usize = 16;
        const AT_ONCE: usize = 1000;
        caller.require(Permission::Read, Scope::Anywhere)?;
        let words = Vec::from_iter(filter.words.split_whitespace().take(MOST_WORDS).map(str::to_lowercase));
        let wanted = |it: &Revision| {
            caller.may_on(Permission::Read, &it.key) && filter.labels.matches(&it.labels) && matches(it, &words)
        };
        let mut db = self.db_for(caller).await?;
        let (mut all, mut after) = (Vec::new(), None::<(Name, Name)>);
        loop {
            let some = match filter.namespace.as_ref() {
                None if kind.is_namespaced() => {
                    documents::list_in_all_namespaces(&mut db, kind, after.as_ref(), AT_ONCE).await?
                }
                namespace => {
                    documents::list(&mut db, kind, namespace, after.as_ref().map(|(_, name)| name), AT_ONCE).await?
                }
            };
            after = some.get(AT_ONCE - 1).map(|last| page::position_of(&last.key));
            all.extend(some.into_iter().filter(wanted));
            if after.is_none() {
                break;
            }
        }
        let total = all.len();
        let Page { items, next } = paging.cut(all, |revision| page::position_of(&revision.key))?;

        let keys = Vec::from_iter(items.iter().map(|revision| revision.key.clone()));
        let applications = if kind == Kind::Application { &keys[..] } else { &[] };
        let mut holds = holds::active(&mut db, applications).await?;
        let current = records::latest(&mut db, applications).await?;
        let owners = ownerships::of(&mut db, &keys).await?;
        drop(db);
        let mut current: HashMap<_, _> = current.into_iter().map(|record| (record.key.clone(), record)).collect();
        let found = |revision: Revision| Found {
            record: current.remove(&revision.key),
            hold: holds.remove(&revision.key),
            revision,
        };
        let mut items = Vec::from_iter(items.into_iter().map(found));
        self.disclose_revisions(caller, items.iter_mut().map(|it| &mut it.revision).collect()).await?;
        self.disclose_records(caller, items.iter_mut().filter_map(|it| it.record.as_mut()).collect()).await?;
        let owners = owners.into_iter().filter_map(|(key, it)| Some((key, it.owner?))).collect();
        Ok(Catalog { page: Page { items, next }, total, owners })
    }
}

/// A word that ends in a slash is a whole namespace.
fn matches(revision: &Revision, words: &[String]) -> bool {
    let namespace = revision.key.namespace.as_ref().map_or("", Name::as_str);
    let mut text = format!("{namespace}/{}", revision.key.name);
    text.extend(revision.labels.iter().map(|(label, value)| format!(" {label}={value}").to_lowercase()));
    words.iter().all(|word| word.strip_suffix('/').map_or_else(|| text.contains(word), |whole| whole == namespace))
}
