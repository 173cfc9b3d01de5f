//! Webhooks.

use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, HttpResponse};

use crate::http::api::Api;
use crate::http::extract::body::Body;
use crate::http::extract::path::Named;
use crate::http::extract::query::{ClaimParameters, Query, write_options};
use crate::service::{Caller, NewWebhook, Page, Paging, Result, Service};
use manifestry_engine::model::Webhook;

pub fn register(api: &mut Api) {
    api.add(__path_list_webhooks, list_webhooks);
    api.add(__path_create_webhook, create_webhook);
    api.add(__path_delete_webhook, delete_webhook);
}

/// List webhooks
///
/// Each with what waits for it and its last failure, and without its secret. Needs `admin` on `*`.
#[utoipa::path(
    get, path = "/v1/webhooks", tag = "Webhooks",
    params(Paging),
    responses((status = 200, description = "The webhooks, by name", body = Page<Webhook>)),
)]
async fn list_webhooks(
    caller: Caller,
    service: Data<Service>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<Webhook>>> {
    service.webhooks(&caller, &paging).await.map(Json)
}

/// Make a webhook
///
/// From now on, each record of these namespaces whose manifests changed is announced to the URL, at least once. The
/// request is signed as Standard Webhooks asks, and with `X-Signature` for Flux. Needs `admin` on `*`.
#[utoipa::path(
    post, path = "/v1/webhooks", tag = "Webhooks",
    params(ClaimParameters),
    request_body(
        content = NewWebhook,
        example = json!({
            "name": "flux", "url": "https://flux.example/hook/0123abcd", "secret": "a long random text",
            "namespaces": ["production"],
        }),
    ),
    responses((status = 201, description = "The webhook", body = Webhook), (status = 409), (status = 422)),
)]
async fn create_webhook(
    caller: Caller,
    service: Data<Service>,
    request: HttpRequest,
    body: Body,
) -> Result<HttpResponse> {
    let options = write_options(&request, &[])?;
    Ok(HttpResponse::Created().json(service.create_webhook(&caller, body.settings(&caller).await?, options).await?))
}

/// Delete a webhook
///
/// What still waits for it is dropped. Needs `admin` on `*`.
#[utoipa::path(
    delete, path = "/v1/webhooks/{name}", tag = "Webhooks",
    params(ClaimParameters),
    responses((status = 204, description = "Deleted")),
)]
async fn delete_webhook(
    caller: Caller,
    service: Data<Service>,
    request: HttpRequest,
    Named(name): Named,
) -> Result<HttpResponse> {
    service.delete_webhook(&caller, name, write_options(&request, &[])?).await?;
    Ok(HttpResponse::NoContent().finish())
}
