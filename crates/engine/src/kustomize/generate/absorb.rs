//! How a generated object meets one of the same name: `behavior`.

use super::data::strings;
use crate::kustomize::objects::{Resource, Set, generated};
use crate::kustomize::tracking::ORIGIN;
use crate::kustomize::{Context, dialect, text_of};
use manifestry_value::{Code, Fault, Key, Node, Text, did_you_mean};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Behavior {
    Create,
    Replace,
    Merge,
}

impl Behavior {
    /// Any other word is `create`.
    pub fn of(word: &str) -> Self {
        match word {
            "replace" => Self::Replace,
            "merge" => Self::Merge,
            _ => Self::Create,
        }
    }
}

pub(super) fn absorb(cx: &mut Context<'_>, new: Resource, behavior: Behavior, set: &mut Set) -> Result<(), Fault> {
    let (id, slots) = (new.id(), set.with_any_id(new.id()));
    let (code, message) = match (&slots[..], behavior) {
        ([], Behavior::Create) => return set.push(new),
        ([], _) => {
            let same_kind =
                |resource: &&Resource| resource.id().kind == id.kind && !resource.original_id().has_secret_name;
            let elsewhere = set.named(&id.name).into_iter().map(|slot| set.get(slot)).find(same_kind);
            let names =
                set.iter().map(|(_, resource)| resource).filter(same_kind).map(|it| it.original_id().name.as_str());
            let advice = match elsewhere {
                Some(other) => format!("; there is {}, so give the generator that `namespace`", other.id()),
                None => did_you_mean(&id.name, names),
            };
            (Code::NotFound, format!("there is no {id} to merge with or replace{advice}"))
        }
        ([slot], Behavior::Create) => {
            let place = &set.get(*slot).node.origin;
            (
                Code::DuplicateObject,
                format!("{id} is made at {place} already; a generator needs `behavior: merge` or `replace`"),
            )
        }
        ([slot], _) => {
            set.edit(*slot, |old| combine(cx, old, new, behavior))?;
            return set.check_unique(*slot);
        }
        ([one, other, ..], _) => {
            (Code::DuplicateObject, format!("{id} could mean {}, or {}", set.get(*one).id(), set.get(*other).id()))
        }
    };
    Err(Fault::new(code, message).at(&new.node.origin))
}

/// The new object takes the old one's name, labels and annotations, and for `merge` its data. All else is lost.
fn combine(cx: &mut Context<'_>, old: &mut Resource, new: Resource, behavior: Behavior) -> Result<(), Fault> {
    let (mut object, at) = (new.node.clone(), &new.node.origin);
    let mut join = |into: &mut Node, from: &Node, section: &str| {
        let as_string = |(key, value): (&Key, &Node)| {
            let mut value = dialect::as_spelled(value).clone();
            let text = if value.is_null() && section.ends_with("ata") { Text::default() } else { text_of(&value) };
            value.value = generated(text, &value.origin, value.holds_secret()).value;
            (key.clone(), value)
        };
        let pairs = [from, &*into].into_iter().filter_map(|it| it.get(section)).flat_map(Node::entries);
        let pairs = Vec::from_iter(pairs.map(as_string));
        cx.budget.spend(4 * pairs.len())?;
        match (into.as_map_mut(), strings(pairs, at)) {
            (Some(entries), Some(joined)) => drop(entries.insert(Key::new(section, at), joined)),
            (entries, _) => drop(entries.map(|entries| entries.shift_remove(section))),
        }
        Ok::<_, Fault>(())
    };
    if behavior == Behavior::Merge {
        ["data", "binaryData"].into_iter().try_for_each(|section| join(&mut object, &old.node, section))?;
    }
    if let (Some(metadata), Some(before)) = (object.get_mut("metadata"), old.node.get("metadata")) {
        ["labels", "annotations"].into_iter().try_for_each(|section| join(metadata, before, section))?;
        if let Some(entries) = metadata.as_map_mut() {
            entries.shift_remove("namespace");
            let is_name = |(key, value): &(&Key, &Node)| {
                matches!(key.as_str(), "name" | "namespace") && value.text().is_some_and(|it| !it.is_empty())
            };
            entries.extend(before.entries().filter(is_name).map(|(key, value)| (key.clone(), value.clone())));
        }
    }
    let first_origin = old.annotation(ORIGIN).filter(|_| behavior == Behavior::Merge).cloned();
    (old.node, old.needs_hash) = (object, old.needs_hash && new.needs_hash);
    first_origin.into_iter().for_each(|origin| old.annotate(ORIGIN, origin));
    Ok(())
}
