//! The paths at which documents have had values that reached a Secret. Rows are only ever added.
//!
//! A row holds a hash of keys and no value, so it needs no encryption or erasure. It follows from the records, and
//! `verify --replay` finds one that is missing.

use std::collections::HashMap;

use super::indexes::spans::WATERMARKS;
use crate::store::driver::cell::{self, Cell, Row, cells};
use crate::store::driver::offline::has_table;
use crate::store::driver::sql::Sql;
use crate::store::driver::table::Type::{Int, Text};
use crate::store::driver::table::{KEY, Table};
use crate::store::{Connection, Journal, Result};
use manifestry_engine::model::{DocumentKey, Kind, PathId, Secrecy};

static TABLE: Table = Table {
    name: "secret_paths",
    columns: &[("kind", Text), ("namespace", Text), ("name", Text), ("path", Int)],
    on_conflict: "ON CONFLICT DO NOTHING",
};

fn row((key, path): &(DocumentKey, PathId)) -> Vec<Cell> {
    [cell::key(key), cells![path.0]].concat()
}

pub fn add(journal: &mut Journal, paths: &[(DocumentKey, PathId)]) {
    paths.iter().for_each(|path| journal.insert(&TABLE, row(path)));
}

/// For the records of an earlier version.
pub async fn add_late(db: &mut Connection, paths: Vec<(DocumentKey, PathId)>) -> Result<()> {
    TABLE.insert(db, paths.iter().map(row).collect()).await
}

/// What is secret in each of these documents that has anything secret. In a set that was ever sensitive, that is all.
pub async fn of(db: &mut Connection, keys: &[&DocumentKey]) -> Result<HashMap<DocumentKey, Secrecy>> {
    let rows = Sql::new(format!(
        "SELECT w.kind, w.namespace, w.name, p.path FROM $wanted
         $seek secret_paths p (p.kind = w.kind AND p.namespace = w.namespace AND p.name = w.name)
         UNION ALL SELECT w.kind, w.namespace, w.name, {} FROM $wanted WHERE w.kind = '{}' AND (
             SELECT r.sensitive FROM revisions r
             WHERE r.kind = w.kind AND r.namespace = w.namespace AND r.name = w.name AND r.sensitive = 1 LIMIT 1) = 1",
        PathId::ALL.0,
        Kind::ParameterSet.as_str()
    ))
    .wanted(KEY, keys.iter().map(|key| cell::key(key)))
    .all(db, |row| Ok((row.key()?, PathId(row.int()?))));
    let mut found = HashMap::<_, Secrecy>::new();
    rows.await?.into_iter().for_each(|(key, path)| found.entry(key).or_default().insert(path));
    Ok(found)
}

/// The event after which every write has noted its paths. Nothing while an upgrade has yet to note the older ones.
pub async fn noted_since(db: &mut Connection) -> Result<Option<u64>> {
    if !has_table(db, TABLE.name).await? {
        return Ok(None);
    }
    Sql::new("SELECT seq FROM watermarks WHERE name = $1").bind(TABLE.name).first(db, Row::int).await
}

/// With a database's first event, since nothing older will ever need noting.
pub(super) fn begin(journal: &mut Journal) {
    journal.insert(&WATERMARKS, cells![TABLE.name, 0_u64]);
}

pub async fn end_upgrade(db: &mut Connection, head: u64) -> Result<()> {
    WATERMARKS.insert(db, vec![cells![TABLE.name, head]]).await
}

/// The applications and components, deleted or not.
pub async fn rendered_documents(db: &mut Connection) -> Result<Vec<DocumentKey>> {
    Sql::new("SELECT kind, namespace, name FROM documents WHERE kind IN ($1, $2)")
        .bind_all(cells![Kind::Application.as_str(), Kind::Component.as_str()])
        .all(db, Row::key)
        .await
}
