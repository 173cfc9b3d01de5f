//! Warns of values that a layer sets and nothing in the component could read, in any branch.

use std::collections::HashSet;

use crate::model::Component;
use manifestry_cel::Reads;
use manifestry_value::{Code, Fault, Findings, Node, Origin, Place, Text, did_you_mean};

/// The keywords with which one value decides the defaults or the rules of others.
const DECIDING_KEYWORDS: [&str; 6] = ["if", "oneOf", "anyOf", "dependentSchemas", "dependentRequired", "dependencies"];

#[derive(Debug)]
pub(super) struct Usage {
    reads: Reads,
    /// Names that the schema may branch on, at whatever depth.
    deciding: HashSet<Text>,
    /// Anywhere in the component's own document.
    own: Option<Origin>,
}

impl Usage {
    pub fn new(component: &Component, mut reads: Reads) -> Self {
        for parameter in component.parameters.iter().filter(|parameter| !parameter.field_paths.is_empty()) {
            reads.add(std::slice::from_ref(&parameter.name));
        }
        let mut deciding = HashSet::new();
        for schema in component.schema.iter().chain(component.parameters.iter().flat_map(|each| &each.schema)) {
            if collect_deciding(schema, false, &mut deciding) {
                collect_deciding(schema, true, &mut deciding);
            }
        }
        let own = component.resources.as_ref().or(component.workload.as_ref()).map(|node| node.origin.clone());
        Self { reads, deciding, own }
    }

    pub fn warn_of_unused(&self, values: &Node, findings: &mut Findings) {
        self.walk(values, &self.reads, &Place::Root, findings, &mut 0);
    }

    fn walk(&self, node: &Node, reads: &Reads, place: &Place<'_>, findings: &mut Findings, warnings: &mut usize) {
        /// Looking for the nearest name is slow, and a layer can set any number of unused values.
        const MOST_WITH_ADVICE: usize = 20;
        if reads.whole {
            return;
        }
        for (key, value) in node.entries() {
            let place = place.key(key);
            if let Some(below) = reads.below.get(key.as_str()) {
                self.walk(value, below, &place, findings, warnings);
            } else if let Some(set) = self.first_set(key.as_str(), value) {
                *warnings += 1;
                let others = reads.below.keys().map(Text::as_str).filter(|_| !key.secret);
                let advice = if *warnings <= MOST_WITH_ADVICE { did_you_mean(key.as_str(), others) } else { "".into() };
                let message = format!("nothing in the component reads `{place}`, so setting it has no effect{advice}");
                findings.warn(Fault::new(Code::UnusedValue, message).about(set).path(place));
            }
        }
    }

    /// The first scalar or list at or below `key` that another document gave.
    fn first_set<'n>(&self, key: &str, node: &'n Node) -> Option<&'n Node> {
        if self.deciding.contains(key) {
            return None;
        }
        if node.as_map().is_some() {
            return node.entries().find_map(|(key, value)| self.first_set(key.as_str(), value));
        }
        Some(node).filter(|node| self.own.as_ref().is_some_and(|own| !node.origin.is_in(&own.source)))
    }
}

/// Collects every word within a deciding keyword, and tells whether a `$ref` there leads elsewhere in the schema.
fn collect_deciding(schema: &Node, is_deciding: bool, names: &mut HashSet<Text>) -> bool {
    names.extend(schema.text().filter(|_| is_deciding).map(Text::from));
    let mut leads_away = false;
    for item in schema.items() {
        leads_away |= collect_deciding(item, is_deciding, names);
    }
    for (key, value) in schema.entries() {
        names.extend(is_deciding.then(|| key.text.clone()));
        leads_away |= is_deciding && key.as_str() == "$ref";
        leads_away |= collect_deciding(value, is_deciding || DECIDING_KEYWORDS.contains(&key.as_str()), names);
    }
    leads_away
}
