//! Holds and their releases.

use std::collections::HashMap;

use super::journal::NewEvent;
use crate::store::driver::cell::{self, Row, cells};
use crate::store::driver::sql::Sql;
use crate::store::driver::table::Type::{Int, Text};
use crate::store::driver::table::{KEY, Table};
use crate::store::{Connection, Journal, Result};
use manifestry_engine::model::{Action, DocumentKey, Hold, HoldReason, Kind, Subject};

pub(in crate::store) static TABLE: Table = Table {
    name: "holds",
    columns: &[("seq", Int), ("namespace", Text), ("name", Text), ("reason", Text), ("record", Int), ("secrets", Int)],
    on_conflict: "",
};

pub fn place(journal: &mut Journal, application: &DocumentKey, hold: &Hold) {
    match hold.reason {
        HoldReason::Rollback => append(journal, application, hold, Action::RolledBack, "rollback"),
        HoldReason::Force => append(journal, application, hold, Action::Held, "force"),
    }
}

pub fn release(journal: &mut Journal, application: &DocumentKey, hold: &Hold) {
    append(journal, application, hold, Action::Released, "release");
}

fn append(journal: &mut Journal, application: &DocumentKey, hold: &Hold, action: Action, reason: &str) {
    let event = NewEvent { action, subject: Subject::document(application), number: Some(hold.record), digest: None };
    let row = cells![cell::namespace(application), &application.name, reason, hold.record, hold.secrets];
    journal.append(event, &TABLE, row);
}

/// The holds that are in force on any of these applications.
pub async fn active(db: &mut Connection, applications: &[DocumentKey]) -> Result<HashMap<DocumentKey, Hold>> {
    let holds = Sql::new(
        "SELECT w.kind, h.namespace, h.name, h.reason, h.record, h.secrets FROM $wanted
         $seek holds h (h.seq = (SELECT l.seq FROM holds l
             WHERE l.namespace = w.namespace AND l.name = w.name ORDER BY l.seq DESC LIMIT 1))
         WHERE h.reason <> 'release'",
    )
    .wanted(KEY, applications.iter().map(cell::key))
    .all(db, read)
    .await?;
    Ok(holds.into_iter().collect())
}

/// Every application that is held.
pub async fn applications(db: &mut Connection) -> Result<Vec<DocumentKey>> {
    Sql::new(
        "SELECT h.namespace, h.name FROM holds h
         WHERE h.reason <> 'release' AND h.seq = (SELECT l.seq FROM holds l
             WHERE l.namespace = h.namespace AND l.name = h.name ORDER BY l.seq DESC LIMIT 1)",
    )
    .all(db, |row| Ok(DocumentKey { kind: Kind::Application, namespace: Some(row.name()?), name: row.name()? }))
    .await
}

fn read(row: &mut Row) -> Result<(DocumentKey, Hold)> {
    let key = row.key()?;
    let reason = if row.text()? == "force" { HoldReason::Force } else { HoldReason::Rollback };
    Ok((key, Hold { reason, record: row.int()?, secrets: row.flag()? }))
}
