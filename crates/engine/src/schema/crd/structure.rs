//! Whether a CRD's schema is one that an API server takes: a structural schema.

use foldhash::HashSet;

use super::Schema;
use manifestry_value::{Code, Fault, Node, Place};

const TYPES: [&str; 6] = ["object", "array", "string", "integer", "number", "boolean"];
const UNSUPPORTED: [&str; 7] =
    ["$ref", "$schema", "id", "definitions", "dependencies", "patternProperties", "additionalItems"];
const BRANCHES: [&str; 3] = ["allOf", "anyOf", "oneOf"];

pub fn find_flaws(root: &Node, place: &Place, report: &mut dyn FnMut(Fault)) {
    if Schema(root).type_name().is_some_and(|name| name != "object") {
        flaw(root, "type", place, "the root of a CRD's schema must have `type: object`", report);
    }
    walk(root, place, true, report);
}

/// A branch of `allOf` and its like only adds demands, so it needs no type; everything else does.
fn walk(node: &Node, place: &Place, needs_type: bool, report: &mut dyn FnMut(Fault)) {
    if node.as_map().is_none() && !node.is_null() {
        let message = format!("a schema must be a map such as `{{type: string}}`, not {}", node.type_name());
        return report(Fault::new(Code::InvalidValue, message).about(node).path(place));
    }
    let schema = Schema(node);
    if needs_type
        && node.get("type").is_none_or(Node::is_null)
        && !schema.is_int_or_string()
        && !schema.keeps_unknown_fields()
    {
        let message = "this schema needs a `type`; for any value, set `x-kubernetes-preserve-unknown-fields: true`";
        report(Fault::new(Code::MissingField, message).about(node).path(place.name("type")));
    }
    for (key, value) in node.entries().filter(|(_, value)| !value.is_null()) {
        let (keyword, here) = (key.as_str(), place.key(key));
        if let Some(message) = objection(schema, keyword, value, needs_type) {
            flaw(node, keyword, place, message, report);
        }
        match keyword {
            "properties" => value.entries().for_each(|(name, part)| walk(part, &here.key(name), needs_type, report)),
            "items" => walk(value, &here, needs_type, report),
            "additionalProperties" if value.as_map().is_some() => walk(value, &here, needs_type, report),
            "not" => walk(value, &here, false, report),
            _ if BRANCHES.contains(&keyword) => {
                value
                    .items()
                    .iter()
                    .enumerate()
                    .for_each(|(index, part)| walk(part, &here.index(index), false, report));
            }
            _ => {}
        }
    }
}

fn objection(schema: Schema, keyword: &str, value: &Node, is_structure: bool) -> Option<&'static str> {
    let has_properties = || schema.properties().next().is_some();
    Some(match (keyword, value.text()) {
        ("description", _) => return None,
        ("type", Some("array")) if is_structure && schema.0.field("items").is_none() => {
            "an array needs `items`; add it"
        }
        ("type", Some("")) if !is_structure || schema.is_int_or_string() || schema.keeps_unknown_fields() => {
            return None;
        }
        ("type", name) if !name.is_some_and(|name| TYPES.contains(&name)) => {
            "`type` must be one of `object`, `array`, `string`, `integer`, `number` and `boolean`"
        }
        ("properties", _) if value.as_map().is_none() => "`properties` must be a map from names to schemas",
        ("required" | "enum" | "allOf" | "anyOf" | "oneOf" | "x-kubernetes-list-map-keys", _)
            if value.as_list().is_none() =>
        {
            "this keyword takes a list"
        }
        ("uniqueItems", _) if schema.flag(keyword) => {
            "a CRD cannot use `uniqueItems`; use `x-kubernetes-list-type: set`"
        }
        ("additionalProperties", _) if !schema.flag(keyword) && has_properties() => {
            "`additionalProperties` cannot stand beside `properties` in a CRD; keep one of them"
        }
        ("x-kubernetes-preserve-unknown-fields", _) if !schema.flag(keyword) => "this can only be `true`; remove it",
        ("x-kubernetes-embedded-resource", _) if schema.flag(keyword) && schema.type_name() != Some("object") => {
            "an embedded resource needs `type: object`"
        }
        ("x-kubernetes-list-type", _) if schema.type_name() != Some("array") => "a list type needs `type: array`",
        ("x-kubernetes-list-type", Some("map")) if schema.list_keys().next().is_none() => {
            "a list of type `map` needs `x-kubernetes-list-map-keys`"
        }
        ("x-kubernetes-list-type", name) if !matches!(name, Some("atomic" | "set" | "map")) => {
            "the list type must be `atomic`, `set` or `map`"
        }
        ("x-kubernetes-list-map-keys", _) => return unusable_keys(schema),
        ("x-kubernetes-map-type", name) if !matches!(name, Some("atomic" | "granular")) => {
            "the map type must be `atomic` or `granular`"
        }
        ("default", _) if !is_structure => "a branch of `allOf`, `anyOf`, `oneOf` or `not` cannot have a default",
        (_, text)
            if text != Some("")
                && UNSUPPORTED.contains(&keyword)
                && (text.is_some() || value.children().next().is_some()) =>
        {
            "a CRD cannot use this keyword; write the schema out in full"
        }
        _ => return None,
    })
}

fn unusable_keys(list: Schema) -> Option<&'static str> {
    list.list_keys().next()?;
    if list.list_type() != Some("map") {
        return Some("list keys need `x-kubernetes-list-type: map`");
    }
    let mut seen = HashSet::default();
    if !list.list_keys().all(|name| seen.insert(name)) {
        return Some("a list key is named twice; remove one");
    }
    let item = list.part("items")?;
    let required: HashSet<_> = item.list("required").iter().filter_map(Node::text).collect();
    let is_usable = |name| item.property(name).is_some_and(|key| key.default().is_some() || required.contains(name));
    (!list.list_keys().all(is_usable))
        .then_some("each list key must be a property of the items that is required or has a default")
}

fn flaw(schema: &Node, keyword: &str, place: &Place, message: &str, report: &mut dyn FnMut(Fault)) {
    report(
        Fault::new(Code::InvalidValue, message).about(schema.get(keyword).unwrap_or(schema)).path(place.name(keyword)),
    );
}
