//! A job with every reference tied to a revision: all that the engine needs, and all that the record names.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexSet;

use super::generated::Generated;
use super::job::Faults;
use super::known_warnings;
use super::loader::Loader;
use super::pins::{self, Choices};
use super::policies::Judges;
use super::stand_ins::{self, StandIns};
use super::{Content, Job, Judging, Known, Rendered};
use crate::service::Result;
use crate::service::error::failure;
use crate::service::view::View;
use crate::store::blobs::Blob;
use manifestry_engine::chart::Shapes;
use manifestry_engine::model::Digest;
use manifestry_engine::model::{
    Diagnostic, DocumentKey, GroupKind, PathId, Record, RecordInput, Reference, Report, Revision, Secrecy, VersionPin,
};
use manifestry_engine::render::{self, Context, Input, Library, Manifests, Options, State, System, Transition};
use manifestry_value::{Cause, Code, Suppression};

pub(super) type Found = (Arc<Revision>, Arc<Input>);

pub(super) struct Binding {
    subject: Arc<Revision>,
    application: Arc<Input>,
    documents: HashMap<(DocumentKey, Option<u32>), Arc<Input>>,
    choices: Choices,
    /// The revisions that were chosen.
    versions: HashMap<(DocumentKey, u32), Arc<Input>>,
    inputs: Vec<RecordInput>,
    /// If it has a chart.
    generated: Option<Generated>,
    /// By `Kind.group`. A `None` was looked for and is absent.
    definitions: BTreeMap<String, Option<Found>>,
    /// Whether it may read definitions beyond those it has.
    follows_definitions: bool,
    /// Whether the record before was made from the same documents.
    is_repeated: bool,
    keep_tree: bool,
    stand_ins: Option<StandIns>,
    /// Whether the record before does not render with stand-ins.
    follows_unknown: bool,
    /// The digests of its sensitive sets, and of whatever else has stand-ins.
    sensitive: Vec<Digest>,
    /// Its documents that are not sensitive, each with what is known to be secret in it.
    ordinary: Vec<(Arc<Input>, Arc<Secrecy>)>,
    judging: Judging,
    engine: Option<Arc<str>>,
    judges: Arc<Judges>,
    faults: Faults,
    /// The number of the last deliverable record.
    follows: Option<u32>,
    /// The content of that record.
    pub previous: Option<Content>,
    /// Whether that is a live release.
    pub is_live: bool,
}

/// Two bindings with the same one render alike, just as a record replays from its inputs.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Fingerprint {
    pub inputs: Vec<RecordInput>,
    judges: (Judging, Arc<[RecordInput]>),
    previous: Option<([Digest; 2], bool)>,
    engine: Option<Arc<str>>,
    faults: Faults,
    /// Whether it keeps its tree, follows a record's inputs, and is what a plan is compared with.
    ways: [bool; 3],
}

pub(super) struct Attempt {
    pub custom_kinds: Vec<String>,
    /// With an output, its errors are the record's faults.
    report: Report,
    output: Option<(Content, Option<Manifests>)>,
    /// The text of its generated values, if they have changed.
    new_values: Option<Blob>,
    is_whole: bool,
    secret_paths: Vec<(DocumentKey, PathId)>,
    judged_by: Vec<DocumentKey>,
    transition: Arc<Transition>,
    /// Kept only of a render with stand-ins.
    generated: Arc<State>,
    suppressed: Arc<HashSet<Cause>>,
}

