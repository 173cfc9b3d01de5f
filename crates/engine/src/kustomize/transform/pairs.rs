//! Labels and annotations.

use super::misfit;
use crate::kustomize::config::{Config, add_specs};
use crate::kustomize::objects::{Create, FieldSpec, Set, link_of, linked, put};
use crate::kustomize::{Context, Fields, dialect};
use manifestry_value::{Fault, Key, Node};

/// One entry of `labels`.
pub fn add_labels(cx: &mut Context<'_>, entry: &Node, config: &Config, set: &mut Set) -> Result<(), Fault> {
    let fields = Fields::strict(entry, &["pairs", "includeSelectors", "includeTemplates", "fields"])?;
    let (mut specs, own) = (FieldSpec::read_all(&fields, "fields")?, [FieldSpec::anywhere("metadata/labels", true)]);
    let more: [&[FieldSpec]; 3] = match (fields.flag("includeSelectors")?, fields.flag("includeTemplates")?) {
        (true, _) => [&config.labels, &config.common_labels, &[]],
        (false, true) => [&config.labels, &config.template_labels, &own],
        (false, false) => [&config.labels, &[], &own],
    };
    let added = more.into_iter().try_for_each(|more| add_specs(&mut specs, more, &mut cx.budget));
    added.map_err(|fault| fault.at(&entry.origin))?;
    add_pairs(cx, &fields.pairs("pairs")?, &specs, set)
}

pub fn add_pairs(cx: &mut Context<'_>, pairs: &[(Key, Node)], specs: &[FieldSpec], set: &mut Set) -> Result<(), Fault> {
    let Some((first, _)) = pairs.first() else { return Ok(()) };
    let added = Vec::from_iter(pairs.iter().map(|(_, value)| linked(value.clone())));
    for slot in set.slots() {
        cx.budget.spend(1 + specs.len() / 16)?;
        let id = set.get(slot).id().clone();
        set.edit(slot, |resource| {
            specs.iter().try_for_each(|spec| {
                spec.visit(&mut resource.node, &id, Create::Map, &first.origin, &mut |field| {
                    let Some(map) = field.as_map_mut() else {
                        return if field.is_null() { Ok(()) } else { Err(misfit(field, &spec.path, "a map")) };
                    };
                    map.reserve_exact(pairs.len());
                    for ((key, value), added) in pairs.iter().zip(&added) {
                        cx.grow(value)?;
                        match map.get_mut(key) {
                            Some(place) => {
                                let link = link_of(place);
                                put(place, value.clone());
                                cx.links.note(link, place);
                            }
                            None => dialect::check_bare_key(key, map.entry(key.clone()).or_insert(added.clone())),
                        }
                    }
                    Ok(())
                })
            })?;
            cx.links.follow(&mut resource.node)
        })?;
    }
    Ok(())
}
