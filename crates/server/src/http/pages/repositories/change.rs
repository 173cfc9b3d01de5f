//! What one write did to the whole fleet: the applications that it reached, their images, and their diffs.

use std::collections::{HashMap, HashSet};

use actix_web::HttpRequest;
use actix_web::web::Data;
use maud::{Markup, html};

use crate::http::extract::path::segment;
use crate::http::extract::query::Query;
use crate::http::pages::layout::{self, View};
use crate::http::pages::links::{self, Here};
use crate::http::pages::parts::{self, Position, changes, clip, history, image, manifests, yaml};
use crate::http::pages::{Visitor, audit};
use crate::service::{Effect, Error, Gap, Paging, Reached, Result, Service};
use manifestry_engine::model::{Event, Name};
use manifestry_engine::render::ChangeKind;
use manifestry_engine::review::{ImageChange, Place, Section, SharedEdit};
use manifestry_value::go::image::Image;

/// Each is read and compared, so this bounds the work of a page.
const APPLICATIONS: usize = 500;
const MOST_CHIPS: usize = 30;
const MOST_IMAGES: usize = 200;
/// Of the applications that share an image or a diff.
const MOST_NAMES: usize = 4;
const MOST_PLACES: usize = 4;
const MOST_LINES_OF_EDIT: usize = 40;
const MOST_LINES: usize = 1500;

/// By `NAMESPACE/NAME`, as a summary names them.
type Applications<'a> = HashMap<String, &'a Reached>;

pub async fn show(
    request: HttpRequest,
    visitor: Visitor,
    service: Data<Service>,
    Query(position): Query<Position>,
) -> Result<View> {
    let event = segment(&request, "event");
    let seq = event.parse().map_err(|_| Error::Malformed(format!("{event:?} is not an event's number")))?;
    let effect = service.effect(&visitor, seq, &Paging { limit: Some(APPLICATIONS), ..position.paging() }).await?;
    let section = if effect.repository.is_some() { layout::Section::Repositories } else { layout::Section::Audit };
    let here = Here::of(&request);
    let content = service.lay_out(&visitor, move || content(&effect, &here)).await?;
    Ok(View::new("Whole change", Some(section), content))
}

fn content(Effect { by, repository, changes, applications, summary, others }: &Effect, here: &Here) -> Markup {
    let named = Applications::from_iter(applications.items.iter().map(|it| (links::qualified(&it.application), it)));
    let counts = [(ChangeKind::Added, "added", "good"), (ChangeKind::Removed, "removed", "bad")];
    let counts = counts.map(|(kind, word, tone)| (changes.iter().filter(|it| **it == kind).count(), word, tone));
    let pager = parts::pager(here, applications.next.as_deref());
    html! {
        header.heading.commit {
            nav.crumbs aria-label="Breadcrumbs" {
                @if let Some(owner) = repository {
                    a href=(links::repository(owner)) { (owner) } span aria-hidden="true" { "/" } a href=(links::commits(owner)) { "Commits" }
                } @else {
                    a href="/audit" { "Audit log" }
                }
            }
            h1 { (history::message(&by.attribution)) }
            (history::credit(&by.attribution, by.at))
        }
        h2.section {
            "It reached " (parts::count(changes.len(), "application"))
            @for (count, word, tone) in counts { @if count > 0 { " " span.tag.(tone) { (count) " " (word) } } }
        }
        @if named.len() < changes.len() {
            p.notice { "This page shows " (named.len()) " of them, with only their images and diffs." }
            (pager)
        }
        @if !named.is_empty() { (reached(&applications.items)) }
        (events(&others.0, others.1))
        @if !summary.images.is_empty() { h2.section { "Images" } (images(&summary.images, &named)) }
        @if !summary.changes.is_empty() { h2.section { "Diffs" } (sections(&summary.changes, &named)) }
        (pager)
    }
}

fn address(Reached { application, change, record, .. }: &Reached) -> String {
    match change {
        ChangeKind::Added => links::record(application, *record),
        ChangeKind::Removed => links::document(application),
        _ => links::changes(application, *record),
    }
}

