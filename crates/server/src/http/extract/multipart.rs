//! Multipart forms: what `curl -F` sends, and a browser for a form with a file.

use std::convert::Infallible;

use bytes::Bytes;
use futures_util::{FutureExt, stream};

use crate::service::{Error, Result};
use manifestry_engine::model::bundle::{self, Label};

const LONGEST_NAME: usize = 255;

pub struct Field {
    pub name: Option<String>,
    pub file_name: Option<String>,
    pub bytes: Bytes,
}

/// The bundle of files that `manifestry apply` would send.
pub(super) fn to_bundle(body: Bytes, boundary: String) -> Result<Bytes> {
    let mut files = Vec::new();
    for_each(body, boundary, |Field { name, file_name, bytes }| {
        bundle::append_bytes(
            &mut files,
            &Label { is_live: name.as_deref() == Some("live"), name: file_name.or(name), ..Label::default() },
            &bytes,
        );
        Ok(())
    })?;
    Ok(files.into())
}

pub(super) fn for_each(body: Bytes, boundary: String, mut take: impl FnMut(Field) -> Result<()>) -> Result<()> {
    let malformed =
        |error: multer::Error| Error::Malformed(format!("the body is not the multipart form that it says: {error}"));
    let clip = |name: &str| String::from_iter(name.chars().take(LONGEST_NAME));
    let read = async {
        let mut parts = multer::Multipart::new(stream::iter([Ok::<_, Infallible>(body)]), boundary);
        while let Some(part) = parts.next_field().await.map_err(malformed)? {
            let (name, file_name) = (part.name().map(clip), part.file_name().map(clip));
            take(Field { name, file_name, bytes: part.bytes().await.map_err(malformed)? })?;
        }
        Ok(())
    };
    // The whole body is there, so nothing waits.
    read.now_or_never().unwrap_or_else(|| Err(malformed(multer::Error::IncompleteStream)))
}
