//! What is kept of each change: revisions of documents, records of renders, and the events of the audit log.

pub mod acceptance;
pub mod credit;
pub mod event;
pub mod record;
pub mod revision;
