//! The order of the stages.
//!
//! ```text
//! layers ─ merge ─ defaults ─ normalize ─ validate ─▶ values
//! values ─ template ─ names and namespace ─ patches ─ normalize ─ check ─ policies ─▶ objects ─▶ YAML or JSON
//! ```

use std::sync::Arc;

use manifestry_value::{Cause, Code, Extent, Failed, Fault, Findings, Node, Suppression};

use super::input::Input;
use super::input::custom_kinds::CustomKinds;
use super::input::library::{self, Library, Resolved};
use super::output::manifests::Manifests;
use super::prerendered;
use super::secret_sources::SecretSources;
use super::secrets;
use super::stages::charts::{Change, Keeper, Kept, Rotation, State, lifecycle};
use super::stages::check::{self, Comparison, Previous, Transition};
use super::stages::policy::Policies;
use super::stages::run::{App, Expanded, Options, Run};
use super::stages::{naming, patches, template, values, workload};
use crate::chart::{Outside, Shapes};
use crate::model::{Diagnostic, Digest, DocumentKey, GroupKind, Instance, Prerendered, Report};
use crate::schema::Catalog;

/// What a store knows of an application, beyond its documents.
#[derive(Clone, Copy, Default)]
pub struct Context<'a> {
    /// The values that its charts have generated before.
    pub stored: Option<&'a State>,
    pub rotation: Option<&'a Rotation>,
    /// Whether a user has just given `stored`, from a saved copy.
    pub is_restored: bool,
    /// Whether `previous` was made from the same revisions of its documents.
    pub is_repeated: bool,
    /// If its secrets are stand-ins.
    pub suppression: Option<&'a Arc<dyn Suppression>>,
    /// Whether its inputs are those of a record.
    pub is_recorded: bool,
    /// For a replay, the engine that made the record. Releases of Kubernetes that it lacked stay unknown.
    pub engine: Option<&'a str>,
    pub previous: Option<&'a dyn Previous>,
    pub policies: Option<&'a Policies>,
    /// Whether a violation that `previous` has too is only a warning.
    pub tolerates: bool,
    /// Whether to give the manifests in spite of errors, as long as every instance made its objects.
    pub records_faults: bool,
    /// If it is one of many applications, what the others' charts have printed.
    pub shapes: Option<&'a Shapes>,
}

#[derive(Debug, Default)]
pub struct Outcome {
    /// Present unless the report has errors that the context does not record.
    pub manifests: Option<Manifests>,
    pub report: Report,
    /// Why the manifests must not be delivered, besides any errors.
    pub history_only: Vec<Diagnostic>,
    /// The kinds for which the library was asked for a CRD, whether or not it had one.
    pub custom_kinds: Vec<GroupKind>,
    /// The errors that the context's suppression made warnings of.
    pub suppressed: Vec<Cause>,
    pub transition: Transition,
    /// The generated values to keep.
    pub kept: Kept,
    /// The policies, bindings and parameters that the objects were checked against.
    pub policy_inputs: Vec<DocumentKey>,
    pub secret_sources: SecretSources,
}

/// Renders one application from the documents that `library` gives for its references.
pub fn application<'a>(
    input: &'a Input,
    library: &'a dyn Library,
    options: &'a Options,
    context: Context<'a>,
    outside: &'a mut dyn Outside,
) -> Outcome {
    let mut run = Run::new(options, outside, Findings::suppressing(context.suppression.cloned()));
    run.shapes = context.shapes;
    run.work.blames_secrets = context.suppression.is_some();
    run.findings.is_recorded = context.is_recorded;
    let mut pipeline = Pipeline::new(library, run);
    pipeline.records_faults = context.records_faults;
    let objects = pipeline.application(input, context);
    pipeline.finish(objects)
}

/// A preview sends several applications through one of these, so that they share its limits.
pub(super) struct Pipeline<'a> {
    library: &'a dyn Library,
    pub run: Run<'a>,
    /// The size of the objects so far.
    extent: Extent,
    /// The objects as they are printed, if a check has needed their text.
    written: Option<Manifests>,
    custom_kinds: CustomKinds,
    secret_lines: secrets::Lines,
    secret_sources: SecretSources,
    transition: Transition,
    kept: Kept,
    policy_inputs: Vec<DocumentKey>,
    records_faults: bool,
    history_only: Vec<Fault>,
}

