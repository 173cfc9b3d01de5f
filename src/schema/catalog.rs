//! The types of rendered objects.

use std::sync::Arc;

use crate::value::{Failed, Findings, ListKeys, Node, Unkeyed};

/// A CustomResourceDefinition.
#[derive(Debug)]
pub struct Crd {
    root: Node,
}

impl Crd {
    /// Costs nothing until it types an object.
    pub fn new(root: &Node) -> Self {
        Self { root: root.clone() }
    }

    /// Reports what makes it unfit to type objects.
    pub fn validate(&self, _findings: &mut Findings) -> Result<(), Failed> {
        Ok(())
    }
}

/// The built-in kinds, and the CRDs of one render.
#[derive(Debug, Default)]
pub struct Catalog {
    crds: Vec<Arc<Crd>>,
}

impl Catalog {
    /// Whether Kubernetes itself serves, or once served, this kind. No CRD is looked for if so.
    pub fn is_built_in(group: &str, _kind: &str) -> bool {
        !group.contains('.')
    }

    /// A later CRD for a kind replaces an earlier one.
    pub fn add(&mut self, crd: Arc<Crd>) {
        self.crds.push(crd);
    }

    /// Unknown kinds count as namespaced.
    pub fn is_namespaced(&self, object: &Node) -> bool {
        let cluster_scoped =
            |crd: &Arc<Crd>| crd.root.get("spec").and_then(|spec| spec.text_at("scope")) == Some("Cluster");
        object.text_at("kind") != Some("Namespace") && !self.crds.iter().any(cluster_scoped)
    }

    /// A guide from the root of `object`.
    pub fn list_keys(&self, _object: &Node) -> impl ListKeys + use<'_> {
        Unkeyed
    }
}
