//! An application's generated values, as a render reads them and as it leaves them.
//!
//! A record names the revision that its render left, and not the one that it read. So a replay makes nothing new.

use std::sync::Arc;

use super::binding::Found;
use super::{Job, Loader};
use crate::store::blobs::Blob;
use manifestry_engine::model::{Action, DocumentKey, RecordInput, Report, Revision};
use manifestry_engine::render::{Rotation, State};
use manifestry_value::{Code, Fault};

pub(super) struct Generated {
    key: DocumentKey,
    stored: Option<Found>,
    /// Nothing in a job that only repeats a record.
    next_number: Option<u32>,
    pub rotation: Option<Rotation>,
    /// Whether the write in progress brings the stored ones.
    pub is_restored: bool,
}

/// A revision that is to be stored before the record that names it.
#[derive(Clone)]
pub(in crate::service) struct NewValues {
    pub revision: Revision,
    pub text: Blob,
    pub action: Action,
}

impl Generated {
    pub fn of(job: &Job, loader: &Loader) -> Result<Generated, Report> {
        let key = job.key.generated_values();
        if job.key.is_named_as_direct() && job.recorded_inputs().is_none() {
            let message = "an application of a chart cannot have a name that ends in `.direct`, since a component's \
                direct renders keep their generated values under that name; rename it";
            return Err(Fault::new(Code::InvalidDocument, message).into());
        }
        let found = |revision: &Arc<Revision>| {
            loader.input_for(&job.key, revision).clone().map(|input| (revision.clone(), input))
        };
        Ok(Generated {
            stored: job.generated_values(loader).map(found).transpose()?,
            next_number: loader.next_number(&key).filter(|_| job.needs_current(&key)),
            rotation: job.rotation.clone(),
            is_restored: job.generated_values(loader).is_some_and(|revision| revision.is_unstored()),
            key,
        })
    }

    pub fn state(&self) -> Option<&State> {
        self.stored.as_ref()?.1.generated_values()
    }

    pub fn input(&self) -> Option<RecordInput> {
        self.stored.as_ref().map(|(revision, _)| RecordInput::present(revision, false))
    }

    /// The text to store, if a render left other values than it read.
    pub fn text_of(&self, left: &State) -> Option<Blob> {
        let is_same = self.state().map_or(left.is_empty(), |stored| stored == left);
        (!is_same).then(|| Blob::pack(left.to_text(&self.key).as_bytes()))
    }

    pub fn next(&self, text: &Blob) -> Option<NewValues> {
        let revision = Revision { sensitive: true, ..Revision::unstored(&self.key, self.next_number?, text.digest) };
        let action = if self.stored.is_some() { Action::DocumentUpdated } else { Action::DocumentCreated };
        Some(NewValues { revision, text: text.clone(), action })
    }
}
