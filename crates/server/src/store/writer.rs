//! The one writer of a process. It runs queued writes, taking their owners in turn, and commits those that wait together.

use std::collections::VecDeque;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio::sync::{mpsc, oneshot};

use super::{Connection, Database, Error, Result};

const QUEUE: usize = 1024;
/// Postgres slows down for everybody once a transaction has more than 64 savepoints.
const BATCH: usize = 48;
/// A write that is done waits no longer than this for others to join its commit.
const BATCH_TIME: Duration = Duration::from_millis(50);

type Job = Box<dyn for<'c> FnOnce(Result<&'c mut Connection>) -> BoxFuture<'c, Done> + Send>;

/// A write that has run. Its caller hears of it only after the commit, a refusal too, since that may rest on
/// an earlier write of the batch.
struct Done {
    succeeded: bool,
    answer: Box<dyn FnOnce(Result<()>) + Send>,
}

#[derive(Clone)]
pub struct Writer(mpsc::Sender<(Arc<str>, Job)>);

/// The writes that wait. Each owner's keep their order.
struct Queue {
    arrivals: mpsc::Receiver<(Arc<str>, Job)>,
    /// The first has the next turn. None is empty.
    lines: VecDeque<(Arc<str>, VecDeque<Job>)>,
}

impl Queue {
    fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.arrivals.is_empty()
    }

    async fn next(&mut self) -> Option<Job> {
        match self.try_next() {
            None => self.arrivals.recv().await.map(|(_, job)| job),
            job => job,
        }
    }

    fn try_next(&mut self) -> Option<Job> {
        let room = QUEUE - self.lines.iter().map(|(_, jobs)| jobs.len()).sum::<usize>();
        for (owner, job) in std::iter::from_fn(|| self.arrivals.try_recv().ok()).take(room) {
            match self.lines.iter_mut().find(|(known, _)| *known == owner) {
                Some((_, jobs)) => jobs.push_back(job),
                None => self.lines.push_back((owner, VecDeque::from([job]))),
            }
        }
        let (owner, mut jobs) = self.lines.pop_front()?;
        let job = jobs.pop_front();
        self.lines.extend((!jobs.is_empty()).then_some((owner, jobs)));
        job
    }
}

impl Writer {
    pub fn start(database: Database) -> Writer {
        let (sender, arrivals) = mpsc::channel(QUEUE);
        tokio::spawn(async move {
            let mut queue = Queue { arrivals, lines: VecDeque::new() };
            while let Some(first) = queue.next().await {
                run_batch(&database, first, &mut queue).await;
            }
        });
        Writer(sender)
    }

    /// Runs `work` under the global write lock. `Ok` means durable; after `Err` nothing of it is stored,
    /// unless the connection was lost during the commit itself.
    pub async fn write<T, E, W>(&self, work: W) -> Result<T, E>
    where
        W: for<'c> FnOnce(&'c mut Connection) -> BoxFuture<'c, Result<T, E>> + Send + 'static,
        T: Send + 'static,
        E: From<Error> + Send + 'static,
    {
        self.write_for(Arc::default(), work).await
    }

    /// The same in the turn of `owner`, so that it waits for one write of each other owner, however many they have.
    pub async fn write_for<T, E, W>(&self, owner: Arc<str>, work: W) -> Result<T, E>
    where
        W: for<'c> FnOnce(&'c mut Connection) -> BoxFuture<'c, Result<T, E>> + Send + 'static,
        T: Send + 'static,
        E: From<Error> + Send + 'static,
    {
        let (sender, receiver) = oneshot::channel();
        let job: Job = Box::new(move |db| {
            Box::pin(async move {
                let outcome = match db {
                    Ok(db) => {
                        let outcome = AssertUnwindSafe(work(db)).catch_unwind().await;
                        outcome.unwrap_or_else(|panic| Err(Error::of_panic(panic).into()))
                    }
                    Err(error) => Err(error.into()),
                };
                let succeeded = outcome.is_ok();
                let answer = move |commit: Result<()>| drop(sender.send(commit.map_err(E::from).and(outcome)));
                Done { succeeded, answer: Box::new(answer) }
            })
        });
        self.0.try_send((owner, job)).map_err(|_| Error::Overloaded)?;
        receiver.await.map_err(|_| Error::Unavailable("the write was abandoned".into()))?
    }
}

