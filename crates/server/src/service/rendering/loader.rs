//! The documents that a batch of renders can read, fetched with one query for all of them at each step.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use super::binding::{Attempt, Binding, Fingerprint};
use super::loaded::{Loaded, Unmarked};
use super::pins::{self, Choice, Choices, Index, Pins};
use super::policies::Judges;
use crate::service::cache::parsed::Parsed;
use crate::service::view::View;
use crate::service::view::queries::{Definitions, Document, NumberedRevision, Versions};
use crate::service::{Caller, Result};
use manifestry_engine::chart::Shapes;
use manifestry_engine::model::{Digest, DocumentKey, Kind, Report, Revision, Secrecy, VersionPin};
use manifestry_engine::render::Input;

pub(super) type Numbered = (DocumentKey, u32);

/// What has been looked up so far, with the documents of the write in progress laid over the stored ones.
/// A `None` was looked for and is absent.
#[derive(Default)]
pub(in crate::service) struct Loader {
    current: HashMap<DocumentKey, Option<u32>>,
    revisions: HashMap<Numbered, Option<Arc<Revision>>>,
    definitions: HashMap<String, Option<Arc<Revision>>>,
    versions: HashMap<DocumentKey, Arc<Index>>,
    /// Many applications share a pin, and each is looked up once.
    choices: Choices,
    /// For the generated values that have been looked up.
    next_numbers: HashMap<DocumentKey, u32>,
    /// The CustomResourceDefinitions of the write in progress.
    written_definitions: Vec<Arc<Revision>>,
    written_versions: HashMap<DocumentKey, Vec<Arc<Revision>>>,
    /// What the write in progress deletes, and the versions that it withdraws.
    removed: HashSet<DocumentKey>,
    withdrawn: HashSet<Numbered>,
    pub(super) judges: Option<Result<Arc<Judges>, Report>>,
    /// The documents of the request, and of each the one that becomes current.
    sent: HashMap<Text, Parsed>,
    sent_current: HashMap<DocumentKey, Arc<Input>>,
    /// Of a write. In a dry run, no secret that it may not see gets past the loader.
    caller: Option<Caller>,
    results: Results,
    pub(super) shapes: Arc<Shapes>,
}

/// What has been parsed and rendered, each under all that it depends on, so that no change makes it wrong.
#[derive(Default)]
pub(in crate::service) struct Results {
    inputs: HashMap<Text, Loaded>,
    renders: HashMap<Fingerprint, Arc<OnceLock<Attempt>>>,
}

/// A revision's number and digest, and whether it has been erased.
type Text = (Numbered, Digest, bool);

fn numbered(revision: &Revision) -> Numbered {
    (revision.key.clone(), revision.revision)
}

fn text(revision: &Revision) -> Text {
    (numbered(revision), revision.digest, revision.erased)
}

impl Loader {
    /// Looks everything up afresh, and computes only what `results` lacks.
    pub fn reusing(results: Results, caller: &Caller) -> Loader {
        Loader { results, caller: Some(caller.clone()), ..Loader::default() }
    }

    pub fn into_results(self) -> Results {
        self.results
    }

    /// Takes a document from the request, so that errors in it point at the request's lines.
    pub fn overlay(&mut self, revision: Arc<Revision>, input: Arc<Input>, is_current: bool) {
        if is_current {
            self.sent_current.insert(revision.key.clone(), input.clone());
        }
        self.sent.insert(text(&revision), Ok(input));
        if revision.provides().defines.is_some() {
            self.written_definitions.push(revision.clone());
        }
        if revision.provides().version.is_some() {
            self.written_versions.entry(revision.key.clone()).or_default().push(revision.clone());
        }
        if revision.key.kind == Kind::GeneratedValues {
            self.next_numbers.insert(revision.key.clone(), revision.revision + 1);
        }
        if is_current {
            self.current.insert(revision.key.clone(), Some(revision.revision));
        }
        self.revisions.insert(numbered(&revision), Some(revision));
    }

    /// Like a deletion.
    pub fn remove(&mut self, key: &DocumentKey) {
        self.current.insert(key.clone(), None);
        self.versions.insert(key.clone(), Arc::new(pins::index([])));
        self.removed.insert(key.clone());
    }

    pub fn withdraw(&mut self, version: &Revision) {
        self.withdrawn.insert(numbered(version));
    }

    /// They include those of the write in progress.
    pub(super) fn looked_up(&self, kind: Kind) -> Vec<DocumentKey> {
        self.current.keys().filter(|key| key.kind == kind).cloned().collect()
    }

    pub(super) fn current(&self, key: &DocumentKey) -> Option<&Arc<Revision>> {
        self.revision(key, (*self.current.get(key)?)?)
    }

