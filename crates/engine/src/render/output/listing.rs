//! Manifests line by line, with the origins of as many lines as are looked at.

use std::collections::BTreeMap;
use std::ops::Range;

use super::explain::{fields_of, secret_lines};
use crate::render::{ExplainedField, ExplainedLine, Manifests, object};
use manifestry_value::{Extent, Node, Path, Source, Step, parse};

#[derive(Default)]
pub struct Listing {
    /// With secrets masked.
    pub lines: Vec<String>,
    /// By the index of the line on which the value starts.
    pub fields: BTreeMap<usize, ExplainedField>,
}

impl Listing {
    pub const ALL: Range<usize> = 0..usize::MAX;

    /// Only the `traced` lines get their fields, and the line that opens a block of text which reaches into them.
    /// A range that passes the end is moved back.
    pub fn of(manifests: &Manifests, traced: Range<usize>) -> Listing {
        let (mut lines, mut fields) = (Vec::new(), BTreeMap::new());
        let mut add_lines = |object: &Node| {
            let (mut yaml, mut offsets) = (String::from(if lines.is_empty() { "" } else { "---\n" }), Vec::new());
            // Masks may push a render that was just within the output limit past it; what was written is still shown.
            object.masked().write_yaml_with(&mut yaml, |_, offset| offsets.push(offset)).ok();
            let (mut offsets, mut starts, mut end) = (offsets.into_iter().peekable(), Vec::new(), 0);
            for text in yaml.split_terminator('\n') {
                end += text.len() + 1;
                starts.extend(offsets.next_if(|offset| *offset < end).map(|_| lines.len()));
                lines.push(text.to_owned());
            }
            (starts, lines.len())
        };
        let objects = Vec::from_iter(manifests.objects().iter().map(|object| (object, add_lines(object))));

        let first = traced.start.min(lines.len().saturating_sub(traced.len()));
        let secret_lines = secret_lines(manifests);
        for (object, (starts, _)) in objects.iter().filter(|(_, (_, end))| *end > first && !traced.is_empty()) {
            let before = |line: usize| starts.partition_point(|start| *start < line);
            let ranks = before(first).saturating_sub(1)..before(first.saturating_add(traced.len()));
            let explained = fields_of(object, &[], &secret_lines, ranks.clone()).0;
            fields.extend(starts[ranks].iter().copied().zip(explained));
        }
        Listing { lines, fields }
    }

    /// The index of the line that has a field of the object `Kind/name`. For a field that the object lacks, it is that of
    /// the nearest one above it.
    pub fn line_of(manifests: &Manifests, object: &str, path: &Path) -> Option<usize> {
        let mut start = 0;
        for shown in manifests.objects().iter().map(Node::masked) {
            let yaml = shown.to_yaml().ok()?;
            if object::label(&shown) == object {
                let written = parse(&Source::of(yaml), &mut Extent::default());
                return Some(start + written.map_or(1, |it| line_within(&it, path)) as usize - 1);
            }
            start += yaml.split_terminator('\n').count() + 1;
        }
        None
    }

    pub fn into_lines(mut self) -> Vec<ExplainedLine> {
        let line = |(index, text)| ExplainedLine { text, field: self.fields.remove(&index) };
        self.lines.into_iter().enumerate().map(line).collect()
    }
}

/// Counted from 1.
fn line_within(mut node: &Node, path: &Path) -> u32 {
    let mut line = 1;
    for step in &path.steps {
        let found = match step {
            Step::Key(name) => node.entries().find(|(key, _)| key.text == *name).map(|(key, it)| (&key.origin, it)),
            Step::Index(index) => node.items().get(*index).map(|it| (&it.origin, it)),
            _ => node.items().iter().find(|it| step.picks(it)).map(|it| (&it.origin, it)),
        };
        let Some((origin, child)) = found else { break };
        (line, node) = (origin.line, child);
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_is_found_on_its_line_or_on_that_of_its_nearest_parent() {
        let yaml = "kind: A\ntext: |\n  one\n---\nkind: B\nmetadata:\n  name: b\nlist:\n  - a: 1\n  - name: x\n    map:\n      c: 2\n";
        let manifests = Manifests::from_record(yaml, &[]).unwrap();
        let lines = Listing::of(&manifests, 0..0).lines;
        let line = |object, path| Listing::line_of(&manifests, object, &Path::parse(path).unwrap());
        for (path, text) in [
            (".", "kind: B"),
            ("list[1].map.c", "c: 2"),
            ("list[name=x].map.absent.deeper", "map:"),
            ("list[1].absent", "- name: x"),
            ("list[7]", "list:"),
        ] {
            assert_eq!(lines[line("B/b", path).unwrap()].trim(), text);
        }
        assert_eq!(line("B/c", "."), None);
    }

    #[test]
    fn a_part_has_the_fields_that_the_whole_has_there_and_few_others() {
        let yaml = "kind: A\ntext: |\n  one\n  two\n  three\nlist:\n  - a: 1\n  - {}\n---\nkind: B\nmap:\n  b: 2\n";
        let manifests = Manifests::from_record(yaml, &[]).unwrap();
        let whole = Listing::of(&manifests, Listing::ALL);
        for (traced, expected) in [
            (0..0, &[][..]),
            (0..1, &[0]),
            (3..5, &[1]),
            (7..10, &[6, 7, 9]),
            (100..102, &[9, 11]),
            (0..100, &[0, 1, 6, 7, 9, 11]),
        ] {
            let part = Listing::of(&manifests, traced.clone());
            assert_eq!(part.lines, whole.lines);
            assert_eq!(Vec::from_iter(part.fields.keys().copied()), expected, "{traced:?}");
            assert!(part.fields.iter().all(|(line, field)| whole.fields[line] == *field));
        }
    }
}
