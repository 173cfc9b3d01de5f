//! Rendering with no store: the input's documents are all that there is.

use std::collections::{HashMap, HashSet};

use crate::model::{Diagnostic, Document, DocumentKey, GroupKind, Kind, Reference, VersionIndex, VersionPin};
use manifestry_value::{Code, Failed, Fault, Findings, did_you_mean};

use super::input::library::index_versions;
use super::pipeline::Pipeline;
use super::stages::run::Run;
use super::{Context, Input, Library, Options, Outcome, Policies, System};

/// Renders the applications among `inputs`; if there is none, its one component.
pub fn preview(inputs: &[Input], options: &Options) -> Outcome {
    let library = Offline::new(inputs);
    let mut findings = Findings::default();
    let policies = Policies::among(inputs);
    policies.idle().for_each(|(_, warning)| findings.warn(warning));
    let context = Context { policies: Some(&policies), ..Context::default() };
    let applications = findings.check(applications(inputs, options));
    let mut system = System;
    let mut pipeline = Pipeline::new(&library, Run::new(options, &mut system, findings));
    let mut objects = applications.as_ref().map(|_| Vec::new()).map_err(|_| Failed);
    for application in applications.iter().flatten() {
        warn_of_pins(&application.document, &mut pipeline.run.findings);
        match (pipeline.application(application, context), &mut objects) {
            (Ok(more), Ok(objects)) => objects.extend(more),
            _ => objects = Err(Failed),
        }
        if pipeline.run.findings.is_past_a_limit() {
            break;
        }
    }
    pipeline.finish(objects)
}

/// A warning for each component and each source of values among `inputs` that [`preview`] makes no use of.
pub fn left_out(inputs: &[Input], options: &Options) -> Vec<Diagnostic> {
    let Ok(applications) = applications(inputs, options) else { return Vec::new() };
    let (library, policies) = (Offline::new(inputs), Policies::among(inputs));
    let used = applications.iter().flat_map(Input::references).filter_map(|(reference, pin)| match pin {
        Some(pin) => library.version(reference, pin).ok(),
        None => library.document(reference),
    });
    let used = Vec::from_iter(used);
    let keys = HashSet::<_>::from_iter(used.iter().map(|input| &input.document.key));
    let used = HashSet::<_>::from_iter(used.into_iter().map(std::ptr::from_ref));
    let warning = |input: &Input| {
        let (document, name) = (&input.document, &input.document.key.name);
        let advice = match document.key.kind {
            Kind::Component if keys.contains(&document.key) => "an instance asks for it with `version`".into(),
            Kind::Component => format!("an application of its namespace lists it as `componentName: {name}`"),
            Kind::ParameterSet => {
                format!("an application of its namespace has `valuesFrom: [{{parameterSet: {name}}}]`")
            }
            Kind::ConfigMap if !policies.depend_on(&document.key) => {
                format!("an application of its namespace has `valuesFrom: [{{configMap: {name}}}]`")
            }
            Kind::GeneratedValues => "it is stored on a server".into(),
            _ => return None,
        };
        let version = document.version().map(|version| format!(" {version}")).unwrap_or_default();
        let message = format!("{}{version} is not used; it has no effect until {advice}", document.key);
        let fault = Fault::new(Code::SkippedDocument, message);
        // The text of a chart or kustomization is only a list of files.
        let origin = &document.root.get("kind").unwrap_or(&document.root).origin;
        Some(Diagnostic::from(if input.files().is_some() { fault } else { fault.at(origin) }))
    };
    inputs.iter().filter(|input| !used.contains(&std::ptr::from_ref(*input))).filter_map(warning).collect()
}

pub(crate) struct Offline<'a> {
    /// Of a component with several versions, the one that an instance with no pin follows.
    documents: HashMap<&'a DocumentKey, &'a Input>,
    versions: HashMap<&'a DocumentKey, VersionIndex<&'a Input>>,
    crds: HashMap<GroupKind, &'a Input>,
}

