//! The pipeline from documents to manifests. A render is a pure function of its documents.
//!
//! ```text
//! layers ─ merge ─ defaults ─ normalize ─ validate ─▶ values
//! values ─ template ─ names and namespace ─ patches ─ normalize ─ check ─ policies ─▶ objects ─▶ YAML or JSON
//! ```

mod charts;
mod check;
mod component;
mod component_cache;
mod custom_kinds;
mod diff;
mod explain;
mod import;
mod input;
mod library;
mod listing;
mod manifests;
mod naming;
mod object;
mod patches;
mod policy;
mod preview;
mod reader;
mod released;
mod secrets;
mod sources;
mod template;
mod values;
mod workload;

pub(crate) use charts::{Cluster, Kept, Package, Rotation, State, System};
pub(crate) use check::{Previous, check_as_printed};
pub(crate) use component_cache::ComponentCache;
pub use diff::{ChangeKind, Diff, FieldChange, ObjectChange, diff};
#[cfg(feature = "server")]
pub(crate) use explain::explain_part;
pub use explain::{ExplainFilter, ExplainedField, ExplainedLine, Overridden, Retyping, explain, explain_lines};
pub use import::import;
pub use input::{Input, direct};
pub use library::Library;
pub(crate) use library::VersionedLibrary;
pub(crate) use listing::Listing;
pub use manifests::Manifests;
pub(crate) use policy::Policies;
pub use preview::preview;
pub(crate) use preview::preview_for;
pub use reader::{Loaded, Reader, read};
pub use released::*;
#[cfg(feature = "server")]
pub(crate) use {
    crate::chart::Files, crate::schema::values::Declared, charts::changed_defaults, check::loss_of, diff::diff_across,
    object::kind_called,
};

pub(crate) use crate::chart::Outside;
use crate::model::{
    Application, Assignment, Digest, Document, DocumentKey, GroupKind, Instance, InstanceSettings, Report,
};
use crate::schema::Catalog;
use crate::value::{Budget, Code, Extent, Failed, Fault, Findings, Node, Pardon};

use charts::Keeper;
use custom_kinds::CustomKinds;
use input::PreparedApplication;
use library::{Resolved, Unversioned};

/// Our version and that of the Kubernetes whose types are embedded.
pub const ENGINE: &str = concat!("manifestry ", env!("CARGO_PKG_VERSION"), ", kubernetes 1.34");

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// Refuse conversions, whatever the application says.
    pub strict: bool,
    /// For [`preview`]: render only the application of this `NAME` or `NAMESPACE/NAME`.
    pub application: Option<String>,
    /// The instance that `overrides` are for; without it, the only one.
    pub instance: Option<String>,
    /// Applied after all of the instance's own values.
    pub overrides: Vec<Assignment>,
}

#[derive(Debug)]
pub struct Outcome {
    /// Present unless the report has errors.
    pub manifests: Option<Manifests>,
    pub report: Report,
    /// The kinds for which the library was asked for a CRD, whether or not it had one.
    pub custom_kinds: Vec<GroupKind>,
}

/// Renders one application from the documents that `library` gives for its references.
pub fn application(input: &Input, library: &impl Library, options: &Options) -> Outcome {
    application_with(input, &Unversioned(library), options, Context::default(), &mut System).0
}

/// What a store knows of an application, beyond its documents.
#[derive(Clone, Copy, Default)]
pub(crate) struct Context<'a> {
    /// The values that its charts have generated before.
    pub stored: Option<&'a State>,
    pub rotation: Option<&'a Rotation>,
    /// If its secrets are stand-ins.
    pub pardon: Option<&'a Pardon>,
    /// Whether its inputs are those of a record.
    pub is_recorded: bool,
    pub previous: Option<&'a dyn Previous>,
    pub policies: Option<&'a Policies>,
    /// Whether a violation that `previous` has too is only a warning.
    pub tolerates: bool,
    /// In place of the version that it names.
    pub cluster: Option<&'a Cluster>,
}

