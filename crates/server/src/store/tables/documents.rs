//! Which revision of each document is current, and the deletions that hide some.

use std::collections::{BTreeSet, HashMap};

use super::events::{self, BYLINE, EVENT};
use super::journal::NewEvent;
use super::revisions::{self, FIELDS};
use crate::store::driver::cell::{self, Row, cells};
use crate::store::driver::sql::Sql;
use crate::store::driver::table::Type::{Int, Text};
use crate::store::driver::table::{KEY, Table};
use crate::store::{Connection, Journal, Result};
use manifestry_engine::model::{Action, Byline, DocumentKey, Kind, Name, Revision, Subject, Time};

pub(in crate::store) static TABLE: Table = Table {
    name: "documents",
    columns: &[("kind", Text), ("namespace", Text), ("name", Text), ("revision", Int), ("deleted", Int)],
    on_conflict: "ON CONFLICT (kind, namespace, name) DO UPDATE SET revision = excluded.revision, deleted = excluded.deleted",
};

pub(in crate::store) static DELETIONS: Table = Table {
    name: "deletions",
    columns: &[("seq", Int), ("kind", Text), ("namespace", Text), ("name", Text), ("revision", Int)],
    on_conflict: "",
};

/// Joins the last revision `r` of a document `d`.
const LAST: &str =
    "$seek revisions r (r.kind = d.kind AND r.namespace = d.namespace AND r.name = d.name AND r.revision = d.revision)";

/// A document's current revision, or the one that was when it was deleted.
#[derive(Clone)]
pub struct Latest {
    pub deleted: bool,
    pub revision: Revision,
}

impl Latest {
    pub fn live(self) -> Option<Revision> {
        (!self.deleted).then_some(self.revision)
    }
}

pub(super) fn point_at(journal: &mut Journal, revision: &Revision, deleted: bool) {
    journal.insert(&TABLE, [cell::key(&revision.key), cells![revision.revision, deleted]].concat());
}

pub fn delete(journal: &mut Journal, current: &Revision) {
    let (subject, number) = (Subject::document(&current.key), Some(current.revision));
    let event = NewEvent { action: Action::DocumentDeleted, subject, number, digest: Some(current.digest) };
    journal.append(event, &DELETIONS, [cell::key(&current.key), cells![current.revision]].concat());
    point_at(journal, current, true);
}

/// The current revision, unless the document is absent or deleted.
pub async fn current(db: &mut Connection, key: &DocumentKey) -> Result<Option<Revision>> {
    Ok(latest(db, std::slice::from_ref(key)).await?.pop().and_then(Latest::live))
}

pub async fn latest(db: &mut Connection, keys: &[DocumentKey]) -> Result<Vec<Latest>> {
    Sql::new(format!(
        "SELECT d.deleted, {FIELDS} FROM $wanted
         $seek documents d (d.kind = w.kind AND d.namespace = w.namespace AND d.name = w.name) {LAST} {EVENT}"
    ))
    .wanted(KEY, keys.iter().map(cell::key))
    .all(db, read_latest)
    .await
}

/// The current CustomResourceDefinitions of these kinds, each written `Kind.group`.
pub async fn defining(db: &mut Connection, kinds: &[String]) -> Result<Vec<Revision>> {
    Sql::new(format!(
        "SELECT {FIELDS} FROM $wanted $seek revisions r (r.defines = w.defines)
         $seek documents d (d.kind = r.kind AND d.namespace = r.namespace AND d.name = r.name) {EVENT}
         WHERE d.revision = r.revision AND d.deleted = 0 AND r.kind = 'CustomResourceDefinition'"
    ))
    .wanted(&[("defines", Text)], kinds.iter().map(|kind| cells![kind.as_str()]))
    .all(db, revisions::read)
    .await
}

