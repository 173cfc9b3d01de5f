//! Keeps `1.10` in the JSON examples. Whatever reads the OpenAPI document would make that number `1.1`, so there it is
//! a string.

use serde_json::Value;

use manifestry_value::{Extent, Node, Source};

/// Spells the JSON example of an operation's body as its YAML example does.
pub fn follow_yaml(operation: &mut Value) {
    let Some(content) = operation.pointer_mut("/requestBody/content") else { return };
    let yaml = content.pointer("/application~1yaml/example").and_then(Value::as_str);
    let Some(yaml) = yaml.map(String::from) else { return };
    let Some(json) = content.pointer_mut("/application~1json/example") else { return };
    let is_list = json["kind"] == "List";
    for (index, part) in manifestry_value::stream::split(&yaml).into_iter().enumerate() {
        if let Some(json) = json.pointer_mut(&if is_list { format!("/items/{index}") } else { String::new() })
            && let Ok(written) = manifestry_value::parse(&Source::of(part.text), &mut Extent::default())
        {
            respell(json, &written);
        }
    }
}

fn respell(json: &mut Value, written: &Node) {
    match json {
        Value::Number(number) => {
            let spelt = number.to_string();
            if let Some(scalar) = written.as_scalar().filter(|scalar| *scalar.text != *spelt) {
                *json = Value::String(scalar.text.to_string());
            }
        }
        Value::Array(items) => items.iter_mut().zip(written.items()).for_each(|(item, node)| respell(item, node)),
        Value::Object(fields) => {
            for (name, field) in fields {
                if let Some(node) = written.get(name) {
                    respell(field, node);
                }
            }
        }
        _ => {}
    }
}
