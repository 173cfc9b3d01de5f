//! The three ways to list a patch: `patches`, `patchesStrategicMerge` and `patchesJson6902`.

use manifestry_value::{Code, Fault, Node, Scalar, Value};

use super::apply::{Renaming, json_patch, merge_into};
use super::target::{Selector, not_one_object};
use super::values::raw_text;
use super::{by_json, edit};
use crate::kustomize::objects::{Resource, Set, resources_of};
use crate::kustomize::{Context, Fields};

/// An entry of `patches`, which may be of either form.
pub fn patch(cx: &mut Context<'_>, fields: &Fields<'_>, entry: &Node, set: &mut Set) -> Result<(), Fault> {
    let options = fields.within("options", &["allowNameChange", "allowKindChange"])?;
    let renaming = Renaming { name: options.flag("allowNameChange")?, kind: options.flag("allowKindChange")? };
    let target = fields.get("target").map(|target| Selector::read(fields, target, &mut cx.budget)).transpose()?;
    let documents = load(cx, fields.string("path")?, fields.string("patch")?.and_then(trimmed), entry)?;
    if let Some(list) = documents.first().filter(|first| !first.items().is_empty()) {
        let operations = operations(cx, list)?;
        let target = target.ok_or_else(|| missing("a JSON patch needs a `target`", entry))?;
        return select(cx, &target, set)?.into_iter().try_for_each(|slot| {
            edit(cx, set, slot, |cx, resource| {
                resource.remember_id();
                json_patch(cx, &operations, resource)
            })
        });
    }
    let patches = read_merges(documents)?;
    match (target, &patches[..]) {
        (Some(target), [patch]) => {
            let slots = select(cx, &target, set)?;
            merge_into(cx, &patch.node, true, renaming, &slots, set)
        }
        (Some(_), [_, second, ..]) => {
            let message = "a patch with a `target` is one document, and this is a second";
            Err(Fault::new(Code::InvalidDocument, message).about(&second.node))
        }
        _ => patches
            .iter()
            .try_for_each(|patch| merge_into(cx, &patch.node, false, renaming, &[named_by(patch, set)?], set)),
    }
}

/// Each of `entries` is a patch, or else the path of a file of them.
pub fn strategic_merge(cx: &mut Context<'_>, entries: &[Node], set: &mut Set) -> Result<(), Fault> {
    let mut patches = Vec::new();
    for entry in entries {
        patches.extend(match cx.inline(entry).and_then(read_merges) {
            Ok(inline) => inline,
            Err(fault) if raw_text(entry).contains(['\n', '{']) && raw_text(entry).contains(':') => return Err(fault),
            Err(_) => read_merges(cx.documents(entry)?)?,
        });
    }
    if let (Some(entry), []) = (entries.first(), &patches[..]) {
        return Err(missing("there is no patch in this", entry));
    }
    patches
        .iter()
        .try_for_each(|patch| merge_into(cx, &patch.node, true, Renaming::default(), &[named_by(patch, set)?], set))
}

/// `inline` is the key of the patch's text.
pub fn json6902(
    cx: &mut Context<'_>,
    fields: &Fields<'_>,
    entry: &Node,
    inline: &str,
    set: &mut Set,
) -> Result<(), Fault> {
    let target = fields.get("target").map(|target| Selector::read(fields, target, &mut cx.budget)).transpose()?;
    let target =
        target.filter(Selector::has_name).ok_or_else(|| missing("this needs a `target` with a `name`", entry))?;
    let documents = load(cx, fields.string("path")?, fields.string(inline)?, entry)?;
    let Some(list) = documents.first().filter(|first| !first.items().is_empty()) else {
        return Err(missing("a JSON patch is a list of one or more operations", documents.first().unwrap_or(entry)));
    };
    let operations = operations(cx, list)?;
    select(cx, &target, set)?
        .into_iter()
        .try_for_each(|slot| edit(cx, set, slot, |cx, it| json_patch(cx, &operations, it)))
}

fn missing(message: &str, at: &Node) -> Fault {
    Fault::new(Code::MissingField, message).about(at)
}

/// So a `|` block at the end of an inline patch has no last line end.
fn trimmed(mut patch: Node) -> Option<Node> {
    if let Value::Scalar(Scalar { text, .. }) = &mut patch.value {
        *text = text.trim().into();
    }
    Some(patch).filter(|patch| !raw_text(patch).is_empty())
}

fn load(cx: &mut Context<'_>, path: Option<Node>, inline: Option<Node>, entry: &Node) -> Result<Vec<Node>, Fault> {
    let (documents, text) = match (path, inline) {
        (Some(path), None) => {
            let documents = cx.documents(&path)?;
            let may_be_json =
                documents.first().is_some_and(|first| first.as_list().is_some() && first.origin.line == 1);
            (documents, may_be_json.then(|| cx.text(&path)).transpose()?)
        }
        (None, Some(inline)) => (cx.inline(&inline)?, Some(inline)),
        _ => return Err(missing("a patch has either a `path` or its own text", entry)),
    };
    if let Some(text) = text.as_ref().map(raw_text).filter(|text| text.starts_with('['))
        && let Err(error) = serde_json::from_str::<serde::de::IgnoredAny>(text)
    {
        let message = format!("a patch that starts with `[` must be JSON: {error}; or start each operation with `- `");
        return Err(Fault::new(Code::Syntax, message).about(documents.first().unwrap_or(entry)));
    }
    Ok(documents)
}

fn operations(cx: &mut Context<'_>, list: &Node) -> Result<Vec<Node>, Fault> {
    if let Some(other) = list.items().iter().find(|item| item.as_map().is_none() && !item.is_null()) {
        return Err(Fault::new(Code::TypeMismatch, "an operation is a map, with an `op` and a `path`").about(other));
    }
    list.items().iter().map(|operation| by_json::of_patch(cx, operation)).collect()
}

fn read_merges(documents: Vec<Node>) -> Result<Vec<Resource>, Fault> {
    resources_of(documents).map_err(|fault| Fault {
        message: format!("{}; a strategic merge patch needs a kind and a name, also with a `target`", fault.message),
        ..fault
    })
}

fn select(cx: &mut Context<'_>, target: &Selector, set: &Set) -> Result<Vec<usize>, Fault> {
    let slots = target.select(set, &mut cx.budget)?;
    if slots.is_empty() {
        target.warn_of_no_match(cx, set);
    }
    Ok(slots)
}

fn named_by(patch: &Resource, set: &Set) -> Result<usize, Fault> {
    let id = patch.id();
    match set.with_any_id(id)[..] {
        [slot] => Ok(slot),
        ref slots => {
            let name = patch.node.get("metadata").and_then(|metadata| metadata.get("name")).unwrap_or(&patch.node);
            Err(not_one_object(&format!("this patch of {id} of {}", id.api_version()), slots, &id.kind, name, set))
        }
    }
}
