//! `GET /metrics`

use actix_web::HttpResponse;
use actix_web::web::Data;

use crate::http::api::Api;
use crate::service::{Caller, Result, Service};

pub fn register(api: &mut Api) {
    api.add(__path_get_metrics, get_metrics);
}

/// Get this server's metrics
///
/// In Prometheus' text format. Any token will do.
#[utoipa::path(
    get, path = "/metrics", tag = "Operations",
    responses((status = 200, description = "The metrics", body = String, content_type = "text/plain")),
)]
async fn get_metrics(caller: Caller, service: Data<Service>) -> Result<HttpResponse> {
    Ok(HttpResponse::Ok().content_type("text/plain; version=0.0.4; charset=utf-8").body(service.scrape(&caller).await?))
}
