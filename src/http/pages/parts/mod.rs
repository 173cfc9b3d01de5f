//! What several pages show. The small things are here, and the larger have a file each.
//!
//! They turn values into markup and ask the service nothing, so none can show more than its page was given.

pub mod charts;
pub mod diagnostics;
pub mod heading;
pub mod history;
pub mod listing;
pub mod manifests;
pub mod origin;
pub mod unified;
pub mod yaml;

use std::borrow::Cow;

use maud::{Markup, html};
use serde::Deserialize;

use super::links::Here;
use crate::model::{Digest, Kind, Labels, Time};
use crate::service::Paging;

/// Where in a list a page starts.
#[derive(Deserialize)]
pub struct Position {
    cursor: Option<String>,
}

impl Position {
    pub fn paging(self) -> Paging {
        Paging { limit: Some(50), cursor: self.cursor }
    }
}

pub fn pager(here: &Here, next: Option<&str>) -> Markup {
    html! {
        @if next.is_some() || here.has("cursor") {
            nav.pager aria-label="Pages" {
                @if here.has("cursor") { a.button href=(here.with("cursor", None)) { "← First page" } }
                @if next.is_some() { a.button rel="next" href=(here.with("cursor", next)) { "Next page →" } }
            }
        }
    }
}

/// What one and several documents of a kind are called.
pub fn kind_names(kind: Kind) -> (&'static str, &'static str) {
    match kind {
        Kind::Application => ("application", "Applications"),
        Kind::Component => ("component", "Components"),
        Kind::ParameterSet => ("parameter set", "Parameter sets"),
        Kind::ConfigMap => ("ConfigMap", "ConfigMaps"),
        Kind::Crd => ("CRD", "CRDs"),
        Kind::Policy => ("policy", "Policies"),
        Kind::PolicyBinding => ("policy binding", "Policy bindings"),
        Kind::GeneratedValues => ("generated values", "Generated values"),
    }
}

pub fn time(time: Time) -> Markup {
    html! { time datetime=(time) { (time.timestamp().strftime("%-d %b %Y, %H:%M:%S UTC")) } }
}

pub fn short(digest: Digest) -> String {
    digest.to_string().chars().skip("sha256:".len()).take(12).collect()
}

pub fn digest(digest: Digest) -> Markup {
    html! { code.digest title=(digest) { (short(digest)) } }
}

pub fn labels(labels: &Labels) -> Markup {
    const MOST: usize = 12;
    html! {
        @for (label, value) in labels.iter().take(MOST) { span.tag { (clip(label, 80)) "=" (clip(value, 80)) } " " }
        (more(labels.len(), MOST))
    }
}

/// Owns up to what a list leaves out.
pub fn more(all: usize, shown: usize) -> Markup {
    html! { @if all > shown { span.more { "and " (all - shown) " more" } } }
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn clip(text: &str, bytes: usize) -> Cow<'_, str> {
    if text.len() <= bytes { text.into() } else { format!("{}…", &text[..text.floor_char_boundary(bytes)]).into() }
}

/// A message of the service or the engine, with what it has in backticks set as code.
pub fn sentence(message: &str) -> Markup {
    html! {
        span.sentence {
            @for (index, part) in clip(message, 2000).split('`').enumerate() {
                @if index % 2 == 1 { code { (part) } } @else { (part) }
            }
        }
    }
}

pub fn empty(title: &str, advice: Markup) -> Markup {
    html! { section.card.empty { h2 { (title) } p { (advice) } } }
}
