//! Long texts, a part at a time, so that no page has more than a browser lays out at once.

use std::ops::Range;

use maud::{Markup, html};
use serde::Deserialize;

use crate::http::pages::links::Here;

const MOST_LINES: usize = 1000;
const MOST_BYTES: usize = 100_000;

/// Asks for the part that holds a line.
#[derive(Deserialize)]
pub struct Wanted {
    /// The line's position among those shown, counted from 1.
    row: Option<usize>,
}

impl Wanted {
    pub fn index(&self) -> Option<usize> {
        self.row.map(|row| row.saturating_sub(1))
    }
}

pub struct Window {
    /// The index of each part's first line, and then the number of lines.
    bounds: Vec<usize>,
    part: usize,
}

impl Window {
    /// The lines that can be in one part with the line at `index`.
    pub fn reach(index: usize) -> Range<usize> {
        let first = index.min(usize::MAX - MOST_LINES).saturating_sub(MOST_LINES);
        first..first + 2 * MOST_LINES
    }

    /// The part that holds the line at `index`, or else the last.
    pub fn around(index: usize, lengths: impl Iterator<Item = usize>) -> Window {
        let (mut bounds, mut lines, mut bytes, mut total) = (vec![0], 0, 0, 0);
        for length in lengths {
            if lines == MOST_LINES || bytes >= MOST_BYTES {
                bounds.push(total);
                (lines, bytes) = (0, 0);
            }
            (lines, bytes, total) = (lines + 1, bytes + length, total + 1);
        }
        let part = bounds.partition_point(|start| *start <= index) - 1;
        bounds.push(total);
        Window { bounds, part }
    }

    pub fn range(&self) -> Range<usize> {
        self.bounds[self.part]..self.bounds[self.part + 1]
    }

    pub fn pager(&self, here: &Here) -> Markup {
        let last = self.bounds.len() - 2;
        let link = |part: usize| here.with("row", Some(&(self.bounds[part] + 1).to_string()));
        html! {
            @if last > 0 {
                nav.pager aria-label="Parts" {
                    span.quiet {
                        "Lines " (self.range().start + 1) "–" (self.range().end) " of " (self.bounds[last + 1])
                    }
                    @if self.part > 0 {
                        a.button href=(link(0)) { "First" }
                        a.button rel="prev" href=(link(self.part - 1)) { "← Previous" }
                    }
                    @if self.part < last {
                        a.button rel="next" href=(link(self.part + 1)) { "Next →" }
                        a.button href=(link(last)) { "Last" }
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::iter::repeat_n;

    use super::*;

    #[test]
    fn a_part_ends_at_whichever_limit_comes_first() {
        for (index, lines, length, range) in [
            (0, 0, 0, 0..0),
            (999, 2500, 10, 0..1000),
            (1000, 2500, 10, 1000..2000),
            (usize::MAX, 2500, 10, 2000..2500),
            (150, 2500, 1000, 100..200),
            (1, 3, 5_000_000, 1..2),
        ] {
            assert_eq!(Window::around(index, repeat_n(length, lines)).range(), range);
        }
    }
}
