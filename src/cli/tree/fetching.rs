//! Remote bases, files and charts, each fetched once in a run, and shown to the engine as part of its tree.
//!
//! Each lies at its [`Remote::path`].

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::network::Network;
use crate::cli::git::without_login;
use manifestry_engine::tree::{Entry, Remote, Tree};
use manifestry_value::{Code, Fault, Source};

#[derive(Clone, Default, clap::Args)]
pub(in crate::cli) struct FetchArgs {
    /// Fetch charts from registries without TLS
    #[arg(long)]
    pub plain_http: bool,
    /// Trust these authorities for charts' repositories, instead of the system's
    #[arg(long, value_name = "FILE")]
    pub chart_ca_file: Option<PathBuf>,
}

/// What a run has fetched. Any number of trees and threads may share it. Dropping it removes its temporary folders.
pub(in crate::cli) struct Remotes {
    network: Network,
    reads_local_repositories: bool,
    /// By their paths. Whoever asks first fetches, and others wait for that one alone.
    trees: Mutex<HashMap<String, Arc<OnceLock<Fetched>>>>,
}

/// A tree of its own: a repository's files, or one file at `/`.
type Fetched = Result<Arc<dyn Tree>, Fault>;

impl Remotes {
    pub fn new(flags: &FetchArgs) -> Remotes {
        Remotes { network: Network::new(flags), reads_local_repositories: false, trees: Mutex::default() }
    }

    /// Takes `file://` URLs too, which only a command that may read any folder should.
    pub fn with_local_repositories(self) -> Remotes {
        Remotes { reads_local_repositories: true, ..self }
    }

    /// What the user should be told, since the last call.
    pub fn take_warnings(&self) -> Vec<Fault> {
        self.network.take_warnings()
    }

    fn fetch(&self, remote: &Remote) -> Result<String, Fault> {
        if let Remote::Git(git) = remote
            && git.is_local()
            && !self.reads_local_repositories
        {
            let message = format!("{} is a folder of this machine, so it is not read", without_login(&git.repository));
            return Err(Fault::new(Code::Forbidden, message));
        }
        let path = remote.path();
        let slot = self.trees.lock().unwrap_or_else(PoisonError::into_inner).entry(path.clone()).or_default().clone();
        slot.get_or_init(|| self.network.fetch(remote)).clone().map(|_| path)
    }

    /// The fetched tree that `path` lies in, with the path of its top and the path within it.
    fn holder<'a>(&self, path: &'a str) -> Option<(Arc<dyn Tree>, &'a str, &'a str)> {
        let (top, within) = path.split_at(Remote::holder(path)?.len());
        let slot = self.trees.lock().unwrap_or_else(PoisonError::into_inner).get(top)?.clone();
        Some((slot.get()?.clone().ok()?, top, if within.is_empty() { "/" } else { within }))
    }
}

/// A tree that can fetch.
pub(in crate::cli) struct Fetching<'a, T> {
    pub local: T,
    pub remotes: &'a Remotes,
}

impl<T: Tree> Tree for Fetching<'_, T> {
    fn find(&self, path: &str) -> Result<Option<Entry>, Fault> {
        let Some((tree, top, within)) = self.remotes.holder(path) else { return self.local.find(path) };
        let whole = |entry: Entry| Entry { path: format!("{top}{}", entry.path.trim_end_matches('/')), ..entry };
        Ok(tree.find(within)?.map(whole))
    }

    fn read(&self, path: &str) -> Result<Arc<Vec<u8>>, Fault> {
        self.remotes.holder(path).map_or_else(|| self.local.read(path), |(tree, _, within)| tree.read(within))
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, Fault> {
        self.remotes.holder(folder).map_or_else(|| self.local.list(folder), |(tree, _, within)| tree.list(within))
    }

    fn shown(&self, path: &str) -> String {
        self.remotes.holder(path).map_or_else(|| self.local.shown(path), |(tree, _, within)| tree.shown(within))
    }

    fn adopt(&self, source: &Arc<Source>) {
        self.local.adopt(source);
    }

    fn fetch(&self, remote: &Remote) -> Result<String, Fault> {
        self.remotes.fetch(remote)
    }
}
