//! Which values of its documents a render put into a Secret's data.

use std::collections::{BTreeMap, BTreeSet};

use manifestry_cel::Flows;
use manifestry_value::{Node, Origin, Position, Text};

use super::object;
use super::secrets::SECRET_FIELDS;
use crate::model::{Document, PathId, can_be_secret, each_value, embedded, span_of};

#[derive(Debug, Default)]
pub struct SecretSources {
    /// Of all that went into the data.
    positions: BTreeSet<Position>,
    /// For what went into objects' names and namespaces, those texts.
    names: BTreeMap<Position, Vec<Text>>,
}

impl SecretSources {
    /// `objects` must not be normalized yet, which may turn maps into text.
    pub(crate) fn of(objects: &[Node], flows: &Flows) -> Self {
        let objects = object::unlisted(objects);
        let secrets = objects.iter().filter(|object| object::is_secret(object));
        let data =
            Vec::from_iter(secrets.flat_map(|it| SECRET_FIELDS.into_iter().filter_map(move |field| it.get(field))));
        if data.is_empty() {
            return Self::default();
        }
        let tracer = flows.tracer();
        let trace = |trees: &[&Node]| {
            let mut own = Vec::new();
            trees.iter().for_each(|tree| tree.each_position(&mut |position| own.push(position)));
            let mut found = tracer(own);
            // A chart's text names its first value as its origin, and the others among the steps that carried it.
            for tree in trees {
                let carriers =
                    |node: &Node| Vec::from_iter(node.trail().iter().flat_map(|it| &it.via).map(|it| it.position()));
                tree.for_each(&mut |node| found.extend(carriers(node)));
            }
            found
        };
        let (positions, mut names) = (trace(&data), BTreeMap::<_, Vec<_>>::new());
        for name in objects.iter().flat_map(|it| [object::name(it), object::metadata(it, "namespace")]).flatten() {
            for shared in trace(&[name]).intersection(&positions) {
                names.entry(*shared).or_default().extend(name.text().map(Text::from));
            }
        }
        Self { positions, names }
    }

    /// The paths of `document`'s values among them. A value that stands in an object's name is no secret, since
    /// Kubernetes shows names to everyone.
    pub fn paths_in(&self, document: &Document) -> BTreeSet<PathId> {
        let (mut paths, start) = (BTreeSet::new(), Origin::start_of(document.source()).position());
        if self.positions.range(start..=start.end_of_line(u32::MAX)).next().is_none() {
            return paths;
        }
        let entries = document.root.get("data").into_iter().flat_map(Node::children);
        let entries = BTreeSet::from_iter(entries.map(|entry| entry.origin.position()));
        each_value(&document.root, &mut |path, value| {
            // The values within a ConfigMap's entry have paths of their own.
            let is_split = entries.contains(&value.origin.position()) && embedded(value).is_some();
            if self.has(value, is_split) {
                paths.insert(path);
            }
        });
        paths
    }

    /// Whether the scalar is among them, or unless it `is_split`, anything that was parsed from its text.
    pub(crate) fn has(&self, value: &Node, is_split: bool) -> bool {
        let (own, text) = (value.origin.position(), value.text().unwrap_or_default());
        let reaches = self.positions.range(if is_split { own..=own } else { span_of(value) }).next().is_some();
        let is_a_name = || self.names.get(&own).is_some_and(|names| names.iter().any(|name| name.contains(text)));
        reaches && can_be_secret(value) && !is_a_name()
    }
}
