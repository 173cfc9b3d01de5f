//! The objects of a kustomization, in their order, and found by name without a search.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Id, Resource, Scopes};
use manifestry_value::limits::MAX_DOCUMENTS;
use manifestry_value::{Code, Fault, Text};

/// An object keeps its slot until it is removed. The indexes are only added to, so what they give is checked.
#[derive(Debug, Clone, Default)]
pub struct Set {
    slots: Vec<Option<Resource>>,
    by_name: HashMap<Text, Vec<usize>>,
    /// By kind, name and effective namespace.
    by_id: HashMap<[Text; 3], Vec<usize>>,
    scopes: Option<Arc<Scopes>>,
}

impl Set {
    pub fn iter(&self) -> impl Iterator<Item = (usize, &Resource)> {
        self.slots.iter().enumerate().filter_map(|(slot, resource)| Some((slot, resource.as_ref()?)))
    }

    /// The slots in use, for a loop that edits.
    pub fn slots(&self) -> Vec<usize> {
        self.iter().map(|(slot, _)| slot).collect()
    }

    /// `slot` is in use.
    pub fn get(&self, slot: usize) -> &Resource {
        self.slots[slot].as_ref().expect("the slot is in use")
    }

    pub fn into_resources(self) -> Vec<Resource> {
        self.slots.into_iter().flatten().collect()
    }

    /// Those with this name, now or earlier.
    pub fn named(&self, name: &str) -> Vec<usize> {
        self.those(self.by_name.get(name), |resource| resource.ids().any(|id| id.name == name))
    }

    /// Those with this id, now or earlier.
    pub fn with_any_id(&self, id: &Id) -> Vec<usize> {
        let id = &self.scoped(id.clone());
        self.those(self.by_id.get(&key(id)), |resource| resource.ids().any(|own| own.is_same(id)))
    }

    pub fn push(&mut self, mut resource: Resource) -> Result<(), Fault> {
        if self.slots.len() >= MAX_DOCUMENTS {
            return Err(Fault::new(Code::LimitExceeded, "the build has more than the limit of 100,000 objects"));
        }
        resource.id = self.scoped(resource.id);
        let slot = self.slots.len();
        self.index(slot, &resource);
        self.slots.push(Some(resource));
        self.check_unique(slot)
    }

    /// The set sees the object's new id afterwards. Two may then have the same.
    pub fn edit<T>(&mut self, slot: usize, edit: impl FnOnce(&mut Resource) -> Result<T, Fault>) -> Result<T, Fault> {
        let mut resource = self.slots[slot].take().expect("the slot is in use");
        let (before, result) = (resource.id.clone(), edit(&mut resource));
        resource.id = self.scoped(Id::of(&resource.node));
        if resource.id != before {
            // kustomize remembers no earlier `apiVersion`.
            for earlier in &mut resource.earlier {
                (earlier.group, earlier.version) = (resource.id.group.clone(), resource.id.version.clone());
            }
            self.index(slot, &resource);
        }
        self.slots[slot] = Some(resource);
        result.map_err(|fault| Fault { object: fault.object.or_else(|| Some(before.label())), ..fault })
    }

    pub fn remove(&mut self, slot: usize) {
        self.slots[slot] = None;
    }

    pub fn check_unique(&self, slot: usize) -> Result<(), Fault> {
        let Resource { id, node, .. } = self.get(slot);
        let candidates = self.by_id.get(&key(id)).into_iter().flatten().filter(|other| **other != slot);
        match candidates.filter_map(|other| self.slots[*other].as_ref()).find(|other| other.id.is_same(id)) {
            Some(other) if other.node.origin.position() == node.origin.position() => {
                let message =
                    format!("{id} is included twice; include it once, or give each copy a prefix or namespace");
                Err(Fault::new(Code::DuplicateObject, message).at(&node.origin))
            }
            Some(other) => {
                let message = format!("there are two of {id}; the other is at {}", other.node.origin);
                Err(Fault::new(Code::DuplicateObject, message).at(&node.origin))
            }
            None => Ok(()),
        }
    }

    /// Makes it know of more cluster-wide kinds.
    pub fn use_scopes(&mut self, scopes: Option<&Arc<Scopes>>) -> Result<(), Fault> {
        if self.scopes.is_some() || scopes.is_none() {
            return Ok(());
        }
        self.scopes = scopes.cloned();
        self.slots().into_iter().try_for_each(|slot| self.edit(slot, |_| Ok(())))
    }

    fn scoped(&self, id: Id) -> Id {
        let is_listed = self.scopes.as_ref().is_some_and(|it| it.contains(&(id.api_version().into(), id.kind.clone())));
        Id { is_cluster_wide: id.is_cluster_wide || is_listed, ..id }
    }

    fn index(&mut self, slot: usize, resource: &Resource) {
        let add = |slots: &mut Vec<usize>| {
            if let Err(at) = slots.binary_search(&slot) {
                slots.insert(at, slot);
            }
        };
        // The earlier ids of an object that is edited were all current in this set, or came with it.
        let known = if slot < self.slots.len() { resource.earlier.len() } else { 0 };
        for id in resource.ids().skip(known) {
            add(self.by_name.entry(id.name.clone()).or_default());
            add(self.by_id.entry(key(id)).or_default());
        }
    }

    fn those(&self, slots: Option<&Vec<usize>>, fits: impl Fn(&Resource) -> bool) -> Vec<usize> {
        slots.into_iter().flatten().copied().filter(|slot| self.slots[*slot].as_ref().is_some_and(&fits)).collect()
    }
}

fn key(id: &Id) -> [Text; 3] {
    [id.kind.clone(), id.name.clone(), id.effective_namespace().into()]
}
