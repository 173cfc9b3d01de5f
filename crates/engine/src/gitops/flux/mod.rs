//! Flux's Kustomizations and HelmReleases, as its controllers render them, and the sources that they read.

mod artifacts;
mod data;
mod kustomization;
mod release;
mod sources;
mod values;

pub(super) use kustomization::{folder, plan as plan_kustomization};
pub(super) use release::{namespace, plan as plan_release};

use super::shared::{Nodes, Result, not_rendered};
use manifestry_value::Node;

/// The `spec` of an object that is for its own cluster.
fn local_spec(object: &Node) -> Result<&Node> {
    match object.at("spec.kubeConfig") {
        Some(other) => Err(not_rendered("it is for another cluster, which only its `kubeConfig` knows", other)),
        None => object.needed("spec"),
    }
}
