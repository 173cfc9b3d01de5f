//! The applications that use a document, instance by instance.

use actix_web::HttpRequest;
use actix_web::web::Data;
use maud::{Markup, html};

use super::layout::View;
use super::links::{self, Here};
use super::parts::heading::{Tab, document_view};
use super::parts::{self, Position, clip};
use super::{Visitor, standing};
use crate::http::extract::path::PathKey;
use crate::http::extract::query::Query;
use crate::service::{Caller, Result, Service, Usage, Use, User};
use manifestry_engine::model::{DocumentKey, Permission};

const MOST_INSTANCES: usize = 50;

pub async fn show(
    request: HttpRequest,
    visitor: Visitor,
    service: Data<Service>,
    PathKey(key): PathKey,
    Query(position): Query<Position>,
) -> Result<View> {
    let standing = standing::of(&request, &visitor, &key).await?;
    let Usage { users, total } = service.usage(&visitor, &key, &position.paging()).await?;
    let content = html! {
        (table(&visitor, &key, &users.items))
        (parts::counted_pager(&Here::of(&request), users.next.as_deref(), users.items.len(), Some(total)))
    };
    Ok(document_view(&visitor, &standing, Tab::Dependents, content))
}

pub fn table(caller: &Caller, key: &DocumentKey, users: &[User]) -> Markup {
    if users.is_empty() {
        return parts::empty("No dependents", html! { "No application that you can see uses it." });
    }
    html! {
        div.card {
            table {
                thead { tr { th { "Application" } th { "Uses" } } }
                tbody { @for user in users { (row(caller, key, user)) } }
            }
        }
    }
}

fn row(caller: &Caller, key: &DocumentKey, User { application, held, uses }: &User) -> Markup {
    let is_readable = caller.may_on(Permission::Read, application);
    let hold = if is_readable {
        parts::state::held(application)
    } else {
        html! { span.tag.warn { "held" } }
    };
    html! {
        tr {
            td {
                @if is_readable {
                    a.title href=(links::document(application)) { (parts::name(application)) }
                } @else {
                    (parts::name(application))
                }
            }
            td {
                @for Use { instance, asked, input } in uses.iter().take(MOST_INSTANCES) {
                    div.use {
                        @if let Some(revision) = input.revision {
                            a href=(links::revision(key, revision)) {
                                @if let Some(version) = input.provides().version { (version) ", " } "r" (revision)
                            }
                        }
                        @if let Some(asked) = asked { " " span.tag { "asks for " (clip(asked, 80)) } }
                        @else if input.pinned { " " span.tag { "pinned" } }
                        @else if !held { " " span.tag.good { "follows" } }
                        @if *held { " " (hold) }
                        @if let Some(instance) = instance.as_ref().filter(|_| uses.len() > 1) {
                            span.quiet { " as " } code { (clip(instance, 200)) }
                        }
                    }
                }
                (parts::more(uses.len(), MOST_INSTANCES))
                @if uses.is_empty() { (hold) span.quiet { " It will use this once it is released." } }
            }
        }
    }
}
