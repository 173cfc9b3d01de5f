//! Keeps what a Secret holds out of everything but the manifests.

use std::collections::HashSet;

use manifestry_value::{Code, Fault, Findings, Node, Origin, Place};

use super::object;

pub(crate) const SECRET_FIELDS: [&str; 2] = ["data", "stringData"];

/// Makes the data of every Secret secret, also within a `List`, and warns of what was written in the open.
pub(super) fn mark(objects: &mut [Node], lines: &mut Lines, findings: &mut Findings) {
    for object in objects {
        mark_as(&object.clone(), object, lines, findings);
    }
}

/// `typed` is `object` with the type that it may take from a list around it.
fn mark_as(typed: &Node, object: &mut Node, lines: &mut Lines, findings: &mut Findings) {
    let listed = Vec::from_iter(object::listed(typed));
    if !listed.is_empty() {
        let items = object.get_mut("items").and_then(Node::as_list_mut).into_iter().flatten();
        for (typed, item) in listed.iter().zip(items.filter(|item| item.get("metadata").is_some())) {
            mark_as(typed, item, lines, findings);
        }
    }
    if !object::is_secret(typed) {
        return;
    }
    findings.turn_to(Some(object::label(typed)));
    for field in SECRET_FIELDS {
        let Some(data) = object.get_mut(field) else { continue };
        let is_empty = |value: &Node| value.is_null() || value.text() == Some("");
        // What a chart itself puts there is nothing that its user could move, and a kustomization's files are masked.
        let is_exposed =
            |value: &Node| !value.holds_secret() && !is_empty(value) && !value.origin.source.is_in_package();
        for (key, value) in data.entries().filter(|(_, value)| is_exposed(value)) {
            let message = "this value reaches a Secret from a document that is not sensitive; move it to a ParameterSet with `sensitive: true`";
            findings.warn(
                Fault::new(Code::ExposedSecret, message).at(&value.origin).path(Place::Root.name(field).key(key)),
            );
        }
        data.mark_secret();
        lines.add(data);
    }
}

/// The source lines on which secret values were written.
#[derive(Default)]
pub(crate) struct Lines(HashSet<(usize, u32)>);

impl Lines {
    /// Adds the lines of the secrets in `tree`, and of whatever they overrode.
    pub fn add(&mut self, tree: &Node) {
        tree.for_each(&mut |node| {
            if node.as_scalar().is_some_and(|scalar| scalar.secret) {
                let overridden = node.trail().into_iter().flat_map(|trail| &trail.overrode);
                self.0.extend(overridden.chain([node]).map(|node| node.origin.line_id()));
            }
        });
    }

    pub fn contains(&self, origin: &Origin) -> bool {
        self.0.contains(&origin.line_id())
    }

    /// Covers what was reported before a value was known to end in a Secret, and other faults on the same line.
    pub fn hide_in(&self, findings: &mut Findings) {
        for fault in findings.errors.iter_mut().chain(&mut findings.warnings).chain(&mut findings.hazards) {
            fault.secret |= fault.origin.as_ref().is_some_and(|origin| self.contains(origin));
        }
        for conversion in findings.conversions.iter_mut().filter(|conversion| conversion.object.is_none()) {
            conversion.secret |= self.contains(&conversion.origin);
        }
    }
}
