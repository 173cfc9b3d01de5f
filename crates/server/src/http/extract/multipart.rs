//! Multipart forms: what `curl -F` sends, and a browser for a form with a file.

use std::convert::Infallible;

use bytes::Bytes;
use futures_util::{FutureExt, stream};

use crate::service::{Error, Result};
use manifestry_engine::chart::archive;
use manifestry_engine::model::bundle::{self, Label};
use manifestry_value::limits::MAX_INPUT_BYTES;

const LONGEST_NAME: usize = 255;

pub struct Field {
    pub name: Option<String>,
    pub file_name: Option<String>,
    pub bytes: Bytes,
}

/// The bundle of files that `manifestry apply` would send. Without a `boundary`, the body is one file.
pub(super) fn to_bundle(body: Bytes, boundary: Option<String>, paths: &[String]) -> Result<Bytes> {
    let (mut files, mut has_archive) = (Vec::new(), false);
    let mut add = |Field { name, file_name, bytes }| {
        let mut label =
            Label { is_live: name.as_deref() == Some("live"), name: file_name.or(name), ..Label::default() };
        if archive::is_archive(&bytes) {
            (label.paths, has_archive) = (paths.to_vec(), true);
        }
        bundle::append_bytes(&mut files, &label, &bytes);
        // Each archive repeats the paths.
        let too_large = || Error::TooLarge("the form has too many archives for these `path`s".into());
        if files.len() > 4 * MAX_INPUT_BYTES { Err(too_large()) } else { Ok(()) }
    };
    match boundary {
        Some(boundary) => for_each(body, boundary, add)?,
        None => add(Field { name: None, file_name: None, bytes: body })?,
    }
    if !paths.is_empty() && !has_archive {
        return Err(Error::Malformed(
            "`path` chooses a kustomization in an archive, and the body has no archive".into(),
        ));
    }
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
