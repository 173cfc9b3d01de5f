//! A list's items and a map's values, treated alike.

use manifestry_value::{Fault, Key, Node, Value};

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
