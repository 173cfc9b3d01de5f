//! The files that a kustomization or a repository is read from. The caller hands them in, since the engine does no I/O.
//!
//! A path starts with `/`, and has no `.`, `..` or empty part.

mod git_address;
mod memory;
mod path;
mod reader;
mod remote_path;

use std::sync::Arc;

use manifestry_value::{Code, Fault, Source};

pub use git_address::GitAddress;
pub use memory::Memory;
pub use path::{is_within, join, name, parent, relative};
pub use reader::{Reader, Reads};
pub use remote_path::{has_login, without_login};

pub trait Tree: Send + Sync {
    /// What is at `path`, if anything. An error is a refusal, as of a link that leaves the tree.
    fn find(&self, path: &str) -> Result<Option<Entry>, Fault>;

    /// A file that [`find`](Self::find) gave. One above the limit on input is refused unread.
    fn read(&self, path: &str) -> Result<Arc<Vec<u8>>, Fault>;

    /// The names in a folder, sorted.
    fn list(&self, folder: &str) -> Result<Vec<String>, Fault>;

    /// What origins and messages call a path.
    fn shown(&self, path: &str) -> String {
        if path == "/" { "." } else { path.trim_start_matches('/') }.to_owned()
    }

    /// Told of each text before it is parsed.
    fn adopt(&self, _source: &Arc<Source>) {}

    /// Brings something remote into the tree, and gives its path: a file, a checkout's root, or a chart.
    fn fetch(&self, remote: &Remote) -> Result<String, Fault> {
        Err(Fault::new(Code::Unsupported, format!("{} is remote, and nothing is fetched here", remote.kind())))
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    /// With its links resolved.
    pub path: String,
    pub is_folder: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Remote {
    File {
        url: String,
    },
    Git(GitAddress),
    Chart {
        repository: String,
        name: String,
        /// Empty for the newest.
        version: String,
        /// Whether a prerelease may be the newest.
        devel: bool,
    },
}

impl Remote {
    /// Its address may hold a password, so a message says only this.
    fn kind(&self) -> &'static str {
        match self {
            Self::File { .. } => "this file",
            Self::Git(_) => "this repository",
            Self::Chart { .. } => "this chart",
        }
    }
}

impl<T: Tree + ?Sized> Tree for &T {
    fn find(&self, path: &str) -> Result<Option<Entry>, Fault> {
        (**self).find(path)
    }

    fn read(&self, path: &str) -> Result<Arc<Vec<u8>>, Fault> {
        (**self).read(path)
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, Fault> {
        (**self).list(folder)
    }

    fn shown(&self, path: &str) -> String {
        (**self).shown(path)
    }

    fn adopt(&self, source: &Arc<Source>) {
        (**self).adopt(source);
    }

    fn fetch(&self, remote: &Remote) -> Result<String, Fault> {
        (**self).fetch(remote)
    }
}
