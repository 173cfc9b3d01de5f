//! `POST /v1/apply`

use actix_web::web::Data;
use actix_web::{HttpRequest, HttpResponse};

use crate::http::answer;
use crate::http::api::Api;
use crate::http::extract::body::Body;
use crate::http::extract::query::{
    AcceptedHazards, Claim, ClaimParameters, DefaultNamespace, DryRun, Entry, Force, Prune, Query, RecordFaults,
    owning, write_options,
};
use crate::service::{Applied, Caller, Result, Service};

pub fn register(api: &mut Api) {
    api.add(__path_apply, apply);
}

/// Store documents
///
/// Stores every document of the body and renders each application that they affect, in one transaction. If any of
/// those would fail, nothing is stored. Needs `write` in each document's namespace, and `read` in any other that an
/// application refers to. The body may also be the archive of a chart or kustomization, or a multipart form of archives
/// and files.
///
/// A change that cannot be undone is a hazard, and is refused with 409 unless `accept` names it. A form part named
/// `live` holds the objects of a live release, which an application of the request takes over.
///
/// With `recordFaults`, an application that you may write, and whose objects fail a check or a policy or are a hazard,
/// gets a record that is history only. Routes keep delivering the last deliverable one.
///
/// For a dry run `plan` will do. It then renders both sides of each diff with stand-ins for the stored secrets.
#[utoipa::path(
    post, path = "/v1/apply", tag = "Writing",
    params(DefaultNamespace, Entry, Claim, Prune, DryRun, Force, RecordFaults, AcceptedHazards, ClaimParameters),
    responses((status = 200, description = "What was stored and rendered", body = Applied), (status = 409), (status = 422)),
)]
async fn apply(
    caller: Caller,
    service: Data<Service>,
    request: HttpRequest,
    Query(namespace): Query<DefaultNamespace>,
    body: Body,
) -> Result<HttpResponse> {
    let options = write_options(
        &request,
        &[
            "namespace",
            "dryRun",
            "accept",
            "force",
            "recordFaults",
            "owner",
            "adopt",
            "prune",
            "allowMassDelete",
            "path",
        ],
    )?;
    let applied =
        service.apply(&caller, body.files(&caller).await?, namespace.parse()?, options, owning(&request)?).await;
    answer::json(&service, &caller, applied).await
}
