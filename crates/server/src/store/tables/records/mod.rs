//! Render records.

pub(in crate::store) mod policy_lists;

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::events::EVENT;
use super::journal::NewEvent;
use crate::store::driver::cell::{self, Row, cells};
use crate::store::driver::sql::Sql;
use crate::store::driver::table::Type::{Int, Text};
use crate::store::driver::table::{Column, KEY, Table};
use crate::store::{Connection, Journal, Result};
use manifestry_engine::model::Time;
use manifestry_engine::model::{Action, DocumentKey, Kind, Name, Record, Revision, Subject};
use manifestry_value::Code;

pub(in crate::store) static TABLE: Table = Table {
    name: "records",
    columns: &[
        ("seq", Int),
        ("kind", Text),
        ("namespace", Text),
        ("name", Text),
        ("number", Int),
        ("id", Text),
        ("digest", Text),
        ("changed", Int),
        ("inputs", Text),
        ("labels", Text),
        ("engine", Text),
        ("details", Text),
        ("body", Text),
        ("delivered", Int),
        ("policies", Text),
    ],
    on_conflict: "",
};

/// What [`read`] reads, from records `r` and their events `e`.
pub(super) const FIELDS: &str = "r.id, r.seq, r.kind, r.namespace, r.name, r.number, e.at, e.actor, e.message, \
    e.author, e.source, r.inputs, r.digest, r.changed, r.labels, r.engine, \
    (SELECT x.seq FROM erasures x WHERE x.erased = r.seq), r.details, r.delivered, \
    r.policies, (SELECT p.inputs FROM policy_lists p WHERE p.digest = r.policies)";

/// Joins the record `r` of each wanted row of [`NUMBERS`].
///
/// Every search for a number orders by it. Until Postgres has statistics, it would else take the index by time, and read
/// all of the application's records.
const NUMBERED: &str = "$seek records r (r.number = w.number AND r.seq = (SELECT l.seq FROM records l
    WHERE l.kind = w.kind AND l.namespace = w.namespace AND l.name = w.name AND l.number >= w.number
    ORDER BY l.number LIMIT 1))";
const NUMBERS: &[Column] = &[KEY[0], KEY[1], KEY[2], ("number", Int)];

/// The `seq` that stands for the present.
pub const NOW: u64 = u64::MAX;

/// `record.seq` must be the journal's next.
pub fn accept(journal: &mut Journal, application: &DocumentKey, hazard: Code) {
    let (action, subject) = (Action::Accepted(hazard), Subject::document(application));
    journal.append_event(NewEvent { action, subject, number: None, digest: None }, None);
}

pub fn add(journal: &mut Journal, record: &Record) {
    let (mut row, (sources, policies)) = (cell::key(&record.key), record.sources_and_judges());
    row.extend(cells![record.number, record.id.to_string(), record.digest, record.changed]);
    row.extend(cells![cell::json(&sources), cell::json(&record.labels), record.engine.as_str()]);
    row.extend(cells![record.details, record.body(), record.history_only.then(|| record.delivered.unwrap_or(0))]);
    row.push(policy_lists::add(journal, policies).into());
    let (subject, number, digest) = (Subject::document(&record.key), Some(record.number), Some(record.digest));
    journal.append(NewEvent { action: Action::RecordCreated, subject, number, digest }, &TABLE, row);
}

pub async fn get(db: &mut Connection, key: &DocumentKey, number: u32) -> Result<Option<Record>> {
    let next = of_one(key).then("AND r.number >=", number).then("ORDER BY r.number LIMIT", 1_usize);
    Ok(next.first(db, read).await?.filter(|record| record.number == number))
}

pub async fn get_many(db: &mut Connection, wanted: &[(DocumentKey, u32)]) -> Result<Vec<Record>> {
    Sql::new(format!("SELECT {FIELDS} FROM $wanted {NUMBERED} {EVENT}"))
        .wanted(NUMBERS, wanted.iter().map(|(key, number)| [cell::key(key), cells![*number]].concat()))
        .all(db, read)
        .await
}

/// Newest first.
pub async fn list(db: &mut Connection, key: &DocumentKey, below: Option<u32>, limit: usize) -> Result<Vec<Record>> {
    of_one(key).then_if("AND r.number <", below).then("ORDER BY r.number DESC LIMIT", limit).all(db, read).await
}

fn of_one(key: &DocumentKey) -> Sql {
    Sql::new(format!("SELECT {FIELDS} FROM records r {EVENT} WHERE r.kind = $1 AND r.namespace = $2 AND r.name = $3"))
        .bind_all(cell::key(key))
}

