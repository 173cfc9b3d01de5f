//! What a write adds to the history, numbered and chained once its plan is known to hold.

use uuid::Uuid;

use crate::service::Result;
use crate::service::rendering::{NewValues, Rendered};
use crate::store::blobs;
use crate::store::{Connection, Journal, dependencies, documents, holds, records, revisions, secret_paths};
use manifestry_engine::model::{DocumentKey, Hold, Kind, Record, Revision};
use manifestry_engine::render::ENGINE;
use manifestry_value::Code;

pub(in crate::service) struct Entries {
    pub journal: Journal,
    /// New records that depend on other documents than their predecessors did.
    relinked: Vec<Record>,
    /// Deleted applications.
    unlinked: Vec<DocumentKey>,
}

impl Entries {
    pub fn new(journal: Journal) -> Entries {
        Entries { journal, relinked: Vec::new(), unlinked: Vec::new() }
    }

    /// An application's `hold` ends with it.
    pub fn delete(&mut self, current: &Revision, hold: Option<&Hold>) {
        hold.inspect(|hold| holds::release(&mut self.journal, &current.key, hold));
        documents::delete(&mut self.journal, current);
        if current.key.kind == Kind::Application {
            self.unlinked.push(current.key.clone());
        }
    }

    /// Notes in the audit log that the write let these hazards through.
    pub fn accept(&mut self, accepted: impl IntoIterator<Item = (DocumentKey, Code)>) {
        accepted.into_iter().for_each(|(application, code)| records::accept(&mut self.journal, &application, code));
    }

    /// Adds the record that follows `last`.
    pub fn record(&mut self, rendered: &Rendered, last: Option<&Record>) -> Record {
        if let Some(NewValues { revision, text, action }) = &rendered.new_values {
            revisions::add(&mut self.journal, revision, *action);
            blobs::add(&mut self.journal, text.clone());
        }
        let record = Record {
            id: Uuid::now_v7(),
            seq: self.journal.next_seq(),
            key: rendered.subject.key.clone(),
            number: last.map_or(1, |last| last.number + 1),
            created_at: self.journal.at(),
            attribution: self.journal.attribution().clone(),
            inputs: rendered.inputs.clone(),
            digest: rendered.content.manifests.digest,
            shown_digest: None,
            changed: last.is_none_or(|last| last.digest != rendered.content.manifests.digest),
            history_only: rendered.is_history_only,
            delivered: rendered.follows.filter(|_| rendered.is_history_only),
            labels: rendered.subject.labels.clone(),
            engine: ENGINE.to_string(),
            erased: false,
            details: rendered.content.details.digest,
        };
        records::add(&mut self.journal, &record);
        secret_paths::add(&mut self.journal, &rendered.secret_paths);

        let stored = last.filter(|last| !last.erased).map(|last| [last.digest, last.details]);
        for blob in [&rendered.content.manifests, &rendered.content.details] {
            if !stored.is_some_and(|stored| stored.contains(&blob.digest)) {
                blobs::add(&mut self.journal, blob.clone());
            }
        }
        // A deletion drops an application's dependencies, and what follows one is always a new revision.
        let same_revision = last.filter(|last| last.inputs.first() == record.inputs.first());
        let linked = same_revision.is_some_and(|last| dependencies::of(last) == dependencies::of(&record));
        if record.key.kind == Kind::Application && !linked {
            self.relinked.push(record.clone());
        }
        record
    }

    /// Like [`Entries::record`], but gives `last` again if nothing is new.
    pub fn record_if_new(&mut self, rendered: &Rendered, last: Option<&Record>) -> Record {
        match last.filter(|last| rendered.repeats(last)) {
            Some(last) => last.clone(),
            None => self.record(rendered, last),
        }
    }

    pub async fn save(self, db: &mut Connection) -> Result<()> {
        self.journal.save(db).await?;
        dependencies::remove(db, &Vec::from_iter(&self.unlinked)).await?;
        Ok(dependencies::replace(db, &Vec::from_iter(&self.relinked)).await?)
    }
}
