//! What the controllers add to objects' metadata, and which objects they leave out by it.

use std::collections::HashSet;

use super::Run;
use crate::gitops::shared::Nodes;
use crate::render::object;
use crate::schema::Catalog;
use crate::schema::kubernetes::group_of;
use manifestry_value::{Code, Fault, Node};

/// Flux's `commonMetadata`.
pub fn add(objects: &mut [Node], common: &Node) {
    for field in ["labels", "annotations"] {
        for (key, value) in common.at(field).into_iter().flat_map(Node::entries) {
            for object in objects.iter_mut() {
                let at = &key.origin;
                object.section("metadata", at).section(field, at).set(key.as_str(), value.with_text(value.str()));
            }
        }
    }
}

fn events<'n>(object: &'n Node, annotation: &str) -> impl Iterator<Item = &'n str> + use<'n> {
    let text = object.at("metadata.annotations").and_then(|all| all.text_at(annotation));
    text.unwrap_or_default().split(',').map(str::trim).filter(|event| !event.is_empty())
}

/// When Helm would run it. Nothing unless it is a hook.
pub fn hook_events(object: &Node) -> impl Iterator<Item = &str> {
    events(object, "helm.sh/hook")
}

pub fn is_install(event: &str) -> bool {
    ["pre-install", "post-install", "pre-upgrade", "post-upgrade"].iter().any(|it| it.eq_ignore_ascii_case(event))
}

pub fn is_test(event: &str) -> bool {
    matches!(event, "test" | "test-success")
}

/// Argo CD's own annotation beats Helm's.
fn is_synced(object: &Node) -> bool {
    match &Vec::from_iter(events(object, "argocd.argoproj.io/hook"))[..] {
        [] => {
            hook_events(object).next().is_none() || hook_events(object).any(|it| is_install(it) || it == "crd-install")
        }
        own => own.iter().any(|event| *event != "Skip"),
    }
}

impl Run<'_> {
    pub(super) fn synced(&mut self, objects: Vec<Node>) -> Vec<Node> {
        let (catalog, mut seen) = (Catalog::of(self.target.cluster.kubernetes.release().0), HashSet::new());
        let mut kept = Vec::new();
        for object in objects.iter().rev() {
            let own = object.word("metadata.namespace").map_or(self.target.namespace, Nodes::str);
            let namespace = if catalog.is_namespaced(object) { own } else { "" };
            let kind = (group_of(object.str_at("apiVersion")), object.str_at("kind"));
            match object.word("metadata.name").filter(|name| !seen.insert((kind, namespace, name.str()))) {
                Some(name) => {
                    self.findings.turn_to(Some(object::label(object)));
                    let message = "a later object has the same kind, namespace and name, and Argo CD applies only that";
                    self.findings.warn(Fault::new(Code::DuplicateObject, message).about(name));
                }
                None => kept.extend(is_synced(object).then(|| object.clone())),
            }
        }
        kept.reverse();
        kept
    }
}
