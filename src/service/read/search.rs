//! Finding documents of one kind, in every namespace that the caller can read.

use std::collections::HashMap;

use crate::model::{Hold, Kind, Name, Permission, Record, Revision};
use crate::service::{Caller, Page, Paging, Result, Scope, Service, page};
use crate::store::{documents, holds, records};

/// A document's current revision and, for an application, its current record and hold.
pub struct Found {
    pub revision: Revision,
    pub record: Option<Record>,
    pub hold: Option<Hold>,
}

impl Service {
    /// Each word of `text` must be part of `namespace/name` or of a label's `key=value`, in any case.
    pub async fn search(&self, caller: &Caller, kind: Kind, text: &str, paging: &Paging) -> Result<Page<Found>> {
        const MOST_WORDS: usize = 16;
        caller.require(Permission::Read, Scope::Anywhere)?;
        let words = Vec::from_iter(text.split_whitespace().take(MOST_WORDS).map(str::to_lowercase));
        let wanted = |revision: &Revision| caller.may_on(Permission::Read, &revision.key) && matches(revision, &words);
        let db = &mut self.db_for(caller).await?;
        let fetch = async |after: Option<(Name, Name)>, count| match kind {
            _ if !kind.is_namespaced() => {
                documents::list(db, kind, None, after.as_ref().map(|(_, name)| name), count).await
            }
            _ => documents::list_in_all_namespaces(db, kind, after.as_ref(), count).await,
        };
        let Page { items, next } = paging.collect(|revision| page::position_of(&revision.key), wanted, fetch).await?;

        let applications = items.iter().filter(|_| kind == Kind::Application).map(|revision| revision.key.clone());
        let applications = Vec::from_iter(applications);
        let mut holds = holds::active(db, &applications).await?;
        let current = records::latest(db, &applications).await?;
        let mut current: HashMap<_, _> = current.into_iter().map(|record| (record.key.clone(), record)).collect();
        let found = |revision: Revision| Found {
            record: current.remove(&revision.key),
            hold: holds.remove(&revision.key),
            revision,
        };
        Ok(Page { items: items.into_iter().map(found).collect(), next })
    }
}

fn matches(revision: &Revision, words: &[String]) -> bool {
    let key = &revision.key;
    let mut text = format!("{}/{}", key.namespace.as_ref().map_or("", Name::as_str), key.name);
    text.extend(revision.labels.iter().map(|(label, value)| format!(" {label}={value}").to_lowercase()));
    words.iter().all(|word| text.contains(word))
}
