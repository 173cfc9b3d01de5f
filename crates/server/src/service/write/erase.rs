//! Erasing a leaked revision, and the bytes of the records made from it.

use std::collections::HashSet;
use std::sync::Arc;

use super::commit::transaction::Write;
use super::delete::some_of;
use crate::service::read::held_references;
use crate::service::{Caller, Error, Result, Service, WriteOptions};
use crate::store::{Connection, documents, erasures, records, revisions, versions};
use manifestry_engine::model::{DocumentKey, Kind, Permission, Record};

pub enum Erasure {
    Complete,
    /// No request gets the bytes any more, but they stay in SQLite's files until another reader has finished.
    StillInFiles,
}

impl Service {
    /// Asking again says whether it has become complete, by [`Error::Erased`].
    pub async fn erase(
        self: &Arc<Self>,
        caller: &Caller,
        key: DocumentKey,
        number: u32,
        options: WriteOptions,
    ) -> Result<Erasure> {
        caller.require_on(Permission::Admin, &key)?;
        let dry_run = options.dry_run;
        let erased = self.write(caller, options, move |write| Box::pin(erase(write, key, number))).await;
        if !dry_run && matches!(erased, Ok(()) | Err(Error::Erased(_))) && !self.scrub().await {
            return Ok(Erasure::StillInFiles);
        }
        erased.map(|()| Erasure::Complete)
    }
}

async fn erase(write: Write<'_>, key: DocumentKey, number: u32) -> Result<()> {
    let name = format!("revision {number} of {key}");
    let revision =
        revisions::get(write.db, &key, number).await?.ok_or_else(|| Error::NotFound(format!("there is no {name}")))?;
    if revision.erased {
        return Err(Error::Erased(format!("{name} has already been erased")));
    }
    if documents::current(write.db, &key).await?.is_some_and(|current| current.revision == number) {
        return Err(Error::InUse(format!("{name} is the current one; replace or delete the document first")));
    }
    if let Some(version) = revision.provides().version
        && versions::live(write.db, &key).await?.iter().any(|newest| newest.revision == number)
    {
        return Err(Error::InUse(format!("{name} is version {version}; replace or withdraw that version first")));
    }
    let mut made_from = records::made_from(write.db, &revision).await?;
    made_from.retain(|record| !record.erased);
    let users = still_current(write.db, &made_from).await?;
    let held = write.service.view_through(write.db).held_users(&key, Some(number)).await?;
    let users = held_references::union(users, held);
    if !users.is_empty() {
        return Err(Error::InUse(format!("{name} is used by {}; unpin or release those first", some_of(&users))));
    }
    if !write.dry_run {
        erasures::erase(write.db, write.journal, &revision, &made_from).await?;
    }
    Ok(())
}

/// The applications that one of these records is the current or the delivered record of.
async fn still_current(db: &mut Connection, candidates: &[Record]) -> Result<Vec<DocumentKey>> {
    let applications = candidates.iter().map(|record| record.key.clone()).filter(|key| key.kind == Kind::Application);
    let applications = Vec::from_iter(HashSet::<_>::from_iter(applications));
    let live = documents::latest(db, &applications).await?.into_iter().filter_map(documents::Latest::live);
    let current = records::latest(db, &Vec::from_iter(live.map(|revision| revision.key))).await?;
    let delivered = records::deliverable(db, current.clone()).await?;
    let current: HashSet<_> = current.into_iter().chain(delivered).map(|record| record.seq).collect();
    Ok(candidates.iter().filter(|record| current.contains(&record.seq)).map(|record| record.key.clone()).collect())
}
