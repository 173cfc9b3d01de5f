//! The suffix that makes a generated object's name change with its data.

use sha2::{Digest, Sha256};

use super::Affix;
use crate::kustomize::objects::{Resolved, Set, printed_text, read};
use crate::kustomize::{Context, text_of};
use manifestry_gotemplate::tree::{json_float, push_json_string};
use manifestry_value::{Code, Extent, Fault, Node, Value};

pub fn add_hashes(cx: &mut Context<'_>, set: &mut Set) -> Result<(), Fault> {
    for slot in Vec::from_iter(set.iter().filter(|(_, resource)| resource.needs_hash).map(|(slot, _)| slot)) {
        set.edit(slot, |resource| {
            let Extent { nodes, bytes } = Extent::of(&resource.node)?;
            cx.budget.spend(nodes + bytes / 64)?;
            let (object, kind) = (&resource.node, resource.id().kind.as_str());
            let mut suffix = Node::string(format!("-{}", hash(object, kind)?), &object.origin);
            // Whoever knows the hash can test a guess of the data.
            if kind == "Secret" || ["data", "binaryData"].iter().filter_map(|it| object.get(it)).any(Node::holds_secret)
            {
                suffix.mark_secret();
            }
            resource.remember_id();
            let name = resource.node.get_mut("metadata").and_then(|metadata| metadata.get_mut("name"));
            name.and_then(|name| Affix::Suffix.add(name, &suffix));
            Ok(())
        })?;
    }
    Ok(())
}

/// It covers neither the name nor the labels.
fn hash(object: &Node, kind: &str) -> Result<String, Fault> {
    // In the order of JSON's keys, with whether each counts only as a map.
    let fields: &[(&str, bool)] = match kind {
        "ConfigMap" => &[("binaryData", true), ("data", false), ("kind", false), ("", false)],
        "Secret" => &[("data", false), ("kind", false), ("", false), ("stringData", true), ("type", false)],
        _ => {
            let message = "only a ConfigMap or Secret can have a hash in its name; set `disableNameSuffixHash`";
            return Err(Fault::new(Code::Unsupported, message).at(&object.origin));
        }
    };
    let mut json = String::new();
    for (key, only_as_map) in fields {
        let value = object.get(key).filter(|_| !key.is_empty());
        if !only_as_map || value.is_some_and(|value| value.as_scalar().is_none()) {
            json.extend([
                if json.is_empty() { "{\"" } else { ",\"" },
                if key.is_empty() { "name" } else { key },
                "\":",
            ]);
            match value {
                Some(list) if list.as_list().is_some() => json.push_str("null"),
                Some(map) if map.as_map().is_some() => push_json(&mut json, map),
                other => push_json_string(&mut json, &other.map(text_of).unwrap_or_default()),
            }
        }
    }
    json.push('}');
    // Without vowels, or digits that look like them, it spells no word.
    let digits = Sha256::digest(json).into_iter().take(5).flat_map(|byte| [byte >> 4, byte & 15]);
    Ok(digits.map(|digit| char::from(b"gh2k456789mbcdtf"[usize::from(digit)])).collect())
}

fn push_json(json: &mut String, node: &Node) {
    match &node.value {
        Value::Scalar(scalar) => match read(scalar) {
            Resolved::String | Resolved::Time(_) => push_json_string(json, &printed_text(scalar)),
            Resolved::Integer(integer) => json.extend(json_float(integer as f64).as_deref()),
            Resolved::Float(float) => json.extend(json_float(float).as_deref()),
            Resolved::Null | Resolved::Bool(_) => json.push_str(&printed_text(scalar)),
        },
        Value::List(items) => {
            json.push('[');
            for (index, item) in items.iter().enumerate() {
                json.extend((index > 0).then_some(','));
                push_json(json, item);
            }
            json.push(']');
        }
        Value::Map(entries) => {
            let mut sorted = Vec::from_iter(entries.iter());
            sorted.sort_by_key(|(key, _)| key.as_str());
            json.push('{');
            for (index, (key, value)) in sorted.into_iter().enumerate() {
                json.extend((index > 0).then_some(','));
                push_json_string(json, &key.text);
                json.push(':');
                push_json(json, value);
            }
            json.push('}');
        }
    }
}
