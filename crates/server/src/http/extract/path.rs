//! The parts of a URL's path, parsed once.

use std::future::{Ready, ready};

use actix_web::dev::Payload;
use actix_web::{FromRequest, HttpRequest};

use super::query::{self, At};
use crate::service::{Error, Result, Which};
use manifestry_engine::model::{DocumentKey, InvalidName, Kind, Name};

/// Makes `$type` an extractor that is computed from the request's head.
macro_rules! extractor {
    ($type:ty, $parse:expr) => {
        impl FromRequest for $type {
            type Error = Error;
            type Future = Ready<Result<Self>>;

            fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
                ready($parse(request))
            }
        }
    };
}
pub(crate) use extractor;

pub struct Collection {
    pub kind: Kind,
    pub namespace: Option<Name>,
}

/// The document that the path names.
pub struct PathKey(pub DocumentKey);

/// The `{name}` of something that is not a document.
pub struct Named(pub Name);

pub struct RevisionNumber(pub u32);

extractor!(Collection, collection);
extractor!(PathKey, |request| document(request).map(PathKey));
extractor!(Named, |request| name(request).map(Named));
extractor!(RevisionNumber, |request| number(segment(request, "revision"), "a revision's number").map(RevisionNumber));
extractor!(Which, record);

fn collection(request: &HttpRequest) -> Result<Collection> {
    let namespace = request.match_info().get("namespace").map(Name::parse_namespace).transpose().map_err(malformed)?;
    Ok(Collection {
        kind: *request.app_data().ok_or_else(|| Error::internal("reading the path", "the route has no kind"))?,
        namespace,
    })
}

fn document(request: &HttpRequest) -> Result<DocumentKey> {
    let Collection { kind, namespace } = collection(request)?;
    Ok(DocumentKey { kind, namespace, name: name(request)? })
}

fn name(request: &HttpRequest) -> Result<Name> {
    Name::parse(segment(request, "name")).map_err(malformed)
}

/// `{number}` and `?at=` together, so that no route about a record can pass over the time.
fn record(request: &HttpRequest) -> Result<Which> {
    match (which(segment(request, "number"))?, query::parse::<At>(request)?.at) {
        (which, None) => Ok(which),
        (Which::Latest, Some(time)) => Ok(Which::At(time)),
        _ => Err(Error::Malformed("`at` chooses the record, so write `latest` in place of its number".into())),
    }
}

pub fn which(text: &str) -> Result<Which> {
    if text == "latest" { Ok(Which::Latest) } else { number(text, "a record's number, or `latest`").map(Which::Number) }
}

fn number(text: &str, expected: &str) -> Result<u32> {
    if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Error::Malformed(format!("{text:?} is not {expected}")));
    }
    text.parse().map_err(|_| Error::NotFound(format!("nothing has the number {text}")))
}

pub fn segment<'r>(request: &'r HttpRequest, name: &str) -> &'r str {
    request.match_info().get(name).unwrap_or_default()
}

pub fn malformed(error: InvalidName) -> Error {
    Error::Malformed(error.to_string())
}
