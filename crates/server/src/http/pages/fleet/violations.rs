//! What the policies find fault with, in the whole fleet or for one of them.

use actix_web::HttpRequest;
use actix_web::http::StatusCode;
use actix_web::web::Data;
use maud::{Markup, html};
use serde::Deserialize;

use crate::http::extract::path::PathKey;
use crate::http::extract::query;
use crate::http::pages::Visitor;
use crate::http::pages::layout::View;
use crate::http::pages::links::{self, Here};
use crate::http::pages::parts::heading::{Tab, document_view};
use crate::http::pages::parts::origin::{self, Places};
use crate::http::pages::parts::{self, Position, clip, diagnostics, kind_names, manifests, state, typed};
use crate::service::{Caller, Consequence, Result, Service, Violation, Violations};
use manifestry_engine::model::{Diagnostic, DocumentKey, Kind, Name};

const MOST_IDLE: usize = 10;

#[derive(Deserialize, Default)]
#[serde(default)]
struct Filter {
    namespace: String,
}

pub async fn all(request: HttpRequest, visitor: Visitor, service: Data<Service>) -> Result<View> {
    let idle = service.idle_policies(&visitor).await?;
    let (status, list) = list(&request, &visitor, &service, None).await?;
    let content = html! {
        @if !idle.is_empty() {
            div.notice.warn {
                @for key in idle.iter().take(MOST_IDLE) {
                    p {
                        "The " (kind_names(key.kind).0) " " a href=(links::document(key)) { (key.name) }
                        " judges nothing, since " (state::lack(key.kind)) "."
                    }
                }
                (parts::more(idle.len(), MOST_IDLE))
            }
        }
        (list)
    };
    Ok(super::view("Violations", "/violations", content).with_status(status))
}

pub async fn of_policy(
    request: HttpRequest,
    visitor: Visitor,
    service: Data<Service>,
    PathKey(key): PathKey,
) -> Result<View> {
    let standing = service.standing(&visitor, &key).await?;
    // "No violations" would read as a clean bill of health.
    let (status, content) = if standing.is_idle {
        let advice = html! {
            "Apply a " code { "ValidatingAdmissionPolicyBinding" } " with " code { "policyName: " (key.name) } "."
        };
        (StatusCode::OK, parts::empty("Nothing is checked", advice))
    } else {
        list(&request, &visitor, &service, Some(&key.name)).await?
    };
    Ok(document_view(&visitor, &standing, Tab::Violations, content).with_status(status))
}

async fn list(
    request: &HttpRequest,
    caller: &Caller,
    service: &Service,
    policy: Option<&Name>,
) -> Result<(StatusCode, Markup)> {
    let (filter, position) = (query::parse::<Filter>(request)?, query::parse::<Position>(request)?);
    let answer = async {
        let namespace = typed::namespace(&filter.namespace)?;
        let Violations { page, total } =
            service.violations(caller, policy, namespace.as_ref(), &position.paging()).await?;
        let none = html! {
            "None is in the current record of an application that you can read"
            @if let Some(namespace) = &namespace { " in the namespace " code { (namespace) } } "."
        };
        Ok(html! {
            @if total == 0 { (parts::empty("No violations", none)) } @else {
                p.totals { (parts::count(total, "violation")) }
                div.card {
                    table.violations {
                        thead { tr { th { "Application" } th { "Violation" } th { "Field, and where its value was set" } } }
                        tbody { @for violation in &page.items { (row(caller, violation)) } }
                    }
                }
                (parts::counted_pager(&Here::of(request), page.next.as_deref(), page.items.len(), Some(total)))
            }
        })
    };
    let (status, answer) = answer.await.map(|it| (StatusCode::OK, it)).or_else(parts::mistake)?;
    let content = html! {
        form.filters.short role="search" action=(request.path()) {
            label { "Namespace" input name="namespace" value=(filter.namespace) autocapitalize="none"; }
            div.actions { button.primary { "Filter" } }
        }
        (answer)
    };
    Ok((status, content))
}

fn row(caller: &Caller, Violation { application, record, consequence, diagnostic }: &Violation) -> Markup {
    let Diagnostic { message, object, path, source, .. } = diagnostic;
    let policy = diagnostic.violated_policy().and_then(|name| name.parse().ok());
    let policy = policy.map(|name| DocumentKey { kind: Kind::Policy, namespace: None, name });
    html! {
        tr {
            td {
                a.title href=(links::record(application, *record)) { (parts::name(application)) }
                div {
                    @match consequence {
                        Consequence::Held => span.tag.bad { "denied, and held" },
                        Consequence::HistoryOnly => span.tag.bad { "denied, so history only" },
                        Consequence::Warned => span.tag.warn { "warned" },
                    }
                }
            }
            td {
                (parts::sentence(message))
                @if let Some(policy) = policy { div.byline { a href={ (links::document(&policy)) "/source" } { "Read the policy" } } }
            }
            td.cause {
                @if let Some(object) = object {
                    a.field href=(links::field(application, *record, object, path.as_deref().filter(|it| !it.is_empty()))) {
                        (manifests::object_name(object))
                        @if let Some(path) = path { " " code { (clip(path, 300)) } }
                    }
                }
                @if let Some(source) = source {
                    @match source.file.as_ref().filter(|_| source.is_in_repository()) {
                        // There is nothing to link to, so it takes the whole path to find the file.
                        Some(file) => code.quiet { (clip(file, 300)) ":" (source.line) },
                        None => div { (origin::place(source, Places::Stored(caller))) },
                    }
                    (diagnostics::excerpt(source))
                }
            }
        }
    }
}
