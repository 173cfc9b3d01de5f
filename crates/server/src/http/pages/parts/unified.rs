//! The lines of a diff as coloured rows.

use maud::{Markup, html};

use super::manifests::object_name;
use super::yaml;
use manifestry_engine::render::{Diff, DiffLine, Hunk};

pub struct Row<'a> {
    /// `Kind/namespace/name`
    object: &'a str,
    /// The line's number on each side. A row with neither is the gap before a hunk.
    old: Option<usize>,
    new: Option<usize>,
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

pub fn rows(diff: &Diff) -> Vec<Row<'_>> {
    let mut rows = Vec::new();
    for Hunk { object, lines } in &diff.hunks {
        if lines.first().is_some_and(|first| first.old.max(first.new) > Some(1)) {
            rows.push(Row { object, old: None, new: None, in_block: false, text: "" });
        }
        let mut blocks = yaml::Blocks::default();
        rows.extend(lines.iter().map(|DiffLine { old, new, text }| {
            let text = &diff.text[text.clone()];
            Row { object, old: *old, new: *new, in_block: blocks.holds(text), text }
        }));
    }
    rows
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
