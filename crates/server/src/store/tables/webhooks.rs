//! Webhooks, and the claims by which servers take turns to send to them.

use super::journal::NewEvent;
use crate::store::driver::cell::{self, Cell, Row, cells};
use crate::store::driver::sql::Sql;
use crate::store::driver::table::Table;
use crate::store::driver::table::Type::{Int, Text};
use crate::store::{Connection, Journal, Result};
use manifestry_engine::model::{Action, Name, NamespacePattern, Subject, Time, Webhook};

pub(in crate::store) static TABLE: Table = Table {
    name: "webhooks",
    columns: &[
        ("name", Text),
        ("url", Text),
        ("secret", Text),
        ("namespaces", Text),
        ("created_at", Text),
        ("due_at", Text),
        ("failures", Int),
        ("last_error", Text),
        ("failed_at", Text),
        ("delivered_at", Text),
    ],
    on_conflict: "",
};

const DESCRIBED: &str = "SELECT h.name, h.url, h.namespaces, h.created_at,
    (SELECT count(*) FROM outbox o WHERE o.webhook = h.name), h.failures, h.last_error, h.failed_at, h.delivered_at
    FROM webhooks h";

/// The sole right to send to a webhook for a while.
#[derive(Clone)]
pub struct Claim {
    pub name: Name,
    pub url: String,
    pub secret: String,
    pub failures: u32,
    until: Time,
}

/// How a claim ended.
pub struct Release {
    pub at: Time,
    pub delivered: bool,
    pub error: Option<String>,
    pub failures: u32,
    pub due_at: Time,
}

/// When a webhook may be claimed.
pub struct Timing {
    pub name: Name,
    /// Nothing, unless something waits for it.
    pub due_at: Option<Time>,
    pub failed_at: Option<Time>,
}

/// The `due_at` of a webhook whose receiver wants nothing more.
pub fn never() -> Time {
    jiff::Timestamp::MAX.into()
}

pub fn add(journal: &mut Journal, name: &Name, url: &str, secret: &str, namespaces: &[NamespacePattern]) {
    let mut row = cells![name, url, secret, cell::json(&namespaces), journal.at(), Time::EPOCH, 0_u32];
    row.resize(TABLE.columns.len(), Cell::Null);
    journal.append_event(event(Action::WebhookCreated, name), None);
    journal.insert(&TABLE, row);
}

/// What waited to be sent to it goes too.
pub async fn remove(db: &mut Connection, journal: &mut Journal, name: &Name) -> Result<()> {
    journal.append_event(event(Action::WebhookDeleted, name), None);
    Sql::new("DELETE FROM outbox WHERE webhook = $1").bind(name).execute(db).await?;
    Sql::new("DELETE FROM webhooks WHERE name = $1").bind(name).execute(db).await
}

fn event(action: Action, name: &Name) -> NewEvent {
    NewEvent { action, subject: Subject::setting("Webhook", name), number: None, digest: None }
}

fn described() -> Sql {
    Sql::new(DESCRIBED).opening(&TABLE, &["name", "url"])
}

pub async fn get(db: &mut Connection, name: &Name) -> Result<Option<Webhook>> {
    described().then("WHERE h.name =", name).first(db, read).await
}

pub async fn list(db: &mut Connection, after: Option<&Name>, limit: usize) -> Result<Vec<Webhook>> {
    described().then_if("WHERE h.name >", after).then("ORDER BY h.name LIMIT", limit).all(db, read).await
}

/// Of every webhook, or `only` of one.
pub async fn timings(db: &mut Connection, only: Option<&Name>) -> Result<Vec<Timing>> {
    let read = |row: &mut Row| {
        Ok(Timing { name: row.name()?, due_at: row.optional(Row::parse)?, failed_at: row.optional(Row::parse)? })
    };
    Sql::new(
        "SELECT h.name, (SELECT h.due_at FROM outbox o WHERE o.webhook = h.name LIMIT 1), h.failed_at FROM webhooks h",
    )
    .then_if("WHERE h.name =", only)
    .all(db, read)
    .await
}

/// Nothing, if another server has it or it is pausing.
pub async fn claim(db: &mut Connection, name: &Name, now: Time, until: Time) -> Result<Option<Claim>> {
    let read = |row: &mut Row| {
        Ok(Claim { name: row.name()?, url: row.text()?, secret: row.text()?, failures: row.int()?, until })
    };
    Sql::new("UPDATE webhooks SET due_at = $1 WHERE name = $2 AND due_at <= $3 RETURNING name, url, secret, failures")
        .opening(&TABLE, &["name", "url", "secret"])
        .bind_all(cells![until, name, now])
        .first(db, read)
        .await
}

/// Does nothing if the claim ran out and another server took over.
pub async fn release(db: &mut Connection, claim: &Claim, release: Release) -> Result<()> {
    let Release { at, delivered, error, failures, due_at } = release;
    Sql::new("UPDATE webhooks SET due_at = $1, failures = $2")
        .bind_all(cells![due_at, failures])
        .then_if(", delivered_at =", delivered.then_some(at))
        .then_if(", failed_at =", error.is_some().then_some(at))
        .then_if(", last_error =", error)
        .then("WHERE name =", &claim.name)
        .then("AND due_at =", claim.until)
        .execute(db)
        .await
}

fn read(row: &mut Row) -> Result<Webhook> {
    Ok(Webhook {
        name: row.name()?,
        url: row.text()?,
        namespaces: row.json()?,
        created_at: row.parse()?,
        pending: row.int()?,
        failures: row.int()?,
        last_error: row.optional(Row::text)?,
        last_failed_at: row.optional(Row::parse)?,
        last_delivered_at: row.optional(Row::parse)?,
    })
}
