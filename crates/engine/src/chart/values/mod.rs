//! `.Values`: the user's files and flags, laid over the defaults of the chart and of the subcharts that they enable.

mod coalesce;
pub(super) mod ignored;
mod keys;
mod settings;
mod subcharts;
mod unused;

pub(super) use coalesce::{Reader, coalesced, table};
pub(super) use keys::meet_defaults;
pub(crate) use settings::from_json;
pub use settings::{Setting, SettingForm};
pub(super) use subcharts::{Choice, Member};
pub(super) use unused::Reads;

use manifestry_gotemplate::{Context, Map, Value, yaml};
use manifestry_value::Node;

/// The layers as one map, the last on top.
pub(super) fn layered(cx: &mut Context<'_>, layers: &[Node], are_users: bool) -> Map {
    let layers = layers.iter().map(|layer| yaml::from_node(layer, are_users, &mut cx.marks)).collect();
    stacked(cx, layers)
}

fn stacked(cx: &mut Context<'_>, layers: Vec<Value>) -> Map {
    let maps = layers.iter().filter_map(Value::as_map).cloned();
    maps.reduce(|lower, upper| {
        overlay(cx, &lower, &upper);
        lower
    })
    .unwrap_or_default()
}

/// Maps merge; anything else replaces, and a null stays, to remove a default later.
fn overlay(cx: &mut Context<'_>, lower: &Map, upper: &Map) {
    for (key, value) in upper.peek_entries() {
        match (lower.peek(&key.text), &value) {
            (Some(Value::Map(lower)), Value::Map(upper)) => overlay(cx, &lower, upper),
            (old, _) => {
                old.inspect(|old| note_override(cx, &value, old));
                lower.insert(key, value);
            }
        }
    }
}

fn note_override(cx: &mut Context<'_>, winner: &Value, loser: &Value) {
    let (winner, loser) = (winner.mark(&mut cx.marks), loser.mark(&mut cx.marks));
    cx.marks.overrides(winner, loser);
}
