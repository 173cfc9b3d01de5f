//! From documents to manifests. Nothing here does I/O, and the caller supplies the time and all randomness.
//!
//! ```text
//! render ─▶ kustomize ─▶ tree ─▶ chart ─▶ schema
//!    └────▶ model
//! ```

pub mod chart;
pub mod kustomize;
pub mod model;
pub mod render;
pub mod schema;
pub mod tree;
