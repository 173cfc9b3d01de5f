//! What patches do to single values.
//!
//! In kustomize a scalar has a type, and apart from that its quotes. A patch gives the type and leaves the quotes,
//! and a replacement leaves both. `Trail::is_loose` marks the scalars in which the two have come apart.

use std::sync::Arc;

use manifestry_value::limits::{MAX_DEPTH, too_deep};
use manifestry_value::{Alteration, Code, Fault, Node, Origin, Reading, Scalar, Style, Trail, Value};

use crate::kustomize::Context;
use crate::kustomize::dialect::as_spelled;
use crate::kustomize::objects::{is_loose, is_string, link_of};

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
    let is_of_key = |note: &Alteration| note.fault.code == Code::InvalidDocument;
    let of_key = |node: &Node| node.trail().and_then(|trail| trail.altered.iter().find(|it| is_of_key(it)).cloned());
    if of_key(place).is_some() != of_key(&new).is_some() {
        new.trail_mut().altered.retain(|note| !is_of_key(note));
        new.trail_mut().altered.extend(of_key(place));
    }
    let link = link_of(place);
    place.override_with(new);
    cx.links.note(link, place);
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

/// The steps that brought `value`, and then `entry`. Copies in a circle would add to them without end.
pub fn way_of(value: &Node, entry: &Origin) -> Arc<Trail> {
    const LONGEST: usize = 32;
    let before = value.trail().into_iter().flat_map(|trail| &trail.via).take(LONGEST);
    Trail::through(before.chain([entry]).cloned().collect())
}

/// `value` as `entry` copies it to another place, where it has overridden nothing yet.
pub fn copied(value: &Node, entry: &Origin) -> Node {
    // All its parts share one trail, since a copy of a copy may have millions.
    let way = way_of(value, entry);
    let mut copy = value.clone();
    copy.for_each_mut(&mut |node| {
        let was_loose = is_loose(node);
        let value = std::mem::replace(&mut node.value, Value::Scalar(Scalar::new("", Style::Plain)));
        *node = Node::new(value, node.origin.clone()).along(&way);
        if was_loose {
            node.trail_mut().is_loose = true;
        }
    });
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

/// A replacement has given it a text that does not fit its type. That counts only if nothing replaces it again.
pub fn misfit_of(node: &Node) -> Option<&Fault> {
    node.trail()?.altered.iter().map(|note| &note.fault).find(|fault| fault.code == Code::InvalidValue)
}
