//! The checks alone, for objects that are printed as they are: what normalization would mend is an error here.

use super::stages::check::Standard;
use crate::model::{GroupKind, Reference, VersionPin};
use crate::render::input::custom_kinds::CustomKinds;
use crate::render::{Input, Library, secrets};
use crate::schema::Catalog;
use crate::schema::kubernetes::Release;
use manifestry_value::{Budget, Code, Converted, Fault, Findings, Node};

struct NoDocuments;

impl Library for NoDocuments {
    fn document(&self, _: &Reference) -> Option<&Input> {
        None
    }

    fn crd(&self, _: &GroupKind) -> Option<&Input> {
        None
    }

    fn version(&self, _: &Reference, _: &VersionPin) -> Result<&Input, String> {
        Err("there are no documents".into())
    }
}

/// Objects may not repeat within a group. A hook is a group of its own, since it may share a name with what follows it.
pub fn check_as_printed(groups: &mut [Vec<Node>], release: Option<(u32, u32)>, findings: &mut Findings) {
    let (release, is_exact) = release.map_or((Release::usual(), true), Release::nearest);
    let catalog = CustomKinds::default().catalog(groups.iter().flatten(), &NoDocuments, release);
    check_unchanged(groups, &catalog, is_exact, findings);
}

/// The same with the types of `catalog`. It marks the secrets in `groups`.
pub(crate) fn check_unchanged(groups: &mut [Vec<Node>], catalog: &Catalog, is_exact: bool, findings: &mut Findings) {
    let (mut own, mut budget, mut secret_lines) = (Findings::default(), Budget::default(), secrets::Lines::default());
    for objects in groups {
        secrets::mark(objects, &mut secret_lines, &mut Findings::default());
        super::stages::check::objects(
            &mut objects.clone(),
            catalog,
            Standard { is_exact, ..Standard::PLAIN },
            &mut budget,
            &mut own,
        )
        .ok();
    }
    // The API server takes a null for an empty string.
    let conversions = std::mem::take(&mut own.conversions).into_iter().filter(|each| each.change.from != "null");
    own.errors.extend(conversions.map(mismatch));
    findings.warnings.extend(own.warnings);
    findings.errors.extend(own.errors);
    secret_lines.hide_in(findings);
}

fn mismatch(Converted { change, origin, object, path, secret }: Converted) -> Fault {
    let advice = if change.to == "a string" { "; it must be printed in quotes" } else { "" };
    let message = format!("this field takes {}, and the output has {}{advice}", change.to, change.from);
    Fault { object, secret, ..Fault::new(Code::TypeMismatch, message).at(&origin).path(path) }
}
