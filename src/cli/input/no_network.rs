//! Stands in for `network.rs` in a build that has no HTTP client.

use std::path::Path;

use super::PathArgs;
use crate::cli::chart_folder;
use manifestry_engine::chart::{Allowance, Files};
use manifestry_value::{Code, Fault};

pub(super) struct Network;

impl Network {
    pub fn new(_: &PathArgs) -> Self {
        Self
    }

    pub fn folder(&mut self, path: &Path, allowance: &mut Allowance) -> Result<Files, Fault> {
        chart_folder::read(path, allowance)
    }

    pub fn chart(&mut self, _: &str, _: &str, _: &str) -> Result<Vec<u8>, Fault> {
        Err(Fault::new(Code::Unsupported, "fetching a chart needs a build with the feature `server`"))
    }

    pub fn take_warnings(&mut self) -> Vec<Fault> {
        Vec::new()
    }
}
