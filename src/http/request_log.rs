//! One log line for each request. It leaves out the query, the headers and the body, which may hold secrets.

use std::sync::Arc;
use std::time::Instant;

use actix_web::HttpMessage;
use actix_web::body::MessageBody;
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::middleware::Next;

/// Left among a request's extensions once it is known who made it.
pub struct Actor(pub Arc<str>);

pub async fn log(
    request: ServiceRequest,
    next: Next<impl MessageBody>,
) -> actix_web::Result<ServiceResponse<impl MessageBody>> {
    let started = Instant::now();
    let response = next.call(request).await?;
    let (request, took) = (response.request(), started.elapsed());
    super::metrics::count(request, response.status(), took);
    tracing::info!(
        target: "request",
        method = request.method().as_str(),
        path = request.path(),
        status = response.status().as_u16(),
        actor = request.extensions().get::<Actor>().map(|actor| &*actor.0),
        micros = took.as_micros() as u64,
    );
    Ok(response)
}
