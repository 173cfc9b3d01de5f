//! The pulling half of the OCI distribution API. Its errors get their form in `error_formats`.

use actix_web::http::{Method, header};
use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, HttpResponse};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::{IntoParams, ToSchema};

use crate::http::answer;
use crate::http::api::Api;
use crate::http::extract::path::segment;
use crate::http::extract::query::Query;
use crate::service::{Caller, Error, MANIFEST_TYPE, RegistryContent, Result, Service};
use manifestry_engine::model::{Digest, DocumentKey, Kind, Name};

pub const ROOT: &str = "/v2/";
const INDEX_TYPE: &str = "application/vnd.oci.image.index.v1+json";

pub fn register(api: &mut Api) {
    api.add(__path_check_registry, check_registry);
    api.add(__path_list_tags, list_tags);
    api.add(__path_get_artifact_manifest, get_artifact_manifest);
    api.add(__path_get_artifact_blob, get_artifact_blob);
    api.add(__path_list_referrers, list_referrers);
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct TagPaging {
    /// How many tags to give; by default, all.
    n: Option<usize>,
    /// Give only the tags after this one.
    last: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct TagList {
    name: String,
    tags: Vec<String>,
}

/// Is this a registry?
///
/// OCI clients ask this first, and learn from a 401 to send their password. Any token will do.
#[utoipa::path(get, path = "/v2/", tag = "OCI registry", responses((status = 200, description = "It is", body = Object)))]
async fn check_registry(_: Caller) -> Json<Value> {
    Json(json!({}))
}

/// List an application's tags
///
/// `N.0.0` for each record that has not been erased, and `latest` unless the application is deleted. Needs `pull`.
#[utoipa::path(
    get, path = "/v2/{namespace}/{application}/tags/list", tag = "OCI registry",
    params(TagPaging),
    responses((
        status = 200, description = "The tags, in lexical order", body = TagList,
        headers(("Link" = String, description = "The next page, if there is one")),
    )),
)]
async fn list_tags(
    caller: Caller,
    service: Data<Service>,
    request: HttpRequest,
    Query(TagPaging { n, last }): Query<TagPaging>,
) -> Result<HttpResponse> {
    let mut tags = service.tags(&caller, &application(&request)?).await?;
    let name = format!("{}/{}", segment(&request, "namespace"), segment(&request, "application"));
    tags.retain(|tag| Some(tag) > last.as_ref());
    let mut response = HttpResponse::Ok();
    if let Some(n) = n.filter(|n| *n < tags.len()) {
        tags.truncate(n);
        if let Some(last) = tags.last() {
            response
                .insert_header((header::LINK, format!(r#"<{ROOT}{name}/tags/list?n={n}&last={last}>; rel="next""#)));
        }
    }
    Ok(response.json(TagList { name, tags }))
}

/// Get an artifact's manifest
///
/// A `GET` counts as a fetch of the record, and a `HEAD` does not. If the server has a signing key, the tags
/// `sha256-HEX.sig` and `sha256-HEX.att` have the signature and the provenance of the artifact with that digest. Needs `pull`.
#[utoipa::path(
    get, path = "/v2/{namespace}/{application}/manifests/{reference}", tag = "OCI registry",
    responses(
        (
            status = 200, description = "An OCI image manifest with one layer",
            body = Object, content_type = "application/vnd.oci.image.manifest.v1+json",
            headers(("Docker-Content-Digest" = String, description = "The manifest's digest")),
        ),
        (status = 304, description = "It is the one that `If-None-Match` names"),
        (status = 410),
    ),
)]
async fn get_artifact_manifest(caller: Caller, service: Data<Service>, request: HttpRequest) -> Result<HttpResponse> {
    let (reference, is_fetch) = (segment(&request, "reference"), request.method() == Method::GET);
    let manifest = service.artifact_manifest(&caller, &application(&request)?, reference, is_fetch).await?;
    Ok(serve(&request, manifest, MANIFEST_TYPE))
}

/// Get an artifact's layer or config
///
/// The layer is a gzipped tar that holds `manifests.yaml`. The example is the config, `{}`. Needs `pull`.
#[utoipa::path(
    get, path = "/v2/{namespace}/{application}/blobs/{digest}", tag = "OCI registry",
    responses(
        (
            status = 200, description = "The blob", content_type = "application/octet-stream",
            headers(("Docker-Content-Digest" = String, description = "The blob's digest")),
        ),
        (status = 304, description = "It is the one that `If-None-Match` names"),
    ),
)]
async fn get_artifact_blob(caller: Caller, service: Data<Service>, request: HttpRequest) -> Result<HttpResponse> {
    let blob = service.artifact_blob(&caller, &application(&request)?, segment(&request, "digest")).await?;
    Ok(serve(&request, blob, "application/octet-stream"))
}

/// List what refers to an artifact
///
/// If the server has a signing key, these are the Sigstore bundles of its signature and its provenance. Needs `pull`.
#[utoipa::path(
    get, path = "/v2/{namespace}/{application}/referrers/{digest}", tag = "OCI registry",
    responses((
        status = 200, description = "An OCI image index",
        body = Object, content_type = "application/vnd.oci.image.index.v1+json",
    )),
)]
async fn list_referrers(caller: Caller, service: Data<Service>, request: HttpRequest) -> Result<HttpResponse> {
    let digest = segment(&request, "digest");
    let referrers = service.referrers(&caller, &application(&request)?, digest).await?;
    if !is_digest(digest) {
        return Err(Error::Malformed(format!("{digest:?} is not a digest")));
    }
    // Also for a digest that is not here: a 404 would tell clients that there is no such route.
    let index = json!({"schemaVersion": 2, "mediaType": INDEX_TYPE, "manifests": referrers});
    Ok(HttpResponse::Ok().content_type(INDEX_TYPE).json(index))
}

/// Of any algorithm, as OCI allows.
fn is_digest(text: &str) -> bool {
    let is_word = |word: &str, marks: &str| {
        !word.is_empty() && word.chars().all(|letter| letter.is_ascii_alphanumeric() || marks.contains(letter))
    };
    match text.split_once(':') {
        Some(("sha256", _)) => text.parse::<Digest>().is_ok(),
        Some((algorithm, encoded)) => is_word(algorithm, "+._-") && is_word(encoded, "=_-"),
        None => false,
    }
}

fn serve(request: &HttpRequest, content: RegistryContent, media_type: &'static str) -> HttpResponse {
    let digest = content.digest.to_string();
    let known = answer::is_known(request, &digest);
    let mut response = answer::tagged(if known { HttpResponse::NotModified() } else { HttpResponse::Ok() }, &digest);
    response.insert_header(("docker-content-digest", digest));
    if known { response.finish() } else { response.content_type(media_type).body(content.bytes) }
}

/// OCI allows names that Kubernetes does not, so those are unknown rather than malformed.
fn application(request: &HttpRequest) -> Result<DocumentKey> {
    let unknown = |error| Error::NotFound(format!("there is no such repository: {error}"));
    let namespace = Name::parse_namespace(segment(request, "namespace")).map_err(unknown)?;
    let name = Name::parse(segment(request, "application")).map_err(unknown)?;
    Ok(DocumentKey { kind: Kind::Application, namespace: Some(namespace), name })
}
