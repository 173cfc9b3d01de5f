//! The one place where errors become HTTP.

use std::fmt;

use actix_web::http::{StatusCode, header};
use actix_web::{HttpResponse, ResponseError};
use serde::Serialize;
use utoipa::ToSchema;

use super::trace;
use crate::service::{AppliedRender, Error, Rejection};
use manifestry_engine::model::Diagnostic;
use manifestry_value::Code;

pub const CONTENT_TYPE: &str = "application/problem+json";

/// An error, as RFC 9457 describes.
#[derive(Debug, Serialize, ToSchema)]
pub struct Problem {
    /// Always `about:blank`: the `code` of each error says what kind it is.
    r#type: &'static str,
    title: &'static str,
    status: u16,
    detail: String,
    /// The answer's `X-Request-Id`, under which the server's log has the request.
    #[serde(rename = "requestId", skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    request_id: Option<String>,
    errors: Vec<Diagnostic>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<Diagnostic>,
    /// In a dry run, what would become of the applications that would not break.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    renders: Vec<AppliedRender>,
}

impl Problem {
    pub fn new(status: StatusCode, code: Code, detail: String) -> Problem {
        Problem {
            r#type: "about:blank",
            title: status.canonical_reason().unwrap_or_default(),
            status: status.as_u16(),
            errors: vec![Diagnostic::new(code, &detail)],
            detail,
            request_id: trace::request_id(),
            warnings: Vec::new(),
            renders: Vec::new(),
        }
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Problem {
        let problem = Problem::new(error.status_code(), error.code(), error.to_string());
        let Error::Rejected(rejection) = error else { return problem };
        let Rejection { report, renders } = *rejection;
        Problem { errors: report.errors, warnings: report.warnings, renders, ..problem }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.detail)
    }
}

impl ResponseError for Problem {
    fn status_code(&self) -> StatusCode {
        StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
    }

    fn error_response(&self) -> HttpResponse {
        let mut response = HttpResponse::build(self.status_code());
        match self.status_code() {
            StatusCode::UNAUTHORIZED => response
                .append_header((header::WWW_AUTHENTICATE, r#"Bearer realm="manifestry""#))
                .append_header((header::WWW_AUTHENTICATE, r#"Basic realm="manifestry""#)),
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
                response.insert_header((header::RETRY_AFTER, 1))
            }
            _ => &mut response,
        };
        response.content_type(CONTENT_TYPE).json(self)
    }
}

impl ResponseError for Error {
    fn status_code(&self) -> StatusCode {
        match self {
            Error::Malformed(_) => StatusCode::BAD_REQUEST,
            Error::Unauthenticated(_) => StatusCode::UNAUTHORIZED,
            Error::Forbidden(_) => StatusCode::FORBIDDEN,
            Error::NotFound(_) => StatusCode::NOT_FOUND,
            Error::InUse(_) | Error::Conflict(_) => StatusCode::CONFLICT,
            Error::Erased(_) => StatusCode::GONE,
            Error::PreconditionFailed(_) => StatusCode::PRECONDITION_FAILED,
            Error::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
            Error::TooSlow => StatusCode::REQUEST_TIMEOUT,
            Error::OverShare => StatusCode::TOO_MANY_REQUESTS,
            Error::Overloaded(_) | Error::IssuerUnavailable | Error::IdentityFileUnrecorded => {
                StatusCode::SERVICE_UNAVAILABLE
            }
            Error::Rejected(it) if it.report.errors.iter().any(|error| error.code == Code::Syntax) => {
                StatusCode::BAD_REQUEST
            }
            Error::Rejected(_)
                if matches!(self.code(), Code::Owned | Code::InUse | Code::Conflict)
                    || Code::HAZARDS.contains(&self.code()) =>
            {
                StatusCode::CONFLICT
            }
            Error::Rejected(_) => StatusCode::UNPROCESSABLE_ENTITY,
            Error::Store(_) if self.code() == Code::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
            Error::Store(_) | Error::Internal(_) => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }

    fn error_response(&self) -> HttpResponse {
        let detail = match trace::request_id().filter(|_| self.code() == Code::Internal) {
            // The command line and OCI clients show only the message.
            Some(id) => format!("{self} (request {id})"),
            None => self.to_string(),
        };
        let mut problem = Problem::new(self.status_code(), self.code(), detail);
        if let Error::Rejected(rejection) = self {
            problem.errors.clone_from(&rejection.report.errors);
            problem.warnings.clone_from(&rejection.report.warnings);
            problem.renders.clone_from(&rejection.renders);
        }
        trace::note(self);
        problem.error_response()
    }
}
