//! A document's revisions, newest first.

use actix_web::HttpRequest;
use actix_web::web::Data;
use maud::html;

use super::layout::View;
use super::links::{self, Here};
use super::parts::heading::{Tab, document_view};
use super::parts::{self, Position, history, state};
use super::{Visitor, standing};
use crate::http::extract::path::PathKey;
use crate::http::extract::query::Query;
use crate::service::{Paging, Result, Service};

pub async fn show(
    request: HttpRequest,
    visitor: Visitor,
    service: Data<Service>,
    PathKey(key): PathKey,
    Query(position): Query<Position>,
) -> Result<View> {
    let standing = standing::of(&request, &visitor, &key).await?;
    let revisions = service.revisions(&visitor, &key, &position.paging()).await?;
    let total = service.revisions(&visitor, &key, &Paging { limit: Some(1), cursor: None }).await?;
    let total = total.items.first().map(|newest| newest.revision as usize);
    let content = html! {
        ol.timeline {
            @for revision in &revisions.items {
                @let link = links::revision(&key, revision.revision);
                li.card.record {
                    div {
                        h2 {
                            a href=(link) { "r" (revision.revision) }
                            " " (parts::charts::version(revision)) " " (history::message(&revision.attribution))
                            " " (state::tag(&standing, revision))
                        }
                        (history::credit(&revision.attribution, revision.created_at))
                    }
                    div.actions {
                        (parts::digest(revision.shown_digest))
                        @if !revision.erased {
                            a.button href=(link) aria-label={ "Source of revision " (revision.revision) } { "Source" }
                        }
                    }
                }
            }
        }
        (parts::counted_pager(&Here::of(&request), revisions.next.as_deref(), revisions.items.len(), total))
    };
    Ok(document_view(&visitor, &standing, Tab::Revisions, content))
}
