//! One object, with what the build remembers about it.

use super::Id;
use manifestry_value::{Key, Map, Node, Text};

/// kustomize keeps all but `vars` in annotations of its own, which a patch can see and remove.
#[derive(Debug, Clone)]
pub struct Resource {
    pub node: Node,
    pub(super) id: Id,
    /// Oldest first.
    pub(super) earlier: Vec<Id>,
    /// Innermost first.
    pub prefixes: Vec<Text>,
    pub suffixes: Vec<Text>,
    pub is_generated: bool,
    pub needs_hash: bool,
    pub is_from_chart: bool,
    /// The vars that are read from it.
    pub vars: Vec<Text>,
}

impl Resource {
    pub fn new(node: Node) -> Self {
        let (earlier, prefixes, suffixes, vars) = Default::default();
        let (id, is_generated, needs_hash, is_from_chart) = (Id::of(&node), false, false, false);
        Self { node, id, earlier, prefixes, suffixes, is_generated, needs_hash, is_from_chart, vars }
    }

    /// As it was when the set last saw it.
    pub fn id(&self) -> &Id {
        &self.id
    }

    pub fn original_id(&self) -> &Id {
        self.earlier.first().unwrap_or(&self.id)
    }

    pub fn earlier_ids(&self) -> &[Id] {
        &self.earlier
    }

    /// The earlier ones, then the current one.
    pub fn ids(&self) -> impl Iterator<Item = &Id> + Clone {
        self.earlier.iter().chain([&self.id])
    }

    /// Before a step that may rename it. Only such an object is followed by references.
    pub fn remember_id(&mut self) {
        if !self.earlier.last().is_some_and(|last| last.is_same(&self.id)) {
            self.earlier.reserve_exact(1);
            self.earlier.push(Id { namespace: self.id.effective_namespace().into(), ..self.id.clone() });
        }
    }

    /// Whether kustomize would have annotations of its own on it now.
    pub fn has_notes(&self) -> bool {
        !self.earlier.is_empty() || self.is_generated || self.is_from_chart
    }

    /// For a patch that has removed all annotations.
    pub fn forget_notes(&mut self) {
        (self.earlier, self.prefixes, self.suffixes) = Default::default();
        (self.is_generated, self.needs_hash, self.is_from_chart) = (false, false, false);
    }

    pub fn annotation(&self, name: &str) -> Option<&Node> {
        self.node.get("metadata")?.get("annotations")?.get(name)
    }

    pub fn annotate(&mut self, name: &str, value: Node) {
        if let Some(annotations) = metadata_mut(&mut self.node, "annotations") {
            put_entry(annotations, &Key::new(name, &value.origin), value);
        }
    }
}

/// The map under `section` of an object's metadata, which is made if there is none.
pub fn metadata_mut<'a>(object: &'a mut Node, section: &str) -> Option<&'a mut Map> {
    let metadata = object.get_mut("metadata")?;
    let origin = metadata.origin.clone();
    let entry = metadata.as_map_mut()?.entry(Key::new(section, &origin)).or_insert_with(|| Node::null(&origin));
    if entry.as_map().is_none() {
        *entry = Node::empty_map(&origin);
    }
    entry.as_map_mut()
}

/// Puts `new` in a place, which remembers what it held unless that was nothing.
pub fn put(place: &mut Node, new: Node) {
    if place.is_null() { *place = new } else { place.override_with(new) }
}

pub fn put_entry(map: &mut Map, key: &Key, value: Node) {
    match map.get_mut(key) {
        Some(place) => put(place, value),
        None => drop(map.insert(key.clone(), value)),
    }
}
