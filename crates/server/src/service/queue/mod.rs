//! Where parsing, rendering and hashing run: off the HTTP workers, and shared fairly between tokens.
//!
//! A render cannot be interrupted, so fairness is decided when work starts. Tokens take turns, one that has nothing
//! running starts at once, and a long list of work goes back to the end of the line every few milliseconds. What else
//! a token could take all of, such as connections to the database, is shared by a [`Quota`].

mod connections;
mod quota;
mod requester;
mod schedule;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use futures_util::future::try_join_all;
use tokio::runtime::Handle;
use tokio::sync::oneshot;

pub(super) use connections::{ConnectionShares, TokenConnection};
pub(super) use quota::{Permit, Quota};
pub use requester::{Peer, Requester};

use super::{Error, Result, memory};
use crate::store;
use schedule::{Entry, Schedule};

/// How long a request may wait behind its own token's other work, before it is told to come back.
const PATIENCE: Duration = Duration::from_secs(5);

/// How long a list of work keeps a thread before others get their turn.
const SLICE: Duration = Duration::from_millis(20);

/// It gives the step that hands its result over, which is taken once the job no longer counts as running.
type Job = Box<dyn FnOnce() -> Box<dyn FnOnce()> + Send>;

pub(super) struct Queue {
    runtime: Handle,
    cores: usize,
    patience: Duration,
    schedule: Arc<Mutex<Schedule<Job>>>,
}

impl Queue {
    /// The current runtime's threads must have the stack that a render needs.
    pub fn new() -> Queue {
        Queue::with(cores(), PATIENCE)
    }

    fn with(cores: usize, patience: Duration) -> Queue {
        Queue { runtime: Handle::current(), cores, patience, schedule: Arc::new(Mutex::new(Schedule::new(cores))) }
    }

    pub fn is_idle(&self) -> bool {
        lock(&self.schedule).is_idle()
    }

    /// Runs `work` in its token's turn, or refuses it if the token is over its share.
    ///
    /// Work that has not begun is dropped with this future, or when its client has gone. Work that has begun counts
    /// against the token until it ends.
    pub async fn run<T: Send + 'static>(
        &self,
        requester: &impl AsRef<Requester>,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let requester = requester.as_ref();
        lock(&self.schedule).check_room(requester.token())?;
        let (waiting, mut answer) = self.submit(requester, false, work);
        loop {
            match tokio::time::timeout(self.patience, &mut answer).await {
                Ok(answer) => return answer.map_err(lost)?,
                Err(_) if waiting.withdraw_if_behind_its_own() => return Err(Error::OverShare),
                Err(_) => {}
            }
        }
    }

    /// Runs the last step of a request, ahead of its token's other work. It is never refused, since what it frees is
    /// large, and what it reports may be stored already.
    pub async fn finish<T: Send + 'static>(
        &self,
        requester: &impl AsRef<Requester>,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let (_waiting, answer) = self.submit(&requester.as_ref().without_peer(), true, work);
        answer.await.map_err(lost)?
    }

    /// Runs `work` on every item, on as many cores as the token's share allows. It is a step of a request that was
    /// let in, so it is never refused. It stops between two items when this future is dropped or the client has gone.
    pub async fn map<I: Send + 'static, T: Send + 'static>(
        &self,
        requester: &impl AsRef<Requester>,
        items: Vec<I>,
        work: impl Fn(I) -> T + Send + Sync + 'static,
    ) -> Result<Vec<T>> {
        let (requester, lanes) = (requester.as_ref(), items.len().min(self.cores));
        let batch = Arc::new(Batch { items: Mutex::new(items.into_iter().enumerate()), work, stopped: false.into() });
        let _stop = StopOnDrop(&batch.stopped);
        let lane = |_| async {
            let mut done = Vec::new();
            while lock(&batch.items).len() > 0 {
                let batch = batch.clone();
                let (_waiting, slice) = self.submit(requester, false, move || batch.run_slice());
                done.extend(slice.await.map_err(lost)??);
            }
            Ok::<_, Error>(done)
        };
        let mut done = Vec::from_iter(try_join_all((0..lanes).map(lane)).await?.into_iter().flatten());
        done.sort_by_cached_key(|(index, _)| *index);
        Ok(done.into_iter().map(|(_, result)| result).collect())
    }

    fn submit<T: Send + 'static>(
        &self,
        requester: &Requester,
        first: bool,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> (Waiting<'_>, oneshot::Receiver<Result<T>>) {
        let ((sender, receiver), asker) = (oneshot::channel(), requester.clone());
        let job: Job = Box::new(move || {
            let panicked = |panic| Error::internal("computing", store::Error::of_panic(panic));
            let work = |()| catch_unwind(AssertUnwindSafe(work)).map_err(panicked);
            let result = asker.check_present().and_then(work);
            Box::new(move || drop(sender.send(result)))
        });
        let (entry, ready) = {
            let mut schedule = lock(&self.schedule);
            (schedule.add(requester.token(), job, first), schedule.start_next())
        };
        ready.into_iter().for_each(|job| start_thread(&self.runtime, &self.schedule, job));
        (Waiting { queue: self, entry }, receiver)
    }
}

/// A thread goes straight on to the next job, so that no core idles while a task is woken.
fn start_thread(runtime: &Handle, schedule: &Arc<Mutex<Schedule<Job>>>, first: (Arc<str>, Job)) {
    let (schedule, mut next) = (schedule.clone(), Some(first));
    runtime.spawn_blocking(move || {
        while let Some((token, job)) = next {
            let started = Instant::now();
            let hand_over = job();
            let mut ready = {
                let mut schedule = lock(&schedule);
                schedule.end(&token);
                Vec::from_iter(std::iter::from_fn(|| schedule.start_next()))
            };
            next = ready.pop();
            ready.into_iter().for_each(|job| start_thread(&Handle::current(), &schedule, job));
            hand_over();
            memory::after_job(started.elapsed());
        }
    });
}

/// Dropping it takes a job that has not begun out of the queue.
struct Waiting<'q> {
    queue: &'q Queue,
    entry: Entry,
}

impl Waiting<'_> {
    fn withdraw_if_behind_its_own(&self) -> bool {
        let mut schedule = lock(&self.queue.schedule);
        let job = schedule.is_running(&self.entry.token).then(|| schedule.withdraw(&self.entry)).flatten();
        drop(schedule);
        job.is_some()
    }
}

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        let job = lock(&self.queue.schedule).withdraw(&self.entry);
        if let Some(job) = job {
            // It may hold a large answer, which takes long to free.
            self.queue.runtime.spawn_blocking(|| drop(job));
        }
    }
}

struct Batch<I, W> {
    items: Mutex<std::iter::Enumerate<std::vec::IntoIter<I>>>,
    work: W,
    stopped: AtomicBool,
}

impl<I, T, W: Fn(I) -> T> Batch<I, W> {
    fn run_slice(&self) -> Vec<(usize, T)> {
        let (started, mut done) = (Instant::now(), Vec::new());
        while !self.stopped.load(Ordering::Relaxed) && (done.is_empty() || started.elapsed() < SLICE) {
            let Some((index, item)) = lock(&self.items).next() else { break };
            done.push((index, (self.work)(item)));
        }
        done
    }
}

struct StopOnDrop<'a>(&'a AtomicBool);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// A job is dropped unanswered only when the runtime stops.
fn lost(_: oneshot::error::RecvError) -> Error {
    Error::Overloaded("it is stopping")
}

/// At least two, so that one long render never shuts its token out.
pub(super) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).max(2)
}

/// No work runs under these locks, so a panic cannot leave one half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests;