/// The last record of each, deleted or not.
pub async fn latest(db: &mut Connection, keys: &[DocumentKey]) -> Result<Vec<Record>> {
    Sql::new(format!(
        "SELECT {FIELDS} FROM $wanted
         $seek records r (r.seq = (SELECT l.seq FROM records l
             WHERE l.kind = w.kind AND l.namespace = w.namespace AND l.name = w.name ORDER BY l.number DESC LIMIT 1))
         {EVENT}"
    ))
    .wanted(KEY, keys.iter().map(cell::key))
    .all(db, read)
    .await
}

/// The record that was current just after event `seq`.
pub async fn current(db: &mut Connection, key: &DocumentKey, seq: u64) -> Result<Option<Record>> {
    all_current(db, key.kind, seq)
        .then("AND d.namespace =", cell::namespace(key))
        .then("AND d.name =", &key.name)
        .first(db, read)
        .await
}

/// In place of each record that is history only, the one that is delivered instead, if there is one.
pub async fn deliverable(db: &mut Connection, current: Vec<Record>) -> Result<Vec<Record>> {
    let wanted = Vec::from_iter(current.iter().filter_map(|it| Some((it.key.clone(), it.delivered?))));
    let earlier = get_many(db, &wanted).await?.into_iter().filter(|it| !it.history_only);
    let mut earlier = HashMap::<_, _>::from_iter(earlier.map(|it| (it.key.clone(), it)));
    Ok(current.into_iter().filter_map(|it| if it.history_only { earlier.remove(&it.key) } else { Some(it) }).collect())
}

/// Each application's record that was current just after event `seq`, by namespace and name.
pub async fn list_current(
    db: &mut Connection,
    seq: u64,
    namespace: Option<&Name>,
    after: Option<&(Name, Name)>,
    limit: usize,
) -> Result<Vec<Record>> {
    let (after_namespace, after_name) = after.map_or(("", ""), |(namespace, name)| (namespace.as_str(), name.as_str()));
    let sql = all_current(db, Kind::Application, seq);
    let sql = match namespace {
        Some(only) if only.as_str() < after_namespace => return Ok(Vec::new()),
        Some(only) if only.as_str() == after_namespace => {
            sql.then("AND d.namespace =", only).then("AND d.name >", after_name)
        }
        Some(only) => sql.then("AND d.namespace =", only),
        None => sql.then("AND (d.namespace, d.name) > (", after_namespace).then(",", after_name).text(")"),
    };
    sql.then("ORDER BY d.namespace, d.name LIMIT", limit).all(db, read).await
}

/// For each document `d`, the record that was current after event `seq`: its last, unless a deletion followed.
fn all_current(db: &Connection, kind: Kind, seq: u64) -> Sql {
    Sql::new(format!(
        "SELECT {FIELDS} FROM documents d $seek records r (r.seq = {}) {EVENT} WHERE {}
         AND (SELECT g.seq FROM deletions g WHERE g.kind = d.kind AND g.namespace = d.namespace AND g.name = d.name
              AND g.seq > r.seq AND g.seq <= $1 LIMIT 1) IS NULL",
        last_up_to(db, "d", "$1"),
        belongs_to("d")
    ))
    .bind(seq)
    .then("AND d.kind =", kind.as_str())
}

/// The `seq` of the last record up to `seq` of the document `d`. It may be another's, so ask [`belongs_to`] too.
fn last_up_to(db: &Connection, d: &str, seq: &str) -> String {
    // Postgres might walk the primary key instead, unless rows are compared whole; SQLite cannot seek by that.
    let up_to = match db.is_sqlite() {
        true => format!("l.kind = {d}.kind AND l.namespace = {d}.namespace AND l.name = {d}.name AND l.seq <= {seq}"),
        false => format!("(l.kind, l.namespace, l.name, l.seq) <= ({d}.kind, {d}.namespace, {d}.name, {seq})"),
    };
    format!(
        "(SELECT l.seq FROM records l WHERE {up_to} ORDER BY l.kind DESC, l.namespace DESC, l.name DESC, l.seq DESC LIMIT 1)"
    )
}

fn belongs_to(d: &str) -> String {
    format!("r.kind || '/' || r.namespace || '/' || r.name = {d}.kind || '/' || {d}.namespace || '/' || {d}.name")
}

