//! What several pages show. The small things are here, and the larger have a file each.
//!
//! They turn values into markup and ask the service nothing, so none can show more than its page was given.

pub mod changes;
pub mod charts;
pub mod diagnostics;
pub mod heading;
pub mod history;
pub mod listing;
pub mod manifests;
pub mod markdown;
pub mod origin;
mod paging;
pub mod state;
pub mod typed;
pub mod unified;
pub mod yaml;

use std::borrow::Cow;

use actix_web::ResponseError;
use actix_web::http::StatusCode;
use maud::{Markup, html};

pub use self::paging::{Position, counted_pager, pager};
use super::links;
use crate::service::{Caller, Error};
use manifestry_engine::model::{Digest, DocumentKey, Kind, Labels, Permission, Prerendered, Time};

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

/// `namespace / name`
pub fn name(key: &DocumentKey) -> Markup {
    html! { @if let Some(namespace) = &key.namespace { span.quiet { (namespace) " / " } } (key.name) }
}

/// A reference, in which the last part of the name stands out from a long registry.
pub fn image(reference: &str) -> Markup {
    let reference = clip(reference, 300);
    let (path, name) = reference.split_at(reference.rfind('/').map_or(0, |slash| slash + 1));
    html! { code.image { span.quiet { (path) } (name) } }
}

/// Its name, as a link if the caller can read it.
pub fn application(caller: &Caller, key: &DocumentKey) -> Markup {
    html! {
        @if caller.may_on(Permission::Read, key) { a href=(links::document(key)) { (name(key)) } } @else { (name(key)) }
    }
}

/// What is wrong with what a form asked for, to be shown beside that form. Any other error stays one.
pub fn mistake(error: Error) -> Result<(StatusCode, Markup), Error> {
    match error {
        Error::Malformed(_) | Error::NotFound(_) | Error::Erased(_) | Error::Forbidden(_) => {
            Ok((error.status_code(), html! { p.notice.bad role="alert" { (sentence(&error.to_string())) } }))
        }
        other => Err(other),
    }
}

pub fn time(time: Time) -> Markup {
    html! { time datetime=(time) { (time.timestamp().strftime("%-d %b %Y, %H:%M:%S UTC")) } }
}

pub fn short(digest: Digest) -> String {
    digest.to_string().chars().skip("sha256:".len()).take(12).collect()
}

/// Nothing for one that is withheld.
pub fn digest(digest: Option<Digest>) -> Markup {
    html! { @if let Some(digest) = digest { code.digest title=(digest) { (short(digest)) } } }
}

/// Without those of a repository's lineage, which its own pages show.
pub fn labels(labels: &Labels) -> Markup {
    const MOST: usize = 12;
    let labels = Vec::from_iter(labels.iter().filter(|(label, _)| !Prerendered::LINEAGE.contains(&label.as_str())));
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
