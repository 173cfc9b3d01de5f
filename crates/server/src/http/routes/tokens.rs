//! Tokens.

use actix_web::http::header::{CacheControl, CacheDirective};
use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, HttpResponse};

use crate::http::api::Api;
use crate::http::extract::body::Body;
use crate::http::extract::path::Named;
use crate::http::extract::query::{ClaimParameters, Query, write_options};
use crate::service::{Caller, IssuedToken, NewToken, Page, Paging, Result, Service};
use manifestry_engine::model::Token;

pub fn register(api: &mut Api) {
    api.add(__path_list_tokens, list_tokens);
    api.add(__path_create_token, create_token);
    api.add(__path_revoke_token, revoke_token);
}

/// List tokens
///
/// Those that have not been revoked, without their secrets. Needs `admin` on `*`.
#[utoipa::path(
    get, path = "/v1/tokens", tag = "Tokens",
    params(Paging),
    responses((status = 200, description = "The tokens, by name", body = Page<Token>)),
)]
async fn list_tokens(
    caller: Caller,
    service: Data<Service>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<Token>>> {
    service.tokens(&caller, &paging).await.map(Json)
}

/// Make a token
///
/// **From the first token on, every request needs one, for good**, so keep the answer. Without
/// `MANIFESTRY_ADMIN_TOKEN`, the first must have `admin` on `*`. Needs `admin` on `*`.
#[utoipa::path(
    post, path = "/v1/tokens", tag = "Tokens",
    params(ClaimParameters),
    request_body(
        content = NewToken,
        example = json!({"name": "operator", "grants": [{"namespaces": ["*"], "permissions": ["admin"]}]}),
    ),
    responses((status = 201, description = "The token, with its secret", body = IssuedToken), (status = 409), (status = 422)),
)]
async fn create_token(
    caller: Caller,
    service: Data<Service>,
    request: HttpRequest,
    body: Body,
) -> Result<HttpResponse> {
    let options = write_options(&request, &[])?;
    let token = service.create_token(&caller, body.settings(&caller).await?, options).await?;
    Ok(HttpResponse::Created().insert_header(CacheControl(vec![CacheDirective::NoStore])).json(token))
}

/// Revoke a token
///
/// It stops working at once, on every server. Needs `admin` on `*`.
#[utoipa::path(
    delete, path = "/v1/tokens/{name}", tag = "Tokens",
    params(ClaimParameters),
    responses((status = 204, description = "Revoked")),
)]
async fn revoke_token(
    caller: Caller,
    service: Data<Service>,
    request: HttpRequest,
    Named(name): Named,
) -> Result<HttpResponse> {
    service.revoke_token(&caller, name, write_options(&request, &[])?).await?;
    Ok(HttpResponse::NoContent().finish())
}
