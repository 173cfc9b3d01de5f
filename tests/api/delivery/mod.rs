//! How records reach clusters and other programs.

#[cfg(unix)]
mod labels;
mod manifests;
#[cfg(unix)]
mod moving_in;
mod registry;
mod webhooks;
