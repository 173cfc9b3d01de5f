//! A component's versions. They have no table: each revision names its own, and events choose and withdraw them.

use std::collections::HashSet;

use super::documents;
use super::events::EVENT;
use super::journal::NewEvent;
use super::revisions::{self, FIELDS};
use crate::store::driver::cell;
use crate::store::driver::sql::Sql;
use crate::store::{Connection, Journal, Result};
use manifestry_engine::model::{Action, DocumentKey, Revision, Subject};

/// The condition of the index on these events, which a query must repeat to use it.
pub(in crate::store) const ACTIONS: &str = "action IN ('version.chosen', 'version.withdrawn')";

/// Makes `revision` its document's current one. That takes an event, unless it is the last that `journal` added.
pub fn choose(journal: &mut Journal, revision: &Revision, is_last_added: bool) {
    if !is_last_added {
        note(journal, Action::VersionChosen, revision);
    }
    documents::point_at(journal, revision, false);
}

/// `revision` is the newest of its version.
pub fn withdraw(journal: &mut Journal, revision: &Revision) {
    note(journal, Action::VersionWithdrawn, revision);
}

fn note(journal: &mut Journal, action: Action, revision: &Revision) {
    let (subject, number, digest) = (Subject::document(&revision.key), Some(revision.revision), Some(revision.digest));
    journal.append_event(NewEvent { action, subject, number, digest }, None);
}

/// The newest revision of each version of each repository, oldest first, but for those that were withdrawn or went with a deletion.
pub async fn live(db: &mut Connection, component: &DocumentKey) -> Result<Vec<Revision>> {
    Ok(newest(db, component)
        .await?
        .into_iter()
        .rev()
        .filter_map(|(is_withdrawn, it)| (!is_withdrawn).then_some(it))
        .collect())
}

/// The numbers of the revisions that [`live`] leaves out for having been withdrawn.
pub async fn withdrawn(db: &mut Connection, component: &DocumentKey) -> Result<Vec<u32>> {
    Ok(newest(db, component)
        .await?
        .into_iter()
        .filter_map(|(is_withdrawn, it)| is_withdrawn.then_some(it.revision))
        .collect())
}

async fn newest(db: &mut Connection, component: &DocumentKey) -> Result<Vec<(bool, Revision)>> {
    let own = |table: &str| format!("{table}.kind = $1 AND {table}.namespace = $2 AND {table}.name = $3");
    let newest = Sql::new(format!(
        "SELECT (SELECT count(*) FROM events WHERE subject = $4 AND {ACTIONS}
                 AND action = 'version.withdrawn' AND number = r.revision), {FIELDS}
         FROM (SELECT max(l.seq) AS seq FROM revisions l WHERE {} AND l.defines <> ''
                 AND l.seq > coalesce((SELECT max(g.seq) FROM deletions g WHERE {}), 0) GROUP BY l.defines) v
         $seek revisions r (r.seq = v.seq) {EVENT} ORDER BY r.seq DESC",
        own("l"),
        own("g")
    ))
    .bind_all(cell::key(component))
    .bind(Subject::document(component).name)
    .all(db, |row| Ok((row.int::<u64>()? > 0, revisions::read(row)?)))
    .await?;
    // One version may have been a chart at one time, and a template at another.
    let mut seen = HashSet::new();
    let newest = newest.into_iter().filter(|(_, revision)| {
        let (version, repository) = revision.provides().version_id();
        version.is_some() && seen.insert([version, repository].map(|it| it.map(String::from)))
    });
    Ok(newest.collect())
}

/// Those of [`live`], by version.
pub async fn highest_first(db: &mut Connection, component: &DocumentKey) -> Result<Vec<Revision>> {
    let mut live = live(db, component).await?;
    live.sort_by_cached_key(|revision| std::cmp::Reverse(revision.provides().parsed_version()));
    Ok(live)
}
