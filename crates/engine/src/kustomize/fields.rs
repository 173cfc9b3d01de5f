//! The fields of a kustomization or a plugin, read as Go reads JSON: keys in any case, and null as nothing.

use super::objects::{Gvk, generated};
use manifestry_gotemplate::yaml::as_string;
use manifestry_value::{Code, Fault, Key, Node, Reading, Text, did_you_mean};

#[derive(Clone, Copy)]
pub struct Fields<'a> {
    node: Option<&'a Node>,
    /// Otherwise unknown keys are ignored, and a number or boolean serves as a string.
    is_strict: bool,
}

impl<'a> Fields<'a> {
    pub fn strict(node: &'a Node, known: &[&str]) -> Result<Self, Fault> {
        Self { node: None, is_strict: true }.item(node, known)
    }

    pub fn lenient(node: &'a Node) -> Result<Self, Fault> {
        Self { node: None, is_strict: false }.item(node, &[])
    }

    /// Those of `node`, as strictly as these.
    pub fn item<'b>(&self, node: &'b Node, known: &[&str]) -> Result<Fields<'b>, Fault> {
        if node.as_map().is_none() && !node.is_null() {
            return Err(mismatch("this", "a map", node));
        }
        let is_unknown = |key: &&Key| !known.iter().any(|name| name.eq_ignore_ascii_case(&key.text));
        if let Some(key) = node.entries().map(|(key, _)| key).filter(|_| self.is_strict).find(is_unknown) {
            let nearest = did_you_mean(key.shown(), known.iter().copied());
            let message = format!("there is no field `{}` here{nearest}", key.shown());
            return Err(Fault::new(Code::UnknownField, message).at(&key.origin));
        }
        Ok(Fields { node: Some(node), is_strict: self.is_strict })
    }

    /// Those of the map under `key`, which may be absent.
    pub fn within(&self, key: &str, known: &[&str]) -> Result<Self, Fault> {
        self.get(key).map_or(Ok(Self { node: None, ..*self }), |node| self.item(node, known))
    }

    /// Unless it is null. Of two spellings, the one that sorts last counts.
    pub fn get(&self, key: &str) -> Option<&'a Node> {
        let spellings =
            self.node?.entries().filter(|(own, node)| own.text.eq_ignore_ascii_case(key) && !node.is_null());
        spellings.max_by_key(|(own, _)| own.as_str()).map(|(_, node)| node)
    }

    /// Unless it is empty.
    pub fn string(&self, key: &str) -> Result<Option<Node>, Fault> {
        let string = self.get(key).map(|node| self.as_string(key, node)).transpose()?;
        Ok(string.filter(|node| node.text().is_some_and(|text| !text.is_empty())))
    }

    pub fn text(&self, key: &str) -> Result<Text, Fault> {
        Ok(self.string(key)?.as_ref().map(text_of).unwrap_or_default())
    }

    pub fn flag(&self, key: &str) -> Result<bool, Fault> {
        let read = |node: &Node| node.as_bool().ok_or_else(|| mismatch(&format!("`{key}`"), "true or false", node));
        self.get(key).map_or(Ok(false), read)
    }

    pub fn integer(&self, key: &str) -> Result<Option<i64>, Fault> {
        let read = |node: &Node| node.as_i64().ok_or_else(|| mismatch(&format!("`{key}`"), "a whole number", node));
        self.get(key).map(read).transpose()
    }

    pub fn list(&self, key: &str) -> Result<&'a [Node], Fault> {
        self.get(key)
            .map_or(Ok(&[]), |node| node.as_list().ok_or_else(|| mismatch(&format!("`{key}`"), "a list", node)))
    }

    pub fn strings(&self, key: &str) -> Result<Vec<Node>, Fault> {
        self.list(key)?.iter().map(|item| self.as_string(key, item)).collect()
    }

    /// A map of any values.
    pub fn map(&self, key: &str) -> Result<Option<&'a Node>, Fault> {
        match self.get(key) {
            Some(node) if node.as_map().is_none() => Err(mismatch(&format!("`{key}`"), "a map", node)),
            found => Ok(found),
        }
    }

    /// A map of strings, ready to go into an object.
    pub fn pairs(&self, key: &str) -> Result<Vec<(Key, Node)>, Fault> {
        let pair = |(key, value): (&Key, &Node)| {
            let mut value = self.as_string(key.shown(), value)?;
            value.value = generated(text_of(&value), &value.origin, value.holds_secret()).value;
            Ok((key.clone(), value))
        };
        self.map(key)?.into_iter().flat_map(Node::entries).map(pair).collect()
    }

    pub fn gvk(&self) -> Result<Gvk, Fault> {
        Ok(Gvk { group: self.text("group")?, version: self.text("version")?, kind: self.text("kind")? })
    }

    /// It keeps its style, since the lines of a `|` block are those of its file.
    fn as_string(&self, key: &str, node: &Node) -> Result<Node, Fault> {
        match node.read() {
            Some(Reading::String(_)) => Ok(node.clone()),
            Some(other) if other == Reading::Null || !self.is_strict => {
                let mut string = Node::string(as_string(Some(other)), &node.origin);
                if node.holds_secret() {
                    string.mark_secret();
                }
                Ok(string)
            }
            Some(_) => {
                let message = format!("`{key}` takes text, and this is read as {}; quote it", node.type_name());
                Err(Fault::new(Code::TypeMismatch, message).about(node))
            }
            None => Err(Fault { secret: node.holds_secret(), ..mismatch(&format!("`{key}`"), "text", node) }),
        }
    }
}

/// A scalar's text as it is written, null's too. A list or map has none.
pub fn text_of(node: &Node) -> Text {
    node.as_scalar().map(|scalar| scalar.text.clone()).unwrap_or_default()
}

fn mismatch(subject: &str, wanted: &str, found: &Node) -> Fault {
    Fault::new(Code::TypeMismatch, format!("{subject} must be {wanted}, not {}", found.type_name())).about(found)
}
