//! Whose share a piece of work counts against, and whether anybody still waits for it.

use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::service::{Error, Result};

/// No token has this name.
pub(super) const SERVER: &str = "(server)";

/// A client may close its sending side and still read. That looks like leaving, so a quick answer is given anyway.
const GRACE: Duration = Duration::from_secs(1);

/// The other end of a request's connection.
pub trait Peer: Send + Sync + RefUnwindSafe {
    fn has_closed(&self) -> bool;
}

#[derive(Clone)]
pub struct Requester {
    token: Arc<str>,
    /// With the time at which the request arrived.
    peer: Option<(Arc<dyn Peer>, Instant)>,
}

impl Requester {
    pub fn new(token: Arc<str>) -> Requester {
        Requester { token, peer: None }
    }

    /// For work that everybody waits for, as under the write lock, or that no request asked for. It waits for no token.
    pub fn server() -> Requester {
        Requester::new(SERVER.into())
    }

    pub fn token(&self) -> &Arc<str> {
        &self.token
    }

    pub fn watch(&mut self, peer: Arc<dyn Peer>) {
        self.peer = Some((peer, Instant::now()));
    }

    pub(super) fn without_peer(&self) -> Requester {
        Requester::new(self.token.clone())
    }

    /// Fails if the client has gone.
    pub fn check_present(&self) -> Result<()> {
        match &self.peer {
            Some((peer, arrived)) if arrived.elapsed() > GRACE && peer.has_closed() => {
                Err(Error::Malformed("the client closed its side of the connection before the answer was ready".into()))
            }
            _ => Ok(()),
        }
    }
}

impl AsRef<Requester> for Requester {
    fn as_ref(&self) -> &Requester {
        self
    }
}
