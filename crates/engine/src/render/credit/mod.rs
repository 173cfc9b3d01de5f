//! Which revision wrote each part of a text. A part that the revision before had too keeps its credit.
//!
//! Credits are stored, and `verify` computes them again. So a change to these rules needs a migration that drops them.

mod lines;
mod outline;
mod tree;

use serde::{Deserialize, Serialize};

pub use outline::Outline;

/// The revision that wrote a part.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Credit {
    pub revision: u32,
    /// How many lines further down the part stood in that revision.
    pub shift: i64,
    /// An erased revision before that one may have written it first.
    pub is_uncertain: bool,
}

/// The credits of one text. Each holds from the part of that number up to the next entry's.
///
/// They are only numbers, so they tell nothing of what the text says.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Run>", into = "Vec<Run>")]
pub struct Credits(Vec<(usize, Credit)>);

type Run = (usize, u32, i64, bool);

impl Credits {
    /// For a text that is new as a whole.
    pub fn all(own: Credit) -> Credits {
        Credits(vec![(0, own)])
    }

    /// These are the credits of `old`. Gives those of `new`, which follows it and gets `own` for what it changed.
    #[must_use]
    pub fn carried(&self, old: &Outline, new: &Outline, own: Credit) -> Credits {
        let credit = |(part, same): (usize, Option<usize>)| {
            let kept = same.and_then(|same| {
                let (credit, moved) = (self.of(same)?, i64::from(old.line(same)) - i64::from(new.line(part)));
                Some(Credit { shift: credit.shift.saturating_add(moved), ..credit })
            });
            (part, kept.unwrap_or(own))
        };
        let mut runs = Vec::from_iter(new.same_parts(old).into_iter().enumerate().map(credit));
        runs.dedup_by_key(|(_, credit)| *credit);
        Credits(runs)
    }

    pub fn of(&self, part: usize) -> Option<Credit> {
        Some(self.0[..self.0.partition_point(|(first, _)| *first <= part)].last()?.1)
    }
}

impl From<Vec<Run>> for Credits {
    fn from(runs: Vec<Run>) -> Credits {
        let run = |(first, revision, shift, is_uncertain)| (first, Credit { revision, shift, is_uncertain });
        Credits(runs.into_iter().map(run).collect())
    }
}

impl From<Credits> for Vec<Run> {
    fn from(Credits(runs): Credits) -> Vec<Run> {
        runs.into_iter().map(|(first, it)| (first, it.revision, it.shift, it.is_uncertain)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The revision that gets the credit for the place where `word` stands in the last of `texts`.
    fn credited(path: Option<&str>, texts: &[&str], word: &str) -> u32 {
        let own = |revision| Credit { revision, shift: 0, is_uncertain: false };
        let outlines = Vec::from_iter(texts.iter().map(|text| Outline::of(path, text.as_bytes())));
        let steps = outlines.windows(2).zip(2..);
        let credits = steps.fold(Credits::all(own(1)), |last, (pair, it)| last.carried(&pair[0], &pair[1], own(it)));
        let mut lines = texts[texts.len() - 1].lines().zip(1..);
        let (line, column) = lines.find_map(|(text, line)| Some((line, text.find(word)? as u32 + 1))).unwrap();
        credits.of(outlines[texts.len() - 1].part_at(line, column).unwrap()).unwrap().revision
    }

    #[test]
    fn a_value_keeps_its_credit_until_it_changes() {
        let embedded = |text: &str| format!("kind: ConfigMap\ndata:\n  v.yaml: |\n    {text}\n");
        for (old, new, word, expected) in [
            ("{a: one, b: 2}", "b: 3\na: 'one' # why", "'one'", 1),
            ("{a: one, b: 2}", "{a: one, b: 3}", "3", 2),
            ("a: 1.10", "a: '1.10'", "'1.10'", 2),
            ("{a: one, b: two}", "{a: two, b: one}", "one", 2),
            ("l: [x, z]", "l: [new, z, x]", "x", 1),
            ("l: [{name: a, v: 7}]", "l: [{name: b, v: 7}]", "7", 2),
            ("l: [{name: a, v: 7, w: 1}]", "l: [{name: b, v: 8}, {name: a, v: 7, w: 2}]", "7", 1),
            ("l: [{p: 7, q: 1}]", "l: [{p: 8, q: 5}, {p: 7, q: 2}]", "7", 1),
            ("l: [{m: {p: 7, q: 1}}]", "l: [{m: {p: 7, q: 2}}]", "7", 1),
            ("m: {a: 1}", "m: {}", "{}", 2),
            (&embedded("p: 7\n    q: 1"), &embedded("# why\n    q: 2\n    p: 7"), "7", 1),
            (&embedded("p: 7\n    q: 1"), &embedded("p: 7\n    q: 2"), "p: ", 2),
        ] {
            assert_eq!(credited(None, &[old, new], word), expected, "{new}");
        }
        assert_eq!(credited(None, &["a: 7", "a: 8", "a: 7"], "7"), 3);
    }

    #[test]
    fn a_templates_line_keeps_its_credit_until_it_changes() {
        for (old, new, word, expected) in [
            ("a:\n  b: 7\nc: 1", "c: 2\n{{- if .x }}\na:\n    {{/* why */}}\n    b: 7 # why\n{{- end }}", "7", 1),
            ("a:\n  on: 7\nb:\n  on: 8", "a:\n  on: 8\nb:\n  on: 7", "7", 2),
            ("p:\n- port: 1\n  how: 7", "p:\n- port: 2\n  how: 7\nq: 1", "7", 1),
            ("x: 1\na: 'b # 7'", "x: 1\na: 'b # 8'", "8", 2),
            ("f: |\n  first\n  # one\ng: 1", "f: |\n  first\n  # two\ng: 1", "first", 2),
            ("f: |\n  first\n{{ if .a }}", "f: |\n  first\n{{ if .b }}", "first", 1),
            ("f: |\n  first\ng: 1", "f: |\n  first\ng: 2", "first", 1),
        ] {
            assert_eq!(credited(Some("templates/values.yaml"), &[old, new], word), expected, "{new}");
        }
    }
}
