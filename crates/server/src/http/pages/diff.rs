//! What differs between two records: who changed it, inputs, fields, and the lines themselves.

use actix_web::HttpRequest;
use actix_web::web::Data;
use indexmap::IndexMap;
use maud::{Markup, html};
use serde::Deserialize;

use super::layout::View;
use super::links::{self, Here};
use super::parts::heading::{Tab, document_view};
use super::parts::listing::Wanted;
use super::parts::{self, changes, history, state, typed};
use super::{Visitor, standing};
use crate::http::extract::path;
use crate::http::extract::path::PathKey;
use crate::http::extract::query::Query;
use crate::service::{Caller, Changes, Result, Service, Which};
use manifestry_engine::model::DocumentKey;

const MOST_STEPS: usize = 20;

#[derive(Deserialize)]
pub struct Ends {
    #[serde(default)]
    from: String,
    #[serde(default)]
    to: String,
}

pub async fn show(
    request: HttpRequest,
    visitor: Visitor,
    service: Data<Service>,
    PathKey(key): PathKey,
    Query(ends): Query<Ends>,
    Query(wanted): Query<Wanted>,
) -> Result<View> {
    let standing = standing::of(&request, &visitor, &key).await?;
    let which =
        |end: &str| typed::given(&end.trim().trim_start_matches('#').to_lowercase()).map(path::which).transpose();
    let found =
        async { service.changes(&visitor, &key, which(&ends.to)?.unwrap_or(Which::Latest), which(&ends.from)?).await };
    let found = match found.await {
        Ok(found) => found,
        Err(error) => {
            let (status, notice) = parts::mistake(error)?;
            let content = html! { (chooser(&key, &ends.from, &ends.to)) (notice) };
            return Ok(document_view(&visitor, &standing, Tab::Changes, content).with_status(status));
        }
    };
    let from = found.from.as_ref().map_or(0, |record| record.number);
    let top = html! {
        (state::record(&standing, &found.to, |last| links::changes(&key, last)))
        (chooser(&key, &from.to_string(), &found.to.number.to_string()))
        (summary(&visitor, &found))
    };
    let here = Here::of(&request);
    let below = service.lay_out(&visitor, move || manifests(&found, &wanted, &here)).await?;
    Ok(document_view(&visitor, &standing, Tab::Changes, html! { (top) (below) }))
}

fn chooser(key: &DocumentKey, from: &str, to: &str) -> Markup {
    html! {
        form.compare action={ (links::document(key)) "/diff" } {
            label { "From record" input name="from" inputmode="numeric" value=(from); }
            label { "to record" input name="to" inputmode="numeric" value=(to); }
            button { "Compare" }
        }
    }
}

fn summary(caller: &Caller, Changes { start, to, steps, inputs, .. }: &Changes) -> Markup {
    let link = |number| html! { a href=(links::record(&to.key, number)) { "#" (number) } };
    let from = Some(*start).filter(|number| *number > 0);
    let count = to.number.abs_diff(*start) as usize;
    let only = steps.first().filter(|it| count == 1 && it.number == to.number);
    let earlier = steps.iter().skip(MOST_STEPS).map(|it| &it.attribution);
    let earlier = IndexMap::<_, _>::from_iter(earlier.map(|it| ((&it.actor, &it.claims.author), it)));
    html! {
        section.card.record {
            div {
                h2 {
                    @if let Some(from) = from { (link(from)) span.quiet { " → " } }
                    (link(to.number)) " "
                    @match only {
                        Some(step) => (history::message(&step.attribution)),
                        None if from > Some(to.number) => span.quiet { "Backwards, over " (parts::count(count, "record")) },
                        None => span.quiet { "Over " (parts::count(count, "record")) },
                    }
                }
                @if let Some(step) = only { (history::credit(&step.attribution, step.created_at)) } @else {
                    @for step in steps.iter().take(MOST_STEPS) {
                        div.step { span { (link(step.number)) " " (history::message(&step.attribution)) } (history::byline(&step.attribution, step.created_at)) }
                    }
                    @if count > MOST_STEPS {
                        div.byline {
                            "and " (count - MOST_STEPS) " more, by"
                            @for attribution in earlier.values() { span { (history::who(attribution)) } }
                            @if count > steps.len() { span { "and perhaps others" } }
                        }
                    }
                }
                (history::input_changes(caller, &to.key, inputs))
            }
            @if let Some(step) = only { div.actions { (history::whole_change(step)) } }
        }
    }
}

fn manifests(Changes { from, to, comparison, .. }: &Changes, wanted: &Wanted, here: &Here) -> Markup {
    let erased = from.as_ref().filter(|record| record.erased);
    let Some(diff) = comparison else {
        return html! { @if let Some(erased) = erased { p.notice.warn { "Record " (erased.number) " has been erased." } } };
    };
    let is_reordered = erased.is_none() && from.as_ref().is_some_and(|from| from.digest != to.digest);
    let lead = html! {
        @if let Some(erased) = erased {
            p.notice.warn {
                "Record " (erased.number) " has been erased, so "
                @match diff.from {
                    Some(intact) => { "the lines are compared with " a href=(links::record(&to.key, intact)) { "record " (intact) } "." }
                    None => "every object shows as new.",
                }
            }
        }
        (changes::labels(&diff.labels))
        (changes::upgrades(&diff.charts, &diff.unread))
        @if diff.manifests.objects.is_empty() {
            @if is_reordered {
                (parts::empty("Only the order differs", html! { "The objects and their values are the same, but are written in another order or spelling." }))
            } @else {
                (parts::empty(if diff.labels.is_empty() { "No differences" } else { "Only the labels differ" }, html! { "Both records have the same objects, with the same fields." }))
            }
        }
    };
    changes::manifests(&diff.manifests, lead, wanted, here)
}
