//! The operations that answer with a record's manifests.

use actix_web::http::header;
use actix_web::web::Data;
use actix_web::{HttpRequest, HttpResponse, HttpResponseBuilder};

use crate::http::answer;
use crate::http::api::{Api, record_url};
use crate::http::extract::body::Body;
use crate::http::extract::path::PathKey;
use crate::http::extract::query::{AcceptedHazards, At, ClaimParameters, FormatParameter, Query, write_options};
use crate::service::{Caller, Format, Pull, Result, Service, Which};
use manifestry_engine::model::DocumentKey;

pub fn register(api: &mut Api) {
    api.add(__path_get_manifests, get_manifests);
    api.add(__path_render, render);
    api.add(__path_get_record_manifests, get_record_manifests);
}

/// Get an application's current manifests
///
/// This is the URL to poll. While the current record is history only, it answers with the last deliverable one, or
/// with 409 if there is none. Needs `pull`.
#[utoipa::path(
    get, path = "/v1/namespaces/{namespace}/applications/{name}/manifests", tag = "Manifests",
    params(At, FormatParameter, ("If-None-Match" = Option<String>, Header, nullable = false, description = "An `ETag` that you have")),
    responses(
        (status = 200, description = "The manifests", headers(
            ("ETag" = String, description = "From the record's digest"),
            ("Content-Location" = String, description = "Where these bytes stay, under their record's number"),
        )),
        (status = 304, description = "They are the ones that you have"),
        (status = 409), (status = 410),
    ),
)]
async fn get_manifests(
    caller: Caller,
    service: Data<Service>,
    request: HttpRequest,
    PathKey(key): PathKey,
    Query(At { at }): Query<At>,
    format: Format,
) -> Result<HttpResponse> {
    let pull = match at {
        None => service.pull_current(&caller, &key).await?,
        Some(time) => service.pull_at(&caller, &key, time).await?,
    };
    unless_known(&service, &caller, &request, &key, &pull, format).await
}

/// Get a record's manifests
///
/// As YAML, these are the very bytes that the record's digest is of. This reads the history, so it also answers
/// for a record that is history only: never let a cluster poll it. Needs `pull`.
#[utoipa::path(
    get, path = "/v1/{renderable}/{name}/renders/{number}/manifests", tag = "Manifests",
    params(At, FormatParameter),
    responses(
        (status = 200, description = "The manifests", headers(("ETag" = String, description = "From the record's digest"))),
        (status = 304, description = "They are the ones that `If-None-Match` names"),
        (status = 410),
    ),
)]
async fn get_record_manifests(
    caller: Caller,
    service: Data<Service>,
    request: HttpRequest,
    (PathKey(key), which): (PathKey, Which),
    format: Format,
) -> Result<HttpResponse> {
    let pull = service.pull(&caller, &key, which).await?;
    unless_known(&service, &caller, &request, &key, &pull, format).await
}

/// Render now
///
/// Renders, records the render, and answers with the manifests. If inputs and bytes are those of the last record,
/// that record is the answer. An application takes no body. For a component the body is one entry of an application's
/// `components` without its `componentName`, and may be empty. It may also have a `targetNamespace`.
/// Needs `write`.
#[utoipa::path(
    post, path = "/v1/{renderable}/{name}/render", tag = "Manifests",
    params(FormatParameter, AcceptedHazards, ClaimParameters),
    responses(
        (status = 200, description = "The manifests", headers(("Location" = String, description = "The record"))),
        (status = 409), (status = 422),
    ),
)]
async fn render(
    caller: Caller,
    service: Data<Service>,
    request: HttpRequest,
    PathKey(key): PathKey,
    format: Format,
    body: Body,
) -> Result<HttpResponse> {
    let options = write_options(&request, &["format", "accept"])?;
    let pull = service.render(&caller, key.clone(), body.documents().await?, options).await?;
    let mut response = answer::tagged(HttpResponse::Ok(), &tag(&pull, format));
    response.insert_header((header::LOCATION, record_url(&key, pull.number())));
    with_manifests(response, &service, &caller, &pull, format).await
}

async fn unless_known(
    service: &Service,
    caller: &Caller,
    request: &HttpRequest,
    key: &DocumentKey,
    pull: &Pull,
    format: Format,
) -> Result<HttpResponse> {
    let tag = tag(pull, format);
    let known = answer::is_known(request, &tag);
    let mut response = answer::tagged(if known { HttpResponse::NotModified() } else { HttpResponse::Ok() }, &tag);
    response.insert_header((header::CONTENT_LOCATION, record_url(key, pull.number()) + "/manifests"));
    if known { Ok(response.finish()) } else { with_manifests(response, service, caller, pull, format).await }
}

async fn with_manifests(
    mut response: HttpResponseBuilder,
    service: &Service,
    caller: &Caller,
    pull: &Pull,
    format: Format,
) -> Result<HttpResponse> {
    Ok(response.content_type(answer::content_type(format)).body(service.manifests(caller, pull, format).await?))
}

fn tag(pull: &Pull, format: Format) -> String {
    match format {
        Format::Yaml => pull.digest().to_string(),
        Format::Json => format!("{}+json", pull.digest()),
    }
}
