//! Erasures: the one way in which bytes leave the database.

use std::collections::HashSet;

use super::indexes::credits;
use super::journal::NewEvent;
use super::{blobs, chart_files};
use crate::store::driver::cell::{Row, cells};
use crate::store::driver::sql::Sql;
use crate::store::driver::table::Table;
use crate::store::driver::table::Type::{Int, Text};
use crate::store::{Connection, Error, Journal, Result};
use manifestry_engine::model::{Action, Digest, Record, Revision, Subject};

pub(in crate::store) static TABLE: Table =
    Table { name: "erasures", columns: &[("seq", Int), ("erased", Int)], on_conflict: "" };

/// Marks a revision and the records made from it as erased, and removes the bytes that nothing else needs.
pub async fn erase(db: &mut Connection, mut journal: Journal, revision: &Revision, records: &[Record]) -> Result<()> {
    let mut mark = |action, key, number, seq: u64| {
        let event = NewEvent { action, subject: Subject::document(key), number: Some(number), digest: None };
        journal.append(event, &TABLE, cells![seq]);
    };
    mark(Action::RevisionErased, &revision.key, revision.revision, revision.seq);
    let mut digests = HashSet::from([revision.digest]);
    for record in records {
        mark(Action::RecordErased, &record.key, record.number, record.seq);
        digests.extend([record.digest, record.details].into_iter().chain(record.body()));
    }
    if revision.provides().has_files()
        && let Some(list) = blobs::get(db, revision.digest).await?
    {
        digests.extend(chart_files::listed_in(&list)?);
    }
    journal.save(db).await?;
    credits::forget(db, revision).await?;
    destroy_salts(db, revision, records).await?;

    for digest in still_needed(db, &digests).await? {
        digests.remove(&digest);
    }
    Sql::new("DELETE FROM blobs WHERE digest $among")
        .wanted(&[("digest", Text)], digests.iter().map(|digest| cells![*digest]))
        .execute(db)
        .await?;
    Sql::new("DELETE FROM artifacts WHERE record $among")
        .wanted(&[("seq", Int)], records.iter().map(|record| cells![record.seq]))
        .execute(db)
        .await
}

/// Leaves nothing in the events about these that their salted digests could be tested with.
async fn destroy_salts(db: &mut Connection, revision: &Revision, records: &[Record]) -> Result<()> {
    let target = |key, is_revision, number| (Subject::document(key).name, is_revision, Some(number));
    let mut erased = HashSet::from([target(&revision.key, true, revision.revision)]);
    erased.extend(records.iter().map(|record| target(&record.key, false, record.number)));
    let subjects = HashSet::<_>::from_iter(erased.iter().map(|(subject, ..)| subject.as_str()));
    let read = |row: &mut Row| {
        let seq = row.int::<u64>()?;
        Ok((seq, (row.text()?, Action::concerns_revision(&row.text()?), row.optional(Row::int::<u32>)?)))
    };
    let events = Sql::new(
        "SELECT e.seq, e.subject, e.action, e.number FROM $wanted $seek events e (e.subject = w.subject)
         WHERE e.digest_salt IS NOT NULL",
    )
    .wanted(&[("subject", Text)], subjects.into_iter().map(|subject| cells![subject]))
    .all(db, read)
    .await?;
    let seqs = Vec::from_iter(events.iter().filter(|(_, about)| erased.contains(about)).map(|(seq, _)| cells![*seq]));
    Sql::new("UPDATE events SET digest = NULL, digest_salt = NULL WHERE seq $among")
        .wanted(&[("seq", Int)], seqs)
        .execute(db)
        .await
}

/// Bytes are shared by digest: a leak in a comment, say, leaves the same manifests as the revision that removes it.
async fn still_needed(db: &mut Connection, digests: &HashSet<Digest>) -> Result<Vec<Digest>> {
    let mut needed = Vec::from_iter(chart_files::in_use(db).await?);
    for (table, column) in [("revisions", "digest"), ("records", "digest"), ("records", "details"), ("records", "body")]
    {
        // No index serves this. `IS TRUE` makes Postgres hash the list, where a join would walk it for each row.
        let sql = Sql::new(format!(
            "SELECT DISTINCT t.{column} FROM {table} t WHERE (t.{column} IN (SELECT digest FROM $wanted)) IS TRUE
               AND (SELECT x.seq FROM erasures x WHERE x.erased = t.seq) IS NULL"
        ));
        let sql = sql.wanted(&[("digest", Text)], digests.iter().map(|digest| cells![*digest]));
        needed.extend(sql.all(db, Row::parse::<Digest>).await?);
    }
    Ok(needed)
}

/// The `seq` of the latest erasure, or 0.
pub async fn last(db: &mut Connection) -> Result<u64> {
    Ok(Sql::new("SELECT seq FROM erasures ORDER BY seq DESC LIMIT 1").first(db, Row::int).await?.unwrap_or(0))
}

/// Empties SQLite's write-ahead log, which still holds the erased pages. Call it after the commit.
///
/// It is [`Error::Locked`] while another connection reads from the log, or from before it.
pub async fn scrub(db: &mut Connection) -> Result<()> {
    if !db.is_sqlite() {
        return Ok(());
    }
    // SQLite says in a row, and not by an error, that it gave up.
    let is_blocked = Sql::new("PRAGMA wal_checkpoint(TRUNCATE)").first(db, Row::flag).await?;
    if is_blocked == Some(false) { Ok(()) } else { Err(Error::Locked) }
}

/// Like [`scrub`], beside a running server: no write can begin while it waits, so it gives up soon.
pub async fn try_scrub(mut db: Connection) -> Result<()> {
    if db.is_sqlite() {
        db.close_after_use();
        db.script("PRAGMA busy_timeout = 100").await?;
    }
    scrub(&mut db).await
}
