//! The plugin `ValueAddTransformer`, which writes a value, or the name of the kustomization's folder, into fields.

use manifestry_value::{Code, Fault, Node, Text};

use super::edit;
use super::target::Selector;
use super::values::{overwrite_in_style, pay_for, raw_text};
use crate::kustomize::objects::{Create, FieldSpec, Gvk, Set, generated};
use crate::kustomize::transform::Namespace;
use crate::kustomize::{Context, Fields};
use crate::tree;

pub fn apply(cx: &mut Context<'_>, fields: &Fields<'_>, config: &Node, set: &mut Set) -> Result<(), Fault> {
    let written = fields.get("value").unwrap_or(config);
    let text = match fields.text("value")?.trim() {
        "" => Text::from(tree::name(&cx.frame().folder)),
        text => text.into(),
    };
    let value = generated(text, &written.origin, written.holds_secret());
    let mut targets = fields.list("targets")?.to_vec();
    if let Some(path) = fields.string("targetFilePath")? {
        targets.extend_from_slice(Fields::lenient(&cx.settings(&path)?)?.list("targets")?);
    }
    if targets.is_empty() {
        return Err(Fault::new(Code::MissingField, "this transformer needs `targets`"));
    }
    for node in &targets {
        let target = Fields::lenient(node)?;
        let (path, position) = (target.text("fieldPath")?, target.integer("filePathPosition")?.unwrap_or(0));
        let Some(position) = usize::try_from(position).ok().filter(|_| !path.is_empty()) else {
            let message = "a target needs a `fieldPath`, and its `filePathPosition` cannot be negative";
            return Err(Fault::new(Code::InvalidValue, message).about(node));
        };
        let spec = FieldSpec { gvk: Gvk::default(), path, create: true }.checked(&node.origin)?;
        let any = Node::null(&node.origin);
        let selector = Selector::read(&target, target.get("selector").unwrap_or(&any), &mut cx.budget)?;
        for slot in selector.select(set, &mut cx.budget)? {
            edit(cx, set, slot, |cx, resource| {
                if spec.path == "metadata/namespace" {
                    return Namespace::new(&value).apply_to(cx, &[], resource);
                }
                let id = resource.id().clone();
                spec.visit(&mut resource.node, &id, Create::Scalar, &node.origin, &mut |place| {
                    write(cx, place, &value, position)
                })
            })?;
        }
    }
    Ok(())
}

/// With a `position`, counted from 1, the place holds a file's path, and `value` becomes a part of that.
fn write(cx: &mut Context<'_>, place: &mut Node, value: &Node, position: usize) -> Result<(), Fault> {
    if place.as_scalar().is_none() {
        return Err(Fault::new(Code::TypeMismatch, format!("text cannot replace {}", place.type_name())).about(place));
    }
    let mut new = value.clone();
    if position > 0 {
        let old = raw_text(place);
        let mut parts = Vec::from_iter(old.split('/').filter(|part| !part.is_empty()));
        parts.insert(parts.len().min(position - 1), raw_text(value));
        let path = [if old.starts_with('/') { "/" } else { "" }, &parts.join("/")].concat();
        new = generated(path.into(), &value.origin, value.holds_secret());
    }
    pay_for(cx, &new, 0)?;
    overwrite_in_style(cx, place, new)
}
