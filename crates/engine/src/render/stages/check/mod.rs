//! The stage before policies: each object is normalized by its type, and gets the verdict that an API server would give it.
//!
//! Normalizing comes first, so that the rules judge the values that a cluster would be sent.

mod arrival;
mod identity;
mod immutable;
mod normalize;
mod outline;
mod rules;
mod stored;
mod updates;
mod verdicts;

use identity::Identities;
use normalize::Normalizer;
use rules::Inspector;
pub(crate) use stored::as_stored;
pub(crate) use updates::{Comparison, check_update};
pub use updates::{Previous, Transition};
use verdicts::Verdicts;

use crate::model::{Checks, Waiver};
use crate::render::object;
use crate::schema::crd::{self, Patterns, Version};
use crate::schema::kubernetes::Release;
use crate::schema::kubernetes::rules::{OF_CUSTOM, OF_NAMESPACED, OF_OBJECTS, OF_UNKNOWN};
use crate::schema::{Catalog, ObjectType};
use manifestry_value::{Budget, Failed, Findings, Node, Place};

/// How strictly objects are judged.
#[derive(Clone, Copy)]
pub(crate) struct Standard<'a> {
    pub checks: Checks,
    pub waivers: &'a [Waiver],
    /// Whether the catalog's release is the cluster's, and not just the nearest that is known.
    pub is_exact: bool,
}

impl Standard<'_> {
    pub const PLAIN: Self = Self { checks: Checks::Error, waivers: &[], is_exact: true };
}

pub(crate) fn objects(
    objects: &mut [Node],
    catalog: &Catalog,
    standard: Standard,
    budget: &mut Budget,
    findings: &mut Findings,
) -> Result<(), Failed> {
    // The first engine checked every application as one for the usual release.
    let is_newer = findings.is_recorded && catalog.release().minor != Release::usual().minor;
    let only_warn = standard.checks == Checks::Warn || is_newer;
    findings.stage(|findings| {
        let mut verdicts = Verdicts::new(findings, catalog.release(), standard, only_warn);
        let (mut identities, mut patterns, mut for_crds) =
            (Identities::default(), Patterns::default(), <(Patterns, Budget)>::default());
        for object in objects {
            verdicts.turn_to(object, budget)?;
            let (of, namespaced) = (catalog.type_of(object), catalog.is_namespaced(object));
            if let Some(normalized) = normalize(object, of, &mut verdicts) {
                *object = normalized;
            }
            arrival::check(object, &Place::Root, &mut verdicts);
            identities.check(object, of, namespaced, &mut verdicts);
            inspect(object, of, namespaced, &mut verdicts);
            if let ObjectType::Custom(version) = of {
                validate(object, version, &mut patterns, budget, &mut verdicts)?;
            } else if object::is_crd(object) {
                // What is too much work to look through is left to the server.
                crd::find_flawed_contents(object, &mut for_crds.0, &mut for_crds.1, &mut |fault| {
                    verdicts.refuse_newer(fault)
                })
                .ok();
            }
        }
        Ok(())
    })
}

/// As in the server, rules run only on an object that fits its schema.
fn validate(
    object: &Node,
    version: &Version,
    patterns: &mut Patterns,
    budget: &mut Budget,
    verdicts: &mut Verdicts,
) -> Result<(), Failed> {
    let mut fits = true;
    let finished = version.validate(object, patterns, budget, &mut |fault| {
        fits = false;
        verdicts.refuse(fault);
    });
    verdicts.findings.check(finished.map_err(|fault| fault.or_at(&object.origin)))?;
    if (fits || verdicts.has_waivers())
        && let Err(limit) =
            version.apply_rules(object, None, patterns, budget, &mut |fault| verdicts.refuse_newer(fault))
    {
        verdicts.refuse_newer(limit.or_at(&object.origin));
    }
    Ok(())
}

fn normalize(object: &Node, of: ObjectType, verdicts: &mut Verdicts) -> Option<Node> {
    let mut normalizer = Normalizer::new(verdicts);
    match of {
        ObjectType::BuiltIn(root) => normalizer.structure(object, root, &Place::Root),
        ObjectType::Custom(version) => normalizer.resource(object, Some(version.schema()), &Place::Root),
        _ => normalizer.resource(object, None, &Place::Root),
    }
}

/// Applies the rule tables.
fn inspect(object: &Node, of: ObjectType, namespaced: bool, verdicts: &mut Verdicts) {
    if object.as_map().is_none() {
        return;
    }
    let mut inspector = Inspector { object, verdicts };
    inspector.apply(&OF_OBJECTS, object, &Place::Root);
    if namespaced {
        inspector.apply(&OF_NAMESPACED, object, &Place::Root);
    }
    match of {
        ObjectType::BuiltIn(root) => inspector.structure(root, object, &Place::Root),
        ObjectType::Custom(version) => {
            inspector.apply(&OF_CUSTOM, object, &Place::Root);
            inspector.embedded(version.schema(), object, &Place::Root);
        }
        _ => inspector.apply(&OF_UNKNOWN, object, &Place::Root),
    }
}
