//! Manifests, object by object, with each value's origin beside it.

use std::ops::Range;

use maud::{Markup, html};

use super::origin::{self, Places};
use super::{clip, count, more, yaml};
use manifestry_engine::model::ObjectId;
use manifestry_engine::render::Listing;

const SEPARATOR: &str = "---";
/// With more objects than this, the outline lists only those in view and around it.
const MOST_OBJECTS: usize = 400;

/// The index of each object's first line.
pub fn object_starts(lines: &[String]) -> Vec<usize> {
    let after_separators = lines.iter().enumerate().filter(|(_, line)| *line == SEPARATOR).map(|(at, _)| at + 1);
    lines.first().map(|_| 0).into_iter().chain(after_separators).collect()
}

/// `objects` names them in order. Without it they are named by their fields.
pub fn listing(listing: &Listing, shown: Range<usize>, objects: &[ObjectId], places: Places<'_>) -> Markup {
    let Listing { lines, fields } = listing;
    let starts = object_starts(lines);
    let ends = starts.iter().skip(1).map(|next| next - 1).chain([lines.len()]);
    let visible =
        starts.iter().zip(ends).enumerate().filter(|(_, (start, end))| **start < shown.end && *end > shown.start);
    html! {
        @for (index, (&start, end)) in visible {
            @let named_by_field = || fields.range(start..end).next().map(|(_, field)| field.object.clone());
            @let name = objects.get(index).map(ObjectId::to_string).or_else(named_by_field).unwrap_or_default();
            section.card.listing {
                h3.caption { (object_name(&name)) @if start < shown.start { span.quiet { " (continued)" } } }
                (rows(listing, start..end.min(shown.end), shown.start, places))
            }
        }
    }
}

/// The objects by name. `open` makes the way to one that is not `shown`, from the index of its first line.
pub fn outline(
    objects: &[ObjectId],
    lines: &[String],
    shown: &Range<usize>,
    open: impl Fn(usize, Markup) -> Markup,
) -> Markup {
    let starts = object_starts(lines);
    let first_in_view = starts.partition_point(|start| *start < shown.start);
    let skipped = first_in_view.saturating_sub(MOST_OBJECTS / 4).min(objects.len().saturating_sub(MOST_OBJECTS));
    html! {
        nav.outline aria-label="Objects" {
            h2 { (count(objects.len(), "object")) }
            @for (object, start) in objects.iter().zip(starts).skip(skipped).take(MOST_OBJECTS) {
                @let name = object_name(&object.to_string());
                @if shown.contains(&start) { a href={ "#L" (start + 1) } { (name) } } @else { (open(start, name)) }
            }
            (more(objects.len(), MOST_OBJECTS))
        }
    }
}

pub fn object_name(name: &str) -> Markup {
    let (kind, name) = name.split_once('/').unwrap_or(("", name));
    html! { span.kind { (clip(kind, 100)) } " " (clip(name, 300)) }
}

/// Walks from the object's start, since a line of a block scalar has the origin of the line that opened it.
fn rows(listing: &Listing, object: Range<usize>, first_shown: usize, places: Places<'_>) -> Markup {
    let Listing { lines, fields } = listing;
    let (mut blocks, mut field) = (yaml::Blocks::default(), None);
    let traced = object.map(|index| {
        let in_block = blocks.holds(&lines[index]);
        field = fields.get(&index).or(field.filter(|_| in_block));
        (index, in_block, field)
    });
    html! {
        div.lines {
            @for (index, in_block, field) in traced.filter(|(index, ..)| *index >= first_shown) {
                div.line id={ "L" (index + 1) } {
                    span.number { (index + 1) }
                    (yaml::line(&lines[index], in_block))
                    @if let Some(field) = field {
                        div.trace {
                            @if !in_block { (origin::story(field, index + 1, places)) }
                            @if !in_block { (origin::setter(field)) }
                            (origin::place(&field.source, places))
                        }
                    }
                }
            }
        }
    }
}
