//! The tool that applies an application's objects, which decides what is pruned and what is made anew.

use crate::render::deletion::{annotation, has_sync_option, is_kept_by_flux, is_kept_by_helm};
use crate::render::{Departure, deletion, departure};
use manifestry_value::Node;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Deployer {
    /// Any tool may. The render has been compared with the one before it already.
    OfRecords,
    /// Someone applies it by hand, and any application overrides it.
    OfRoot,
    ArgoCd {
        forces: bool,
    },
    Flux {
        prunes: bool,
        forces: bool,
    },
    Helm,
}

impl Deployer {
    /// For an Application, a Kustomization or a HelmRelease.
    pub fn of(definition: &Node) -> Self {
        let field = |name| definition.get("spec")?.get(name);
        let is_set = |name| field(name).and_then(Node::as_bool);
        let options = field("syncPolicy").and_then(|it| it.get("syncOptions")).map_or(&[][..], Node::items);
        match definition.text_at("kind") {
            Some("HelmRelease") => Self::Helm,
            Some("Kustomization") => {
                Self::Flux { prunes: is_set("prune") != Some(false), forces: is_set("force") == Some(true) }
            }
            _ => Self::ArgoCd { forces: options.iter().any(|it| it.text() == Some("Force=true")) },
        }
    }

    /// `is_whole`: the object leaves because its application does.
    pub fn departure(self, object: &Node, is_whole: bool) -> Departure {
        let is_crd = object.text_at("kind") == Some("CustomResourceDefinition");
        let is_protected = match self {
            Self::OfRecords | Self::OfRoot => return departure(object),
            Self::ArgoCd { .. } if is_whole => {
                is_crd || is_kept_by_helm(object) || has_sync_option(object, "Delete=false")
            }
            Self::ArgoCd { .. } => has_sync_option(object, "Prune=false"),
            Self::Flux { prunes, .. } => !prunes || is_kept_by_flux(object),
            Self::Helm => is_kept_by_helm(object) || (is_crd && is_from_crds(object)),
        };
        match deletion::lost_with(object) {
            Some(_) => deletion::departure_if(object, is_protected),
            None => Departure::Harmless,
        }
    }

    /// Whether it deletes the object and makes it anew, though the object itself does not ask for that.
    pub fn replaces(self, object: &Node) -> bool {
        let is_hook = annotation(object, "helm.sh/hook").is_some();
        match self {
            Self::OfRecords | Self::OfRoot => false,
            Self::ArgoCd { forces } => forces || is_hook,
            Self::Flux { forces, .. } => forces,
            Self::Helm => is_hook,
        }
    }
}

fn is_from_crds(object: &Node) -> bool {
    let file = object.get("kind").and_then(|it| it.origin.source.file());
    file.is_some_and(|file| file.contains("/crds/") && !file.contains("/templates/"))
}
