//! One read of the chain's head, shared by every request that is waiting for it.
//!
//! Each write moves the head, so whatever was cached under the same head is still true. A request only accepts
//! a read that began after it asked, and therefore sees every write acknowledged before it, by any server.

use std::time::{Duration, Instant};

use tokio::sync::{mpsc, oneshot};

use super::driver::database::PATIENCE;
use super::driver::postgres_session::STANDBY_TIME;
use super::tables::events;
use super::{Connection, Database, Error, Result};
use manifestry_engine::model::Checkpoint;

/// How long the connection is kept after a read. Taking one from a pool costs more than the read does.
const LINGER: Duration = Duration::from_millis(100);

type Waiter = oneshot::Sender<Result<Checkpoint>>;

#[derive(Clone)]
pub struct HeadReader(mpsc::UnboundedSender<Waiter>);

impl HeadReader {
    pub fn start(database: Database) -> HeadReader {
        let (sender, queue) = mpsc::unbounded_channel();
        tokio::spawn(serve(database, queue));
        HeadReader(sender)
    }

    pub async fn read(&self) -> Result<Checkpoint> {
        let (sender, receiver) = oneshot::channel();
        let _ = self.0.send(sender);
        receiver.await.map_err(|_| Error::Unavailable("the server is stopping".into()))?
    }
}

async fn serve(database: Database, mut queue: mpsc::UnboundedReceiver<Waiter>) {
    let (mut kept, mut waiting) = (None, Vec::new());
    loop {
        let arrival = queue.recv_many(&mut waiting, usize::MAX);
        let arrived = if kept.is_some() { tokio::time::timeout(LINGER, arrival).await } else { Ok(arrival.await) };
        match arrived {
            Err(_) => kept = None,
            Ok(0) => return,
            Ok(_) => {
                let head = tokio::time::timeout(PATIENCE, read(&database, &mut kept)).await;
                let head = head.unwrap_or_else(|_| Err(Error::silence()));
                waiting.drain(..).for_each(|waiter| drop(waiter.send(head.clone())));
            }
        }
    }
}

/// `kept` goes back to the pool now and then, however busy it is, since only the pool replaces a standby's session.
async fn read(database: &Database, kept: &mut Option<(Connection, Instant)>) -> Result<Checkpoint> {
    let still_good = kept.take().filter(|(_, since)| since.elapsed() < STANDBY_TIME);
    let (mut db, since) = match still_good {
        Some(kept) => kept,
        None => (database.connection().await?, Instant::now()),
    };
    let (head, _) = events::head(&mut db).await?;
    *kept = Some((db, since));
    Ok(head)
}
