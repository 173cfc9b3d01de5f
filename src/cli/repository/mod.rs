//! An Argo CD or Flux repository on disk: finding its `Repository` document, and walking it.

mod cores;
mod output_folder;
pub(super) mod render;

use std::path::{Path, PathBuf};

pub(super) use self::cores::Cores;
use super::git::WorkTree;
use super::input::PathArgs;
use super::tree::{Disk, FetchArgs, Fetching, Remotes};
use super::{Failure, files};
use manifestry_engine::chart::Files;
use manifestry_engine::gitops::{self, Options, Repository, Walk};
use manifestry_engine::model::Report;
use manifestry_engine::tree::{self, Tree};

pub(super) const FILE_NAME: &str = "manifestry.yaml";

/// A repository's document, not read yet.
pub(super) struct Checkout {
    pub file: PathBuf,
    /// The folder that its paths start from.
    pub root: PathBuf,
    fetching: FetchArgs,
}

/// How to walk.
#[derive(Default)]
pub(super) struct Walking<'a> {
    /// Only this `CLUSTER/NAME`.
    pub application: Option<&'a str>,
    /// With real random values and the real time, as manifests for a cluster need.
    pub is_live: bool,
    pub kubernetes: Option<&'a manifestry_engine::render::Cluster>,
}

/// The repository that the paths stand for, or with no path the one in the current folder or above.
/// Nothing if they are our own documents.
pub(super) fn find(paths: &PathArgs) -> Result<Option<Checkout>, Failure> {
    let of_path = |path: &PathBuf| Some(if path.is_dir() { path.join(FILE_NAME) } else { path.clone() });
    let file = match &paths.paths[..] {
        [] => nearest().ok_or_else(|| {
            Failure::Usage(format!(
                "give a PATH, since there is no {FILE_NAME} in this folder or above; \
                 for an Argo CD or Flux repository, `manifestry init` writes one"
            ))
        })?,
        [only] => match of_path(only).filter(|file| is_document(file)) {
            Some(file) => file,
            None => return Ok(None),
        },
        several => {
            let mut named = several.iter().filter_map(of_path).filter(|file| file.ends_with(FILE_NAME));
            let alone =
                |file: PathBuf| format!("{} stands for a whole repository, so give no other PATH", file.display());
            return named.find(|file| is_document(file)).map_or(Ok(None), |file| Err(Failure::Usage(alone(file))));
        }
    };
    let root = file.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new(".")).to_owned();
    Ok(Some(Checkout { file, root, fetching: paths.fetching.clone() }))
}

/// It looks no higher than the top of a Git work tree.
pub(super) fn nearest() -> Option<PathBuf> {
    for folder in std::env::current_dir().ok()?.ancestors() {
        if folder.join(FILE_NAME).is_file() {
            return Some(folder.join(FILE_NAME));
        }
        if folder.join(".git").exists() {
            break;
        }
    }
    None
}

/// A pipe can be read only once, and a large file would be read twice.
fn is_document(file: &Path) -> bool {
    let is_small = file.metadata().is_ok_and(|it| it.is_file() && it.len() < 1 << 20);
    is_small && files::read(file).is_ok_and(|it| Repository::is_one(&it.bytes))
}

impl Checkout {
    /// Every application, with the same bytes in each run. It prints nothing but progress. What is wrong with the
    /// document itself is in the walk's report.
    #[cfg(feature = "server")]
    pub fn walk(&self) -> Result<Walk, Failure> {
        self.walk_with(&Walking::default())
    }

    pub fn walk_with(&self, walking: &Walking<'_>) -> Result<Walk, Failure> {
        let (disk, root) = Disk::around(&self.root)?;
        let mut repository = match self.read(&files::read(&self.file)?.bytes, &self.name()) {
            Ok(repository) => repository,
            Err(report) => return Ok(Walk { report, ..Walk::default() }),
        };
        for (cluster, other) in repository.clusters.iter_mut().zip(walking.kubernetes.into_iter().cycle()) {
            cluster.kubernetes = cluster.kubernetes.at(other);
        }
        let bounds = [root.clone()].into_iter().chain(mirrors(&repository, &disk, &root)).collect();
        let (remotes, cores) = (self.remotes(), Cores::showing("rendering"));
        let tree = Fetching { local: disk.within(bounds), remotes: &remotes };
        let (checkout, mut options) =
            (gitops::Checkout { repository: &repository, tree: &tree, root: &root }, Options::repeatable(&cores));
        if walking.is_live {
            getrandom::fill(&mut options.seed)
                .map_err(|error| Failure::Other(format!("no random numbers: {error}")))?;
            options.now = jiff::Timestamp::now();
        }
        let mut walk = match walking.application {
            Some(application) => gitops::walk_to(checkout, application, options),
            None => gitops::walk(checkout, options),
        };
        walk.report.warnings.extend(remotes.take_warnings().into_iter().map(Into::into));
        Ok(walk)
    }

    pub fn name(&self) -> String {
        self.file.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn remotes(&self) -> Remotes {
        Remotes::new(&self.fetching)
    }

    /// The document in `bytes`, with the checkout's remotes unless it has URLs.
    pub fn read(&self, bytes: &[u8], shown: &str) -> Result<Repository, Report> {
        let mut repository = Repository::read(bytes, shown)?;
        if repository.urls.is_empty() {
            repository.urls = WorkTree::around(&self.root).map(|(it, _)| it.remotes()).unwrap_or_default();
        }
        Ok(repository)
    }
}

/// Where its mirrors really are. None may open Git's own folder, which holds logins.
pub(super) fn mirrors(repository: &Repository, tree: &dyn Tree, root: &str) -> Vec<String> {
    let found = repository.mirrors.iter().filter_map(|it| tree.find(&tree::join(root, &it.path)).ok()?);
    found.map(|it| it.path).filter(|path| !Files::is_of_git(path)).collect()
}
