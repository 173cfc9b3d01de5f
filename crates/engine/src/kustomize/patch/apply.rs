//! One patch on one object, with what kustomize does to the object's metadata before and after.

use manifestry_value::{Fault, Key, Node, Scalar, Style};

use super::by_json::{self, text_of};
use super::merge::merge;
use super::scalars::warn_of_change;
use super::values::{is_empty, pay_for, raw_text};
use super::{edit, json_patch};
use crate::kustomize::Context;
use crate::kustomize::objects::{Resolved, Resource, Set, generated, metadata_mut, read, unlink};

/// What a strategic merge may change of an object's identity.
#[derive(Clone, Copy, Default)]
pub struct Renaming {
    pub name: bool,
    pub kind: bool,
}

/// With `is_generic` the patch is made to fit any object: its `apiVersion` is ignored, and its labels become text.
pub fn merge_into(
    cx: &mut Context<'_>,
    patch: &Node,
    is_generic: bool,
    renaming: Renaming,
    slots: &[usize],
    set: &mut Set,
) -> Result<(), Fault> {
    let (mut patch, may_rename) = (patch.clone(), renaming.name || renaming.kind);
    for (section, is_text) in [("labels", is_generic), ("annotations", is_generic || may_rename)] {
        if is_text && !slots.is_empty() {
            make_text(cx, &mut patch, section, "to remove it, use a JSON patch, or `patches` with no `target`");
        }
    }
    let drops_notes = patch.get("metadata").is_some_and(|metadata| {
        let is_dropped = |map: &Node| map.is_null() || map.text_at("$patch").is_some_and(|it| it != "merge");
        is_dropped(metadata) || metadata.get("annotations").is_some_and(is_dropped)
    });
    let mut kept = Vec::new();
    for &slot in slots {
        let stays = edit(cx, set, slot, |cx, resource| {
            let before = [&["apiVersion"][..], &["kind"], &["metadata", "name"], &["metadata", "namespace"]]
                .map(|path| (path, path.iter().try_fold(&resource.node, |node, key| node.get(key)).cloned()));
            if may_rename {
                resource.remember_id();
            }
            if is_generic {
                restore(&mut patch, before[0].0, before[0].1.clone());
            }
            pay_for(cx, &patch, 0).map_err(|fault| fault.or_at(&patch.origin))?;
            if !merge(cx, &mut resource.node, &patch).map_err(|fault| fault.or_at(&patch.origin))? {
                return Ok(false);
            }
            for ((path, old), may_change) in before.into_iter().zip([false, renaming.kind, renaming.name, false]) {
                if !may_change {
                    restore(&mut resource.node, path, old.filter(|old| !old.is_null() && !raw_text(old).is_empty()));
                }
            }
            if drops_notes {
                resource.forget_notes();
            }
            Ok(true)
        })?;
        if stays { kept.push(slot) } else { set.remove(slot) }
    }
    kept.into_iter().filter(|_| is_generic).try_for_each(|slot| set.check_unique(slot))
}

/// Puts back a field of the object or of its metadata, with its history, or takes out one that it did not have.
fn restore(object: &mut Node, path: &[&str], old: Option<Node>) {
    let origin = object.origin.clone();
    let Some(entries) = object.as_map_mut() else { return };
    match (path, old) {
        ([key], None) => drop(entries.shift_remove(*key)),
        ([key], Some(old)) => drop(entries.insert(Key::new(*key, &old.origin), old)),
        ([key, rest @ ..], old) => {
            restore(entries.entry(Key::new(*key, &origin)).or_insert_with(|| Node::empty_map(&origin)), rest, old);
        }
        ([], _) => {}
    }
}

pub fn json_patch(cx: &mut Context<'_>, operations: &[Node], resource: &mut Resource) -> Result<(), Fault> {
    // kustomize's own annotations are there, so one can be added although no file wrote any.
    if resource.has_notes() {
        metadata_mut(&mut resource.node, "annotations");
    }
    let is_large = resource.id().kind == "CustomResourceDefinition";
    if let Some(changed) = by_json::of_object(cx, &resource.node, !is_large)? {
        resource.node = changed;
    }
    json_patch::apply(cx, operations, &mut resource.node)?;
    make_text(cx, &mut resource.node, "annotations", "`op: remove` removes it");
    Ok(())
}

/// Makes each of the labels or annotations a string, and takes out the section if it has none.
fn make_text(cx: &mut Context<'_>, object: &mut Node, section: &str, advice_for_null: &str) {
    let Some(metadata) = object.get_mut("metadata").and_then(Node::as_map_mut) else { return };
    let Some(pairs) = metadata.get_mut(section) else { return };
    if is_empty(pairs) || pairs.as_map().is_none() {
        return drop(metadata.shift_remove(section));
    }
    for value in pairs.as_map_mut().into_iter().flat_map(|pairs| pairs.values_mut()) {
        unlink(value);
        let text = match value.as_scalar().map(|scalar| (scalar, read(scalar))) {
            Some((_, Resolved::String)) => continue,
            Some((scalar, _)) => text_of(scalar),
            None => Default::default(),
        };
        match value.as_scalar() {
            Some(Scalar { style: Style::Plain, .. }) if value.is_null() => {
                warn_of_change(cx, value, &format!("the text {text:?}"), advice_for_null, None);
            }
            Some(scalar) if scalar.text != text => warn_of_change(cx, value, &text, "quote it", None),
            _ => {}
        }
        value.value = generated(text, &value.origin, value.holds_secret()).value;
    }
}
