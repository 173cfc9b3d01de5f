//! What a chart's upgrade does to an application's values. It stands before the diffs, which may be long.

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use crate::cli::report::short;
use manifestry_engine::render::FieldChange;
use manifestry_server::service::{ChartChange, RecordDiff};

/// Of the changed defaults of one chart.
const LISTED: usize = 8;

/// `diffs` come with their applications' names. Many applications may share one upgrade, which is then told once.
pub fn advice<'a>(diffs: impl Iterator<Item = (String, &'a RecordDiff)>) -> String {
    let (mut unread, mut charts) = (IndexMap::<_, IndexSet<_>>::new(), IndexMap::new());
    for (application, diff) in diffs {
        diff.unread.iter().for_each(|path| _ = unread.entry(path).or_default().insert(application.clone()));
        charts.extend(diff.charts.iter().map(|it| ((&it.namespace, &it.name, &it.from, &it.to), it)));
    }
    let mut lines = Vec::new();
    if !unread.is_empty() {
        lines.push("These values stop working, because the new chart no longer reads them:".to_owned());
    }
    for (path, applications) in unread {
        let more = if applications.len() > 1 { format!(" and {} more", applications.len() - 1) } else { String::new() };
        lines.push(format!("  {path} (in {}{more})", applications[0]));
    }
    lines.extend(charts.into_values().flat_map(defaults));
    lines.into_iter().map(|line| line + "\n").collect()
}

/// A default that is only added or removed changes nothing by itself, so those are counted.
fn defaults(ChartChange { name, from, to, defaults, .. }: &ChartChange) -> Vec<String> {
    let sides =
        |change: &'_ FieldChange| change.from.clone().zip(change.to.clone()).map(|sides| (change.path.clone(), sides));
    let (retyped, changed): (Vec<_>, Vec<_>) =
        defaults.iter().filter_map(sides).partition(|(_, (old, new))| has_other_shape(old, new));
    let line = |(path, (old, new)): &(String, (Value, Value))| format!("  {path}: {} -> {}", short(old), short(new));
    let mut lines = Vec::new();
    if !retyped.is_empty() {
        lines.push(format!("These take another type in {name} {to}, so a value written for {from} may stop working:"));
        lines.extend(retyped.iter().map(line));
    }
    if !changed.is_empty() {
        lines.push(format!("Defaults that change from {name} {from} to {to}:"));
        lines.extend(changed.iter().take(LISTED).map(line));
    }
    if let others @ 1.. = defaults.len() - retyped.len() - changed.len().min(LISTED) {
        lines.push(format!(
            "`--format json` lists {others} more defaults of {name} that {to} adds, removes or changes."
        ));
    }
    lines
}

/// Null stands for any type.
fn has_other_shape(old: &Value, new: &Value) -> bool {
    !old.is_null() && !new.is_null() && (old.is_array(), old.is_object()) != (new.is_array(), new.is_object())
}
