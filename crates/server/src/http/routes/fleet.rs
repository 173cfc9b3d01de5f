//! Questions about the whole fleet, and about one application's past.

use actix_web::HttpResponse;
use actix_web::web::Data;
use serde::Deserialize;
use utoipa::IntoParams;

use crate::http::answer;
use crate::http::api::Api;
use crate::http::extract::path::PathKey;
use crate::http::extract::query::{At, Query, Selection};
use crate::service::{Caller, Error, FoundObject, History, ObjectFilter, Page, Paging, Result, Service, Which};

pub fn register(api: &mut Api) {
    api.add(__path_list_objects, list_objects);
    api.add(__path_get_history, get_history);
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct OneRecord {
    /// Only the record of this number.
    #[param(minimum = 1)]
    record: Option<u32>,
}

/// Search objects and images
///
/// The objects of every application that you can `read`: those that are current, or were at a time or within a span.
/// Images are found in every pod template, those inside custom objects too. A secret one is never matched or shown.
/// `labelSelector` is for the applications' labels.
#[utoipa::path(
    get, path = "/v1/objects", tag = "Records",
    params(ObjectFilter, Selection, Paging),
    responses((status = 200, description = "The objects, by application and record", body = Page<FoundObject>)),
)]
async fn list_objects(
    caller: Caller,
    service: Data<Service>,
    Query(filter): Query<ObjectFilter>,
    Query(selection): Query<Selection>,
    Query(paging): Query<Paging>,
) -> Result<HttpResponse> {
    answer::json(&service, &caller, service.objects(&caller, &filter, &selection.label_selector, &paging).await).await
}

/// Get an application's history
///
/// For each record: who made it, when and why, which inputs changed, and who has fetched it. If the application is
/// held, also what waits behind the hold. Needs `read`.
#[utoipa::path(
    get, path = "/v1/namespaces/{namespace}/applications/{name}/history", tag = "Records",
    params(OneRecord, At, Paging),
    responses((status = 200, description = "The history", body = History)),
)]
async fn get_history(
    caller: Caller,
    service: Data<Service>,
    PathKey(key): PathKey,
    Query(OneRecord { record }): Query<OneRecord>,
    Query(At { at }): Query<At>,
    Query(paging): Query<Paging>,
) -> Result<HttpResponse> {
    if record.is_some() && at.is_some() {
        return Err(Error::Malformed("give `record` or `at`, not both".into()));
    }
    let only = record.map(Which::Number).or(at.map(Which::At));
    answer::json(&service, &caller, service.history(&caller, &key, only, &paging).await).await
}
