//! Stands in for `network.rs` in a build that has no HTTP client.

use std::path::Path;

use crate::cli::files::Storage;
use crate::cli::tree::FetchArgs;
use manifestry_engine::chart::{Allowance, Files};
use manifestry_value::{Code, Fault};

pub(super) struct Network;

impl Network {
    pub fn new(_: &FetchArgs) -> Self {
        Self
    }

    pub fn folder(&mut self, storage: &dyn Storage, path: &Path, allowance: &mut Allowance) -> Result<Files, Fault> {
        storage.chart(path, allowance)
    }

    pub fn chart(&mut self, _: &str, _: &str, _: &str) -> Result<Vec<u8>, Fault> {
        Err(Fault::new(Code::Unsupported, "fetching a chart needs a build with the feature `server`"))
    }

    pub fn take_warnings(&mut self) -> Vec<Fault> {
        Vec::new()
    }
}
