//! The hash chain.

use std::collections::HashSet;

use crate::store::driver::cell::{Row, cells};
use crate::store::driver::hashing;
use crate::store::driver::sql::Sql;
use crate::store::driver::table::Table;
use crate::store::driver::table::Type::{Int, Text};
use crate::store::{Connection, Error, Result};
use manifestry_engine::model::{Byline, Checkpoint, Claims, Event, Time};

pub(in crate::store) static TABLE: Table = Table {
    name: "events",
    columns: &[
        ("seq", Int),
        ("prev", Text),
        ("at", Text),
        ("actor", Text),
        ("action", Text),
        ("subject", Text),
        ("audience", Text),
        ("number", Int),
        ("digest", Text),
        ("message", Text),
        ("author", Text),
        ("source", Text),
        ("entry", Text),
        ("hash", Text),
        ("format", Int),
        ("salted_digest", Text),
        ("digest_salt", Text),
        ("claims_salt", Text),
        ("entry_salt", Text),
        ("attested", Text),
    ],
    on_conflict: "",
};

/// The action of the only kind of event that may be dated before the one that it follows.
pub(in crate::store) const CLOCK_SET_BACK: &str = "clock.set-back";

/// Joins the event `e` of a history row `r`.
pub(in crate::store) const EVENT: &str = "$seek events e (e.seq = r.seq)";

/// What [`read_byline`] reads, from events `e`.
pub(super) const BYLINE: &str = "e.at, e.actor, e.message, e.author, e.source";

pub(super) fn read_byline(row: &mut Row) -> Result<Byline> {
    Ok(Byline { at: row.parse()?, attribution: row.attribution()? })
}

/// The last event and its time.
pub async fn head(db: &mut Connection) -> Result<(Checkpoint, Time)> {
    let read = |row: &mut Row| Ok((Checkpoint { seq: row.int()?, hash: row.parse()? }, row.parse()?));
    let last = Sql::new("SELECT seq, hash, at FROM events ORDER BY seq DESC LIMIT 1").first(db, read).await?;
    Ok(last.unwrap_or((Checkpoint::EMPTY, Time::EPOCH)))
}

/// Like [`head`], and whether there is any webhook: without one, a write spends no statement on the outbox.
pub(super) async fn head_for_write(db: &mut Connection) -> Result<(Checkpoint, Time, bool)> {
    let head =
        Sql::new("SELECT seq, hash, at, EXISTS (SELECT name FROM webhooks) FROM events ORDER BY seq DESC LIMIT 1")
            .first(db, |row| Ok((Checkpoint { seq: row.int()?, hash: row.parse()? }, row.parse()?, row.flag()?)));
    Ok(head.await?.unwrap_or((Checkpoint::EMPTY, Time::EPOCH, false)))
}

/// Whether the chain has the checkpoint whose `seq` and `hash` are the first two parameters.
const HAS_CHECKPOINT: &str = "($1 = 0 OR EXISTS (SELECT c.seq FROM events c WHERE c.seq = $1 AND c.hash = $2))";

/// The head, unless the chain has lost `known`. An empty chain has none.
pub async fn head_if_it_follows(db: &mut Connection, known: Checkpoint) -> Result<Option<Checkpoint>> {
    Sql::new(format!("SELECT seq, hash FROM events WHERE {HAS_CHECKPOINT} ORDER BY seq DESC LIMIT 1"))
        .bind_all(cells![known.seq, known.hash])
        .first(db, |row| Ok(Checkpoint { seq: row.int()?, hash: row.parse()? }))
        .await
}

/// Those of `subjects` that have an event after `seq`. If the chain has lost `known`, that may be any, so it is all.
pub async fn touched(
    db: &mut Connection,
    subjects: HashSet<String>,
    seq: u64,
    known: Checkpoint,
) -> Result<HashSet<String>> {
    // Postgres might walk the primary key instead, unless rows are compared whole; SQLite cannot seek by that.
    let later = match db.is_sqlite() {
        true => "INDEXED BY events_by_subject WHERE e.subject = w.subject AND e.seq > $3",
        false => "WHERE (e.subject, e.seq) > (w.subject, $3) ORDER BY e.subject, e.seq",
    };
    let touched = Sql::new(format!(
        "SELECT w.subject FROM $wanted
         WHERE w.subject = (SELECT e.subject FROM events e {later} LIMIT 1) OR NOT {HAS_CHECKPOINT}"
    ))
    .bind_all(cells![known.seq, known.hash, seq])
    .wanted(&[("subject", Text)], subjects.into_iter().map(|subject| cells![subject]))
    .all(db, Row::text);
    Ok(touched.await?.into_iter().collect())
}

