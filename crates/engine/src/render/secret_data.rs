//! A Secret's keys as the cluster holds them, where `data` and `stringData` are one.

use base64::prelude::{BASE64_STANDARD, Engine};
use indexmap::IndexMap;

use super::object;
use manifestry_value::{Code, Fault, Key, Node, Place, Source};

pub(super) struct Datum<'a> {
    section: &'static str,
    pub key: &'a Key,
    pub node: &'a Node,
    pub bytes: Vec<u8>,
}

pub(super) fn data(secret: &Node) -> IndexMap<&str, Datum<'_>> {
    let mut all = IndexMap::new();
    for section in ["data", "stringData"] {
        for (key, node) in secret.get(section).into_iter().flat_map(Node::entries) {
            let text = node.text().unwrap_or_default();
            let bytes = (section == "data").then(|| decode(text)).flatten().unwrap_or_else(|| text.into());
            all.insert(key.as_str(), Datum { section, key, node, bytes });
        }
    }
    all
}

/// Base64, which may be broken into lines.
pub(crate) fn decode(text: &str) -> Option<Vec<u8>> {
    BASE64_STANDARD.decode(text.replace(['\r', '\n'], "")).ok()
}

impl Datum<'_> {
    /// It names no line, since that would be a secret's.
    pub fn hazard(&self, secret: &Node, problem: &str) -> Fault {
        let (object, path) = (object::label(secret), Place::Root.name(self.section).key(self.key).to_string());
        let fault = Fault::new(Code::SecretChanged, format!("{object} {path} {problem}"));
        Fault { object: Some(object), ..fault.path(path) }
    }

    /// The texts that it came from.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        let via = self.node.trail().into_iter().flat_map(|trail| &trail.via);
        via.chain([&self.node.origin]).map(|origin| &*origin.source)
    }
}