/// Like [`application`], with versions to choose among. It also gives the generated values to keep, and the policies,
/// bindings and parameters that judged it.
pub(crate) fn application_with<'a>(
    input: &'a Input,
    library: &'a dyn VersionedLibrary,
    options: &'a Options,
    context: Context<'_>,
    outside: &'a mut dyn Outside,
) -> (Outcome, Kept, Vec<DocumentKey>) {
    let mut run = Run::new(library, options, outside);
    run.findings = Findings::pardoning(context.pardon.cloned());
    run.work.blames_secrets = context.pardon.is_some();
    run.findings.is_recorded = context.is_recorded;
    match run.application(input, context) {
        Ok((objects, kept, judges)) => (run.finish(Ok(objects)), kept, judges),
        Err(failed) => (run.finish(Err(failed)), Kept::default(), Vec::new()),
    }
}

/// What the stages of one render share.
struct Run<'a> {
    library: &'a dyn VersionedLibrary,
    options: &'a Options,
    outside: &'a mut dyn Outside,
    keeper: Keeper,
    findings: Findings,
    budget: Budget,
    work: template::Work,
    /// The size of the objects so far.
    extent: Extent,
    /// The objects as they are printed, if a check has needed their text.
    written: Option<Manifests>,
    entries: sources::ParsedEntries,
    custom_kinds: CustomKinds,
    secret_lines: secrets::Lines,
}

/// The application being rendered.
#[derive(Clone, Copy)]
struct App<'a> {
    document: &'a Document,
    spec: &'a Application,
    prepared: &'a PreparedApplication,
    cluster: &'a Cluster,
}

/// The objects of one instance: the component's, then `traits` more.
struct Expanded<'a> {
    instance: &'a Instance,
    component: &'a Document,
    objects: Vec<Node>,
    traits: usize,
}

impl<'a> Run<'a> {
    fn new(library: &'a dyn VersionedLibrary, options: &'a Options, outside: &'a mut dyn Outside) -> Self {
        let (keeper, findings, budget, work, extent, entries, custom_kinds, secret_lines) = Default::default();
        Self {
            library,
            options,
            outside,
            keeper,
            findings,
            budget,
            work,
            extent,
            written: None,
            entries,
            custom_kinds,
            secret_lines,
        }
    }

    fn application(
        &mut self,
        input: &'a Input,
        context: Context<'_>,
    ) -> Result<(Vec<Node>, Kept, Vec<DocumentKey>), Failed> {
        let document = &input.document;
        let not_one = || Fault::new(Code::InvalidDocument, format!("{} is not an application", document.key));
        let (spec, prepared) =
            self.findings.check(document.as_application().zip(input.application()).ok_or_else(not_one))?;
        self.findings.strict = spec.strict || self.options.strict;
        let sources = spec.references().filter_map(|reference| self.library.document(reference));
        let secrets = Digest::of(String::from_iter(sources.filter_map(Input::secret_digest).map(String::from)));
        self.keeper = Keeper::new(context.stored, secrets, context.rotation);
        let overridden = context.cluster.map(|other| prepared.cluster.at(other));
        let (objects, catalog) =
            self.objects(App { document, spec, prepared, cluster: overridden.as_ref().unwrap_or(&prepared.cluster) })?;

        // Objects that are too large to print are refused in the end.
        self.written = context.previous.and_then(|_| Manifests::new(objects.clone()).ok());
        if let Some((previous, written)) = context.previous.zip(self.written.as_ref()) {
            check::check_update(previous, (&objects, written), &catalog, &document.root.origin, &mut self.findings);
        }
        let tolerated = context.previous.filter(|_| context.tolerates).map_or(&[][..], Previous::objects);
        let judge =
            |policies: &Policies| policies.judge(&document.key, &objects, tolerated, &catalog, &mut self.findings);
        let judges = context.policies.map(judge).transpose()?.unwrap_or_default();
        Ok((objects, std::mem::take(&mut self.keeper).finish(self.outside, &mut self.findings)?, judges))
    }

