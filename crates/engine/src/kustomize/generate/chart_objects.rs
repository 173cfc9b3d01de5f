//! A chart's output as kustomize reads it, with the origins and the secrecy that the chart engine knows.

use crate::chart::Document;
use crate::kustomize::objects::{Resource, resources_of};
use crate::kustomize::{Context, dialect, secrecy, text_of};
use manifestry_value::dialect::Start;
use manifestry_value::{Fault, Key, Node, Origin, Source};

/// Helm's own reading will not do, since it takes the key `y` for `true`. Helm trims the last document before its hooks.
pub(super) fn read(cx: &mut Context<'_>, document: &Document, is_last: bool) -> Result<Vec<Resource>, Fault> {
    let text = document.text.to_str();
    let text = format!("{}\n", if is_last { text.trim_end() } else { &text });
    let origin = Origin::start_of(&Source::new("", Some(document.path.as_str().into()), 0));
    let start = Start { origin, follows_source: false, is_secret: false };
    let mut objects = Vec::new();
    for parsed in dialect::parse_text(&text, start, &mut cx.extent)? {
        match parsed.get("items").filter(|_| parsed.text_at("kind").is_some_and(|kind| kind.ends_with("List"))) {
            Some(items) => objects.extend_from_slice(items.items()),
            None => objects.push(parsed),
        }
    }
    let is_aligned = objects.len() == document.objects.len();
    for (index, object) in objects.iter_mut().enumerate() {
        match document.objects.get(index).filter(|_| is_aligned) {
            Some(traced) => graft(object, traced),
            None if document.text.holds_secret() => object.mark_secret(),
            None => {}
        }
        secrecy::mark(object);
    }
    resources_of(objects)
}

fn graft(node: &mut Node, traced: &Node) {
    let spelled = dialect::as_spelled(node);
    if !std::ptr::eq(spelled, node) {
        let (mut spelled, text) = (spelled.clone(), text_of(node));
        graft(&mut spelled, traced);
        dialect::respell(&mut spelled, text);
        return *node = spelled;
    }
    node.origin = traced.origin.clone();
    if let Some(trail) = traced.trail() {
        let own = node.trail_mut();
        (own.via, own.overrode) = (trail.via.clone(), trail.overrode.clone());
    }
    if let Some(items) = node.as_list_mut().filter(|items| items.len() == traced.items().len()) {
        return items.iter_mut().zip(traced.items()).for_each(|(item, traced)| graft(item, traced));
    }
    if let (Some(entries), Some(others)) = (node.as_map_mut(), traced.as_map()) {
        let pair = |(index, (key, mut value)): (usize, (Key, Node))| match others
            .get_key_value(&key)
            .or_else(|| others.get_index(index))
        {
            Some((other, traced)) => {
                graft(&mut value, traced);
                (Key { text: key.text, ..other.clone() }, value)
            }
            None => {
                conceal_like(&mut value, traced);
                (key, value)
            }
        };
        *entries = std::mem::take(entries).into_iter().enumerate().map(pair).collect();
        return;
    }
    conceal_like(node, traced);
}

fn conceal_like(node: &mut Node, traced: &Node) {
    if traced.holds_secret() {
        node.mark_secret();
    }
}
