//! What holds keep from their applications, which a writer must hear of: its documents are stored, and do not run.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::commit::operation::Draft;
use super::propagate::Change;
use super::prune::Removal;
use crate::service::Result;
use crate::service::auth::masking::application_name;
use crate::service::view::queries::LastRecord;
use manifestry_engine::model::{Diagnostic, DocumentKey, Hold, HoldReason, Record, RecordInput};
use manifestry_value::Code;

/// A held application that a request concerns.
pub(super) struct Held {
    pub hold: Hold,
    /// Whether `force` has just placed the hold, which is then what the writer asked for.
    pub is_new: bool,
    /// Whether the request changes a document that it uses.
    pub is_changed: bool,
}

/// A held application that would read one of the request's documents at another revision than it does.
pub(super) struct KeptBack {
    pub application: DocumentKey,
    /// Whether this request made that change and met the hold, rather than sending again what already waits.
    pub is_blocked: bool,
}

impl Draft<'_> {
    pub(super) async fn kept_back(
        &mut self,
        holds: &BTreeMap<DocumentKey, Held>,
        changes: &[Change],
        removals: &[Removal],
    ) -> Result<Vec<KeptBack>> {
        if holds.is_empty() {
            return Ok(Vec::new());
        }
        let last = self.view.ask_all(holds.keys().cloned().map(LastRecord).collect()).await?;
        let last = Vec::from_iter(last.iter().flatten().map(Arc::as_ref));
        let current = self.loader.current_inputs(&mut self.view, &last).await?;
        let changes = HashMap::<_, _>::from_iter(changes.iter().map(|it| (&it.after.key, it)));
        let pruned = HashSet::<_>::from_iter(removals.iter().map(|it| &it.revision.key));

        // It adds the revision, goes back to it, or prunes the version that a range had preferred.
        let is_made_now = |(key, number): &(DocumentKey, u32)| {
            let Change { before, after, .. } = changes[key];
            self.loader.adds(key, *number)
                || after.revision == *number && before.as_ref().is_none_or(|it| it.revision != *number)
                || pruned.contains(key)
        };
        let mut kept = Vec::new();
        for (record, now) in last.into_iter().zip(current) {
            let Held { hold, is_new, is_changed } = &holds[&record.key];
            let is_held = |key: &DocumentKey| hold.secrets || !self.loader.is_sensitive(key);
            let is_made = match now {
                Some(now) => {
                    let mut waiting = Vec::from_iter(self.not_in(record, &now).filter_map(RecordInput::stored));
                    waiting.retain(|(key, _)| changes.contains_key(key) && is_held(key));
                    (!waiting.is_empty()).then(|| waiting.iter().any(is_made_now))
                }
                // Its documents cannot be read, so anything may wait.
                None => Some(*is_changed),
            };
            kept.extend(is_made.map(|it| KeptBack { application: record.key.clone(), is_blocked: it && !is_new }));
        }
        Ok(kept)
    }

    /// The inputs whose content the record lacks. A revert brings the same content under another number.
    fn not_in<'a>(&self, record: &'a Record, inputs: &'a [RecordInput]) -> impl Iterator<Item = &'a RecordInput> {
        // A digest would let whoever plans test a guess at a secret.
        let is_planning = self.caller.is_planning();
        let content = move |it: &'a RecordInput| (&it.name, it.digest, it.revision.filter(|_| is_planning));
        let had = HashSet::<_>::from_iter(record.inputs.iter().map(content));
        inputs.iter().filter(move |it| !had.contains(&content(it)))
    }
}

/// One for each. It is known if nothing of the request waits behind that hold.
pub(super) fn held_warnings(holds: &BTreeMap<DocumentKey, Held>, kept_back: &[KeptBack]) -> Vec<Diagnostic> {
    let waiting = HashSet::<_>::from_iter(kept_back.iter().map(|it| &it.application));
    let warning = |(key, held): (&DocumentKey, &Held)| Diagnostic {
        known: !held.is_new && !waiting.contains(key),
        ..held_warning(key, &held.hold)
    };
    holds.iter().map(warning).collect()
}

fn held_warning(application: &DocumentKey, hold: &Hold) -> Diagnostic {
    let name = application_name(application);
    let cause = match hold.reason {
        HoldReason::Rollback => "a rollback",
        HoldReason::Force => "a forced write",
    };
    let follows = if hold.secrets { "follow no document" } else { "follow only its sensitive sets" };
    let message = format!(
        "{name} is held on the inputs of record {} by {cause}; its manifests {follows} until it is released",
        hold.record
    );
    Diagnostic { application: Some(name), ..Diagnostic::new(Code::Held, message) }
}
