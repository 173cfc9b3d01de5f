//! What can be worked out about a component before any values are known.

use indexmap::IndexSet;

use crate::model::{Component, Parameter};
use crate::schema::values::{Guide, Schema};
use manifestry_cel::DeclaredValues;
use manifestry_value::{Budget, Code, Failed, Fault, Findings, Key, Map, Node, Origin, Text, merge};

use super::template::Template;

#[derive(Debug)]
pub(crate) struct Compiled {
    pub known: KnownValues,
    /// The lowest layers, merged: the schema's root default and the component's `values`.
    pub base: Node,
    pub required: Vec<Text>,
    pub template: Template,
}

/// The top-level values that a component takes.
#[derive(Debug)]
pub(crate) struct KnownValues {
    names: IndexSet<Text>,
    pub schema: Option<Schema>,
}

impl DeclaredValues for KnownValues {
    fn contains(&self, name: &str) -> bool {
        self.names.contains(name) || self.schema.as_ref().is_some_and(|schema| schema.allows_unlisted(name))
    }

    fn names(&self) -> Vec<&str> {
        self.names.iter().map(Text::as_str).collect()
    }
}

impl Compiled {
    pub fn new(component: &Component, root: &Node, findings: &mut Findings) -> Result<Self, Failed> {
        let schema =
            whole_schema(component, &root.origin).map(|schema| Schema::compile(&schema, findings)).transpose()?;
        let layers = || schema.as_ref().and_then(Schema::root_default).into_iter().chain(&component.values);

        let mut base = Node::empty_map(&root.origin);
        for layer in layers().filter(|layer| !layer.is_null()) {
            if layer.as_map().is_none() {
                let message = "the schema's root `default` stands for all of the values, so it must be a map";
                return Err(findings.fail(Fault::new(Code::InvalidSchema, message).about(layer)));
            }
            let merged = merge(&mut base, &without_nulls(layer), &Guide::new(schema.as_ref()), &mut Budget::default());
            findings.check(merged)?;
        }

        let parameters = || component.parameters.iter();
        let mut names: IndexSet<Text> = parameters().map(|parameter| parameter.name.clone()).collect();
        names.extend(layers().flat_map(Node::entries).map(|(key, _)| key.text.clone()));
        names.extend(schema.iter().flat_map(Schema::names).cloned());
        let known = KnownValues { names, schema };
        let required =
            parameters().filter(|parameter| parameter.required).map(|parameter| parameter.name.clone()).collect();
        Ok(Self { template: Template::compile(component, &known, findings)?, known, base, required })
    }
}

/// A null among a component's own values only declares the name.
fn without_nulls(node: &Node) -> Node {
    let mut copy = node.clone();
    if let Some(entries) = copy.as_map_mut() {
        entries.retain(|_, value| !value.is_null());
        entries.values_mut().for_each(|value| *value = without_nulls(value));
    }
    copy
}

/// `schema` with each parameter as one of its properties; nothing if neither says more than a name.
fn whole_schema(component: &Component, origin: &Origin) -> Option<Node> {
    if component.schema.is_none()
        && component.parameters.iter().all(|each| each.schema.is_none() && each.default.is_none())
    {
        return None;
    }
    let mut schema = as_map_schema(component.schema.as_ref(), origin);
    for parameter in &component.parameters {
        let at = &parameter.origin;
        if let Some(properties) = slot(&mut schema, "properties", || Node::empty_map(at)) {
            match properties.get_mut(&parameter.name) {
                Some(existing) => {
                    *existing = as_map_schema(Some(existing), at);
                    append(existing, "allOf", property(parameter));
                }
                None => drop(slot(properties, &parameter.name, || property(parameter))),
            }
        }
    }
    let listed: IndexSet<Text> =
        schema.get("required").into_iter().flat_map(Node::items).filter_map(Node::text).map(Text::from).collect();
    for parameter in component.parameters.iter().filter(|each| each.required && !listed.contains(&each.name)) {
        append(&mut schema, "required", Node::string(parameter.name.clone(), &parameter.origin));
    }
    Some(schema)
}

fn property(parameter: &Parameter) -> Node {
    let mut schema = as_map_schema(parameter.schema.as_ref(), &parameter.origin);
    if let Some((entries, default)) = schema.as_map_mut().zip(parameter.default.as_ref()) {
        entries.insert(Key::new("default", &default.origin), default.clone());
    }
    schema
}

/// The same schema in a form that keywords can be added to.
fn as_map_schema(schema: Option<&Node>, origin: &Origin) -> Node {
    match schema {
        None => Node::empty_map(origin),
        Some(map) if map.as_map().is_some() => map.clone(),
        Some(other) => {
            Node::map(Map::from_iter([(Key::new("allOf", origin), Node::list(vec![other.clone()], origin))]), origin)
        }
    }
}

/// A keyword of the wrong type is left for the schema's compiler to refuse.
fn slot<'a>(map: &'a mut Node, key: &str, empty: impl FnOnce() -> Node) -> Option<&'a mut Node> {
    let key = Key::new(key, &map.origin);
    Some(map.as_map_mut()?.entry(key).or_insert_with(empty))
}

fn append(schema: &mut Node, keyword: &str, item: Node) {
    if let Some(items) = slot(schema, keyword, || Node::list(Vec::new(), &item.origin)).and_then(Node::as_list_mut) {
        items.push(item);
    }
}
