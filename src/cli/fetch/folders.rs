//! Whole folders in the cache. As with its files, each is named by its digest, and is hashed whenever it is used.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use walkdir::WalkDir;

use super::cache::{Cache, create_folder};
use super::digest::Digest;

pub(in crate::cli) struct Folder {
    path: PathBuf,
    /// Then it goes when this is dropped.
    is_temporary: bool,
}

impl Folder {
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if self.is_temporary {
            fs::remove_dir_all(&self.path).ok();
        }
    }
}

impl Cache {
    /// An empty one. It is among the system's temporary files if the cache cannot be written.
    pub(super) fn new_folder(&self) -> io::Result<Folder> {
        let make = |within: PathBuf| {
            let path = within.join(format!("manifestry-{}", uuid::Uuid::now_v7()));
            create_folder(&path).and_then(|()| path.canonicalize()).map(|path| Folder { path, is_temporary: true })
        };
        self.place("partial").and_then(|partials| make(partials).ok()).map_or_else(|| make(env::temp_dir()), Ok)
    }

    pub(super) fn recall_folder(&self, name: &str) -> Option<Folder> {
        self.folder(Digest::from_hex(str::from_utf8(&self.recall(name)?).ok()?)?)
    }

    /// Gives the draft back if it cannot be kept.
    pub(super) fn keep_folder(&self, name: &str, draft: Folder) -> Folder {
        let keep = || {
            let (digest, folders) = (digest_of(&draft.path).ok()?, self.place("folders")?);
            let path = folders.join(digest.hex());
            if path.exists() && self.folder(digest).is_none() {
                fs::remove_dir_all(&path).ok()?;
            }
            create_folder(&folders).ok()?;
            self.remember(name, digest.hex().as_bytes());
            // It fails if the same files are there already, and then the draft does for this run.
            let kept = folders.canonicalize().ok()?.join(digest.hex());
            fs::rename(&draft.path, &kept).ok().map(|()| Folder { path: kept, is_temporary: false })
        };
        keep().unwrap_or(draft)
    }

    fn folder(&self, digest: Digest) -> Option<Folder> {
        let path = self.place("folders")?.join(digest.hex()).canonicalize().ok()?;
        (digest_of(&path).ok()? == digest).then(|| Folder { path, is_temporary: false })
    }
}

/// Of every name, content and link in it.
fn digest_of(folder: &Path) -> io::Result<Digest> {
    let mut listing = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        let (path, kind) = (entry.path(), entry.file_type());
        let (letter, content) = if kind.is_file() {
            (b'f', fs::read(path)?)
        } else if kind.is_symlink() {
            (b'l', fs::read_link(path)?.into_os_string().into_encoded_bytes())
        } else {
            (b'd', Vec::new())
        };
        listing.extend(path.strip_prefix(folder).unwrap_or(path).as_os_str().as_encoded_bytes());
        listing.extend([0, letter].into_iter().chain(Digest::of(content).hex().into_bytes()));
    }
    Ok(Digest::of(listing))
}
