//! `GET /metrics`, and the counting of requests.

use std::time::Duration;

use actix_web::http::StatusCode;
use actix_web::web::Data;
use actix_web::{HttpRequest, HttpResponse};

use super::Api;
use super::caller::service_of;
use crate::service::{Caller, RequestLabels, Result, Service};

const METHODS: [&str; 7] = ["GET", "HEAD", "POST", "PUT", "DELETE", "PATCH", "OPTIONS"];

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

pub fn count(request: &HttpRequest, status: StatusCode, took: Duration) {
    let labels = RequestLabels {
        method: METHODS.into_iter().find(|known| *known == request.method().as_str()).unwrap_or("other"),
        route: request.match_pattern().unwrap_or_else(|| "other".into()),
        status: status.as_u16(),
    };
    service_of(request).metrics().count_request(labels, took);
}
