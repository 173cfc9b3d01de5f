//! The audit log, newest first, with filters.

use actix_web::http::StatusCode;
use actix_web::web::Data;
use actix_web::{HttpRequest, HttpResponse};
use maud::{Markup, html};
use serde::Deserialize;

use super::Visitor;
use super::layout::{Section, View};
use super::links;
use super::parts::typed::{self, Period, Readings, given};
use super::parts::{self, history, kind_names};
use crate::http::extract::query::Query;
use crate::service::{Caller, Error, EventFilter, FoundEvents, Numbered, Order, Page, Paging, Result, Service};
use manifestry_engine::model::{Attested, DocumentKey, Event, Kind};

/// As a form sends them: a field that was left blank is there, and empty.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Filters {
    namespace: String,
    subject: String,
    actor: String,
    since: String,
    until: String,
}

impl Filters {
    fn parse(&self, order: Order) -> Result<(EventFilter, Option<Numbered>)> {
        let (subject, numbered) = typed::name_and_number(&self.subject);
        let filter = EventFilter {
            namespace: typed::namespace(&self.namespace)?,
            subject: given(&subject).map(as_stored),
            actor: given(&self.actor).map(String::from),
            since: Period::parse(&self.since)?.map(|period| period.start),
            until: Period::parse(&self.until)?.map(|period| period.end),
            order: Some(order),
        };
        Ok((filter, numbered))
    }

    /// The address of the log with these filters and one more parameter.
    fn and(&self, parameter: &str, value: &str) -> String {
        let Filters { namespace, subject, actor, since, until } = self;
        let all =
            [("namespace", namespace), ("subject", subject), ("actor", actor), ("since", since), ("until", until)];
        let kept = all.into_iter().filter_map(|(name, text)| Some((name, given(text).filter(|_| name != parameter)?)));
        let mut query = form_urlencoded::Serializer::new(String::new());
        format!("/audit?{}", query.extend_pairs(kept).append_pair(parameter, value).finish())
    }
}

/// Undoes [`subject`]: `application shop/checkout` is stored as `ApplicationConfiguration/shop/checkout`.
fn as_stored(text: &str) -> String {
    let Some((words, name)) = text.rsplit_once(' ') else { return text.into() };
    let kind = Kind::stored().find(|kind| kind_names(*kind).0.eq_ignore_ascii_case(words));
    kind.map_or_else(|| text.replace(' ', "/"), |kind| format!("{kind}/{}", name.to_lowercase()))
}

fn readings(filter: &EventFilter, numbered: Option<Numbered>, found: &FoundEvents) -> Readings {
    let mut readings = Readings::default();
    readings.add("the namespace", filter.namespace.as_ref());
    readings
        .add(if found.subject_is_part { "a subject that contains" } else { "the subject" }, filter.subject.as_ref());
    readings.add_number(numbered);
    readings.add(if found.actor_is_part { "an actor that contains" } else { "the actor" }, filter.actor.as_ref());
    readings.add_span("a time", filter.since, filter.until);
    readings
}

/// The event that a page starts beside.
#[derive(Deserialize)]
pub struct Position {
    cursor: Option<String>,
    after: Option<String>,
}

pub async fn show(
    request: HttpRequest,
    visitor: Visitor,
    service: Data<Service>,
    Query(filters): Query<Filters>,
    Query(position): Query<Position>,
) -> Result<HttpResponse> {
    let head = service.checkpoint(&visitor)?;
    let (status, events) = match events(&visitor, &service, &filters, position).await {
        Ok(events) => (StatusCode::OK, events),
        // The form stays, with what was typed into it.
        Err(Error::Malformed(fault)) => {
            (StatusCode::BAD_REQUEST, html! { p.notice.bad role="alert" { (parts::sentence(&fault)) } })
        }
        Err(error) => return Err(error),
    };
    let content = html! {
        header.heading.split {
            h1 { "Audit log" }
            @if head.seq > 0 { p.quiet { "Checkpoint " code.digest { (head.seq) ":" (head.hash) } } }
        }
        (form(&filters))
        (events)
    };
    Ok(View::new("Audit log", Some(Section::Audit), content).respond(&request, status))
}

async fn events(caller: &Caller, service: &Service, filters: &Filters, position: Position) -> Result<Markup> {
    let order = if position.after.is_some() { Order::Asc } else { Order::Desc };
    let paging = Paging { limit: Some(50), cursor: position.after.or(position.cursor) };
    let (filter, numbered) = filters.parse(order)?;
    let found = service.search_events(caller, filter.clone(), numbered, &paging).await?;
    let (readings, Page { mut items, next }) = (readings(&filter, numbered, &found), found.page);
    let (has_newer, has_older) = match order {
        Order::Asc => (next.is_some(), paging.cursor.is_some()),
        Order::Desc => (paging.cursor.is_some(), next.is_some()),
    };
    items.sort_by_key(|item| std::cmp::Reverse(item.seq));
    let beside = |parameter, item: &Event| filters.and(parameter, &item.seq.to_string());
    let newer = items.first().filter(|_| has_newer).map(|first| beside("after", first));
    let older = items.last().filter(|_| has_older).map(|last| beside("cursor", last));
    Ok(html! {
        @if items.is_empty() {
            (readings.no_match("event", html! {}))
        } @else {
            div.card {
                table {
                    thead { tr { th { "Event" } th { "Subject" } th { "Who and why" } th { "When" } } }
                    tbody { @for item in &items { (row(item, filters)) } }
                }
            }
        }
        @if newer.is_some() || older.is_some() {
            nav.pager aria-label="Pages" {
                @if let Some(newer) = newer { a.button rel="prev" href=(newer) { "← Newer" } }
                @if let Some(older) = older { a.button rel="next" href=(older) { "Older →" } }
            }
        }
    })
}

