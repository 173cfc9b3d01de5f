//! What happened to an application or component: its records, holds and revisions, newest first.

use actix_web::HttpRequest;
use actix_web::web::Data;
use maud::{Markup, html};

use super::layout::View;
use super::links::{self, Here};
use super::parts::heading::{Tab, document_view};
use super::parts::origin::Places;
use super::parts::{self, Position, diagnostics, history};
use super::{Visitor, audit, standing};
use crate::http::extract::path::PathKey;
use crate::http::extract::query::Query;
use crate::service::{Caller, InputChange, Moment, Result, Service, Which};
use manifestry_engine::model::{Action, Event, Kind, Record};

pub async fn show(
    request: HttpRequest,
    visitor: Visitor,
    service: Data<Service>,
    PathKey(key): PathKey,
    Query(position): Query<Position>,
) -> Result<View> {
    let moments = service.timeline(&visitor, &key, &position.paging()).await?;
    let (standing, here) = (standing::of(&request, &visitor, &key).await?, Here::of(&request));
    let live = standing.record.filter(|_| !standing.deleted);
    let present = match live.filter(|_| !here.has("cursor")) {
        Some(number) => Some(service.record(&visitor, &key, Which::Number(number)).await?),
        None => None,
    };
    let is = |moment: &Moment, action: Action| moment.event.action == action.as_str();
    // A revision needs an entry of its own only if no record names it, as happens during a hold.
    let inputs = || moments.items.iter().flat_map(|moment| &moment.record).flat_map(|record| &record.inputs);
    let is_implied = |moment: &Moment| {
        (is(moment, Action::DocumentCreated) || is(moment, Action::DocumentUpdated))
            && key.kind == Kind::Application
            && inputs().any(|input| input.names(&key) && input.revision == moment.event.number)
    };
    let content = html! {
        @if let Some(present) = &present {
            (parts::state::history_only(&present.record))
            (diagnostics::faults(&present.details.faults, Places::Stored(&visitor)))
            (diagnostics::warnings(&present.details.warnings, Places::Stored(&visitor)))
            (parts::charts::generated(&present.generated))
        }
        ol.timeline {
            @for moment in moments.items.iter().filter(|moment| !is_implied(moment)) {
                @match &moment.record {
                    Some(record) => (record_entry(&visitor, record, &moment.inputs, live == Some(record.number))),
                    None => (event_entry(&moment.event)),
                }
            }
        }
        (parts::pager(&here, moments.next.as_deref()))
    };
    Ok(document_view(&visitor, &standing, Tab::Timeline, content))
}

fn record_entry(caller: &Caller, record: &Record, inputs: &[InputChange], is_current: bool) -> Markup {
    let (key, number) = (&record.key, record.number);
    html! {
        li.card.record.current[is_current] {
            div {
                h2 {
                    a href=(links::record(key, number)) { "#" (number) } " " (history::message(&record.attribution))
                    @if is_current { " " span.tag.good { "current" } }
                    @if !record.changed { " " span.tag { "same manifests" } }
                    @if record.history_only { " " span.tag.warn { "history only" } }
                    @if record.erased { " " span.tag.bad { "erased" } }
                }
                (history::credit(&record.attribution, record.created_at))
                (history::input_changes(caller, key, inputs))
            }
            div.actions {
                (parts::digest(record.shown_digest))
                a.button href=(links::changes(key, number)) aria-label={ "Changes in record " (number) } { "Changes" }
                @if !record.erased {
                    a.button href=(links::record(key, number)) aria-label={ "Manifests of record " (number) } { "Manifests" }
                }
            }
        }
    }
}

fn event_entry(event: &Event) -> Markup {
    html! {
        li.event {
            div {
                (audit::action(event)) " " (audit::numbered(event))
                @if history::message_text(&event.attribution.claims).is_some() { " " (history::message(&event.attribution)) }
            }
            (history::credit(&event.attribution, event.at))
        }
    }
}
