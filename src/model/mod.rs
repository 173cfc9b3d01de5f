//! Documents, names, records and diagnostics, as types that are valid once built.

mod application;
mod component;
mod diagnostic;
mod document;
mod fields;
mod input;
mod name;
mod source;

pub use application::{Application, Assignment, Checks, Instance, Patch, Target, Written};
pub use component::{Component, Parameter};
pub use diagnostic::{Conversion, Diagnostic, Location, Report};
pub use document::{Document, Spec};
pub use input::{ReadOptions, read_documents, read_tree, read_trees};
pub use name::{DocumentKey, GroupKind, InvalidName, Kind, Name, ObjectId, Reference};
pub use source::ValueSource;
