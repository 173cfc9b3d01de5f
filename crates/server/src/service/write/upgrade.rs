//! Noting the secret paths of what an earlier version stored.
//!
//! It runs once, beside the server. Manifests are served meanwhile, and whatever reads a document's values waits. That
//! includes writes, so no record stops being the last one before its turn.

use std::sync::Weak;
use std::time::Duration;

use futures_util::future::try_join_all;

use crate::service::rendering::StoredDetails;
use crate::service::view::queries::{AllOf, Document};
use crate::service::{Error, Requester, Result, Service};
use crate::store::{self, events, records, secret_paths};
use manifestry_engine::model::{DocumentKey, Kind, PathId, Record, RecordInput, misplaced_sensitive};
use manifestry_value::MASK;

const PAUSE: Duration = Duration::from_secs(1);
const READ_AT_ONCE: usize = 64;
const RENDERED_AT_ONCE: usize = 4;

type Paths = Vec<(DocumentKey, PathId)>;

impl Service {
    pub(in crate::service) async fn note_old_secrets(service: Weak<Service>) {
        while let Some(service) = service.upgrade() {
            match service.note_unless_done().await {
                Ok(()) => {
                    service.paths_are_noted.send_replace(true);
                    return;
                }
                Err(error) => tracing::warn!(%error, "could not look for secrets in the stored records; trying again"),
            }
            drop(service);
            tokio::time::sleep(PAUSE).await;
        }
    }

    async fn note_unless_done(&self) -> Result<()> {
        let mut db = self.db().await?;
        let (head, _) = events::head(&mut db).await?;
        if head.seq == 0 || secret_paths::noted_since(&mut db).await?.is_some() {
            return Ok(());
        }
        let rendered = secret_paths::rendered_documents(&mut db).await?;
        drop(db);

        tracing::info!(documents = rendered.len(), "finding the values that reach Secrets; documents wait for that");
        for keys in rendered.chunks(READ_AT_ONCE) {
            let (last, mut paths) = (records::latest(&mut self.db().await?, keys).await?, Vec::new());
            for some in last.chunks(RENDERED_AT_ONCE) {
                paths.extend(try_join_all(Vec::from_iter(some.iter().map(|it| self.paths_of(it)))).await?.concat());
            }
            self.note(paths).await?;
        }
        self.note(self.sets_meant_to_be_sensitive().await?).await?;
        Ok(self.writer.write(move |db| Box::pin(secret_paths::end_upgrade(db, head.seq))).await?)
    }

    async fn note(&self, paths: Paths) -> Result<()> {
        Ok(self.writer.write(move |db| Box::pin(secret_paths::add_late(db, paths))).await?)
    }

    /// If the record no longer renders, any value that it was given may be in its Secrets.
    async fn paths_of(&self, record: &Record) -> Result<Paths> {
        match self.render_for_paths(record).await {
            Err(Error::Rejected(_) | Error::Erased(_) | Error::Store(store::Error::Corrupt(_))) => {
                let sources = record.sources_and_judges().0.iter().filter_map(RecordInput::stored).map(|(key, _)| key);
                let given =
                    sources.filter(|key| matches!(key.kind, Kind::ParameterSet | Kind::ConfigMap | Kind::Application));
                Ok(given.map(|key| (key, PathId::ALL)).collect())
            }
            paths => paths,
        }
    }

    async fn render_for_paths(&self, record: &Record) -> Result<Paths> {
        let mut view = self.view(&Requester::server()).unmasked();
        if let Some(details) = view.blobs(vec![record.details]).await?.remove(&record.details) {
            let stored = view.compute_one(details, |blob| StoredDetails::unpack(&blob)).await??;
            let may_be_secret = |kind: &str| kind == "Secret" || kind == MASK || kind.ends_with("List");
            if !stored.details.objects.iter().any(|object| may_be_secret(&object.kind)) {
                return Ok(Vec::new());
            }
        }
        Ok(view.render_again(record, false).await?.secret_paths)
    }

    /// Earlier versions stored a set whose `sensitive` was misplaced as an ordinary one.
    async fn sets_meant_to_be_sensitive(&self) -> Result<Paths> {
        let (mut view, mut paths) = (self.view(&Requester::server()), Vec::new());
        for keys in view.ask(AllOf(Kind::ParameterSet)).await?.chunks(READ_AT_ONCE) {
            let states = view.ask_all(Vec::from_iter(keys.iter().cloned().map(Document))).await?;
            for revision in Vec::from_iter(states.into_iter().filter_map(|state| state.current())) {
                let is_in_doubt = match view.parse(&[&revision]).await {
                    Err(Error::Store(store::Error::Corrupt(_))) => false,
                    parsed => parsed?.iter().flatten().any(|set| misplaced_sensitive(&set.document.root).is_some()),
                };
                paths.extend(is_in_doubt.then(|| (revision.key.clone(), PathId::ALL)));
            }
        }
        Ok(paths)
    }
}