fn form(filters: &Filters) -> Markup {
    html! {
        form.filters action="/audit" {
            label { "Namespace" input name="namespace" value=(filters.namespace) autocapitalize="none"; }
            label {
                "Subject" input name="subject" value=(filters.subject) placeholder="Part of a name" autocapitalize="none";
            }
            label { "Actor" input name="actor" value=(filters.actor) placeholder="Part of a name" autocapitalize="none"; }
            label { "Since (UTC)" input name="since" value=(filters.since) placeholder="2026-03-17"; }
            label { "Until (UTC)" input name="until" value=(filters.until) placeholder="2026-03-17 09:30"; }
            div.actions { button.primary { "Filter" } a.button href="/audit" { "Clear" } }
        }
    }
}

fn row(event: &Event, filters: &Filters) -> Markup {
    let (actor, claims) = (&event.attribution.actor, &event.attribution.claims);
    html! {
        tr {
            td.tight { span.seq title=(event.hash) { (event.seq) } (action(event)) }
            td {
                a.title href=(filters.and("subject", &event.subject)) title={ "Only the events of " (event.subject) } {
                    (subject(&event.subject))
                }
                " " (numbered(event))
                @if let Some(owner) = &event.owner { " " span.quiet { "now belongs to" } " " (owner) }
            }
            td {
                (message(history::message_text(claims).unwrap_or_default()))
                div.byline {
                    span {
                        a.actor href=(filters.and("actor", actor)) title={ "Only the events of " (actor) } { (actor) }
                        (history::standing(&event.attribution))
                    }
                    (history::source(&event.attribution))
                }
                @if let Some(it) = &event.attested { (attested(it)) }
            }
            td.tight.quiet { (parts::time(event.at)) }
        }
    }
}

fn attested(Attested { issuer, subject, commit, run, user }: &Attested) -> Markup {
    let facts =
        [("subject", Some(subject)), ("commit", commit.as_ref()), ("run", run.as_ref()), ("started by", user.as_ref())];
    html! {
        details.attested.quiet {
            summary { "What " (issuer) " attests" }
            @for (name, fact) in facts { @if let Some(fact) = fact { div { (name) " " code { (fact) } } } }
        }
    }
}

/// Every event of a write repeats its message, so all but the first line is folded.
fn message(message: &str) -> Markup {
    html! {
        @match message.trim().split_once('\n') {
            Some((first, rest)) => details { summary { span.message { (first) } } p.message.quiet { (rest.trim()) } },
            None => span.message { (message.trim()) },
        }
    }
}

pub fn subject(subject: &str) -> Markup {
    html! {
        @if let Some(key) = DocumentKey::from_text(subject) {
            span.quiet { (kind_names(key.kind).0) " " @if let Some(namespace) = &key.namespace { (namespace) " / " } }
            (key.name)
        } @else if let Some((setting, name)) = subject.split_once('/') {
            span.quiet { (setting.to_lowercase()) " " } (name)
        } @else {
            (subject)
        }
    }
}

pub fn action(event: &Event) -> Markup {
    if let Some(hazard) = event.action.strip_prefix("application.accepted.") {
        return html! { span.tag.bad title=(event.action) { "Accepted " (hazard) } };
    }
    let (words, tone) = match event.action.as_str() {
        "document.created" | "token.created" | "webhook.created" => ("Created", "good"),
        "document.updated" | "identity.changed" => ("Changed", "plain"),
        "document.deleted" | "webhook.deleted" | "identity.removed" => ("Deleted", "bad"),
        "document.owned" => ("Owner set", "plain"),
        "document.disowned" => ("Owner removed", "warn"),
        "record.created" => ("Rendered", "good"),
        "revision.erased" => ("Text erased", "bad"),
        "record.erased" => ("Manifests erased", "bad"),
        "application.rolled-back" => ("Rolled back", "warn"),
        "application.held" => ("Held", "warn"),
        "application.released" => ("Hold released", "good"),
        "version.chosen" => ("Version made current", "plain"),
        "version.withdrawn" => ("Version withdrawn", "bad"),
        "token.revoked" => ("Revoked", "bad"),
        "clock.set-back" => ("Set back", "warn"),
        // During an upgrade, a newer server may write what this one does not know.
        other => (other, "plain"),
    };
    html! { span.tag.(tone) title=(event.action) { (words) } }
}

/// A link to the revision or record that the event is about.
pub fn numbered(event: &Event) -> Markup {
    let Some((key, number)) = DocumentKey::from_text(&event.subject).zip(event.number) else { return html! {} };
    html! {
        @if event.action.starts_with("record.") || event.action.starts_with("application.") {
            a href=(links::record(&key, number)) { "#" (number) }
        } @else {
            a href=(links::revision(&key, number)) { "r" (number) }
        }
    }
}
