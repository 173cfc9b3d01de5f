//! Liveness and readiness.

use actix_web::web::{Data, Json};
use serde::Serialize;
use utoipa::ToSchema;

use crate::http::api::Api;
use crate::service::{Result, Service};

pub fn register(api: &mut Api) {
    api.add(__path_check_health, check_health);
    api.add(__path_check_readiness, check_readiness);
}

#[derive(Serialize, ToSchema)]
struct Health {
    #[schema(example = "ok")]
    status: &'static str,
}

/// Is the process alive?
#[utoipa::path(
    get, path = "/healthz", tag = "Operations", security(),
    responses((status = 200, description = "It is", body = Health)),
)]
async fn check_health() -> Json<Health> {
    Json(Health { status: "ok" })
}

/// Does the database answer?
#[utoipa::path(
    get, path = "/readyz", tag = "Operations", security(),
    responses((status = 200, description = "It does", body = Health), (status = 503)),
)]
async fn check_readiness(service: Data<Service>) -> Result<Json<Health>> {
    service.check_ready().await?;
    Ok(Json(Health { status: "ok" }))
}
