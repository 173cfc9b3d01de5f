//! The objects of a build: what identifies one, the set that holds them, their scalars, and paths to their fields.

mod children;
mod id;
mod links;
mod lists;
pub mod ranks;
mod resource;
mod scalars;
mod set;
mod specs;

pub use children::{child, child_mut, children, with_changes};
pub use id::{Gvk, Id, Scopes};
pub use links::{Links, link_of, linked, unlink};
pub use lists::{check_identity, resources_of};
pub use ranks::rank;
pub use resource::{Resource, metadata_mut, put, put_entry};
pub use scalars::{Resolved, as_printed, generated, is_loose, is_string, printed_text, read, written};
pub use set::Set;
pub use specs::{Create, FieldSpec};
