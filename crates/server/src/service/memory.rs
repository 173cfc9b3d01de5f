//! Gives memory back to the system after a burst.
//!
//! glibc keeps what a thread has freed for that thread: up to 64 MiB at the end of its heap, and all that lies before a
//! block in use. Other systems' allocators give it back by themselves.

use std::sync::Arc;
use std::time::Duration;

use super::Service;

const PAUSE: Duration = Duration::from_secs(3);
const LONG_JOB: Duration = Duration::from_millis(200);

/// The next long job may run on another thread, which has no use for what this one has freed.
pub(super) fn after_job(took: Duration) {
    if took > LONG_JOB {
        allocator::release();
    }
}

impl Service {
    /// Runs until it is dropped. It changes the whole process's allocator, so it is for the program to start.
    pub async fn return_memory(self: Arc<Self>) {
        allocator::keep_little();
        loop {
            tokio::time::sleep(PAUSE).await;
            // A render would wait for its heap's lock, and then need the pages again.
            if self.queue.is_idle() {
                tokio::task::spawn_blocking(allocator::release).await.ok();
            }
        }
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "both calls take only numbers and lock what they change, and no crate wraps them")]
mod allocator {
    /// Enough for an ordinary render, so that the next one takes no new pages.
    const KEPT_BYTES: libc::c_int = 4 << 20;

    pub fn keep_little() {
        for setting in [libc::M_TRIM_THRESHOLD, libc::M_MMAP_THRESHOLD] {
            unsafe { libc::mallopt(setting, KEPT_BYTES) };
        }
    }

    pub fn release() {
        unsafe { libc::malloc_trim(0) };
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
mod allocator {
    pub fn keep_little() {}

    pub fn release() {}
}
