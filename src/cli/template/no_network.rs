//! Stands in for `network.rs` in a build that has no HTTP client.

use std::path::Path;

use super::source::SourceArgs;
use crate::cli::files::File;
use manifestry_engine::chart::{Allowance, Files};
use manifestry_value::{Code, Fault};

pub(super) struct Network<'a>(std::marker::PhantomData<&'a SourceArgs>);

impl<'a> Network<'a> {
    pub fn new(_: &'a SourceArgs) -> Self {
        Network(std::marker::PhantomData)
    }

    pub fn chart(&mut self, _: &str) -> Result<(Vec<u8>, String), Fault> {
        Err(refusal("a chart that is not on disk"))
    }

    pub fn with_dependencies(&mut self, _: &Path, _: &mut Allowance) -> Result<Files, Fault> {
        Err(refusal("--dependency-update"))
    }

    pub fn file(&mut self, _: &str) -> Result<File, Fault> {
        Err(refusal("a file at a URL"))
    }

    pub fn take_warnings(&mut self) -> Vec<Fault> {
        Vec::new()
    }
}

fn refusal(what: &str) -> Fault {
    Fault::new(Code::Unsupported, format!("{what} needs a build with the feature `server`"))
}