pub(super) async fn bind_all(
    view: &mut View<'_>,
    loader: &mut Loader,
    jobs: &[Job],
) -> Result<Vec<Result<Binding, Report>>> {
    // The applications themselves, and whatever is already known to be needed.
    let following = || jobs.iter().filter(|job| job.recorded_inputs().is_none());
    loader.load_current(view, following().map(|job| job.key.clone()).collect()).await?;
    loader.load_revisions(view, jobs.iter().flat_map(Job::recorded_revisions).collect()).await?;
    let subjects = jobs.iter().filter_map(|job| job.own_revision(loader).cloned()).collect();
    loader.load_inputs(view, subjects).await?;
    loader.load_definitions(view, following().flat_map(|job| job.likely_kinds.clone()).collect()).await?;

    // What they refer to.
    let applications = Vec::from_iter(jobs.iter().map(|job| application(job, loader)));
    let parsed = || jobs.iter().zip(&applications).filter_map(|(job, it)| Some((job, &*it.as_ref().ok()?.1)));
    let (mut keys, mut numbered) = (HashSet::new(), HashSet::new());
    for (job, application) in parsed() {
        for (reference, version) in application.references() {
            keys.extend((version.is_none() && job.needs_current(&reference.key)).then(|| reference.key.clone()));
            numbered.extend(reference.revision.map(|number| (reference.key.clone(), number)));
        }
    }
    loader.load_current(view, keys).await?;
    loader.load_revisions(view, numbered).await?;
    let pins = pins::of(parsed().filter(|(job, _)| job.recorded_inputs().is_none()).map(|(_, it)| it));
    loader.load_choices(view, pins).await?;
    let (mut choices, mut chosen, mut with_charts) = (Vec::new(), Vec::new(), Vec::new());
    for (job, application) in jobs.iter().zip(&applications) {
        let application = application.as_ref().ok().map(|(_, input)| &**input);
        let made = application.map(|it| job.choose_versions(it, loader)).unwrap_or_default();
        for revision in
            application.into_iter().flat_map(Input::references).filter_map(|it| job.choose(it, &made, loader))
        {
            with_charts.extend(revision.provides().chart.then_some(job));
            chosen.push(revision.clone());
        }
        choices.push(made);
    }
    let generated =
        with_charts.iter().filter_map(|job| Some(job.key.generated_values()).filter(|it| job.needs_current(it)));
    loader.load_current(view, generated.collect()).await?;
    chosen.extend(with_charts.iter().filter_map(|job| job.generated_values(loader)).cloned());
    chosen.extend(jobs.iter().flat_map(|job| recorded_definitions(job, loader)).cloned());
    loader.load_inputs(view, chosen).await?;

    let is_judged = |job: &Job| job.judging != Judging::Not;
    let judges = if jobs.iter().any(is_judged) { loader.judges(view).await? } else { Ok(Arc::default()) };
    let bind = |((job, application), choices): ((&Job, Result<_, Report>), _)| {
        Binding::new(job, application?, choices, if is_judged(job) { judges.clone()? } else { Arc::default() }, loader)
    };
    Ok(jobs.iter().zip(applications).zip(choices).map(bind).collect())
}

fn application(job: &Job, loader: &Loader) -> Result<Found, Report> {
    let absent = || failure(Diagnostic::new(Code::NotFound, format!("there is no {}", job.key)));
    let subject = job.own_revision(loader).ok_or_else(absent)?;
    let own = loader.input_for(&job.key, subject).clone()?;
    Ok((subject.clone(), job.body.as_ref().map_or(own, |(_, body)| body.clone())))
}

fn recorded_definitions<'c>(job: &Job, loader: &'c Loader) -> impl Iterator<Item = &'c Arc<Revision>> {
    let revisions = job.recorded_revisions().filter_map(|(key, number)| loader.revision(&key, number));
    revisions.filter(|revision| revision.provides().defines.is_some())
}

