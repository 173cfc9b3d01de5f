//! What a Kubernetes API server knows without any CRD: its kinds, their types, and the rules it holds them to.

pub mod formats;
mod kinds;
pub mod quantity;
pub mod rules;
mod types;

pub use kinds::{Kind, VERSION, group_of};
pub use types::{Field, Struct, Type};
