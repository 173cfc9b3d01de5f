//! Errors, as pages.

use actix_web::http::{StatusCode, header};
use actix_web::{HttpRequest, HttpResponse, ResponseError};
use maud::html;

use super::layout::View;
use super::parts::origin::Places;
use super::parts::{diagnostics, sentence};
use super::{frame, session};
use crate::http::trace;
use crate::service::Error;

pub fn page(request: &HttpRequest, error: &Error) -> HttpResponse {
    if let Some(form) = session::challenge(request, error) {
        return form;
    }
    trace::note(error);
    let status = error.status_code();
    let is_temporary = matches!(status, StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE);
    let title = match status {
        StatusCode::FORBIDDEN => "You may not see this",
        StatusCode::NOT_FOUND => "Nothing here",
        StatusCode::GONE => "This has been erased",
        StatusCode::PAYLOAD_TOO_LARGE => "That is too large",
        StatusCode::UNPROCESSABLE_ENTITY => "This no longer renders",
        _ if is_temporary => "Try again in a moment",
        _ if status.is_server_error() => "Something went wrong",
        _ => "That request cannot be read",
    };
    let content = html! {
        section.empty #failure {
            p.status { (status.as_u16()) }
            h1 { (title) }
            p #cause { (sentence(&error.to_string())) }
            @if let Some(id) = trace::request_id().filter(|_| status.is_server_error()) {
                p.quiet { "Request " code { (id) } }
            }
            p {
                @if is_temporary { a.button href="" { "Try again" } } @else { a.button href="/" { "Go to the applications" } }
            }
        }
        @if let Error::Rejected(rejection) = error { (diagnostics::errors(&rejection.report.errors, Places::Unlinked)) }
    };
    let mut page = View::new(title, None, content).respond(request, status);
    if is_temporary {
        page.headers_mut().insert(header::RETRY_AFTER, 1.into());
    }
    page
}

/// The page for an address that has no route, if it is a browser that asks.
pub async fn not_found(request: &HttpRequest) -> Option<HttpResponse> {
    let is_api = ["/v1/", "/v2/", "/api/"].iter().any(|prefix| request.path().starts_with(prefix));
    let accepted = request.headers().get(header::ACCEPT)?.to_str().ok()?;
    if is_api || !accepted.contains("text/html") {
        return None;
    }
    let missing = Error::NotFound(format!("there is no page at {}", request.path()));
    let mut response = page(request, &session::visitor(request).await.err().unwrap_or(missing));
    frame::protect(&mut response);
    Some(response)
}