impl Binding {
    fn new(
        job: &Job,
        (subject, application): Found,
        choices: Choices,
        judges: Arc<Judges>,
        loader: &Loader,
    ) -> Result<Binding, Report> {
        // A direct render that pins its component is of that revision, and reads nothing of the latest.
        let pin = application.references().find(|(it, _)| it.key == job.key);
        let subject = pin.and_then(|pin| job.choose(pin, &choices, loader)).cloned().unwrap_or(subject);
        let is_pinned = pin.is_some_and(|(it, _)| it.revision == Some(subject.revision));
        let mut inputs = IndexSet::from([RecordInput::present(&subject, is_pinned)]);
        inputs.extend(job.body.as_ref().map(|(digest, _)| RecordInput::body(&job.key, *digest)));
        // Versions go last, so that of a component's inputs the first is the one that a plain reference followed.
        let (plain, versioned): (Vec<_>, Vec<_>) = application.references().partition(|(_, pin)| pin.is_none());
        let (mut documents, mut versions, mut read) = (HashMap::new(), HashMap::new(), vec![subject.clone()]);
        for (reference, pin) in plain.into_iter().chain(versioned) {
            let (key, revision) = (&reference.key, job.choose((reference, pin), &choices, loader));
            let present = |revision: &Arc<Revision>| RecordInput::present(revision, reference.revision.is_some());
            let is_new = inputs.insert(revision.map_or_else(|| RecordInput::absent(key), present));
            read.extend(revision.filter(|_| is_new).cloned());
            let input_for = if job.stand_ins.is_baseline() { Loader::input_for_baseline } else { Loader::input_for };
            let input = revision.map(|revision| input_for(loader, &job.key, revision).clone()).transpose()?;
            match pin {
                Some(_) => versions.extend(revision.map(|it| (key.clone(), it.revision)).zip(input)),
                None => documents.extend(input.map(|input| ((key.clone(), reference.revision), input))),
            }
        }
        let has_chart = inputs.iter().any(|input| input.provides().chart);
        let sensitive = read.iter().filter(|it| it.sensitive || loader.has_stand_in(it)).map(|it| it.digest).collect();
        let with_secrecy =
            |it: &Arc<Revision>| Ok((loader.input_for(&job.key, it).clone()?, loader.secrecy(it).clone()));
        let ordinary = read.iter().filter(|it| !it.sensitive).map(with_secrecy).collect::<Result<_, Report>>()?;
        let is_repeated = job.previous.as_ref().is_some_and(|before| {
            let (now, then) = (inputs.iter(), &before.record.inputs);
            let is_same = |(now, then): (&RecordInput, &RecordInput)| now.stored() == then.stored();
            now.len() <= then.len() && now.zip(then).all(is_same)
        });

        let mut binding = Binding {
            is_repeated,
            subject,
            application,
            documents,
            choices,
            versions,
            inputs: inputs.into_iter().collect(),
            generated: has_chart.then(|| Generated::of(job, loader)).transpose()?,
            definitions: BTreeMap::new(),
            follows_definitions: job.recorded_inputs().is_none(),
            keep_tree: job.keep_tree,
            stand_ins: loader.uses_stand_ins(&job.key).then(|| job.stand_ins.clone()),
            follows_unknown: job.live.is_none()
                && job.previous.as_ref().is_some_and(|it| matches!(it.content, Known::No)),
            sensitive,
            ordinary,
            judging: job.judging,
            engine: job.engine.clone(),
            judges,
            faults: job.faults,
            follows: job
                .previous
                .as_ref()
                .filter(|it| !matches!(it.content, Known::Deleted))
                .map(|it| it.record.number),
            previous: None,
            is_live: false,
        };
        binding.resolve_kinds(loader, &job.likely_kinds)?;
        for revision in recorded_definitions(job, loader) {
            let definition = (revision.clone(), loader.input(revision).clone()?);
            binding.definitions.extend(revision.defines.clone().map(|kind| (kind, Some(definition))));
        }
        Ok(binding)
    }

