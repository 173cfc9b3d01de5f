//! The use cases that answer a question and store nothing, a file each.
//!
//! They never wait for the write lock. Origins are not stored, so what needs them renders a record's inputs again.

pub(super) mod browse;
pub(super) mod certificates;
mod credit;
pub(super) mod dependents;
pub(super) mod diff;
pub(super) mod disclosure;
pub(super) mod documents;
pub(super) mod events;
pub(super) mod explain;
pub(super) mod files;
pub(super) mod held_references;
pub(super) mod history;
pub(super) mod late_secrets;
pub(super) mod objects;
pub(super) mod preview;
pub(super) mod records;
pub(super) mod replay;
pub(super) mod upgrades;
pub(super) mod verify;
