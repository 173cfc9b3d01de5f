//! The stage that finds the documents an instance refers to.

use crate::model::{Document, GroupKind, Instance, Reference, VersionPin};
use manifestry_value::{Code, Failed, Fault, Findings, Version};

use crate::render::Input;
use crate::render::stages::run::App;

/// The documents that a render may read.
pub trait Library {
    /// The revision that the reference means, if there is one.
    fn document(&self, reference: &Reference) -> Option<&Input>;
    fn crd(&self, kind: &GroupKind) -> Option<&Input>;
    /// The revision that the pin means, or else the versions that there are.
    fn version(&self, component: &Reference, pin: &VersionPin) -> Result<&Input, Vec<Version>>;
}

pub(crate) fn choose_version<'a>(inputs: &[&'a Input], pin: &VersionPin) -> Result<&'a Input, Vec<Version>> {
    let versions = || inputs.iter().filter_map(|input| Some((input.document.version()?, *input)));
    pin.choose(versions()).ok_or_else(|| versions().map(|(version, _)| version).collect())
}

pub(crate) struct Resolved<'a> {
    /// The component.
    pub input: &'a Input,
    /// One for each of the instance's references after its component. An optional one may be absent.
    pub sources: Vec<Option<&'a Document>>,
}

pub(crate) fn resolve<'a>(
    instance: &Instance,
    app: App<'_>,
    library: &'a dyn Library,
    findings: &mut Findings,
) -> Result<Resolved<'a>, Failed> {
    findings.stage(|findings| {
        let reference = &instance.component;
        let component = match &instance.version {
            Some(pin) => library.version(reference, pin).map(Some).map_err(|all| pin.not_found(&reference.key, all)),
            None => find(reference, app, library),
        };
        let component = findings.check(component);
        let sources = instance.references().skip(1).map(|it| findings.check(find(it, app, library)).ok().flatten());
        let sources = sources.map(|source| source.map(|input| &input.document)).collect();
        Ok(Resolved { input: component?.ok_or(Failed)?, sources })
    })
}

fn find<'a>(reference: &Reference, app: App<'_>, library: &'a dyn Library) -> Result<Option<&'a Input>, Fault> {
    let key = &reference.key;
    let message = match (library.document(reference), reference.revision) {
        (Some(input), _) if input.document.is_sensitive() && key.namespace != app.document.key.namespace => {
            format!("{key} is sensitive, so it serves only applications in its own namespace")
        }
        (Some(input), _) => return Ok(Some(input)),
        (None, _) if reference.optional => return Ok(None),
        (None, Some(revision)) => format!("{key} has no revision {revision}"),
        (None, None) => format!("{key} does not exist; add it, or correct the name"),
    };
    Err(Fault::new(Code::NotFound, message).at(&reference.origin))
}
