//! From a schema as written to its parts.

use std::collections::HashMap;

use manifestry_value::limits::MAX_DEPTH;
use manifestry_value::{Code, Extent, Fault, Node, Text};

use super::constants::Constants;
use super::export::{self, Shape};
use super::references::References;
use super::validate::Validator;
use super::{Dialect, Id, JsonType, Part, Schema};

/// Each part is compiled, and a pattern may take milliseconds.
const MOST_PARTS: usize = 100_000;
const MOST_PATTERNS: usize = 1000;
/// The validator reads each branch with all that it refers to, however many others refer to the same.
const MOST_BRANCH_WEIGHT: usize = 5_000_000;
pub(super) const PATTERN_BYTES: usize = 1 << 20;

pub(super) fn compile(root: &Node, dialect: Dialect) -> Result<(Schema, Vec<Fault>), Fault> {
    let mut compiler = Compiler {
        references: References::new(root),
        written: Vec::new(),
        ids: HashMap::new(),
        targets: HashMap::new(),
        patterns: 0,
        dialect,
        warnings: Vec::new(),
    };
    compiler.id_of(root, root)?;
    let mut parts = Vec::new();
    while let Some(&(node, resource)) = compiler.written.get(parts.len()) {
        let part = compiler.part(parts.len(), node, resource)?;
        parts.push(part);
    }
    let nodes: Vec<&Node> = compiler.written.iter().map(|(node, _)| *node).collect();
    let mut heights = vec![Height::Unknown; parts.len()];
    for (id, node) in nodes.iter().enumerate() {
        chain_height(id, &parts, &mut heights, 0).map_err(|fault| fault.at(&node.origin))?;
    }
    let (mut weights, mut total) = (vec![None; parts.len()], 0_usize);
    for &branch in parts.iter().flat_map(|part| part.choices.iter().flatten()) {
        total = total.saturating_add(whole_weight(branch, &parts, &mut weights));
        if total > MOST_BRANCH_WEIGHT {
            let message = "with what they refer to, the schema's branches have more than the limit of 5,000,000 subschemas and names";
            return Err(Fault::new(Code::LimitExceeded, message).at(&nodes[branch].origin));
        }
    }
    let validator = Validator::new(&export::Graph {
        parts: &parts,
        nodes: &nodes,
        ids: &compiler.ids,
        targets: &compiler.targets,
        constants: Constants::new(&parts, &compiler.targets),
        dialect,
    })?;
    Ok((Schema { parts, validator }, compiler.warnings))
}

struct Compiler<'a> {
    references: References<'a>,
    /// Each part's node, and the resource that holds it.
    written: Vec<(&'a Node, &'a Node)>,
    /// Parts by the address of their node.
    ids: HashMap<*const Node, Id>,
    /// Where each part's `$ref` leads.
    targets: HashMap<Id, Id>,
    patterns: usize,
    dialect: Dialect,
    warnings: Vec<Fault>,
}

impl<'a> Compiler<'a> {
    /// Numbers a subschema, which is then compiled in its turn: chains of references need no recursion.
    fn id_of(&mut self, node: &'a Node, resource: &'a Node) -> Result<Id, Fault> {
        if node.as_map().is_none() && node.as_bool().is_none() {
            return Err(invalid(format!("a schema must be a map, `true` or `false`, not {}", node.shown())).about(node));
        }
        if self.written.len() >= MOST_PARTS {
            return Err(
                Fault::new(Code::LimitExceeded, "the schema has more than the limit of 100,000 subschemas").about(node)
            );
        }
        let resource = if self.references.is_resource(node) { node } else { resource };
        Ok(*self.ids.entry(node).or_insert_with(|| {
            self.written.push((node, resource));
            self.written.len() - 1
        }))
    }

