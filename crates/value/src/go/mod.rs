//! Formats that Helm and Kubernetes take from Go's libraries. Charts, CEL and the checks all parse them here.

pub mod duration;
pub mod image;
pub mod pattern;
pub mod url;
pub(crate) mod version;
