//! Formats that Helm and Kubernetes take from Go's libraries. Charts, CEL and the checks all parse them here.

pub mod version;
