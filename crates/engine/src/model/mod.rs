//! Documents, names, records and diagnostics, as types that are valid once built.
//!
//! The engine and the store both use them, and so need not know each other. Input is checked where a type is made,
//! and nowhere after.

mod access;
mod diagnostic;
mod digest;
mod documents;
mod history;
mod known;
mod name;
mod selector;
mod time;

pub use access::token::{Grant, NamespacePattern, Permission, Token};
pub use access::webhook::Webhook;
pub use diagnostic::{Conversion, Diagnostic, Location, Report};
pub use digest::Digest;
pub use documents::application::{Application, Checks, Waiver};
pub use documents::bundle;
pub use documents::component::{Component, Parameter};
pub use documents::document::identify;
pub use documents::document::{Document, Spec};
pub use documents::edits::{Assignment, Patch, Target, Written};
pub(crate) use documents::fields::Fields;
pub use documents::file_list::FileList;
pub use documents::input::{ReadOptions, read_documents, read_tree, read_trees};
pub use documents::input::{parse_document, read_layers};
pub use documents::instance::{Hooks, Instance};
pub use documents::misplaced::misplaced_sensitive;
pub use documents::prerendered::{Commit, Finding, Prerendered, Provenance, Spot};
pub use documents::provides::Provides;
pub use documents::repository::Repository;
pub use documents::secrecy::{Secrecy, Slot, can_be_secret, lines_of, span_of, stand_in};
pub use documents::source::ValueSource;
pub use documents::value_paths::{PathId, each_value, embedded};
pub use documents::version_index::VersionIndex;
pub use documents::version_pin::VersionPin;
pub use history::acceptance::Acceptance;
pub use history::credit::{Byline, ChangedBy, Placement, SetBy};
pub use history::event::{Action, Attested, Attribution, Checkpoint, Claims, Event, Subject};
pub use history::record::GeneratedField;
pub use history::record::{Details, Fetch, Hold, HoldReason, Record, RecordInput, Superseded};
pub use history::revision::Revision;
pub use known::{mark_known, mark_known_warnings};
pub use name::{DocumentKey, GroupKind, InvalidName, Kind, Name, ObjectId, Reference};
pub use selector::{LabelSelector, Labels};
pub use time::Time;
