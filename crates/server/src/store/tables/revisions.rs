//! The numbered texts of documents.

use std::collections::HashMap;

use super::documents;
use super::events::EVENT;
use super::journal::NewEvent;
use crate::store::driver::cell::{self, Row, cells};
use crate::store::driver::sql::Sql;
use crate::store::driver::table::Type::{Int, Text};
use crate::store::driver::table::{Column, KEY, Table};
use crate::store::{Connection, Journal, Result};
use manifestry_engine::model::{Action, DocumentKey, Placement, Revision, Subject};

pub(in crate::store) static TABLE: Table = Table {
    name: "revisions",
    columns: &[
        ("seq", Int),
        ("kind", Text),
        ("namespace", Text),
        ("name", Text),
        ("revision", Int),
        ("digest", Text),
        ("labels", Text),
        ("sensitive", Int),
        ("defines", Text),
        ("placement", Text),
    ],
    on_conflict: "",
};

/// What [`read`] reads, from revisions `r` and their events `e`.
pub(super) const FIELDS: &str = "r.seq, r.kind, r.namespace, r.name, r.revision, r.digest, r.labels, r.sensitive, \
    r.defines, e.at, e.actor, e.message, e.author, e.source, (SELECT x.seq FROM erasures x WHERE x.erased = r.seq)";

/// Stores `revision` and makes it its document's current one.
pub fn add(journal: &mut Journal, revision: &Revision, action: Action) {
    append(journal, revision, None, action);
    documents::point_at(journal, revision, false);
}

/// Stores `revision`. The same journal must then say which is current, with [`choose`](super::versions::choose).
pub fn append(journal: &mut Journal, revision: &Revision, placement: Option<Placement>, action: Action) {
    let Revision { key, digest, .. } = revision;
    let mut row = cell::key(key);
    row.extend(cells![revision.revision, *digest, cell::json(&revision.labels)]);
    row.extend(cells![revision.sensitive, revision.defines.as_deref(), placement.as_ref().map(cell::json)]);
    let subject = Subject::document(key);
    journal.append(NewEvent { action, subject, number: Some(revision.revision), digest: Some(*digest) }, &TABLE, row);
}

pub async fn get(db: &mut Connection, key: &DocumentKey, number: u32) -> Result<Option<Revision>> {
    Ok(get_many(db, &[(key.clone(), number)]).await?.pop())
}

pub async fn get_many(db: &mut Connection, wanted: &[(DocumentKey, u32)]) -> Result<Vec<Revision>> {
    const NUMBERED: &[Column] = &[("kind", Text), ("namespace", Text), ("name", Text), ("revision", Int)];
    Sql::new(format!(
        "SELECT {FIELDS} FROM $wanted
         $seek revisions r (r.kind = w.kind AND r.namespace = w.namespace AND r.name = w.name AND r.revision = w.revision)
         {EVENT}"
    ))
    .wanted(NUMBERED, wanted.iter().map(|(key, number)| [cell::key(key), cells![*number]].concat()))
    .all(db, read)
    .await
}

/// Everybody's revisions after the event `after` and up to `up_to`, oldest first.
pub async fn between(db: &mut Connection, after: u64, up_to: u64, limit: usize) -> Result<Vec<Revision>> {
    Sql::new(format!("SELECT {FIELDS} FROM revisions r {EVENT} WHERE r.seq > $1 AND r.seq <= $2"))
        .bind_all(cells![after, up_to])
        .then("ORDER BY r.seq LIMIT", limit)
        .all(db, read)
        .await
}

/// By `seq`, for those of the revisions that came in a named file.
pub async fn placements(db: &mut Connection, seqs: Vec<u64>) -> Result<HashMap<u64, Placement>> {
    let rows = Sql::new(
        "SELECT r.seq, r.placement FROM $wanted $seek revisions r (r.seq = w.seq) WHERE r.placement IS NOT NULL",
    )
    .wanted(&[("seq", Int)], seqs.into_iter().map(|seq| cells![seq]))
    .all(db, |row| Ok((row.int()?, row.json()?)));
    Ok(rows.await?.into_iter().collect())
}

/// The highest number of each document that has a revision. Only for a component can it differ from the current one.
pub async fn last_numbers(db: &mut Connection, keys: &[DocumentKey]) -> Result<Vec<(DocumentKey, u32)>> {
    Sql::new(
        "SELECT r.kind, r.namespace, r.name, r.revision FROM $wanted
         $seek revisions r (r.seq = (SELECT l.seq FROM revisions l
             WHERE l.kind = w.kind AND l.namespace = w.namespace AND l.name = w.name ORDER BY l.revision DESC LIMIT 1))",
    )
    .wanted(KEY, keys.iter().map(cell::key))
    .all(db, |row| Ok((row.key()?, row.int()?)))
    .await
}

/// Newest first.
pub async fn list(db: &mut Connection, key: &DocumentKey, below: Option<u32>, limit: usize) -> Result<Vec<Revision>> {
    Sql::new(format!("SELECT {FIELDS} FROM revisions r {EVENT} WHERE r.kind = $1 AND r.namespace = $2 AND r.name = $3"))
        .bind_all(cell::key(key))
        .then_if("AND r.revision <", below)
        .then("ORDER BY r.revision DESC LIMIT", limit)
        .all(db, read)
        .await
}

pub(in crate::store) fn read(row: &mut Row) -> Result<Revision> {
    Ok(Revision {
        seq: row.int()?,
        key: row.key()?,
        revision: row.int()?,
        digest: row.parse()?,
        shown_digest: None,
        labels: row.json()?,
        sensitive: row.flag()?,
        defines: row.optional(Row::text)?,
        created_at: row.parse()?,
        attribution: row.attribution()?,
        erased: row.optional(Row::int::<u64>)?.is_some(),
    })
}
