//! Render records.

use actix_web::HttpResponse;
use actix_web::http::header;
use actix_web::web::Data;
use serde::Deserialize;
use utoipa::IntoParams;

use crate::http::answer;
use crate::http::api::Api;
use crate::http::extract::path::PathKey;
use crate::http::extract::query::{At, FormatParameter, OneOwner, Query, Selection};
use crate::service::{Caller, Format, Page, Paging, RenderRecord, Result, Service, Which};
use manifestry_engine::model::Name;

pub fn register(api: &mut Api) {
    api.add(__path_list_current_records, list_current_records);
    api.add(__path_list_records, list_records);
    api.add(__path_get_record, get_record);
    api.add(__path_get_request, get_request);
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct OneNamespace {
    /// Only the applications of this namespace.
    #[param(value_type = Option<String>)]
    namespace: Option<Name>,
}

/// List what is live, or was at a time
///
/// The current record of every application that you can `read`, by namespace and name.
#[utoipa::path(
    get, path = "/v1/renders", tag = "Records",
    params(At, OneNamespace, OneOwner, Selection, Paging),
    responses((status = 200, description = "One record for each application", body = Page<RenderRecord>)),
)]
async fn list_current_records(
    caller: Caller,
    service: Data<Service>,
    Query(at): Query<At>,
    Query(only): Query<OneNamespace>,
    Query(OneOwner { owner }): Query<OneOwner>,
    Query(selection): Query<Selection>,
    Query(paging): Query<Paging>,
) -> Result<HttpResponse> {
    let page = service.current_records(
        &caller,
        at.at,
        only.namespace.as_ref(),
        (&selection.label_selector, owner.as_ref()),
        &paging,
    );
    answer::json(&service, &caller, page.await).await
}

/// List records
///
/// Newest first; with `at`, only the one that was current then. Records outlive a deletion. Needs `read`.
#[utoipa::path(
    get, path = "/v1/{renderable}/{name}/renders", tag = "Records",
    params(At, Paging),
    responses((status = 200, description = "The records", body = Page<RenderRecord>)),
)]
async fn list_records(
    caller: Caller,
    service: Data<Service>,
    PathKey(key): PathKey,
    Query(at): Query<At>,
    Query(paging): Query<Paging>,
) -> Result<HttpResponse> {
    answer::json(&service, &caller, service.records(&caller, &key, at.at, &paging).await).await
}

/// Get a record
///
/// `at` goes with `latest`, and gives the record that was current then. Needs `read`.
#[utoipa::path(
    get, path = "/v1/{renderable}/{name}/renders/{number}", tag = "Records",
    params(At),
    responses((status = 200, description = "The record", body = RenderRecord)),
)]
async fn get_record(
    caller: Caller,
    service: Data<Service>,
    (PathKey(key), which): (PathKey, Which),
) -> Result<HttpResponse> {
    answer::json(&service, &caller, service.record(&caller, &key, which).await).await
}

/// Get the request of a direct render
///
/// As YAML, the exact body that was sent, with its one-off values. Any of them may be a secret, so it needs `write`.
#[utoipa::path(
    get, path = "/v1/namespaces/{namespace}/components/{name}/renders/{number}/request", tag = "Records",
    params(At, FormatParameter),
    responses((status = 200, description = "The body"), (status = 410)),
)]
async fn get_request(
    caller: Caller,
    service: Data<Service>,
    (PathKey(key), which): (PathKey, Which),
    format: Format,
) -> Result<HttpResponse> {
    let body = service.request(&caller, &key, which, format).await?;
    let mut response = HttpResponse::Ok();
    response.insert_header((header::CACHE_CONTROL, answer::NO_STORE));
    Ok(response.content_type(answer::content_type(format)).body(body))
}
