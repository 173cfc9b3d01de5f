//! What the playground's form sends: a text, archives, and the files of a folder.

use std::sync::Arc;

use bytes::Bytes;

use crate::http::extract::body::Field;
use crate::http::pages::welcome;
use crate::service::{Error, Result};
use manifestry_engine::chart::archive;
use manifestry_engine::kustomize::FILE_NAMES;
use manifestry_engine::model::bundle::{self, Label};
use manifestry_engine::render::{Files, Snapshot};

const MAX_TEXT_BYTES: usize = 4 << 20;
const MAX_PATH_BYTES: usize = 1024;

#[derive(Default)]
pub struct Pasted {
    pub documents: String,
    pub strict: bool,
    /// Which of several kustomizations to build.
    pub path: String,
    /// The index of a line in the part of the result that is to be shown.
    pub row: usize,
    pub has_files: bool,
    /// The text and the files, as the engine takes them.
    pub input: Bytes,
}

impl Pasted {
    pub fn example() -> Pasted {
        Pasted { documents: welcome::EXAMPLE.into(), input: welcome::EXAMPLE.into(), ..Pasted::default() }
    }

    pub fn from_form(fields: &[Field]) -> Result<Pasted> {
        let named = |name: &'static str| fields.iter().filter(move |field| field.name.as_deref() == Some(name));
        let text = |name| named(name).next().and_then(|field| str::from_utf8(&field.bytes).ok());
        let absent = || Error::Malformed("the form has no field `documents` with text in UTF-8".into());
        // A browser sends each line end of the editor as two bytes.
        let mut documents = text("documents").ok_or_else(absent)?.replace("\r\n", "\n");
        if documents.len() > MAX_TEXT_BYTES {
            return Err(Error::TooLarge("the text is larger than the playground's limit of 4 MiB".into()));
        }
        let path = text("path").unwrap_or_default().trim().to_owned();
        if path.len() > MAX_PATH_BYTES {
            return Err(Error::Malformed("the path is longer than the limit of 1,024 bytes".into()));
        }
        // It also sends an empty file with no name when none was chosen.
        let chosen = |name| named(name).filter(|field| !field.bytes.is_empty() || !file_name(field).is_empty());

        let mut input = Vec::new();
        for field in chosen("chart") {
            let name = Some(file_name(field)).filter(|name| !name.is_empty()).unwrap_or("chart");
            if !archive::is_archive(&field.bytes) {
                return Err(Error::Malformed(format!(
                    "{name} is no .tgz archive; `helm package` makes one of a chart"
                )));
            }
            add_archive(&mut input, name, &path, &field.bytes);
        }
        if chosen("folder").next().is_some() {
            add_folder(&mut input, chosen("folder"), &path)?;
        }
        let has_files = !input.is_empty();
        // The example's application would be rendered in place of the files.
        if has_files && documents == welcome::EXAMPLE {
            documents.clear();
        }
        bundle::append_bytes(&mut input, &Label::default(), documents.as_bytes());
        let row = text("row").and_then(|row| row.parse::<usize>().ok()).unwrap_or(1).saturating_sub(1);
        Ok(Pasted { documents, strict: named("strict").next().is_some(), path, row, has_files, input: input.into() })
    }
}

fn file_name(field: &Field) -> &str {
    field.file_name.as_deref().unwrap_or_default()
}

fn add_archive(input: &mut Vec<u8>, name: &str, path: &str, bytes: &[u8]) {
    let paths = Vec::from_iter((!path.is_empty()).then(|| path.to_owned()));
    bundle::append_bytes(input, &Label { name: Some(name.into()), paths, ..Label::default() }, bytes);
}

/// A browser names each file by its path, which starts with the chosen folder. The user's `path` may or may not.
fn add_folder<'f>(input: &mut Vec<u8>, fields: impl Iterator<Item = &'f Field>, path: &str) -> Result<()> {
    let mut snapshot = Snapshot::default();
    for field in fields.filter(|field| !Files::is_of_git(file_name(field))) {
        snapshot.files.share(file_name(field), Arc::new(field.bytes.to_vec()));
    }
    let folders = snapshot.files.iter().filter_map(|(file, _)| file.rsplit_once('/'));
    let folders = Vec::from_iter(folders.filter(|(_, name)| FILE_NAMES.contains(name)).map(|(folder, _)| folder));
    let Some(top) = folders.first().and_then(|folder| folder.split('/').next()) else {
        let message = "the folder has no kustomization.yaml; of a chart, choose the .tgz that `helm package` makes";
        return Err(Error::Malformed(message.into()));
    };
    let is_whole = path.is_empty() || folders.contains(&path.trim_end_matches('/'));
    let packed = snapshot.pack().map_err(|error| Error::Malformed(format!("the folder cannot be read: {error}")))?;
    add_archive(input, top, &if is_whole { path.to_owned() } else { format!("{top}/{path}") }, &packed);
    Ok(())
}
