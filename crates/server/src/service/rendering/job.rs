//! What to render, and from which revisions.

use std::sync::Arc;

use super::loader::{Loader, Numbered};
use super::pins::Choices;
use super::stand_ins::StandIns;
use super::{Content, Predecessor};
use manifestry_engine::model::{Digest, DocumentKey, Hold, Kind, Record, RecordInput, Reference, Revision, VersionPin};
use manifestry_engine::render::{Input, Rotation};

pub(in crate::service) struct Job {
    /// An application, or with `body` a component.
    pub key: DocumentKey,
    pub basis: Basis,
    /// The request of a direct render.
    pub body: Option<(Digest, Arc<Input>)>,
    /// The custom kinds that it made last time. Knowing them saves rendering twice.
    pub likely_kinds: Vec<String>,
    /// The versions of components that it used last time.
    pub last_versions: Vec<RecordInput>,
    pub keep_tree: bool,
    /// The generated values to make anew.
    pub rotation: Option<Rotation>,
    /// A record whose inputs need no second render. A job that is bound to just those is dropped.
    pub unless: Option<Arc<Record>>,
    /// Read only by a loader that uses them.
    pub stand_ins: StandIns,
    /// The last deliverable record.
    pub previous: Option<Predecessor>,
    /// The objects of a live release, which take the place of the record before.
    pub live: Option<Content>,
    pub judging: Judging,
    /// For a replay, the engine that made the record.
    pub engine: Option<Arc<str>>,
    pub faults: Faults,
}

/// What comes of a render that makes objects, and has errors or hazards.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Faults {
    #[default]
    Refused,
    Recorded,
    /// Its inputs are those of a record that is history only. So is the render, since it may not find the fault again:
    /// a newer check only warns of a record's inputs.
    Inherited,
}

impl Faults {
    fn of(record: &Record) -> Faults {
        if record.history_only { Faults::Inherited } else { Faults::Refused }
    }
}

/// How policies judge a render.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Judging {
    #[default]
    Strictly,
    /// A violation that the record before has too is only a warning.
    Tolerantly,
    Not,
}

pub enum Basis {
    /// The latest revision of everything that is not pinned.
    Current,
    /// Exactly what a record was made from.
    Recorded(Vec<RecordInput>),
    /// The same, but for the latest revisions of its sensitive sets and generated values.
    RecordedWithCurrentSecrets(Vec<RecordInput>),
}

impl Job {
    pub fn current(key: &DocumentKey, last: Option<&Record>) -> Job {
        let inputs = last.iter().flat_map(|last| &last.inputs);
        let last_versions =
            inputs.clone().filter(|it| it.provides().version.is_some() && !it.pinned).cloned().collect();
        let likely_kinds = inputs.filter_map(|input| input.provides().defines.map(String::from)).collect();
        let (body, rotation, unless, stand_ins, previous, judging) = Default::default();
        Job {
            key: key.clone(),
            basis: Basis::Current,
            body,
            likely_kinds,
            last_versions,
            keep_tree: false,
            rotation,
            unless,
            stand_ins,
            previous,
            live: None,
            judging,
            engine: None,
            faults: Faults::Refused,
        }
    }

    pub fn recorded(record: &Record) -> Job {
        let (basis, engine) = (Basis::Recorded(record.inputs.clone()), Some(record.engine.as_str().into()));
        Job { basis, engine, judging: Judging::Not, faults: Faults::of(record), ..Job::current(&record.key, None) }
    }

    pub fn held(record: &Record, hold: &Hold) -> Job {
        Job::again(record, hold.secrets, Judging::Tolerantly)
    }

    /// From a record's sources, under today's policies.
    pub fn again(record: &Record, with_its_secrets: bool, judging: Judging) -> Job {
        let basis = if with_its_secrets { Basis::Recorded } else { Basis::RecordedWithCurrentSecrets };
        Job {
            basis: basis(record.sources_and_judges().0.to_vec()),
            judging,
            faults: Faults::of(record),
            ..Job::current(&record.key, None)
        }
    }

