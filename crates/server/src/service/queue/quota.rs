//! How many of something each token may have at once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{PATIENCE, Requester, lock};
use crate::service::{Error, Result};

pub(in crate::service) struct Quota {
    at_once: usize,
    most_waiting: usize,
    /// Each request that has a permit or waits for one holds a reference, which is how they are counted.
    tokens: Mutex<HashMap<Arc<str>, Arc<Semaphore>>>,
}

/// Dropping it lets the token's next request in.
pub(in crate::service) type Permit = OwnedSemaphorePermit;

impl Quota {
    pub fn new(at_once: usize, most_waiting: usize) -> Quota {
        Quota { at_once, most_waiting, tokens: Mutex::default() }
    }

    /// Waits behind the token's own requests alone, and fails if those are too many or take too long.
    pub async fn take(&self, requester: &impl AsRef<Requester>) -> Result<Permit> {
        let permits = self.of(requester.as_ref().token());
        if Arc::strong_count(&permits) - 1 > self.at_once + self.most_waiting {
            return Err(Error::OverShare);
        }
        let permit = tokio::time::timeout(PATIENCE, permits.acquire_owned()).await.map_err(|_| Error::OverShare)?;
        requester.as_ref().check_present()?;
        permit.map_err(|error| Error::internal("waiting for a turn", error))
    }

    fn of(&self, token: &Arc<str>) -> Arc<Semaphore> {
        let mut tokens = lock(&self.tokens);
        if !tokens.contains_key(token) {
            tokens.retain(|_, permits| Arc::strong_count(permits) > 1);
        }
        tokens.entry(token.clone()).or_insert_with(|| Arc::new(Semaphore::new(self.at_once))).clone()
    }
}
