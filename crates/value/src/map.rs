//! Maps that keep their keys in written order, each with its own origin.

use std::borrow::Borrow;
use std::hash::{Hash, Hasher};

use super::{MASK, Node, Origin, Text};

/// Looked up by `&str`. Inserting an existing key keeps its place.
pub type Map = indexmap::IndexMap<Key, Node, foldhash::fast::RandomState>;

#[derive(Debug, Clone)]
pub struct Key {
    pub text: Text,
    pub origin: Origin,
    /// Computed from a secret. The keys that a sensitive set is written with are not.
    pub secret: bool,
}

impl Key {
    pub fn new(text: impl Into<Text>, origin: &Origin) -> Self {
        Self { text: text.into(), origin: origin.clone(), secret: false }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The text, or the mask if it is secret.
    pub fn shown(&self) -> &str {
        if self.secret { MASK } else { &self.text }
    }
}

impl Borrow<str> for Key {
    fn borrow(&self) -> &str {
        &self.text
    }
}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Key {}
