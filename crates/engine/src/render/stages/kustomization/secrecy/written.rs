//! The values that a file writes as secrets, whatever a build then does with them.

use std::collections::BTreeSet;

use super::{Spot, spot};
use crate::kustomize::may_hold_secret;
use crate::tree::has_login;
use manifestry_value::{Extent, Node, parse_embedded};

/// It repeats all of a Secret that was exported from a cluster.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

#[derive(Default)]
pub(super) struct Written {
    pub certain: BTreeSet<Spot>,
    /// `data` that a patch may give to a Secret. It is secret unless another kind of object shows it.
    pub doubtful: BTreeSet<Spot>,
}

impl Written {
    pub fn of(documents: &[Node], is_kustomization: bool) -> Written {
        let (mut written, mut extent) = (Written::default(), Extent::default());
        documents.iter().for_each(|document| written.document(document, is_kustomization, &mut extent));
        written
    }

    /// An object, a patch of either form, a kustomization or a built-in plugin, or a list of any.
    fn document(&mut self, node: &Node, is_kustomization: bool, extent: &mut Extent) {
        let kind = node.text_at("kind").unwrap_or_default();
        for item in node.items().iter().chain(node.get("items").into_iter().flat_map(Node::items)) {
            if kind == "SecretList" {
                self.secret(item);
            }
            self.document(item, false, extent);
        }
        match (kind, node.text_at("path").zip(node.get("value")).filter(|_| node.get("op").is_some())) {
            (_, Some((path, value))) => match path.split('/').nth(1).unwrap_or_default() {
                "stringData" => note(&mut self.certain, [value]),
                "data" => note(&mut self.doubtful, [value]),
                "" => self.document(value, false, extent),
                _ => {}
            },
            ("Secret", _) => self.secret(node),
            ("SecretGenerator", _) => self.generator(node),
            ("ConfigMap", _) => note(&mut self.certain, node.get("stringData")),
            _ => note(&mut self.doubtful, ["data", "stringData"].into_iter().filter_map(|field| node.get(field))),
        }
        let is_plugin = node.text_at("apiVersion") == Some("builtin");
        if is_kustomization || is_plugin && !kind.ends_with("Generator") {
            for (key, value) in node.entries() {
                match key.as_str().to_ascii_lowercase() {
                    key if key.starts_with("configmap") => {}
                    // A misspelt generator fails the build, whose error must not quote it.
                    key if key.starts_with("sec") => self.generator(value),
                    _ => value.for_each(&mut |it| self.setting(it, extent)),
                }
            }
        }
    }

    fn secret(&mut self, secret: &Node) {
        let repeated = secret.get("metadata").and_then(|it| it.get("annotations")?.get(LAST_APPLIED));
        note(&mut self.certain, [secret.get("data"), secret.get("stringData"), repeated].into_iter().flatten());
    }

    /// Only a literal has a `=`, but for a file that names its key.
    fn generator(&mut self, node: &Node) {
        note(&mut self.certain, Some(node).filter(|it| it.text().is_some_and(|text| text.contains('='))));
        node.items().iter().for_each(|item| self.generator(item));
        for (key, value) in node.entries() {
            match key.as_str().to_ascii_lowercase().as_str() {
                "literals" => note(&mut self.certain, [value]),
                "files" | "options" | "metadata" => {}
                _ => self.generator(value),
            }
        }
    }

    /// A kustomization's string may be a patch, a plugin, or a URL with a login.
    fn setting(&mut self, node: &Node, extent: &mut Extent) {
        let Some(text) = node.text().filter(|it| it.contains(':')) else { return };
        if has_login(text) {
            note(&mut self.certain, [node]);
        }
        match parse_embedded(node, extent) {
            Ok(tree) => self.document(&tree, false, extent),
            Err(_) if may_hold_secret(text) => note(&mut self.certain, [node]),
            Err(_) => {}
        }
    }
}

fn note<'n>(spots: &mut BTreeSet<Spot>, trees: impl IntoIterator<Item = &'n Node>) {
    for tree in trees {
        tree.for_each(&mut |node| spots.extend(node.text().filter(|it| !it.is_empty()).map(|_| spot(&node.origin))));
    }
}
