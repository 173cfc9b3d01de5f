//! Compares the users' strings that templates printed with what YAML then read.
//!
//! A template that prints `password: {{ .Values.password }}` leaves the value's characters to the YAML reader, which
//! cuts it at ` #`, takes its quotes off, or folds its lines. The marks say which bytes are still the user's own: an
//! escape that `quote` wrote is not, and neither is what `trim` took away. Each run of those bytes must be in the
//! scalar that it was printed into. A string that brings its own keys or dashes is YAML on purpose, and is left alone.

use std::ops::Range;

use bstr::ByteSlice;
use memchr::memmem;

use super::{Kind, Yaml};
use crate::{Mark, Marks, Text};
use manifestry_value::{Node, Reading};

/// What YAML made of a user's string.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReadAs {
    /// Other text, or null.
    OtherText,
    /// A number or boolean that has another spelling.
    OtherType,
    /// A list or map.
    Collection,
}

pub struct Misreading<'y, 'a> {
    pub node: &'y Yaml<'a>,
    /// That of the string.
    pub mark: Mark,
    pub read_as: ReadAs,
}

/// Whether YAML reads `text` as this same string, wherever it stands. Most values are such, and need no comparison.
pub(super) fn is_harmless(text: &str) -> bool {
    let is_inner = |byte: u8| byte.is_ascii_alphanumeric() || b"._-+=/@:".contains(&byte);
    text.is_empty()
        || (text.bytes().all(is_inner)
            && !text.starts_with(['-', '@', ':'])
            && !text.ends_with(':')
            && Reading::of_plain(text) == Reading::String(text))
}

/// `root` was read from `text`.
pub fn misreadings<'y, 'a>(root: &'y Yaml<'a>, text: &Text, marks: &Marks) -> Vec<Misreading<'y, 'a>> {
    let mut runs = Vec::<Run>::new();
    for piece in text.pieces(0..text.len()).filter(|piece| piece.mark.is_raw()) {
        match runs.last_mut() {
            Some(last) if last.mark == piece.mark && last.range.end == piece.range.start => {
                last.range.end = piece.range.end;
            }
            _ => runs.push(Run { range: piece.range, mark: piece.mark }),
        }
    }
    let mut walk = Walk { bytes: text.bytes(), runs: &runs, marks, found: Vec::new() };
    if !runs.is_empty() {
        walk.children(root);
    }
    walk.found
}

/// Bytes that are one user's string, or a part of it, unchanged.
struct Run {
    range: Range<usize>,
    mark: Mark,
}

struct Walk<'w, 'y, 'a> {
    bytes: &'w [u8],
    runs: &'w [Run],
    marks: &'w Marks,
    found: Vec<Misreading<'y, 'a>>,
}

impl<'w, 'y, 'a> Walk<'w, 'y, 'a> {
    fn runs_in(&self, range: Range<usize>) -> impl Iterator<Item = &'w Run> + use<'w> {
        let first = self.runs.partition_point(|run| run.range.end <= range.start);
        self.runs[first..].iter().take_while(move |run| run.range.start < range.end)
    }

