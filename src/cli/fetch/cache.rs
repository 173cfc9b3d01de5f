//! Downloads on disk, named by their digest.
//!
//! A file is written under a name of its own and then renamed, and is hashed whenever it is read. So neither a kill,
//! a power cut nor a second process can make it give wrong bytes, and it needs no lock. What cannot be read or
//! written, as in a read-only container, is downloaded again.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Result;
use super::digest::{self, Digest};
use crate::cli::files;

/// No process takes this long to write one file, or to use a checkout.
const ABANDONED: Duration = Duration::from_secs(3600);

#[derive(Clone)]
pub(super) struct Cache {
    root: Option<PathBuf>,
}

impl Cache {
    pub fn new(root: Option<PathBuf>) -> Cache {
        Cache { root }
    }

    pub fn get(&self, digest: Digest) -> Option<Vec<u8>> {
        self.read("sha256", digest).filter(|bytes| Digest::of(bytes) == digest)
    }

    pub fn put(&self, bytes: &[u8]) -> Digest {
        let digest = Digest::of(bytes);
        if self.read("sha256", digest).as_deref() != Some(bytes) {
            self.write("sha256", digest, bytes);
        }
        digest
    }

    /// Only what has the digest is given or kept.
    pub fn get_or(&self, digest: Digest, what: &str, download: impl FnOnce() -> Result<Vec<u8>>) -> Result<Vec<u8>> {
        if let Some(bytes) = self.get(digest) {
            return Ok(bytes);
        }
        let bytes = download()?;
        digest::check(digest, &bytes, what)?;
        self.write("sha256", digest, &bytes);
        Ok(bytes)
    }

    /// The name is stored only as its hash, since a URL may hold a token.
    pub fn remember(&self, name: &str, bytes: &[u8]) {
        self.write("names", Digest::of(name.as_bytes()), self.put(bytes).hex().as_bytes());
    }

    pub fn recall(&self, name: &str) -> Option<Vec<u8>> {
        self.get(Digest::from_hex(str::from_utf8(&self.read("names", Digest::of(name.as_bytes()))?).ok()?)?)
    }

    pub(super) fn place(&self, folder: &str) -> Option<PathBuf> {
        Some(self.root.as_ref()?.join(folder))
    }

    fn read(&self, folder: &str, name: Digest) -> Option<Vec<u8>> {
        fs::read(self.place(folder)?.join(name.hex())).ok()
    }

    fn write(&self, folder: &str, name: Digest, bytes: &[u8]) {
        let Some(root) = &self.root else { return };
        let (folder, partials) = (root.join(folder), root.join("partial"));
        let partial = partials.join(uuid::Uuid::now_v7().to_string());
        let written = create_folder(&folder)
            .and_then(|()| create_folder(&partials))
            .and_then(|()| files::create_private(&partial)?.write_all(bytes))
            .and_then(|()| fs::rename(&partial, folder.join(name.hex())));
        if written.is_err() {
            fs::remove_file(&partial).ok();
        }
        for left in fs::read_dir(partials).into_iter().flatten().flatten() {
            if left
                .metadata()
                .and_then(|file| file.modified())
                .is_ok_and(|at| at.elapsed().is_ok_and(|age| age > ABANDONED))
            {
                fs::remove_file(left.path()).or_else(|_| fs::remove_dir_all(left.path())).ok();
            }
        }
    }
}

/// Charts from a private repository are not for the machine's other users.
pub(super) fn create_folder(folder: &Path) -> std::io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
