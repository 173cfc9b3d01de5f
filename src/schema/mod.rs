//! What type a place has, and what follows from it: defaults, normalization and validation.

mod catalog;
pub mod convert;
pub mod crd;
mod guide;
pub mod kubernetes;
pub mod values;

pub use catalog::{Catalog, ObjectType};
pub use crd::Crd;
