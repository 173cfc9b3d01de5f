//! One record: who made it, from what, and its manifests with the origin of each line.

use actix_web::web::Data;
use actix_web::{HttpRequest, HttpResponse};
use maud::{Markup, html};
use serde::Deserialize;

use super::layout::View;
use super::links::{self, Here};
use super::parts::heading::{Tab, document_view};
use super::parts::listing::{Wanted, Window};
use super::parts::origin::Places;
use super::parts::{self, diagnostics, history, manifests, state};
use super::{Visitor, standing};
use crate::http::api::record_url;
use crate::http::extract::path::PathKey;
use crate::http::extract::query::Query;
use crate::service::{Caller, RenderRecord, Result, Service, Which};
use manifestry_engine::model::{ObjectId, Record, RecordInput};
use manifestry_engine::render::Listing;

const MOST_INPUTS: usize = 100;

pub async fn show(
    request: HttpRequest,
    visitor: Visitor,
    service: Data<Service>,
    PathKey(key): PathKey,
    which: Which,
    Query(wanted): Query<Wanted>,
) -> Result<View> {
    let standing = standing::of(&request, &visitor, &key).await?;
    let RenderRecord { record, details, generated } = service.record(&visitor, &key, which).await?;
    let notice = state::record(&standing, &record, |last| links::record(&key, last));
    let traced = Window::reach(wanted.index().unwrap_or(0));
    let lines = match record.erased {
        true => None,
        false => Some(service.record_listing(&visitor, &key, Which::Number(record.number), traced).await?),
    };
    // By number, so that a newer record cannot slip in between two parts of `latest`.
    let (here, caller) = (Here::of(&request).at(links::record(&key, record.number)), Caller::clone(&visitor));
    let content = service.lay_out(&visitor, move || {
        html! {
            (notice)
            (summary(&caller, &record))
            (diagnostics::faults(&details.faults, Places::Stored(&caller)))
            (diagnostics::accepted(&details.accepted, Places::Stored(&caller)))
            (diagnostics::warnings(&details.warnings, Places::Stored(&caller)))
            (diagnostics::conversions(&details.conversions, Places::Stored(&caller)))
            (parts::charts::generated(&generated))
            @if let Some((listing, traced)) = &lines { (body(&caller, listing, *traced, &details.objects, &wanted, &here)) }
        }
    });
    Ok(document_view(&visitor, &standing, Tab::Manifests, content.await?))
}

#[derive(Deserialize)]
pub struct Field {
    /// `Kind/name`
    object: String,
    path: Option<String>,
}

/// Leads to a field's line. Only the manifests say which that is, and a list of links should not have to read them all.
pub async fn field(
    visitor: Visitor,
    service: Data<Service>,
    PathKey(key): PathKey,
    which: Which,
    Query(Field { object, path }): Query<Field>,
) -> Result<HttpResponse> {
    let (number, index) = service.field_line(&visitor, (&key, which), object, path.as_deref().unwrap_or(".")).await?;
    let line = index.map(|index| format!("?row={0}#L{0}", index + 1)).unwrap_or_default();
    Ok(links::redirect(links::record(&key, number) + &line))
}

fn summary(caller: &Caller, record: &Record) -> Markup {
    html! {
        section.card.record {
            div {
                h2 { span.quiet { "#" (record.number) } " " (history::message(&record.attribution)) }
                (history::credit(&record.attribution, record.created_at))
                div.inputs {
                    @for input in record.inputs.iter().take(MOST_INPUTS) {
                        @let state = match input.revision {
                            Some(revision) => {
                                let version = input.provides().version.map(|it| format!("{it}, ")).unwrap_or_default();
                                format!("{version}r{revision}{}", if input.pinned { ", pinned" } else { "" })
                            }
                            None if input.kind == RecordInput::BODY => String::new(),
                            None => "absent".into(),
                        };
                        (history::input(caller, &record.key, (&input.kind, input.namespace.as_ref(), &input.name), input.revision, &state))
                    }
                    (parts::more(record.inputs.len(), MOST_INPUTS))
                }
                @if record.body().is_some() && !record.erased {
                    p.more { "A token with " code { "write" } " gets the request's own values from " code { (record_url(&record.key, record.number)) "/request" } }
                }
                div.byline { @if let Some(digest) = record.shown_digest { code.digest { (digest) } } span { (record.engine) } }
            }
            div.actions {
                a.button href=(links::changes(&record.key, record.number)) { "Changes" }
                (history::whole_change(record))
            }
        }
    }
}

fn body(
    caller: &Caller,
    listing: &Listing,
    traced: bool,
    objects: &[ObjectId],
    wanted: &Wanted,
    here: &Here,
) -> Markup {
    let lines = &listing.lines;
    if lines.is_empty() {
        return parts::empty("No objects", html! { "This render made none." });
    }
    let window = Window::around(wanted.index().unwrap_or(0), lines.iter().map(|line| line.len()));
    let pager = window.pager(here);
    let open = |index: usize, label: Markup| {
        html! { a href={ (here.with("row", Some(&(index + 1).to_string()))) "#L" (index + 1) } { (label) } }
    };
    html! {
        @if !traced {
            p.notice.warn {
                "This version of Manifestry does not render the record's inputs to the same bytes. "
                "These are the recorded manifests, without origins."
            }
        }
        div.with-outline {
            (manifests::outline(objects, lines, &window.range(), open))
            div { (pager) (manifests::listing(listing, window.range(), objects, Places::Stored(caller))) (pager) }
        }
    }
}
