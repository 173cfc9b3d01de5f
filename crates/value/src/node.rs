//! The tree itself. Lists and maps are shared between clones and copied on their first write.

use std::sync::Arc;

use super::{Key, MASK, Map, Origin, Reading, Scalar, Style, Text, Trail};

#[derive(Debug, Clone)]
pub struct Node {
    pub value: Value,
    pub origin: Origin,
    pub(super) trail: Option<Arc<Trail>>,
}

#[derive(Debug, Clone)]
pub enum Value {
    Scalar(Scalar),
    List(Arc<Vec<Node>>),
    Map(Arc<Map>),
}

impl Node {
    pub fn new(value: Value, origin: Origin) -> Self {
        Self { value, origin, trail: None }
    }

    /// With this one's origin and trail.
    #[must_use]
    pub fn with_value(&self, value: Value) -> Self {
        Self { value, origin: self.origin.clone(), trail: self.trail.clone() }
    }

    pub fn scalar(text: impl Into<Text>, style: Style, origin: &Origin) -> Self {
        Self::new(Value::Scalar(Scalar::new(text, style)), origin.clone())
    }

    pub fn string(text: impl Into<Text>, origin: &Origin) -> Self {
        Self::scalar(text, Style::Quoted, origin)
    }

    pub fn null(origin: &Origin) -> Self {
        Self::scalar("", Style::Plain, origin)
    }

    pub fn list(items: Vec<Node>, origin: &Origin) -> Self {
        Self::new(Value::List(Arc::new(items)), origin.clone())
    }

    pub fn map(entries: Map, origin: &Origin) -> Self {
        Self::new(Value::Map(Arc::new(entries)), origin.clone())
    }

    pub fn empty_map(origin: &Origin) -> Self {
        Self::map(Map::default(), origin)
    }

    pub fn as_scalar(&self) -> Option<&Scalar> {
        if let Value::Scalar(scalar) = &self.value { Some(scalar) } else { None }
    }

    pub fn as_list(&self) -> Option<&[Node]> {
        if let Value::List(items) = &self.value { Some(items) } else { None }
    }

    pub fn as_map(&self) -> Option<&Map> {
        if let Value::Map(entries) = &self.value { Some(entries) } else { None }
    }

    pub fn as_list_mut(&mut self) -> Option<&mut Vec<Node>> {
        if let Value::List(items) = &mut self.value { Some(Arc::make_mut(items)) } else { None }
    }

    pub fn as_map_mut(&mut self) -> Option<&mut Map> {
        if let Value::Map(entries) = &mut self.value { Some(Arc::make_mut(entries)) } else { None }
    }

    /// A list's items; nothing for any other value.
    pub fn items(&self) -> &[Node] {
        self.as_list().unwrap_or_default()
    }

    /// A map's entries; nothing for any other value.
    pub fn entries(&self) -> impl Iterator<Item = (&Key, &Node)> {
        self.as_map().into_iter().flatten()
    }

    /// A list's items or a map's values.
    pub fn children(&self) -> impl Iterator<Item = &Node> {
        self.items().iter().chain(self.entries().map(|(_, value)| value))
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.as_map()?.get(key)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        self.as_map_mut()?.get_mut(key)
    }

    /// The value under `key`, unless it is absent or null.
    pub fn field(&self, key: &str) -> Option<&Node> {
        self.get(key).filter(|value| !value.is_null())
    }

    /// The written text of any scalar but null.
    pub fn text(&self) -> Option<&str> {
        self.as_scalar().filter(|scalar| !scalar.is_null()).map(|scalar| scalar.text.as_str())
    }

    pub fn text_at(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }

    pub fn read(&self) -> Option<Reading<'_>> {
        self.as_scalar().map(Scalar::read)
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Reading::Bool(flag) = self.read()? { Some(flag) } else { None }
    }

    pub fn as_i64(&self) -> Option<i64> {
        if let Reading::Number(number) = self.read()? { number.as_i64() } else { None }
    }

    pub fn is_null(&self) -> bool {
        self.as_scalar().is_some_and(Scalar::is_null)
    }

    pub fn is_removed(&self) -> bool {
        self.as_scalar().is_some_and(|scalar| scalar.style == Style::Removed)
    }

    /// Whether any scalar or key in it is secret.
    pub fn holds_secret(&self) -> bool {
        match &self.value {
            Value::Scalar(scalar) => scalar.secret,
            Value::List(items) => items.iter().any(Node::holds_secret),
            Value::Map(entries) => entries.iter().any(|(key, value)| key.secret || value.holds_secret()),
        }
    }

    /// Makes every scalar in it secret.
    pub fn mark_secret(&mut self) {
        self.for_each_mut(&mut |node| {
            if let Value::Scalar(scalar) = &mut node.value {
                scalar.secret = true;
            }
        });
    }

    /// Visits this node and all below it, parents first.
    pub fn for_each<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        self.children().for_each(|child| child.for_each(visit));
    }

    pub fn for_each_mut(&mut self, visit: &mut impl FnMut(&mut Node)) {
        visit(self);
        match &mut self.value {
            Value::Scalar(_) => {}
            Value::List(items) => Arc::make_mut(items).iter_mut().for_each(|item| item.for_each_mut(visit)),
            Value::Map(entries) => Arc::make_mut(entries).values_mut().for_each(|value| value.for_each_mut(visit)),
        }
    }

    /// "a string", "a list" and so on, for messages.
    pub fn type_name(&self) -> &'static str {
        match &self.value {
            Value::List(_) => "a list",
            Value::Map(_) => "a map",
            Value::Scalar(scalar) => match scalar.read() {
                Reading::Null => "null",
                Reading::Bool(_) => "a boolean",
                Reading::Number(_) => "a number",
                Reading::String(_) => "a string",
            },
        }
    }

    /// The value as a message may show it: short, on one line, and never a secret.
    pub fn shown(&self) -> String {
        const LONGEST: usize = 60;
        let Some(scalar) = self.as_scalar().filter(|scalar| !scalar.is_null()) else {
            return self.type_name().to_owned();
        };
        if scalar.secret {
            return MASK.to_owned();
        }
        let cut = scalar.text.floor_char_boundary(LONGEST);
        let (start, more) = (&scalar.text[..cut], if cut < scalar.text.len() { "…" } else { "" });
        if matches!(scalar.read(), Reading::String(_)) { format!("{start:?}{more}") } else { format!("{start}{more}") }
    }

    /// Whether both would be written as the same data, whatever their key order.
    pub fn same_as(&self, other: &Node) -> bool {
        match (&self.value, &other.value) {
            (Value::Scalar(left), Value::Scalar(right)) => match (left.read(), right.read()) {
                (Reading::Number(left), Reading::Number(right)) => {
                    left == right || left.to_string() == right.to_string()
                }
                (left, right) => left == right,
            },
            (Value::List(left), Value::List(right)) => {
                left.len() == right.len() && left.iter().zip(right.iter()).all(|(left, right)| left.same_as(right))
            }
            (Value::Map(left), Value::Map(right)) => {
                left.len() == right.len()
                    && left.iter().all(|(key, value)| right.get(key).is_some_and(|other| value.same_as(other)))
            }
            _ => false,
        }
    }
}
