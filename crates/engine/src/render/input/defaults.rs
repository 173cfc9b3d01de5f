//! How the default values of two revisions of a chart differ.

use crate::chart::Chart;
use crate::render::output::diff::field_change;
use crate::render::{FieldChange, Input};
use manifestry_value::{Budget, Key, Node, Unkeyed};

const MOST_CHANGES: usize = 1000;

pub fn changed_defaults(old: &Input, new: &Input) -> Vec<FieldChange> {
    let (Some(old), Some(new)) = (old.package(), new.package()) else { return Vec::new() };
    let budget = &mut Budget::default();
    let (old, new) = (with_subcharts(&old.chart, budget), with_subcharts(&new.chart, budget));
    manifestry_value::diff::diff(&old, &new, &Unkeyed).iter().take(MOST_CHANGES).map(field_change).collect()
}

/// Aliases can multiply a subchart, so past the budget the rest is left out.
pub(crate) fn with_subcharts(chart: &Chart, budget: &mut Budget) -> Node {
    let origin = &chart.metadata.written.origin;
    let mut entries = Vec::new();
    for (name, subchart) in chart.named_subcharts() {
        if budget.spend_on(&subchart.metadata.written).is_ok() {
            entries.push((Key::new(name.clone(), origin), with_subcharts(subchart, budget)));
        }
    }
    let mut values = Node::map(entries.into_iter().collect(), origin);
    chart.defaults().iter().try_for_each(|own| manifestry_value::merge(&mut values, own, &Unkeyed, budget)).ok();
    values
}
