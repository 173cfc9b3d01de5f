//! What a chart's move to another version does: the user's values that it no longer reads, and the defaults that change.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde::Serialize;

use super::pair::{Pair, Side};
use super::renaming::{at, likely_name};
use crate::chart::Chart;
use crate::model::Location;
use crate::render::{FieldChange, field_change, pair_up, with_subcharts};
use manifestry_value::diff::{Change, Difference, diff};
use manifestry_value::{Budget, Code, MASK, Node, Path, Position, Step, Text, Unkeyed};

/// Each costs a search of the chart's defaults.
const MOST_GUESSES: usize = 50;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Upgrade {
    pub chart: String,
    pub from: String,
    pub to: String,
    pub applications: Vec<String>,
    pub unread: Vec<Unread>,
    /// The changed defaults that reach a field which changes.
    pub defaults: Vec<FieldChange>,
}

/// A value of the user's that the old version read, and the new one does not.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Unread {
    pub path: String,
    pub likely_name: Option<String>,
    pub source: Option<Location>,
    pub applications: Vec<String>,
}

/// One chart in two versions.
struct Move<'a> {
    charts: [&'a Chart; 2],
    /// Where its values stand among the application's.
    prefix: Vec<Text>,
    /// What the charts around it give it.
    given: Vec<&'a Node>,
    /// A chart around it moves too, and tells of all but `given`.
    is_inner: bool,
}

pub(super) fn among(pairs: &[Pair<'_>]) -> Vec<Upgrade> {
    let mut upgrades = IndexMap::<(bool, String, String, String), Upgrade>::new();
    for pair in pairs.iter().filter(|pair| !pair.is_unchanged) {
        let [Some(old), Some(new)] = pair.sides() else { continue };
        let (mut earlier, mut moves) = (Vec::from_iter(old.charts.iter().copied()), Vec::new());
        for chart in &new.charts {
            if let Some(at) = earlier.iter().position(|it| it.metadata.name == chart.metadata.name) {
                let (charts, prefix, given) = ([earlier.remove(at), chart], Vec::new(), Vec::new());
                find_moves(Move { charts, prefix, given, is_inner: false }, 0, &mut moves);
            }
        }
        let reaching = if moves.is_empty() { HashMap::new() } else { reaching(pair) };
        for step in moves {
            let [from, to] = step.charts.map(|it| it.metadata.version.original().to_owned());
            let chart = step.charts[1].metadata.name.to_string();
            let upgrade =
                upgrades.entry((step.is_inner, chart.clone(), from.clone(), to.clone())).or_insert_with(|| {
                    let (applications, unread, defaults) = Default::default();
                    Upgrade { chart, from, to, applications, unread, defaults }
                });
            upgrade.add(&pair.name, &step, [old, new], &reaching);
        }
    }
    upgrades.retain(|(is_inner, ..), upgrade| !is_inner || !upgrade.unread.is_empty());
    upgrades.into_values().collect()
}

/// A chart that wraps another may keep its version while that one moves.
fn find_moves<'a>(step: Move<'a>, depth: usize, moves: &mut Vec<Move<'a>>) {
    const DEEPEST: usize = 2;
    let [old, new] = step.charts;
    let is_moved = old.metadata.version.original() != new.metadata.version.original();
    for (name, subchart) in new.named_subcharts().filter(|_| depth < DEEPEST).take(MOST_GUESSES) {
        if let Some((_, earlier)) = old.named_subcharts().find(|(other, _)| *other == name) {
            let given = step.given.iter().copied().chain(new.defaults()).filter_map(|it| it.get(name)).collect();
            let (prefix, is_inner) =
                ([&step.prefix[..], std::slice::from_ref(name)].concat(), step.is_inner || is_moved);
            find_moves(Move { charts: [earlier, subchart], prefix, given, is_inner }, depth + 1, moves);
        }
    }
    moves.extend(is_moved.then_some(step));
}

