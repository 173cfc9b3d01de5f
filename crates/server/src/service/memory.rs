//! Gives memory back to the system after a burst.
//!
//! The allocator does so by itself, but only while it is in use. An idle server would keep all that its last job took.

use std::sync::Arc;
use std::time::Duration;

use super::Service;

const PAUSE: Duration = Duration::from_secs(3);
const LONG_JOB: Duration = Duration::from_millis(200);

/// The next long job may run on another thread, which has no use for what this one has freed.
pub(super) fn after_job(took: Duration) {
    if took > LONG_JOB {
        release();
    }
}

impl Service {
    /// Runs until it is dropped. It is for the program to start, which chooses the allocator.
    pub async fn return_memory(self: Arc<Self>) {
        loop {
            tokio::time::sleep(PAUSE).await;
            // A render would need the pages again at once.
            if self.queue.is_idle() {
                tokio::task::spawn_blocking(release).await.ok();
            }
        }
    }
}

fn release() {
    mimalloc::collect(true);
}
