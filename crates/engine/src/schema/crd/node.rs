//! One level of a CRD's schema, read straight from the document's tree: there is nothing to compile.

use manifestry_value::{Node, Reading};

#[derive(Debug, Clone, Copy)]
pub struct Schema<'a>(pub &'a Node);

impl<'a> Schema<'a> {
    pub fn type_name(self) -> Option<&'a str> {
        self.0.text_at("type").filter(|name| !name.is_empty())
    }

    pub fn flag(self, keyword: &str) -> bool {
        self.0.get(keyword).is_some_and(is_true)
    }

    pub fn number(self, keyword: &str) -> Option<f64> {
        match self.0.get(keyword)?.read()? {
            Reading::Number(number) => Some(number.as_f64()),
            Reading::String(text) => text.parse().ok(),
            _ => None,
        }
    }

    pub fn list(self, keyword: &str) -> &'a [Node] {
        self.0.get(keyword).map_or(&[], Node::items)
    }

    /// The schema under a keyword such as `items`.
    pub fn part(self, keyword: &str) -> Option<Schema<'a>> {
        self.0.get(keyword).filter(|part| part.as_map().is_some()).map(Schema)
    }

    pub fn properties(self) -> impl Iterator<Item = (&'a str, Schema<'a>)> {
        self.0.get("properties").into_iter().flat_map(Node::entries).map(|(key, value)| (key.as_str(), Schema(value)))
    }

    pub fn property(self, name: &str) -> Option<Schema<'a>> {
        self.0.get("properties")?.get(name).map(Schema)
    }

    /// The schema of the value under `key`, as a property or as an entry of a map.
    pub fn child(self, key: &str) -> Option<Schema<'a>> {
        self.property(key).or_else(|| self.part("additionalProperties"))
    }

    pub fn default(self) -> Option<&'a Node> {
        self.0.field("default")
    }

    pub fn is_int_or_string(self) -> bool {
        self.flag("x-kubernetes-int-or-string")
    }

    pub fn is_embedded_resource(self) -> bool {
        self.flag("x-kubernetes-embedded-resource")
    }

    pub fn keeps_unknown_fields(self) -> bool {
        self.flag("x-kubernetes-preserve-unknown-fields")
    }

    pub fn list_type(self) -> Option<&'a str> {
        self.0.text_at("x-kubernetes-list-type")
    }

    pub fn list_keys(self) -> impl Iterator<Item = &'a str> {
        self.list("x-kubernetes-list-map-keys").iter().filter_map(Node::text)
    }
}

/// A CRD among the rendered objects types the others before its own `"true"` has been normalized.
pub(super) fn is_true(node: &Node) -> bool {
    node.as_bool() == Some(true) || node.text() == Some("true")
}