    pub fn unresolved<'k>(&self, kinds: &'k [String]) -> impl Iterator<Item = &'k String> {
        kinds.iter().filter(|kind| self.follows_definitions && !self.definitions.contains_key(*kind))
    }

    /// Takes the definitions of `kinds` from the loader, and says whether any was new.
    pub fn resolve_kinds(&mut self, loader: &Loader, kinds: &[String]) -> Result<bool, Report> {
        let mut found = false;
        for kind in Vec::from_iter(self.unresolved(kinds)) {
            let definition = match loader.definition(kind).flatten() {
                Some(revision) => Some((revision.clone(), loader.input(revision).clone()?)),
                None => None,
            };
            found |= definition.is_some();
            self.definitions.insert(kind.clone(), definition);
        }
        Ok(found)
    }

    pub fn fingerprint(&self) -> Fingerprint {
        let definitions = self.definitions.values().flatten().map(|(found, _)| RecordInput::present(found, false));
        let generated = self.generated.as_ref().and_then(Generated::input);
        let is_baseline = self.stand_ins.as_ref().is_some_and(StandIns::is_baseline);
        Fingerprint {
            inputs: self.inputs.iter().cloned().chain(generated).chain(definitions).collect(),
            judges: (self.judging, self.judges.inputs.clone()),
            previous: self.previous.as_ref().map(|it| ([it.manifests.digest, it.details.digest], self.is_live)),
            engine: self.engine.clone(),
            faults: self.faults,
            ways: [self.keep_tree, self.follows_definitions, is_baseline],
        }
    }

    /// Whether it has just the inputs of `record`, and the policies that judged that are still the same.
    pub fn repeats(&self, record: &Record) -> bool {
        let is_absent_definition = |input: &&RecordInput| input.defines.is_some() && input.revision.is_none();
        let (sources, judges) = record.sources_and_judges();
        !record.erased
            && !record.history_only
            && sources.starts_with(&self.inputs)
            && self.fingerprint().inputs.iter().eq(sources.iter().filter(|input| !is_absent_definition(input)))
            && judges.iter().all(|judge| self.judges.inputs.contains(judge))
    }

    pub fn render(&self, shapes: &Shapes) -> Attempt {
        let generated = self.generated.as_ref();
        let (stored, rotation) = (generated.and_then(Generated::state), generated.and_then(|it| it.rotation.as_ref()));
        let previous = self.previous.as_ref().map(|content| content.as_previous(self.is_live));
        let context = Context {
            stored,
            rotation,
            is_restored: generated.is_some_and(|it| it.is_restored),
            is_repeated: self.is_repeated,
            is_recorded: !self.follows_definitions,
            engine: self.engine.as_deref(),
            previous: previous.as_ref().map(|it| it as _),
            policies: Some(&self.judges.policies),
            tolerates: self.judging == Judging::Tolerantly,
            records_faults: self.faults != Faults::Refused,
            shapes: Some(shapes),
            ..Context::default()
        };
        let options = Options::default();
        let mut outcome = match &self.stand_ins {
            None => render::application(&self.application, self, &options, context, &mut System),
            Some(stand_ins) => {
                let errors: Arc<dyn Suppression> = Arc::new(stand_ins.errors.clone());
                let suppression = (!self.sensitive.is_empty()).then_some(&errors);
                let stored = Some(&*stand_ins.generated).filter(|state| !state.is_empty());
                let context = Context { stored, suppression, ..context };
                render::application(&self.application, self, &options, context, &mut stand_ins.outside())
            }
        };
        let (kept, judged_by) = (outcome.kept, outcome.policy_inputs);
        let (new_values, left) = match self.stand_ins {
            None => (generated.and_then(|generated| generated.text_of(&kept.state)), Arc::default()),
            Some(_) => (None, Arc::new(kept.state)),
        };
        let is_whole = outcome.manifests.is_some();
        if self.stand_ins.is_some() && (is_whole || !outcome.report.failed()) {
            outcome.manifests.get_or_insert_default();
            outcome.report.hazards.extend((!is_whole || self.follows_unknown).then(stand_ins::not_judged));
        }
        outcome.report.errors.extend(outcome.history_only.into_iter().filter(|_| is_whole));
        let (mut secret_paths, mut known_paths) = (Vec::new(), 0);
        for (input, known) in &self.ordinary {
            let new = outcome.secret_sources.paths_in(&input.document).into_iter().filter(|it| !known.covers(*it));
            secret_paths.extend(new.map(|path| (input.document.key.clone(), path)));
            known_paths += known.count();
        }

        let mut custom_kinds = Vec::from_iter(outcome.custom_kinds.iter().map(definition_name));
        custom_kinds.sort();
        custom_kinds.dedup();
        let pack = |tree: Manifests| {
            (
                Content::pack(&tree, &outcome.report, kept.fields, &outcome.transition.superseded, known_paths),
                self.keep_tree.then_some(tree),
            )
        };
        let output = outcome.manifests.map(pack);
        // Only now, since the record keeps its warnings unmarked.
        if let Some(before) = &self.previous {
            known_warnings::mark(&mut outcome.report.warnings, &mut [], before);
        }
        // There may be very many, and the content has them.
        let conversions = if output.is_some() { Vec::new() } else { outcome.report.conversions };
        Attempt {
            custom_kinds,
            output,
            new_values,
            is_whole,
            secret_paths,
            judged_by,
            transition: Arc::new(outcome.transition),
            generated: left,
            suppressed: Arc::new(outcome.suppressed.into_iter().collect()),
            report: Report { conversions, ..outcome.report },
        }
    }

    pub fn conclude(self, attempt: &Attempt) -> Result<Rendered, Report> {
        let Some((content, tree)) = attempt.output.clone() else { return Err(attempt.report.clone()) };
        let (mut inputs, generated) = (self.inputs, self.generated.as_ref().filter(|_| self.stand_ins.is_none()));
        for digest in inputs.iter_mut().filter_map(|input| input.digest.as_mut()) {
            if self.stand_ins.is_some() && self.sensitive.contains(digest) {
                *digest = Digest::ZERO;
            }
        }
        let new_values = generated.zip(attempt.new_values.as_ref()).and_then(|(generated, text)| generated.next(text));
        inputs.extend(match &new_values {
            Some(new) => Some(RecordInput::present(&new.revision, false)),
            None => generated.and_then(Generated::input),
        });
        inputs.extend(attempt.custom_kinds.iter().map(|kind| match self.definitions.get(kind) {
            Some(Some((revision, _))) => RecordInput::present(revision, false),
            _ => RecordInput::absent_crd(kind),
        }));
        inputs.extend(
            attempt.judged_by.iter().filter_map(|key| self.judges.inputs.iter().find(|it| it.names(key))).cloned(),
        );
        Ok(Rendered {
            subject: self.subject,
            inputs,
            content,
            warnings: attempt.report.warnings.clone(),
            faults: attempt.report.errors.clone(),
            is_history_only: attempt.report.failed() || self.faults == Faults::Inherited,
            records_faults: self.faults != Faults::Refused,
            follows: self.follows,
            hazards: attempt.report.hazards.clone(),
            transition: attempt.transition.clone(),
            live: self.previous.filter(|_| self.is_live),
            application: self.application,
            new_values,
            secret_paths: attempt.secret_paths.clone(),
            suppressed: attempt.suppressed.clone(),
            tree,
            is_whole: attempt.is_whole,
            generated: attempt.generated.clone(),
        })
    }
}

/// How records and the store name a custom kind.
pub fn definition_name(kind: &GroupKind) -> String {
    // Postgres cannot keep a NUL, and a template can compute one.
    format!("{}.{}", kind.kind, kind.group).replace('\0', "\\0")
}

impl Library for Binding {
    fn document(&self, reference: &Reference) -> Option<&Input> {
        self.documents.get(&(reference.key.clone(), reference.revision)).map(Arc::as_ref)
    }

    fn crd(&self, kind: &GroupKind) -> Option<&Input> {
        self.definitions.get(&definition_name(kind))?.as_ref().map(|(_, input)| input.as_ref())
    }

    fn version(&self, component: &Reference, pin: &VersionPin) -> Result<&Input, String> {
        let chosen = self.choices[&component.key][pin].as_ref().map_err(String::clone)?;
        Ok(&self.versions[&(component.key.clone(), chosen.revision)])
    }
}
