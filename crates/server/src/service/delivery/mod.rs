//! How records reach clusters: polls, the OCI registry, Argo CD's generator and webhooks.
//!
//! Machines ask far more often than anything changes, so nothing here renders, and what a pull leaves behind is saved
//! after it has been answered.

pub(super) mod deployables;
mod failure_log;
pub(super) mod fetches;
pub(super) mod manifests;
pub(super) mod registry;
pub(super) mod webhooks;