impl<'a> Pipeline<'a> {
    pub fn new(library: &'a dyn Library, run: Run<'a>) -> Self {
        let (extent, written, custom_kinds, secret_lines, secret_sources, transition, kept, policy_inputs) =
            Default::default();
        Self {
            library,
            run,
            extent,
            written,
            custom_kinds,
            secret_lines,
            secret_sources,
            transition,
            kept,
            policy_inputs,
            records_faults: false,
            history_only: Vec::new(),
        }
    }

    pub fn application(&mut self, input: &'a Input, context: Context<'_>) -> Result<Vec<Node>, Failed> {
        let (document, run) = (&input.document, &mut self.run);
        let not_one = || Fault::new(Code::InvalidDocument, format!("{} is not an application", document.key));
        let (spec, cluster) = run.findings.check(document.as_application().zip(input.cluster()).ok_or_else(not_one))?;
        run.findings.strict = spec.strict || run.options.strict;
        let sources = spec.references().filter_map(|reference| self.library.document(reference));
        let secrets = Digest::of(String::from_iter(sources.filter_map(Input::secret_digest).map(String::from)));
        run.keeper = Keeper::new(context.stored, secrets, context.rotation, context.previous);
        let overridden = run.options.cluster.as_ref().map(|other| cluster.at(other));
        let overridden = overridden.or_else(|| Some(cluster.as_known_to(context.engine?)));

        let app = App { document, spec, cluster: overridden.as_ref().unwrap_or(cluster) };
        let (objects, catalog) = match &spec.prerendered {
            Some(prerendered) => self.stored_objects(prerendered, app)?,
            None => self.objects(app)?,
        };

        let Run { findings, keeper, outside, .. } = &mut self.run;
        // Objects that are too large to print are refused in the end.
        self.written = context.previous.and_then(|_| Manifests::new(objects.clone()).ok());
        // Prerendered objects have the namespaces that the cluster gives them, so none of them moves.
        let is_targeted = spec.target_namespace.is_some() || spec.prerendered.is_some();
        let namespace = document.release_namespace();
        let comparison = Comparison { catalog: &catalog, application: &document.root, namespace, is_targeted };
        self.transition = match context.previous.zip(self.written.as_ref()) {
            Some((previous, written)) => {
                let Context { stored, is_restored, is_repeated, .. } = context;
                keeper.guard_secrets(previous, written, Change { stored, is_restored, is_repeated }, findings);
                let transition = comparison.with(previous, written, findings);
                // A live release may be another application's, which then loses none of these objects.
                match previous.is_live() {
                    true => Transition { arrived: comparison.first(&objects).arrived, ..transition },
                    false => transition,
                }
            }
            None => comparison.first(&objects),
        };
        let tolerated = context.previous.filter(|_| context.tolerates).map_or(&[][..], Previous::objects);
        if let Some(policies) = context.policies {
            let judged = findings.stage(|findings| {
                self.policy_inputs = policies.judge(&document.key, &objects, tolerated, &catalog, findings)?;
                Ok(())
            });
            unless_recorded(judged, self.records_faults, findings)?;
        }
        self.kept = std::mem::take(keeper).finish(*outside, findings)?;
        Ok(objects)
    }

    /// The client has checked them, with the CRDs of their cluster, and nothing may change them.
    fn stored_objects(&mut self, stored: &Prerendered, app: App<'_>) -> Result<(Vec<Node>, Catalog), Failed> {
        let (mut objects, history_only) = prerendered::unpack(stored, app, self.library, &mut self.run.findings)?;
        self.history_only.extend(history_only);
        self.bound_and_mark(&mut objects)?;
        let catalog = self.custom_kinds.catalog(&objects, self.library, app.cluster.release().0);
        Ok((objects, catalog))
    }

    fn bound_and_mark(&mut self, objects: &mut [Node]) -> Result<(), Failed> {
        let run = &mut self.run;
        run.findings.check(objects.iter().try_for_each(|object| self.extent.include(object)))?;
        self.secret_sources = SecretSources::of(objects, &run.work.flows);
        secrets::mark(objects, &mut self.secret_lines, &mut run.findings);
        Ok(())
    }

