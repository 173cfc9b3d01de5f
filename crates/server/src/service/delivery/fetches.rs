//! When each token first fetched each record. It is noted in memory and saved later, so that no pull waits for it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use jiff::Timestamp;
use quick_cache::sync::Cache;
use tokio::sync::Notify;

use super::failure_log::FailureLog;
use crate::service::read::records;
use crate::service::{Caller, Page, Paging, Result, Service, Which};
use crate::store::{self, Writer, fetches};
use manifestry_engine::model::{DocumentKey, Fetch, Permission, Time};

/// How long fetches gather before they are saved, and so how much a crash can lose.
const DELAY: Duration = Duration::from_millis(250);
const REMEMBERED: usize = 100_000;

/// A record's `seq`, and an actor.
type Pair = (u64, Arc<str>);

#[derive(Clone)]
pub struct FetchLog(Arc<Shared>);

struct Shared {
    writer: Writer,
    seen: Cache<Pair, ()>,
    unsaved: Mutex<HashMap<Pair, Time>>,
    arrived: Notify,
    saving: tokio::sync::Mutex<FailureLog>,
}

impl FetchLog {
    pub fn start(writer: Writer) -> FetchLog {
        let (unsaved, arrived, saving) = Default::default();
        let log = FetchLog(Arc::new(Shared { writer, seen: Cache::new(REMEMBERED), unsaved, arrived, saving }));
        tokio::spawn(log.clone().save_as_they_come());
        log
    }

    pub fn note(&self, record: u64, caller: &Caller) {
        let pair = (record, caller.actor().clone());
        if self.0.seen.get(&pair).is_none() {
            self.unsaved().entry(pair.clone()).or_insert_with(|| Timestamp::now().into());
            self.0.seen.insert(pair, ());
            self.0.arrived.notify_one();
        }
    }

    /// Saves every fetch noted so far. If that fails, they are kept for the next try.
    pub async fn flush(&self) {
        let mut failures = self.0.saving.lock().await;
        let batch = self.unsaved().clone();
        if batch.is_empty() {
            return;
        }
        let rows =
            batch.iter().map(|((record, actor), at)| (*record, Fetch { actor: actor.to_string(), at: *at })).collect();
        let saved: store::Result<()> = self.0.writer.write(|db| Box::pin(fetches::add(db, rows))).await;
        match failures.check("cannot save who fetched what, and will try again", saved.map_err(Into::into)) {
            Some(()) => self.unsaved().retain(|pair, _| !batch.contains_key(pair)),
            None => self.0.arrived.notify_one(),
        }
    }

    async fn save_as_they_come(self) {
        loop {
            self.0.arrived.notified().await;
            tokio::time::sleep(DELAY).await;
            self.flush().await;
        }
    }

    fn unsaved(&self) -> MutexGuard<'_, HashMap<Pair, Time>> {
        self.0.unsaved.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }
}

impl Service {
    pub async fn fetches(
        &self,
        caller: &Caller,
        key: &DocumentKey,
        which: Which,
        paging: &Paging,
    ) -> Result<Page<Fetch>> {
        caller.require_on(Permission::Read, key)?;
        self.fetches.flush().await;
        let db = &mut self.db_for(caller).await?;
        let record = records::find(db, key, which).await?;
        let fetch = async |after: Option<String>, count| fetches::list(db, record.seq, after.as_deref(), count).await;
        paging.collect(|fetch: &Fetch| fetch.actor.clone(), |_| true, fetch).await
    }
}
