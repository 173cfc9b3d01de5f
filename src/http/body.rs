//! Request bodies. They are YAML or JSON whatever their `Content-Type` says, so that plain curl works.

use actix_web::dev::Payload;
use actix_web::http::header;
use actix_web::{FromRequest, HttpRequest};
use bytes::{Bytes, BytesMut};
use futures_util::StreamExt;
use serde::de::DeserializeOwned;

use crate::model::Report;
use crate::service::{Error, Result};
use crate::value::limits::MAX_INPUT_BYTES;
use crate::value::{self, Extent, Source};

/// For the bodies that are not documents, which are small enough to parse on a worker.
const MAX_SETTINGS_BYTES: usize = 64 << 10;

/// A body that has not been read yet, so that nothing is buffered for a caller who is then turned away.
pub struct Body {
    payload: Payload,
    announced: Option<usize>,
}

impl FromRequest for Body {
    type Error = Error;
    type Future = std::future::Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let announced =
            request.headers().get(header::CONTENT_LENGTH).and_then(|value| value.to_str().ok()?.parse().ok());
        std::future::ready(Ok(Body { payload: payload.take(), announced }))
    }
}

impl Body {
    pub async fn documents(self) -> Result<Bytes> {
        self.read(MAX_INPUT_BYTES, "32 MiB").await
    }

    pub async fn settings<T: DeserializeOwned>(self) -> Result<T> {
        let bytes = self.read(MAX_SETTINGS_BYTES, "64 KiB").await?;
        let text = value::stream::decode(&bytes, None).map_err(Report::from)?;
        if text.trim().is_empty() {
            return Err(Error::Malformed("the body is empty".into()));
        }
        let json = value::parse(&Source::of(text), &mut Extent::default()).map_err(Report::from)?.to_json();
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(&json)).map_err(|error| {
            // The position would be in the JSON made here, which the caller never saw.
            let message = error.to_string();
            Error::Malformed(format!(
                "in the body, {}",
                message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause)
            ))
        })
    }

    async fn read(mut self, limit: usize, limit_in_words: &str) -> Result<Bytes> {
        let too_large = || Error::TooLarge(format!("the body is larger than the limit of {limit_in_words}"));
        if self.announced.is_some_and(|announced| announced > limit) {
            return Err(too_large());
        }
        let mut bytes = BytesMut::new();
        while let Some(chunk) = self.payload.next().await {
            let chunk = chunk.map_err(|error| Error::Malformed(format!("the body did not arrive whole: {error}")))?;
            if bytes.len() + chunk.len() > limit {
                return Err(too_large());
            }
            bytes.extend_from_slice(&chunk);
        }
        Ok(bytes.freeze())
    }
}