    /// An instance stops at its first failing stage, and the others go on, so that one run reports the most.
    fn objects(&mut self, app: App<'_>) -> Result<(Vec<Node>, Catalog), Failed> {
        let mut instances = Vec::new();
        for instance in &app.spec.instances {
            instances.extend(self.expand(app, instance));
            if self.run.findings.is_past_a_limit() {
                return Err(Failed);
            }
        }
        let (run, (release, is_exact)) = (&mut self.run, app.cluster.release());
        let catalog =
            self.custom_kinds.catalog(instances.iter().flat_map(|expanded| &expanded.objects), self.library, release);
        instances.retain_mut(|expanded| {
            naming::apply(expanded, app, &catalog);
            patches::apply(&mut expanded.objects, &expanded.instance.patches, false, &catalog, run).is_ok()
        });
        let complete = instances.len() == app.spec.instances.len();

        let members = Vec::from_iter(instances.iter().flat_map(Expanded::members));
        let mut objects: Vec<Node> = instances.into_iter().flat_map(|expanded| expanded.objects).collect();
        patches::apply(&mut objects, &app.spec.patches, !complete, &catalog, run)?;
        let of_charts = objects.iter_mut().zip(members).filter_map(|(object, member)| Some((object, member?)));
        lifecycle::adapt(of_charts, app, &mut run.findings);
        objects.retain(|object| !object.is_removed());
        self.bound_and_mark(&mut objects)?;
        let run = &mut self.run;
        // A patch may have changed a kind, or a CRD.
        let is_patched = !app.spec.patches.is_empty() || app.spec.instances.iter().any(|each| !each.patches.is_empty());
        if is_patched {
            run.keeper.drop_patched(&objects);
        }
        let catalog = if is_patched { self.custom_kinds.catalog(&objects, self.library, release) } else { catalog };
        let standard = check::Standard { checks: app.spec.checks, waivers: &app.spec.waivers, is_exact };
        let checked = check::objects(&mut objects, &catalog, standard, &mut run.budget, &mut run.findings);
        unless_recorded(checked, self.records_faults, &run.findings)?;
        if complete { Ok((objects, catalog)) } else { Err(Failed) }
    }

    /// From an instance's layers to its objects.
    fn expand<'i>(&mut self, app: App<'i>, instance: &'i Instance) -> Result<Expanded<'i>, Failed>
    where
        'a: 'i,
    {
        let run = &mut self.run;
        run.findings.turn_to(None);
        let Resolved { input, sources } = library::resolve(instance, app, self.library, &mut run.findings)?;
        let component = &input.document;
        let mut from_crds = None;
        let mut objects = if let Some(package) = input.package() {
            let values = values::layers(instance, &sources, run)?;
            let (objects, count) = run.expand_chart(package, values, instance, app)?;
            from_crds = Some(count);
            objects
        } else {
            if let Some((field, origin)) = &instance.for_charts {
                let message = format!("`{field}` is for a chart, and {} is none", component.key);
                return Err(run.findings.fail(Fault::new(Code::InvalidDocument, message).at(origin)));
            }
            if let Some(kustomization) = input.kustomization() {
                values::refuse_any(instance, &sources, run)?;
                run.expand_kustomization(kustomization, component, instance, app)?
            } else {
                let compiled = input.compiled().ok_or(Failed)?;
                let values = values::resolve(compiled, instance, &sources, run)?;
                let mut objects = Vec::from_iter(workload::expand(component, &values, instance, run)?);
                let scope = template::Scope { values: &values, app: app.document, instance };
                objects.extend(compiled.template.expand(&scope, &mut run.work, &mut run.findings)?);
                objects
            }
        };
        objects.extend_from_slice(&instance.traits);
        // Every later stage walks the objects, so their size is bounded first.
        let spent = objects.iter().try_for_each(|object| run.budget.spend_on(object));
        run.findings.check(spent.map_err(|fault| fault.or_at(&instance.name.origin)))?;
        Ok(Expanded { instance, component, objects, traits: instance.traits.len(), from_crds })
    }

    pub fn finish(self, objects: Result<Vec<Node>, Failed>) -> Outcome {
        let Self { run: Run { mut findings, .. }, written, transition, kept, policy_inputs, secret_sources, .. } = self;
        findings.turn_to(None);
        let write = |objects| written.map_or_else(|| Manifests::new(objects), Ok);
        let manifests = objects.map(write).and_then(|manifests| findings.check(manifests)).ok();
        self.secret_lines.hide_in(&mut findings);
        let suppressed = std::mem::take(&mut findings.suppressed);
        let report = Report::from(findings);
        let manifests = manifests.filter(|_| self.records_faults || !report.failed());
        Outcome {
            manifests,
            report,
            history_only: self.history_only.into_iter().map(Diagnostic::from).collect(),
            custom_kinds: self.custom_kinds.asked(),
            suppressed,
            transition,
            kept,
            policy_inputs,
            secret_sources,
        }
    }
}

/// A stage that broke off at a limit has left objects that a replay might not give again.
fn unless_recorded(verdict: Result<(), Failed>, records_faults: bool, findings: &Findings) -> Result<(), Failed> {
    if records_faults && !findings.is_past_a_limit() { Ok(()) } else { verdict }
}