/// In a long list, only the applications that stand out are shown at once, or the diffs would be far down the page.
fn reached(all: &[Reached]) -> Markup {
    let are_all_new = all.iter().all(|it| it.change == ChangeKind::Added);
    let usual = if are_all_new { ChangeKind::Added } else { ChangeKind::Changed };
    let is_usual = |it: &&Reached| it.gap.is_none() && !it.is_history_only && it.change == usual;
    let chips = |some: &[&Reached]| {
        html! {
            @for it in some {
                a.chip href=(address(it)) {
                    (it.application.name)
                    @if it.change != ChangeKind::Changed { " " (changes::tag(it.change)) }
                    (state(it))
                }
            }
        }
    };
    html! {
        div.card {
            table.reached {
                @for some in all.chunk_by(|one, next| one.application.namespace == next.application.namespace) {
                    @let (folded, shown): (Vec<_>, Vec<_>) = some.iter().partition(|it| all.len() > MOST_CHIPS && is_usual(it));
                    tr {
                        th scope="row" { (some[0].application.namespace.as_ref().map_or("", Name::as_str)) }
                        td {
                            @if !shown.is_empty() { div.inputs { (chips(&shown)) } }
                            @if !folded.is_empty() {
                                details {
                                    summary { (parts::count(folded.len(), if shown.is_empty() { "application" } else { "more application" })) }
                                    div.inputs { (chips(&folded)) }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn state(reached: &Reached) -> Markup {
    html! {
        @match reached.gap {
            Some(Gap::Erased) => { " " span.tag.bad { "erased, so not compared" } }
            Some(Gap::FailsNow) => { " " span.tag.bad { "does not render" } }
            Some(Gap::FailedBefore) => { " " span.tag.warn { "did not render before, so not compared" } }
            None if reached.is_history_only => { " " span.tag.warn { "history only" } }
            None if reached.is_same => { " " span.tag { "same manifests" } }
            None => {}
        }
    }
}

fn events(first: &[Event], count: usize) -> Markup {
    html! {
        @if count > 0 {
            details.findings open[count <= MOST_NAMES] {
                summary { (parts::count(count, "other event")) }
                @for event in first { div.waiting { (audit::action(event)) span { (audit::subject(&event.subject)) " " (audit::numbered(event)) } } }
                (parts::more(count, first.len()))
            }
        }
    }
}

/// The first few as links, and the others as text under a line that opens.
fn names(applications: &[String], named: &Applications<'_>) -> Markup {
    let (first, rest) = applications.split_at(applications.len().min(MOST_NAMES));
    html! {
        div.inputs {
            @for it in first.iter().filter_map(|name| named.get(name)) { a.chip href=(address(it)) { (parts::name(&it.application)) } }
            @if !rest.is_empty() { details.more { summary { "and " (rest.len()) " more" } div { (rest.join(", ")) } } }
        }
    }
}

fn images(images: &[ImageChange], named: &Applications<'_>) -> Markup {
    html! {
        div.card {
            table.images {
                @for ImageChange { from, to, applications } in images.iter().take(MOST_IMAGES) {
                    tr {
                        td {
                            @match (from, to) {
                                (Some(from), Some(to)) => {
                                    @let shared = shared_name(from, to);
                                    (image(&from[..shared])) del { (image(&from[shared..])) } " → " ins { (image(&to[shared..])) }
                                }
                                (None, Some(to)) => { (changes::tag(ChangeKind::Added)) " " (image(to)) }
                                (Some(from), None) => { (changes::tag(ChangeKind::Removed)) " " (image(from)) }
                                (None, None) => {}
                            }
                        }
                        td { (names(applications, named)) }
                    }
                }
            }
        }
        @if images.len() > MOST_IMAGES { p.spaced { (parts::more(images.len(), MOST_IMAGES)) } }
    }
}

/// The length of the name and its colon, if the two differ only after those.
fn shared_name(from: &str, to: &str) -> usize {
    let length = Image::parse(from).name.len() + 1;
    if from.get(..length).is_some_and(|name| to.starts_with(name)) { length } else { 0 }
}

fn sections(sections: &[Section], named: &Applications<'_>) -> Markup {
    let mut lines = 0;
    let mut fits = |edit: &&SharedEdit| {
        lines += 1 + edit.lines.len().min(MOST_LINES_OF_EDIT);
        lines <= MOST_LINES
    };
    let shown = Vec::from_iter(sections.iter().map(|it| (it, Vec::from_iter(it.edits.iter().filter(&mut fits)))));
    let left_out = shown.iter().map(|(all, shown)| all.edits.len() - shown.len()).sum();
    html! {
        @for (section, edits) in shown.iter().filter(|(_, edits)| !edits.is_empty()) {
            section.card.listing.shared {
                div.caption { (names(&section.applications, named)) }
                @for it in edits { (edit(it)) }
            }
        }
        @if left_out > 0 {
            p.notice { (parts::count(left_out, "more change")) " did not fit. Each application above links to all of its own." }
        }
    }
}

fn edit(SharedEdit { change, places, lines, varies }: &SharedEdit) -> Markup {
    let mut blocks = yaml::Blocks::default();
    html! {
        div.edit {
            @for it in places.iter().take(MOST_PLACES) { (place(it, *change)) }
            @if places.len() > MOST_PLACES { p { (parts::more(places.len(), MOST_PLACES)) } }
            @if *varies { p.more { "As the first has it. The others have their own name or checksum there." } }
            @if !lines.is_empty() {
                div.lines.diff {
                    @for (sign, text) in lines.iter().take(MOST_LINES_OF_EDIT).filter_map(|it| it.split_at_checked(1)) {
                        div.line.added[sign == "+"].removed[sign == "-"] {
                            span.sign { (sign.replace('-', "−")) }
                            (yaml::line(text, blocks.holds(text)))
                        }
                    }
                }
            }
            @if lines.len() > MOST_LINES_OF_EDIT { p.more { "and " (parts::count(lines.len() - MOST_LINES_OF_EDIT, "more line")) } }
        }
    }
}

fn place(Place { path, objects }: &Place, change: ChangeKind) -> Markup {
    let Some((_, first)) = objects.first() else { return html! {} };
    let is_one_name = HashSet::<_>::from_iter(objects.iter().map(|(_, object)| object)).len() == 1;
    html! {
        p {
            strong { (manifests::object_name(first)) }
            @if !is_one_name { " " span.more { "and " (parts::count(objects.len() - 1, "more object")) } }
            " " @if path.is_empty() { (changes::tag(change)) } @else { code { (clip(path, 300)) } }
        }
    }
}
