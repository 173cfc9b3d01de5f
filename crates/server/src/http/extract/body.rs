//! Request bodies. They are YAML or JSON whatever their `Content-Type` says, so that plain curl works.
//! Only a multipart form is told by it.

use actix_web::dev::Payload;
use actix_web::http::header;
use actix_web::{FromRequest, HttpMessage, HttpRequest};
use bytes::{Bytes, BytesMut};
use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use tokio::time::{Instant, timeout_at};

use super::caller::service_of;
pub use super::multipart::Field;
use super::{multipart, query};
use crate::http::backpressure::{self, Backpressure};
use crate::service::{Caller, Error, Result};
use manifestry_engine::model::Report;
use manifestry_value::limits::MAX_INPUT_BYTES;
use manifestry_value::{Extent, Source};

/// For the bodies that are not documents.
const MAX_SETTINGS_BYTES: usize = 64 << 10;
const MOST_FIELDS: usize = 100;
const MOST_FILES: usize = 5000;

/// A body that has not been read yet, so that nothing is buffered for a caller who is then turned away.
pub struct Body {
    request: HttpRequest,
    payload: Payload,
    announced: Option<usize>,
}

impl FromRequest for Body {
    type Error = Error;
    type Future = std::future::Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let announced =
            request.headers().get(header::CONTENT_LENGTH).and_then(|value| value.to_str().ok()?.parse().ok());
        std::future::ready(Ok(Body { request: request.clone(), payload: payload.take(), announced }))
    }
}

impl Body {
    pub async fn documents(self) -> Result<Bytes> {
        self.read(MAX_INPUT_BYTES, "32 MiB").await
    }

    /// Documents, an archive, or a multipart form of either. `?path=` chooses among the archives' kustomizations.
    pub async fn files(self, caller: &Caller) -> Result<Bytes> {
        let (boundary, paths) = (self.boundary(), query::repeated(&self.request, "path"));
        if boundary.is_none() && paths.is_empty() {
            return self.documents().await;
        }
        let (service, body) = (service_of(&self.request).clone(), self.documents().await?);
        service.offload(caller, move || multipart::to_bundle(body, boundary, &paths)).await
    }

    /// Like [`Body::settings`], where no body means the default.
    pub async fn optional_settings<T: DeserializeOwned + Default + Send + 'static>(self, caller: &Caller) -> Result<T> {
        self.parsed(
            caller,
            |bytes| if bytes.trim_ascii().is_empty() { Ok(T::default()) } else { parse_settings(bytes) },
        )
        .await
    }

    pub async fn settings<T: DeserializeOwned + Send + 'static>(self, caller: &Caller) -> Result<T> {
        self.parsed(caller, parse_settings).await
    }

    async fn parsed<T: Send + 'static>(self, caller: &Caller, parse: fn(&[u8]) -> Result<T>) -> Result<T> {
        let service = service_of(&self.request).clone();
        let bytes = self.read(MAX_SETTINGS_BYTES, "64 KiB").await?;
        service.offload(caller, move || parse(&bytes)).await
    }

    /// What a browser sends for an HTML form.
    pub async fn form<T: DeserializeOwned>(self, limit: usize, limit_in_words: &str) -> Result<T> {
        let bytes = self.read(limit, limit_in_words).await?;
        serde_urlencoded::from_bytes(&bytes).map_err(|error| Error::Malformed(format!("in the form, {error}")))
    }

    /// An HTML form that may have files, in either encoding.
    pub async fn fields(self, caller: &Caller) -> Result<Vec<Field>> {
        let (service, boundary) = (service_of(&self.request).clone(), self.boundary());
        let body = self.documents().await?;
        service.offload(caller, move || parse_fields(body, boundary)).await
    }

    fn boundary(&self) -> Option<String> {
        multer::parse_boundary(self.request.headers().get(header::CONTENT_TYPE)?.to_str().ok()?).ok()
    }

    async fn read(mut self, limit: usize, limit_in_words: &str) -> Result<Bytes> {
        if self.announced.is_some_and(|announced| announced > limit) {
            return Err(too_large(limit_in_words));
        }
        let backpressure = Backpressure::of(&self.request);
        let (mut bytes, mut room, started) =
            (BytesMut::new(), backpressure.room_for_request(&self.request), Instant::now());
        loop {
            let deadline = Instant::now().min(started + backpressure::time_for(bytes.len())) + backpressure.patience;
            let Some(chunk) = timeout_at(deadline, self.payload.next()).await.map_err(|_| Error::TooSlow)? else {
                break;
            };
            let chunk = chunk.map_err(|error| Error::Malformed(format!("the body did not arrive whole: {error}")))?;
            if bytes.len() + chunk.len() > limit {
                return Err(too_large(limit_in_words));
            }
            room.grow(chunk.len())?;
            bytes.extend_from_slice(&chunk);
        }
        // What is parsed from the body may wait in a queue, so the room is kept until the request is answered.
        self.request.extensions_mut().insert(room);
        Ok(bytes.freeze())
    }
}

fn too_large(limit_in_words: &str) -> Error {
    Error::TooLarge(format!("the body is larger than the limit of {limit_in_words}"))
}

fn parse_fields(body: Bytes, boundary: Option<String>) -> Result<Vec<Field>> {
    let (mut fields, mut files) = (Vec::new(), 0);
    let mut take = |field: Field| {
        files += usize::from(field.file_name.is_some());
        fields.push(field);
        if fields.len() - files > MOST_FIELDS || files > MOST_FILES {
            return Err(too_large(&format!("{MOST_FIELDS} fields and {MOST_FILES} files")));
        }
        Ok(())
    };
    match boundary {
        Some(boundary) => multipart::for_each(body, boundary, take)?,
        None => form_urlencoded::parse(&body).try_for_each(|(name, text)| {
            take(Field { name: Some(name.into()), file_name: None, bytes: text.into_owned().into() })
        })?,
    }
    Ok(fields)
}

fn parse_settings<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let text = manifestry_value::stream::decode(bytes, None).map_err(Report::from)?;
    if text.trim().is_empty() {
        return Err(Error::Malformed("the body is empty".into()));
    }
    let mut extent = Extent::default();
    let tree = manifestry_value::parse(&Source::of(text), &mut extent).map_err(Report::from)?;
    if extent.nodes.max(extent.bytes) > MAX_SETTINGS_BYTES {
        return Err(too_large("64 KiB, once its aliases are written out"));
    }
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(&tree.to_json())).map_err(|error| {
        // The position would be in the JSON made here, which the caller never saw.
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        Error::Malformed(format!("in the body, {cause}"))
    })
}
