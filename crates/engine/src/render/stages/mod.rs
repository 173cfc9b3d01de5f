//! The stages of a render, a file or a folder each. `pipeline.rs` runs them in order.

pub mod charts;
pub mod check;
pub mod component;
pub mod kustomization;
pub mod naming;
pub mod patches;
pub mod policy;
pub mod run;
pub mod sources;
pub mod template;
pub mod values;
pub mod workload;
