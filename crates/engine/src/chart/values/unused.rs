//! `unused-value`: the user's keys that the chart neither declares nor reads. Helm drops such a typo in silence.

use std::cell::Cell;
use std::rc::Rc;

use super::{Member, table};
use manifestry_gotemplate::{Key, Map, Mark, Marks, Value};
use manifestry_value::{Code, Fault, Findings, Node, Path, Step, Text, did_you_mean};

/// Every key of the user's values, watched from before they are copied anywhere.
pub(in crate::chart) struct Reads(Vec<Watched>);

struct Watched {
    key: Key,
    is_read: Rc<Cell<bool>>,
    /// A null that takes back what a lower layer set, which may have been meant for another chart.
    is_taken_back: bool,
    below: Reads,
}

/// What declares the keys of one map of the values.
#[derive(Clone, Default)]
struct Declared<'a> {
    defaults: Vec<Map>,
    /// Charts whose schemas apply, each with how many steps of the path lead to its own values.
    charts: Vec<(&'a Member<'a>, usize)>,
}

impl Reads {
    pub fn watch(given: &Map, marks: &Marks) -> Self {
        let replaces = |mark: Mark| {
            let trail = marks.node(mark).and_then(Node::trail);
            marks.overridden(mark).chain(trail.into_iter().flat_map(|trail| &trail.overrode)).any(|old| !old.is_null())
        };
        let watched = given.peek_entries().into_iter().filter_map(|(key, value)| {
            let below = value.as_map().map_or(Self(Vec::new()), |map| Self::watch(map, marks));
            let is_taken_back = matches!(value, Value::Nil(mark) if replaces(mark));
            Some(Watched { is_read: given.watch(&key.text)?, key, is_taken_back, below })
        });
        Self(watched.collect())
    }

    /// After the render. `disabled` are the paths of subcharts that are off, whose values may rightly go unread.
    pub fn report(&self, root: &Member<'_>, disabled: &[String], marks: &Marks, findings: &mut Findings) {
        let declared = Declared { defaults: vec![root.defaults.clone()], charts: vec![(root, 0)] };
        Walk { disabled, marks, findings, path: Vec::new() }.map(self, &declared);
    }

    fn is_any_read(&self) -> bool {
        self.0.iter().any(|each| each.is_read.get() || each.below.is_any_read())
    }
}

struct Walk<'a> {
    disabled: &'a [String],
    marks: &'a Marks,
    findings: &'a mut Findings,
    path: Vec<Text>,
}

impl Walk<'_> {
    fn map(&mut self, given: &Reads, declared: &Declared<'_>) {
        for watched in given.0.iter().filter(|each| !each.is_taken_back && !each.key.mark.is_secret()) {
            if self.findings.has_all_warnings() {
                return;
            }
            let below = declared.below(&watched.key.text, self.path.len());
            self.path.push(watched.key.text.clone());
            let is_read = watched.is_read.get() || watched.below.is_any_read();
            match is_read || declared.has(&self.path) {
                _ if self.disabled.contains(&self.path.join(".")) => {}
                true => self.map(&watched.below, &below),
                false => self.warn(&watched.key, declared),
            }
            self.path.pop();
        }
    }

    fn warn(&mut self, key: &Key, declared: &Declared<'_>) {
        let names = declared.names(&self.path[..self.path.len() - 1]);
        let path = Path { steps: self.path.iter().cloned().map(Step::Key).collect() };
        let nearest = did_you_mean(&key.text, names.iter().map(Text::as_str).filter(|it| is_plausible(&key.text, it)));
        let message = format!("the chart has no value `{path}`, and no template read it{nearest}");
        self.findings.warn(
            Fault { origin: self.marks.origin(key.mark).cloned(), ..Fault::new(Code::UnusedValue, message) }.path(path),
        );
    }
}

impl<'a> Declared<'a> {
    /// The charts whose own values this map is.
    fn owners(&self, depth: usize) -> impl Iterator<Item = &'a Member<'a>> {
        self.charts.iter().filter(move |(_, own)| *own == depth).map(|(member, _)| *member)
    }

    fn below(&self, key: &str, depth: usize) -> Self {
        let defaults = self.defaults.iter().filter_map(|map| map.peek(key)?.as_map().cloned());
        let mut below = Self { defaults: defaults.collect(), charts: self.charts.clone() };
        let mut members: Vec<&Member<'_>> = self.owners(depth).flat_map(|owner| &owner.subcharts).collect();
        while let Some(member) = members.pop() {
            if key == "global" {
                below.defaults.extend(table(&member.defaults, key));
                below.charts.push((member, depth));
                members.extend(&member.subcharts);
            } else if member.name == key {
                below.defaults.push(member.defaults.clone());
                below.charts.push((member, depth + 1));
            }
        }
        below
    }

    fn has(&self, path: &[Text]) -> bool {
        let Some((key, parent)) = path.split_last() else { return true };
        let is_helms = |owner: &Member<'_>| {
            key == "global" || key == "tags" || owner.subcharts.iter().any(|each| each.name == *key)
        };
        self.defaults.iter().any(|map| map.peek(key).is_some())
            || self.owners(parent.len()).any(is_helms)
            || self
                .charts
                .iter()
                .any(|(member, depth)| member.chart.schema.as_ref().is_some_and(|schema| schema.has(&path[*depth..])))
    }

    fn names(&self, path: &[Text]) -> Vec<Text> {
        let defaults = self.defaults.iter().flat_map(Map::peek_entries).map(|(key, _)| key.text);
        let schemas =
            self.charts.iter().filter_map(|(member, depth)| Some(member.chart.schema.as_ref()?.names(&path[*depth..])));
        defaults.chain(schemas.flatten()).collect()
    }
}

/// Whether `known` is a slip away from `written`, or the same word with another ending. Charts have so many keys that
/// some other one is always near: `dnsConfig` is no advice for `rbacConfig`.
fn is_plausible(written: &str, known: &str) -> bool {
    let [written, known] =
        [written, known].map(|it| it[..it.floor_char_boundary(64)].to_lowercase().replace(['_', '-'], ""));
    let extends = |long: &str, short: &str| short.len() > 3 && long.starts_with(short.trim_end_matches('s'));
    let slips = (written.len() / 4).clamp(1, 2);
    // The distance is slow to find, and a slip adds at most one letter and takes away at most one.
    let letters = |text: &str| text.chars().fold(0u64, |set, letter| set | 1 << (letter as u32 % 64));
    let may_be_near = (letters(&written) ^ letters(&known)).count_ones() as usize <= 2 * slips;
    (may_be_near && strsim::osa_distance(&written, &known) <= slips)
        || extends(&written, &known)
        || extends(&known, &written)
}
