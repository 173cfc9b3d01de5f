//! Tokens and their revocations.

use super::journal::NewEvent;
use crate::store::driver::cell::{self, Row, cells};
use crate::store::driver::sql::Sql;
use crate::store::driver::table::Table;
use crate::store::driver::table::Type::{Int, Text};
use crate::store::{Connection, Journal, Result};
use manifestry_engine::model::{Action, Digest, Name, Subject, Token};

pub(in crate::store) static TABLE: Table = Table {
    name: "tokens",
    columns: &[("seq", Int), ("name", Text), ("secret", Text), ("grants", Text), ("expires_at", Text)],
    on_conflict: "",
};

pub(in crate::store) static REVOCATIONS: Table =
    Table { name: "revocations", columns: &[("seq", Int), ("name", Text)], on_conflict: "" };

const UNREVOKED: &str = "SELECT t.name, t.grants, t.expires_at, e.at, e.actor FROM tokens t
    $seek events e (e.seq = t.seq) WHERE NOT EXISTS (SELECT 1 FROM revocations v WHERE v.name = t.name)";

pub fn add(journal: &mut Journal, token: &Token, secret: Digest) {
    let row = cells![&token.name, secret, cell::json(&token.grants), token.expires_at];
    journal.append(event(Action::TokenCreated, &token.name), &TABLE, row);
}

pub fn revoke(journal: &mut Journal, name: &Name) {
    journal.append(event(Action::TokenRevoked, name), &REVOCATIONS, cells![name]);
}

fn event(action: Action, name: &Name) -> NewEvent {
    NewEvent { action, subject: subject(name), number: None, digest: None }
}

pub fn subject(name: &Name) -> Subject {
    Subject::setting("Token", name)
}

pub async fn is_revoked(db: &mut Connection, name: &Name) -> Result<bool> {
    let sql = Sql::new("SELECT seq FROM revocations").then("WHERE name =", name);
    Ok(sql.first(db, Row::int::<u64>).await?.is_some())
}

/// Whether a token was ever made, or with `name`, one of that name. Revoked ones count.
pub async fn ever_made(db: &mut Connection, name: Option<&Name>) -> Result<bool> {
    let sql = Sql::new("SELECT seq FROM tokens").then_if("WHERE name =", name).text(" LIMIT 1");
    Ok(sql.first(db, Row::int::<u64>).await?.is_some())
}

pub async fn by_secret(db: &mut Connection, secret: Digest) -> Result<Option<Token>> {
    Sql::new(UNREVOKED).then("AND t.secret =", secret).first(db, read).await
}

pub async fn by_name(db: &mut Connection, name: &Name) -> Result<Option<Token>> {
    Sql::new(UNREVOKED).then("AND t.name =", name).first(db, read).await
}

pub async fn list(db: &mut Connection, after: Option<&Name>, limit: usize) -> Result<Vec<Token>> {
    Sql::new(UNREVOKED).then_if("AND t.name >", after).then("ORDER BY t.name LIMIT", limit).all(db, read).await
}

fn read(row: &mut Row) -> Result<Token> {
    Ok(Token {
        name: row.name()?,
        grants: row.json()?,
        expires_at: row.optional(Row::parse)?,
        created_at: row.parse()?,
        created_by: row.text()?,
    })
}
