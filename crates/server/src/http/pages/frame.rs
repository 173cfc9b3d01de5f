//! What surrounds every page: who is looking, errors shown as pages, and the security headers.

use actix_web::body::{BoxBody, MessageBody};
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::header::{self, HeaderName, HeaderValue};
use actix_web::middleware::Next;
use actix_web::{HttpMessage, HttpResponse};

use super::{failure, session};
use crate::service::{Error, Result};

const SECURITY_HEADERS: [(HeaderName, &str); 5] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    // Under `no-referrer`, browsers send the pages' own forms with `Origin: null`.
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_FRAME_OPTIONS, "DENY"),
    (header::CROSS_ORIGIN_RESOURCE_POLICY, "same-origin"),
    (header::PERMISSIONS_POLICY, "camera=(), geolocation=(), microphone=()"),
];

pub async fn for_visitors(
    request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse<BoxBody>> {
    let admitted =
        session::visitor(request.request()).await.map(|caller| drop(request.extensions_mut().insert(caller)));
    answer(request, next, admitted).await
}

pub async fn for_anyone(
    request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse<BoxBody>> {
    answer(request, next, Ok(())).await
}

async fn answer(
    request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
    admitted: Result<()>,
) -> actix_web::Result<ServiceResponse<BoxBody>> {
    let mut response = match refuse_foreign_forms(&request).and(admitted) {
        Ok(()) => next.call(request).await?.map_into_boxed_body(),
        Err(error) => request.error_response(error),
    };
    if let Some(error) = response.response().error().and_then(|error| error.as_error::<Error>()) {
        let page = failure::page(response.request(), error);
        response = response.into_response(page);
    }
    protect(response.response_mut());
    Ok(response)
}

/// The whole server already refuses another `Origin`. This covers a browser or proxy that leaves that header out.
fn refuse_foreign_forms(request: &ServiceRequest) -> Result<()> {
    if !request.method().is_safe() && session::comes_from_elsewhere(request.request()) {
        return Err(Error::Forbidden("a page from another origin may not send a form to this server".into()));
    }
    Ok(())
}

pub fn protect(response: &mut HttpResponse) {
    let headers = response.headers_mut();
    for (name, value) in SECURITY_HEADERS {
        headers.insert(name, HeaderValue::from_static(value));
    }
}