/// The current revisions of one collection, by name.
pub async fn list(
    db: &mut Connection,
    kind: Kind,
    namespace: Option<&Name>,
    after: Option<&Name>,
    limit: usize,
) -> Result<Vec<Revision>> {
    Sql::new(format!(
        "SELECT {FIELDS} FROM documents d {LAST} {EVENT}
         WHERE d.kind = $1 AND d.namespace = $2 AND d.deleted = 0"
    ))
    .bind(kind.as_str())
    .bind(namespace.map_or("", Name::as_str))
    .then_if("AND d.name >", after)
    .then("ORDER BY d.name LIMIT", limit)
    .all(db, revisions::read)
    .await
}

/// The last revisions of one kind, by namespace and name, even of deleted documents.
pub async fn list_with_deleted(
    db: &mut Connection,
    kind: Kind,
    only: Option<&Name>,
    after: Option<&DocumentKey>,
    limit: usize,
) -> Result<Vec<Latest>> {
    let (namespace, name) = after.map_or(("", ""), |key| (cell::namespace(key), key.name.as_str()));
    let sql = Sql::new(format!("SELECT d.deleted, {FIELDS} FROM documents d {LAST} {EVENT} WHERE d.kind = $1"));
    let sql = match (sql.bind(kind.as_str()), only) {
        (sql, Some(only)) => sql.then("AND d.namespace =", only).then("AND d.name >", name),
        (sql, None) => sql.then("AND (d.namespace, d.name) > (", namespace).then(",", name).text(")"),
    };
    sql.then("ORDER BY d.namespace, d.name LIMIT", limit).all(db, read_latest).await
}

fn read_latest(row: &mut Row) -> Result<Latest> {
    Ok(Latest { deleted: row.flag()?, revision: revisions::read(row)? })
}

/// Who last deleted each of these documents, if anyone has.
pub async fn deleted_by(db: &mut Connection, keys: &[DocumentKey]) -> Result<HashMap<DocumentKey, Byline>> {
    let rows = Sql::new(format!(
        "SELECT r.kind, r.namespace, r.name, {BYLINE} FROM $wanted
         $seek deletions r (r.kind = w.kind AND r.namespace = w.namespace AND r.name = w.name) {EVENT} ORDER BY r.seq"
    ))
    .wanted(KEY, keys.iter().map(cell::key))
    .all(db, |row| Ok((row.key()?, events::read_byline(row)?)));
    Ok(rows.await?.into_iter().collect())
}

/// The namespaces that hold a document, by name.
pub async fn namespaces(db: &mut Connection, after: Option<&Name>, limit: usize) -> Result<Vec<Name>> {
    // One index probe for each namespace, however many documents it has.
    Sql::new(
        "WITH RECURSIVE found (namespace) AS (
             SELECT min(namespace) FROM documents WHERE deleted = 0 AND namespace > $1
             UNION ALL
             SELECT (SELECT min(d.namespace) FROM documents d WHERE d.deleted = 0 AND d.namespace > found.namespace)
             FROM found WHERE found.namespace IS NOT NULL)
         SELECT namespace FROM found WHERE namespace IS NOT NULL LIMIT $2",
    )
    .bind(after.map_or("", Name::as_str))
    .bind(limit)
    .all(db, Row::name)
    .await
}

/// Those of one kind that are not deleted, by namespace and name.
pub async fn keys(db: &mut Connection, kind: Kind) -> Result<Vec<DocumentKey>> {
    Sql::new("SELECT kind, namespace, name FROM documents WHERE kind = $1 AND deleted = 0 ORDER BY namespace, name")
        .bind(kind.as_str())
        .all(db, Row::key)
        .await
}

/// The audience of each document that the writes of these times stored or deleted. No two writes have one time.
pub async fn audiences_written_at(db: &mut Connection, times: &BTreeSet<Time>) -> Result<Vec<(Time, String)>> {
    Sql::new(
        "SELECT DISTINCT at, audience FROM events WHERE at $among
         AND (action IN ('document.created', 'document.updated', 'document.deleted') OR action LIKE 'version.%')
         AND subject NOT LIKE 'GeneratedValues/%'",
    )
    .wanted(&[("at", Text)], times.iter().map(|time| cells![*time]))
    .all(db, |row| Ok((row.parse()?, row.text()?)))
    .await
}
