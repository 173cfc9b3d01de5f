//! Lets the `jsonschema` crate read our trees where they are. A copy for it took longer than the validation.

use std::borrow::Cow;

use jsonschema::JsonType;
use jsonschema::json::{Array, Json, Node as JsonNode, NodeIdentity, Object, cmp};
use jsonschema_value::LazyInstance;

use manifestry_value::{Map, Node, Origin, Reading, Source, Text};

#[derive(Debug)]
pub(super) struct Tree;

#[derive(Clone, Copy)]
pub(super) struct Instance<'a>(pub &'a Node);

pub(super) struct Entries<'a>(&'a Map);

pub(super) struct Items<'a>(&'a [Node]);

impl Json for Tree {
    type Node<'a> = Instance<'a>;
    type PreparedKey = Text;
    type StringBuffer = Option<Origin>;

    const ACYCLIC: bool = true;

    fn prepare_key(key: &str) -> Text {
        key.into()
    }

    fn with_string_node<T>(nowhere: &mut Option<Origin>, string: &str, read: impl FnOnce(Instance<'_>) -> T) -> T {
        read(Instance(&Node::string(string, nowhere.get_or_insert_with(|| Origin::start_of(&Source::of(""))))))
    }
}

impl<'a> JsonNode<'a, Tree> for Instance<'a> {
    type Object = Entries<'a>;
    type Array = Items<'a>;
    type Number = serde_json::Number;

    fn as_object(&self) -> Option<Entries<'a>> {
        self.0.as_map().map(Entries)
    }

    fn as_array(&self) -> Option<Items<'a>> {
        self.0.as_list().map(Items)
    }

    fn as_string(&self) -> Option<Cow<'a, str>> {
        self.0.text().filter(|_| self.is_string()).map(Cow::Borrowed)
    }

    fn as_number(&self) -> Option<serde_json::Number> {
        (self.json_type() == JsonType::Number).then(|| self.0.to_serde().as_number().cloned())?
    }

    fn as_boolean(&self) -> Option<bool> {
        self.0.as_bool()
    }

    fn is_null(&self) -> bool {
        self.0.is_null()
    }

    fn json_type(&self) -> JsonType {
        match self.0.read() {
            None if self.0.as_list().is_some() => JsonType::Array,
            None => JsonType::Object,
            Some(Reading::Null) => JsonType::Null,
            Some(Reading::Bool(_)) => JsonType::Boolean,
            Some(Reading::Number(number)) if number.is_finite() && number.as_f64().is_finite() => JsonType::Number,
            Some(Reading::Number(_) | Reading::String(_)) => JsonType::String,
        }
    }

    fn to_value(&self) -> Cow<'a, serde_json::Value> {
        Cow::Owned(self.0.to_serde())
    }

    /// Each error would otherwise copy all that the value holds. Our messages find the value by its path, which a
    /// property's name does not have, so only the start of a string is kept.
    fn lazy_value(&self) -> LazyInstance<'a> {
        const LONGEST: usize = 253;
        let start = self.as_string().map(|text| text[..text.floor_char_boundary(LONGEST)].to_owned());
        LazyInstance::Ready(Cow::Owned(start.into()))
    }

    /// It copies nothing that is large, since an `enum` asks once for each choice.
    fn equals_value(&self, expected: &serde_json::Value) -> bool {
        match expected {
            serde_json::Value::String(text) => self.as_string().is_some_and(|own| own == *text),
            serde_json::Value::Array(items) => self.as_array().is_some_and(|own| {
                own.len() == items.len() && own.elements().zip(items).all(|(own, item)| own.equals_value(item))
            }),
            serde_json::Value::Object(entries) => self.as_object().is_some_and(|own| {
                let is_met = |(key, own): Member<'_>| entries.get(key).is_some_and(|value| own.equals_value(value));
                own.members().all(is_met) && own.len() == entries.len()
            }),
            _ => self.0.as_scalar().is_some() && !self.is_string() && cmp::equal(&self.0.to_serde(), expected),
        }
    }

    fn identity(&self) -> Option<NodeIdentity> {
        Some(NodeIdentity::new(std::ptr::from_ref(self.0).addr()))
    }
}

type Member<'a> = (&'a str, Instance<'a>);

/// A key that a layer has removed is absent.
impl<'a> Object<'a, Tree> for Entries<'a> {
    type Node = Instance<'a>;
    type MemberName = &'a str;
    type MembersIter = Members<'a>;

    fn len(&self) -> usize {
        self.members().count()
    }

    fn get(&self, key: &Text) -> Option<Instance<'a>> {
        self.0.get(key.as_str()).filter(|value| !value.is_removed()).map(Instance)
    }

    fn members(&self) -> Members<'a> {
        Members(self.0.iter())
    }
}

pub(super) struct Members<'a>(indexmap::map::Iter<'a, manifestry_value::Key, Node>);

impl<'a> Iterator for Members<'a> {
    type Item = Member<'a>;

    fn next(&mut self) -> Option<Member<'a>> {
        self.0.find(|(_, value)| !value.is_removed()).map(|(key, value)| (key.as_str(), Instance(value)))
    }
}

impl<'a> Array<'a, Tree> for Items<'a> {
    type Node = Instance<'a>;
    type ElementsIter = std::iter::Map<std::slice::Iter<'a, Node>, fn(&'a Node) -> Instance<'a>>;

    fn len(&self) -> usize {
        self.0.len()
    }

    fn elements(&self) -> Self::ElementsIter {
        self.0.iter().map(Instance)
    }
}
