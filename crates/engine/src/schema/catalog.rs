//! The types of rendered objects: built in, or from the CRDs of one render.

use std::sync::Arc;

use foldhash::HashMap;

use super::crd::{Crd, Definition, Version};
use super::guide::Guide;
use super::kubernetes::{Kind, Release, Struct, group_of};
use manifestry_value::{ListKeys, Node, Text};

#[derive(Debug, Clone, Default)]
pub struct Catalog {
    /// By group and kind.
    crds: HashMap<(Text, Text), Arc<Crd>>,
    release: Option<&'static Release>,
}

/// What is known of an object's `apiVersion` and `kind`.
#[derive(Debug, Clone, Copy)]
pub enum ObjectType<'a> {
    BuiltIn(&'static Struct),
    Custom(&'a Version),
    /// Built in, but as this.
    Moved(&'static Kind),
    /// Its CRD serves only other versions.
    Unserved(&'a Definition),
    Unknown,
}

impl Catalog {
    pub fn of(release: &'static Release) -> Self {
        Self { release: Some(release), ..Self::default() }
    }

    pub fn release(&self) -> &'static Release {
        self.release.unwrap_or_else(Release::usual)
    }

    /// What the object's kind is called in a URL. For an unknown kind, that is a guess.
    pub fn resource(&self, object: &Node) -> String {
        let (api_version, kind) = identify(object);
        let built_in = self.built_in(api_version, kind).map(|kind| kind.resource);
        let known = built_in.or_else(|| self.crds.get(&(group_of(api_version).into(), kind.into()))?.plural());
        let kind = kind.to_lowercase();
        known.map(String::from).unwrap_or_else(|| match kind.strip_suffix('y') {
            Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
            _ if ["s", "x", "ch", "sh"].iter().any(|end| kind.ends_with(end)) => format!("{kind}es"),
            _ => format!("{kind}s"),
        })
    }

    /// Whether Kubernetes itself serves, or once served, this kind. No CRD is looked for if so.
    pub fn is_built_in(group: &str, kind: &str) -> bool {
        !group.contains('.') || Kind::current(group, kind).is_some()
    }

    /// A later CRD for a kind replaces an earlier one.
    pub fn add(&mut self, crd: Arc<Crd>) {
        if let Some(definition) = crd.definition() {
            self.crds.insert((definition.group.clone(), definition.kind.clone()), crd);
        }
    }

    pub fn type_of(&self, object: &Node) -> ObjectType<'_> {
        let (api_version, kind) = identify(object);
        if let Some(root) = self.release().kind(api_version, kind).and_then(Kind::root) {
            return ObjectType::BuiltIn(root);
        }
        if let Some(current) = self.release().current(group_of(api_version), kind) {
            return ObjectType::Moved(current);
        }
        let Some(definition) = self.definition(api_version, kind) else { return ObjectType::Unknown };
        let asked = api_version.rsplit('/').next().unwrap_or_default();
        definition.served.get(asked).map_or(ObjectType::Unserved(definition), ObjectType::Custom)
    }

    /// Unknown kinds count as namespaced.
    pub fn is_namespaced(&self, object: &Node) -> bool {
        let (api_version, kind) = identify(object);
        match self.built_in(api_version, kind) {
            Some(built_in) => built_in.namespaced,
            None => self.definition(api_version, kind).is_none_or(|definition| definition.namespaced),
        }
    }

    /// A guide from the root of `object`.
    pub fn list_keys(&self, object: &Node) -> impl ListKeys + use<'_> {
        match self.type_of(object) {
            ObjectType::BuiltIn(root) => Guide::Struct(root),
            ObjectType::Custom(version) => Guide::Resource(Some(version.schema())),
            _ => Guide::Resource(None),
        }
    }

    /// An older release lacks some kinds, whose scope and name are still known.
    fn built_in(&self, api_version: &str, kind: &str) -> Option<&'static Kind> {
        let release = std::cmp::max_by_key(self.release(), Release::usual(), |release| release.minor);
        release.current(group_of(api_version), kind)
    }

    fn definition(&self, api_version: &str, kind: &str) -> Option<&Definition> {
        self.crds.get(&(group_of(api_version).into(), kind.into()))?.definition()
    }
}

fn identify(object: &Node) -> (&str, &str) {
    (object.text_at("apiVersion").unwrap_or_default(), object.text_at("kind").unwrap_or_default())
}
