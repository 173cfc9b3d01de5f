//! The stage that finds the documents an instance refers to.

use std::collections::HashMap;

use crate::model::{Document, DocumentKey, GroupKind, Instance, Reference, Repository, VersionIndex, VersionPin};
use manifestry_value::{Code, Failed, Fault, Findings};

use crate::render::Input;
use crate::render::stages::run::App;

/// The documents that a render may read.
pub trait Library {
    /// The revision that the reference means, if there is one.
    fn document(&self, reference: &Reference) -> Option<&Input>;
    fn crd(&self, kind: &GroupKind) -> Option<&Input>;
    /// The revision that the pin means, or else why there is none.
    fn version(&self, component: &Reference, pin: &VersionPin) -> Result<&Input, String>;
}

/// The versions of each component in an input.
pub fn index_versions(inputs: &[Input]) -> HashMap<&DocumentKey, VersionIndex<&Input>> {
    let mut versions = HashMap::<_, Vec<_>>::new();
    for input in inputs {
        if let Some(version) = input.document.version() {
            let repository = input.repository().map(Repository::as_str);
            versions.entry(&input.document.key).or_default().push((version.clone(), repository, input));
        }
    }
    versions.into_iter().map(|(key, versions)| (key, VersionIndex::new(versions))).collect()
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
            Some(pin) => {
                library.version(reference, pin).map(Some).map_err(|why| Fault::new(Code::NotFound, why).at(&pin.origin))
            }
            None => find(reference, app, library),
        };
        let component = findings.check(component);
        let sources = instance.references().skip(1).map(|it| findings.check(find(it, app, library)).ok().flatten());
        let sources = sources.map(|source| source.map(|input| &input.document)).collect();
        Ok(Resolved { input: component?.ok_or(Failed)?, sources })
    })
}

pub(crate) fn find<'a>(
    reference: &Reference,
    app: App<'_>,
    library: &'a dyn Library,
) -> Result<Option<&'a Input>, Fault> {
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
