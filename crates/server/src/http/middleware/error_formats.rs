//! OCI clients and Argo CD read errors in forms of their own. Problems are translated on their way out, so that
//! none is missed, whichever handler, extractor or middleware made it. A page's script gets no Basic challenge.

use actix_web::body::{self, BoxBody, MessageBody};
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::StatusCode;
use actix_web::http::header::{self, HeaderName, HeaderValue};
use actix_web::middleware::Next;
use serde_json::{Value, json};

use crate::http::problem::Problem;
use crate::http::routes::{generator, registry};
use crate::service::Caller;
use manifestry_value::Code;

const API_VERSION: HeaderName = HeaderName::from_static("docker-distribution-api-version");

pub async fn translate(
    request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse<BoxBody>> {
    let is_registry = request.path().starts_with(registry::ROOT);
    let mut response = match is_registry && !request.method().is_safe() {
        true => refuse_write(request).await,
        false => next.call(request).await?.map_into_boxed_body(),
    };
    let failed = response.status().as_u16() >= 400;
    if is_registry {
        response.headers_mut().insert(API_VERSION, HeaderValue::from_static("registry/2.0"));
        if failed {
            response = for_registry(response).await;
        }
    } else if failed && response.request().path() == generator::PATH {
        response = rewrite(response, |problem| problem["message"] = problem["detail"].clone()).await;
    }
    // Offered Basic, the browser would cover the page with a password box, and keep what is typed there.
    if response.status() == StatusCode::UNAUTHORIZED && response.request().headers().contains_key("x-requested-with") {
        let bearer = HeaderValue::from_static(r#"Bearer realm="manifestry""#);
        response.headers_mut().insert(header::WWW_AUTHENTICATE, bearer);
    }
    Ok(response)
}

async fn refuse_write(mut request: ServiceRequest) -> ServiceResponse {
    if let Err(error) = request.extract::<Caller>().await {
        return request.error_response(error);
    }
    let message = "this registry is read-only; its artifacts follow from the documents sent to /v1/apply".into();
    let mut response = request.error_response(Problem::new(StatusCode::METHOD_NOT_ALLOWED, Code::Unsupported, message));
    response.headers_mut().insert(header::ALLOW, HeaderValue::from_static("GET, HEAD"));
    response
}

async fn for_registry(mut response: ServiceResponse) -> ServiceResponse {
    let code = match (response.status().as_u16(), response.request().path().rsplit('/').nth(1)) {
        (400, Some("referrers")) => "DIGEST_INVALID",
        (401, _) => "UNAUTHORIZED",
        (403, _) => "DENIED",
        (404 | 410, Some("manifests")) => "MANIFEST_UNKNOWN",
        (404 | 410, Some("blobs")) => "BLOB_UNKNOWN",
        (404, _) => "NAME_UNKNOWN",
        (429, _) => "TOOMANYREQUESTS",
        (500.., _) => "UNAVAILABLE",
        _ => "UNSUPPORTED",
    };
    if response.status() == StatusCode::UNAUTHORIZED {
        // Offered Bearer, a client would go looking for a token service.
        response
            .headers_mut()
            .insert(header::WWW_AUTHENTICATE, HeaderValue::from_static(r#"Basic realm="manifestry""#));
    }
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
    rewrite(response, |problem| *problem = json!({"errors": [{"code": code, "message": problem["detail"]}]})).await
}

async fn rewrite(response: ServiceResponse, change: impl FnOnce(&mut Value)) -> ServiceResponse {
    let (request, response) = response.into_parts();
    let (head, body) = response.into_parts();
    let problem = body::to_bytes(body).await.ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let mut problem = problem.filter(Value::is_object).unwrap_or_else(|| json!({"detail": head.status().to_string()}));
    change(&mut problem);
    ServiceResponse::new(request, head.set_body(BoxBody::new(problem.to_string())))
}
