//! From documents to manifests. Nothing here does I/O, and the caller supplies the time and all randomness.
//!
//! ```text
//! gitops ─▶ render ─▶ kustomize ─▶ tree ─▶ chart ─▶ schema
//!              └────▶ model
//! identity ─▶ schema, model
//! ```

pub mod chart;
pub mod gitops;
pub mod identity;
pub mod kustomize;
pub mod model;
pub mod render;
pub mod review;
pub mod schema;
pub mod tree;
