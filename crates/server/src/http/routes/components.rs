//! What only components have: versions, and the files of a chart or kustomization.

use actix_web::HttpResponse;
use actix_web::web::{Data, Json, Path};
use serde::Deserialize;

use crate::http::api::Api;
use crate::http::extract::path::{PathKey, RevisionNumber};
use crate::service::{Caller, Page, Result, Service};
use manifestry_engine::model::Revision;

pub fn register(api: &mut Api) {
    api.add(__path_list_versions, list_versions);
    api.add(__path_get_chart_file, get_chart_file);
}

#[derive(Deserialize)]
struct File {
    path: String,
}

/// List a component's versions
///
/// The newest revision of each version that a pin can choose, highest first, in one page. Needs `read`.
#[utoipa::path(
    get, path = "/v1/namespaces/{namespace}/components/{name}/versions", tag = "Components",
    responses((status = 200, description = "The revisions, without their texts", body = Page<Revision>)),
)]
async fn list_versions(caller: Caller, service: Data<Service>, PathKey(key): PathKey) -> Result<Json<Page<Revision>>> {
    service.component_versions(&caller, &key).await.map(Json)
}

/// Get one file of a chart or kustomization
///
/// `read` gets `Chart.yaml`, `values.yaml`, `values.schema.json`, the README, the licence, `templates/` and `crds/`, of
/// subcharts too. Any other file of a chart may hold secrets, and needs `write`.
///
/// Of a kustomization, `read` gets YAML files with their secrets masked. A secret generator's files need `write`.
#[utoipa::path(
    get, path = "/v1/namespaces/{namespace}/components/{name}/revisions/{revision}/files/{path}", tag = "Components",
    responses((status = 200, description = "The file"), (status = 410)),
)]
async fn get_chart_file(
    caller: Caller,
    service: Data<Service>,
    (PathKey(key), RevisionNumber(number)): (PathKey, RevisionNumber),
    file: Path<File>,
) -> Result<HttpResponse> {
    let bytes = service.file(&caller, &key, number, &file.path).await?;
    // Never by its name, or a chart could bring a page that a browser runs.
    let media_type =
        if str::from_utf8(&bytes).is_ok() { "text/plain; charset=utf-8" } else { "application/octet-stream" };
    Ok(HttpResponse::Ok().content_type(media_type).body(bytes))
}
