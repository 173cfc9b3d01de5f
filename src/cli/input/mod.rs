//! The input of `render`, `explain`, `apply` and `diff`: files, kustomizations, charts' folders, and the charts that
//! instances pin.
//!
//! All four gather it here, so that what renders on a laptop is what a server is sent.

mod kustomizations;
#[cfg_attr(not(feature = "server"), path = "no_network.rs")]
mod network;
mod sides;

use std::collections::HashSet;
use std::path::PathBuf;

pub(super) use self::kustomizations::Kustomizations;
use self::network::Network;
use super::Failure;
use super::files::{File, Found, OnDisk, Storage};
use super::tree::FetchArgs;
use manifestry_engine::chart::{Allowance, Files};
use manifestry_engine::model::{Digest, DocumentKey, Name, ReadOptions, Report, Repository, VersionPin};
use manifestry_engine::render::{Fetched, Input, Kustomization, Loaded, Reader, index_versions};
use manifestry_value::{Code, Fault, Findings};

#[derive(clap::Args)]
pub(super) struct PathArgs {
    /// Files, folders, charts, kustomizations, or `-` for standard input; or a repository [default: the one in the current folder or above]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub fetching: FetchArgs,
}

#[cfg_attr(
    not(feature = "server"),
    expect(dead_code, reason = "only a request to a server needs the files themselves")
)]
pub(super) struct Gathered {
    pub files: Vec<File>,
    pub folders: Vec<Files>,
    pub kustomizations: Vec<Kustomization>,
    /// The archives of pinned charts.
    pub fetched: Vec<(File, Fetched)>,
    /// What reading folders and fetching found.
    pub report: Report,
    /// All of it, parsed.
    pub loaded: Loaded,
}

impl PathArgs {
    /// `namespace` is for the documents that name none.
    pub fn gather(&self, namespace: Option<&Name>) -> Result<Gathered, Failure> {
        self.gather_in(&OnDisk, &self.paths, &mut Network::new(&self.fetching), namespace)
    }

    fn gather_in(
        &self,
        storage: &dyn Storage,
        paths: &[PathBuf],
        network: &mut Network,
        namespace: Option<&Name>,
    ) -> Result<Gathered, Failure> {
        let (mut found, mut reader, mut findings) =
            (Found::under(storage, paths, true)?, Reader::default(), Findings::default());
        let built = Kustomizations::build(storage, &mut found, paths, &self.fetching, &mut findings);
        let files = found.read(storage, paths)?;
        let options = |name: &str| ReadOptions { file: Some(name.into()), namespace: namespace.cloned() };
        files.iter().for_each(|file| reader.add(&file.bytes, &options(&file.name)));

        let (mut folders, mut fetched, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for path in found.charts {
            let mut allowance = Allowance::default();
            let chart = network.folder(storage, &path, &mut allowance);
            let hidden = || storage.tree().is_none().then(|| super::chart_folder::hidden_part(&path)).flatten();
            let chart = chart.and_then(|chart| hidden().map_or(Ok(chart), Err));
            if let Ok(chart) = findings.check(chart) {
                reader.add_chart(&chart, allowance, &options(path.to_string_lossy().trim_end_matches('/')), None);
                folders.push(chart);
            }
        }
        let mut used =
            HashSet::from_iter(reader.inputs().iter().flat_map(Input::instances).map(|it| &it.component.key));
        reader.inputs().iter().for_each(|input| _ = used.remove(&input.document.key));
        let mut kustomizations = built.components(namespace, &used);
        // A server could not say why, since it gets only the files that were read.
        kustomizations.retain(|it| it.failure().map(|fault| findings.error(fault)).is_none());
        kustomizations.iter().for_each(|it| reader.add_kustomization(it.clone(), None, namespace));

        for Wanted { component, repository, pin, own } in wanted_charts(reader.inputs()) {
            let (name, at_pin) = (component.name.as_str(), |fault: Fault| fault.or_at(&pin.origin));
            let bytes = match (network.chart(repository.as_str(), name, &pin.text), own) {
                (Ok(bytes), own) => {
                    own.inspect(|own| findings.warn(at_pin(passed_over(own, &repository))));
                    bytes
                }
                (Err(fault), Some(own)) => {
                    let message = format!("{}; unless it is stored, the input's {own} is used instead", fault.message);
                    findings.warn(at_pin(Fault { message, ..fault }));
                    continue;
                }
                (Err(fault), None) => {
                    findings.error(at_pin(fault));
                    continue;
                }
            };
            // A range and an exact version may mean the same.
            if seen.insert((component.clone(), repository.clone(), Digest::of(&bytes))) {
                let namespace = component.namespace.clone().unwrap_or_else(Name::default_namespace);
                let from = Fetched { namespace, repository: Some(repository) };
                reader.add_file(&bytes, &options(name), Some(from.clone()));
                fetched.push((File { name: name.into(), bytes }, from));
            }
        }
        network.take_warnings().into_iter().for_each(|warning| findings.warn(warning));
        Ok(Gathered { files, folders, kustomizations, fetched, report: findings.into(), loaded: reader.finish() })
    }
}

/// A pin with a repository.
struct Wanted {
    component: DocumentKey,
    repository: Repository,
    pin: VersionPin,
    /// The name and version of a component in the input that fits the pin too.
    own: Option<String>,
}

/// Each once.
fn wanted_charts(inputs: &[Input]) -> Vec<Wanted> {
    let (versions, mut seen) = (index_versions(inputs), HashSet::new());
    let pins =
        inputs.iter().flat_map(Input::instances).filter_map(|it| Some((&it.component.key, it.version.as_ref()?)));
    let wanted = |(component, pin): (&DocumentKey, &VersionPin)| {
        let repository = pin.repository.clone()?;
        let own = versions.get(component).and_then(|versions| versions.choose(pin)?.document.version());
        let own = own.map(|version| format!("{} {version}", component.name));
        Some(Wanted { component: component.clone(), repository, pin: pin.clone(), own })
    };
    pins.filter(|it| seen.insert(*it)).filter_map(wanted).collect()
}

fn passed_over(own: &str, repository: &Repository) -> Fault {
    let message = format!("this runs the chart of {repository}; to run the input's {own} instead, remove `repository`");
    Fault::new(Code::PinIgnored, message)
}
