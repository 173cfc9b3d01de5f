//! What every write has in common, and the writes that are so short that they run wholly under the lock.

use std::sync::Arc;
use std::time::Instant;

use futures_util::future::BoxFuture;
use jiff::Timestamp;

use crate::service::{Caller, Error, Requester, Result, Service};
use crate::store::{Connection, Journal};
use manifestry_engine::model::{Acceptance, Attribution, Claims};

const MAX_CLAIM_BYTES: usize = 4096;

#[derive(Clone, Debug, Default)]
pub struct WriteOptions {
    pub claims: Claims,
    /// Work out the answer, and store nothing.
    pub dry_run: bool,
    /// Hold the applications that would break, instead of refusing the write.
    pub force: bool,
    /// Make records that are history only of the applications with faults or hazards, instead of refusing the write.
    pub record_faults: bool,
    /// The hazards to let through.
    pub accepted: Vec<Acceptance>,
}

/// One write in progress. Nothing reaches the database before [`Write::save`].
pub struct Write<'c> {
    pub service: Arc<Service>,
    pub db: &'c mut Connection,
    pub journal: Journal,
    pub caller: Caller,
    pub dry_run: bool,
}

impl Service {
    /// Runs `work` in the writer's queue, or for a dry run on a snapshot, where it delays nobody.
    pub(in crate::service) async fn write<T, W>(
        self: &Arc<Self>,
        caller: &Caller,
        options: WriteOptions,
        work: W,
    ) -> Result<T>
    where
        W: for<'c> FnOnce(Write<'c>) -> BoxFuture<'c, Result<T>> + Send + 'static,
        T: Send + 'static,
    {
        check_claims(&options.claims)?;
        let (service, requester, caller) = (self.clone(), &caller.requester, caller.clone());
        let (started, WriteOptions { claims, dry_run, .. }) = (Instant::now(), options);
        let transaction = in_any_transaction(move |db| {
            Box::pin(async move {
                let journal = open_journal(db, &caller, claims).await?;
                work(Write { service, db, journal, caller, dry_run }).await
            })
        });
        if dry_run {
            return self.in_snapshot(requester, transaction).await;
        }
        let answer = self.under_lock(requester, transaction).await;
        self.conclude_write(answer.as_ref().err(), started);
        answer
    }

    /// `Ok` means that what `work` did is durable.
    pub(in crate::service) async fn under_lock<T, W>(self: &Arc<Self>, requester: &Requester, work: W) -> Result<T>
    where
        W: for<'c> FnOnce(&'c mut Connection) -> BoxFuture<'c, Result<T>> + Send + 'static,
        T: Send + 'static,
    {
        let place = self.commits.take(requester).await?;
        let (service, waiting) = (self.clone(), self.metrics.count_waiting_write());
        let timed = self.writer.write_for(requester.token().clone(), move |db| {
            Box::pin(async move {
                drop((waiting, place));
                let (started, answer) = (Instant::now(), work(db).await);
                service.metrics.time_lock(started.elapsed());
                answer
            })
        });
        timed.await
    }

    /// `work` sees one moment, delays no write, and can store nothing.
    pub(in crate::service) async fn in_snapshot<T, W>(&self, requester: &Requester, work: W) -> Result<T>
    where
        W: for<'c> FnOnce(&'c mut Connection) -> BoxFuture<'c, Result<T>>,
    {
        let mut db = self.db_for(requester).await?;
        db.begin_snapshot().await?;
        let answer = work(&mut db).await;
        db.commit().await?;
        answer
    }

    pub(in crate::service) fn conclude_write(&self, error: Option<&Error>, started: Instant) {
        self.metrics.count_write(error, started.elapsed());
        self.dispatcher.wake();
    }
}

/// Gives a closure the signature that both [`Service::under_lock`] and [`Service::in_snapshot`] take.
pub(in crate::service) fn in_any_transaction<T, W>(work: W) -> W
where
    W: for<'c> FnOnce(&'c mut Connection) -> BoxFuture<'c, Result<T>>,
{
    work
}

pub(in crate::service) async fn open_journal(db: &mut Connection, caller: &Caller, claims: Claims) -> Result<Journal> {
    let attribution = Attribution { actor: caller.actor().to_string(), claims };
    Ok(Journal::open(db, attribution, Timestamp::now().into()).await?.attesting(caller.attested.as_deref()))
}

pub(in crate::service) fn check_claims(claims: &Claims) -> Result<()> {
    for (name, claim) in [("message", &claims.message), ("author", &claims.author), ("source", &claims.source)] {
        let claim = claim.as_deref().unwrap_or_default();
        if claim.len() > MAX_CLAIM_BYTES {
            return Err(Error::Malformed(format!("`{name}` is longer than the limit of {MAX_CLAIM_BYTES} bytes")));
        }
        if claim.contains('\0') {
            return Err(Error::Malformed(format!("`{name}` holds a NUL character")));
        }
    }
    Ok(())
}

impl Write<'_> {
    pub async fn save(self) -> Result<()> {
        if !self.dry_run {
            self.journal.save(self.db).await?;
        }
        Ok(())
    }
}
