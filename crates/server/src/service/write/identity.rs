//! Follows the identity file. Each text of it is in the history before it admits anyone.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::commit::transaction::open_journal;
use crate::service::{Caller, IdentityFile, Result, Service};
use crate::store::identity;
use manifestry_engine::model::Claims;

const PAUSE: Duration = Duration::from_millis(400);

impl Service {
    /// Adds an event if this server starts with another identity file than the history knows, or now with none.
    pub async fn record_identity_file(self: &Arc<Self>) -> Result<()> {
        self.record_trust(self.identity_file().map(|file| file.trust().description.clone())).await
    }

    /// Takes up changes of the file, and keeps its issuers' keys fresh. Runs until it is dropped.
    pub async fn follow_identity_file(self: Arc<Self>) {
        let Some(file) = self.identity_file() else { return };
        let (mut before, mut reported) = (None, None);
        loop {
            file.trust().refresh_keys();
            tokio::time::sleep(PAUSE).await;
            let read = file.read();
            // A file that is being written could grant more than it will when it is whole.
            if before.replace(read.clone()).is_none_or(|before| before != read) {
                continue;
            }
            let problem = async { self.take_up(file, read?).await }.await.err();
            if let Some(cause) = problem.as_ref().filter(|_| problem != reported) {
                match file.trust().is_outdated.load(Ordering::Relaxed) {
                    true => tracing::error!(cause, "the changed identity file is not recorded, so it admits nobody"),
                    false => {
                        tracing::error!(cause, "the identity file has a fault, so the earlier rules stay in force")
                    }
                }
            }
            reported = problem;
        }
    }

    async fn take_up(self: &Arc<Self>, file: &IdentityFile, bytes: Vec<u8>) -> Result<(), String> {
        let earlier = file.trust();
        if bytes == earlier.bytes && !earlier.is_outdated.load(Ordering::Relaxed) {
            return Ok(());
        }
        let trust = file.parse(bytes)?;
        let mut recording = pin!(self.record_trust(Some(trust.description.clone())));
        // The change may take a right away, which must not wait for a full or busy database.
        let in_time = tokio::time::timeout(PAUSE, &mut recording).await;
        if !matches!(in_time, Ok(Ok(()))) {
            earlier.is_outdated.store(true, Ordering::Relaxed);
        }
        let recorded = match in_time {
            Ok(recorded) => recorded,
            Err(_) => recording.await,
        };
        recorded.map_err(|error| error.in_full())?;
        file.replace(trust);
        tracing::info!("the changed identity file is in force");
        Ok(())
    }

    async fn record_trust(self: &Arc<Self>, description: Option<String>) -> Result<()> {
        if identity::last(&mut self.db().await?).await? == description {
            return Ok(());
        }
        let server = Caller::any_reader();
        self.under_lock(&server.requester.clone(), move |db| {
            Box::pin(async move {
                // Other servers may be starting with the same file.
                if identity::last(db).await? != description {
                    let mut journal =
                        open_journal(db, &server, Claims { message: description, ..Claims::default() }).await?;
                    identity::add(&mut journal);
                    journal.save(db).await?;
                }
                Ok(())
            })
        })
        .await
    }
}
