//! Gets charts, files and git repositories. Only the client does: the server fetches nothing.
//!
//! A [`Fetcher`] knows no flags, so any command can use one. A name is always looked up at its source, since a
//! version can be published again; the archive then comes from the cache if one with that digest is there.

mod cache;
mod challenge;
mod checkouts;
mod client;
mod credentials;
mod dependencies;
mod digest;
mod error;
mod folders;
mod index;
mod manifest;
mod oci;
mod registry;
mod repositories;
mod repository;
mod selector;
mod settings;

use std::collections::HashMap;

pub(super) use checkouts::check_out;
pub(super) use credentials::Login;
pub(super) use folders::Folder;
pub(super) use settings::{Settings, Tls, config_folder};

use self::cache::Cache;
use self::client::Client;
use self::error::{Error, Result};
use self::index::Index;
use self::repositories::Repository;
use self::selector::Selector;
use super::progress::spinner;
use manifestry_value::{Code, Fault};

/// As a version: the newest, be it a prerelease.
pub(super) const WITH_PRERELEASES: &str = ">0.0.0-0";
/// No archive that unpacks within the limit is larger.
const MAX_ARCHIVE_BYTES: u64 = 101 << 20;

/// What messages call a chart or a file: its reference, without the password or token that a URL may hold.
pub(super) fn label(reference: &str) -> String {
    repositories::http_url(reference).map_or_else(|_| reference.to_owned(), |url| client::shown(&url))
}

pub(super) struct Fetcher {
    settings: Settings,
    client: Client,
    cache: Cache,
    /// By URL, so that a repository with many wanted charts is read once.
    indexes: HashMap<String, Index>,
    /// The `Authorization` that each repository of a registry last accepted.
    grants: HashMap<String, String>,
    warnings: Vec<Error>,
}

impl Fetcher {
    pub fn new(settings: Settings) -> Fetcher {
        let (client, cache) = (Client::new(settings.timeout), Cache::new(settings.cache.clone()));
        Fetcher { settings, client, cache, indexes: HashMap::new(), grants: HashMap::new(), warnings: Vec::new() }
    }

    /// The archive of `oci://host/path/name`, of `repository/name` or at a URL. `version` may be a range, or empty
    /// for the newest release. `login` stands in for saved credentials.
    pub fn by_reference(&mut self, reference: &str, version: &str, login: Option<&Login>) -> Result<Vec<u8>> {
        let _spinner = spinner(&format!("fetching {}", label(reference)));
        if let Some(reference) = reference.strip_prefix("oci://") {
            return self.pull(reference, version, login);
        }
        match reference.split_once('/') {
            Some(("http:" | "https:", _)) => self.download(reference, login),
            Some((saved, name)) if !saved.ends_with(':') => {
                let repository = self.repository(&format!("@{saved}"), login).map_err(|error| Error {
                    message: format!("{reference} is no file or folder, and {}", error.message),
                    ..error
                })?;
                self.in_repository(&repository, name, version)
            }
            _ => Err("a chart is a path, `repository/name`, or an oci://, https:// or http:// URL".to_owned().into()),
        }
    }

    /// The archive of a chart in `repository`, which is a URL, an `oci://` path, or `@` and a name saved by Helm.
    pub fn by_name(&mut self, repository: &str, name: &str, version: &str, login: Option<&Login>) -> Result<Vec<u8>> {
        let _spinner = spinner(&format!("fetching {name} {version}"));
        if let Some(path) = repository.strip_prefix("oci://") {
            return self.pull(&format!("{}/{name}", path.trim_end_matches('/')), version, login);
        }
        self.in_repository(&self.repository(repository, login)?, name, version)
    }

    /// What the user should be told, since the last call.
    pub fn take_warnings(&mut self) -> Vec<Fault> {
        self.warnings.drain(..).map(Fault::from).collect()
    }

    fn in_repository(&mut self, repository: &Repository, name: &str, version: &str) -> Result<Vec<u8>> {
        let (place, selector) = (format!("{name} in {}", repository.url), Selector::parse(version)?);
        self.remembering(&place, &selector, |fetcher| fetcher.look_up(repository, name, &selector))
    }

    /// Notes what an exact version turned out to be, and gives that again while its source is down.
    fn remembering(
        &mut self,
        place: &str,
        selector: &Selector,
        fetch: impl FnOnce(&mut Self) -> Result<Vec<u8>>,
    ) -> Result<Vec<u8>> {
        let outcome = fetch(self);
        let Some(version) = selector.exact() else { return outcome };
        let name = format!("{version} of {place}");
        match outcome {
            Ok(archive) => {
                self.cache.remember(&name, &archive);
                Ok(archive)
            }
            Err(error)
                if error.code == Code::Unavailable
                    && let Some(archive) = self.cache.recall(&name) =>
            {
                let message = format!("{}; version {version} is taken from the cache", error.message);
                self.warnings.push(Error { message, ..error });
                Ok(archive)
            }
            Err(error) => Err(error),
        }
    }
}
