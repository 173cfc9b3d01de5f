//! Questions about one record.

use actix_web::HttpResponse;
use actix_web::web::{Data, Json};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::http::answer;
use crate::http::api::Api;
use crate::http::extract::path::{self, PathKey};
use crate::http::extract::query::{At, Query};
use crate::service::{Caller, ExplainedRecord, FieldFilter, Page, Paging, RecordDiff, Replay, Result, Service, Which};
use manifestry_engine::model::Fetch;

pub fn register(api: &mut Api) {
    api.add(__path_diff_record, diff_record);
    api.add(__path_explain_record, explain_record);
    api.add(__path_replay_record, replay_record);
    api.add(__path_list_fetches, list_fetches);
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Against {
    /// The number of the record to compare with, `latest`, or 0 for none: the one before unless you say.
    #[param(pattern = "^([0-9]+|latest)$")]
    from: Option<String>,
    /// Compare with this other application, as `NAMESPACE/NAME` or `NAME`. `from` is then one of its records: its last
    /// unless you say.
    against: Option<String>,
}

/// Compare a record with another
///
/// The inputs, objects and fields that differ, and a unified diff. Secrets are masked, though a change of one shows.
/// Between two applications it shows only if you may `pull` both. Needs `read`.
#[utoipa::path(
    get, path = "/v1/{renderable}/{name}/renders/{number}/diff", tag = "Records",
    params(At, Against),
    responses((status = 200, description = "What differs", body = RecordDiff), (status = 410)),
)]
async fn diff_record(
    caller: Caller,
    service: Data<Service>,
    (PathKey(key), which): (PathKey, Which),
    Query(against): Query<Against>,
) -> Result<HttpResponse> {
    let from = against.from.as_deref().map(path::which).transpose()?;
    let comparison = match against.against {
        None => service.diff(&caller, &key, which, from).await,
        Some(other) => {
            let other = key.sibling(&other).map_err(path::malformed)?;
            service.diff_against(&caller, (&key, which), (&other, from), false).await
        }
    };
    answer::json(&service, &caller, comparison).await
}

/// Explain a record's fields
///
/// For each field: its value, the document, revision and line that set it, what it overrode, and any conversion.
/// All of them come in one page unless you give a `limit`. Secrets are masked. Needs `read`.
#[utoipa::path(
    get, path = "/v1/{renderable}/{name}/renders/{number}/explain", tag = "Records",
    params(At, FieldFilter, Paging),
    responses((status = 200, description = "The fields", body = ExplainedRecord), (status = 410), (status = 422)),
)]
async fn explain_record(
    caller: Caller,
    service: Data<Service>,
    (PathKey(key), which): (PathKey, Which),
    Query(filter): Query<FieldFilter>,
    Query(paging): Query<Paging>,
) -> Result<HttpResponse> {
    answer::json(&service, &caller, service.explain(&caller, &key, which, filter, &paging).await).await
}

/// Render a record's inputs again
///
/// Shows whether this version of Manifestry makes the same bytes of them. Stores nothing. Needs `read`.
#[utoipa::path(
    get, path = "/v1/{renderable}/{name}/renders/{number}/replay", tag = "Records",
    params(At),
    responses((status = 200, description = "Whether the bytes are the same, and if not, why", body = Replay), (status = 410)),
)]
async fn replay_record(
    caller: Caller,
    service: Data<Service>,
    (PathKey(key), which): (PathKey, Which),
) -> Result<HttpResponse> {
    answer::json(&service, &caller, service.replay(&caller, &key, which).await).await
}

/// List who fetched a record
///
/// When each token first fetched the record's manifests. This log is outside the hash chain. Needs `read`.
#[utoipa::path(
    get, path = "/v1/{renderable}/{name}/renders/{number}/fetches", tag = "Records",
    params(At, Paging),
    responses((status = 200, description = "The first fetch of each token", body = Page<Fetch>)),
)]
async fn list_fetches(
    caller: Caller,
    service: Data<Service>,
    (PathKey(key), which): (PathKey, Which),
    Query(paging): Query<Paging>,
) -> Result<Json<Page<Fetch>>> {
    service.fetches(&caller, &key, which, &paging).await.map(Json)
}
