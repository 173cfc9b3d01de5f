//! The use cases, a file each. Every one takes the [`Caller`] and asks it for permission before anything else.

mod access;
mod apply;
mod authenticate;
mod awaited;
mod catalog;
mod compute;
mod delete;
mod dependents;
mod deployables;
mod diff;
mod documents;
mod erase;
mod error;
mod events;
mod explain;
mod fetches;
mod foresight;
mod lines;
mod manifests;
mod masking;
mod metrics;
pub mod outbound;
mod page;
mod parameters;
mod parsed;
mod preview;
mod propagate;
mod records;
mod registry;
mod render_now;
mod rendering;
mod replay;
mod rollback;
mod search;
mod timeline;
mod tokens;
mod verify;
mod webhooks;
mod write;

use std::sync::Arc;

pub use access::{Caller, Scope};
pub use apply::{Applied, AppliedDocument, AppliedRender, ApplyResult, Precondition};
pub use dependents::Dependent;
pub use deployables::Deployable;
pub use diff::{InputChange, RecordDiff};
pub use documents::{DocumentSummary, DocumentText};
pub use error::{Error, Rejection, Result};
pub use events::{EventFilter, Order};
pub use explain::{ExplainedRecord, FieldFilter};
pub use lines::{DocumentLine, DocumentLines, RecordLines};
pub use manifests::{Format, Pull};
pub use metrics::{Metrics, RequestLabels};
pub use page::{Page, Paging};
pub use parameters::{Parameters, Setting};
pub use preview::{Preview, PreviewOptions};
pub use records::{FullRecord, Which};
pub use registry::{MANIFEST_TYPE, RegistryContent};
pub use replay::Replay;
pub use rollback::{HeldRecord, Rollback};
pub use search::Found;
pub use timeline::Moment;
pub use tokens::{IssuedToken, NewToken};
pub use verify::{Verdict, VerifyError, verify};
pub use webhooks::NewWebhook;
pub use write::WriteOptions;

use crate::render::Familiar;
use crate::store::{Connection, Database, DatabaseUrl, HeadReader, OpenError, Writer};

const READ_CONNECTIONS: u32 = 8;

pub struct Service {
    readers: Database,
    /// The writer's connection and the head reader's, which no number of reads can take from them.
    reserved: [Database; 2],
    writer: Writer,
    lookout: foresight::Lookout,
    head: HeadReader,
    compute: compute::Compute,
    gate: authenticate::Gate,
    parsed: parsed::ParsedCache,
    previewed: Arc<Familiar>,
    polls: manifests::PollCache,
    fetches: fetches::FetchLog,
    artifacts: registry::ManifestCache,
    doorbell: webhooks::Doorbell,
    metrics: Metrics,
}

impl Service {
    /// Migrates the database, and starts the background tasks on the current runtime.
    pub async fn open(url: &DatabaseUrl, admin_token: Option<&str>) -> Result<Arc<Service>, OpenError> {
        url.migrate().await?;
        Ok(Arc::new(Service::new(url, admin_token)))
    }

    /// Touches the database only when it is asked to.
    fn new(url: &DatabaseUrl, admin_token: Option<&str>) -> Service {
        let (writing, watching) = (Database::new(url, 1), Database::new(url, 1));
        let writer = Writer::start(writing.clone());
        Service {
            readers: Database::new(url, READ_CONNECTIONS),
            head: HeadReader::start(watching.clone()),
            reserved: [writing, watching],
            fetches: fetches::FetchLog::start(writer.clone()),
            writer,
            lookout: foresight::Lookout::default(),
            compute: compute::Compute::new(),
            gate: authenticate::Gate::new(admin_token),
            parsed: parsed::ParsedCache::new(),
            previewed: Arc::default(),
            polls: manifests::PollCache::new(),
            artifacts: registry::ManifestCache::new(),
            doorbell: webhooks::Doorbell::default(),
            metrics: Metrics::new(),
        }
    }

    /// Runs `work`, which parses something, on a thread that has the time and the stack for it.
    pub async fn offload<T: Send + 'static>(&self, work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
        self.compute.run(work).await?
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

    async fn db(&self) -> Result<Connection> {
        Ok(self.readers.connection().await?)
    }
}
