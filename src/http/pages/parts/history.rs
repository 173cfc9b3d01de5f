//! Who changed something, when and why, and which inputs that moved.

use actix_web::http::Uri;
use maud::{Markup, html};

use super::{clip, kind_names, more, time};
use crate::http::pages::links;
use crate::model::{Attribution, DocumentKey, Hold, HoldReason, Name, Permission, Time};
use crate::service::{Caller, InputChange};

const MOST_INPUTS: usize = 40;

pub fn message(attribution: &Attribution) -> Markup {
    html! {
        @match attribution.claims.message.as_deref().filter(|message| !message.trim().is_empty()) {
            Some(message) => span.message { (message) },
            None => span.quiet { "No message" },
        }
    }
}

/// The token comes first, because it is the one fact here that the server checked.
pub fn byline(attribution: &Attribution, at: Time) -> Markup {
    html! { div.byline { span { (who(attribution)) } (time(at)) (source(attribution)) } }
}

pub fn who(attribution: &Attribution) -> Markup {
    html! {
        a.actor href=(links::audit("actor", &attribution.actor)) { (attribution.actor) }
        @if let Some(author) = &attribution.claims.author { " for " span.author { (author) } }
    }
}

pub fn source(attribution: &Attribution) -> Markup {
    html! {
        @if let Some(source) = &attribution.claims.source {
            @match web_address(source) {
                Some(address) => a.source href=(source) rel="noopener noreferrer nofollow" { (clip(address, 60)) },
                None => span.source { (source) },
            }
        }
    }
}

/// What follows the scheme, if that is http or https. Any other could run a script or open a program.
fn web_address(source: &str) -> Option<&str> {
    let (scheme, address) = source.split_once("://")?;
    let is_web = ["http", "https"].iter().any(|web| scheme.eq_ignore_ascii_case(web));
    (is_web && source.parse::<Uri>().is_ok()).then_some(address)
}

pub fn hold(key: &DocumentKey, hold: Option<&Hold>) -> Markup {
    html! {
        @if let Some(hold) = hold {
            p.notice.warn {
                strong { "Held" } " on the inputs of "
                a href=(links::record(key, hold.record)) { "record " (hold.record) }
                @match hold.reason {
                    HoldReason::Rollback => " by a rollback. ",
                    HoldReason::Force => " because a forced change would have broken it. ",
                }
                "Changes to its documents take effect when it is released"
                @if hold.secrets { "." } @else { "; sensitive sets stay current." }
            }
        }
    }
}

pub fn input_changes(caller: &Caller, changes: &[InputChange]) -> Markup {
    html! {
        @if !changes.is_empty() {
            div.inputs {
                @for InputChange { kind, namespace, name, from, to } in changes.iter().take(MOST_INPUTS) {
                    @let state = match (from, to) {
                        (Some(from), Some(to)) => format!("r{from} → r{to}"),
                        (None, Some(to)) => format!("r{to}"),
                        (Some(_), None) => "dropped".into(),
                        (None, None) => String::new(),
                    };
                    (input(caller, kind, namespace.as_ref(), name, to.or(*from), &state))
                }
                (more(changes.len(), MOST_INPUTS))
            }
        }
    }
}

/// One input of a record, as a link to its revision if it has one that the caller can read.
pub fn input(
    caller: &Caller,
    kind: &str,
    namespace: Option<&Name>,
    name: &str,
    revision: Option<u32>,
    state: &str,
) -> Markup {
    let key = kind.parse().ok().zip(name.parse().ok());
    let key = key.map(|(kind, name)| DocumentKey { kind, namespace: namespace.cloned(), name });
    let label = html! {
        span.quiet { (kind.parse().map_or("request body for", |kind| kind_names(kind).0)) } " " (name) " "
        span.state { (state) }
    };
    html! {
        @match key.filter(|key| caller.may_on(Permission::Read, key)).zip(revision) {
            Some((key, revision)) => a.input data-kind=(kind) title=(key) href=(links::revision(&key, revision)) { (label) },
            None => span.input data-kind=(kind) { (label) },
        }
    }
}
