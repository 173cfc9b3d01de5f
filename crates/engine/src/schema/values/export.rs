//! Writes a schema as the JSON that the validator reads.
//!
//! The root, every branch and every target of a `$ref` becomes one property of a wrapper, named by its number.
//! So one compiled validator can test a value against any of them, and no reference can lead anywhere else.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Map as JsonMap, Value as Json, json};

use manifestry_value::{Node, Reading};

use super::constants::Constants;
use super::{Dialect, Id, Part, ROOT};

pub(super) struct Graph<'a> {
    pub parts: &'a [Part],
    pub nodes: &'a [&'a Node],
    pub ids: &'a HashMap<*const Node, Id>,
    pub targets: &'a HashMap<Id, Id>,
    pub constants: Constants<'a>,
    pub dialect: Dialect,
}

/// Where a keyword's value holds subschemas.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    None,
    OneOrList,
    ByName,
    /// Draft 7's `dependencies`, whose entries may be lists of names instead.
    ByNameOrNames,
}

impl Shape {
    pub fn of(keyword: &str) -> Self {
        match keyword {
            "properties" | "patternProperties" | "dependentSchemas" => Self::ByName,
            "dependencies" => Self::ByNameOrNames,
            "additionalProperties"
            | "items"
            | "prefixItems"
            | "additionalItems"
            | "allOf"
            | "oneOf"
            | "anyOf"
            | "if"
            | "then"
            | "else"
            | "not"
            | "contains"
            | "propertyNames"
            | "unevaluatedItems"
            | "unevaluatedProperties" => Self::OneOrList,
            _ => Self::None,
        }
    }

    pub fn subschemas(self, value: &Node) -> Vec<&Node> {
        match self {
            Self::None => Vec::new(),
            Self::OneOrList => value.as_list().unwrap_or(std::slice::from_ref(value)).iter().collect(),
            Self::ByName => value.entries().map(|(_, schema)| schema).collect(),
            Self::ByNameOrNames => {
                value.entries().map(|(_, schema)| schema).filter(|entry| entry.as_list().is_none()).collect()
            }
        }
    }
}

impl Graph<'_> {
    pub fn to_json(&self) -> Json {
        let tested = self.parts.iter().flat_map(|part| part.choices.iter().flatten().chain(&part.condition));
        let hoisted: BTreeSet<Id> = tested.chain(self.targets.values()).copied().chain([ROOT]).collect();
        let properties: JsonMap<_, _> = hoisted.iter().map(|id| (id.to_string(), self.part(*id, &hoisted))).collect();
        json!({"properties": properties})
    }

    fn part(&self, id: Id, hoisted: &BTreeSet<Id>) -> Json {
        let (node, part) = (self.nodes[id], &self.parts[id]);
        if let Some(flag) = node.as_bool() {
            return flag.into();
        }
        let is_own = self.dialect == Dialect::Component;
        let nullable = is_own && node.get("nullable").and_then(Node::as_bool) == Some(true);
        let mut schema = JsonMap::new();
        for (keyword, value) in node.entries() {
            let (keyword, json) = match keyword.as_str() {
                "$ref" | "$dynamicRef" | "$recursiveRef" => match self.targets.get(&id) {
                    Some(target) => ("$ref", reference(*target)),
                    None => continue,
                },
                "type" => ("type", type_names(value, nullable)),
                "x-kubernetes-int-or-string" if is_own && node.get("type").is_none() && part.types.is_some() => {
                    ("type", if nullable { json!(["integer", "string", "null"]) } else { json!(["integer", "string"]) })
                }
                "const" if is_own => ("const", self.constants.typed(value, id)),
                "enum" if is_own && value.as_list().is_some() => {
                    ("enum", value.items().iter().map(|item| self.constants.typed(item, id)).collect())
                }
                name @ ("pattern" | "format" | "required" | "dependentRequired") => (name, strings(value)),
                "$id" | "id" | "$schema" | "$anchor" | "$dynamicAnchor" | "$recursiveAnchor" | "$vocabulary"
                | "$defs" | "definitions" | "$comment" | "title" | "description" | "default" | "examples"
                | "contentSchema" => continue,
                name if matches!(Shape::of(name), Shape::None) => (name, value.to_serde()),
                name => (name, self.nested(value, hoisted)),
            };
            schema.insert(keyword.to_owned(), json);
        }
        schema.into()
    }

    /// A subschema, or a list or map of them.
    fn nested(&self, value: &Node, hoisted: &BTreeSet<Id>) -> Json {
        match self.ids.get(&std::ptr::from_ref(value)) {
            Some(id) if hoisted.contains(id) && value.as_map().is_some() => json!({"$ref": reference(*id)}),
            Some(id) => self.part(*id, hoisted),
            None if value.as_list().is_some() => value.items().iter().map(|item| self.nested(item, hoisted)).collect(),
            None if value.as_map().is_some() => {
                value.entries().map(|(key, entry)| (key.as_str(), self.nested(entry, hoisted))).collect()
            }
            None => strings(value),
        }
    }
}

fn reference(id: Id) -> Json {
    format!("#/properties/{id}").into()
}

fn type_names(written: &Node, nullable: bool) -> Json {
    let mut names: Vec<Json> = written.as_list().unwrap_or(std::slice::from_ref(written)).iter().map(strings).collect();
    if nullable && !names.contains(&"null".into()) {
        names.push("null".into());
    }
    if names.len() == 1 { names.swap_remove(0) } else { names.into() }
}

/// Where only names can stand, an unquoted `null`, `on` or `80` is a name. `required: true` is still a mistake.
fn strings(value: &Node) -> Json {
    let name = |node: &Node| node.as_scalar().map_or_else(|| strings(node), |scalar| scalar.text.as_str().into());
    match value.read() {
        Some(Reading::Bool(flag)) => flag.into(),
        Some(_) => name(value),
        None if value.as_list().is_some() => value.items().iter().map(name).collect(),
        None => value.entries().map(|(key, entry)| (key.as_str(), strings(entry))).collect(),
    }
}
