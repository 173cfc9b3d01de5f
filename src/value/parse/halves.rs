//! Reads a long document that ends in a list, as an imported component does, with half of that list on a second core.

use std::thread;

use super::{Builder, Open};
use crate::value::limits::MAX_DEPTH;
use crate::value::origin::line_starts;
use crate::value::{Extent, Fault, Node, Origin};

/// A shorter text is read in a few milliseconds, and gets no thread.
const LONG_TEXT: usize = 256 << 10;

/// The end of a text, from a line that looks like a list's item. Only the parser can tell whether it is one.
#[derive(Clone, Copy)]
struct Tail<'t> {
    text: &'t str,
    lines_before: usize,
    indent: usize,
}

impl<'t> Tail<'t> {
    /// The first of the least indented lines from about the middle on, if it starts with `- ` and a letter.
    fn of(text: &'t str) -> Option<Self> {
        // A directive changes what the rest of the text means.
        if text.len() < LONG_TEXT || memchr::memmem::find(text.as_bytes(), b"%TAG").is_some() {
            return None;
        }
        let middle = text.floor_char_boundary(text.len() * 9 / 20);
        let mut least: Option<(usize, usize)> = None;
        for start in line_starts(&text[middle..]).skip(1).map(|start| middle + start) {
            let line = &text.as_bytes()[start..];
            let lead = line.iter().take(least.map_or(usize::MAX, |(indent, _)| indent)).position(|byte| *byte != b' ');
            if let Some(indent) = lead.filter(|indent| !matches!(line[*indent], b'\n' | b'\r' | b'#')) {
                least = Some((indent, start));
            }
        }
        let (indent, start) = least?;
        let is_item = matches!(text.as_bytes()[start + indent..], [b'-', b' ', b'A'..=b'Z' | b'a'..=b'z', ..]);
        is_item.then(|| Tail { text: &text[start..], lines_before: line_starts(&text[..start]).count() - 1, indent })
    }
}

/// The items of a [`Tail`], and what they count towards the limits.
struct Rest {
    items: Vec<Node>,
    extent: Extent,
    depth: usize,
}

impl Rest {
    fn read(text: &str, start: Origin) -> Option<Rest> {
        let mut extent = Extent::default();
        let mut builder = Builder::new(start, true, &mut extent);
        let items = builder.read(text, |_, _| Ok(false)).ok()?.as_list()?.to_vec();
        // The list itself has been counted where it starts.
        let depth = builder.deepest - 1;
        Some(Rest { items, extent: extent.since(Extent { nodes: 1, bytes: 0 }), depth })
    }
}

impl Builder<'_> {
    /// Gives what [`Builder::build`] does. If the other core's half is of no use, this one just reads on.
    pub(super) fn build_on_two_cores(&mut self, text: &str) -> Result<Node, Fault> {
        let Some(tail) = Tail::of(text) else { return self.build(text) };
        self.take_census(text)?;
        let start = Origin { line: self.start.line + tail.lines_before as u32, ..self.start.clone() };
        thread::scope(|scope| {
            let mut other = thread::Builder::new().spawn_scoped(scope, || Rest::read(tail.text, start)).ok();
            self.read(text, |builder, map| {
                let is_at_tail = (map.line(), map.col()) == (tail.lines_before + 1, tail.indent + 2);
                let rest = other.take_if(|_| is_at_tail).and_then(|other| other.join().ok()?);
                rest.map_or(Ok(false), |rest| builder.end_with(rest))
            })
        })
    }

    /// Adds the last items of the open list and closes everything, unless that needs a key or passes a limit.
    fn end_with(&mut self, Rest { items, extent, depth }: Rest) -> Result<bool, Fault> {
        let awaits_value = |pair: &[Open]| !pair[0].is_map || (pair[1].first_child - pair[0].first_child) % 2 == 1;
        let fits = self.open.last().is_some_and(|list| !list.is_map)
            && self.open.windows(2).all(awaits_value)
            && self.open.len() + depth <= MAX_DEPTH
            && self.extent.add_if_it_fits(extent);
        if fits {
            self.finished.extend(items);
            while !self.open.is_empty() {
                self.end()?;
            }
            self.end_document()?;
        }
        Ok(fits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::Source;

    /// The tree with every origin, or the fault, and what was counted.
    fn outcome(text: &str, nodes_before: usize, on_two_cores: bool) -> String {
        let mut extent = Extent { nodes: nodes_before, bytes: 0 };
        let mut builder = Builder::new(Origin::start_of(&Source::of(text)), true, &mut extent);
        let tree = if on_two_cores { builder.build_on_two_cores(text) } else { builder.build(text) };
        format!("{tree:?} {extent:?}")
    }

    #[test]
    fn two_cores_give_what_one_does() {
        let items = format!("  - a: {}\n    b: [1, {{c: d}}]\n", "x".repeat(LONG_TEXT / 20)).repeat(21);
        let deep = format!("  - a: {}{}\n", "[".repeat(125), "]".repeat(125));
        let table = [
            ("k:\n", "", "a list to the end"),
            ("k:\n - first: 1\n   j:\n", "", "the text is no item of the innermost list"),
            ("j: 1\nk: &k\n", "# end\n", "an anchor, and a comment"),
            ("k: |\n", "", "a block of text that looks like a list"),
            ("k: \"\n", "  \"\n", "a string that does"),
            ("k:\n  - &x y\n", "  - *x\n", "an alias across the cut"),
            ("k:\n", "  - {a: 1, a: 2}\n", "a fault in the second half"),
            ("k: 1\nk:\n", "", "a fault that shows when the first half closes"),
            ("k:\n", "  j: 1\n", "a key after the list"),
            ("?\n", "", "a list as a key"),
            ("a: 0\n<<:\n", "", "a list of maps to merge"),
            ("j: 1\n---\nk:\n", "", "a second document"),
            ("k:\n", &deep, "as deep as may be"),
            ("j:\n k:\n", &deep, "too deep only with the first half's levels"),
        ];
        for (before, after, reason) in table {
            for line_end in ["\n", "\r\n"] {
                let text = format!("{before}{items}{after}").replace('\n', line_end);
                assert!(Tail::of(&text).is_some(), "{reason}");
                for nodes_before in [0, crate::value::limits::MAX_NODES - 150] {
                    assert!(outcome(&text, nodes_before, true) == outcome(&text, nodes_before, false), "{reason}");
                }
            }
        }
    }
}
