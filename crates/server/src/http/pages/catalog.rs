//! The documents of one kind, with search. For applications, this is the front page.

use actix_web::HttpRequest;
use actix_web::web::Data;
use maud::{Markup, html};
use serde::Deserialize;

use super::layout::{Section, View};
use super::links::{self, Here};
use super::parts::heading::section_tabs;
use super::parts::{self, Position, history, kind_names};
use super::{Visitor, welcome};
use crate::http::extract::path::{Collection, malformed};
use crate::http::extract::query::Query;
use crate::service::{Catalog, CatalogFilter, Error, Found, Result, Service};
use manifestry_engine::model::{Kind, Name};

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Search {
    q: String,
    namespace: String,
    labels: String,
}

impl Search {
    fn filter(&self) -> Result<CatalogFilter> {
        let namespace = Some(self.namespace.trim()).filter(|it| !it.is_empty()).map(Name::parse_namespace);
        let (namespace, labels) =
            (namespace.transpose().map_err(malformed)?, self.labels.parse().map_err(Error::Malformed)?);
        Ok(CatalogFilter { words: self.q.clone(), namespace, labels })
    }

    fn form(&self, kind: Kind) -> Markup {
        html! {
            form.filters role="search" action=(links::catalog(kind)) {
                label { "Name" input #search type="search" name="q" value=(self.q) placeholder="Any part of it"; }
                @if kind.is_namespaced() { label { "Namespace" input name="namespace" value=(self.namespace) autocapitalize="none"; } }
                label { "Labels" input name="labels" value=(self.labels) placeholder="env=prod,tier in (web,api)" autocapitalize="none"; }
                div.actions { button.primary { "Search" } }
            }
        }
    }
}

pub async fn show(
    request: HttpRequest,
    visitor: Visitor,
    service: Data<Service>,
    Collection { kind, .. }: Collection,
    Query(search): Query<Search>,
    Query(position): Query<Position>,
) -> Result<View> {
    let (here, (one, title), section) = (Here::of(&request), kind_names(kind), Section::of(kind));
    let page = |below: Markup| {
        let content =
            html! { header.heading { h1 { (title) } } (section_tabs(section, &links::catalog(kind))) (below) };
        View::new(title, Some(section), content)
    };
    let found = async { service.catalog(&visitor, kind, &search.filter()?, &position.paging()).await };
    let catalog = match found.await {
        Ok(catalog) => catalog,
        Err(error @ Error::Malformed(_)) => {
            let (status, notice) = parts::mistake(error)?;
            return Ok(page(html! { (search.form(kind)) (notice) }).with_status(status));
        }
        Err(error) => return Err(error),
    };
    let is_fresh = catalog.total == 0 && [&search.q, &search.namespace, &search.labels].iter().all(|it| it.is_empty());
    Ok(page(html! {
        @if is_fresh && kind == Kind::Application {
            (welcome::first_steps(&request))
        } @else if is_fresh {
            (parts::empty("None yet", html! { "Each " (one) " that you can read appears here once it is applied." }))
        } @else {
            (search.form(kind))
            @if catalog.page.items.is_empty() {
                (parts::empty("No match", html! { "No " (one) " that you can read passes these filters." }))
            } @else {
                (table(kind, &catalog))
            }
            (parts::counted_pager(&here, catalog.page.next.as_deref(), catalog.page.items.len(), Some(catalog.total)))
        }
    }))
}

fn table(kind: Kind, Catalog { page, owners, .. }: &Catalog) -> Markup {
    html! {
        div.card {
            table {
                thead {
                    tr {
                        th { "Name" }
                        th { @if kind == Kind::Application { "Record" } @else { "Revision" } }
                        th { "Last change" }
                    }
                }
                tbody { @for found in &page.items { (row(found, owners.get(&found.revision.key))) } }
            }
        }
    }
}

fn row(Found { revision, record, hold }: &Found, owner: Option<&Name>) -> Markup {
    let key = &revision.key;
    let (attribution, at) =
        record.as_ref().map_or((&revision.attribution, revision.created_at), |it| (&it.attribution, it.created_at));
    html! {
        tr {
            td {
                a.title href=(links::document(key)) { (parts::name(key)) }
                " " (parts::charts::version(revision))
                @if hold.is_some() { " " span.tag.warn { "held" } }
                @if record.as_ref().is_some_and(|it| it.history_only) { " " span.tag.warn { "history only" } }
                @if revision.sensitive { " " span.tag.warn { "sensitive" } }
                div { (parts::labels(&revision.labels)) @if let Some(owner) = owner { span.tag { "owned by " (owner) } } }
            }
            td.tight {
                @match record {
                    Some(record) => { a href=(links::record(key, record.number)) { "#" (record.number) } " " (parts::digest(record.shown_digest)) }
                    None => a href=(links::revision(key, revision.revision)) { "r" (revision.revision) },
                }
            }
            td { div.brief { (history::message(attribution)) } (history::byline(attribution, at)) }
        }
    }
}
