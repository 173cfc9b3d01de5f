//! When the server brings its indexes up to date by itself.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use super::Service;

const LOOK_EVERY: Duration = Duration::from_secs(10);
/// Writes come first, but a server that is never without one must still catch up.
const LONGEST_WAIT: Duration = Duration::from_secs(30);
const PAUSE: Duration = Duration::from_millis(200);
/// In events. A request catches up on fewer without a wait worth noticing.
pub(super) const FAR_BEHIND: u64 = 1000;

impl Service {
    /// Runs until the service is dropped.
    pub(super) async fn keep_indexes(service: Weak<Service>) {
        while service.strong_count() > 0 {
            tokio::time::sleep(LOOK_EVERY).await;
            let woke = Instant::now();
            while let Some(service) = service.upgrade() {
                if Arc::strong_count(&service.operations) > 1 && woke.elapsed() < LONGEST_WAIT {
                    drop(service);
                    tokio::time::sleep(PAUSE).await;
                    continue;
                }
                let (searched, credited) = (service.index_some().await, service.credit_some().await);
                if !searched.unwrap_or(false) && !credited.unwrap_or(false) {
                    break;
                }
            }
        }
    }
}
