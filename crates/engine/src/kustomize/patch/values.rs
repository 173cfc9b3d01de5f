//! What patches do to single values.
//!
//! In kustomize a scalar has a type, and apart from that its quotes. A patch gives the type and leaves the quotes,
//! and a replacement leaves both. `Trail::is_loose` marks the scalars in which the two have come apart.

use manifestry_value::limits::{MAX_DEPTH, too_deep};
use manifestry_value::{Fault, Key, Node, Origin, Reading, Scalar, Style, Value};

use crate::kustomize::Context;
use crate::kustomize::dialect::as_spelled;
use crate::kustomize::objects::is_string;

pub fn is_loose(node: &Node) -> bool {
    node.trail().is_some_and(|trail| trail.is_loose)
}

/// Whether it has quotes that a patch's value would take over.
pub fn has_own_quotes(node: &Node) -> bool {
    as_spelled(node).as_scalar().is_some_and(Scalar::is_quoted) && !is_loose(node)
}

/// A scalar's text, also if it is null; nothing for a list or map.
pub fn raw_text(node: &Node) -> &str {
    node.as_scalar().map_or("", |scalar| &scalar.text)
}

pub fn is_empty(node: &Node) -> bool {
    node.is_null() || node.as_scalar().is_none() && node.children().next().is_none()
}

/// Whether kustomize or kubectl would read it as no string, if it had no quotes.
pub fn needs_quotes(text: &str) -> bool {
    !(is_string(text) && matches!(Reading::of_plain(text), Reading::String(_)))
}

/// Whether some of it would be taken for YAML's own signs.
pub fn has_signs(text: &str) -> bool {
    text.starts_with(|first| " #,[]{}&*!|>'\"%@`".contains(first))
        || ["- ", "? ", "---", "..."].iter().any(|start| text.starts_with(start))
        || text.ends_with([' ', ':'])
        || text.contains(": ")
        || text.contains(" #")
}

/// Puts `new` in a place, which remembers what it held and stays secret if it was.
pub fn overwrite(cx: &mut Context<'_>, place: &mut Node, mut new: Node) -> Result<(), Fault> {
    // The history is shared with the base, and so is copied.
    cx.budget.spend(place.trail().map_or(0, |trail| trail.overrode.len()))?;
    if place.as_scalar().is_some_and(|scalar| scalar.secret) {
        new.mark_secret();
    }
    // A key that kustomize cannot print is noted on its value, and it is the old key that stays.
    let notes = |node: &Node| node.trail().map(|trail| trail.altered.clone()).unwrap_or_default();
    if new.as_scalar().is_some() && notes(place).len() != notes(&new).len() {
        new.trail_mut().altered = notes(place);
    }
    place.override_with(new);
    Ok(())
}

/// The same, where a scalar takes the quotes of the one before it: `2` over `"1"` is `"2"`.
pub fn overwrite_in_style(cx: &mut Context<'_>, place: &mut Node, mut new: Node) -> Result<(), Fault> {
    if let Value::Scalar(scalar) = &mut new.value {
        match (has_own_quotes(place), scalar.is_quoted()) {
            (true, false) => scalar.style = Style::Quoted,
            (false, true) => new.trail_mut().is_loose = true,
            _ => {}
        }
    }
    overwrite(cx, place, new)
}

/// `value` as `entry` copies it to another place, where it has overridden nothing yet.
pub fn copied(value: &Node, entry: &Origin) -> Node {
    let mut copy = value.clone().via(entry);
    copy.trail_mut().overrode.clear();
    copy
}

/// Pays for one more copy of `value`, which will stand `depth` levels deep in an object.
pub fn pay_for(cx: &mut Context<'_>, value: &Node, depth: usize) -> Result<(), Fault> {
    fn fits(node: &Node, room: usize) -> bool {
        node.as_scalar().is_some() || room > 0 && node.children().all(|child| fits(child, room - 1))
    }
    cx.grow(value)?;
    if depth <= MAX_DEPTH && fits(value, MAX_DEPTH - depth) { Ok(()) } else { Err(too_deep()) }
}

/// A copy with the children that `change` gives, or nothing if it gives none. So the rest of a large tree stays shared.
pub fn with_changes(
    node: &Node,
    mut change: impl FnMut(Option<&Key>, &Node) -> Result<Option<Node>, Fault>,
) -> Result<Option<Node>, Fault> {
    let mut copy = None;
    for (index, (key, child)) in children(node).enumerate() {
        if let Some(changed) = change(key, child)?
            && let Some(place) = child_mut(copy.get_or_insert_with(|| node.clone()), index)
        {
            *place = changed;
        }
    }
    Ok(copy)
}

/// A list's item or a map's value, by its position.
pub fn child_mut(node: &mut Node, index: usize) -> Option<&mut Node> {
    match node.value {
        Value::List(_) => node.as_list_mut()?.get_mut(index),
        _ => Some(node.as_map_mut()?.get_index_mut(index)?.1),
    }
}

pub fn child(node: &Node, index: usize) -> Option<&Node> {
    node.items().get(index).or_else(|| Some(node.as_map()?.get_index(index)?.1))
}

/// A list's items, or a map's values with their keys.
pub fn children(node: &Node) -> impl Iterator<Item = (Option<&Key>, &Node)> {
    node.items().iter().map(|item| (None, item)).chain(node.entries().map(|(key, value)| (Some(key), value)))
}
