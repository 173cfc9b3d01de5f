//! Keeps web pages from using their visitor's browser against this server.

use actix_web::body::{BoxBody, MessageBody};
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::header::{self, HeaderValue};
use actix_web::middleware::Next;

use crate::http::answer::NO_STORE;
use crate::http::extract::caller::service_of;
use crate::service::{Error, Result, outbound};

pub async fn refuse_other_sites(
    request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse<BoxBody>> {
    let mut response = match check(&request).await {
        Ok(()) => next.call(request).await?.map_into_boxed_body(),
        Err(error) => request.error_response(error),
    };
    response.headers_mut().insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    // Most answers depend on the token, so a cache may keep only those that say so.
    if !response.headers().contains_key(header::CACHE_CONTROL) {
        response.headers_mut().insert(header::CACHE_CONTROL, NO_STORE);
    }
    Ok(response)
}

async fn check(request: &ServiceRequest) -> Result<()> {
    let text = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(header::HOST).unwrap_or_default();
    if !request.method().is_safe() && text(header::ORIGIN).is_some_and(|origin| !is_same_origin(origin, host)) {
        let refusal = "a page from another origin may not write to this server; a proxy must pass `Host` on unchanged";
        return Err(Error::Forbidden(refusal.into()));
    }
    // An open server trusts whoever reaches it, and a page can reach it by pointing its own name at 127.0.0.1.
    let service = service_of(request.request());
    if !service.is_known_to_be_protected() && !outbound::is_loopback_host(host) && service.is_open().await? {
        let advice =
            "a server without tokens answers only as localhost; set MANIFESTRY_ADMIN_TOKEN to use another name";
        return Err(Error::Forbidden(advice.into()));
    }
    Ok(())
}

/// The scheme is not compared, because a proxy that ends TLS hides it.
fn is_same_origin(origin: &str, host: &str) -> bool {
    origin.split_once("://").is_some_and(|(_, authority)| authority.eq_ignore_ascii_case(host))
}
