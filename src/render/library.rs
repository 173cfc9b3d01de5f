//! The stage that finds the documents an instance refers to.

use crate::model::{Document, GroupKind, Instance, Reference};
use crate::value::{Code, Failed, Fault, Findings};

use super::component::Compiled;
use super::{App, Input};

/// The documents that a render may read.
pub trait Library {
    /// The revision that the reference means, if there is one.
    fn document(&self, reference: &Reference) -> Option<&Input>;
    fn crd(&self, kind: &GroupKind) -> Option<&Input>;
}

pub(super) struct Resolved<'a> {
    pub component: &'a Document,
    pub compiled: &'a Compiled,
    /// One for each of the instance's references after its component. An optional one may be absent.
    pub sources: Vec<Option<&'a Document>>,
}

pub(super) fn resolve<'a>(
    instance: &Instance,
    app: App<'_>,
    library: &'a dyn Library,
    findings: &mut Findings,
) -> Result<Resolved<'a>, Failed> {
    findings.stage(|findings| {
        let mut found =
            instance.references().map(|reference| findings.check(find(reference, app, library)).ok().flatten());
        let component = found.next().flatten();
        let sources = found.map(|source| source.map(|input| &input.document)).collect();
        let component = component.ok_or(Failed)?;
        Ok(Resolved { component: &component.document, compiled: component.compiled().ok_or(Failed)?, sources })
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
