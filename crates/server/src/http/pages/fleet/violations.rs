//! What the policies find fault with, in the whole fleet or for one of them.

use actix_web::web::Data;
use maud::{Markup, html};

use crate::http::extract::path::PathKey;
use crate::http::pages::layout::View;
use crate::http::pages::parts::heading::{Tab, document_view};
use crate::http::pages::parts::origin::{self, Places};
use crate::http::pages::parts::{self, manifests};
use crate::http::pages::{Visitor, links};
use crate::service::{Caller, Result, Service, Violation};

const MOST_ROWS: usize = 500;

pub async fn all(visitor: Visitor, service: Data<Service>) -> Result<View> {
    Ok(super::view("Violations", "/violations", table(&visitor, &service.violations(&visitor).await?)))
}

pub async fn of_policy(visitor: Visitor, service: Data<Service>, PathKey(key): PathKey) -> Result<View> {
    let standing = service.standing(&visitor, &key).await?;
    let mut violations = service.violations(&visitor).await?;
    violations.retain(|violation| violation.is_of(&key));
    Ok(document_view(&visitor, &standing, Tab::Violations, table(&visitor, &violations)))
}

fn table(caller: &Caller, violations: &[Violation]) -> Markup {
    html! {
        @if violations.is_empty() {
            (parts::empty("No violations", html! { "None is in the current record of an application that you can read." }))
        } @else {
            p.totals { (parts::count(violations.len(), "violation")) }
            div.card {
                table {
                    thead { tr { th { "Application" } th { "Object" } th { "Violation" } } }
                    tbody { @for violation in violations.iter().take(MOST_ROWS) { (row(caller, violation)) } }
                }
            }
            (parts::more(violations.len(), MOST_ROWS))
        }
    }
}

fn row(caller: &Caller, Violation { application, record, denied, diagnostic }: &Violation) -> Markup {
    html! {
        tr {
            td.tight {
                a.title href=(links::record(application, *record)) { (parts::name(application)) } " "
                @if *denied { span.tag.bad { "denied, and held" } } @else { span.tag.warn { "warned" } }
            }
            td {
                @if let Some(object) = &diagnostic.object { div { (manifests::object_name(object)) } }
                @if let Some(source) = &diagnostic.source { (origin::place(source, Places::Stored(caller))) }
            }
            td { (parts::sentence(&diagnostic.message)) }
        }
    }
}
