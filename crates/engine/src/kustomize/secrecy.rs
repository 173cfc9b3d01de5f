//! Which values of a file are secret, and so which of its lines no message shows.

use std::collections::BTreeSet;

use crate::tree::has_login;
use manifestry_value::{Node, Source};

const SECTIONS: [&str; 2] = ["data", "stringData"];
/// All fields of a `secretGenerator` but its `literals`.
const OPEN_FIELDS: [&str; 8] = ["name", "namespace", "type", "behavior", "files", "envs", "env", "options"];

/// Whether text that is not parsed may be a Secret, a generator of one, or a patch of one.
pub fn may_hold_secret(text: &str) -> bool {
    ["Secret", "ecretGenerator", "ecretgenerator", "stringData", "/data"].iter().any(|sign| text.contains(sign))
        || text.lines().any(|line| line.starts_with("data:"))
}

/// Marks a Secret's data, and the literals of a generator of one. Says whether there was any.
pub fn mark(document: &mut Node) -> bool {
    match document.text_at("kind") {
        Some("Secret") => {
            mark_fields(document, &SECTIONS);
            // kubectl keeps a copy of the whole object there.
            let applied = "kubectl.kubernetes.io/last-applied-configuration";
            let annotations = document.get_mut("metadata").and_then(|metadata| metadata.get_mut("annotations"));
            annotations.into_iter().for_each(|annotations| mark_fields(annotations, &[applied]));
            true
        }
        Some("SecretGenerator") => {
            mark_fields(document, &["literals"]);
            true
        }
        Some(kind) if kind.ends_with("List") => {
            let items = document.get_mut("items").and_then(Node::as_list_mut);
            items.into_iter().flatten().fold(false, |any, item| any | mark(item))
        }
        None | Some("Kustomization" | "Component") if document.get("secretGenerator").is_some() => {
            mark_kustomization(document)
        }
        _ => false,
    }
}

/// A misspelt key is an error, whose line must not show the literals either.
pub fn mark_kustomization(kustomization: &mut Node) -> bool {
    let is_generators = |key: &str| key.get(..6).is_some_and(|start| start.eq_ignore_ascii_case("secret"));
    if !kustomization.entries().any(|(key, _)| is_generators(&key.text)) {
        return false;
    }
    let is_open = |key: &str| OPEN_FIELDS.iter().any(|name| name.eq_ignore_ascii_case(key));
    let mark_entry = |entry: &mut Node| match entry.as_map_mut() {
        Some(fields) => fields.iter_mut().filter(|(key, _)| !is_open(&key.text)).for_each(|(_, it)| it.mark_secret()),
        None => entry.mark_secret(),
    };
    for (_, generators) in kustomization.as_map_mut().into_iter().flatten().filter(|(key, _)| is_generators(&key.text))
    {
        match generators.as_list_mut() {
            Some(entries) => entries.iter_mut().for_each(mark_entry),
            None => mark_entry(generators),
        }
    }
    true
}

fn mark_fields(node: &mut Node, keys: &[&str]) {
    let entries = node.as_map_mut().into_iter().flatten();
    let named = entries.filter(|(key, _)| keys.iter().any(|name| name.eq_ignore_ascii_case(&key.text)));
    named.for_each(|(_, value)| value.mark_secret());
}

/// Lets the lines of `source` be shown, but for those of its secrets and of what a patch may put into a Secret.
pub fn open(source: &Source, documents: &[Node]) {
    let mut hidden = Vec::new();
    documents.iter().for_each(|document| find_hidden(document, &mut hidden));
    if !hidden.is_empty() {
        let mut starts = BTreeSet::new();
        for document in documents {
            document.for_each(&mut |node| {
                starts.extend(node.entries().map(|(key, _)| key.origin.line).chain([node.origin.line]));
            });
        }
        // A scalar lasts until the next thing starts.
        let end = source.text().lines().count() as u32 + 1;
        let mut lines = BTreeSet::new();
        for node in hidden {
            node.for_each(&mut |part| {
                let line = part.origin.line;
                if lines.insert(line) {
                    lines.extend(line..starts.range(line + 1..).next().copied().unwrap_or(end));
                }
            });
        }
        source.conceal(lines);
    }
    source.declare_open();
}

fn find_hidden<'a>(document: &'a Node, hidden: &mut Vec<&'a Node>) {
    let kind = document.text_at("kind").unwrap_or_default();
    // Text that is no YAML may be an env file in the wrong list.
    hidden.extend(Some(document).filter(|document| document.as_scalar().is_some()));
    let is_into_data = |operation: &&Node| {
        let mut steps = operation.text_at("path").unwrap_or_default().split('/');
        steps.nth(1).is_none_or(|first| SECTIONS.contains(&first))
    };
    hidden.extend(document.items().iter().filter(is_into_data).filter_map(|operation| operation.get("value")));
    if kind != "ConfigMap" {
        // The kind of a patch with a `target` means nothing.
        hidden.extend(SECTIONS.iter().filter_map(|section| document.get(section)));
    }
    if kind.ends_with("List") {
        document.get("items").into_iter().flat_map(Node::items).for_each(|item| find_hidden(item, hidden));
    }
    let is_configuration =
        matches!(kind, "" | "Kustomization" | "Component") || document.text_at("apiVersion") == Some("builtin");
    if is_configuration || kind == "Secret" {
        document.for_each(&mut |node| {
            let Some(scalar) = node.as_scalar() else { return };
            let is_doubtful = |text: &str| text.contains(':') && (may_hold_secret(text) || has_login(text));
            if scalar.secret || (is_configuration && is_doubtful(&scalar.text)) {
                hidden.push(node);
            }
        });
    }
}