/// For each application and `seq`, the number of its last record up to there, if it has one.
pub async fn numbers_at(
    db: &mut Connection,
    wanted: &[(&DocumentKey, u64)],
) -> Result<HashMap<(DocumentKey, u64), u32>> {
    let rows = Sql::new(format!(
        "SELECT r.kind, r.namespace, r.name, w.seq, r.number FROM $wanted $seek records r (r.seq = {}) WHERE {}",
        last_up_to(db, "w", "w.seq"),
        belongs_to("w")
    ))
    .wanted(
        const { &[KEY[0], KEY[1], KEY[2], ("seq", Int)] },
        wanted.iter().map(|(key, seq)| [cell::key(key), cells![*seq]].concat()),
    )
    .all(db, |row| Ok(((row.key()?, row.int()?), row.int()?)));
    Ok(rows.await?.into_iter().collect())
}

/// The application, event and time of each record whose number is in one of these ranges.
pub async fn events_of(
    db: &mut Connection,
    wanted: &[(&DocumentKey, RangeInclusive<u32>)],
) -> Result<Vec<(DocumentKey, u64, Time)>> {
    Sql::new(format!(
        "SELECT r.kind, r.namespace, r.name, r.seq, e.at FROM $wanted
         $seek records r (r.kind = w.kind AND r.namespace = w.namespace AND r.name = w.name
             AND r.number >= w.lowest AND r.number <= w.highest) {EVENT}"
    ))
    .wanted(
        const { &[KEY[0], KEY[1], KEY[2], ("lowest", Int), ("highest", Int)] },
        wanted.iter().map(|(key, numbers)| [cell::key(key), cells![*numbers.start(), *numbers.end()]].concat()),
    )
    .all(db, |row| Ok((row.key()?, row.int()?, row.parse()?)))
    .await
}

/// Each of these records, in order, with the event at which another record or a deletion took its place.
pub async fn with_ends(
    db: &mut Connection,
    wanted: &[(&DocumentKey, u32)],
) -> Result<Vec<(Record, Option<(u64, Time)>)>> {
    let end = "(SELECT min(z.seq) FROM (
        SELECT (SELECT n.seq FROM records n WHERE n.kind = r.kind AND n.namespace = r.namespace AND n.name = r.name
            AND n.number > r.number ORDER BY n.number LIMIT 1) AS seq
        UNION ALL SELECT g.seq FROM deletions g
        WHERE g.kind = r.kind AND g.namespace = r.namespace AND g.name = r.name AND g.seq > r.seq) z)";
    Sql::new(format!(
        "SELECT {FIELDS}, {end}, (SELECT t.at FROM events t WHERE t.seq = {end}) FROM $wanted
         {NUMBERED} {EVENT} ORDER BY r.namespace, r.name, r.number"
    ))
    .wanted(NUMBERS, wanted.iter().map(|(key, it)| [cell::key(key), cells![*it]].concat()))
    .all(db, |row| Ok((read(row)?, row.optional(Row::int)?.zip(row.optional(Row::parse)?))))
    .await
}

/// Everybody's records after event `seq`, oldest first.
pub async fn after(db: &mut Connection, seq: u64, limit: usize) -> Result<Vec<Record>> {
    Sql::new(format!("SELECT {FIELDS} FROM records r {EVENT} WHERE r.seq > $1"))
        .bind(seq)
        .then("ORDER BY r.seq LIMIT", limit)
        .all(db, read)
        .await
}

/// Reads every record since `revision`. Only an erasure asks, too seldom to pay for an index on each write.
pub async fn made_from(db: &mut Connection, revision: &Revision) -> Result<Vec<Record>> {
    let mut records = Sql::new(format!(
        "SELECT {FIELDS} FROM records r {EVENT} WHERE r.seq > $1
           AND (r.inputs LIKE $2 OR r.policies IN (SELECT digest FROM policy_lists WHERE inputs LIKE $2)) ORDER BY r.seq"
    ))
    .bind(revision.seq)
    .bind(format!("%{}%", revision.digest))
    .all(db, read)
    .await?;
    records.retain(|record| record.is_made_from(revision));
    Ok(records)
}

pub(in crate::store) fn read(row: &mut Row) -> Result<Record> {
    let mut record = Record {
        id: row.parse()?,
        seq: row.int()?,
        key: row.key()?,
        number: row.int()?,
        created_at: row.parse()?,
        attribution: row.attribution()?,
        inputs: row.json()?,
        digest: row.parse()?,
        shown_digest: None,
        changed: row.flag()?,
        labels: row.json()?,
        engine: row.text()?,
        erased: row.optional(Row::int::<u64>)?.is_some(),
        details: row.parse()?,
        history_only: false,
        delivered: None,
    };
    let delivered = row.optional(Row::int::<u32>)?;
    record.inputs.extend(policy_lists::read(row)?);
    Ok(Record { history_only: delivered.is_some(), delivered: delivered.filter(|number| *number > 0), ..record })
}
