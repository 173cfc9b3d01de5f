//! Follows the identity file. Each text of it is in the history before it admits anyone.

use std::sync::Arc;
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
                tracing::error!(cause, "the changed identity file cannot be used, so the earlier rules stay in force");
            }
            reported = problem;
        }
    }

    async fn take_up(self: &Arc<Self>, file: &IdentityFile, bytes: Vec<u8>) -> Result<(), String> {
        if bytes != file.trust().bytes {
            let trust = file.parse(bytes)?;
            self.record_trust(Some(trust.description.clone())).await.map_err(|error| error.in_full())?;
            file.replace(trust);
            tracing::info!("the changed identity file is in force");
        }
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
