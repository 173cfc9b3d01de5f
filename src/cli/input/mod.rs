//! The input of `render`, `explain`, `apply` and `diff`: files, charts' folders, and the charts that instances pin.
//!
//! All four gather it here, so that what renders on a laptop is what a server is sent.

#[cfg_attr(not(feature = "server"), path = "no_network.rs")]
mod network;

use std::collections::HashSet;
use std::path::PathBuf;

use self::network::Network;
use super::Failure;
use super::files::{self, File};
use manifestry_engine::chart::{Allowance, Files};
use manifestry_engine::model::{Digest, DocumentKey, Name, ReadOptions, Report, VersionPin};
use manifestry_engine::render::{Input, Loaded, Reader};
use manifestry_value::{Fault, Findings, Text};

#[derive(clap::Args)]
pub(super) struct PathArgs {
    /// Files, folders, charts, or `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Fetch charts from registries without TLS
    #[arg(long)]
    plain_http: bool,
    /// Trust these authorities for charts' repositories, instead of the system's
    #[arg(long, value_name = "FILE")]
    chart_ca_file: Option<PathBuf>,
}

pub(super) struct Gathered {
    pub files: Vec<File>,
    pub folders: Vec<Files>,
    /// Archives, each with the namespace that its pin names.
    pub fetched: Vec<(File, Name)>,
    /// What reading folders and fetching found.
    pub report: Report,
    /// All of it, parsed.
    pub loaded: Loaded,
}

impl PathArgs {
    #[cfg(feature = "server")]
    pub fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    /// `namespace` is for the documents that name none.
    pub fn gather(&self, namespace: Option<&Name>) -> Result<Gathered, Failure> {
        let (files, paths) = files::read_with_charts(&self.paths)?;
        let (mut reader, mut network, mut findings) = (Reader::default(), Network::new(self), Findings::default());
        let options = |name: &str| ReadOptions { file: Some(name.into()), namespace: namespace.cloned() };
        files.iter().for_each(|file| reader.add(&file.bytes, &options(&file.name)));

        let (mut folders, mut fetched, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for path in paths {
            let mut allowance = Allowance::default();
            if let Ok(chart) = findings.check(network.folder(&path, &mut allowance)) {
                reader.add_chart(&chart, allowance, &options(path.to_string_lossy().trim_end_matches('/')), None);
                folders.push(chart);
            }
        }
        for (component, repository, pin) in pins_to_fetch(reader.inputs()) {
            let at_pin = |fault: Fault| fault.or_at(&pin.origin);
            let archive =
                findings.check(network.chart(&repository, component.name.as_str(), &pin.text).map_err(at_pin));
            // A range and an exact version may mean the same.
            if let Ok(bytes) = archive
                && seen.insert((component.clone(), Digest::of(&bytes)))
            {
                let (name, namespace) =
                    (component.name.as_str(), component.namespace.unwrap_or_else(Name::default_namespace));
                reader.add_file(&bytes, &options(name), Some(namespace.clone()));
                fetched.push((File { name: name.into(), bytes }, namespace));
            }
        }
        network.take_warnings().into_iter().for_each(|warning| findings.warn(warning));
        Ok(Gathered { files, folders, fetched, report: findings.into(), loaded: reader.finish() })
    }
}

/// The pins with a repository, each once. One that the input itself has a version for needs no fetching.
fn pins_to_fetch(inputs: &[Input]) -> Vec<(DocumentKey, Text, VersionPin)> {
    let instances = inputs.iter().flat_map(Input::instances);
    let pins = instances.filter_map(|it| Some((&it.component.key, it.repository.as_ref()?, it.version.as_ref()?)));
    let mut seen = HashSet::new();
    let is_met = |key: &DocumentKey, pin: &VersionPin| {
        let own = inputs.iter().filter(|input| input.document.key == *key);
        pin.choose(own.filter_map(|input| Some((input.document.version()?, ())))).is_some()
    };
    let wanted = pins.filter(|(key, repository, pin)| seen.insert((*key, *repository, &pin.text)) && !is_met(key, pin));
    wanted.map(|(key, repository, pin)| (key.clone(), repository.clone(), pin.clone())).collect()
}
