//! Reads the engine's unified diff back into rows, and colours them.

use maud::{Markup, html};

use super::manifests::object_name;
use super::yaml;

pub struct Row<'a> {
    /// `Kind/namespace/name`
    object: &'a str,
    /// The line's number on each side. A row with neither is the gap before a hunk.
    old: Option<u32>,
    new: Option<u32>,
    in_block: bool,
    pub text: &'a str,
}

impl Row<'_> {
    pub fn is_added(&self) -> bool {
        self.old.is_none() && self.new.is_some()
    }

    pub fn is_removed(&self) -> bool {
        self.old.is_some() && self.new.is_none()
    }
}

/// The lines of one side that a hunk has yet to give.
type Side = std::ops::Range<u32>;

pub fn rows(diff: &str) -> Vec<Row<'_>> {
    let (mut rows, mut object, mut blocks) = (Vec::new(), "", yaml::Blocks::default());
    let (mut old, mut new): (Side, Side) = (0..0, 0..0);
    for line in diff.split_terminator('\n') {
        // Counting tells a header from a removed line that happens to start with dashes.
        if !old.is_empty() || !new.is_empty() {
            let Some((sign, text)) = line.split_at_checked(1) else { continue };
            let (old, new) = match sign {
                "-" => (old.next(), None),
                "+" => (None, new.next()),
                _ => (old.next(), new.next()),
            };
            rows.push(Row { object, old, new, in_block: blocks.holds(text), text });
        } else if let Some(name) = line.strip_prefix("--- a/").or(line.strip_prefix("+++ b/")) {
            object = name;
        } else if let Some(sides) = hunk(line) {
            (old, new, blocks) = (sides.0, sides.1, yaml::Blocks::default());
            if old.start.max(new.start) > 1 {
                rows.push(Row { object, old: None, new: None, in_block: false, text: "" });
            }
        }
    }
    rows
}

/// `@@ -3,7 +3 @@`
fn hunk(line: &str) -> Option<(Side, Side)> {
    let side = |text: &str| {
        let (start, length) = text.split_once(',').unwrap_or((text, "1"));
        let start: u32 = start.parse().ok()?;
        Some(start..start.checked_add(length.parse().ok()?)?)
    };
    let (old, new) = line.strip_prefix("@@ -")?.strip_suffix(" @@")?.split_once(" +")?;
    side(old).zip(side(new))
}

pub fn listing(rows: &[Row<'_>]) -> Markup {
    html! {
        @for rows in rows.chunk_by(|one, next| one.object == next.object) {
            section.card.listing {
                h3.caption { (object_name(rows[0].object)) }
                div.lines.diff { @for row in rows { (line(row)) } }
            }
        }
    }
}

fn line(row: &Row<'_>) -> Markup {
    let sign = match (row.old, row.new) {
        (None, None) => return html! { div.gap aria-hidden="true" { "⋯" } },
        (None, Some(_)) => "+",
        (Some(_), None) => "−",
        (Some(_), Some(_)) => "",
    };
    html! {
        div.line.added[row.is_added()].removed[row.is_removed()] {
            @for number in [row.old, row.new] { span.number { @if let Some(number) = number { (number) } } }
            span.sign { (sign) }
            (yaml::line(row.text, row.in_block))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changed_line_that_looks_like_a_header_is_still_a_line() {
        let diff = "--- a/A/x\n+++ b/A/x\n@@ -4,2 +4,2 @@\n k\n--- a/old\n+++ b/new\n--- /dev/null\n+++ b/B/y\n@@ -0,0 +1 @@\n+z\n";
        let read = Vec::from_iter(rows(diff).into_iter().map(|row| (row.object, row.old, row.new, row.text)));
        let expected = [
            ("A/x", None, None, ""),
            ("A/x", Some(4), Some(4), "k"),
            ("A/x", Some(5), None, "-- a/old"),
            ("A/x", None, Some(5), "++ b/new"),
            ("B/y", None, Some(1), "z"),
        ];
        assert_eq!(read, expected);
    }
}
