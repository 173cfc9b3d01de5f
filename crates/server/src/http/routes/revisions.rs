//! A document's history, and the applications that use it.

use actix_web::http::header;
use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, HttpResponse};
use serde::Serialize;
use utoipa::ToSchema;

use crate::http::answer;
use crate::http::api::Api;
use crate::http::extract::path::{PathKey, RevisionNumber};
use crate::http::extract::query::{ClaimParameters, DryRun, FormatParameter, Query, write_options};
use crate::service::{Caller, Dependent, Erasure, Format, Page, Paging, Result, Service};
use manifestry_engine::model::Revision;

pub fn register(api: &mut Api) {
    api.add(__path_list_revisions, list_revisions);
    api.add(__path_get_revision, get_revision);
    api.add(__path_erase_revision, erase_revision);
    api.add(__path_list_dependents, list_dependents);
}

#[derive(Serialize, ToSchema)]
struct UnfinishedErasure {
    detail: &'static str,
}

/// List revisions
///
/// Newest first. They outlive a deletion. Needs `read`.
#[utoipa::path(
    get, path = "/v1/{collection}/{name}/revisions",
    params(Paging),
    responses((status = 200, description = "The revisions, without their texts", body = Page<Revision>)),
)]
async fn list_revisions(
    caller: Caller,
    service: Data<Service>,
    PathKey(key): PathKey,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<Revision>>> {
    service.revisions(&caller, &key, &paging).await.map(Json)
}

/// Get a revision's text
///
/// Needs `read`, and `write` to see its secrets or to get an archive.
#[utoipa::path(
    get, path = "/v1/{collection}/{name}/revisions/{revision}",
    params(FormatParameter),
    responses(
        (status = 200, description = "The document", headers(("ETag" = String, description = "Its revision"))),
        (status = 304, description = "`If-None-Match` names this revision, which is asked for as YAML and holds no secret"),
        (status = 410),
    ),
)]
async fn get_revision(
    caller: Caller,
    service: Data<Service>,
    request: HttpRequest,
    (PathKey(key), RevisionNumber(number)): (PathKey, RevisionNumber),
    format: Format,
) -> Result<HttpResponse> {
    Ok(answer::document(&request, service.representation(&caller, &key, Some(number), format).await?, format))
}

/// Erase a leaked revision
///
/// Removes its text, and the manifests of the records made from it, for good. The events stay, so the chain
/// still verifies. A revision that is current, or in a current record, cannot be erased. Needs `admin`.
#[utoipa::path(
    delete, path = "/v1/{collection}/{name}/revisions/{revision}",
    params(DryRun, ClaimParameters),
    responses(
        (status = 204, description = "Erased"),
        (status = 202, description = "Erased, but in SQLite's files until another reader has finished", body = UnfinishedErasure),
        (status = 409),
        (status = 410),
    ),
)]
async fn erase_revision(
    caller: Caller,
    service: Data<Service>,
    request: HttpRequest,
    (PathKey(key), RevisionNumber(number)): (PathKey, RevisionNumber),
) -> Result<HttpResponse> {
    Ok(match service.erase(&caller, key, number, write_options(&request, &["dryRun"])?).await? {
        Erasure::Complete => HttpResponse::NoContent().finish(),
        Erasure::StillInFiles => HttpResponse::Accepted().insert_header((header::RETRY_AFTER, 5)).json(UnfinishedErasure {
            detail: "the revision is erased, but its bytes are still in the database's files, which something else is \
                     reading; they go when that has finished, and from then on this request answers 410",
        }),
    })
}

/// List the applications that use a document
///
/// With `write` you see them all; with `read`, those in namespaces that you can read.
#[utoipa::path(
    get, path = "/v1/{collection}/{name}/dependents",
    params(Paging),
    responses((status = 200, description = "The applications, by namespace and name", body = Page<Dependent>)),
)]
async fn list_dependents(
    caller: Caller,
    service: Data<Service>,
    PathKey(key): PathKey,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<Dependent>>> {
    service.dependents(&caller, &key, &paging).await.map(Json)
}
