//! What a Kubernetes API server knows without any CRD: its kinds, their types, and the rules it holds them to.
//!
//! All of it is embedded as text and read on first use, so a render needs no cluster and pays only for the types that
//! it meets.

pub mod formats;
mod kinds;
pub mod quantity;
mod release;
pub mod rules;
mod types;

pub use kinds::{Kind, group_of};
pub use release::{Release, how_to_choose};
pub use types::{Field, Struct, Type};
