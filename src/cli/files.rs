//! Reads the files, folders and standard input that a command is given.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use crate::value::limits::MAX_INPUT_BYTES;

use super::Failure;

pub(super) struct File {
    /// As diagnostics name it.
    pub name: Arc<str>,
    pub bytes: Vec<u8>,
}

/// A folder gives its YAML and JSON files at any depth, in name order, without hidden ones. No file is read twice.
///
/// Reading stops just past the input limit, which is left for the engine to report.
pub(super) fn read_all(paths: &[PathBuf]) -> Result<Vec<File>, Failure> {
    let mut found = Vec::new();
    for path in paths {
        found.extend(if path.is_dir() { files_in(path)? } else { vec![path.clone()] });
    }
    let (mut files, mut seen, mut room) = (Vec::new(), HashSet::new(), MAX_INPUT_BYTES + 1);
    for path in
        found.iter().filter(|path| paths.len() == 1 || seen.insert(path.canonicalize().unwrap_or_else(|_| path.into())))
    {
        let file = read_up_to(path, room)?;
        room -= file.bytes.len();
        files.push(file);
    }
    Ok(files)
}

pub(super) fn read(path: &Path) -> Result<File, Failure> {
    read_up_to(path, MAX_INPUT_BYTES + 1)
}

fn read_up_to(path: &Path, limit: usize) -> Result<File, Failure> {
    let mut bytes = Vec::new();
    let (name, outcome) = if path == Path::new("-") {
        ("<stdin>".into(), io::stdin().take(limit as u64).read_to_end(&mut bytes))
    } else {
        let outcome = fs::File::open(path).and_then(|file| {
            bytes.reserve(limit.min(file.metadata()?.len() as usize));
            file.take(limit as u64).read_to_end(&mut bytes)
        });
        (path.to_string_lossy().into(), outcome)
    };
    match outcome {
        Ok(_) => Ok(File { name, bytes }),
        Err(error) => Err(Failure::Usage(format!("cannot read {name}: {error}"))),
    }
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let is_document = |path: &Path| {
        path.extension().is_some_and(|own| ["yaml", "yml", "json"].iter().any(|known| own.eq_ignore_ascii_case(known)))
    };
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let mut paths = Vec::new();
    for entry in
        walk.filter_entry(|entry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b"."))
    {
        let entry = entry.map_err(|error| Failure::Usage(format!("cannot read {}: {error}", folder.display())))?;
        if entry.file_type().is_file() && is_document(entry.path()) {
            paths.push(entry.into_path());
        }
    }
    if paths.is_empty() {
        return Err(Failure::Usage(format!("{} holds no .yaml, .yml or .json file", folder.display())));
    }
    Ok(paths)
}
