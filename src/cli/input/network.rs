//! Fetches what the input names and lacks, with the logins that Helm and Docker have saved.

use std::path::Path;

use crate::cli::fetch::{Fetcher, Settings, Tls};
use crate::cli::files::Storage;
use crate::cli::tree::FetchArgs;
use manifestry_engine::chart::{Allowance, Files};
use manifestry_value::Fault;

pub(super) struct Network(Fetcher);

impl Network {
    pub fn new(flags: &FetchArgs) -> Self {
        let tls = Tls { ca_file: flags.chart_ca_file.clone(), ..Tls::default() };
        Self(Fetcher::new(Settings { tls, plain_http: flags.plain_http, ..Settings::from_environment() }))
    }

    /// With the dependencies that it lacks.
    pub fn folder(&mut self, storage: &dyn Storage, path: &Path, allowance: &mut Allowance) -> Result<Files, Fault> {
        self.0.complete(storage, path, None, allowance)
    }

    pub fn chart(&mut self, repository: &str, name: &str, version: &str) -> Result<Vec<u8>, Fault> {
        Ok(self.0.by_name(repository, name, version, None)?)
    }

    pub fn take_warnings(&mut self) -> Vec<Fault> {
        self.0.take_warnings()
    }
}