    /// An instance stops at its first failing stage, and the others go on, so that one run reports the most.
    fn objects(&mut self, app: App<'_>) -> Result<(Vec<Node>, Catalog), Failed> {
        let mut instances = Vec::new();
        for (index, instance) in app.spec.instances.iter().enumerate() {
            instances.extend(self.expand(app, instance, app.prepared.settings.instance(index)));
            if self.findings.is_past_a_limit() {
                return Err(Failed);
            }
        }
        let (release, is_exact) = app.cluster.release();
        let catalog =
            self.custom_kinds.catalog(instances.iter().flat_map(|expanded| &expanded.objects), self.library, release);
        instances.retain_mut(|expanded| {
            naming::apply(expanded, app, &catalog);
            patches::apply(&mut expanded.objects, &expanded.instance.patches, false, &catalog, self).is_ok()
        });
        let complete = instances.len() == app.spec.instances.len();

        let mut objects: Vec<Node> = instances.into_iter().flat_map(|expanded| expanded.objects).collect();
        patches::apply(&mut objects, &app.spec.patches, !complete, &catalog, self)?;
        self.findings.check(objects.iter().try_for_each(|object| self.extent.include(object)))?;
        secrets::mark(&mut objects, &mut self.secret_lines, &mut self.findings);
        // A patch may have changed a kind, or a CRD.
        let is_patched = !app.spec.patches.is_empty() || app.spec.instances.iter().any(|each| !each.patches.is_empty());
        if is_patched {
            self.keeper.drop_patched(&objects);
        }
        let catalog = if is_patched { self.custom_kinds.catalog(&objects, self.library, release) } else { catalog };
        let standard = check::Standard { checks: app.spec.checks, waivers: &app.prepared.settings.waivers, is_exact };
        check::objects(&mut objects, &catalog, standard, &mut self.budget, &mut self.findings)?;
        if complete { Ok((objects, catalog)) } else { Err(Failed) }
    }

    fn expand<'i>(
        &mut self,
        app: App<'i>,
        instance: &'i Instance,
        settings: &InstanceSettings,
    ) -> Result<Expanded<'i>, Failed>
    where
        'a: 'i,
    {
        self.findings.turn_to(None);
        let Resolved { input, sources } = library::resolve(instance, settings, app, self.library, &mut self.findings)?;
        let component = &input.document;
        let mut objects = if let Some(package) = input.package() {
            let values = values::layers(instance, &sources, self)?;
            self.expand_chart(package, values, (instance, settings), app)?
        } else {
            if let Some((field, origin)) = &settings.for_charts {
                let message = format!("`{field}` is for a chart, and {} is none", component.key);
                return Err(self.findings.fail(Fault::new(Code::InvalidDocument, message).at(origin)));
            }
            let compiled = input.compiled().ok_or(Failed)?;
            let values = values::resolve(compiled, instance, &sources, self)?;
            let mut objects = Vec::from_iter(workload::expand(component, &values, instance, self)?);
            let scope = template::Scope { values: &values, app: app.document, instance };
            objects.extend(compiled.template.expand(&scope, &mut self.work, &mut self.findings)?);
            objects
        };
        objects.extend_from_slice(&instance.traits);
        // Every later stage walks the objects, so their size is bounded first.
        self.findings.check(
            objects
                .iter()
                .try_for_each(|object| self.budget.spend_on(object))
                .map_err(|fault| fault.or_at(&instance.name.origin)),
        )?;
        Ok(Expanded { instance, component, objects, traits: instance.traits.len() })
    }

    fn finish(mut self, objects: Result<Vec<Node>, Failed>) -> Outcome {
        self.findings.turn_to(None);
        let write = |objects| self.written.take().map_or_else(|| Manifests::new(objects), Ok);
        let manifests = objects.map(write).and_then(|manifests| self.findings.check(manifests)).ok();
        self.secret_lines.hide_in(&mut self.findings);
        let report = Report::from(self.findings);
        Outcome { manifests: manifests.filter(|_| !report.failed()), report, custom_kinds: self.custom_kinds.asked() }
    }
}
