//! Connections for reads whose cost their caller chooses: lists, and what a write or a render looks up.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use tokio::sync::Semaphore;

use super::{PATIENCE, Permit, Quota, Requester};
use crate::service::{Error, READ_CONNECTIONS, Result, Service};
use crate::store::Connection;

const PER_TOKEN: usize = 4;
const WAITING_PER_TOKEN: usize = 1024;
/// Such reads leave this many connections to polls and authentication.
const RESERVED: usize = 2;

pub(in crate::service) struct ConnectionShares {
    each_token: Quota,
    all_tokens: Arc<Semaphore>,
}

impl ConnectionShares {
    pub fn new() -> ConnectionShares {
        let all_tokens = Arc::new(Semaphore::new(READ_CONNECTIONS as usize - RESERVED));
        ConnectionShares { each_token: Quota::new(PER_TOKEN, WAITING_PER_TOKEN), all_tokens }
    }
}

/// A connection that counts against a token.
pub(in crate::service) struct TokenConnection {
    connection: Connection,
    _permits: [Permit; 2],
}

impl Service {
    /// A request must give one back before it takes another, or several would wait for each other.
    pub(in crate::service) async fn db_for(&self, requester: &impl AsRef<Requester>) -> Result<TokenConnection> {
        let own = self.connections.each_token.take(requester).await?;
        let shared = tokio::time::timeout(PATIENCE, self.connections.all_tokens.clone().acquire_owned()).await;
        let shared = shared.ok().and_then(Result::ok).ok_or(Error::Overloaded("too many reads are waiting"))?;
        Ok(TokenConnection { connection: self.db().await?, _permits: [own, shared] })
    }
}

impl Deref for TokenConnection {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.connection
    }
}

impl DerefMut for TokenConnection {
    fn deref_mut(&mut self) -> &mut Connection {
        &mut self.connection
    }
}
