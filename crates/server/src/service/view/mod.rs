//! How a request that computes looks at the store: it borrows a connection only while it reads, and remembers what
//! it read.
//!
//! A [`View`] gives out no connection. All that can change is read as a [`Query`], and so lands in its [`ReadSet`],
//! which can later say whether every answer still holds. A write therefore cannot depend on something that nobody
//! checks. To read something new, add a query.

mod lineage;
pub(super) mod queries;
mod read_set;
mod secrecy;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub(super) use read_set::{Query, ReadSet};

use super::queue::TokenConnection;
use super::{Error, Requester, Result, Service};
use crate::store::Connection;
use crate::store::blobs::{self, Blob};
use manifestry_engine::model::{Digest, DocumentKey, Revision};

pub(super) struct View<'a> {
    pub service: &'a Service,
    /// In whose turn it computes.
    requester: Requester,
    source: Source<'a>,
    reads: ReadSet,
    computing: Computing,
    is_unmasked: bool,
}

enum Source<'a> {
    /// Any connection, borrowed from one computation to the next. Answers may be of different moments.
    Pool(Option<TokenConnection>),
    /// The caller's own, with how much longer computing may keep it waiting.
    Kept(&'a mut Connection, Duration),
}

#[derive(Clone, Copy, Default)]
pub(super) struct Computing {
    /// Over all cores, and without any wait for a turn.
    pub took: Duration,
    /// Whether it was broken off, because a kept connection had waited long enough.
    pub overran: bool,
}

impl Service {
    pub(super) fn view(&self, requester: &impl AsRef<Requester>) -> View<'_> {
        let (requester, source) = (requester.as_ref().clone(), Source::Pool(None));
        let (reads, computing, is_unmasked) = Default::default();
        View { service: self, requester, source, reads, computing, is_unmasked }
    }

    /// For a caller that keeps `db` however long the computing takes, which therefore waits for no token.
    pub(super) fn view_through<'a>(&'a self, db: &'a mut Connection) -> View<'a> {
        self.view(&Requester::server()).keeping(db, Duration::MAX)
    }
}

impl<'a> View<'a> {
    /// Reads through `db`, which is in a snapshot or holds the write lock. Computing fails after `allowance`.
    pub fn keeping(self, db: &'a mut Connection, allowance: Duration) -> View<'a> {
        View { source: Source::Kept(db, allowance), ..self }
    }

    /// Goes on from what an earlier view read.
    pub fn knowing(self, reads: ReadSet) -> View<'a> {
        View { reads, ..self }
    }

    pub fn keeps_a_connection(&self) -> bool {
        matches!(self.source, Source::Kept(..))
    }

    pub async fn close(mut self) -> Result<(ReadSet, Computing)> {
        self.give_back().await?;
        Ok((self.reads, self.computing))
    }

    /// One answer for each query, in order. A query that was asked before gets the same answer again.
    pub async fn ask_all<Q: Query>(&mut self, queries: Vec<Q>) -> Result<Vec<Q::Answer>> {
        let unknown = self.reads.unknown(&queries);
        if !unknown.is_empty() {
            self.reads.learn(self.source.connection(self.service, &self.requester).await?, unknown).await?;
        }
        Ok(self.reads.answers(&queries))
    }

    pub async fn ask<Q: Query>(&mut self, query: Q) -> Result<Q::Answer> {
        Ok(self.ask_all(vec![query]).await?.pop().unwrap_or_default())
    }

    /// The current revision of a document that must exist.
    pub async fn document(&mut self, key: &DocumentKey) -> Result<Arc<Revision>> {
        self.ask(queries::Document(key.clone())).await?.current().ok_or_else(|| Error::no_document(key))
    }

    /// These need no query: bytes never change, and an erasure shows in the revision or record that names them.
    pub async fn blobs(&mut self, digests: Vec<Digest>) -> Result<HashMap<Digest, Blob>> {
        if digests.is_empty() {
            return Ok(HashMap::new());
        }
        Ok(blobs::get_many(self.source.connection(self.service, &self.requester).await?, digests).await?)
    }

    /// Runs `work` on every item, on all cores.
    pub async fn compute<I, T>(
        &mut self,
        items: Vec<I>,
        work: impl Fn(I) -> T + Send + Sync + 'static,
    ) -> Result<Vec<T>>
    where
        I: Send + 'static,
        T: Send + 'static,
    {
        if items.is_empty() {
            return Ok(Vec::new());
        }
        self.give_back().await?;
        let started = Instant::now();
        let timed = self.service.queue.map(&self.requester, items, move |item| {
            let started = Instant::now();
            (work(item), started.elapsed())
        });
        let done = match &mut self.source {
            Source::Pool(_) => timed.await?,
            Source::Kept(_, allowance) => {
                let done = tokio::time::timeout(*allowance, timed).await;
                *allowance = allowance.saturating_sub(started.elapsed());
                self.computing.overran |= done.is_err();
                done.map_err(|_| Error::Overloaded("a render kept a connection for too long"))??
            }
        };
        self.computing.took += done.iter().map(|(_, took)| *took).sum::<Duration>();
        Ok(done.into_iter().map(|(result, _)| result).collect())
    }

    /// The same for one item.
    pub async fn compute_one<I, T>(&mut self, item: I, work: impl Fn(I) -> T + Send + Sync + 'static) -> Result<T>
    where
        I: Send + 'static,
        T: Send + 'static,
    {
        only(self.compute(vec![item], work).await?)
    }

    /// Gives back a borrowed connection, as it must before any wait.
    pub async fn give_back(&mut self) -> Result<()> {
        if let Source::Pool(borrowed) = &mut self.source
            && let Some(mut db) = borrowed.take()
        {
            self.reads.note_head(&mut db).await?;
        }
        Ok(())
    }
}

/// The result for a list of one.
pub(super) fn only<T>(mut results: Vec<T>) -> Result<T> {
    results.pop().ok_or_else(|| Error::internal("computing", "no result came back"))
}

impl Source<'_> {
    async fn connection(&mut self, service: &Service, requester: &Requester) -> Result<&mut Connection> {
        Ok(match self {
            Source::Kept(db, _) => &mut **db,
            Source::Pool(Some(db)) => db,
            Source::Pool(none) => none.insert(service.db_for(requester).await?),
        })
    }
}