    pub fn recording_faults(self, records: bool) -> Job {
        if records && self.faults == Faults::Refused { Job { faults: Faults::Recorded, ..self } } else { self }
    }

    pub fn after(self, last: Option<&Predecessor>) -> Job {
        let previous = last.and_then(Predecessor::deliverable);
        Job {
            stand_ins: previous.or(last).map(|it| it.stand_ins.clone()).unwrap_or_default(),
            previous: previous.cloned(),
            ..self
        }
    }

    pub(super) fn recorded_inputs(&self) -> Option<&[RecordInput]> {
        match &self.basis {
            Basis::Current => None,
            Basis::Recorded(inputs) | Basis::RecordedWithCurrentSecrets(inputs) => Some(inputs),
        }
    }

    pub(super) fn recorded_revisions(&self) -> impl Iterator<Item = Numbered> {
        self.recorded_inputs().unwrap_or_default().iter().filter_map(RecordInput::stored)
    }

    pub(super) fn needs_current(&self, key: &DocumentKey) -> bool {
        match self.basis {
            Basis::Current => true,
            Basis::Recorded(_) => false,
            // A sensitive set serves only its own namespace.
            Basis::RecordedWithCurrentSecrets(_) => {
                matches!(key.kind, Kind::ParameterSet | Kind::GeneratedValues) && key.namespace == self.key.namespace
            }
        }
    }

    pub(super) fn own_revision<'c>(&self, loader: &'c Loader) -> Option<&'c Arc<Revision>> {
        match self.recorded_inputs() {
            None => loader.current(&self.key),
            Some(inputs) => loader.revision(&self.key, inputs.first()?.revision?),
        }
    }

    /// The generated values that its charts start from.
    pub(super) fn generated_values<'c>(&self, loader: &'c Loader) -> Option<&'c Arc<Revision>> {
        let key = self.key.generated_values();
        match &self.basis {
            Basis::Recorded(inputs) => loader.revision(&key, inputs.iter().find(|it| it.names(&key))?.revision?),
            _ => loader.current(&key),
        }
    }

    /// The revision that a reference means in this job, if there is one.
    pub(super) fn choose<'c>(
        &self,
        (reference, version): (&Reference, Option<&VersionPin>),
        choices: &'c Choices,
        loader: &'c Loader,
    ) -> Option<&'c Arc<Revision>> {
        match version {
            Some(pin) => choices.get(&reference.key)?.get(pin)?.as_ref().ok(),
            None => self.choose_by_number(reference, loader),
        }
    }

    fn choose_by_number<'c>(&self, reference: &Reference, loader: &'c Loader) -> Option<&'c Arc<Revision>> {
        let key = &reference.key;
        let Some(inputs) = self.recorded_inputs() else {
            let current = loader.current(key)?;
            return reference.revision.map_or(Some(current), |number| loader.revision(key, number));
        };
        // A pin that was absent stays so, even where another reference followed the document to that revision.
        let is_meant = |input: &&RecordInput| match reference.revision {
            Some(number) => input.names(key) && input.pinned && input.revision == Some(number),
            None => input.names(key) && !input.pinned,
        };
        let recorded = inputs.iter().filter(is_meant).find_map(|input| loader.revision(key, input.revision?));
        // The secrets of prerendered objects are whole fields, which fit no other revision of those.
        let is_prerendered = || {
            let own = self.own_revision(loader).map(|own| loader.input_for(&self.key, own));
            own.is_some_and(|own| own.as_ref().is_ok_and(|input| input.prerendered().is_some()))
        };
        if reference.revision.is_some() || !self.needs_current(key) || is_prerendered() {
            return recorded;
        }
        let current = loader.current(key);
        if [recorded, current].iter().flatten().any(|revision| revision.sensitive) { current } else { recorded }
    }
}
