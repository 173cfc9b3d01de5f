//! Getting erased bytes out of SQLite's files, which has to wait for whoever still reads them, such as a backup.

use std::sync::Weak;
use std::time::{Duration, Instant};

use crate::service::{Result, Service};
use crate::store::erasures;

/// How long the request for an erasure waits for readers.
const PATIENCE: Duration = Duration::from_secs(2);
/// Lets writes through between two attempts.
const PAUSE: Duration = Duration::from_millis(100);
const LOOK_EVERY: Duration = Duration::from_secs(2);

impl Service {
    /// Says whether the files are free of all that has been erased.
    pub(in crate::service) async fn scrub(&self) -> bool {
        let started = Instant::now();
        while let Err(error) = async { Result::<()>::Ok(erasures::try_scrub(self.db().await?).await?) }.await {
            if started.elapsed() > PATIENCE {
                tracing::warn!(%error, "erased bytes are still in the database's files");
                return false;
            }
            tokio::time::sleep(PAUSE).await;
        }
        true
    }

    /// Finishes the erasures that met a reader, lost their client or were cut short by a crash. It goes by the
    /// database, since memory would not know of the last kind.
    pub(in crate::service) async fn finish_erasures(service: Weak<Service>) {
        let mut scrubbed = 0;
        loop {
            tokio::time::sleep(LOOK_EVERY).await;
            let Some(service) = service.upgrade() else { return };
            scrubbed = service.scrub_after(scrubbed).await.unwrap_or(scrubbed);
        }
    }

    async fn scrub_after(&self, scrubbed: u64) -> Result<u64> {
        let mut db = self.db().await?;
        let last = erasures::last(&mut db).await?;
        if last > scrubbed {
            erasures::try_scrub(db).await?;
        }
        Ok(last)
    }
}
