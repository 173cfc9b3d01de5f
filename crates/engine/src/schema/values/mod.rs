//! A component's JSON Schema. The `jsonschema` crate validates; defaults and types need the tree, so they are ours.

mod allowed;
mod compile;
mod constants;
mod export;
mod instance;
mod outline;
mod overlap;
mod references;
mod settle;
mod validate;

use indexmap::IndexMap;
pub use outline::Declared;
pub use validate::missing_parameter;

use manifestry_value::{Budget, Failed, Fault, Findings, ListKey, ListKeys, Node, Path, Text};

/// A position in [`Schema::parts`].
type Id = usize;

const ROOT: Id = 0;

#[derive(Debug)]
pub struct Schema {
    parts: Vec<Part>,
    validator: validate::Validator,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Dialect {
    /// With OpenAPI's `nullable`, and constants that take their `type`.
    Component,
    /// Plain JSON Schema, as Helm reads it. A `$ref` to another file allows anything.
    Chart,
}

/// One subschema.
#[derive(Debug, Default)]
struct Part {
    /// For those who read it.
    written: Option<Node>,
    types: Option<Vec<JsonType>>,
    default: Option<Node>,
    required: Vec<Text>,
    list_keys: Vec<Text>,
    properties: IndexMap<Text, Id, foldhash::fast::RandomState>,
    patterns: Vec<(regex::Regex, Id)>,
    additional: Option<Id>,
    prefix_items: Vec<Id>,
    items: Option<Id>,
    /// `$ref` and `allOf`.
    always: Vec<Id>,
    /// The branches of `oneOf`, and those of `anyOf`.
    choices: Vec<Vec<Id>>,
    condition: Option<Id>,
    then: Option<Id>,
    otherwise: Option<Id>,
    /// What only validation applies to the same value (`not`), and to its children (`contains`).
    other_in_place: Vec<Id>,
    other_below: Vec<Id>,
    /// It is the schema `false`.
    forbids: bool,
    /// What comparing one value with it costs.
    weight: usize,
    /// About the most errors that one value can get from it.
    objections: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum JsonType {
    Null,
    Boolean,
    Integer,
    Number,
    String,
    Array,
    Object,
}

impl Part {
    /// The subschemas that name `key`, by itself or by a pattern.
    fn naming<'a>(&'a self, key: &'a str) -> impl Iterator<Item = Id> {
        let matching = self.patterns.iter().filter(move |(pattern, _)| pattern.is_match(key)).map(|(_, id)| *id);
        self.properties.get(key).copied().into_iter().chain(matching)
    }

    fn for_key(&self, key: &str, found: &mut Vec<Id>) {
        let before = found.len();
        found.extend(self.naming(key));
        if found.len() == before {
            found.extend(self.additional);
        }
    }

    fn for_item(&self, index: usize) -> Option<Id> {
        self.prefix_items.get(index).copied().or(self.items)
    }

    fn branches(&self) -> impl Iterator<Item = Id> {
        self.choices.iter().flatten().copied().chain(self.then).chain(self.otherwise)
    }

    /// Every subschema that validation may apply to the same value.
    fn in_place(&self) -> impl Iterator<Item = Id> {
        self.always.iter().chain(&self.other_in_place).copied().chain(self.condition).chain(self.branches())
    }
}

impl Schema {
    pub fn compile(root: &Node, findings: &mut Findings) -> Result<Self, Failed> {
        findings.check(compile::compile(root, Dialect::Component)).map(|(schema, _)| schema)
    }

    /// A chart's `values.schema.json`, and a warning for each `$ref` that is not followed.
    pub fn of_chart(root: &Node) -> Result<(Self, Vec<Fault>), Fault> {
        compile::compile(root, Dialect::Chart)
    }

    /// Validates `values` as they are.
    pub fn check(&self, values: &Node, budget: &mut Budget, findings: &mut Findings) -> Result<(), Failed> {
        validate::validate(self, values, budget, findings)
    }

    /// Gives the scalars of `values` their types, and with `fills` adds the defaults. It validates nothing.
    pub fn settle(
        &self,
        values: &mut Node,
        fills: bool,
        budget: &mut Budget,
        findings: &mut Findings,
    ) -> Result<(), Failed> {
        settle::settle(self, values, fills, budget, findings)
    }

