//! The dependencies that a chart's folder lacks, at the versions that its lock names. The folder is not changed.

use std::path::Path;

use super::repositories::{read_yaml, text};
use super::selector::Selector;
use super::{Error, Fetcher, Login, Result};
use crate::cli::files::Storage;
use manifestry_engine::chart::{Allowance, Chart, Dependency, Files, Metadata, archive};
use manifestry_value::{Code, Fault, Node};

type Outcome<T> = std::result::Result<T, Fault>;

impl Fetcher {
    /// The files of the chart in `folder`, with all of its dependencies. `login` goes to each of their repositories.
    pub fn complete(
        &mut self,
        storage: &dyn Storage,
        folder: &Path,
        login: Option<&Login>,
        allowance: &mut Allowance,
    ) -> Outcome<Files> {
        let label = folder.to_string_lossy();
        let (label, mut files) = (label.trim_end_matches('/'), storage.chart(folder, allowance)?);
        // With an allowance of its own, since its subcharts are counted when it is loaded again.
        let incomplete = Chart::load(&files, label, &mut Allowance::default())?;
        let lock = ["Chart.lock", "requirements.lock"].into_iter().find_map(|name| Some((name, files.get(name)?)));
        let lock = lock.map(|(name, bytes)| read_yaml(bytes, &format!("{label}/{name}"))).transpose()?;
        let mut added = Vec::new();
        for wanted in incomplete.missing_dependencies() {
            let in_context = |fault: Fault| {
                Fault { message: format!("the dependency `{}`: {}", wanted.name, fault.message), ..fault }
                    .or_at(&wanted.origin)
            };
            let own = match wanted.repository.strip_prefix("file://") {
                Some(path) => from_folder(storage, &folder.join(path), wanted, allowance),
                None if wanted.repository.is_empty() => {
                    Err(Fault::new(Code::NotFound, "it is not in charts/, and has no `repository`"))
                }
                None => self
                    .dependency(wanted, lock.as_ref(), login)
                    .map_err(Fault::from)
                    .and_then(|it| archive::unpack(&it, allowance)),
            };
            let own = own.map_err(in_context)?;
            let Metadata { name, version, .. } = Metadata::read(&own, &wanted.name).map_err(in_context)?;
            // Named as Helm names its downloads, which decides the order of subcharts. Aliases may share one.
            let place = format!("charts/{name}-{}", version.original());
            if !added.contains(&place) {
                own.iter().for_each(|(name, bytes)| files.share(format!("{place}/{name}"), bytes.clone()));
                added.push(place);
            }
        }
        Ok(files)
    }

    fn dependency(&mut self, wanted: &Dependency, lock: Option<&Node>, login: Option<&Login>) -> Result<Vec<u8>> {
        let Dependency { name, version: range, repository, .. } = wanted;
        let selector = Selector::parse(range)?;
        let locked = lock.and_then(|lock| locked_version(lock, wanted, &selector));
        if lock.is_some() && locked.is_none() {
            let message = format!("the chart's lock is out of date for `{name}`, so the newest in {range:?} is taken");
            self.warnings.push(Error::new(Code::PinIgnored, message));
        }
        self.by_name(repository, name, locked.unwrap_or(range), login).map_err(|error| {
            match error.code == Code::Unauthenticated && login.is_none() {
                true => Error {
                    message: format!("{} (flags reach a dependency only with --pass-credentials)", error.message),
                    ..error
                },
                false => error,
            }
        })
    }
}

/// The highest that fits, since one chart may be there in two versions under aliases.
fn locked_version<'a>(lock: &'a Node, wanted: &Dependency, range: &Selector) -> Option<&'a str> {
    // The lock has the URL where `Chart.yaml` has a saved repository's name.
    let is_saved = wanted.repository.starts_with('@') || wanted.repository.starts_with("alias:");
    let is_there = |url: &str| is_saved || url.trim_end_matches('/') == wanted.repository.trim_end_matches('/');
    let is_own =
        |entry: &&Node| text(entry, "name") == Some(&wanted.name) && text(entry, "repository").is_some_and(is_there);
    let entries = lock.get("dependencies")?.items().iter().filter(is_own);
    let versions = Vec::from_iter(entries.filter_map(|entry| text(entry, "version")));
    range.choose(&versions, &wanted.name).ok().map(|place| versions[place])
}

fn from_folder(storage: &dyn Storage, path: &Path, wanted: &Dependency, allowance: &mut Allowance) -> Outcome<Files> {
    let files = storage.chart(path, allowance)?;
    let version = Metadata::read(&files, &path.to_string_lossy())?.version;
    if Selector::parse(&wanted.version)?.choose(&[version.original()], &wanted.name).is_err() {
        let message = format!("{} has the version {version}, which is not in {:?}", path.display(), wanted.version);
        return Err(Fault::new(Code::NotFound, message));
    }
    Ok(files)
}
