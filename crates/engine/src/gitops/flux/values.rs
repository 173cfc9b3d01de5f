//! A HelmRelease's `valuesFrom` and `values`.

use super::data::{data, label};
use crate::chart::{Setting, SettingForm};
use crate::gitops::files::embedded_values;
use crate::gitops::plan::{Layer, Planner, Release};
use crate::gitops::shared::{Nodes, Result, invalid, is_stand_in, merged, stand_in, visible};
use manifestry_value::{Code, Fault, Node};

pub fn add(planner: &mut Planner<'_, '_>, spec: &Node, namespace: &str, release: &mut Release) -> Result<()> {
    let inline = spec.at("values").cloned().unwrap_or_else(|| Node::empty_map(&spec.origin));
    inline.as_map().ok_or_else(|| invalid("`values` must be a map", &inline))?;
    let (mut layers, mut targeted) = (Vec::new(), Vec::new());
    for reference in spec.list_at("valuesFrom") {
        match (text(planner, reference, namespace)?, reference.word("targetPath")) {
            (Some(text), Some(path)) => targeted.push((reference, path, text, layers.len())),
            (Some(text), None) if text.str() != stand_in(&text.origin).str() => layers.extend(embedded_values(&text)?),
            _ => {}
        }
    }
    for (index, (reference, path, text, earlier)) in targeted.iter().enumerate() {
        let (before, after) = layers.split_at(*earlier);
        let before = before.iter().chain((index > 0).then_some(&inline)).fold(Node::empty_map(&spec.origin), merged);
        let wins = |setting: &Setting| {
            is_set_in_place(setting, &before, &inline)
                || !after.iter().chain([&inline]).any(|layer| hides(setting, layer))
        };
        let is_quoted = ['"', '\''].iter().any(|quote| text.str().starts_with(*quote) && text.str().ends_with(*quote));
        match (reference.flag("literal"), is_quoted) {
            (true, _) => release.set_literal(path, text, wins)?,
            (_, true) => release.set(path, text.str().trim_matches(['"', '\'']), SettingForm::Text, text, wins)?,
            _ => release.set(path, text.str(), SettingForm::Typed, text, wins)?,
        }
    }
    layers.into_iter().chain([inline]).for_each(|layer| release.add_layer(Layer::Tree(layer)));
    Ok(())
}

/// Nothing for what is optional and absent.
fn text(planner: &mut Planner<'_, '_>, reference: &Node, namespace: &str) -> Result<Option<Node>> {
    let key = reference.word("valuesKey").cloned().unwrap_or_else(|| Node::string("values.yaml", &reference.origin));
    let (text, why) = match data(planner, reference, namespace)?.map(|mut data| data.swap_remove(key.str())) {
        Some(Some(text)) => (text, "is not in the clear"),
        _ if reference.flag("optional") => return Ok(None),
        Some(None) => {
            return Err(
                Fault::new(Code::NotFound, format!("{} has no key {}", label(reference), visible(&key))).about(&key)
            );
        }
        None => (stand_in(&reference.origin), "is in no application and not in `objects`"),
    };
    if is_stand_in(&text) {
        let result =
            if reference.word("targetPath").is_some() { "its value has a stand-in" } else { "values may be missing" };
        planner.use_stand_in(format!("{} {why}, so {result}", label(reference)), reference);
    }
    Ok(Some(text))
}

/// Whether a layer on top has a value in the setting's place, or on the way there.
fn hides(setting: &Setting, layer: &Node) -> bool {
    setting
        .keys()
        .try_fold(layer, |node, key| node.as_map().zip(key).map_or(Some(node), |(map, key)| map.get(key)))
        .is_some()
}

/// Flux lays `values` on top twice, and sets a `targetPath` in between. That overrides them only within a list, or within
/// a map that nothing `before` had, since it then changes the very branch that comes on top again.
fn is_set_in_place(setting: &Setting, before: &Node, inline: &Node) -> bool {
    let (keys, mut before, mut inline) = (Vec::from_iter(setting.keys()), before, inline);
    for key in keys[..keys.len().saturating_sub(1)].iter().map_while(|key| *key) {
        let Some(branch) = inline.get(key).filter(|branch| branch.as_scalar().is_none()) else { return false };
        match before.get(key).filter(|lower| lower.as_map().is_some() && branch.as_map().is_some()) {
            Some(lower) => (before, inline) = (lower, branch),
            None => return true,
        }
    }
    false
}
