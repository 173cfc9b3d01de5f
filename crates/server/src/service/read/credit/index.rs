//! Keeping the credits level with the revisions, and checking them.
//!
//! No write waits for them. An explanation makes those that it lacks, and the server makes the rest when it has fallen
//! far behind, as after an upgrade. So an explanation reads one row, and at most the last few revisions.

use super::ledger::Entry;
use crate::service::background::FAR_BEHIND;
use crate::service::{Requester, Result, Service};
use crate::store::{self, Audit, Connection, Writer, credits, erasures, revisions};
use manifestry_engine::model::{Kind, Revision};

const REVISIONS_AT_ONCE: usize = 256;

/// `erasure` was the last one before the rows were begun. After another, they may follow from an erased text.
async fn save(writer: Writer, erasure: u64, rows: Vec<Entry>, watermark: Option<u64>) -> store::Result<()> {
    writer.write(move |db| Box::pin(add(db, erasure, rows, watermark))).await
}

async fn add(db: &mut Connection, erasure: u64, rows: Vec<Entry>, watermark: Option<u64>) -> store::Result<()> {
    if erasures::last(db).await? == erasure { credits::add(db, rows, watermark).await } else { Ok(()) }
}

impl Service {
    /// A read never waits for the write lock, and rows that are lost are made again.
    pub(super) fn keep_credits_for_later(&self, erasure: u64, rows: Vec<Entry>) {
        if !rows.is_empty() {
            tokio::spawn(save(self.writer.clone(), erasure, rows, None));
        }
    }

    /// Says whether there was anything to do.
    pub(in crate::service) async fn credit_some(&self) -> Result<bool> {
        let up_to = self.head.read().await?.seq.saturating_sub(FAR_BEHIND);
        let mut db = self.db().await?;
        let (from, erasure) = (credits::watermark(&mut db).await?, erasures::last(&mut db).await?);
        let page = revisions::between(&mut db, from, up_to, REVISIONS_AT_ONCE).await?;
        drop(db);
        let Some(last) = page.last() else { return Ok(false) };

        let (mut view, mut made) = (self.view(&Requester::server()), Vec::new());
        // No field has its origin in generated values.
        let is_wanted = |it: &&Revision| it.revision > 1 && !it.erased && it.key.kind != Kind::GeneratedValues;
        for revision in page.iter().filter(is_wanted) {
            view.ledger(revision, &mut made).await?;
        }
        drop(view);
        save(self.writer.clone(), erasure, made, Some(last.seq)).await?;
        Ok(true)
    }

    /// Makes each row again from its parent's. A missing one is no flaw.
    pub(in crate::service) async fn check_credits(&self, db: &mut Connection, audit: &mut Audit) -> Result<()> {
        let mut after = 0;
        while let page = credits::after(db, after, REVISIONS_AT_ONCE).await?
            && let Some((last, _)) = page.last()
        {
            after = *last;
            db.progress.iter().for_each(|tell| tell("credits", page.len()));
            for (seq, row) in page {
                let revision = revisions::between(db, seq - 1, seq, 1).await?.pop().filter(|it| !it.erased);
                let expected = match revision {
                    Some(revision) => Some(self.row_of(db, &revision).await?),
                    None => None,
                };
                if expected != Some(row) {
                    audit.flaw(
                        format!("credits seq {seq}"),
                        "it does not follow from the revisions; delete the rows from here on",
                    );
                }
            }
        }
        Ok(())
    }

    async fn row_of(&self, db: &mut Connection, revision: &Revision) -> Result<String> {
        let mut view = self.view_through(db);
        let parent = view.parent_of(revision).await?;
        let before = match &parent.revision {
            Some(parent) => Some(view.ledger(parent, &mut Vec::new()).await?),
            None => None,
        };
        Ok(view.ledger_after(before.as_ref(), revision, parent.skips_erased).await?.to_row())
    }
}