    /// The names that it lists for the map at `path`.
    pub fn names_at(&self, path: &Path) -> Vec<&str> {
        validate::listed_names(self, path)
    }

    /// Fills defaults into `values` and gives its scalars their types; then validates the result.
    pub fn apply(&self, values: &mut Node, budget: &mut Budget, findings: &mut Findings) -> Result<(), Failed> {
        self.settle(values, true, budget, findings)?;
        manifestry_value::drop_removed(values);
        validate::validate(self, values, budget, findings)
    }

    /// The default of the whole values object.
    pub fn root_default(&self) -> Option<&Node> {
        self.applying(&[ROOT]).into_iter().find_map(|id| self.parts[id].default.as_ref())
    }

    /// The top-level names that it lists, in any branch or condition.
    pub fn names(&self) -> impl Iterator<Item = &Text> {
        self.reachable(&[ROOT], |part| part.in_place().collect())
            .into_iter()
            .flat_map(|id| self.parts[id].properties.keys().chain(&self.parts[id].required))
    }

    /// Whether a pattern or an explicit `additionalProperties` allows this top-level name.
    pub fn allows_unlisted(&self, name: &str) -> bool {
        let mut found = Vec::new();
        self.possibly_applying(&[ROOT]).into_iter().for_each(|id| self.parts[id].for_key(name, &mut found));
        found.into_iter().any(|id| !self.parts[id].forbids)
    }

    /// `ids`, and all that they bring in by `$ref` and `allOf`.
    fn applying(&self, ids: &[Id]) -> Vec<Id> {
        self.reachable(ids, |part| part.always.clone())
    }

    fn possibly_applying(&self, ids: &[Id]) -> Vec<Id> {
        self.reachable(ids, |part| part.always.iter().copied().chain(part.branches()).collect())
    }

    fn reachable(&self, ids: &[Id], next: impl Fn(&Part) -> Vec<Id>) -> Vec<Id> {
        if let [only] = ids
            && next(&self.parts[*only]).is_empty()
        {
            return vec![*only];
        }
        let mut found: indexmap::IndexSet<Id> = ids.iter().copied().collect();
        let mut visited = 0;
        while let Some(&id) = found.get_index(visited) {
            found.extend(next(&self.parts[id]));
            visited += 1;
        }
        found.into_iter().collect()
    }
}

/// Tells a merge which lists of the values have `x-kubernetes-list-map-keys`.
pub struct Guide<'a> {
    schema: Option<&'a Schema>,
    ids: Vec<Id>,
}

impl<'a> Guide<'a> {
    pub fn new(schema: Option<&'a Schema>) -> Self {
        let schema = schema.filter(|schema| schema.parts.iter().any(|part| !part.list_keys.is_empty()));
        Self { schema, ids: schema.map(|schema| schema.possibly_applying(&[ROOT])).unwrap_or_default() }
    }

    fn parts(&self) -> impl Iterator<Item = &'a Part> {
        self.ids.iter().filter_map(|id| self.schema?.parts.get(*id))
    }

    fn at(&self, ids: &[Id]) -> Self {
        Self { schema: self.schema, ids: self.schema.map(|schema| schema.possibly_applying(ids)).unwrap_or_default() }
    }
}

impl ListKeys for Guide<'_> {
    fn child(&self, key: &str) -> Self {
        let mut ids = Vec::new();
        self.parts().for_each(|part| part.for_key(key, &mut ids));
        self.at(&ids)
    }

    fn item(&self, index: usize) -> Self {
        self.at(&self.parts().filter_map(|part| part.for_item(index)).collect::<Vec<_>>())
    }

    fn keys(&self) -> Vec<ListKey> {
        let names = self.parts().map(|part| &part.list_keys).find(|names| !names.is_empty());
        let key = |name: &Text| {
            let field = self.item(usize::MAX).child(name);
            let default = field.parts().find_map(|part| part.default.as_ref()?.text()).map(Text::from);
            ListKey { name: name.clone(), default }
        };
        names.into_iter().flatten().map(key).collect()
    }
}
