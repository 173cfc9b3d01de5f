//! Answers that are YAML or JSON as the caller prefers, with an `ETag`; and JSON that may be large.

use std::io;

use actix_web::http::header::{self, ContentDisposition, HeaderValue};
use actix_web::{HttpRequest, HttpResponse, HttpResponseBuilder, ResponseError};
use serde::Serialize;

use super::backpressure::SMALL;
use super::problem::{self, Problem};
use crate::service::{Caller, DocumentText, Error, Format, Representation, Result, Service};
use manifestry_engine::model::Diagnostic;

pub const NO_STORE: HeaderValue = HeaderValue::from_static("no-store");

pub fn content_type(format: Format) -> HeaderValue {
    HeaderValue::from_static(match format {
        Format::Yaml => "application/yaml",
        Format::Json => "application/json",
    })
}

/// Whether the caller says that it already has the representation `tag`, which is given without its quotes.
pub fn is_known(request: &HttpRequest, tag: &str) -> bool {
    let lists = request.headers().get_all(header::IF_NONE_MATCH).filter_map(|value| value.to_str().ok());
    let mut known = lists.flat_map(|list| list.split(',')).map(str::trim);
    known.any(|known| known == "*" || known.trim_start_matches("W/").trim_matches('"') == tag)
}

pub fn tagged(mut response: HttpResponseBuilder, tag: &str) -> HttpResponseBuilder {
    response
        .insert_header((header::ETAG, format!("\"{tag}\"")))
        .insert_header((header::VARY, HeaderValue::from_static("Accept")))
        .insert_header((header::CACHE_CONTROL, HeaderValue::from_static("private, no-cache")));
    response
}

/// With a `Warning` header for each, in the form that Kubernetes uses.
pub fn warned<'w>(
    mut response: HttpResponseBuilder,
    warnings: impl IntoIterator<Item = &'w Diagnostic>,
) -> HttpResponseBuilder {
    /// Proxies refuse answers whose headers are large.
    const MOST: usize = 10;
    const LONGEST: usize = 250;
    let printable = |c| if matches!(c, ' '..='~') && !matches!(c, '"' | '\\') { c } else { '\'' };
    let mut warnings = warnings.into_iter();
    let mut add = |code, lines: Vec<String>| {
        _ = response.append_header((header::WARNING, format!("299 - \"{code}: {}\"", lines.join("; "))))
    };
    for warning in warnings.by_ref().take(MOST - 1) {
        add(
            warning.code,
            warning.message.lines().take(2).map(|it| it.chars().take(LONGEST).map(printable).collect()).collect(),
        );
    }
    if let Some(next) = warnings.next() {
        add(next.code, vec![format!("there are {} more warnings", 1 + warnings.count())]);
    }
    response
}

/// Every form of a revision has its number as the `ETag`, for `If-Match`. A cache could not tell them apart, so only
/// the one that every reader gets alike, the YAML of what holds no secret, may be kept and revalidated.
pub fn document(request: &HttpRequest, document: Representation, format: Format) -> HttpResponse {
    let is_archive = matches!(document, Representation::Archive(..));
    let (revision, media_type, body, holds_secrets) = match document {
        Representation::Text(DocumentText { revision, text, holds_secrets }) => {
            (revision, content_type(format), text.into_bytes(), holds_secrets)
        }
        Representation::Archive(revision, bytes) => {
            (revision, HeaderValue::from_static("application/gzip"), bytes, true)
        }
    };
    let (tag, may_be_kept) = (revision.revision.to_string(), format == Format::Yaml && !holds_secrets);
    if may_be_kept && is_known(request, &tag) {
        return tagged(HttpResponse::NotModified(), &tag).finish();
    }
    let mut response = tagged(HttpResponse::Ok(), &tag);
    if !may_be_kept {
        response.insert_header((header::CACHE_CONTROL, NO_STORE));
    }
    if is_archive {
        let version = revision.provides().version.map(|version| format!("-{version}")).unwrap_or_default();
        response.insert_header(ContentDisposition::attachment(format!("{}{version}.tgz", revision.key.name)));
    }
    response.content_type(media_type).body(body)
}

/// For an answer that may be large, as may the refusal of a dry run.
pub async fn json(
    service: &Service,
    caller: &Caller,
    outcome: Result<impl Serialize + Send + 'static>,
) -> Result<HttpResponse> {
    match outcome {
        Ok(value) => {
            Ok(HttpResponse::Ok().content_type(content_type(Format::Json)).body(to_json(service, caller, value).await?))
        }
        Err(error) if matches!(&error, Error::Rejected(rejection) if !rejection.renders.is_empty()) => {
            let status = error.status_code();
            let problem = to_json(service, caller, Problem::from(error)).await?;
            Ok(HttpResponse::build(status).content_type(problem::CONTENT_TYPE).body(problem))
        }
        Err(error) => Err(error),
    }
}

/// What turns out to be large is written in the caller's turn, since this thread has other requests to answer.
async fn to_json(service: &Service, caller: &Caller, value: impl Serialize + Send + 'static) -> Result<Vec<u8>> {
    let mut small = SmallBuffer(Vec::new());
    if serde_json::to_writer(&mut small, &value).is_ok() {
        return Ok(small.0);
    }
    service
        .lay_out(caller, move || serde_json::to_vec(&value))
        .await?
        .map_err(|error| Error::internal("writing an answer", error))
}

struct SmallBuffer(Vec<u8>);

impl io::Write for SmallBuffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > SMALL { Err(io::ErrorKind::StorageFull.into()) } else { self.0.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
