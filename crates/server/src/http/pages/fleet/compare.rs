//! How the current manifests of two applications differ.

use actix_web::HttpRequest;
use actix_web::http::StatusCode;
use actix_web::web::Data;
use maud::{Markup, html};
use serde::Deserialize;

use crate::http::extract::query::Query;
use crate::http::pages::Visitor;
use crate::http::pages::layout::View;
use crate::http::pages::links::{self, Here};
use crate::http::pages::parts::listing::Wanted;
use crate::http::pages::parts::{self, changes, typed};
use crate::service::{Error, Numbered, Result, Service, Standing, Which};
use manifestry_engine::model::{DocumentKey, Kind, Permission};

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Pair {
    from: String,
    to: String,
}

pub async fn show(
    request: HttpRequest,
    visitor: Visitor,
    service: Data<Service>,
    Query(pair): Query<Pair>,
    Query(wanted): Query<Wanted>,
) -> Result<View> {
    let answer = async {
        if pair.from.trim().is_empty() || pair.to.trim().is_empty() {
            let advice =
                html! { "Objects are paired even where their names differ, as between staging and production." };
            return Ok(parts::empty("Choose two applications", advice));
        }
        let ((from, old), (to, new)) = (application(&pair.from)?, application(&pair.to)?);
        let sides = [service.standing(&visitor, &from).await?, service.standing(&visitor, &to).await?];
        let numbers = [old.or(sides[0].record), new.or(sides[1].record)];
        let [old, new] = numbers.map(|number| number.map_or(Which::Latest, Which::Number));
        let diff = service.diff_against(&visitor, (&to, new), (&from, Some(old)), true).await?.manifests;
        let lead = html! {
            section.card.record { div { h2 { (side(&sides[0], numbers[0])) span.quiet { " → " } (side(&sides[1], numbers[1])) } } }
            @if [&from, &to].iter().any(|key| !visitor.may_on(Permission::Pull, key)) {
                p.notice { "Secrets are not compared, since that takes " code { "pull" } " on both." }
            }
            (changes::folded(&diff.folded))
            @if diff.objects.is_empty() {
                @let (title, but) = if diff.folded.is_empty() { ("No field differs", "") } else { ("Only the namespace differs", " otherwise") };
                (parts::empty(title, html! { "Both have the same objects and values" (but) ". Their order is not compared." }))
            }
        };
        let here = Here::of(&request);
        service.lay_out(&visitor, move || changes::manifests(&diff, lead, &wanted, &here)).await
    };
    let (status, answer) = answer.await.map(|it| (StatusCode::OK, it)).or_else(parts::mistake)?;
    let content = html! {
        form.filters action="/compare" {
            label { "From application" input name="from" value=(pair.from) placeholder="staging/shop" autocapitalize="none"; }
            label { "To application" input name="to" value=(pair.to) placeholder="production/shop" autocapitalize="none"; }
            div.actions { button.primary { "Compare" } }
        }
        (answer)
    };
    Ok(super::view("Compare applications", "/compare", content).with_status(status))
}

/// With the record, if the text names one.
fn application(text: &str) -> Result<(DocumentKey, Option<u32>)> {
    let (name, numbered) = typed::name_and_number(&text.to_lowercase());
    match (
        DocumentKey::from_text(&format!("{}/{name}", Kind::Application)).filter(|it| it.namespace.is_some()),
        numbered,
    ) {
        (Some(key), None) => Ok((key, None)),
        (Some(key), Some(Numbered::Record(number))) => Ok((key, Some(number))),
        _ => Err(Error::Malformed(format!(
            "{text:?} does not name an application; write `NAMESPACE/NAME`, or for an earlier record `NAMESPACE/NAME #3`"
        ))),
    }
}

fn side(standing: &Standing, record: Option<u32>) -> Markup {
    let key = standing.key();
    html! {
        a.title href=(links::document(key)) { (parts::name(key)) }
        @if let Some(number) = record { " " a href=(links::record(key, number)) { "#" (number) } }
        @if record != standing.record { " " span.tag { "superseded" } }
        @if standing.deleted { " " span.tag.bad { "deleted" } } @else if standing.hold.is_some() { " " (parts::state::held(standing.key())) }
    }
}
