//! The queries, a file for each table.
//!
//! Reads are functions that take a connection. A change to the history is added to a [`journal::Journal`] instead,
//! which chains an event to it, so that no row can be written without one.

pub mod artifacts;
pub mod blobs;
pub(super) mod chart_files;
pub mod dependencies;
pub mod documents;
pub mod erasures;
pub mod events;
pub mod fetches;
pub mod holds;
pub mod identity;
pub mod indexes;
pub(super) mod journal;
pub mod outbox;
pub mod ownerships;
pub mod records;
pub mod revisions;
pub mod secret_paths;
pub mod tokens;
pub mod versions;
pub mod webhooks;
