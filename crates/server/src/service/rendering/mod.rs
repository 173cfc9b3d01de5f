//! Renders stored documents, any number at once, with a number of queries that does not grow with theirs.
//!
//! The engine is pure and cannot ask the store, so each job is first bound to the revisions that it reads. Writes,
//! replays and `explain` all come through here, and so cannot disagree on what a record was made from.

mod batch;
mod binding;
mod content;
mod generated;
mod job;
mod known_warnings;
mod live;
mod loaded;
mod loader;
mod pins;
mod policies;
mod predecessor;
mod remasking;
mod republished;
mod stand_ins;

use std::collections::HashSet;
use std::sync::Arc;

pub(super) use batch::Batch;
pub(super) use binding::definition_name;
pub(super) use content::{Content, StoredDetails};
pub(super) use generated::NewValues;
pub(super) use job::{Job, Judging};
pub(super) use loader::{Loader, Results};
pub(super) use pins::index as index_versions;
pub(super) use predecessor::{Known, Predecessor};

use super::Result;
use manifestry_engine::model::{Diagnostic, DocumentKey, PathId, Record, RecordInput, Revision};
use manifestry_engine::render::{self, Input, Manifests, State, Transition};
use manifestry_value::Cause;

/// A successful render, ready to be recorded.
pub(super) struct Rendered {
    pub subject: Arc<Revision>,
    pub inputs: Vec<RecordInput>,
    pub content: Content,
    pub warnings: Vec<Diagnostic>,
    /// Why it is history only.
    pub faults: Vec<Diagnostic>,
    pub is_history_only: bool,
    /// Whether a hazard makes it history only, and does not refuse its write.
    pub records_faults: bool,
    /// The number of the last deliverable record.
    pub follows: Option<u32>,
    /// Those that one render can find by itself.
    pub hazards: Vec<Diagnostic>,
    pub transition: Arc<Transition>,
    /// The live release that it was compared with.
    pub live: Option<Content>,
    pub application: Arc<Input>,
    /// They are among `inputs`.
    pub new_values: Option<NewValues>,
    /// Where its documents have values that reach a Secret, and that were not known to be secret.
    pub secret_paths: Vec<(DocumentKey, PathId)>,
    /// Only if the job asked for it.
    pub tree: Option<Manifests>,
    /// False if a stand-in made it break off, so that it has no manifests.
    pub is_whole: bool,
    /// What its charts generated, if that stands in for the stored values.
    generated: Arc<State>,
    /// The errors that were put down to stand-ins.
    suppressed: Arc<HashSet<Cause>>,
}

impl Rendered {
    pub fn repeats(&self, record: &Record) -> bool {
        self.content.manifests.digest == record.digest
            && self.inputs == record.inputs
            && self.is_history_only == record.history_only
            && !record.erased
    }

    /// Marks the warnings and faults that the record with this content has too.
    pub fn mark_known(&mut self, before: &Content) {
        known_warnings::mark(&mut self.warnings, &mut self.faults, before);
    }
}

/// The request of a direct render, as the application that it stands for.
pub(super) fn read_body(component: &DocumentKey, body: &[u8], is_recorded: bool) -> Result<Input> {
    Ok(render::direct(component, body, is_recorded)?)
}