    pub(super) fn revision(&self, key: &DocumentKey, number: u32) -> Option<&Arc<Revision>> {
        self.revisions.get(&(key.clone(), number))?.as_ref()
    }

    /// Whether the write in progress adds this revision.
    pub fn adds(&self, key: &DocumentKey, number: u32) -> bool {
        self.revision(key, number).is_some_and(|it| it.is_unstored())
    }

    pub(super) fn is_sent(&self, revision: &Revision) -> bool {
        self.sent.contains_key(&text(revision))
    }

    /// The newest revision of each.
    pub(super) fn versions(&self, component: &DocumentKey) -> Option<&Index> {
        self.versions.get(component).map(Arc::as_ref)
    }

    pub(super) fn choice(&self, component: &DocumentKey, pin: &VersionPin) -> &Choice {
        &self.choices[component][pin]
    }

    pub(super) fn next_number(&self, generated_values: &DocumentKey) -> Option<u32> {
        self.next_numbers.get(generated_values).copied()
    }

    /// `None` until the kind has been looked up.
    pub(super) fn definition(&self, kind: &str) -> Option<Option<&Arc<Revision>>> {
        self.definitions.get(kind).map(Option::as_ref)
    }

    pub(super) fn uses_stand_ins(&self, key: &DocumentKey) -> bool {
        self.caller.as_ref().is_some_and(|caller| caller.gets_stand_ins(key))
    }

    /// With stand-ins, if it has any.
    pub(super) fn input(&self, revision: &Revision) -> &Parsed {
        match self.results.inputs.get(&text(revision)) {
            Some(loaded) => loaded.stand_in.as_ref().unwrap_or(&loaded.real),
            None => &self.sent[&text(revision)],
        }
    }

    /// As the render of `subject` reads it.
    pub(super) fn input_for(&self, subject: &DocumentKey, revision: &Revision) -> &Parsed {
        let loaded = self.loaded(revision);
        loaded.stand_in.as_ref().filter(|_| self.uses_stand_ins(subject)).unwrap_or(&loaded.real)
    }

    /// As the record that a plan is compared with reads it. A chart that the request edits keeps its real files there, or
    /// the edit would not show. That render has none of the request's values, so it prints only what its record does.
    pub(super) fn input_for_baseline(&self, subject: &DocumentKey, revision: &Revision) -> &Parsed {
        let is_edited = revision.provides().chart && self.sent_current.contains_key(&revision.key);
        if is_edited { &self.loaded(revision).real } else { self.input_for(subject, revision) }
    }

    pub(super) fn has_stand_in(&self, revision: &Revision) -> bool {
        self.loaded(revision).stand_in.is_some()
    }

    pub(super) fn secrecy(&self, revision: &Revision) -> &Arc<Secrecy> {
        &self.loaded(revision).secrecy
    }

    fn loaded(&self, revision: &Revision) -> &Loaded {
        &self.results.inputs[&text(revision)]
    }

    /// Where the render of `binding` is kept. One that nobody waits for any more still arrives there.
    pub(super) fn slot(&mut self, binding: &Binding) -> Arc<OnceLock<Attempt>> {
        self.results.renders.entry(binding.fingerprint()).or_default().clone()
    }

    pub(super) async fn load_current(&mut self, view: &mut View<'_>, keys: HashSet<DocumentKey>) -> Result<()> {
        let keys = Vec::from_iter(keys.into_iter().filter(|key| !self.current.contains_key(key)));
        let found = view.ask_all(keys.iter().cloned().map(Document).collect()).await?;
        let generated = keys.iter().zip(&found).filter(|(key, _)| key.kind == Kind::GeneratedValues);
        self.next_numbers.extend(generated.map(|(key, state)| (key.clone(), state.next_number())));
        self.current.extend(keys.into_iter().map(|key| (key, None)));
        found.into_iter().filter_map(|state| state.current()).for_each(|revision| self.add_current(revision));
        Ok(())
    }

    pub(super) async fn load_revisions(&mut self, view: &mut View<'_>, wanted: HashSet<Numbered>) -> Result<()> {
        let wanted = Vec::from_iter(wanted.into_iter().filter(|wanted| !self.revisions.contains_key(wanted)));
        let queries = wanted.iter().map(|(key, number)| NumberedRevision(key.clone(), *number)).collect();
        let found = view.ask_all(queries).await?;
        self.revisions.extend(wanted.into_iter().zip(found));
        Ok(())
    }

