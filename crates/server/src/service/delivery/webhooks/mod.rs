//! Empties the outbox. Each webhook is served by one task of one server at a time, which holds no lock or
//! connection while it waits for the receiver.

mod message;
mod schedule;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use tokio::sync::{Notify, oneshot};
use tokio::task::JoinHandle;
use ureq::tls::RootCerts;

use self::message::Undelivered;
use super::failure_log::FailureLog;
use crate::service::outbound;
use crate::service::{Caller, Error, Result, Service};
use crate::store::webhooks::{self, Claim, Release};
use crate::store::{self, Connection, outbox};
use manifestry_engine::model::{Name, Record, Time};

/// How often to look for work that another server queued or left behind.
const LOOK_EVERY: Duration = Duration::from_secs(1);
/// Lets a burst of writes share one claim.
const GATHER: Duration = Duration::from_millis(20);
const BATCH: usize = 200;
/// No message of a batch is begun after this.
const BATCH_TIME: Duration = Duration::from_secs(2);
const TIMEOUT: Duration = Duration::from_secs(10);
/// Longer than a batch can take, and as long as a killed server can hold up a webhook.
const CLAIM_TIME: Duration = Duration::from_secs(15);

/// How a write wakes the dispatcher. It does nothing while there is no webhook.
#[derive(Default)]
pub struct DispatcherWaker {
    is_enabled: AtomicBool,
    notify: Notify,
}

impl DispatcherWaker {
    pub fn wake(&self) {
        if self.is_enabled.load(Ordering::Relaxed) {
            self.notify.notify_one();
        }
    }

    pub(in crate::service) fn enable(&self) {
        self.is_enabled.store(true, Ordering::Relaxed);
    }
}

/// What became of a batch: the records' `seq`s that were delivered, and the one at which it stopped.
#[derive(Default)]
struct Sent {
    delivered: Vec<u64>,
    failed: Option<(u64, Undelivered)>,
}

impl Service {
    /// Never ends. Only a server runs it, so that no other command on the database sends anything.
    pub async fn deliver_webhooks(self: Arc<Self>) {
        let (mut tasks, mut failures) = (HashMap::new(), FailureLog::default());
        loop {
            let started = self.start_due(&mut tasks).await;
            let wait = failures.check("cannot see which webhooks are due", started).unwrap_or(LOOK_EVERY);
            let _ = tokio::time::timeout(wait, self.dispatcher.notify.notified()).await;
            tokio::time::sleep(GATHER).await;
        }
    }

    /// Says how long it is until the next webhook is due.
    async fn start_due(self: &Arc<Self>, tasks: &mut HashMap<Name, JoinHandle<()>>) -> Result<Duration> {
        tasks.retain(|_, task| !task.is_finished());
        let timings = webhooks::timings(&mut self.db().await?, None).await?;
        self.dispatcher.is_enabled.store(!timings.is_empty(), Ordering::Relaxed);
        let mut wait = LOOK_EVERY;
        for timing in timings {
            match (schedule::remaining(&timing, from_now(Duration::ZERO)), timing.name) {
                (Some(Duration::ZERO), name) => {
                    tasks.entry(name.clone()).or_insert_with(|| tokio::spawn(self.clone().take_turn(name)));
                }
                (remaining, _) => wait = wait.min(remaining.unwrap_or(wait)),
            }
        }
        Ok(wait)
    }

    async fn take_turn(self: Arc<Self>, name: Name) {
        match self.deliver_batch(name.clone()).await {
            Ok(()) => self.dispatcher.wake(),
            Err(error) => tracing::warn!(webhook = name.as_str(), error = error.in_full(), "cannot work on the outbox"),
        }
    }

    async fn deliver_batch(&self, name: Name) -> Result<()> {
        let Some((claim, mut batch)) = self.writer.write(|db| Box::pin(claim(db, name))).await? else { return Ok(()) };
        self.disclose_records(&Caller::any_reader(), batch.iter_mut().collect()).await?;
        // A thread of its own, since receivers that hang could otherwise take every thread that renders need.
        let (sender, receiver) = oneshot::channel();
        let claimed = claim.clone();
        std::thread::Builder::new()
            .spawn(move || _ = sender.send(send(&claimed, &batch)))
            .map_err(|error| Error::internal("starting a sender", error))?;
        let sent = receiver.await.map_err(|error| Error::internal("sending webhooks", error))?;

        self.metrics.count_deliveries(sent.delivered.len(), sent.failed.is_some());
        if let Some((_, error)) = &sent.failed {
            tracing::warn!(webhook = claim.name.as_str(), %error, "a delivery failed");
        }
        Ok(self.writer.write(|db| Box::pin(settle(db, claim, sent))).await?)
    }
}

async fn claim(db: &mut Connection, name: Name) -> store::Result<Option<(Claim, Vec<Record>)>> {
    // Read again under the lock, since another server may have claimed it meanwhile.
    let timing = webhooks::timings(db, Some(&name)).await?.pop();
    let due = timing.filter(|timing| schedule::remaining(timing, from_now(Duration::ZERO)) == Some(Duration::ZERO));
    let Some(due_at) = due.and_then(|timing| timing.due_at) else { return Ok(None) };
    let Some(claim) = webhooks::claim(db, &name, due_at, from_now(CLAIM_TIME)).await? else { return Ok(None) };
    Ok(Some((claim, outbox::next(db, &name, BATCH).await?)))
}

fn send(claim: &Claim, batch: &[Record]) -> Sent {
    let (started, mut sent) = (Instant::now(), Sent::default());
    let url = claim.url.parse().unwrap_or_default();
    let agent = outbound::agent(&url, outbound::trusting(RootCerts::PlatformVerifier), TIMEOUT);
    for record in batch.iter().take_while(|_| started.elapsed() < BATCH_TIME) {
        let agent = agent.as_ref().map_err(|why| message::Undelivered::Unreachable(why.clone()));
        if let Err(error) = agent.and_then(|agent| message::send(agent, &url, &claim.secret, record)) {
            return Sent { failed: Some((record.seq, error)), ..sent };
        }
        sent.delivered.push(record.seq);
    }
    sent
}

async fn settle(db: &mut Connection, claim: Claim, sent: Sent) -> store::Result<()> {
    let at = from_now(Duration::ZERO);
    outbox::remove(db, &claim.name, &sent.delivered).await?;
    if let Some((record, _)) = sent.failed.as_ref().filter(|(_, error)| error.may_be_about_the_record()) {
        outbox::note_refusal(db, &claim.name, *record, at).await?;
    }
    let (delivered, error) = (!sent.delivered.is_empty(), sent.failed.map(|(_, error)| error));
    let failures = if delivered { 0 } else { claim.failures }.saturating_add(error.is_some().into());
    let due_at = error.as_ref().map_or(Time::EPOCH, |error| schedule::after_failure(at, failures, error));
    let error = error.map(|error| error.to_string());
    webhooks::release(db, &claim, Release { at, delivered, error, failures, due_at }).await
}

fn from_now(duration: Duration) -> Time {
    (Timestamp::now() + duration).into()
}
