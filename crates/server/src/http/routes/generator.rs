//! Argo CD's ApplicationSet plugin generator.

use actix_web::web::{Data, Json};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::http::api::Api;
use crate::http::extract::body::Body;
use crate::http::extract::path::malformed;
use crate::service::{Caller, Deployable, Result, Service};
use manifestry_engine::model::{LabelSelector, Name};

pub const PATH: &str = "/api/v1/getparams.execute";

pub fn register(api: &mut Api) {
    api.add(__path_generate_applications, generate_applications);
}

/// Other fields, such as Argo CD's `applicationSetName`, are passed over.
#[derive(Deserialize, ToSchema)]
struct GeneratorRequest {
    #[schema(inline)]
    input: Option<Input>,
}

#[derive(Deserialize, ToSchema)]
struct Input {
    #[schema(inline)]
    parameters: Option<Filter>,
}

/// Any other parameter is refused, since a misspelt one would select everything.
#[derive(Default, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Filter {
    /// By default, every namespace in which the token has `pull`.
    namespace: Option<String>,
    /// A Kubernetes label selector, such as `env=prod,tier in (web,api)`.
    #[schema(value_type = Option<String>)]
    label_selector: Option<LabelSelector>,
}

#[derive(Serialize, ToSchema)]
struct GeneratorAnswer {
    #[schema(inline)]
    output: Output,
}

#[derive(Serialize, ToSchema)]
struct Output {
    parameters: Vec<Deployable>,
}

/// List applications for an Argo CD ApplicationSet
///
/// All that match, in one answer. A failure is never an empty list, and has the `message` that Argo CD shows. Needs
/// `pull`.
#[utoipa::path(
    post, path = "/api/v1/getparams.execute", tag = "Argo CD",
    request_body(
        content = GeneratorRequest,
        example = json!({"input": {"parameters": {"namespace": "demo", "labelSelector": "env=prod"}}}),
    ),
    responses((status = 200, description = "The applications", body = GeneratorAnswer), (status = 409), (status = 422)),
)]
async fn generate_applications(caller: Caller, service: Data<Service>, body: Body) -> Result<Json<GeneratorAnswer>> {
    let request: GeneratorRequest = body.settings(&caller).await?;
    let Filter { namespace, label_selector } = request.input.and_then(|input| input.parameters).unwrap_or_default();
    let namespace = namespace.as_deref().map(Name::parse_namespace).transpose().map_err(malformed)?;
    let parameters = service.deployables(&caller, namespace.as_ref(), &label_selector.unwrap_or_default()).await?;
    Ok(Json(GeneratorAnswer { output: Output { parameters } }))
}
