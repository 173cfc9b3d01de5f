//! Stands in for `network.rs` in a build that uses no network.

use std::sync::Arc;

use super::FetchArgs;
use manifestry_engine::tree::{Remote, Tree};
use manifestry_value::{Code, Fault};

pub(super) struct Network;

impl Network {
    pub fn new(_: &FetchArgs) -> Self {
        Self
    }

    pub fn fetch(&self, _: &Remote) -> Result<Arc<dyn Tree>, Fault> {
        Err(Fault::new(Code::Unsupported, "a remote base, file or chart needs a build with the feature `server`"))
    }

    pub fn take_warnings(&self) -> Vec<Fault> {
        Vec::new()
    }
}
