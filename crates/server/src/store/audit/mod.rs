//! Finds whatever in a database is not as Manifestry wrote it. Every check streams, or leaves its work to SQL.

mod artifacts;
mod chain;
mod content;
mod present;
mod salts;
mod sealing;

use std::fmt;

use super::driver::cell::Row;
use super::driver::sql::Sql;
use super::{Connection, Error, Result};
use manifestry_engine::model::Checkpoint;

/// How many flaws are listed. One edit can cause any number.
const LISTED: usize = 100;

#[derive(Debug, Default)]
pub struct Audit {
    /// Each is `PLACE: WHAT`, and a place starts with its table.
    pub flaws: Vec<String>,
    pub unlisted: u64,
    pub head: Option<Checkpoint>,
    pub blobs: u64,
    /// What is left for `rekey` to do.
    pub unconverted: Option<&'static str>,
}

impl Audit {
    /// `db` must be in a snapshot.
    pub async fn of(db: &mut Connection, checkpoints: &[Checkpoint]) -> Result<Audit> {
        let mut audit = Audit::default();
        let outcome = check_file(db, &mut audit).await;
        audit.survive("the file", outcome)?;
        let outcome = chain::check(db, checkpoints, &mut audit).await;
        audit.survive("events", outcome)?;
        let outcome = sealing::check(db, &mut audit).await;
        audit.survive("sealing_keys", outcome)?;
        let outcome = content::check(db, &mut audit).await;
        audit.survive("blobs", outcome)?;
        let outcome = content::check_policy_lists(db, &mut audit).await;
        audit.survive("policy_lists", outcome)?;
        let outcome = present::check_documents(db, &mut audit).await;
        audit.survive("documents", outcome)?;
        let outcome = present::check_dependencies(db, &mut audit).await;
        audit.survive("dependencies", outcome)?;
        let outcome = artifacts::check(db, &mut audit).await;
        audit.survive("artifacts", outcome)?;
        Ok(audit)
    }

    pub fn flaw(&mut self, place: impl fmt::Display, what: impl fmt::Display) {
        if self.flaws.len() < LISTED {
            // Whoever edited a row must not get to write to the auditor's terminal.
            self.flaws.push(format!("{place}: {what}").replace(char::is_control, "\u{fffd}"));
        } else {
            self.unlisted += 1;
        }
    }

    /// A row that cannot even be read ends one check, but not the others.
    pub fn survive(&mut self, place: impl fmt::Display, outcome: Result<()>) -> Result<()> {
        match outcome {
            Err(Error::Corrupt(what)) => self.flaw(place, what),
            outcome => outcome?,
        }
        Ok(())
    }

    /// Each row that `query` gives is a flaw in `table`, and its one column says where.
    async fn forbid(&mut self, db: &mut Connection, table: &str, query: &str, what: &str) -> Result<()> {
        let places = Sql::new(format!("{query} LIMIT {}", LISTED + 1)).all(db, Row::text).await?;
        places.into_iter().for_each(|place| self.flaw(format!("{table} {place}"), what));
        Ok(())
    }
}

/// The server reads through indexes, so one that disagrees with its table would serve what no other check sees.
async fn check_file(db: &mut Connection, audit: &mut Audit) -> Result<()> {
    if db.is_sqlite() {
        let findings = Sql::new("PRAGMA integrity_check").all(db, Row::text).await?;
        findings.into_iter().filter(|finding| finding != "ok").for_each(|finding| audit.flaw("the file", finding));
    }
    Ok(())
}
