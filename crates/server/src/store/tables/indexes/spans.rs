//! The search index: for how long each application's records had each term.
//!
//! A term that lasts takes one row, however many records have it. Rows are filed by their length in bits and then by
//! their start. So those that cover a moment lie in one short range for each length, and are found without reading
//! the ones that ended long before or began after.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use crate::store::driver::cell::{self, Row, cells};
use crate::store::driver::offline::has_table;
use crate::store::driver::sql::Sql;
use crate::store::driver::table::Type::{Int, Text};
use crate::store::driver::table::{KEY, Table, insert_all};
use crate::store::{Connection, Error, Result};
use manifestry_engine::model::{DocumentKey, Kind, Name, Time};

static TABLE: Table = Table {
    name: "spans",
    columns: &[("namespace", Text), ("name", Text), ("term", Int), ("since", Int), ("until", Int), ("size", Int)],
    on_conflict: "ON CONFLICT (namespace, name, term, since) DO UPDATE SET until = excluded.until, size = excluded.size",
};

pub(in crate::store) static WATERMARKS: Table = Table {
    name: "watermarks",
    columns: &[("name", Text), ("seq", Int)],
    on_conflict: "ON CONFLICT (name) DO UPDATE SET seq = excluded.seq",
};

/// The `until` of a span that has not ended. Its size is 63, which no other has.
pub const LASTING: u64 = i64::MAX as u64;

const FIELDS: &str = "s.namespace, s.name, s.term, s.since, s.until, s.size";

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub application: DocumentKey,
    pub since: u64,
    pub until: u64,
    pub term: u64,
}

impl Span {
    fn size(&self) -> u32 {
        u64::BITS - self.until.saturating_sub(self.since).leading_zeros()
    }
}

/// The event up to which the index is complete.
pub async fn watermark(db: &mut Connection) -> Result<u64> {
    Ok(Sql::new("SELECT seq FROM watermarks WHERE name = 'spans'").first(db, Row::int).await?.unwrap_or(0))
}

/// The same in a database that may not have been migrated yet.
pub async fn watermark_if_any(db: &mut Connection) -> Result<u64> {
    if has_table(db, WATERMARKS.name).await? { watermark(db).await } else { Ok(0) }
}

/// Stores what the events after `from` and up to `to` began and ended, unless another server was first.
pub async fn advance(db: &mut Connection, from: u64, to: u64, spans: Vec<Span>) -> Result<()> {
    if watermark(db).await? != from {
        return Ok(());
    }
    let row = |it: &Span| {
        cells![cell::namespace(&it.application), &it.application.name, it.term, it.since, it.until, it.size()]
    };
    insert_all(db, vec![(&TABLE, spans.iter().map(row).collect()), (&WATERMARKS, vec![cells![TABLE.name, to]])]).await
}

pub async fn lasting(db: &mut Connection, applications: &[&DocumentKey]) -> Result<Vec<Span>> {
    Sql::new(format!(
        "SELECT {FIELDS} FROM $wanted $seek spans s (s.namespace = w.namespace AND s.name = w.name AND s.size = 63)"
    ))
    .wanted(&KEY[1..], applications.iter().map(|key| cells![cell::namespace(key), &key.name]))
    .all(db, read)
    .await
}

/// Takes applications, terms and events. Gives the events at which no span says that the application had the term.
pub async fn uncovered(db: &mut Connection, wanted: &[(&DocumentKey, u64, u64)]) -> Result<Vec<u64>> {
    let covered = starts(db, wanted).await?;
    Ok(wanted.iter().filter(|(_, term, seq)| !covered.contains_key(&(*seq, *term))).map(|(.., seq)| *seq).collect())
}

/// Takes the same. By event and term, gives the event and the time from which the application had the term.
pub async fn starts(
    db: &mut Connection,
    wanted: &[(&DocumentKey, u64, u64)],
) -> Result<HashMap<(u64, u64), (u64, Option<Time>)>> {
    let row = |(key, term, seq): &(&DocumentKey, u64, u64)| cells![cell::namespace(key), &key.name, *term, *seq];
    let found = Sql::new(format!(
        "SELECT w.seq, {FIELDS}, (SELECT e.at FROM events e WHERE e.seq = s.since) FROM $wanted
         $seek spans s (s.namespace = w.namespace AND s.name = w.name AND s.term = w.term AND s.since = (
             SELECT max(l.since) FROM spans l
             WHERE l.namespace = w.namespace AND l.name = w.name AND l.term = w.term AND l.since <= w.seq))
         WHERE s.until > w.seq"
    ))
    .wanted(const { &[KEY[1], KEY[2], ("term", Int), ("seq", Int)] }, wanted.iter().map(row))
    .all(db, |row| {
        let (seq, span) = (row.int()?, read(row)?);
        Ok(((seq, span.term), (span.since, row.optional(Row::parse)?)))
    });
    Ok(found.await?.into_iter().collect())
}

/// Those of a term that hold just after any of the `events`, by application and time.
pub async fn overlapping(
    db: &mut Connection,
    term: u64,
    events: &RangeInclusive<u64>,
    namespace: Option<&Name>,
) -> Result<Vec<Span>> {
    let sizes = (1..=u64::BITS - events.end().leading_zeros()).chain([63]);
    let sql = Sql::new(format!(
        "SELECT {FIELDS} FROM $wanted
         $seek spans s (s.term = $1 AND s.size = w.size AND s.since >= w.earliest AND s.since <= $2) WHERE s.until > $3"
    ))
    .bind_all(cells![term, *events.end(), *events.start()])
    .then_if("AND s.namespace || '' =", namespace)
    .wanted(
        &[("size", Int), ("earliest", Int)],
        sizes.map(|size| cells![size, events.start().saturating_sub(1 << size)]),
    );
    let mut spans = sql.all(db, read).await?;
    spans.sort();
    Ok(spans)
}

/// The `seq` and key of each deletion of an application among these events.
pub async fn deletions(db: &mut Connection, after: u64, up_to: u64) -> Result<Vec<(u64, DocumentKey)>> {
    Sql::new("SELECT seq, kind, namespace, name FROM deletions WHERE seq > $1 AND seq <= $2 AND kind || '' = $3")
        .bind_all(cells![after, up_to, Kind::Application.as_str()])
        .all(db, |row| Ok((row.int()?, row.key()?)))
        .await
}

fn read(row: &mut Row) -> Result<Span> {
    let application = DocumentKey { kind: Kind::Application, namespace: Some(row.name()?), name: row.name()? };
    let span = Span { application, term: row.int()?, since: row.int()?, until: row.int()? };
    let is_filed_rightly = row.int::<u32>()? == span.size();
    is_filed_rightly.then_some(span).ok_or_else(|| Error::Corrupt("a span's size is not that of its ends".into()))
}
