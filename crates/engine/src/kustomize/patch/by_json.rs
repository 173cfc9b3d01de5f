//! What a JSON patch does to scalars: kustomize sends the patch and the whole object through JSON and back.
//!
//! Numbers come back as doubles and strings without needless quotes. Each keeps its text, for those who want a value
//! as it was written.

use manifestry_gotemplate::tree;
use manifestry_value::{Fault, Key, Map, Node, Reading, Scalar, Style, Text, Value};

use super::scalars::warn_of_change;
use super::values::{has_signs, misfit_of, needs_quotes};
use crate::kustomize::Context;
use crate::kustomize::dialect::as_spelled;
use crate::kustomize::objects::{Resolved, generated, is_loose, link_of, printed_text, read, unlink, with_changes};

/// The text that a replacement or an annotation takes from a scalar.
pub fn text_of(scalar: &Scalar) -> Text {
    match (scalar.style, read(scalar)) {
        (Style::Real, Resolved::Float(number)) => tree::go_float(number).into(),
        (Style::Typed, Resolved::Bool(_)) | (Style::Real, Resolved::Time(_)) => printed_text(scalar).into(),
        _ => scalar.text.clone(),
    }
}

/// Nothing if it stays the same. Without `drops_quotes`, which only a later merge can tell, a CRD stays shared.
pub fn of_object(cx: &mut Context<'_>, node: &Node, drops_quotes: bool) -> Result<Option<Node>, Fault> {
    let Some(scalar) = node.as_scalar() else {
        cx.budget.spend(node.children().count() / 8)?;
        return with_changes(node, |_, child| of_object(cx, child, drops_quotes));
    };
    let (text, style) = match read(scalar) {
        Resolved::String if drops_quotes && scalar.is_quoted() && is_bare(&scalar.text) => (None, Style::Plain),
        Resolved::Null if scalar.text != "null" => (Some("null"), Style::Plain),
        Resolved::Integer(small) if small.abs() < 1_000_000 && small.to_string() == scalar.text => (None, scalar.style),
        Resolved::Integer(_) | Resolved::Float(_) | Resolved::Time(_) => (None, Style::Real),
        Resolved::Bool(_) if scalar.text.contains(char::is_uppercase) => (None, Style::Typed),
        _ => (None, scalar.style),
    };
    if let Some(fault) = misfit_of(node) {
        return Err(fault.clone());
    }
    let has_notes = is_loose(node) || link_of(node).is_some();
    if text.is_none() && style == scalar.style && !has_notes {
        return Ok(None);
    }
    let mut changed = node.clone();
    changed.value = Value::Scalar(Scalar { text: text.map_or(scalar.text.clone(), Text::from), style, ..*scalar });
    if has_notes {
        changed.trail_mut().is_loose = false;
        unlink(&mut changed);
    }
    Ok(Some(changed))
}

/// Whether YAML is written with no quotes around it.
fn is_bare(text: &str) -> bool {
    !(needs_quotes(text) || has_signs(text) || text.contains(char::is_control))
}

/// A patch is read as YAML 1.1, where `on` is true, also as a key, and a date stays as it is.
pub fn of_patch(cx: &mut Context<'_>, written: &Node) -> Result<Node, Fault> {
    let written = as_spelled(written);
    let value = match &written.value {
        Value::Scalar(scalar) => {
            let style = match (scalar.read(), read(scalar)) {
                (Reading::Bool(_), Resolved::String) => Style::Typed,
                (_, Resolved::Time(_)) => Style::Quoted,
                _ => scalar.style,
            };
            let node = Node::new(Value::Scalar(Scalar { style, ..scalar.clone() }), written.origin.clone());
            return Ok(of_object(cx, &node, true)?.unwrap_or(node));
        }
        Value::List(items) => {
            Value::List(items.iter().map(|item| of_patch(cx, item)).collect::<Result<Vec<_>, _>>()?.into())
        }
        Value::Map(entries) => {
            let entry = |(key, value)| Ok((of_key(cx, key), of_patch(cx, value)?));
            Value::Map(entries.iter().map(entry).collect::<Result<Map, Fault>>()?.into())
        }
    };
    Ok(Node::new(value, written.origin.clone()))
}

/// The tree does not say whether a key had quotes, but its line does.
fn of_key(cx: &mut Context<'_>, key: &Key) -> Key {
    let text = match Reading::of_plain(&key.text) {
        Reading::Bool(flag) => flag.to_string(),
        Reading::Number(number) => number.to_string(),
        _ => return key.clone(),
    };
    let line = key.origin.source.line(key.origin.line).unwrap_or_default();
    let _ = cx.budget.spend(line.len() / 64);
    if text == key.text || ['"', '\''].iter().any(|quote| line.contains(&format!("{}{quote}", key.text))) {
        return key.clone();
    }
    warn_of_change(cx, &generated(key.text.clone(), &key.origin, key.secret), &text, "quote it", None);
    Key { text: text.into(), ..key.clone() }
}
