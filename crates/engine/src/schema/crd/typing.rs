//! A custom object as its CRD's rules see it: with its schema's types, and with names that CEL can spell.

use super::Schema;
use crate::schema::kubernetes::formats;
use manifestry_cel::{Datum, Scalar};
use manifestry_value::go::duration;
use manifestry_value::{Fault, Key, Node, Text, Value, did_you_mean};

const RESERVED: [&str; 21] = [
    "true",
    "false",
    "null",
    "in",
    "as",
    "break",
    "const",
    "continue",
    "else",
    "for",
    "function",
    "if",
    "import",
    "let",
    "loop",
    "package",
    "namespace",
    "return",
    "var",
    "void",
    "while",
];
/// Every resource has these, whatever its schema lists.
const OF_RESOURCES: [&str; 3] = ["apiVersion", "kind", "metadata"];

/// Makes the value of a map's entry, by its key, or of a list's item, by its index.
pub(super) type Child<'a> = dyn FnMut(Result<&Key, usize>, &Node, Schema) -> Result<Datum, Fault> + 'a;

pub(super) fn value(node: &Node, schema: Schema, is_root: bool, child: &mut Child<'_>) -> Result<Datum, Fault> {
    match (&node.value, schema.part("items")) {
        (Value::List(items), Some(of)) => {
            let items = items.iter().enumerate().map(|(index, item)| child(Err(index), item, of));
            Ok(Datum::items(items.collect::<Result<_, _>>()?, matches!(schema.list_type(), Some("set" | "map"))))
        }
        (Value::Map(entries), _) => {
            let (is_map, mut fields) = (schema.part("additionalProperties").is_some(), Vec::new());
            for (key, value) in entries.iter().filter(|(_, value)| is_map || !value.is_null()) {
                let mut typed = schema.child(key.as_str()).map(|of| child(Ok(key), value, of)).transpose()?;
                // A schema may list `metadata` with none of its fields.
                typed.take_if(|_| (is_root || schema.is_embedded_resource()) && key.as_str() == "metadata");
                let typed = typed.unwrap_or_else(|| Datum::typed(value));
                fields.extend(escaped(key.as_str()).filter(|_| !is_map).map(|name| (name, key.secret, typed.clone())));
                fields.push((key.text.clone(), key.secret, typed));
            }
            Ok(Datum::fields(fields))
        }
        _ => Ok(scalar(node, schema).map_or_else(|| Datum::typed(node), |scalar| Datum::retyped(node, scalar))),
    }
}

pub(super) fn whole(node: &Node, schema: Schema, is_root: bool) -> Datum {
    value(node, schema, is_root, &mut |_, child, schema| Ok(whole(child, schema, false))).unwrap_or(Datum::NULL)
}

fn scalar(node: &Node, schema: Schema) -> Option<Scalar> {
    let text = node.text()?;
    Some(match (schema.type_name()?, schema.0.text_at("format").unwrap_or_default()) {
        ("number", _) => Scalar::Double,
        ("string", "byte") => Scalar::Bytes(formats::base64(text)?),
        ("string", "date-time") => Scalar::Timestamp(instant(text)?),
        ("string", "date") => Scalar::Timestamp(instant(&format!("{text}T00:00:00Z"))?),
        ("string", "duration") => Scalar::Duration(duration::parse_loosely(text)?),
        _ => return None,
    })
}

/// People write the last day of 9999 for "never", and the time library's range ends just before it.
fn instant(text: &str) -> Option<jiff::Timestamp> {
    text.parse().ok().or(text.starts_with("9999-12-3").then_some(jiff::Timestamp::MAX))
}

/// Nothing if the name needs no escape.
fn escaped(name: &str) -> Option<Text> {
    if RESERVED.contains(&name) {
        return Some(format!("__{name}__").into());
    }
    let signs = [("__", "__underscores__"), (".", "__dot__"), ("-", "__dash__"), ("/", "__slash__")];
    let escape = || signs.iter().fold(name.to_owned(), |name, (sign, word)| name.replace(sign, word)).into();
    (name.contains(['.', '-', '/']) || name.contains("__")).then(escape)
}

/// Says which of the fields that an expression selects in a row the schema does not have.
pub(super) fn unknown_field(schema: Schema, keys: &[Text], is_root: bool) -> Option<String> {
    let (key, rest) = keys.split_first()?;
    if schema.type_name() != Some("object")
        || schema.flag("additionalProperties")
        || (is_root || schema.is_embedded_resource()) && OF_RESOURCES.contains(&key.as_str())
    {
        return None;
    }
    let is_meant = |(name, _): &(&str, Schema)| name == key || escaped(name).as_ref() == Some(key);
    match schema.part("additionalProperties").or_else(|| schema.properties().find(is_meant).map(|(_, it)| it)) {
        Some(child) => unknown_field(child, rest, false),
        None if schema.keeps_unknown_fields() => None,
        None => Some(format!(
            "the schema has no field `{key}` there{}",
            did_you_mean(key, schema.properties().map(|(name, _)| name))
        )),
    }
}
