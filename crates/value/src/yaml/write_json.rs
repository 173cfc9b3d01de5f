//! Compact JSON, with keys in written order and integers exact at any size.

use std::fmt::Write;

use super::quoting::write_double_quoted;
use crate::{Node, Reading, Value};

impl Node {
    pub fn to_json(&self) -> String {
        let mut out = String::new();
        self.write_json(&mut out, false);
        out
    }

    /// Like [`to_json`](Self::to_json), but reading the result back gives each unquoted scalar its text again.
    ///
    /// `1.10` stays the number `1.10`. What JSON cannot spell, such as `NO` or `0440`, is written as kubectl reads it.
    pub fn to_json_as_written(&self) -> String {
        let mut out = String::new();
        self.write_json(&mut out, true);
        out
    }

    fn write_json(&self, out: &mut String, as_written: bool) {
        match &self.value {
            Value::Scalar(scalar) => match scalar.read() {
                Reading::Null => out.push_str("null"),
                Reading::Bool(flag) => out.push_str(if flag { "true" } else { "false" }),
                Reading::Number(_) if as_written && scalar.text.parse::<serde_json::Number>().is_ok() => {
                    out.push_str(&scalar.text);
                }
                Reading::Number(number) if number.is_finite() => drop(write!(out, "{number}")),
                Reading::Number(_) | Reading::String(_) => write_double_quoted(out, &scalar.text),
            },
            Value::List(items) => {
                out.push('[');
                for (index, item) in items.iter().enumerate() {
                    out.push_str(if index == 0 { "" } else { "," });
                    item.write_json(out, as_written);
                }
                out.push(']');
            }
            Value::Map(entries) => {
                out.push('{');
                for (index, (key, value)) in entries.iter().enumerate() {
                    out.push_str(if index == 0 { "" } else { "," });
                    write_double_quoted(out, key.as_str());
                    out.push(':');
                    value.write_json(out, as_written);
                }
                out.push('}');
            }
        }
    }
}
