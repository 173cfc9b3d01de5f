//! How text that looks like template syntax is written literally: with one more `$`.

use manifestry_value::{Key, Node, Text, Value};

use super::tree::{OPEN, is_directive};

/// A template that expands to exactly `node`.
pub fn escape(node: &Node) -> Node {
    let mut escaped = node.clone();
    escaped.for_each_mut(&mut |node| match &mut node.value {
        Value::Scalar(scalar) => scalar.text = escape_text(&scalar.text),
        Value::Map(entries) if entries.keys().any(|key| key.text.contains('$')) => {
            let renamed = entries.iter().map(|(key, value)| (escape_key(key), value.clone()));
            *entries = std::sync::Arc::new(renamed.collect());
        }
        Value::Map(_) | Value::List(_) => {}
    });
    escaped
}

fn escape_text(text: &Text) -> Text {
    if text.contains(OPEN) { text.replace(OPEN, "$${{").into() } else { text.clone() }
}

fn escape_key(key: &Key) -> Key {
    let text = if looks_like_directive(&key.text) { format!("${}", key.text).into() } else { escape_text(&key.text) };
    Key { text, ..key.clone() }
}

/// What `$$if`, `$$$if` and the like stand for.
pub(super) fn unescape_key(key: &str) -> Option<&str> {
    key.strip_prefix('$').filter(|rest| looks_like_directive(rest))
}

/// A directive's name after one `$` or more.
fn looks_like_directive(key: &str) -> bool {
    let dollars = key.len() - key.trim_start_matches('$').len();
    dollars > 0 && is_directive(&key[dollars - 1..])
}