impl Upgrade {
    fn add(
        &mut self,
        application: &String,
        step: &Move<'_>,
        sides: [&Side<'_>; 2],
        reaching: &HashMap<Position, bool>,
    ) {
        note(&mut self.applications, application);
        let [old, new] = step.charts.map(|chart| with_subcharts(chart, &mut Budget::default()));
        let in_full =
            |path: Path| Path { steps: step.prefix.iter().cloned().map(Step::Key).chain(path.steps).collect() };
        let mut unread = if step.is_inner { Vec::new() } else { no_longer_read(&step.prefix, sides) };
        for values in &step.given {
            no_longer_declared(values, [&old, &new], step.charts[1], &mut Vec::new(), &mut unread);
        }
        for (keys, source) in unread {
            let path = in_full(Path { steps: keys.iter().cloned().map(Step::Key).collect() }).to_string();
            let file = |it: &Option<Location>| it.as_ref().map(|it| it.file.clone());
            if let Some(known) = self.unread.iter_mut().find(|it| it.path == path && file(&it.source) == file(&source))
            {
                note(&mut known.applications, application);
                continue;
            }
            let guess = (self.unread.len() < MOST_GUESSES).then(|| likely_name(&keys, &old, &new)).flatten();
            let likely_name = guess.map(|it| in_full(it).to_string());
            self.unread.push(Unread { path, likely_name, source, applications: vec![application.clone()] });
        }
        for change in diff(&old, &new, &Unkeyed).into_iter().filter(|_| !step.is_inner) {
            let mut found = Vec::new();
            nodes_of(&change).for_each(|node| node.each_position(&mut |it| found.extend(reaching.get(&it))));
            let mut field = FieldChange { path: in_full(change.path.clone()).to_string(), ..field_change(&change) };
            if found.contains(&&true) {
                field.from.iter_mut().chain(&mut field.to).for_each(|value| *value = MASK.into());
            }
            if !found.is_empty() && self.defaults.iter().all(|it| it.path != field.path) {
                self.defaults.push(field);
            }
        }
    }
}

fn note(applications: &mut Vec<String>, application: &String) {
    if applications.last() != Some(application) {
        applications.push(application.clone());
    }
}

/// The values below `prefix` that only the new side warns of. Their lines may hold secrets, which nothing has read.
fn no_longer_read(prefix: &[Text], sides: [&Side<'_>; 2]) -> Vec<(Vec<Text>, Option<Location>)> {
    let [old, new] =
        sides.map(|side| Vec::from_iter(side.report.warnings.iter().filter(|it| it.code == Code::UnusedValue)));
    let brought = new.into_iter().filter(|warning| old.iter().all(|it| it.path != warning.path));
    let within = brought.filter_map(|warning| {
        let steps = Path::parse(warning.path.as_ref()?).ok()?.steps.into_iter();
        let keys = Vec::from_iter(steps.map_while(|step| if let Step::Key(key) = step { Some(key) } else { None }));
        let mut source = warning.source.clone();
        source.iter_mut().for_each(|it| it.text = None);
        Some((keys.strip_prefix(prefix)?.to_vec(), source))
    });
    within.collect()
}

/// A wrapping chart's values are defaults, whose reading no render watches. So this goes by what is written.
fn no_longer_declared(
    given: &Node,
    [old, new]: [&Node; 2],
    chart: &Chart,
    path: &mut Vec<Text>,
    found: &mut Vec<(Vec<Text>, Option<Location>)>,
) {
    for (key, value) in given.entries() {
        path.push(key.text.clone());
        match (at(old, path), at(new, path)) {
            (Some(_), Some(_)) => no_longer_declared(value, [old, new], chart, path, found),
            (Some(_), None) if !may_read(chart, path) => {
                found.push((path.clone(), Some(Location::new(&key.origin, true))))
            }
            _ => {}
        }
        path.pop();
    }
}

/// Whether a template names the value, or takes the map around it whole.
fn may_read(chart: &Chart, path: &[Text]) -> bool {
    let [.., parent, key] = &[&["Values".into()], path].concat()[..] else { return true };
    let (parent, key) = (format!(".{parent}"), format!(".{key}"));
    let is_end = |rest: &str| !rest.starts_with(|it: char| it.is_alphanumeric() || it == '_');
    let reads = |rest: &str| {
        rest.strip_prefix(&key).is_some_and(is_end) || (path.len() > 1 && is_end(rest) && !rest.starts_with('.'))
    };
    chart.any_template(&|text| text.split(&parent).skip(1).any(reads))
}

/// Where the values were written that went into the fields which differ, each with whether it became a secret.
fn reaching(pair: &Pair<'_>) -> HashMap<Position, bool> {
    let mut positions = HashMap::new();
    let mut add = |tree: &Node| {
        tree.for_each(&mut |node| {
            let Some(scalar) = node.as_scalar() else { return };
            let mut note = |position| *positions.entry(position).or_default() |= scalar.secret;
            node.each_position(&mut note);
            node.trail().iter().flat_map(|it| &it.via).for_each(|it| note(it.position()));
        })
    };
    let Ok([Some(old), Some(new)]) = pair.comparable() else { return positions };
    for sides in pair_up(old.objects(), new.objects()) {
        match sides {
            (Some(old), Some(new)) => diff(old, new, &Unkeyed).iter().flat_map(nodes_of).for_each(&mut add),
            (old, new) => old.into_iter().chain(new).for_each(&mut add),
        }
    }
    positions
}

fn nodes_of<'a>(change: &Change<'a>) -> impl Iterator<Item = &'a Node> + use<'a> {
    match change.what {
        Difference::Changed { from, to } => vec![from, to],
        Difference::Added(node) | Difference::Removed(node) => vec![node],
        Difference::Reordered => Vec::new(),
    }
    .into_iter()
}
