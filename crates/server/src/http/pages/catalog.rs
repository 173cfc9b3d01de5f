//! The documents of one kind, with search. For applications, this is the front page.

use actix_web::HttpRequest;
use actix_web::web::Data;
use maud::{Markup, html};
use serde::Deserialize;

use super::layout::{Section, View};
use super::links::{self, Here};
use super::parts::heading::section_tabs;
use super::parts::typed::{self, Readings};
use super::parts::{self, Position, history, kind_names};
use super::{Visitor, welcome};
use crate::http::extract::path::Collection;
use crate::http::extract::query::Query;
use crate::service::{CatalogFilter, Error, Found, Numbered, Result, Service};
use manifestry_engine::model::Kind;

const MOST_WORDS: usize = 16;

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Search {
    q: String,
    namespace: String,
    labels: String,
    /// Present if deleted documents are to be listed. A search by name has them anyway.
    deleted: Option<String>,
}

impl Search {
    fn filter(&self) -> Result<CatalogFilter> {
        let (name, numbered) = typed::name_and_number(&self.q);
        Ok(CatalogFilter {
            words: name.split_whitespace().take(MOST_WORDS).map(str::to_lowercase).collect(),
            numbered,
            namespace: typed::namespace(&self.namespace)?,
            labels: self.labels.parse().map_err(Error::Malformed)?,
            with_deleted: self.deleted.is_some() || !name.is_empty(),
        })
    }

    fn readings(&self, filter: &CatalogFilter) -> Readings {
        let mut readings = Readings::default();
        for word in &filter.words {
            match word.strip_suffix('/') {
                Some(namespace) => readings.add("the namespace", Some(namespace)),
                None => readings.add("a name or a label that contains", Some(word)),
            }
        }
        readings.add_number(filter.numbered);
        readings.add("the namespace", filter.namespace.as_ref());
        readings.add("labels that match, in the same case,", typed::given(&self.labels));
        readings
    }

    fn form(&self, kind: Kind) -> Markup {
        html! {
            form.filters role="search" action=(links::catalog(kind)) {
                label { "Name" input #search type="search" name="q" value=(self.q) placeholder="Any part of it"; }
                @if kind.is_namespaced() { label { "Namespace" input name="namespace" value=(self.namespace) autocapitalize="none"; } }
                label { "Labels" input name="labels" value=(self.labels) placeholder="env=prod,tier in (web,api)" autocapitalize="none"; }
                @if self.deleted.is_some() { input type="hidden" name="deleted" value="on"; }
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
    let found = async {
        let filter = search.filter()?;
        Ok((service.catalog(&visitor, kind, &filter, &position.paging()).await?, filter))
    };
    let (catalog, filter) = match found.await {
        Ok(found) => found,
        Err(error @ Error::Malformed(_)) => {
            let (status, notice) = parts::mistake(error)?;
            return Ok(page(html! { (search.form(kind)) (notice) }).with_status(status));
        }
        Err(error) => return Err(error),
    };
    let is_fresh = catalog.total + catalog.deleted == 0
        && [&search.q, &search.namespace, &search.labels].iter().all(|it| it.is_empty());
    let deleted = html! {
        @if catalog.deleted > 0 {
            a href=(here.with_all(&[("deleted", Some("on")), ("cursor", None), ("page", None), ("trail", None)])) {
                "Also show the " (catalog.deleted) " deleted"
            }
        }
    };
    Ok(page(html! {
        @if is_fresh && kind == Kind::Application {
            (welcome::first_steps(&request))
        } @else if is_fresh {
            (parts::empty("None yet", html! { "Each " (one) " that you can read appears here once it is applied." }))
        } @else {
            (search.form(kind))
            @if catalog.page.items.is_empty() {
                (search.readings(&filter).no_match(one, deleted))
            } @else {
                @if catalog.deleted > 0 { p.totals { (deleted) } }
                (table(kind, &catalog.page.items, filter.numbered))
            }
            (parts::counted_pager(&here, catalog.page.next.as_deref(), catalog.page.items.len(), Some(catalog.total)))
        }
    }))
}

fn table(kind: Kind, found: &[Found], asked: Option<Numbered>) -> Markup {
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
                tbody { @for found in found { (row(found, asked)) } }
            }
        }
    }
}

fn row(Found { revision, record, hold, deletion, owner, is_idle }: &Found, asked: Option<Numbered>) -> Markup {
    let key = &revision.key;
    let (attribution, at) = match (deletion, record) {
        (Some(by), _) => (&by.attribution, by.at),
        (None, Some(record)) => (&record.attribution, record.created_at),
        (None, None) => (&revision.attribution, revision.created_at),
    };
    html! {
        tr {
            td {
                a.title.deleted[deletion.is_some()] href=(links::document(key)) { (parts::name(key)) }
                " " (parts::charts::version(revision))
                @match asked {
                    Some(Numbered::Record(number)) => { " " a.title href=(links::record(key, number)) { "#" (number) } }
                    Some(Numbered::Revision(number)) => { " " a.title href=(links::revision(key, number)) { "r" (number) } }
                    None => {}
                }
                @if deletion.is_some() { " " span.tag.bad { "deleted" } }
                @if hold.is_some() { " " (parts::state::held(key)) }
                @if record.as_ref().is_some_and(|it| it.history_only) { " " span.tag.warn { "history only" } }
                @if revision.sensitive { " " span.tag.warn { "sensitive" } }
                @if *is_idle { " " span.tag.warn title={ "Since " (parts::state::lack(key.kind)) } { "judges nothing" } }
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
