//! Lists of commits. `apply` stores a commit in one write, and all the events of a write have one time.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::service::page::Cursor;
use crate::service::read::events::audiences;
use crate::service::{Caller, Error, Page, Paging, Result, Scope, Service};
use crate::store::ownerships::{self, Tenure};
use crate::store::{events, records};
use manifestry_engine::model::{Byline, DocumentKey, Name, Permission};

const MOST_FOUND: usize = 50;

pub struct ListedCommit {
    /// One of its events.
    pub seq: u64,
    pub by: Byline,
    /// The applications that it gave a record or deleted, sorted. A search leaves this empty.
    pub reached: Vec<DocumentKey>,
}

impl Service {
    /// The writes that reached an application while it was the owner's, newest first.
    ///
    /// A write makes at most one record of an application. So a page needs only that many of each one's records,
    /// however long the history is and whoever else writes.
    pub async fn commits(&self, caller: &Caller, owner: &Name, paging: &Paging) -> Result<Page<ListedCommit>> {
        caller.require(Permission::Read, Scope::Anywhere)?;
        let (limit, below) = (paging.limit()?, paging.after::<u64>()?.unwrap_or(u64::MAX).min(caller.head.seq + 1));
        let mut db = self.db_for(caller).await?;
        let mut tenures = ownerships::tenures(&mut db, owner).await?;
        tenures.retain(|it| it.since < below && caller.may_on(Permission::Read, &it.application));

        let last_of = |it: &Tenure| it.until.unwrap_or(below).min(below) - 1;
        let ends = Vec::from_iter(tenures.iter().map(|it| [it.since, last_of(it)].map(|seq| (&it.application, seq))));
        let numbers = records::numbers_at(&mut db, ends.as_flattened()).await?;
        let wanted = Vec::from_iter(ends.iter().map(|ends| {
            let [before, last] = ends.map(|(key, seq)| numbers.get(&(key.clone(), seq)).copied().unwrap_or(0));
            (ends[0].0, (before + 1).max(last.saturating_sub(limit as u32))..=last)
        }));
        let recorded = records::events_of(&mut db, &wanted).await?;
        let deletion =
            |it: &Tenure| Some((it.application.clone(), it.until.filter(|seq| *seq < below)?, it.deleted_at?));

        let mut writes = BTreeMap::<_, (u64, Vec<DocumentKey>)>::new();
        for (application, seq, at) in recorded.into_iter().chain(tenures.iter().filter_map(deletion)) {
            let (first, reached) = writes.entry(at).or_insert((seq, Vec::new()));
            *first = seq.min(*first);
            reached.push(application);
        }
        let mut writes = Vec::from_iter(writes.into_values());
        writes.sort_by_key(|(seq, _)| Reverse(*seq));
        let next = writes.get(limit - 1).filter(|_| writes.len() > limit).map(|(seq, _)| seq.encode());
        writes.truncate(limit);
        drop(db);

        let mut items = self.listed(caller, &Vec::from_iter(writes.iter().map(|(seq, _)| *seq))).await?;
        for (commit, (_, reached)) in items.iter_mut().zip(writes) {
            commit.reached = reached;
            commit.reached.sort();
        }
        Ok(Page { items, next })
    }

    /// The latest writes whose source has `part`, newest first.
    pub async fn find_commits(&self, caller: &Caller, part: &str) -> Result<Vec<ListedCommit>> {
        caller.require(Permission::Read, Scope::Anywhere)?;
        if part.contains('\0') {
            return Err(Error::Malformed("a commit's id cannot hold a NUL character".into()));
        }
        let (_permit, mut writes) = (self.admit(caller).await?, BTreeMap::new());
        for audience in audiences(caller, None) {
            writes.extend(events::with_source(&mut *self.db_for(caller).await?, part, audience, MOST_FOUND).await?);
        }
        let mut found = self.listed(caller, &Vec::from_iter(writes.into_values())).await?;
        // Finding a write by a source that is withheld would give that source away.
        found.retain(|it| !it.by.attribution.claims.withheld);
        found.truncate(MOST_FOUND);
        Ok(found)
    }

    /// The writes of these events, newest first.
    async fn listed(&self, caller: &Caller, events: &[u64]) -> Result<Vec<ListedCommit>> {
        let mut found = events::bylines(&mut *self.db_for(caller).await?, events).await?;
        self.withhold_claims(caller, found.iter_mut().map(|(_, by)| (&mut by.attribution, by.at)).collect()).await?;
        Ok(found.into_iter().map(|(seq, by)| ListedCommit { seq, by, reached: Vec::new() }).collect())
    }
}
