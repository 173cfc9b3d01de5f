//! Helm reads the key `off` in `values.yaml` as `false`, and our documents keep it as it is. A layer must still meet it.

use crate::chart::Chart;
use manifestry_gotemplate::yaml::as_string;
use manifestry_value::{Key, Node, Reading};

/// Spells each key of `layer` as Helm does, where the chart's defaults have it written in the same way.
pub(in crate::chart) fn meet_defaults(chart: &Chart, layer: &mut Node) {
    if !has_typed_key(layer) {
        return;
    }
    chart.defaults.iter().for_each(|defaults| respell(layer, defaults));
    for (name, subchart) in chart.named_subcharts() {
        layer.get_mut(name).into_iter().for_each(|own| meet_defaults(subchart, own));
    }
}

fn has_typed_key(node: &Node) -> bool {
    let is_typed = |key: &Key| matches!(Reading::of_plain(key.as_str()), Reading::Bool(_) | Reading::Number(_));
    node.entries().any(|(key, value)| is_typed(key) || has_typed_key(value))
}

fn respell(layer: &mut Node, defaults: &Node) {
    let Some((entries, defaults)) = layer.as_map_mut().zip(defaults.as_map()) else { return };
    for index in 0..entries.len() {
        let Some((key, _)) = entries.get_index(index) else { continue };
        let mut key = key.clone();
        let as_helm = as_string(Some(Reading::of_plain(key.as_str())));
        if !defaults.contains_key(&key)
            && defaults.get_key_value(as_helm.as_str()).is_some_and(|(own, _)| is_written_as(own, key.as_str()))
        {
            key.text = as_helm;
            // If the layer has both spellings, they stay apart.
            _ = entries.replace_index(index, key.clone());
        }
        defaults.get(&key).inspect(|default| respell(&mut entries[index], default));
    }
}

fn is_written_as(key: &Key, text: &str) -> bool {
    let line = key.origin.source.line(key.origin.line).unwrap_or_default();
    let start = line.char_indices().nth(key.origin.column as usize - 1).map_or(line.len(), |(at, _)| at);
    line[start..].strip_prefix(text).is_some_and(|rest| rest.starts_with([':', ' ']))
}