impl<'a> Offline<'a> {
    pub fn new(inputs: &'a [Input]) -> Self {
        let mut documents = HashMap::new();
        for input in inputs {
            let highest = documents.entry(&input.document.key).or_insert(input);
            *highest = std::cmp::max_by_key(*highest, input, |it| it.precedence());
        }
        Self {
            documents,
            versions: index_versions(inputs),
            crds: inputs.iter().filter_map(|input| Some((input.document.defines()?, input))).collect(),
        }
    }
}

impl Library for Offline<'_> {
    fn document(&self, reference: &Reference) -> Option<&Input> {
        self.documents.get(&reference.key).copied()
    }

    fn crd(&self, kind: &GroupKind) -> Option<&Input> {
        self.crds.get(kind).copied()
    }

    fn version(&self, component: &Reference, pin: &VersionPin) -> Result<&Input, String> {
        let none = VersionIndex::of([]);
        let versions = self.versions.get(&component.key).unwrap_or(&none);
        versions.choose(pin).copied().ok_or_else(|| versions.explain(&component.key, pin))
    }
}

/// Those to render.
pub(crate) fn applications(inputs: &[Input], options: &Options) -> Result<Vec<Input>, Fault> {
    let of_kind = |kind| inputs.iter().map(|input| &input.document).filter(move |document| document.key.kind == kind);
    let is_wanted =
        |key: &DocumentKey| match options.application.as_deref().map(|wanted| wanted.split_once('/').ok_or(wanted)) {
            None => true,
            Some(Ok((namespace, name))) => {
                key.name.as_str() == name && key.namespace.as_ref().is_some_and(|own| own.as_str() == namespace)
            }
            Some(Err(name)) => key.name.as_str() == name,
        };
    let is_chosen = |input: &&Input| input.document.key.kind == Kind::Application && is_wanted(&input.document.key);
    let mut applications = Vec::from_iter(inputs.iter().filter(is_chosen).cloned());
    if applications.is_empty() {
        if let Some(wanted) = &options.application {
            let nearest = did_you_mean(wanted, of_kind(Kind::Application).map(|each| each.key.name.as_str()));
            return Err(Fault::new(Code::NotFound, format!("the input has no application `{wanted}`{nearest}")));
        }
        let mut components = Vec::from_iter(of_kind(Kind::Component));
        components.dedup_by_key(|component| &component.key);
        applications.push(Input::of_application(only_component(&components)?.alone())?);
    }
    check_overridden_instance(&applications, options)?;
    Ok(applications)
}

fn only_component<'a>(components: &[&'a Document]) -> Result<&'a Document, Fault> {
    match components {
        [only] => Ok(only),
        [] => Err(Fault::new(
            Code::NotFound,
            "there is nothing to render: the input has no ApplicationConfiguration and no Component",
        )),
        [_, second, ..] => {
            let message = "the input has several components and no ApplicationConfiguration to say which to render";
            Err(Fault::new(Code::NotFound, message).at(&second.root.origin))
        }
    }
}

fn check_overridden_instance(applications: &[Input], options: &Options) -> Result<(), Fault> {
    if options.overrides.is_empty() && options.instance.is_none() {
        return Ok(());
    }
    let names = || {
        applications
            .iter()
            .filter_map(|input| input.document.as_application())
            .flat_map(|each| &each.instances)
            .map(|each| each.name())
    };
    let message = match (
        names().filter(|name| options.instance.as_deref().is_none_or(|wanted| wanted == *name)).count(),
        &options.instance,
    ) {
        (1, _) => return Ok(()),
        (0, Some(wanted)) => format!("there is no instance `{wanted}`{}", did_you_mean(wanted, names())),
        (count, _) => format!(
            "`--values` and `--set` are for one instance, and there are {count}; choose with `--application` and `--instance`"
        ),
    };
    Err(Fault::new(Code::NotFound, message))
}

fn warn_of_pins(application: &Document, findings: &mut Findings) {
    findings.turn_to(None);
    for reference in application.references() {
        if let Some(revision) = reference.revision.filter(|revision| *revision != 1) {
            let message = format!(
                "without a store there is no revision {revision} of {}, so the one in the input is used",
                reference.key
            );
            findings.warn(Fault::new(Code::PinIgnored, message).at(&reference.origin));
        }
    }
}
