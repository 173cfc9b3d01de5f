//! Kustomizations, built on our own tree so that every field keeps its origin and its secrecy.
//!
//! ```text
//! Tree ─ gather (files, bases, generate, patch, transform) ─▶ Set ─ finish (hashes, references, vars, order) ─▶ objects
//! ```
//!
//! kustomize 5.8.1 is the oracle, faults included, since repositories rely on its bytes.

mod bases;
mod builder;
mod config;
mod context;
mod dialect;
mod fields;
mod files;
mod finish;
mod gather;
mod generate;
mod kustomization;
mod objects;
mod options;
mod patch;
mod plugins;
mod print;
mod secrecy;
mod tracking;
mod transform;

use context::Context;
use fields::{Fields, text_of};

pub use builder::{Build, Builder, Failure, RunChart};
pub use kustomization::FILE_NAMES;
pub use objects::{Id, as_printed};
pub use options::{Options, Order, Overlay};
pub use print::{print, print_object};
pub(crate) use secrecy::may_hold_secret;