    fn part(&mut self, id: Id, node: &'a Node, resource: &'a Node) -> Result<Part, Fault> {
        let mut part =
            Part { types: types(node), forbids: node.as_bool() == Some(false), weight: 1, ..Part::default() };
        part.written.replace(node.clone());
        for (keyword, value) in node.entries() {
            let keyword = keyword.as_str();
            let mut ids = Vec::new();
            for subschema in Shape::of(keyword).subschemas(value) {
                ids.push(self.id_of(subschema, resource)?);
            }
            let first = ids.first().copied();
            match keyword {
                "$ref" | "$dynamicRef" | "$recursiveRef" => {
                    let found = self.references.resolve(keyword, value, resource);
                    if found.is_err()
                        && self.dialect == Dialect::Chart
                        && value.text().is_some_and(|text| !text.starts_with('#'))
                    {
                        let message = format!("nothing is fetched, so the `$ref` {} allows anything", value.shown());
                        self.warnings.push(Fault::new(Code::Unsupported, message).about(value));
                        continue;
                    }
                    let (target, resource) = found?;
                    let target = self.id_of(target, resource)?;
                    self.targets.insert(id, target);
                    part.always.push(target);
                }
                "default" => {
                    let mut default = value.clone();
                    default.for_each_mut(&mut |node| node.trail_mut().defaulted = true);
                    part.default = Some(default);
                }
                "required" => part.required = texts(value),
                "x-kubernetes-list-map-keys" => part.list_keys = texts(value),
                "enum" | "const" => part.weight += Extent::of(value)?.nodes / 16,
                "pattern" => self.count_pattern(value)?,
                "properties" => part.properties = value.entries().map(|(name, _)| name.text.clone()).zip(ids).collect(),
                "patternProperties" => {
                    for ((pattern, schema), id) in value.entries().zip(ids) {
                        self.count_pattern(schema)?;
                        part.patterns
                            .push((pattern_of(pattern.as_str()).map_err(|fault| fault.at(&pattern.origin))?, id));
                    }
                }
                "additionalProperties" => part.additional = first,
                "prefixItems" => part.prefix_items = ids,
                "items" if value.as_list().is_some() => part.prefix_items = ids,
                "items" => part.items = first,
                "additionalItems" if node.get("items").and_then(Node::as_list).is_some() => part.items = first,
                "allOf" => part.always.extend(ids),
                "oneOf" | "anyOf" => part.choices.push(ids),
                "if" => part.condition = first,
                "then" => part.then = first,
                "else" => part.otherwise = first,
                "not" | "dependentSchemas" | "dependencies" => part.other_in_place.extend(ids),
                _ => part.other_below.extend(ids),
            }
        }
        part.weight += part.patterns.len() + part.required.len() + part.properties.len();
        part.objections = node.entries().count() + part.required.len();
        Ok(part)
    }

    fn count_pattern(&mut self, at: &Node) -> Result<(), Fault> {
        self.patterns += 1;
        if self.patterns > MOST_PATTERNS {
            return Err(
                Fault::new(Code::LimitExceeded, "the schema has more than the limit of 1,000 patterns").about(at)
            );
        }
        Ok(())
    }
}

fn invalid(message: String) -> Fault {
    Fault::new(Code::InvalidSchema, message)
}

fn pattern_of(text: &str) -> Result<regex::Regex, Fault> {
    let unusable = || {
        invalid("this pattern is invalid, too large, or uses look-around or back-references, which cannot run in linear time".into())
    };
    // The validator's own translation, so that both agree on which keys match.
    let translated = jsonschema_regex::to_rust_regex(text).map_err(|_| unusable())?;
    regex::RegexBuilder::new(&translated).size_limit(PATTERN_BYTES).build().map_err(|_| unusable())
}

fn texts(list: &Node) -> Vec<Text> {
    list.items().iter().filter_map(|item| Some(item.as_scalar()?.text.clone())).collect()
}

/// The types that a schema allows by its own keywords; unknown names are left for the validator to refuse.
fn types(schema: &Node) -> Option<Vec<JsonType>> {
    let flag = |name| schema.get(name).and_then(Node::as_bool) == Some(true);
    let mut types = match schema.get("type") {
        Some(written) => {
            written.as_list().unwrap_or(std::slice::from_ref(written)).iter().filter_map(json_type).collect()
        }
        None if flag("x-kubernetes-int-or-string") => vec![JsonType::Integer, JsonType::String],
        None => return None,
    };
    if flag("nullable") && !types.contains(&JsonType::Null) {
        types.push(JsonType::Null);
    }
    Some(types)
}

fn json_type(name: &Node) -> Option<JsonType> {
    Some(match name.text().unwrap_or("null") {
        "null" => JsonType::Null,
        "boolean" => JsonType::Boolean,
        "integer" => JsonType::Integer,
        "number" => JsonType::Number,
        "string" => JsonType::String,
        "array" => JsonType::Array,
        "object" => JsonType::Object,
        _ => return None,
    })
}

/// With all that it brings in by `$ref` and `allOf`, as often as it does.
fn whole_weight(id: Id, parts: &[Part], known: &mut [Option<usize>]) -> usize {
    let weight = known[id].unwrap_or_else(|| {
        parts[id]
            .always
            .iter()
            .map(|next| whole_weight(*next, parts, known))
            .fold(parts[id].weight, usize::saturating_add)
    });
    *known[id].insert(weight)
}

#[derive(Clone, Copy)]
enum Height {
    Unknown,
    Measuring,
    Known(usize),
}

/// How many subschemas in a row can apply to one value. A loop among them would never end.
fn chain_height(id: Id, parts: &[Part], heights: &mut [Height], depth: usize) -> Result<usize, Fault> {
    let too_long =
        || Fault::new(Code::LimitExceeded, "references and branches chain deeper than the limit of 128 levels");
    match heights[id] {
        Height::Known(height) => return Ok(height),
        Height::Measuring => {
            return Err(invalid("this schema leads to a `$ref` loop that never descends into the value".into()));
        }
        Height::Unknown if depth > MAX_DEPTH => return Err(too_long()),
        Height::Unknown => heights[id] = Height::Measuring,
    }
    let mut height = 0;
    for next in parts[id].in_place() {
        height = height.max(1 + chain_height(next, parts, heights, depth + 1)?);
    }
    heights[id] = Height::Known(height);
    if height > MAX_DEPTH { Err(too_long()) } else { Ok(height) }
}
