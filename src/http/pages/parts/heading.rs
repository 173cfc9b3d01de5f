//! The top of every page about one document: its name, and the tabs to its other pages.

use maud::{Markup, html};

use super::kind_names;
use crate::http::pages::layout::{Section, View};
use crate::http::pages::links;
use crate::model::{DocumentKey, Kind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tab {
    Timeline,
    Manifests,
    Changes,
    Parameters,
    Source,
    Revisions,
    Dependents,
}

impl Tab {
    /// The first is the page at the document's own address.
    fn of(kind: Kind) -> &'static [Tab] {
        match kind {
            Kind::Application => &[Tab::Timeline, Tab::Manifests, Tab::Changes, Tab::Source, Tab::Revisions],
            Kind::Component => &[Tab::Parameters, Tab::Source, Tab::Revisions, Tab::Dependents, Tab::Timeline],
            _ => &[Tab::Source, Tab::Revisions, Tab::Dependents],
        }
    }

    fn name_and_path(self) -> (&'static str, &'static str) {
        match self {
            Tab::Timeline => ("Timeline", "/timeline"),
            Tab::Manifests => ("Manifests", "/records/latest"),
            Tab::Changes => ("Changes", "/diff"),
            Tab::Parameters => ("Parameters", ""),
            Tab::Source => ("Source", "/source"),
            Tab::Revisions => ("Revisions", "/revisions"),
            Tab::Dependents => ("Dependents", "/dependents"),
        }
    }
}

pub fn document_view(key: &DocumentKey, current: Tab, content: Markup) -> View {
    let (catalog, home) = (links::catalog(key.kind), links::document(key));
    let content = html! {
        header.heading {
            nav.crumbs aria-label="Breadcrumbs" {
                a href=(catalog) { (kind_names(key.kind).1) }
                @if let Some(namespace) = &key.namespace {
                    span aria-hidden="true" { "/" }
                    a href={ (catalog) "?q=" (namespace) "/" } { (namespace) }
                }
            }
            h1 { (key.name) }
        }
        nav.tabs aria-label=(key.name) {
            @for (index, tab) in Tab::of(key.kind).iter().enumerate() {
                @let (name, path) = tab.name_and_path();
                a href={ (home) @if index > 0 { (path) } } aria-current=[(*tab == current).then_some("page")] { (name) }
            }
        }
        (content)
    };
    View::new(format!("{} · {}", key.name, current.name_and_path().0), Some(Section::of(key.kind)), content)
}
