//! Where parsing, rendering and hashing run, so that they never hold up an HTTP worker.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::runtime::Handle;
use tokio::sync::Semaphore;

use super::{Error, Result};
use crate::value::limits::STACK_BYTES;

pub(super) struct Compute {
    runtime: Handle,
    /// Bounds the memory that requests can claim at once.
    permits: Arc<Semaphore>,
}

impl Compute {
    /// The current runtime's threads must have stacks of [`STACK_BYTES`].
    pub fn new() -> Compute {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Compute { runtime: Handle::current(), permits: Arc::new(Semaphore::new(2 * cores)) }
    }

    /// Runs one request's `work` when its turn comes.
    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
        let permit = self.permits.clone().acquire_owned().await.map_err(|_| Error::Internal)?;
        self.spawn(move || (work(), permit).0).await
    }

    /// Runs `work` on every item, on all cores. It takes no turn: its callers hold a connection, and perhaps the
    /// write lock, which bounds their number and makes their waiting everybody's.
    pub async fn map<I, T>(&self, items: Vec<I>, work: impl Fn(I) -> T + Send + Sync + 'static) -> Result<Vec<T>>
    where
        I: Send + 'static,
        T: Send + 'static,
    {
        if items.is_empty() {
            return Ok(Vec::new());
        }
        self.spawn(move || match (items.len() > 1).then(pool).flatten() {
            Some(pool) => pool.install(|| items.into_par_iter().map(work).collect()),
            None => items.into_iter().map(work).collect(),
        })
        .await
    }

    async fn spawn<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
        self.runtime.spawn_blocking(work).await.map_err(|_| Error::Internal)
    }
}

fn pool() -> Option<&'static ThreadPool> {
    static POOL: OnceLock<Option<ThreadPool>> = OnceLock::new();
    POOL.get_or_init(|| ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().ok()).as_ref()
}
