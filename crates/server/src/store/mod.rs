//! All SQL, for SQLite and Postgres.
//!
//! Reads take a [`Connection`]. Writes collect their rows in a [`Journal`], inside a job of the [`Writer`]. Each folder
//! uses only those to its right.
//!
//! ```text
//! audit ─▶ tables ─▶ driver
//! ```

mod audit;
mod copy;
mod driver;
mod error;
mod head;
mod rekey;
mod tables;
mod writer;

pub use audit::Audit;
pub use copy::{Copied, copy};
pub use driver::connection::Connection;
pub use driver::database::{Database, DatabaseUrl};
pub use driver::scan::Progress;
pub use driver::sealing::{KEY_BYTES, Key, Keys};
pub use error::{Error, OpenError, Result};
pub use head::HeadReader;
pub use rekey::{Rekeyed, rekey};
pub use tables::indexes::{credits, spans};
pub use tables::journal::Journal;
pub use tables::{
    artifacts, blobs, dependencies, documents, erasures, events, fetches, holds, identity, outbox, ownerships, records,
    revisions, secret_paths, tokens, versions, webhooks,
};
pub use writer::Writer;
