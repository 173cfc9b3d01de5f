//! The records that each webhook has yet to be told of.

use super::events::EVENT;
use super::records::{self, FIELDS};
use super::webhooks;
use crate::store::driver::cell::{Row, cells};
use crate::store::driver::sql::Sql;
use crate::store::driver::table::Type::Int;
use crate::store::{Connection, Result};
use manifestry_engine::model::{Kind, Name, Record, Time};

/// After this many refusals a record goes behind the others, so that one which a receiver never takes holds up none.
const REFUSALS_AT_THE_FRONT: u32 = 3;

/// Queues each deliverable record after event `since` for the webhooks of its namespace, if it changed, or follows a
/// deletion or a record that is history only.
pub(super) async fn add(db: &mut Connection, since: u64, at: Time) -> Result<()> {
    // Nothing goes before what waits already, whichever clock dated that.
    // `namespaces` is a JSON list of names, and no name holds a character that LIKE or JSON treats specially.
    Sql::new(
        r#"INSERT INTO outbox (webhook, record, refusals, queued_at)
           SELECT h.name, r.seq, 0, coalesce((SELECT o.queued_at FROM outbox o
               WHERE o.webhook = h.name AND o.queued_at > $1 ORDER BY o.queued_at DESC LIMIT 1), $1)
           FROM webhooks h CROSS JOIN records r
           WHERE r.seq > $2 AND h.due_at <> $3 AND r.delivered IS NULL
             AND (h.namespaces LIKE '%"*"%' OR h.namespaces LIKE ('%"' || r.namespace || '"%'))
             AND (r.changed = 1
               OR (SELECT p.delivered FROM records p
                   WHERE p.kind = r.kind AND p.namespace = r.namespace AND p.name = r.name AND p.number < r.number
                   ORDER BY p.number DESC LIMIT 1) IS NOT NULL
               OR r.kind = $4
                 AND (SELECT g.seq FROM deletions g
                      WHERE g.kind = r.kind AND g.namespace = r.namespace AND g.name = r.name ORDER BY g.seq DESC LIMIT 1)
                   > (SELECT p.seq FROM records p
                      WHERE p.kind = r.kind AND p.namespace = r.namespace AND p.name = r.name AND p.number < r.number
                      ORDER BY p.number DESC LIMIT 1))"#,
    )
    .bind_all(cells![at, since, webhooks::never(), Kind::Application.as_str()])
    .execute(db)
    .await
}

/// The front of a webhook's queue.
pub async fn next(db: &mut Connection, webhook: &Name, limit: usize) -> Result<Vec<Record>> {
    Sql::new(format!(
        "SELECT {FIELDS} FROM (SELECT record, queued_at FROM outbox WHERE webhook = $1 ORDER BY queued_at, record LIMIT $2) o
         $seek records r (r.seq = o.record) {EVENT} ORDER BY o.queued_at, o.record"
    ))
    .bind_all(cells![webhook, limit])
    .all(db, records::read)
    .await
}

pub async fn remove(db: &mut Connection, webhook: &Name, records: &[u64]) -> Result<()> {
    Sql::new("DELETE FROM outbox WHERE webhook = $1 AND record $among")
        .bind(webhook)
        .wanted(&[("seq", Int)], records.iter().map(|record| cells![*record]))
        .execute(db)
        .await
}

/// Notes that the receiver answered, but not with a success.
pub async fn note_refusal(db: &mut Connection, webhook: &Name, record: u64, now: Time) -> Result<()> {
    let last =
        Sql::new("SELECT queued_at FROM outbox WHERE webhook = $1 ORDER BY queued_at DESC LIMIT 1").bind(webhook);
    let behind = last.first(db, Row::parse::<Time>).await?.map_or(now, |last| now.max(last.tick()));
    Sql::new(
        "UPDATE outbox SET refusals = refusals + 1, queued_at = CASE WHEN refusals + 1 >= $1 THEN $2 ELSE queued_at END
         WHERE webhook = $3 AND record = $4",
    )
    .bind_all(cells![REFUSALS_AT_THE_FRONT, behind, webhook, record])
    .execute(db)
    .await
}

pub async fn depth(db: &mut Connection) -> Result<i64> {
    Ok(Sql::new("SELECT count(*) FROM outbox").first(db, Row::int).await?.unwrap_or_default())
}
