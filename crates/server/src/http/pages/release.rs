//! What would come of releasing a held application: why it would be refused, and what it would change.

use actix_web::HttpRequest;
use actix_web::web::Data;
use maud::{Markup, html};

use super::layout::View;
use super::links::{self, Here};
use super::parts::heading::{Tab, document_view};
use super::parts::listing::Wanted;
use super::parts::origin::Places;
use super::parts::{self, changes, diagnostics};
use super::{Visitor, standing};
use crate::http::extract::path::PathKey;
use crate::http::extract::query::Query;
use crate::service::{Caller, Release, Result, Service};
use manifestry_engine::model::DocumentKey;

pub async fn show(
    request: HttpRequest,
    visitor: Visitor,
    service: Data<Service>,
    PathKey(key): PathKey,
    Query(wanted): Query<Wanted>,
) -> Result<View> {
    let standing = standing::of(&request, &visitor, &key).await?;
    let (here, caller) = (Here::of(&request), Caller::clone(&visitor));
    let page = move || {
        let content = match &standing.release {
            Some(release) => outcome(&caller, &key, release, &wanted, &here),
            None => parts::empty("Not held", html! { "There is nothing to release." }),
        };
        document_view(&caller, &standing, Tab::Release, content)
    };
    service.lay_out(&visitor, page).await
}

fn outcome(caller: &Caller, key: &DocumentKey, release: &Release, wanted: &Wanted, here: &Here) -> Markup {
    let (Release { report, faults, diff, has_stand_ins }, places) = (release, Places::Stored(caller));
    let new_warnings = Vec::from_iter(report.warnings.iter().filter(|it| !it.known).cloned());
    html! {
        section.card.record #release {
            div {
                h2 { "If it were released now" }
                p.more {
                    "This is a dry run of " code { "manifestry release " (links::qualified(key)) } "."
                    @if *has_stand_ins { " You cannot write here, so it ran with stand-ins for any secrets." }
                    @if report.failed() { " The hold stays until the documents render." }
                }
            }
        }
        @if report.failed() { div.spaced { (diagnostics::errors(&report.errors, places)) } }
        @if !report.hazards.is_empty() { div.spaced { (diagnostics::errors(&report.hazards, places)) } }
        (diagnostics::faults(faults, places))
        (diagnostics::warnings(&new_warnings, places))
        @if let Some(diff) = diff {
            @let lead = html! {
                (changes::labels(&diff.labels))
                (changes::upgrades(&diff.charts, &diff.unread))
                @if diff.manifests.objects.is_empty() {
                    (parts::empty("No differences", html! { "The current documents give the same objects, with the same fields." }))
                }
            };
            (changes::manifests(&diff.manifests, lead, wanted, here))
        }
    }
}
