//! How two lists of objects differ: a table of fields, and then the lines themselves.

use maud::{Markup, html};
use serde_json::Value;

use super::listing::{Wanted, Window};
use super::{history, manifests, origin, unified};
use crate::http::pages::links::Here;
use crate::service::ChartChange;
use manifestry_engine::model::{ChangedBy, ObjectId};
use manifestry_engine::render::{ChangeKind, Diff, FieldChange, ObjectChange};

/// The table of fields is a summary. The lines below it are complete.
const MOST_FIELDS: usize = 40;
/// These are in no lines.
const MOST_FOLDED: usize = 1000;

/// `lead` stands above the first part only.
pub fn manifests(diff: &Diff, lead: Markup, wanted: &Wanted, here: &Here) -> Markup {
    let rows = unified::rows(diff);
    let window = Window::around(wanted.index().unwrap_or(0), rows.iter().map(|row| row.text.len()));
    let pager = window.pager(here);
    html! {
        @if window.range().start == 0 { (lead) }
        @if !diff.objects.is_empty() {
            p.totals {
                (super::count(diff.objects.len(), "object")) " "
                span.tag.good { "+" (rows.iter().filter(|row| row.is_added()).count()) } " "
                span.tag.bad { "−" (rows.iter().filter(|row| row.is_removed()).count()) }
            }
            @if window.range().start == 0 { (fields(&diff.objects, MOST_FIELDS)) }
        }
        (pager) (unified::listing(&rows[window.range()])) (pager)
    }
}

fn qualified(ObjectId { kind, namespace, name, .. }: &ObjectId) -> String {
    Vec::from_iter([Some(kind), namespace.as_ref(), Some(name)].into_iter().flatten().map(String::as_str)).join("/")
}

/// The fields that differ only in a namespace, under one line that opens.
pub fn folded(objects: &[ObjectChange]) -> Markup {
    let count = objects.iter().map(|object| object.fields.len()).sum();
    html! {
        @if count > 0 {
            details.findings {
                summary { (super::count(count, "field")) " that " @if count == 1 { "differs" } @else { "differ" } " only in the namespace" }
                (fields(objects, MOST_FOLDED))
            }
        }
    }
}

pub fn labels(changes: &[FieldChange]) -> Markup {
    html! { @if !changes.is_empty() { (table(html! { "Labels of the application" }, changes)) } }
}

fn table(heading: Markup, changes: &[FieldChange]) -> Markup {
    html! {
        div.card {
            table.fields {
                tr { th colspan="2" { (heading) } }
                @for field in changes.iter().take(MOST_FIELDS) {
                    tr { td { code { (super::clip(&field.path, 300)) } } td { (change(field)) } }
                }
            }
        }
        @if changes.len() > MOST_FIELDS { p.spaced { (super::more(changes.len(), MOST_FIELDS)) } }
    }
}

pub fn upgrades(charts: &[ChartChange], unread: &[String]) -> Markup {
    html! {
        @if !unread.is_empty() {
            p.notice.warn {
                "These values are no longer read: "
                @for path in unread.iter().take(MOST_FIELDS) { code { (super::clip(path, 300)) } " " }
                (super::more(unread.len(), MOST_FIELDS))
            }
        }
        @for ChartChange { name, from, to, defaults, .. } in charts.iter().filter(|chart| !chart.defaults.is_empty()) {
            (table(html! { "Defaults of " (name) ", " (from) " → " (to) }, defaults))
        }
    }
}

fn fields(objects: &[ObjectChange], most: usize) -> Markup {
    let changes = Vec::from_iter(objects.iter().flat_map(|object| {
        let whole = object.fields.is_empty().then_some(None);
        object.fields.iter().map(Some).chain(whole).map(move |field| (object, field))
    }));
    let listed = &changes[..changes.len().min(most)];
    html! {
        div.card {
            table.fields {
                @for changes in listed.chunk_by(|one, next| one.0.id == next.0.id) {
                    @let object = changes[0].0;
                    tr { th colspan="2" { (manifests::object_name(&qualified(&object.id))) " " (tag(object.change)) (changer(object.changed_by.as_ref())) } }
                    @for field in changes.iter().filter_map(|(_, field)| *field) {
                        tr { td { code { (super::clip(&field.path, 300)) } } td { (change(field)) (changer(field.changed_by.as_ref())) } }
                    }
                }
            }
        }
        @if changes.len() > most { p.spaced { (super::more(changes.len(), most)) } }
    }
}

fn changer(changed_by: Option<&ChangedBy>) -> Markup {
    html! {
        @if let Some(ChangedBy { record, by }) = changed_by {
            div.byline { span { "in #" (record) ", by " (history::who(&by.attribution)) } (super::time(by.at)) }
        }
    }
}

fn change(field: &FieldChange) -> Markup {
    html! {
        @match (&field.from, &field.to) {
            (Some(from), Some(to)) => {
                @let [from, to] = from_first_difference([from, to]);
                del { (origin::value(&from)) } " → " ins { (origin::value(&to)) }
            }
            (Some(value), None) | (None, Some(value)) => { (tag(field.change)) " " (origin::value(value)) }
            (None, None) => (tag(field.change)),
        }
    }
}

/// A value is cut short, so two long texts would otherwise show only what they have in common.
fn from_first_difference(values: [&Value; 2]) -> [Value; 2] {
    const SHOWN_ANYWAY: usize = 150;
    const BEFORE: usize = 30;
    let [Some(old), Some(new)] = values.map(Value::as_str) else { return values.map(Value::clone) };
    match old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count() {
        shared if shared < SHOWN_ANYWAY => values.map(Value::clone),
        shared => [old, new].map(|text| format!("…{}", &text[text.floor_char_boundary(shared - BEFORE)..]).into()),
    }
}

pub fn tag(change: ChangeKind) -> Markup {
    html! {
        @match change {
            ChangeKind::Added => span.tag.good { "added" },
            ChangeKind::Removed => span.tag.bad { "removed" },
            ChangeKind::Changed => span.tag { "changed" },
            ChangeKind::Reordered => span.tag { "reordered" },
        }
    }
}

#[test]
fn long_texts_are_shown_from_where_they_differ() {
    let [old, new] = ["a", "b"].map(|end| Value::from("é".repeat(200) + end));
    assert_eq!(from_first_difference([&old, &new]), ["a", "b"].map(|end| format!("…{}{end}", "é".repeat(15))));
}
