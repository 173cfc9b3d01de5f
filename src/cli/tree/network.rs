//! Fetches one remote thing, and makes a small tree of it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Disk, FetchArgs};
use crate::cli::fetch::{Fetcher, Folder, Settings, Tls, WITH_PRERELEASES, check_out, label};
use crate::cli::git::without_login;
use manifestry_engine::tree::{Entry, Remote, Tree};
use manifestry_value::{Code, Fault};

pub(super) struct Network {
    flags: FetchArgs,
    /// One for each server. So an index is read once, and different servers are asked at the same time.
    fetchers: Mutex<BTreeMap<String, Arc<Mutex<Fetcher>>>>,
    checkouts: Mutex<Vec<Folder>>,
}

impl Network {
    pub fn new(flags: &FetchArgs) -> Self {
        Self { flags: flags.clone(), fetchers: Mutex::default(), checkouts: Mutex::default() }
    }

    pub fn fetch(&self, remote: &Remote) -> Result<Arc<dyn Tree>, Fault> {
        match remote {
            Remote::File { url } => Ok(OneFile::tree(label(url), lock(&self.fetcher(url)).file(url)?)),
            Remote::Chart { repository, name, version, devel } => {
                let archive = self.chart(
                    repository,
                    name,
                    if version.is_empty() && *devel { WITH_PRERELEASES } else { version },
                )?;
                Ok(OneFile::tree(
                    format!("{}/{name}", without_login(&label(repository)).trim_end_matches('/')),
                    archive,
                ))
            }
            Remote::Git(address) => {
                let folder = check_out(address, Settings::from_environment().cache.as_deref())?;
                let disk = Disk::beneath(folder.path(), format!("{}/", without_login(&address.repository)));
                lock(&self.checkouts).push(folder);
                Ok(Arc::new(disk))
            }
        }
    }

    pub fn take_warnings(&self) -> Vec<Fault> {
        lock(&self.fetchers).values().flat_map(|fetcher| lock(fetcher).take_warnings()).collect()
    }

    fn chart(&self, repository: &str, name: &str, version: &str) -> Result<Vec<u8>, Fault> {
        // The names that Helm has saved are this user's, and mean nothing in a file.
        if !repository.contains("://") {
            return Err(Fault::new(Code::InvalidValue, "a chart's repository is an https://, http:// or oci:// URL"));
        }
        let fetcher = self.fetcher(repository);
        let archive = if version.starts_with("sha256:") {
            lock(&fetcher).by_name(repository, &format!("{name}@{version}"), "", None)
        } else {
            lock(&fetcher).by_name(repository, name, version, None)
        };
        Ok(archive?)
    }

    fn fetcher(&self, url: &str) -> Arc<Mutex<Fetcher>> {
        let new = || {
            let tls = Tls { ca_file: self.flags.chart_ca_file.clone(), ..Tls::default() };
            let settings = Settings { tls, plain_http: self.flags.plain_http, ..Settings::from_environment() };
            Arc::new(Mutex::new(Fetcher::new(settings)))
        };
        lock(&self.fetchers).entry(url.split('/').nth(2).unwrap_or_default().to_owned()).or_insert_with(new).clone()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A tree whose top is a file.
struct OneFile {
    name: String,
    bytes: Arc<Vec<u8>>,
}

impl OneFile {
    fn tree(name: String, bytes: Vec<u8>) -> Arc<dyn Tree> {
        Arc::new(OneFile { name, bytes: Arc::new(bytes) })
    }
}

impl Tree for OneFile {
    fn find(&self, path: &str) -> Result<Option<Entry>, Fault> {
        Ok((path == "/").then(|| Entry { path: path.into(), is_folder: false }))
    }

    fn read(&self, _: &str) -> Result<Arc<Vec<u8>>, Fault> {
        Ok(self.bytes.clone())
    }

    fn list(&self, _: &str) -> Result<Vec<String>, Fault> {
        Ok(Vec::new())
    }

    fn shown(&self, path: &str) -> String {
        format!("{}{}", self.name, path.trim_end_matches('/'))
    }
}
