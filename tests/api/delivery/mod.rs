//! How records reach clusters and other programs.

#[cfg(unix)]
mod labels;
mod manifests;
mod registry;
mod webhooks;
