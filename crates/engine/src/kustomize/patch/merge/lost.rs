//! The warning `lost-value`: a merge did not do what its patch seems to say.

use foldhash::HashMap;
use manifestry_value::{Code, Fault, Node, Place};

use super::{DIRECTIVE, Merger};

impl Merger<'_, '_> {
    fn warn(&mut self, message: String, about: &Node, at: &Place<'_>) {
        self.cx.warn(Fault::new(Code::LostValue, message).about(about).path(at));
    }

    pub(super) fn warn_of_ignored_replace(&mut self, holder: &Node, at: &Place<'_>) {
        let message = "kustomize ignores a whole object or item that has `$patch: replace`; put that in the maps and \
            lists below it, or use a JSON patch";
        self.warn(message.into(), holder.get(DIRECTIVE).unwrap_or(holder), at);
    }

    /// `item` is the patch's, and went into none of `merged`.
    pub(super) fn warn_of_lost_item(&mut self, item: &Node, merged: &Node, keys: &[&str], at: &Place<'_>) {
        if merged.items().iter().any(|other| holds(other, item)) {
            return;
        }
        let message = match (keys.iter().find(|key| item.field(key).is_none()), keys) {
            (Some(key), [first, ..]) if key == first => {
                format!("this item has no `{key}`, so kustomize drops it, and the object's own items with it")
            }
            (Some(key), _) => format!("this item has no effect, since it lacks the `{key}` that another has; add that"),
            _ if item.text_at(DIRECTIVE) == Some("replace") => return self.warn_of_ignored_replace(item, at),
            (None, [first, second]) => format!(
                "this item has no effect, since another with its `{first}` repeats or lacks the `{second}`; make them agree"
            ),
            _ => format!("this item has no effect, since another has the same `{}`", keys.join("` and `")),
        };
        self.warn(message, item, at);
    }

    /// Only if the patch seems to count on a merge: it leaves out an item, or a field of one.
    pub(super) fn warn_of_replaced_items(&mut self, old: &Node, patch: &Node, at: &Place<'_>) {
        let is_named = |list: &Node| list.items().iter().all(|item| item.text_at("name").is_some());
        if patch.items().is_empty() || !is_named(old) || !is_named(patch) {
            return;
        }
        let given = HashMap::from_iter(patch.items().iter().map(|item| (item.text_at("name"), item)));
        let lost = old.items().iter().find_map(|item| {
            let name = item.get("name")?.shown();
            let Some(new) = given.get(&item.text_at("name")) else { return Some(format!("the item {name}")) };
            let (key, _) = item.entries().find(|(key, _)| new.get(key.as_str()).is_none())?;
            Some(format!("`{}` of the item {name}", key.shown()))
        });
        if let Some(lost) = lost {
            let message = format!(
                "kustomize has no merge key for this kind, so this list replaces the one from {}, and {lost} is gone; \
                 a JSON patch changes one item",
                old.origin
            );
            self.warn(message, patch, at);
        }
    }
}

fn holds(item: &Node, part: &Node) -> bool {
    part.entries().all(|(key, value)| item.get(key.as_str()).is_some_and(|own| own.same_as(value)))
}
