//! Documents, names, records and diagnostics, as types that are valid once built.
//!
//! The engine and the store both use them, and so need not know each other. Input is checked where a type is made,
//! and nowhere after.

mod application;
pub mod bundle;
mod component;
mod diagnostic;
mod digest;
mod document;
mod event;
mod fields;
mod file_list;
mod input;
mod name;
mod provides;
mod record;
mod revision;
mod selector;
mod settings;
mod source;
mod time;
mod token;
mod version_pin;
mod webhook;

pub use application::{Application, Assignment, Checks, Instance, Patch, Target, Written};
pub use component::{Component, Parameter};
pub use diagnostic::{Conversion, Diagnostic, Location, Report};
pub use digest::Digest;
pub(crate) use document::identify;
pub use document::{Document, Spec};
pub use event::{Action, Attribution, Checkpoint, Claims, Event, Subject};
pub(crate) use file_list::FileList;
pub use input::{ReadOptions, read_documents, read_tree, read_trees};
pub(crate) use input::{parse_document, read_layers};
pub use name::{DocumentKey, GroupKind, InvalidName, Kind, Name, ObjectId, Reference};
pub(crate) use provides::Provides;
pub(crate) use record::GeneratedField;
pub use record::{Details, Fetch, Hold, HoldReason, Record, RecordInput};
pub use revision::{Labels, Revision};
pub use selector::LabelSelector;
pub(crate) use settings::{Hooks, InstanceSettings, Settings, Waiver};
pub use source::ValueSource;
pub use time::Time;
pub use token::{Grant, NamespacePattern, Permission, Token};
pub(crate) use version_pin::VersionPin;
pub use webhook::Webhook;
