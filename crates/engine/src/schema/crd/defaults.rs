//! What the server does to a custom object before it validates it. It is done to a copy: the output keeps no default.

use super::Schema;
use manifestry_value::{Budget, Fault, Key, Node};

/// Drops the nulls that are not `nullable`, and fills in defaults.
pub fn fill(node: &mut Node, schema: Schema, budget: &mut Budget) -> Result<(), Fault> {
    budget.spend(1)?;
    if let Some(default) = schema.default().filter(|_| node.is_null() && !schema.flag("nullable")) {
        budget.spend_on(default)?;
        *node = default.clone();
    }
    if let Some(item) = schema.part("items") {
        return node.as_list_mut().into_iter().flatten().try_for_each(|node| fill(node, item, budget));
    }
    let Some(entries) = node.as_map_mut() else { return Ok(()) };
    for (name, property) in schema.properties() {
        budget.spend(1)?;
        if let Some(default) = property.default().filter(|_| !entries.contains_key(name)) {
            budget.spend_on(default)?;
            entries.insert(Key::new(name, &default.origin), default.clone());
        }
    }
    for (key, value) in entries.iter_mut() {
        schema.child(key.as_str()).map_or(Ok(()), |child| fill(value, child, budget))?;
    }
    entries
        .retain(|key, value| !value.is_null() || schema.child(key.as_str()).is_none_or(|child| child.flag("nullable")));
    Ok(())
}
