//! Laying one tree over another.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{Budget, Code, Fault, Key, Node, Reading, Style, Text, Value};

/// Follows a walk through a tree, and knows which of its lists have keys.
pub trait ListKeys: Sized {
    #[must_use]
    fn child(&self, key: &str) -> Self;
    #[must_use]
    fn item(&self, index: usize) -> Self;
    /// The fields that identify an item of the list at this place; none for a plain list.
    fn keys(&self) -> Vec<ListKey>;

    /// Whether a layer's `$patch` says how to merge, as it does in kustomize.
    fn takes_directives(&self) -> bool {
        false
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ListKey {
    pub name: Text,
    /// What an item without this field counts as.
    pub default: Option<Text>,
}

impl ListKey {
    /// An item's value for this key, in a form that makes `53` and `"53"` equal.
    pub fn of<'a>(&'a self, item: &'a Node) -> Option<&'a str> {
        item.text_at(&self.name).or(self.default.as_deref())
    }
}

/// A tree in which no list has keys.
pub struct Unkeyed;

impl ListKeys for Unkeyed {
    fn child(&self, _: &str) -> Self {
        Self
    }

    fn item(&self, _: usize) -> Self {
        Self
    }

    fn keys(&self) -> Vec<ListKey> {
        Vec::new()
    }
}

const DIRECTIVE: &str = "$patch";

#[derive(PartialEq)]
enum Directive {
    Merge,
    Replace,
    Delete,
}

/// A map says it by a key, and a list by an item that has only that key.
fn directive(layer: &Node, guide: &impl ListKeys) -> Result<Directive, Fault> {
    if !guide.takes_directives() {
        return Ok(Directive::Merge);
    }
    let holder = layer.items().iter().find(|item| is_only_a_directive(item, guide)).unwrap_or(layer);
    let Some(written) = holder.get(DIRECTIVE) else { return Ok(Directive::Merge) };
    match written.text() {
        Some("merge") => Ok(Directive::Merge),
        Some("replace") => Ok(Directive::Replace),
        Some("delete") => Ok(Directive::Delete),
        _ => Err(Fault::new(Code::InvalidValue, "`$patch` is `merge`, `replace` or `delete`").about(written)),
    }
}

fn is_directive(key: &Key, guide: &impl ListKeys) -> bool {
    guide.takes_directives() && key.as_str() == DIRECTIVE
}

fn is_only_a_directive(item: &Node, guide: &impl ListKeys) -> bool {
    item.as_map().is_some_and(|entries| entries.len() == 1 && entries.keys().all(|key| is_directive(key, guide)))
}

/// Maps and keyed lists merge; anything else replaces. A null leaves a marker for [`drop_removed`].
pub fn merge(base: &mut Node, layer: &Node, guide: &impl ListKeys, budget: &mut Budget) -> Result<(), Fault> {
    budget.spend(1)?;
    let merges = directive(layer, guide)? == Directive::Merge;
    match (&mut base.value, &layer.value) {
        (Value::Map(entries), Value::Map(incoming)) if merges => {
            let entries = Arc::make_mut(entries);
            for (key, value) in incoming.iter().filter(|(key, _)| !is_directive(key, guide)) {
                let guide = guide.child(key.as_str());
                match entries.get_mut(key) {
                    Some(existing) => merge(existing, value, &guide, budget)?,
                    None => drop(entries.insert(key.clone(), over_nothing(value, &guide, budget)?)),
                }
            }
        }
        (Value::List(items), Value::List(incoming)) if merges && !guide.keys().is_empty() => {
            merge_items(Arc::make_mut(items), incoming, guide, budget)?;
        }
        _ => base.override_with(over_nothing(layer, guide, budget)?),
    }
    Ok(())
}

fn merge_items(
    items: &mut Vec<Node>,
    incoming: &[Node],
    guide: &impl ListKeys,
    budget: &mut Budget,
) -> Result<(), Fault> {
    let keys = guide.keys();
    budget.spend(items.len())?;
    let mut positions: HashMap<Vec<Option<&str>>, Option<usize>> =
        incoming.iter().filter_map(|item| Some((identity(item, &keys)?, None))).collect();
    for (position, item) in items.iter().enumerate() {
        if let Some(identity) = identity(item, &keys) {
            // Of a repeated name, the last is the one that counts.
            positions.entry(identity).and_modify(|last| *last = Some(position));
        }
    }
    let targets: Vec<_> = incoming.iter().map(|item| positions[&identity(item, &keys)?]).collect();
    let mut deleted = HashSet::new();
    for (item, target) in incoming.iter().zip(targets) {
        match target {
            _ if directive(item, guide)? == Directive::Delete => drop(deleted.insert(deletion(item, &keys)?)),
            _ if is_only_a_directive(item, guide) => {}
            Some(position) => merge(&mut items[position], item, &guide.item(position), budget)?,
            None if item.is_null() => items.push(item.clone()),
            None => items.push(over_nothing(item, &guide.item(items.len()), budget)?),
        }
    }
    if !deleted.is_empty() {
        items.retain(|item| {
            identity(item, &keys).is_none_or(|identity| {
                !deleted.contains(&Vec::from_iter(identity.into_iter().map(|it| it.map(Text::from))))
            })
        });
    }
    Ok(())
}

/// Which item a `$patch: delete` means.
fn deletion(item: &Node, keys: &[ListKey]) -> Result<Vec<Option<Text>>, Fault> {
    let unkeyed = || {
        let message =
            "`$patch: delete` needs a list with keys, and an item that gives them; use `op: remove` with a selector";
        Fault::new(Code::Unsupported, message).about(item)
    };
    Ok(identity(item, keys).ok_or_else(unkeyed)?.into_iter().map(|it| it.map(Text::from)).collect())
}

/// An item that names none of the keys matches nothing.
fn identity<'a>(item: &'a Node, keys: &'a [ListKey]) -> Option<Vec<Option<&'a str>>> {
    let identity: Vec<_> = keys.iter().map(|key| key.of(item)).collect();
    (item.as_map().is_some() && identity.iter().any(Option::is_some)).then_some(identity)
}

/// What merging `layer` gives where nothing was: itself, with its nulls as removals.
pub(super) fn over_nothing(layer: &Node, guide: &impl ListKeys, budget: &mut Budget) -> Result<Node, Fault> {
    afresh(layer, guide, budget, true)
}

/// Within a list without keys a null is no removal, so only directives are followed there.
fn afresh(layer: &Node, guide: &impl ListKeys, budget: &mut Budget, nulls_remove: bool) -> Result<Node, Fault> {
    budget.spend(1)?;
    if directive(layer, guide)? == Directive::Delete && layer.as_map().is_some() {
        return Ok(Node::scalar("", Style::Removed, &layer.origin));
    }
    let mut node = layer.clone();
    if guide.takes_directives() && layer.get(DIRECTIVE).is_some() {
        node.as_map_mut().map(|entries| entries.shift_remove(DIRECTIVE));
    }
    if guide.takes_directives() && layer.items().iter().any(|item| item.get(DIRECTIVE).is_some()) {
        let mut kept = Vec::new();
        for item in layer.items().iter().filter(|item| !is_only_a_directive(item, guide)) {
            match directive(item, guide)? {
                Directive::Delete => drop(deletion(item, &guide.keys())?),
                _ => kept.push(item.clone()),
            }
        }
        node.value = Value::List(Arc::new(kept));
    }
    match &mut node.value {
        Value::Scalar(scalar) if nulls_remove && scalar.read() == Reading::Null => scalar.style = Style::Removed,
        Value::Map(entries) => {
            for (key, value) in Arc::make_mut(entries) {
                *value = afresh(value, &guide.child(key.as_str()), budget, nulls_remove)?;
            }
        }
        Value::List(items) if guide.takes_directives() || !guide.keys().is_empty() => {
            let nulls_remove = nulls_remove && !guide.keys().is_empty();
            for (index, item) in Arc::make_mut(items).iter_mut().enumerate().filter(|(_, item)| !item.is_null()) {
                *item = afresh(item, &guide.item(index), budget, nulls_remove)?;
            }
        }
        _ => {}
    }
    Ok(node)
}

/// Takes out the markers that nulls and `remove` left. Parts without one stay shared.
pub fn drop_removed(node: &mut Node) {
    if let Some(cleaned) = without_removed(node) {
        *node = cleaned;
    }
}

fn without_removed(node: &Node) -> Option<Node> {
    let mut copy: Option<Node> = None;
    for (index, child) in node.children().enumerate() {
        let cleaned = if child.is_removed() { Some(child.clone()) } else { without_removed(child) };
        let Some(cleaned) = cleaned else { continue };
        match &mut copy.get_or_insert_with(|| node.clone()).value {
            Value::List(items) => Arc::make_mut(items)[index] = cleaned,
            Value::Map(entries) => Arc::make_mut(entries)[index] = cleaned,
            Value::Scalar(_) => {}
        }
    }
    match &mut copy.as_mut()?.value {
        Value::List(items) => Arc::make_mut(items).retain(|item| !item.is_removed()),
        Value::Map(entries) => Arc::make_mut(entries).retain(|_, value| !value.is_removed()),
        Value::Scalar(_) => {}
    }
    copy
}
