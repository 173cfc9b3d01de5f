//! `POST /v1/preview`

use actix_web::HttpResponse;
use actix_web::web::Data;
use serde::Deserialize;
use utoipa::IntoParams;

use crate::http::answer;
use crate::http::api::Api;
use crate::http::extract::body::Body;
use crate::http::extract::query::{DefaultNamespace, Entry, FormatParameter, Query};
use crate::service::{Caller, Format, PreviewOptions, Result, Service};

pub fn register(api: &mut Api) {
    api.add(__path_preview, preview);
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Choice {
    /// Render only the application of this `NAME` or `NAMESPACE/NAME`.
    application: Option<String>,
    /// Refuse a value of the wrong type instead of converting it.
    strict: Option<bool>,
}

/// Render documents without storing them
///
/// Renders the body as `manifestry render` would: it sees none of the stored documents. Any token may do this.
#[utoipa::path(
    post, path = "/v1/preview", tag = "Writing",
    params(DefaultNamespace, Entry, Choice, FormatParameter),
    responses(
        (status = 200, description = "The manifests", headers(("Warning" = String, description = "One for each of the first ten warnings"))),
        (status = 422),
    ),
)]
async fn preview(
    caller: Caller,
    service: Data<Service>,
    Query(namespace): Query<DefaultNamespace>,
    Query(choice): Query<Choice>,
    format: Format,
    body: Body,
) -> Result<HttpResponse> {
    let (application, strict) = (choice.application, choice.strict.unwrap_or_default());
    let options = PreviewOptions { namespace: namespace.parse()?, application, strict, format };
    let preview = service.preview(&caller, body.files(&caller).await?, options).await?;
    let mut response = answer::warned(HttpResponse::Ok(), &preview.report.warnings);
    Ok(response.content_type(answer::content_type(format)).body(preview.manifests))
}
