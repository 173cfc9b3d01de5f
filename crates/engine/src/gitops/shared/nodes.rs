//! Reading the controllers' objects, where an empty field is an absent one, and making new trees.

use super::{Result, invalid};
use manifestry_value::{Key, MASK, Node, Origin, Value};

/// A `path` is keys with dots between them.
pub trait Nodes {
    fn at(&self, path: &str) -> Option<&Node>;

    /// A scalar that is not empty.
    fn word(&self, path: &str) -> Option<&Node> {
        self.at(path).filter(|node| node.text().is_some_and(|text| !text.is_empty()))
    }

    /// Empty if there is none.
    fn str_at(&self, path: &str) -> &str {
        self.at(path).and_then(Node::text).unwrap_or_default()
    }

    fn flag(&self, path: &str) -> bool {
        self.at(path).and_then(Node::as_bool) == Some(true)
    }

    fn list_at(&self, path: &str) -> &[Node] {
        self.at(path).map_or(&[], Node::items)
    }

    fn needed(&self, path: &str) -> Result<&Node>;

    /// A scalar's text, or else nothing.
    fn str(&self) -> &str;

    /// Whether Go would leave it out of JSON.
    fn is_zero(&self) -> bool;

    /// In a map. The field remembers what it held.
    fn set(&mut self, key: &str, value: Node);

    /// The map under `key`, which is made if there is none.
    fn section(&mut self, key: &str, origin: &Origin) -> &mut Node;

    /// A string with this node's history and secrecy.
    fn with_text(&self, text: &str) -> Node;
}

impl Nodes for Node {
    fn at(&self, path: &str) -> Option<&Node> {
        path.split('.').try_fold(self, Node::field)
    }

    fn needed(&self, path: &str) -> Result<&Node> {
        let found = self.at(path).filter(|node| node.text() != Some(""));
        found.ok_or_else(|| invalid(format!("`{path}` is required here"), self))
    }

    fn str(&self) -> &str {
        self.text().unwrap_or_default()
    }

    fn is_zero(&self) -> bool {
        match &self.value {
            Value::Scalar(_) => self.str().is_empty() || self.as_bool() == Some(false),
            Value::List(items) => items.is_empty(),
            Value::Map(entries) => entries.is_empty(),
        }
    }

    fn set(&mut self, key: &str, value: Node) {
        match self.get_mut(key) {
            Some(old) => old.override_with(value),
            None => self
                .as_map_mut()
                .into_iter()
                .for_each(|map| _ = map.insert(Key::new(key, &value.origin), value.clone())),
        }
    }

    fn section(&mut self, key: &str, origin: &Origin) -> &mut Node {
        if self.as_map().is_none() {
            *self = Node::empty_map(origin);
        }
        let Value::Map(entries) = &mut self.value else { unreachable!("it was just made a map") };
        let found =
            std::sync::Arc::make_mut(entries).entry(Key::new(key, origin)).or_insert_with(|| Node::null(origin));
        if found.as_map().is_none() {
            *found = Node::empty_map(origin);
        }
        found
    }

    fn with_text(&self, text: &str) -> Node {
        let mut node = self.clone();
        node.value = Node::string(text, &self.origin).value;
        if self.holds_secret() {
            node.mark_secret();
        }
        node
    }
}

/// A name or path for a message, which [`Node::shown`] would cut.
pub fn visible(node: &Node) -> String {
    const LONGEST: usize = 300;
    let text = if node.holds_secret() { MASK } else { node.str() };
    text[..text.floor_char_boundary(LONGEST)].escape_debug().to_string()
}

pub fn map_of<'k>(entries: impl IntoIterator<Item = (&'k str, Node)>, origin: &Origin) -> Node {
    Node::map(entries.into_iter().map(|(key, value)| (Key::new(key, origin), value)).collect(), origin)
}

pub fn list_of<'t>(texts: impl IntoIterator<Item = &'t str>, origin: &Origin) -> Node {
    Node::list(texts.into_iter().map(|text| Node::string(text, origin)).collect(), origin)
}

/// Maps merge, and all else is replaced.
pub fn merged(mut lower: Node, upper: &Node) -> Node {
    let (Some(entries), Some(offered)) = (lower.as_map_mut(), upper.as_map()) else { return upper.clone() };
    for (key, value) in offered {
        let new = entries.get(key).map_or_else(|| value.clone(), |old| merged(old.clone(), value));
        entries.insert(key.clone(), new);
    }
    lower
}

/// RFC 7386, which is [`merged`] with null for a deletion.
pub fn merge_patch(target: Option<&Node>, patch: &Node) -> Node {
    let Some(changes) = patch.as_map() else { return patch.clone() };
    let mut entries = target.and_then(Node::as_map).cloned().unwrap_or_default();
    for (key, change) in changes {
        match change.is_null() {
            true => entries.shift_remove(key),
            false => entries.insert(key.clone(), merge_patch(entries.get(key), change)),
        };
    }
    Node::map(entries, &target.unwrap_or(patch).origin)
}