/// The last `seq` at or before `time`, or 0.
pub async fn seq_at(db: &mut Connection, time: Time) -> Result<u64> {
    seq_between(db, time, "<=", ">").await
}

/// The last `seq` strictly before `time`, or 0.
pub async fn seq_before(db: &mut Connection, time: Time) -> Result<u64> {
    seq_between(db, time, "<", ">=").await
}

/// The event that is `before` a time, and whose successor is `after` it.
///
/// Around the writes of a wrong clock the dates pass a time twice: once by a leap, and once from write to write. So
/// such a pair is sought from either side, and the one that lies closer together counts.
async fn seq_between(db: &mut Connection, time: Time, before: &str, after: &str) -> Result<u64> {
    let date_of = |neighbour| format!("(SELECT n.at FROM events n WHERE n.seq = e.seq {neighbour})");
    let (previous, next) = (date_of("- 1"), date_of("+ 1"));
    let pairs = Sql::new(format!(
        "SELECT * FROM (SELECT e.seq, e.at AS opens, coalesce({next}, $1) AS closes FROM events e
             WHERE e.at {before} $1 AND coalesce({next} {after} $1, true) ORDER BY e.at DESC, e.seq DESC LIMIT 1) b
         UNION ALL
         SELECT * FROM (SELECT e.seq - 1, coalesce({previous}, $1) AS opens, e.at AS closes FROM events e
             WHERE e.at {after} $1 AND coalesce({previous} {before} $1, true) ORDER BY e.at, e.seq LIMIT 1) a"
    ));
    let read = |row: &mut Row| Ok((row.int::<u64>()?, row.parse::<Time>()?, row.parse::<Time>()?));
    let pairs = pairs.bind(time).all(db, read).await?.into_iter();
    let closest = pairs.min_by_key(|(_, opens, closes)| closes.timestamp().duration_since(opens.timestamp()));
    Ok(closest.map_or(0, |(seq, ..)| seq))
}

#[derive(Clone, Copy)]
pub struct Filter<'a> {
    /// Both ends are left out.
    pub between: (u64, u64),
    pub subject: Option<&'a str>,
    pub actor: Option<&'a str>,
    pub audience: Option<&'a str>,
    pub newest_first: bool,
}

/// What a person's search adds to a filter. No index serves these.
#[derive(Clone, Copy, Default)]
pub struct Parts<'a> {
    pub subject: Option<&'a str>,
    pub actor: Option<&'a str>,
    pub record: Option<u32>,
    pub revision: Option<u32>,
}

pub async fn get(db: &mut Connection, seq: u64) -> Result<Option<Event>> {
    let between = (seq.saturating_sub(1), seq.saturating_add(1));
    let filter = Filter { between, subject: None, actor: None, audience: None, newest_first: false };
    Ok(list(db, filter, Parts::default(), 1).await?.pop())
}

/// Those of the write of this time, in order. No two writes have one time.
pub async fn of_write(db: &mut Connection, at: Time) -> Result<Vec<Event>> {
    let all: Vec<u64> = Sql::new("SELECT seq FROM events WHERE at = $1").bind(at).all(db, Row::int).await?;
    let Some((first, last)) = all.iter().min().zip(all.iter().max()) else { return Ok(Vec::new()) };
    let between = (first.saturating_sub(1), last + 1);
    let filter = Filter { between, subject: None, actor: None, audience: None, newest_first: false };
    list(db, filter, Parts::default(), all.len()).await
}

/// Who made each of these events, and when. The newest comes first.
pub async fn bylines(db: &mut Connection, wanted: &[u64]) -> Result<Vec<(u64, Byline)>> {
    Sql::new(format!("SELECT e.seq, {BYLINE} FROM $wanted $seek events e (e.seq = w.seq) ORDER BY e.seq DESC"))
        .wanted(&[("seq", Int)], wanted.iter().map(|seq| cells![*seq]))
        .all(db, |row| Ok((row.int()?, read_byline(row)?)))
        .await
}

/// The latest writes that reached an application, and whose `source` has this part, each by its time and one of its
/// events. No index serves that.
pub async fn with_source(
    db: &mut Connection,
    part: &str,
    audience: Option<&str>,
    limit: usize,
) -> Result<Vec<(Time, u64)>> {
    Sql::new(format!(
        "SELECT at, max(seq) FROM events WHERE action IN ('record.created', 'document.deleted')
         AND subject LIKE 'ApplicationConfiguration/%' AND 0 < {}(lower(source), lower($1))",
        position_in(db)
    ))
    .bind(part)
    .then_if("AND audience =", audience)
    .then("GROUP BY at ORDER BY 2 DESC LIMIT", limit)
    .all(db, |row| Ok((row.parse()?, row.int()?)))
    .await
}

