//! What a render gives: its manifests, the origin of each field, and how two renders differ.

pub mod diff;
pub mod explain;
pub mod listing;
pub mod manifests;
pub mod namespaces;
pub mod unified;
