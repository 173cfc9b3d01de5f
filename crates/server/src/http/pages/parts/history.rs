//! Who changed something, when and why, and which inputs that moved.

use actix_web::http::Uri;
use maud::{Markup, html};

use super::{clip, kind_names, more, time};
use crate::http::pages::links;
use crate::service::{Caller, InputChange};
use manifestry_engine::model::{Attribution, Claims, DocumentKey, Kind, Name, Permission, Record, Time};

const MOST_INPUTS: usize = 40;
const LONGEST_SUBJECT: usize = 160;
const SHORT_COMMIT: usize = 10;

/// The message, or what stands in its place.
pub fn message_text(claims: &Claims) -> Option<&str> {
    if claims.withheld { Some("(a change in a namespace that you cannot read)") } else { claims.message.as_deref() }
}

/// The first line of a message, and what follows it.
fn subject_and_body(attribution: &Attribution) -> Option<(&str, &str)> {
    let message = message_text(&attribution.claims).map(str::trim).filter(|message| !message.is_empty())?;
    let (subject, body) = message.split_once('\n').unwrap_or((message, ""));
    // A line too long for a heading is given whole below it.
    Some((subject.trim_end(), if subject.len() > LONGEST_SUBJECT { message } else { body.trim() }))
}

/// As much as fits a heading.
pub fn message(attribution: &Attribution) -> Markup {
    html! {
        @match subject_and_body(attribution) {
            Some((subject, _)) => span.message { (clip(subject, LONGEST_SUBJECT)) },
            None => span.quiet { "No message" },
        }
    }
}

/// What follows the heading: the rest of the message, and the byline.
pub fn credit(attribution: &Attribution, at: Time) -> Markup {
    let body = subject_and_body(attribution).map(|(_, body)| body).filter(|body| !body.is_empty());
    html! { @if let Some(body) = body { p.message.body { (body) } } (byline(attribution, at)) }
}

/// The token comes first, because it is the one fact here that the server checked.
pub fn byline(attribution: &Attribution, at: Time) -> Markup {
    html! { div.byline { span { (who(attribution)) } (time(at)) (source(attribution)) } }
}

/// Leads to all that the write did which made this record.
pub fn whole_change(record: &Record) -> Markup {
    html! {
        @if record.key.kind == Kind::Application {
            a.button href=(links::whole_change(record.seq)) title="What this write did to every application" { "Whole change" }
        }
    }
}

pub fn who(attribution: &Attribution) -> Markup {
    html! {
        a.actor href=(links::audit("actor", &attribution.actor)) { (attribution.actor) }
        (standing(attribution))
    }
}

/// What follows an actor's name: whether an issuer vouches for it, and the author, for whom nobody does.
pub fn standing(attribution: &Attribution) -> Markup {
    html! {
        @if let Some(issuer) = attribution.issuer() {
            " " span.tag.good title={ "The issuer " (issuer) " signed this name" } { "attested" }
        }
        @if let Some(author) = &attribution.claims.author {
            " for " span.author { (author) } " " span.quiet title="The writer says so; nothing checked it" { "(claimed)" }
        }
    }
}

pub fn source(attribution: &Attribution) -> Markup {
    html! {
        @if let Some(source) = &attribution.claims.source {
            @match web_address(source) {
                Some(address) => a.source href=(source) rel="noopener noreferrer nofollow" { (clip(address, 60)) },
                None if is_commit(source) => code.source title=(source) { (&source[..SHORT_COMMIT]) (source.trim_start_matches(is_hex)) },
                None => span.source { (source) },
            }
        }
    }
}

/// Whether it starts with the whole id of a commit, as `apply` sends it.
fn is_commit(source: &str) -> bool {
    matches!(source.len() - source.trim_start_matches(is_hex).len(), 40 | 64)
}

fn is_hex(character: char) -> bool {
    character.is_ascii_hexdigit()
}

/// What follows the scheme, if that is http or https. Any other could run a script or open a program.
pub(super) fn web_address(source: &str) -> Option<&str> {
    let (scheme, address) = source.split_once("://")?;
    let is_web = ["http", "https"].iter().any(|web| scheme.eq_ignore_ascii_case(web));
    (is_web && source.parse::<Uri>().is_ok()).then_some(address)
}

/// `home` is the document whose page this is.
pub fn input_changes(caller: &Caller, home: &DocumentKey, changes: &[InputChange]) -> Markup {
    html! {
        @if !changes.is_empty() {
            div.inputs {
                @for change in changes.iter().take(MOST_INPUTS) { (input_change(caller, home, change)) }
                (more(changes.len(), MOST_INPUTS))
            }
        }
    }
}

pub fn input_change(caller: &Caller, home: &DocumentKey, change: &InputChange) -> Markup {
    let InputChange { kind, namespace, name, from, to } = change;
    let state = match (from, to) {
        (Some(from), Some(to)) => format!("r{from} → r{to}"),
        (None, Some(to)) => format!("r{to}"),
        (Some(_), None) => "dropped".into(),
        (None, None) => String::new(),
    };
    input(caller, home, (kind, namespace.as_ref(), name), to.or(*from), &state)
}

/// One input of a record, as a link to its revision if it has one that the caller can read.
pub fn input(
    caller: &Caller,
    home: &DocumentKey,
    (kind, namespace, name): (&str, Option<&Name>, &str),
    revision: Option<u32>,
    state: &str,
) -> Markup {
    let key = kind.parse().ok().zip(name.parse().ok());
    let key = key.map(|(kind, name)| DocumentKey { kind, namespace: namespace.cloned(), name });
    let label = html! {
        span.quiet { (kind.parse().map_or("request body for", |kind| kind_names(kind).0)) } " "
        @if let Some(other) = namespace.filter(|it| home.namespace.as_ref() != Some(*it)) { (other) "/" }
        (name) " " span.state { (state) }
    };
    html! {
        @match key.filter(|key| caller.may_on(Permission::Read, key)).zip(revision) {
            Some((key, revision)) => a.input data-kind=(kind) title=(key) href=(links::revision(&key, revision)) { (label) },
            None => span.input data-kind=(kind) { (label) },
        }
    }
}