    fn run_at(&self, at: usize) -> Option<&'w Run> {
        self.runs_in(at..at + 1).next()
    }

    fn skip(&self, at: usize, skipped: &[u8]) -> usize {
        at + self.bytes.iter().skip(at).take_while(|byte| skipped.contains(byte)).count()
    }

    fn children(&mut self, node: &'y Yaml<'a>) {
        for (key, value) in node.entries() {
            let colon = self.skip(key.range.end, b" \t");
            if self.run_at(colon).is_none() {
                self.value(value, colon + 1);
            }
        }
        let Kind::List(items) = &node.kind else { return };
        if self.bytes.get(node.range.start) == Some(&b'[') {
            // As in `[{{ .Values.names }}]`, a string that fills the brackets is the items.
            let fills = |run: &Run| self.bytes.get(self.skip(run.range.end, b" ")) == Some(&b']');
            let first = self.run_at(self.skip(node.range.start + 1, b" "));
            if self.run_at(node.range.start).is_none() && !first.is_some_and(fills) {
                let earlier = self.found.len();
                items.iter().for_each(|item| self.value(item, item.range.start));
                // A string that its commas cut into several items is named once.
                let mut own = self.found.split_off(earlier);
                own.dedup_by_key(|each| (each.mark, each.read_as));
                self.found.extend(own);
            }
            return;
        }
        for item in items.iter() {
            let start = item.range.start.min(self.bytes.len());
            let dash = self.skip(memchr::memrchr(b'\n', &self.bytes[..start]).map_or(0, |at| at + 1), b" ");
            match self.bytes.get(dash) {
                Some(b'-') if !item.is_block && self.run_at(dash).is_some() => {}
                Some(b'-') if !item.is_block => self.value(item, dash + 1),
                _ => self.value(item, start),
            }
        }
    }

    /// `place` is where the template's own `:` or `-` has ended.
    fn value(&mut self, node: &'y Yaml<'a>, place: usize) {
        let found = match &node.kind {
            // An alias, which has the place of its anchor.
            Kind::Scalar(string, _) if node.range.end < place && !string.is_empty() => None,
            Kind::Scalar(string, _) => self.scalar(node, string, place),
            _ => {
                self.children(node);
                self.run_at(node.range.start).map(|run| (run.mark, ReadAs::Collection))
            }
        };
        self.found.extend(found.map(|(mark, read_as)| Misreading { node, mark, read_as }));
    }

    fn scalar(&self, node: &Yaml<'_>, string: &str, place: usize) -> Option<(Mark, ReadAs)> {
        if let Some(mark) = self.blank_lines_changed(node, string, place) {
            return Some((mark, ReadAs::OtherText));
        }
        let (mut rest, mut last) = (string.as_bytes(), None);
        for run in self.runs_in(self.extent(node, string, place)) {
            let printed = &self.bytes[run.range.clone()];
            let written = self.marks.first_written(run.mark).map(|(_, node)| node).and_then(Node::text)?;
            // It went through `tpl`, so its writer meant its quotes and spaces for the template.
            if !printed.contains_str("{{") && written.len() > printed.len() && is_template(written) {
                continue;
            }
            // A block's indentation and last line end are the template's to choose.
            let is_indented = node.is_block && (printed.contains(&b'\n') || written.contains('\n'));
            let mut is_next = |part: &[u8]| {
                let at = if part.len() <= rest.len() { memmem::find(rest, part) } else { None };
                at.map(|at| rest = &rest[at + part.len()..]).is_some()
            };
            let has_arrived = match is_indented {
                true => printed.split_str("\n").all(|line| is_next(line.trim_start_with(|char| char == ' '))),
                false => is_next(printed),
            };
            if !has_arrived {
                return Some((run.mark, ReadAs::OtherText));
            }
            last = Some(run.mark);
        }
        let mark = last?;
        match node.reading()? {
            Reading::Null => Some((mark, ReadAs::OtherText)),
            Reading::Bool(flag) if flag.to_string() != string => Some((mark, ReadAs::OtherType)),
            Reading::Number(number) if number.to_string() != string => Some((mark, ReadAs::OtherType)),
            _ => None,
        }
    }

    /// `toYaml` writes `|+` to keep a string's last blank lines, and then the template's own join them, or Helm trims them.
    fn blank_lines_changed(&self, node: &Yaml<'_>, string: &str, place: usize) -> Option<Mark> {
        let header = self.bytes.get(self.skip(place, b" ")..).filter(|_| node.is_block)?;
        if !(header.starts_with(b"|+") || header.starts_with(b"|2+")) {
            return None;
        }
        let mark = self.runs_in(place..self.extent(node, string, place).end + 1).last()?.mark;
        let written = self.marks.first_written(mark)?.1.text()?;
        let line_ends = |text: &str| text.len() - text.trim_end_matches('\n').len();
        ((written == "\n" || line_ends(written) > 1) && line_ends(written) != line_ends(string)).then_some(mark)
    }

    /// The scalar's bytes, with those around it that YAML dropped: spaces, an anchor, a tag, and a comment's start.
    fn extent(&self, node: &Yaml<'_>, string: &str, place: usize) -> Range<usize> {
        let first = self.skip(place, b" \t");
        if string.is_empty() && node.reading() == Some(Reading::Null) {
            return place..first + 1;
        }
        let (start, end) = (node.range.start, node.range.end.min(self.bytes.len()));
        let lead = self.bytes.get(place..start).unwrap_or_default();
        let has_own_comment = lead.find_byte(b'#').is_some_and(|at| self.run_at(place + at).is_none());
        let end = match self.skip(end, b" \t") {
            _ if node.is_block => self.bytes[..end].trim_ascii_end().len(),
            after => after + usize::from(self.bytes.get(after) == Some(&b'#')),
        };
        (if has_own_comment { start } else { place.min(start) })..end
    }
}

fn is_template(written: &str) -> bool {
    // Only the start is searched, since this is asked for each line of a long text.
    written.as_bytes()[..written.len().min(1024)].contains_str("{{")
}
