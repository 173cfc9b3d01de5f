//! Holding and releasing an application, and rotating its generated values.

use actix_web::web::Data;
use actix_web::{HttpRequest, HttpResponse};

use crate::http::answer;
use crate::http::api::Api;
use crate::http::extract::body::Body;
use crate::http::extract::path::PathKey;
use crate::http::extract::query::{AcceptedHazards, ClaimParameters, DryRun, write_options};
use crate::service::{Caller, HeldRecord, Intervention, Result, Rollback, Rotate, Service};

pub fn register(api: &mut Api) {
    api.add(__path_roll_back, roll_back);
    api.add(__path_release, release);
    api.add(__path_rotate, rotate);
}

/// Roll an application back
///
/// Makes a new record from an earlier one's inputs, and holds the application there: later writes are stored, but
/// only those to its sensitive sets change its manifests until it is released. Needs `write`.
#[utoipa::path(
    post, path = "/v1/namespaces/{namespace}/applications/{name}/rollback", tag = "Holds",
    params(DryRun, AcceptedHazards, ClaimParameters),
    request_body(content = Rollback, example = json!({"to": 1})),
    responses((status = 200, description = "The new record", body = HeldRecord), (status = 409), (status = 410), (status = 422)),
)]
async fn roll_back(
    caller: Caller,
    service: Data<Service>,
    request: HttpRequest,
    PathKey(key): PathKey,
    body: Body,
) -> Result<HttpResponse> {
    let options = write_options(&request, &["dryRun", "accept"])?;
    let held = service.intervene(&caller, key, Intervention::RollBack(body.settings(&caller).await?), options).await;
    answer::json(&service, &caller, held).await
}

/// Release an application
///
/// Ends any hold, whether from a rollback or a forced write, and renders the current documents. If they do not
/// render, the hold stays. Needs `write`.
#[utoipa::path(
    delete, path = "/v1/namespaces/{namespace}/applications/{name}/rollback", tag = "Holds",
    params(DryRun, AcceptedHazards, ClaimParameters),
    responses((status = 200, description = "The record that is now current", body = HeldRecord), (status = 409), (status = 422)),
)]
async fn release(
    caller: Caller,
    service: Data<Service>,
    request: HttpRequest,
    PathKey(key): PathKey,
) -> Result<HttpResponse> {
    let released =
        service.intervene(&caller, key, Intervention::Release, write_options(&request, &["dryRun", "accept"])?).await;
    answer::json(&service, &caller, released).await
}

/// Rotate generated values
///
/// Makes anew the passwords, keys and certificates that the application's charts generated, and what was made from
/// them: all, or those of one object or field. Needs `write`.
#[utoipa::path(
    post, path = "/v1/namespaces/{namespace}/applications/{name}/rotate", tag = "Generated values",
    params(DryRun, AcceptedHazards, ClaimParameters),
    request_body(content = Rotate, example = json!({"object": "Secret/site", "path": "data.PASSWORD"})),
    responses((status = 200, description = "The new record", body = HeldRecord), (status = 409), (status = 422)),
)]
async fn rotate(
    caller: Caller,
    service: Data<Service>,
    request: HttpRequest,
    PathKey(key): PathKey,
    body: Body,
) -> Result<HttpResponse> {
    let (options, wanted) =
        (write_options(&request, &["dryRun", "accept"])?, body.optional_settings::<Rotate>(&caller).await?);
    answer::json(&service, &caller, service.intervene(&caller, key, wanted.try_into()?, options).await).await
}