async fn run_batch(database: &Database, first: Job, queue: &mut Queue) {
    let mut done = Vec::new();
    let commit = match begin(database).await {
        Ok(mut db) => run_jobs(&mut db, first, queue, &mut done).await,
        Err(error) => {
            // Those behind would each wait as long again for the same answer.
            let waiting = Vec::from_iter(std::iter::from_fn(|| queue.try_next()).take(QUEUE));
            for job in std::iter::once(first).chain(waiting) {
                done.push(job(Err(error.clone())).await);
            }
            Err(error)
        }
    };
    done.into_iter().for_each(|write| (write.answer)(commit.clone()));
}

async fn begin(database: &Database) -> Result<Connection> {
    let mut db = database.connection().await?;
    db.begin_write().await?;
    Ok(db)
}

async fn run_jobs(db: &mut Connection, first: Job, queue: &mut Queue, done: &mut Vec<Done>) -> Result<()> {
    let started = Instant::now();
    if !run_job(db, first, done).await {
        // If this fails, the connection is closed, which rolls back too.
        let _ = db.rollback().await;
        return Ok(());
    }
    let mut savepoint = "SAVEPOINT write";
    while done.len() < BATCH && started.elapsed() < BATCH_TIME && !queue.is_empty() {
        db.script(savepoint).await?;
        savepoint = "RELEASE write; SAVEPOINT write";
        let Some(job) = queue.try_next() else { break };
        if !run_job(db, job, done).await {
            db.script("ROLLBACK TO write").await?;
        }
    }
    db.commit().await
}

async fn run_job(db: &mut Connection, job: Job, done: &mut Vec<Done>) -> bool {
    let write = job(Ok(db)).await;
    let succeeded = write.succeeded;
    done.push(write);
    succeeded
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::driver::scan::count;
    use crate::store::{DatabaseUrl, Keys};

    const INSERT: &str = "INSERT INTO fetches VALUES (1, 'someone', 'some time')";

    async fn start(folder: &tempfile::TempDir) -> Writer {
        let url: DatabaseUrl = format!("sqlite://{}/test.db", folder.path().display()).parse().unwrap();
        url.migrate().await.unwrap();
        Writer::start(Database::new(&url, &Keys::default(), 1))
    }

    #[tokio::test]
    async fn a_write_that_panics_stores_nothing_and_the_next_one_works() {
        let folder = tempfile::tempdir().unwrap();
        let writer = start(&folder).await;
        let panicking =
            writer.write::<(), Error, _>(|db| Box::pin(async { panic!("after {:?}", db.script(INSERT).await) }));
        assert!(matches!(panicking.await, Err(Error::Panicked(message)) if message == "after Ok(())"));
        assert_eq!(writer.write(|db| Box::pin(count(db, "fetches"))).await.unwrap(), 0);
    }

    #[tokio::test]
    async fn owners_take_turns_and_each_keeps_its_order() {
        let folder = tempfile::tempdir().unwrap();
        let (writer, (done, order)) = (start(&folder).await, std::sync::mpsc::channel());
        let writes = ["a1", "a2", "a3", "a4", "b1", "b2", "c1"].map(|name| {
            let done = done.clone();
            writer.write_for::<_, Error, _>(name[..1].into(), move |_| Box::pin(async move { Ok(done.send(name)) }))
        });
        futures_util::future::try_join_all(writes).await.unwrap();
        assert_eq!(Vec::from_iter(order.try_iter()), ["a1", "b1", "c1", "a2", "b2", "a3", "a4"]);
    }

    #[tokio::test]
    async fn a_write_beyond_the_queue_is_refused_and_the_others_are_done() {
        let folder = tempfile::tempdir().unwrap();
        let writer = start(&folder).await;
        // This runtime has one thread, so all are queued before the writer takes any.
        let mut writes =
            Vec::from_iter((0..=QUEUE).map(|_| Box::pin(writer.write(|db| Box::pin(count(db, "fetches"))))));
        let refusals = Vec::from_iter(writes.iter_mut().filter_map(|write| write.now_or_never()));
        assert!(matches!(refusals[..], [Err(Error::Overloaded)]));
        for write in writes.into_iter().take(QUEUE) {
            assert!(write.await.is_ok());
        }
    }
}
