//! Reading a tree, and remembering what was asked of it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Entry, Remote, Tree, join};
use crate::chart::{Allowance, Files, Ignore, archive};
use manifestry_value::{Code, Fault};

/// All that a piece of work depends on. While none of it changes, the work has the same result.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Reads {
    /// The files that were read, with their links resolved.
    pub files: BTreeSet<String>,
    /// Every path that was looked for, found or not.
    pub probed: BTreeSet<String>,
    pub listed: BTreeSet<String>,
    /// Each with the path that it got.
    pub remotes: Vec<(Remote, String)>,
    /// Those of `files` that a Secret was generated from.
    pub secret: BTreeSet<String>,
    /// For each written path that starts with `..`, the highest folder on its way.
    pub passed: BTreeSet<String>,
}

impl Reads {
    pub fn extend(&mut self, other: &Reads) {
        let add = |own: &mut BTreeSet<String>, more: &BTreeSet<String>| own.extend(more.iter().cloned());
        add(&mut self.files, &other.files);
        add(&mut self.probed, &other.probed);
        add(&mut self.listed, &other.listed);
        add(&mut self.secret, &other.secret);
        add(&mut self.passed, &other.passed);
        other.remotes.iter().for_each(|fetched| self.add_remote(fetched));
    }

    fn add_remote(&mut self, fetched: &(Remote, String)) {
        if !self.remotes.contains(fetched) {
            self.remotes.push(fetched.clone());
        }
    }
}

pub struct Reader<'a> {
    pub tree: &'a dyn Tree,
    pub reads: Reads,
}

impl<'a> Reader<'a> {
    pub fn new(tree: &'a dyn Tree) -> Self {
        Self { tree, reads: Reads::default() }
    }

    /// Like [`join`], for a path that a file names.
    pub fn join(&mut self, folder: &str, written: &str) -> String {
        if written.contains("..") && !written.starts_with('/') {
            let step = |depth: &mut isize, part: &str| {
                *depth += if part == ".." { -1 } else { isize::from(!matches!(part, "" | ".")) };
                Some(-*depth)
            };
            let climb = written.split('/').scan(0, step).max().unwrap_or(0).max(0);
            self.reads.passed.insert(join(folder, &"../".repeat(climb as usize)));
        }
        join(folder, written)
    }

    pub fn find(&mut self, path: &str) -> Result<Option<Entry>, Fault> {
        self.reads.probed.insert(path.to_owned());
        self.tree.find(path)
    }

    pub fn read(&mut self, path: &str) -> Result<Arc<Vec<u8>>, Fault> {
        self.reads.files.insert(path.to_owned());
        self.tree.read(path)
    }

    pub fn list(&mut self, folder: &str) -> Result<Vec<String>, Fault> {
        self.reads.listed.insert(folder.to_owned());
        self.tree.list(folder)
    }

    pub fn fetch(&mut self, remote: &Remote) -> Result<String, Fault> {
        let fetched = (remote.clone(), self.tree.fetch(remote)?);
        self.reads.add_remote(&fetched);
        Ok(fetched.1)
    }

    /// The chart at `path`: an archive, or a folder less `.git` and what its `.helmignore` names.
    pub fn chart_files(&mut self, path: &str) -> Result<Files, Fault> {
        let (shown, mut allowance) = (self.tree.shown(path), Allowance::default());
        let chart = match self.find(path)? {
            Some(folder) if folder.is_folder => folder.path,
            Some(file) => {
                let named = |fault: Fault| Fault { message: format!("{shown}: {}", fault.message), ..fault };
                return archive::unpack(&self.read(&file.path)?, &mut allowance).map_err(named);
            }
            None => return Err(Fault::new(Code::NotFound, format!("there is no chart at {shown}"))),
        };
        if self.find(&join(&chart, "Chart.yaml"))?.is_none() {
            return Err(Fault::new(Code::InvalidDocument, format!("{shown} is not a chart: it has no Chart.yaml")));
        }
        let rules = join(&chart, ".helmignore");
        let text = self.find(&rules)?.filter(|it| !it.is_folder).map(|it| self.read(&it.path)).transpose()?;
        let ignore = Ignore::parse(&text.unwrap_or_default(), self.tree.shown(&rules).into())?;
        ignore.hides("Chart.yaml", false, "Chart.yaml").map_or(Ok(()), Err)?;

        let (mut files, mut waiting) = (Files::default(), vec![(chart, String::new())]);
        while let Some((folder, within)) = waiting.pop() {
            for own in self.list(&folder)? {
                let name = format!("{within}{own}");
                let found = if Files::is_of_git(&own) { None } else { self.find(&join(&folder, &own))? };
                match found.filter(|entry| !ignore.ignores(&name, entry.is_folder)) {
                    Some(Entry { path, is_folder: true }) => {
                        allowance.take_folder()?;
                        waiting.push((path, name + "/"));
                    }
                    Some(Entry { path, .. }) => {
                        let bytes = self.read(&path)?;
                        allowance.take(&name, bytes.len() as u64)?;
                        files.insert(name, Arc::unwrap_or_clone(bytes));
                    }
                    None => {}
                }
            }
        }
        Ok(files)
    }
}
