//! One log line for each request, and one for a failure's cause, under the id that the answer carries. They leave out
//! the query, the other headers and the body, which may hold secrets.

use std::panic::AssertUnwindSafe;
use std::time::{Duration, Instant};

use actix_web::body::MessageBody;
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::error::InternalError;
use actix_web::http::StatusCode;
use actix_web::http::header::{HeaderMap, HeaderValue};
use actix_web::middleware::Next;
use actix_web::{HttpMessage, HttpRequest, HttpResponse};
use futures_util::FutureExt;

use crate::http::extract::caller::{Actor, service_of};
use crate::http::trace::{self, Trace};
use crate::service::{Error, RequestLabels};

const METHODS: [&str; 7] = ["GET", "HEAD", "POST", "PUT", "DELETE", "PATCH", "OPTIONS"];

pub async fn log(
    request: ServiceRequest,
    next: Next<impl MessageBody>,
) -> actix_web::Result<ServiceResponse<impl MessageBody>> {
    let started = Instant::now();
    let trace = Trace::of(request.headers());
    let mut response = match trace.during(answer(request, next)).await {
        Ok(response) => response,
        Err(mut failure) => {
            finish(&trace, failure.headers_mut());
            return Err(InternalError::from_response("no handler answered", failure).into());
        }
    };
    finish(&trace, response.headers_mut());
    let (request, took) = (response.request(), started.elapsed());
    count(request, response.status(), took);
    tracing::info!(
        target: "request",
        method = request.method().as_str(),
        path = request.path(),
        status = response.status().as_u16(),
        actor = request.extensions().get::<Actor>().map(|actor| &*actor.0),
        request_id = trace.id,
        micros = took.as_micros() as u64,
    );
    Ok(response)
}

/// A handler that panics takes its request with it, so only a bare response is left. actix would hang up instead.
async fn answer<B>(request: ServiceRequest, next: Next<B>) -> Result<ServiceResponse<B>, HttpResponse> {
    let outcome = AssertUnwindSafe(async move { next.call(request).await }).catch_unwind().await;
    let outcome = outcome.unwrap_or_else(|panic| Err(Error::of_panic("answering", panic).into()));
    outcome.map_err(|error| error.error_response())
}

fn finish(trace: &Trace, headers: &mut HeaderMap) {
    if let Ok(id) = HeaderValue::from_str(&trace.id) {
        headers.insert(trace::HEADER, id);
    }
    if let Some(error) = trace.failure.take() {
        // Apart from the request's own line, so that it stays when that is turned off.
        tracing::error!(request_id = trace.id, error, "a request failed");
    }
}

fn count(request: &HttpRequest, status: StatusCode, took: Duration) {
    let labels = RequestLabels {
        method: METHODS.into_iter().find(|known| *known == request.method().as_str()).unwrap_or("other"),
        route: request.match_pattern().unwrap_or_else(|| "other".into()),
        status: status.as_u16(),
    };
    service_of(request).metrics().count_request(labels, took);
}

#[cfg(test)]
mod tests {
    use actix_web::middleware::from_fn;
    use actix_web::test::{TestRequest, init_service, try_call_service};
    use actix_web::{App, body, web};

    use super::*;

    #[tokio::test]
    async fn a_handler_that_panics_is_answered_for_and_logged_once_under_its_id() {
        async fn faulty() -> HttpResponse {
            panic!("out of range")
        }
        let file = tempfile::NamedTempFile::new().unwrap();
        let _log =
            tracing::subscriber::set_default(tracing_subscriber::fmt().with_writer(file.reopen().unwrap()).finish());
        let app = init_service(App::new().wrap(from_fn(log)).default_service(web::to(faulty))).await;
        let request = TestRequest::get().insert_header((trace::HEADER, "mine")).to_request();
        let response = try_call_service(&app, request).await.err().unwrap().error_response();

        assert_eq!(response.status(), StatusCode::INTERNAL_SERVER_ERROR);
        assert_eq!(response.headers().get(trace::HEADER).unwrap(), "mine");
        let said = String::from_utf8(body::to_bytes(response.into_body()).await.unwrap().into()).unwrap();
        assert!(said.contains(r#""requestId":"mine""#) && !said.contains("out of range"), "{said}");
        let logged = std::fs::read_to_string(file.path()).unwrap();
        let lines = Vec::from_iter(logged.lines());
        assert!(matches!(lines[..], [line] if line.contains("mine") && line.contains("out of range")), "{logged}");
    }
}
