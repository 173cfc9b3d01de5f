//! The top of every page about one document: its name, and the tabs to its other pages.

use maud::{Markup, html};

use super::{kind_names, state};
use crate::http::pages::layout::{Section, View};
use crate::http::pages::links;
use crate::service::{Caller, Standing};
use manifestry_engine::model::{Kind, Name, Prerendered, Provides, Revision};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tab {
    Timeline,
    Manifests,
    Changes,
    Parameters,
    Values,
    Readme,
    Violations,
    Source,
    Files,
    Revisions,
    Dependents,
    /// A hold's notice leads there, and no tab does.
    Release,
}

impl Tab {
    /// The first is the page at the document's own address.
    fn of(kind: Kind, provides: &Provides<&str>) -> &'static [Tab] {
        match kind {
            Kind::Application => &[Tab::Timeline, Tab::Manifests, Tab::Changes, Tab::Source, Tab::Revisions],
            _ if provides.kustomization => &[Tab::Files, Tab::Revisions, Tab::Dependents, Tab::Timeline],
            _ if provides.chart => {
                &[Tab::Values, Tab::Readme, Tab::Files, Tab::Revisions, Tab::Dependents, Tab::Timeline]
            }
            Kind::Component => &[Tab::Parameters, Tab::Source, Tab::Revisions, Tab::Dependents, Tab::Timeline],
            Kind::Policy => &[Tab::Violations, Tab::Source, Tab::Revisions, Tab::Dependents],
            _ => &[Tab::Source, Tab::Revisions, Tab::Dependents],
        }
    }

    fn name_and_path(self) -> (&'static str, &'static str) {
        match self {
            Tab::Timeline => ("Timeline", "/timeline"),
            Tab::Manifests => ("Manifests", "/records/latest"),
            Tab::Changes => ("Changes", "/diff"),
            Tab::Parameters => ("Parameters", ""),
            Tab::Values => ("Values", ""),
            Tab::Readme => ("README", "/readme"),
            Tab::Violations => ("Violations", ""),
            Tab::Source => ("Source", "/source"),
            Tab::Files => ("Files", "/source"),
            Tab::Revisions => ("Revisions", "/revisions"),
            Tab::Dependents => ("Dependents", "/dependents"),
            Tab::Release => ("Release", "/release"),
        }
    }
}

pub fn document_view(caller: &Caller, standing: &Standing, current: Tab, content: Markup) -> View {
    let key = standing.key();
    let catalog = links::catalog(key.kind);
    let (title, current_path) = current.name_and_path();
    let is_of_repository = key.kind == Kind::Application && Prerendered::is_of_repository(&standing.revision.labels);
    let repository = standing.owner.as_ref().filter(|_| is_of_repository);
    let content = html! {
        header.heading {
            nav.crumbs aria-label="Breadcrumbs" {
                a href=(catalog) { (kind_names(key.kind).1) }
                @if let Some(namespace) = &key.namespace {
                    span aria-hidden="true" { "/" }
                    a href={ (catalog) "?namespace=" (namespace) } { (namespace) }
                }
            }
            div.named {
                h1.deleted[standing.deleted] { (key.name) }
                @if standing.deleted { span.tag.bad { "deleted" } } @else if standing.hold.is_some() { span.tag.warn { "held" } }
                @if let Some(owner) = standing.owner.as_ref().filter(|_| repository.is_none()) { span.tag title="Only this owner's applies change or prune it" { "owned by " (owner) } }
                @if key.kind == Kind::Application && !standing.deleted { a.button href=(links::compare(key)) { "Compare with…" } }
            }
            @if let Some(owner) = repository { (lineage(caller, owner, &standing.revision)) }
        }
        nav.tabs aria-label=(key.name) {
            @for (index, tab) in Tab::of(key.kind, &standing.revision.provides()).iter().enumerate() {
                @let (name, path) = tab.name_and_path();
                a href=(tab_link(standing, if index > 0 { path } else { "" })) aria-current=[(path == current_path).then_some("page")] { (name) }
            }
        }
        (state::document(caller, standing))
        (content)
    };
    View::new(format!("{} · {title}", key.name), Some(Section::of(key.kind)), content)
}

/// Where an application stands in its repository.
fn lineage(caller: &Caller, owner: &Name, Revision { key, labels, .. }: &Revision) -> Markup {
    html! {
        div.byline {
            span { "From " a href=(links::repository(owner)) { (owner) } }
            @if let Some(parent) = Prerendered::parent_of(key, labels) {
                span { "Made by " (super::application(caller, &parent)) }
            }
            @if labels.contains_key(Prerendered::PARENT) { a href=(links::made_by(owner, key)) { "What it made" } }
        }
    }
}

/// The tabs of a component stay with the version that was chosen.
fn tab_link(standing: &Standing, path: &str) -> String {
    let (key, home) = (standing.key(), links::document(standing.key()));
    match standing.chosen.filter(|number| key.kind == Kind::Component && *number != standing.revision.revision) {
        Some(number) if path == "/source" => links::revision(key, number),
        Some(number) => format!("{home}{path}?revision={number}"),
        None => format!("{home}{path}"),
    }
}

/// The top of a page that has siblings in its section.
pub fn section_tabs(section: Section, current: &str) -> Markup {
    let fleet = [("Images", "/fleet"), ("Compare", "/compare"), ("Violations", "/violations")];
    let fleet = fleet.into_iter().filter(|_| section == Section::Fleet).map(|(name, path)| (name, path.to_owned()));
    let kinds = Kind::stored().filter(|kind| Section::of(*kind) == section && *kind != Kind::GeneratedValues);
    let tabs = Vec::from_iter(fleet.chain(kinds.map(|kind| (kind_names(kind).1, links::catalog(kind)))));
    html! {
        @if tabs.len() > 1 {
            nav.tabs aria-label="Lists" {
                @for (name, path) in tabs { a href=(path) aria-current=[(path == current).then_some("page")] { (name) } }
            }
        }
    }
}
