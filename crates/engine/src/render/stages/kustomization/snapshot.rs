//! Files and links in memory: a kustomization's revision, or an archive of any number of kustomizations.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::chart::Files;
use crate::kustomize::FILE_NAMES;
use crate::tree::{Entry, Remote, Tree};
use manifestry_value::{Code, Fault};

/// Linux gives up after as many.
const MOST_LINKS: usize = 40;

/// Its paths have no `/` in front. What was fetched lies at each [`Remote::path`].
#[derive(Debug, Clone, Default)]
pub struct Snapshot {
    pub files: Files,
    /// Each with the path that it leads to, from the top.
    pub links: BTreeMap<String, String>,
}

impl Snapshot {
    /// The folders that have a kustomization, but for those that were fetched.
    pub(crate) fn kustomizations(&self) -> Vec<String> {
        let folder = |path: &str| {
            let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
            FILE_NAMES.contains(&name).then(|| format!("/{folder}"))
        };
        let paths = self.files.iter().map(|(path, _)| path).chain(self.links.keys().map(String::as_str));
        let mut folders = Vec::from_iter(paths.filter_map(folder).filter(|it| Remote::holder(it).is_none()));
        folders.sort_unstable();
        folders.dedup();
        folders
    }

    /// What follows `folder` in the paths beneath it.
    fn beneath<'a>(&'a self, folder: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let start = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let (files, links) = (self.files.names_from(start.clone()), self.links.range(start.clone()..).map(|it| it.0));
        let rest = move |path: &'a String| path.strip_prefix(&start);
        files.map_while(rest.clone()).chain(links.map_while(rest))
    }

    fn resolve(&self, path: &str) -> Result<String, Fault> {
        let mut path = path.trim_start_matches('/').to_owned();
        for _ in 0..MOST_LINKS {
            let mut ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
            let Some((target, end)) = ends.find_map(|end| Some((self.links.get(&path[..end])?, end))) else {
                return Ok(path);
            };
            path = format!("{target}{}", &path[end..]).trim_start_matches('/').to_owned();
        }
        Err(Fault::new(Code::NotFound, "the archive's links lead in a circle"))
    }
}

impl Tree for Snapshot {
    fn find(&self, path: &str) -> Result<Option<Entry>, Fault> {
        let path = self.resolve(path)?;
        let is_file = self.files.get(&path).is_some();
        let exists = is_file || self.beneath(&path).next().is_some();
        Ok(exists.then(|| Entry { path: format!("/{path}"), is_folder: !is_file }))
    }

    fn read(&self, path: &str) -> Result<Arc<Vec<u8>>, Fault> {
        let path = path.trim_start_matches('/');
        self.files.shared(path).cloned().ok_or_else(|| Fault::new(Code::NotFound, format!("{path} is no file")))
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, Fault> {
        let mut names =
            Vec::from_iter(self.beneath(folder.trim_start_matches('/')).filter_map(|it| it.split('/').next()));
        names.sort_unstable();
        names.dedup();
        Ok(names.into_iter().map(String::from).collect())
    }

    fn fetch(&self, remote: &Remote) -> Result<String, Fault> {
        let message = "this is remote, and an archive must hold all that its build reads; \
                       give its folder to `manifestry apply`, which fetches it";
        self.find(&remote.path())?.map(|it| it.path).ok_or_else(|| Fault::new(Code::Unsupported, message))
    }
}
