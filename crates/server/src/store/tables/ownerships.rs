//! Who owns each document, and which of a component's versions go with it.

use std::collections::{BTreeSet, HashMap};

use super::journal::{Journal, NewEvent};
use crate::store::driver::cell::{self, Row, cells};
use crate::store::driver::sql::Sql;
use crate::store::driver::table::Type::{Int, Text};
use crate::store::driver::table::{KEY, Table};
use crate::store::{Connection, Result};
use manifestry_engine::model::{Action, DocumentKey, Kind, Name, Revision, Subject, Time};

pub(in crate::store) static TABLE: Table = Table {
    name: "ownerships",
    columns: &[("seq", Int), ("kind", Text), ("namespace", Text), ("name", Text), ("revision", Int), ("owner", Text)],
    on_conflict: "",
};

/// A deletion ends an ownership `o`.
const UNDELETED: &str = "(SELECT g.seq FROM deletions g
    WHERE g.kind = o.kind AND g.namespace = o.namespace AND g.name = o.name AND g.seq > o.seq LIMIT 1) IS NULL";

#[derive(Clone, Default, PartialEq)]
pub struct Ownership {
    pub owner: Option<Name>,
    /// The revisions that were given to it, or to an owner from whom it adopted the document.
    pub revisions: BTreeSet<u32>,
}

/// With no owner, the document and all its versions are nobody's again.
pub fn add(journal: &mut Journal, revision: &Revision, owner: Option<&Name>) {
    let action = if owner.is_some() { Action::Owned } else { Action::Disowned };
    let (subject, number, digest) = (Subject::document(&revision.key), Some(revision.revision), Some(revision.digest));
    let row = [cell::key(&revision.key), cells![revision.revision, owner]].concat();
    journal.append(NewEvent { action, subject, number, digest }, &TABLE, row);
}

pub async fn of(db: &mut Connection, keys: &[DocumentKey]) -> Result<HashMap<DocumentKey, Ownership>> {
    let rows = Sql::new(format!(
        "SELECT o.kind, o.namespace, o.name, o.revision, o.owner FROM $wanted
         $seek ownerships o (o.kind = w.kind AND o.namespace = w.namespace AND o.name = w.name)
         WHERE {UNDELETED} ORDER BY o.seq"
    ))
    .wanted(KEY, keys.iter().map(cell::key))
    .all(db, |row| Ok((row.key()?, row.int()?, row.optional(Row::name)?)));
    let mut found = HashMap::<_, Ownership>::new();
    for (key, revision, owner) in rows.await? {
        let ownership = found.entry(key).or_default();
        match owner {
            Some(_) => drop(ownership.revisions.insert(revision)),
            None => ownership.revisions.clear(),
        }
        ownership.owner = owner;
    }
    Ok(found)
}

/// The documents that are the owner's now, sorted.
pub async fn documents(db: &mut Connection, owner: &Name) -> Result<Vec<DocumentKey>> {
    let sql = Sql::new(format!(
        "SELECT o.kind, o.namespace, o.name FROM ownerships o WHERE o.owner = $1 AND {UNDELETED}
         AND (SELECT l.seq FROM ownerships l
              WHERE l.kind = o.kind AND l.namespace = o.namespace AND l.name = o.name AND l.seq > o.seq LIMIT 1) IS NULL"
    ));
    let mut keys = sql.bind(owner).all(db, Row::key).await?;
    keys.sort();
    Ok(keys)
}

/// Those who have had an application with this label, sorted.
pub async fn owners_of_label(db: &mut Connection, label: &str) -> Result<Vec<Name>> {
    Sql::new(
        "SELECT DISTINCT o.owner FROM ownerships o
         $seek revisions r (r.kind = o.kind AND r.namespace = o.namespace AND r.name = o.name AND r.revision = o.revision)
         WHERE o.kind = $1 AND o.owner IS NOT NULL AND r.labels LIKE $2 ORDER BY o.owner",
    )
    .bind(Kind::Application.as_str())
    .bind(format!("%\"{label}\":%"))
    .all(db, Row::name)
    .await
}

/// A time for which an application was one owner's. A write gives an application away before it makes its record.
pub struct Tenure {
    pub application: DocumentKey,
    /// The events that began and ended it.
    pub since: u64,
    pub until: Option<u64>,
    /// The time of the deletion, if one ended it.
    pub deleted_at: Option<Time>,
}

/// Every one that the owner has had.
pub async fn tenures(db: &mut Connection, owner: &Name) -> Result<Vec<Tenure>> {
    let next_in = |table| {
        format!(
            "(SELECT min(l.seq + 0) FROM {table} l
              WHERE l.kind = o.kind AND l.namespace = o.namespace AND l.name = o.name AND l.seq > o.seq)"
        )
    };
    let (handover, deletion) = (next_in("ownerships"), next_in("deletions"));
    let read = |row: &mut Row| {
        let (application, since, handover) = (row.key()?, row.int()?, row.optional(Row::int::<u64>)?);
        let deletion = row.optional(Row::int::<u64>)?.zip(row.optional(Row::parse::<Time>)?);
        let (deletion, deleted_at) = deletion.filter(|(seq, _)| handover.is_none_or(|it| *seq < it)).unzip();
        Ok(Tenure { application, since, until: deletion.or(handover), deleted_at })
    };
    Sql::new(format!(
        "SELECT o.kind, o.namespace, o.name, o.seq, {handover}, {deletion},
             (SELECT e.at FROM events e WHERE e.seq = {deletion})
         FROM ownerships o WHERE o.owner = $1 AND o.kind || '' = $2"
    ))
    .bind_all(cells![owner, Kind::Application.as_str()])
    .all(db, read)
    .await
}
