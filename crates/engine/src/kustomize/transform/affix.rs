//! `namePrefix` and `nameSuffix`.

use super::misfit;
use crate::kustomize::objects::{Create, FieldSpec, Id, Set};
use crate::kustomize::{Context, text_of};
use manifestry_value::{Fault, Node, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Affix {
    Prefix,
    Suffix,
}

impl Affix {
    pub fn apply(self, cx: &mut Context<'_>, affix: &Node, specs: &[FieldSpec], set: &mut Set) -> Result<(), Fault> {
        let text = text_of(affix);
        for slot in set.slots() {
            let (original, id) = (set.get(slot).original_id().clone(), set.get(slot).id().clone());
            cx.budget.spend(1 + specs.len() / 16)?;
            for spec in specs.iter().filter(|spec| !keeps_name(&original) && spec.gvk.selects(&original)) {
                set.edit(slot, |resource| {
                    if spec.path == "metadata/name" && !text.is_empty() {
                        resource.remember_id();
                        if self == Self::Prefix { &mut resource.prefixes } else { &mut resource.suffixes }
                            .push(text.clone());
                    }
                    spec.visit(&mut resource.node, &id, Create::Scalar, &affix.origin, &mut |field| {
                        self.add(field, affix).ok_or_else(|| misfit(field, &spec.path, "text"))?;
                        cx.grow(field)
                    })
                })?;
            }
        }
        Ok(())
    }

    /// The field keeps its origin, and notes the affix's.
    pub(super) fn add(self, field: &mut Node, affix: &Node) -> Option<()> {
        let (Value::Scalar(own), Some(added)) = (&mut field.value, affix.as_scalar()) else { return None };
        if !added.text.is_empty() {
            let parts = if self == Self::Prefix { [&*added.text, &*own.text] } else { [&*own.text, &*added.text] };
            (own.text, own.secret) = (parts.concat().into(), own.secret || added.secret);
            field.trail_mut().via.push(affix.origin.clone());
        }
        Some(())
    }
}

/// The API server gives these names a meaning.
fn keeps_name(id: &Id) -> bool {
    matches!(
        (&*id.group, &*id.kind),
        (_, "CustomResourceDefinition" | "Namespace") | ("apiregistration.k8s.io", "APIService")
    )
}
