//! What type a place has, and what follows from it: defaults, normalization and validation.
//!
//! Values, built-in kinds and custom kinds have a folder each, since their three schema languages look alike but
//! default, prune and refuse by different rules.

mod catalog;
pub mod convert;
pub mod crd;
mod guide;
pub mod kubernetes;
pub mod values;

pub use catalog::{Catalog, ObjectType};
pub use crd::Crd;
