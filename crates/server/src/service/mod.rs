//! The use cases. Every one takes the [`Caller`] and asks it for permission before anything else, so the API and the
//! pages cannot differ in what they allow.
//!
//! Each folder uses only those to its right. The files beside this one are what all of them share.
//!
//! ```text
//! write ─▶ delivery ─▶ read ─▶ rendering ─▶ cache ─▶ view ─▶ auth ─▶ queue, outbound
//! ```

mod auth;
mod background;
mod cache;
mod delivery;
mod error;
mod format;
mod memory;
mod metrics;
pub mod outbound;
mod page;
mod queue;
mod read;
mod rendering;
mod settings;
mod signing;
mod view;
mod write;

use std::sync::Arc;

pub use auth::caller::{Caller, Scope};
pub use auth::identity::sign_in::{Attempt, Authorization, Proof, Session};
pub use auth::identity::trust::IdentityFile;
pub use delivery::deployables::Deployable;
pub use delivery::manifests::Pull;
pub use delivery::registry::{MANIFEST_TYPE, RegistryContent};
pub use error::{Error, Rejection, Result};
pub use format::Format;
pub use metrics::{Metrics, RequestLabels};
pub use page::{Page, Paging};
pub use queue::{Peer, Requester};
pub use read::browse::audit::{FoundEvents, Numbered};
pub use read::browse::changes::Changes;
pub use read::browse::commits::ListedCommit;
pub use read::browse::effect::{Effect, Gap, Reached};
pub use read::browse::lines::{DocumentLine, DocumentLines};
pub use read::browse::parameters::{Parameters, Setting, Takes};
pub use read::browse::repositories::{Member, Repository};
pub use read::browse::search::Found;
pub use read::browse::search::{Catalog, CatalogFilter};
pub use read::browse::standing::{Release, Standing};
pub use read::browse::timeline::Moment;
pub use read::browse::usage::{Usage, Use, User};
pub use read::browse::violations::{Consequence, Violation, Violations};
pub use read::dependents::Dependent;
pub use read::diff::{InputChange, RecordDiff};
pub use read::documents::{DocumentSummary, DocumentText};
pub use read::events::{EventFilter, Order};
pub use read::explain::{ExplainedRecord, FieldFilter};
pub use read::files::{ChartListing, KustomizationListing, ListedFile, Representation, Visibility};
pub use read::history::{History, Waiting, WaitingWrite};
pub use read::objects::loose::ObjectSearch;
pub use read::objects::{FoundObject, ObjectFilter};
pub use read::preview::{PreviewListing, PreviewOptions};
pub use read::records::RenderRecord;
pub use read::records::Which;
pub use read::replay::Replay;
pub use read::upgrades::ChartChange;
pub use read::verify::{Verdict, verify};
pub use settings::{Settings, as_utf8, read_setting};
pub use signing::{SignedCheckpoint, SigningKey};
pub use write::apply::Precondition;
pub use write::commit::transaction::WriteOptions;
pub use write::erase::Erasure;
pub use write::outcome::{Applied, AppliedDocument, AppliedRender, ApplyResult};
pub use write::owners::Owning;
pub use write::rollback::Rollback;
pub use write::rollback::{HeldRecord, Intervention};
pub use write::rotate::Rotate;
pub use write::tokens::{IssuedToken, NewToken};
pub use write::webhooks::NewWebhook;

use crate::store::{Connection, Database, DatabaseUrl, HeadReader, Keys, OpenError, Writer};

const READ_CONNECTIONS: u32 = 8;

/// Of one token.
const WAITING_HEAVY_REQUESTS: usize = 128;
/// Of one token: enough for full transactions, and a small part of the writer's queue.
const QUEUED_COMMITS: usize = 64;
const WAITING_COMMITS: usize = 1024;

