//! The collections of documents.

use actix_web::http::{StatusCode, header};
use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, HttpResponse};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::http::answer;
use crate::http::api::Api;
use crate::http::extract::body::Body;
use crate::http::extract::path::{Collection, PathKey};
use crate::http::extract::query::{
    AcceptedHazards, Claim, ClaimParameters, DryRun, Entry, Force, FormatParameter, OneOwner, Query, RecordFaults,
    Selection, owning, write_options,
};
use crate::service::{
    Applied, ApplyResult, Caller, DocumentSummary, Error, Format, Page, Paging, Precondition, Result, Service,
};
use manifestry_engine::model::{Kind, Name};

pub fn register(api: &mut Api) {
    api.add(__path_list_namespaces, list_namespaces);
    api.add(__path_list_documents, list_documents);
    api.add(__path_get_document, get_document);
    api.add(__path_put_document, put_document);
    api.add(__path_delete_document, delete_document);
}

#[derive(Serialize, ToSchema)]
struct Namespace {
    name: Name,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct OneVersion {
    /// Withdraw only this version.
    version: Option<String>,
    /// With `version`: the repository that the chart was fetched from, if several have that version.
    repository: Option<String>,
}

/// List namespaces
///
/// Those that hold a document and that you can `read`. A namespace needs no creating, and its one label is
/// `kubernetes.io/metadata.name`.
#[utoipa::path(
    get, path = "/v1/namespaces", tag = "Namespaces",
    params(Selection, Paging),
    responses((status = 200, description = "The namespaces, by name", body = Page<Namespace>)),
)]
async fn list_namespaces(
    caller: Caller,
    service: Data<Service>,
    Query(selection): Query<Selection>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<Namespace>>> {
    let Page { items, next } = service.namespaces(&caller, &selection.label_selector, &paging).await?;
    Ok(Json(Page { items: items.into_iter().map(|name| Namespace { name }).collect(), next }))
}

/// List documents
///
/// The current revision of each, without its text. Needs `read`.
#[utoipa::path(
    get, path = "/v1/{collection}", params(Selection, OneOwner, Paging),
    responses((status = 200, description = "The documents, by name", body = Page<DocumentSummary>)),
)]
async fn list_documents(
    caller: Caller,
    service: Data<Service>,
    Collection { kind, namespace }: Collection,
    Query(OneOwner { owner }): Query<OneOwner>,
    Query(selection): Query<Selection>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<DocumentSummary>>> {
    service
        .documents(&caller, kind, namespace.as_ref(), (&selection.label_selector, owner.as_ref()), &paging)
        .await
        .map(Json)
}

/// Get a document
///
/// As YAML, the exact text that was sent. A chart or kustomization comes as an archive, or as JSON its list of files.
/// Needs `read`, and `write` to see its secrets or to get an archive.
#[utoipa::path(
    get, path = "/v1/{collection}/{name}",
    params(FormatParameter),
    responses(
        (status = 200, description = "The document", headers(("ETag" = String, description = "Its revision"))),
        (status = 304, description = "`If-None-Match` names its revision, which is asked for as YAML and holds no secret"),
    ),
)]
async fn get_document(
    caller: Caller,
    service: Data<Service>,
    request: HttpRequest,
    PathKey(key): PathKey,
    format: Format,
) -> Result<HttpResponse> {
    Ok(answer::document(&request, service.representation(&caller, &key, None, format).await?, format))
}

/// Store a document
///
/// Like `/v1/apply` for the one document that the URL names. With `If-None-Match: *` it must not exist yet.
/// A component may be the `.tgz` of a chart or kustomization. Needs `write`.
#[utoipa::path(
    put, path = "/v1/{writable}/{name}",
    params(Entry, Claim, DryRun, Force, RecordFaults, AcceptedHazards, ClaimParameters, ("If-Match" = Option<String>, Header, nullable = false, description = "The revision that you mean to replace")),
    responses(
        (status = 200, description = "Updated or unchanged", body = Applied, headers(("ETag" = String, description = "Its revision"))),
        (status = 201, description = "Created", body = Applied, headers(("ETag" = String, description = "Its revision"))),
        (status = 409), (status = 412), (status = 422),
    ),
)]
async fn put_document(
    caller: Caller,
    service: Data<Service>,
    request: HttpRequest,
    PathKey(key): PathKey,
    precondition: Precondition,
    body: Body,
) -> Result<HttpResponse> {
    let options = write_options(&request, &["dryRun", "accept", "force", "recordFaults", "owner", "adopt", "path"])?;
    let is_real = !options.dry_run;
    let applied =
        service.put(&caller, &key, body.files(&caller).await?, precondition, options, owning(&request)?).await;
    let stored = applied.iter().flat_map(|applied| &applied.documents).next().filter(|_| is_real);
    let stored = stored.map(|it| (it.revision, it.result));
    let mut response = answer::json(&service, &caller, applied).await?;
    if let Some((revision, result)) = stored {
        let tag = format!("\"{revision}\"").try_into().map_err(|error| Error::internal("writing an ETag", error))?;
        response.headers_mut().insert(header::ETAG, tag);
        if result == ApplyResult::Created {
            *response.status_mut() = StatusCode::CREATED;
        }
    }
    Ok(response)
}

/// Delete a document
///
/// Hides it; its revisions and records stay. One that an application uses cannot be deleted. Needs `write`.
#[utoipa::path(
    delete, path = "/v1/{collection}/{name}",
    params(OneVersion, DryRun, AcceptedHazards, ClaimParameters, ("If-Match" = Option<String>, Header, nullable = false, description = "The revision that you mean to delete")),
    responses((status = 204, description = "Deleted", headers(("Warning" = String, description = "If it has an owner or leaves objects behind, and in a dry run for its hazards"))), (status = 409), (status = 412)),
)]
async fn delete_document(
    caller: Caller,
    service: Data<Service>,
    request: HttpRequest,
    PathKey(key): PathKey,
    precondition: Precondition,
    Query(only): Query<OneVersion>,
) -> Result<HttpResponse> {
    // Every write takes `force`, so that a script can always pass it, but none deletes what is in use.
    let known: &[&str] = if key.kind == Kind::Component {
        &["dryRun", "accept", "force", "version", "repository"]
    } else {
        &["dryRun", "accept", "force"]
    };
    let options = write_options(&request, known)?;
    let warnings = match only.version {
        Some(version) => {
            let version = (version.as_str(), only.repository.as_deref());
            Vec::from_iter(service.withdraw(&caller, key, version, precondition, options).await?)
        }
        None if only.repository.is_some() => return Err(Error::Malformed("`repository` needs a `version`".into())),
        None => service.delete(&caller, key, precondition, options).await?,
    };
    Ok(answer::warned(HttpResponse::NoContent(), &warnings).finish())
}
