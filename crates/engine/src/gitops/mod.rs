//! A GitOps repository as Argo CD and Flux see it: from its roots to every application, rendered and checked.
//!
//! An object such as an `Application` is *planned* into a recipe, which is cheap, and the recipe is *built* into objects,
//! which is not. A plan has a fingerprint of all that it looked at, so nothing is built twice. Each folder uses only
//! those to its right.
//!
//! ```text
//! walk ─▶ argo, flux, build ─▶ plan ─▶ files ─▶ shared
//! ```

mod argo;
mod build;
mod files;
mod flux;
mod outcome;
mod plan;
mod repository;
mod shared;
mod walk;

pub use build::Seeded;
pub use outcome::{Application, ChartUse, Checkout, OneThread, Options, State, Walk, Workers};
pub use repository::{Cluster, Mirror, Repository};
pub use shared::address;
pub use walk::{walk, walk_changes, walk_to};