pub struct Service {
    readers: Database,
    /// The writer's connection and the head reader's, which no number of reads can take from them.
    reserved: [Database; 2],
    writer: Writer,
    /// Held by the one write that is queued with leave to render for long under the lock.
    slow_commit: tokio::sync::Mutex<()>,
    /// Held by whoever adds to the search index.
    indexing: tokio::sync::Mutex<()>,
    /// Each write that renders holds a clone, so that work in the background can give way.
    operations: Arc<()>,
    head: HeadReader,
    /// For renders, and whatever else may take long.
    queue: queue::Queue,
    /// For unpacking what is stored. It is apart, so that a poll never waits for a render.
    unpacking: queue::Queue,
    heavy_requests: queue::Quota,
    /// Places in the writer's queue.
    commits: queue::Quota,
    connections: queue::ConnectionShares,
    authenticator: auth::authenticate::Authenticator,
    parsed: cache::parsed::ParsedCache,
    expiries: read::certificates::ExpiryCache,
    secrecy: read::disclosure::digests::SecrecyCache,
    late_secrets: read::late_secrets::DetailsCache,
    /// False until the values that reach a Secret in an earlier version's records are known.
    paths_are_noted: tokio::sync::watch::Sender<bool>,
    polls: delivery::manifests::PollCache,
    fetches: delivery::fetches::FetchLog,
    artifacts: delivery::registry::ManifestCache,
    signing_keys: Arc<[SigningKey]>,
    signed_subjects: delivery::registry::Subjects,
    dispatcher: delivery::webhooks::DispatcherWaker,
    metrics: Metrics,
}

impl Service {
    /// Migrates the database, refuses a missing or wrong key, and starts the background tasks on the current runtime.
    ///
    /// It encrypts content with a key that [`DatabaseUrl::admit`] has let in.
    pub async fn open(url: &DatabaseUrl, keys: &Keys, settings: Settings) -> Result<Arc<Service>, OpenError> {
        url.migrate().await?;
        url.check_keys(keys).await?;
        let service = Arc::new(Service::new(url, keys, settings));
        tokio::spawn(Service::note_old_secrets(Arc::downgrade(&service)));
        tokio::spawn(Service::keep_indexes(Arc::downgrade(&service)));
        if matches!(url, DatabaseUrl::Sqlite(_)) {
            tokio::spawn(Service::finish_erasures(Arc::downgrade(&service)));
        }
        Ok(service)
    }

    /// Touches the database only when it is asked to.
    fn new(url: &DatabaseUrl, keys: &Keys, settings: Settings) -> Service {
        let Settings { admin_token, identity_file, signing_keys } = settings;
        let database = |connections| Database::new(url, keys, connections);
        let (writing, watching) = (database(1), database(1));
        let writer = Writer::start(writing.clone());
        Service {
            readers: database(READ_CONNECTIONS),
            head: HeadReader::start(watching.clone()),
            reserved: [writing, watching],
            fetches: delivery::fetches::FetchLog::start(writer.clone()),
            writer,
            slow_commit: Default::default(),
            operations: Arc::default(),
            indexing: Default::default(),
            queue: queue::Queue::new(),
            unpacking: queue::Queue::new(),
            heavy_requests: queue::Quota::new(2 * queue::cores(), WAITING_HEAVY_REQUESTS),
            commits: queue::Quota::new(QUEUED_COMMITS, WAITING_COMMITS),
            connections: queue::ConnectionShares::new(),
            authenticator: auth::authenticate::Authenticator::new(admin_token.as_deref(), identity_file),
            parsed: cache::parsed::ParsedCache::new(),
            expiries: Default::default(),
            secrecy: Default::default(),
            late_secrets: read::late_secrets::DetailsCache::new(),
            paths_are_noted: tokio::sync::watch::Sender::new(false),
            polls: delivery::manifests::PollCache::new(),
            artifacts: delivery::registry::ManifestCache::new(),
            signing_keys: signing_keys.into(),
            signed_subjects: Default::default(),
            dispatcher: delivery::webhooks::DispatcherWaker::default(),
            metrics: Metrics::new(),
        }
    }

    /// Runs `work`, which parses something small, on a thread that has the time and the stack for it. It counts
    /// against the share of `caller`.
    pub async fn offload<T: Send + 'static>(
        &self,
        caller: &impl AsRef<Requester>,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.unpacking.run(caller, work).await?
    }

    /// Runs `work`, which lays out a large answer, ahead of the caller's other work. It is never refused.
    pub async fn lay_out<T: Send + 'static>(
        &self,
        caller: &Caller,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        self.queue.finish(caller, work).await
    }

    /// Succeeds if the database answers.
    pub async fn check_ready(&self) -> Result<()> {
        self.head.read().await?;
        Ok(())
    }

    /// Saves what is still in memory, and lets go of the database.
    pub async fn close(&self) {
        self.fetches.flush().await;
        for database in self.reserved.iter().chain([&self.readers]) {
            database.close().await;
        }
    }

    /// Lets in a request that renders or compares in several steps. A token has few of those at once, and its others
    /// wait here, before they have loaded anything.
    async fn admit(&self, caller: &Caller) -> Result<queue::Permit> {
        self.heavy_requests.take(caller).await
    }

    async fn db(&self) -> Result<Connection> {
        Ok(self.readers.connection().await?)
    }
}