/// The function that finds one text in another.
fn position_in(db: &Connection) -> &'static str {
    if db.is_sqlite() { "instr" } else { "strpos" }
}

pub async fn list(db: &mut Connection, filter: Filter<'_>, parts: Parts<'_>, limit: usize) -> Result<Vec<Event>> {
    let Filter { between: (above, below), subject, actor, audience, newest_first } = filter;
    let direction = if newest_first { "DESC" } else { "ASC" };
    let narrowest = [("subject", subject), ("actor", actor), ("audience", audience)];
    let narrowest = narrowest.into_iter().find_map(|(column, value)| Some((column, value?)));
    // Postgres might walk the primary key instead, unless rows are compared whole; SQLite cannot seek by that.
    // `|| ''` keeps both away from the indexes of the other filters.
    let (range, order) = match narrowest {
        Some((column, _)) if db.is_sqlite() => {
            (format!("{column} = $3 AND seq > $1 AND seq < $2"), format!("seq {direction}"))
        }
        Some((column, _)) => (
            format!("({column}, seq) > ($3, $1) AND ({column}, seq) < ($3, $2)"),
            format!("{column} {direction}, seq {direction}"),
        ),
        None => ("seq > $1 AND seq < $2".into(), format!("seq {direction}")),
    };
    // Without a slash it is sought after the kind, or `app` would find every ApplicationConfiguration.
    let position = position_in(db);
    let named = match parts.subject.is_some_and(|part| part.contains('/')) {
        true => "subject".into(),
        false => format!("substr(subject, {position}(subject, '/') + 1)"),
    };
    let mut sql = Sql::new(format!(
        "SELECT seq, actor, message, author, source, at, action, subject, audience, number, digest,
             CASE WHEN action = 'document.owned' THEN (SELECT o.owner FROM ownerships o WHERE o.seq = events.seq) END,
             entry, prev, hash, format, salted_digest, digest_salt, claims_salt, entry_salt, attested
         FROM events WHERE {range}"
    ))
    .bind(above)
    .bind(below)
    .bind_all(Vec::from_iter(narrowest.map(|(_, value)| value.into())))
    .then_if("AND actor || '' =", actor)
    .then_if("AND audience || '' =", audience)
    .then_if("AND (action LIKE 'record.%' OR action LIKE 'application.%') AND number =", parts.record)
    .then_if("AND action NOT LIKE 'record.%' AND action NOT LIKE 'application.%' AND number =", parts.revision);
    for (text, part) in [(named.as_str(), parts.subject), ("actor", parts.actor)] {
        if let Some(part) = part {
            sql = sql.text(&format!(" AND 0 < {position}(lower({text}),")).then("lower(", part).text("))");
        }
    }
    sql.text(&format!(" ORDER BY {order}")).then("LIMIT", limit).all(db, read).await
}

fn read(row: &mut Row) -> Result<Event> {
    let mut event = Event {
        seq: row.int()?,
        attribution: row.attribution()?,
        attested: None,
        at: row.parse()?,
        action: row.text()?,
        subject: row.text()?,
        audience: row.text()?,
        number: row.optional(Row::int)?,
        digest: row.optional(Row::parse)?,
        owner: row.optional(Row::name)?,
        entry: row.optional(Row::parse)?,
        prev: row.parse()?,
        hash: row.parse()?,
        format: row.optional(Row::int)?.unwrap_or(1),
        salted_digest: row.optional(Row::parse)?,
        salted_claims: None,
        digest_salt: row.optional(Row::text)?,
        claims_salt: row.optional(Row::text)?,
        entry_salt: row.optional(Row::text)?,
    };
    let Claims { message, author, source, .. } = &event.attribution.claims;
    let claims = cells![message.as_deref(), author.as_deref(), source.as_deref()];
    let attested = row.optional(Row::text)?;
    let unreadable = |_| Error::Corrupt("the column `attested` should hold JSON".into());
    event.attested = attested.as_deref().map(serde_json::from_str).transpose().map_err(unreadable)?;
    let salted = |salt: &str| hashing::salted_claims(&salt.into(), &claims, &attested.into());
    event.salted_claims = event.claims_salt.as_deref().map(salted);
    Ok(event)
}
