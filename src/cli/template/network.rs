//! What the command fetches, as its flags say.

use std::path::Path;

use super::source::SourceArgs;
use crate::cli::fetch::{Fetcher, Login, Settings, Tls, WITH_PRERELEASES, label};
use crate::cli::files::File;
use manifestry_engine::chart::{Allowance, Files};
use manifestry_value::Fault;

pub(super) struct Network<'a> {
    flags: &'a SourceArgs,
    login: Option<Login>,
    fetcher: Fetcher,
}

impl<'a> Network<'a> {
    pub fn new(flags: &'a SourceArgs) -> Self {
        let usual = Settings::from_environment();
        let settings = Settings {
            tls: Tls {
                ca_file: flags.ca_file.clone(),
                cert_file: flags.cert_file.clone(),
                key_file: flags.key_file.clone(),
                skip_verification: flags.insecure_skip_tls_verify,
            },
            plain_http: flags.plain_http,
            pass_credentials: flags.pass_credentials,
            repository_config: flags.repository_config.clone().or(usual.repository_config),
            registry_config: flags.registry_config.clone().or(usual.registry_config),
            ..usual
        };
        let username = flags.username.as_deref().filter(|name| !name.is_empty());
        let login = username.map(|name| Login::new(name, flags.password.as_deref().unwrap_or_default()));
        Network { flags, login, fetcher: Fetcher::new(settings) }
    }

    /// Its archive, and what messages call it.
    pub fn chart(&mut self, name: &str) -> Result<(Vec<u8>, String), Fault> {
        let version = match self.flags.version.as_deref().unwrap_or_default().trim() {
            "" if self.flags.devel => WITH_PRERELEASES,
            version => version,
        };
        let archive = match self.flags.repository() {
            Some(repository) => self.fetcher.by_name(repository, name, version, self.login.as_ref()),
            None => self.fetcher.by_reference(name, version, self.login.as_ref()),
        };
        Ok((archive?, label(name)))
    }

    /// The chart chooses its dependencies' servers, so they get the user's login only if the user says so.
    pub fn with_dependencies(&mut self, folder: &Path, allowance: &mut Allowance) -> Result<Files, Fault> {
        self.fetcher.complete(
            &crate::cli::files::OnDisk,
            folder,
            self.login.as_ref().filter(|_| self.flags.pass_credentials),
            allowance,
        )
    }

    pub fn file(&mut self, url: &str) -> Result<File, Fault> {
        Ok(File { bytes: self.fetcher.file(url)?, name: label(url).into() })
    }

    pub fn take_warnings(&mut self) -> Vec<Fault> {
        self.fetcher.take_warnings()
    }
}
