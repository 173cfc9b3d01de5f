//! The files that the engine reads for a kustomization or a repository: those on disk, and those that are fetched.
//!
//! [`Disk`] is the file system as the engine's tree. [`Fetching`] adds remote bases, files and charts to any tree.

mod disk;
mod fetching;
#[cfg_attr(not(feature = "server"), path = "no_network.rs")]
mod network;

pub(super) use disk::Disk;
pub(super) use fetching::{FetchArgs, Fetching, Remotes};
