//! Which applications a write to a document concerns.

use std::collections::BTreeMap;

use crate::store::driver::cell::{self, Cell, Row, cells};
use crate::store::driver::sql::Sql;
use crate::store::driver::table::Type::{Int, Text};
use crate::store::driver::table::{KEY, Table};
use crate::store::{Connection, Result};
use manifestry_engine::model::{DocumentKey, Kind, Name, Record, RecordInput, Revision};

pub(in crate::store) static TABLE: Table = Table {
    name: "dependencies",
    columns: &[
        ("kind", Text),
        ("namespace", Text),
        ("name", Text),
        ("application_namespace", Text),
        ("application", Text),
        ("pinned", Int),
    ],
    on_conflict: "",
};

/// What an application can depend on, by kind, namespace and name.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target([String; 3]);

impl Target {
    pub fn of(revision: &Revision) -> Target {
        Target(target(&RecordInput::present(revision, false)).map(String::from))
    }

    fn cells(&self) -> Vec<Cell> {
        self.0.clone().map(Cell::from).into()
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Dependency {
    pub application: DocumentKey,
    /// Whether it does not follow the latest revision.
    pub pinned: bool,
}

/// What a record depends on, by kind, namespace and name, and whether only through pins.
/// Revisions are no part of it, so most new records leave this table alone.
pub fn of(record: &Record) -> BTreeMap<[&str; 3], bool> {
    let mut dependencies = BTreeMap::new();
    for input in record.inputs.iter().filter(|input| !input.names(&record.key)) {
        *dependencies.entry(target(input)).or_insert(true) &= input.pinned;
    }
    dependencies
}

/// An application needs a custom kind, whatever the definition of that kind is called.
fn target(input: &RecordInput) -> [&str; 3] {
    [&input.kind, input.namespace.as_ref().map_or("", Name::as_str), input.provides().defines.unwrap_or(&input.name)]
}

/// Makes each record's dependencies those of its application.
pub async fn replace(db: &mut Connection, records: &[&Record]) -> Result<()> {
    remove(db, &Vec::from_iter(records.iter().map(|record| &record.key))).await?;
    let mut rows = Vec::new();
    for record in records {
        let (application_namespace, application) = (cell::namespace(&record.key), &record.key.name);
        for ([kind, namespace, name], pinned) in of(record) {
            rows.push(cells![kind, namespace, name, application_namespace, application, pinned]);
        }
    }
    TABLE.insert(db, rows).await
}

pub async fn remove(db: &mut Connection, applications: &[&DocumentKey]) -> Result<()> {
    // A DELETE takes no join, and Postgres might answer the plain form by reading the whole table.
    Sql::new(match db.is_sqlite() {
        true => "DELETE FROM dependencies WHERE (application_namespace, application) IN (SELECT * FROM $wanted)",
        false => {
            "DELETE FROM dependencies WHERE ctid = ANY (ARRAY(SELECT d.ctid FROM $wanted CROSS JOIN LATERAL (
                 SELECT ctid FROM dependencies WHERE application_namespace = w.namespace AND application = w.name OFFSET 0) d))"
        }
    })
    .wanted(&KEY[1..], applications.iter().map(|key| cells![cell::namespace(key), &key.name]))
    .execute(db)
    .await
}

/// Every dependency on any of `targets`.
pub async fn on(db: &mut Connection, targets: &[&Target]) -> Result<Vec<(Target, Dependency)>> {
    Sql::new(
        "SELECT d.kind, d.namespace, d.name, d.application_namespace, d.application, d.pinned FROM $wanted
         $seek dependencies d (d.kind = w.kind AND d.namespace = w.namespace AND d.name = w.name)",
    )
    .wanted(KEY, targets.iter().map(|target| target.cells()))
    .all(db, |row| {
        let target = Target([row.text()?, row.text()?, row.text()?]);
        Ok((target, Dependency { application: read(row)?, pinned: row.flag()? }))
    })
    .await
}

/// The applications whose current records have generated values, by namespace and name.
pub async fn generating(db: &mut Connection) -> Result<Vec<DocumentKey>> {
    Sql::new("SELECT application_namespace, application FROM dependencies WHERE kind = $1 ORDER BY namespace, name")
        .bind(Kind::GeneratedValues.as_str())
        .all(db, read)
        .await
}

/// The applications that use a document at any revision, by namespace and name.
pub async fn users(
    db: &mut Connection,
    document: &Revision,
    after: Option<&(Name, Name)>,
    limit: usize,
) -> Result<Vec<DocumentKey>> {
    Sql::new(
        "SELECT application_namespace, application FROM dependencies
         WHERE kind = $1 AND namespace = $2 AND name = $3 AND (application_namespace, application) > ($4, $5)
         ORDER BY application_namespace, application LIMIT $6",
    )
    .bind_all(Target::of(document).cells())
    .bind_all(after.map_or(cells!["", ""], |(namespace, name)| cells![namespace, name]))
    .bind(limit)
    .all(db, read)
    .await
}

fn read(row: &mut Row) -> Result<DocumentKey> {
    Ok(DocumentKey { kind: Kind::Application, namespace: Some(row.name()?), name: row.name()? })
}
