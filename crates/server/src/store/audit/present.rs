//! The tables that say what is current. No hash covers them, so they are worked out again from the history.

use std::collections::BTreeSet;

use super::Audit;
use crate::store::driver::cell::{self, Row, cells};
use crate::store::driver::sql::Sql;
use crate::store::driver::table::KEY;
use crate::store::tables::{dependencies, records, versions};
use crate::store::{Connection, Result};
use manifestry_engine::model::{Kind, Name};

const APPLICATIONS_PER_PAGE: usize = 512;

const STORED: &str = "SELECT kind, namespace, name, revision, deleted FROM documents";
const DOCUMENT: &str = "kind || '/' || namespace || '/' || name";

/// A document is at its last revision, unless an event has since chosen another.
fn implied_documents() -> String {
    format!(
        "SELECT l.kind, l.namespace, l.name,
            coalesce((SELECT number FROM events
                      WHERE subject = l.kind || '/' || l.namespace || '/' || l.name AND seq > l.seq
                        AND {} AND action = 'version.chosen' ORDER BY seq DESC LIMIT 1), l.revision) AS revision,
            (SELECT count(*) FROM deletions g
             WHERE g.kind = l.kind AND g.namespace = l.namespace AND g.name = l.name AND g.seq > l.seq) AS deleted
         FROM (SELECT kind, namespace, name, max(revision) AS revision, max(seq) AS seq
               FROM revisions GROUP BY kind, namespace, name) l",
        versions::ACTIONS
    )
}

pub(super) async fn check_documents(db: &mut Connection, audit: &mut Audit) -> Result<()> {
    let implied = implied_documents();
    for (table, number) in [("revisions", "revision"), ("records", "number")] {
        let gaps = format!(
            "SELECT 'of ' || {DOCUMENT} FROM {table} GROUP BY kind, namespace, name
             HAVING min({number}) <> 1 OR max({number}) <> count(*)"
        );
        audit.forbid(db, table, &gaps, "their numbers have a gap or a repeat").await?;
    }
    for (left, right, what) in [
        (STORED, &*implied, "the history does not lead to this"),
        (&implied, STORED, "the history leads to this, which is missing"),
    ] {
        let differences = format!(
            "SELECT {DOCUMENT} || ' (revision ' || revision || ', deleted ' || deleted || ')'
             FROM ({left} EXCEPT {right}) d"
        );
        audit.forbid(db, "documents", &differences, what).await?;
    }
    Ok(())
}

pub(super) async fn check_dependencies(db: &mut Connection, audit: &mut Audit) -> Result<()> {
    let ownerless = format!(
        "SELECT DISTINCT 'of ' || application_namespace || '/' || application FROM dependencies p
         WHERE NOT EXISTS (SELECT 1 FROM documents d WHERE d.kind = '{}'
             AND d.namespace = p.application_namespace AND d.name = p.application AND d.deleted = 0)",
        Kind::Application.as_str()
    );
    audit.forbid(db, "dependencies", &ownerless, "there is no such application").await?;

    let mut after: Option<(Name, Name)> = None;
    loop {
        let page = records::list_current(db, records::NOW, None, after.as_ref(), APPLICATIONS_PER_PAGE).await?;
        let mut implied = BTreeSet::new();
        for record in &page {
            let application = [cell::namespace(&record.key), record.key.name.as_str()].map(String::from);
            let of_record = dependencies::of(record).into_iter();
            implied.extend(of_record.map(|(on, pinned)| (application.clone(), on.map(String::from), pinned.into())));
        }
        let stored = Sql::new(
            "SELECT d.application_namespace, d.application, d.kind, d.namespace, d.name, d.pinned
             FROM $wanted $seek dependencies d (d.application_namespace = w.namespace AND d.application = w.name)",
        )
        .wanted(&KEY[1..], page.iter().map(|record| cells![cell::namespace(&record.key), &record.key.name]))
        .all(db, read_dependency)
        .await?;
        for (application, on, pinned) in BTreeSet::from_iter(stored).symmetric_difference(&implied) {
            let what = format!("the row for {} (pinned {pinned}) does not agree with its current record", on.join("/"));
            audit.flaw(format!("dependencies of {}", application.join("/")), what);
        }
        after = page.last().and_then(|record| Some((record.key.namespace.clone()?, record.key.name.clone())));
        if after.is_none() {
            return Ok(());
        }
    }
}

fn read_dependency(row: &mut Row) -> Result<([String; 2], [String; 3], i64)> {
    Ok(([row.text()?, row.text()?], [row.text()?, row.text()?, row.text()?], row.int()?))
}