    /// Choosing among many versions for many pins is real work, so it is done in the queue.
    pub(super) async fn load_choices(&mut self, view: &mut View<'_>, mut wanted: Pins<'_>) -> Result<()> {
        wanted.retain(|key, pins| {
            pins.retain(|pin| self.choices.get(*key).is_none_or(|made| !made.contains_key(*pin)));
            !pins.is_empty()
        });
        let keys = Vec::from_iter(wanted.keys().copied().filter(|key| !self.versions.contains_key(*key)));
        let found = view.ask_all(keys.iter().map(|key| Versions((*key).clone())).collect()).await?;
        let mut found = HashMap::<_, _>::from_iter(keys.into_iter().zip(found));
        let mut work = Vec::new();
        for (key, pins) in wanted {
            let live = found.remove(key).map(|stored| self.with_written(key, stored)).unwrap_or_default();
            work.push((key.clone(), self.versions.get(key).cloned(), live, Vec::from_iter(pins.into_iter().cloned())));
        }
        let chosen = view.compute(work, |(key, versions, live, pins)| {
            let versions = versions.unwrap_or_else(|| Arc::new(pins::index(&live)));
            let choice = |pin: &VersionPin| versions.choose(pin).cloned().ok_or_else(|| versions.explain(&key, pin));
            let choices = Vec::from_iter(pins.into_iter().map(|pin| (choice(&pin), pin)));
            (key, versions, choices)
        });
        for (key, versions, choices) in chosen.await? {
            self.choices.entry(key.clone()).or_default().extend(choices.into_iter().map(|(choice, pin)| (pin, choice)));
            self.versions.insert(key, versions);
        }
        Ok(())
    }

    /// A component's versions as the write in progress leaves them.
    fn with_written(&self, component: &DocumentKey, mut stored: Vec<Arc<Revision>>) -> Vec<Arc<Revision>> {
        let written = self.written_versions.get(component).map_or(&[][..], Vec::as_slice);
        let replaced = HashSet::<_>::from_iter(written.iter().map(|it| it.provides().version_id()));
        stored.retain(|it| !replaced.contains(&it.provides().version_id()) && !self.withdrawn.contains(&numbered(it)));
        stored.extend_from_slice(written);
        stored
    }

    pub(super) async fn load_definitions(&mut self, view: &mut View<'_>, kinds: HashSet<String>) -> Result<()> {
        let kinds = Vec::from_iter(kinds.into_iter().filter(|kind| !self.definitions.contains_key(kind)));
        let found = view.ask_all(kinds.iter().cloned().map(Definitions).collect()).await?;
        let mut chosen = Vec::new();
        for (kind, stored) in kinds.into_iter().zip(found) {
            let written = &self.written_definitions;
            let stored = stored.iter().filter(|stored| written.iter().all(|written| written.key != stored.key));
            let stored = stored.filter(|stored| !self.removed.contains(&stored.key));
            let candidates = stored.chain(written).filter(|revision| revision.defines.as_ref() == Some(&kind));
            // Of two definitions of one kind, the one written last counts.
            let definition = candidates.max_by_key(|revision| revision.seq).cloned();
            chosen.extend(definition.clone());
            self.definitions.insert(kind, definition);
        }
        self.load_inputs(view, chosen).await
    }

    pub(super) async fn load_inputs(&mut self, view: &mut View<'_>, wanted: Vec<Arc<Revision>>) -> Result<()> {
        let (mut seen, known) = (HashSet::new(), &self.results.inputs);
        // Revisions that are not stored yet may share a seq.
        let is_new =
            |revision: &&Revision| seen.insert((revision.seq, revision.digest)) && !known.contains_key(&text(revision));
        let wanted = Vec::from_iter(wanted.iter().map(Arc::as_ref).filter(is_new));
        let (sent, stored): (Vec<_>, Vec<_>) = wanted.into_iter().partition(|it| self.is_sent(it));
        // Before the parsing, which gives the connection back.
        let secrecies = view.secrecy(&[&stored[..], &sent].concat()).await?;
        let mut parsed = view.parse(&stored).await?;
        parsed.extend(sent.iter().map(|revision| self.sent[&text(revision)].clone()));

        let mut unmarked = Vec::new();
        for ((revision, parsed), secrecy) in stored.into_iter().chain(sent).zip(parsed).zip(secrecies) {
            let needs_stand_in = self.uses_stand_ins(&revision.key) && !self.is_sent(revision);
            let (revision, sent) = (revision.clone(), self.sent_current.get(&revision.key).cloned());
            unmarked.push(Unmarked { revision, parsed, secrecy, needs_stand_in, sent });
        }
        let (slow, quick): (Vec<_>, Vec<_>) = unmarked.into_iter().partition(Unmarked::takes_work);
        let finish = |it: Unmarked| (text(&it.revision), it.finish());
        self.results.inputs.extend(quick.into_iter().map(finish));
        self.results.inputs.extend(view.compute(slow, finish).await?);
        Ok(())
    }

    pub fn add_current(&mut self, revision: Arc<Revision>) {
        self.current.insert(revision.key.clone(), Some(revision.revision));
        self.revisions.insert(numbered(&revision), Some(revision));
    }
}
