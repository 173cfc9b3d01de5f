//! The same input on both sides of a change: in a commit, and in the work tree.

use std::collections::HashSet;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

use super::{Gathered, Network, PathArgs};
use crate::cli::Failure;
use crate::cli::files::{self, File, Storage};
use crate::cli::git::WorkTree;
use manifestry_engine::chart::{Allowance, Files};
use manifestry_engine::model::Name;
use manifestry_engine::render::Loaded;
use manifestry_engine::tree::{Entry, Reader, Tree, join, relative};
use manifestry_value::{Code, Fault};

/// Its paths start at the top of the work tree.
struct InTree<'a> {
    tree: &'a dyn Tree,
    top: &'a str,
    /// The files and pipes that the user named outside the work tree. Both sides have them.
    outside: &'a [(PathBuf, File)],
}

impl PathArgs {
    /// `trees` have the work tree at `top`. What cannot be read in one of them is among its errors.
    pub fn gather_sides(
        &self,
        trees: [&dyn Tree; 2],
        (work_tree, top): (&WorkTree, &str),
        namespace: Option<&Name>,
    ) -> Result<[Loaded; 2], Failure> {
        let (mut inside, mut outside) = (Vec::new(), Vec::new());
        for path in &self.paths {
            match WorkTree::around(path).filter(|(own, _)| own.top == work_tree.top && path != Path::new("-")) {
                Some((_, within)) => inside.push(PathBuf::from(if within.is_empty() { "." } else { &within })),
                None => outside.push((path.clone(), files::read(path)?)),
            }
        }
        let sides = trees.map(|tree| InTree { tree, top, outside: &outside });
        let is_in = |side: &InTree<'_>, path: &Path| !matches!(side.find(path), Ok(None));
        if let Some(path) = inside.iter().find(|path| !sides.iter().any(|side| is_in(side, path))) {
            return Err(Failure::Usage(format!("neither the work tree nor the base has {}", path.display())));
        }
        let mut network = Network::new(&self.fetching);
        Ok(sides.map(|side| {
            let own = inside.iter().filter(|path| is_in(&side, path));
            let paths = Vec::from_iter(own.chain(outside.iter().map(|(path, _)| path)).cloned());
            match self.gather_in(&side, &paths, &mut network, namespace) {
                Ok(Gathered { report, mut loaded, .. }) => {
                    loaded.report.extend(report);
                    loaded
                }
                Err(failure) => {
                    let (Failure::Other(message) | Failure::Usage(message)) = failure else {
                        unreachable!("reading prints nothing")
                    };
                    Loaded { inputs: Vec::new(), live: Vec::new(), report: Fault::new(Code::NotFound, message).into() }
                }
            }
        }))
    }
}

impl InTree<'_> {
    fn whole(&self, path: &Path) -> String {
        join(self.top, &path.to_string_lossy().replace(MAIN_SEPARATOR, "/"))
    }

    fn find(&self, path: &Path) -> Result<Option<Entry>, Fault> {
        self.tree.find(&self.whole(path))
    }

    fn entry(&self, path: &Path) -> Option<Entry> {
        self.outside.iter().all(|(own, _)| own != path).then(|| self.find(path).ok().flatten()).flatten()
    }
}

impl Storage for InTree<'_> {
    fn is_dir(&self, path: &Path) -> bool {
        self.entry(path).is_some_and(|it| it.is_folder)
    }

    fn is_file(&self, path: &Path) -> bool {
        self.entry(path).is_some_and(|it| !it.is_folder)
    }

    fn real(&self, path: &Path) -> PathBuf {
        self.entry(path).map_or_else(|| path.into(), |it| relative(self.top, &it.path).into())
    }

    fn read(&self, path: &Path, limit: usize) -> Result<File, Failure> {
        let (name, mut bytes) = match self.outside.iter().find(|(own, _)| own == path) {
            Some((_, file)) => (file.name.clone(), file.bytes.clone()),
            None => {
                let name = self.tree.shown(&self.whole(path));
                let found = self.find(path)?.ok_or_else(|| Failure::Usage(format!("cannot read {name}")))?;
                (name.into(), Arc::unwrap_or_clone(self.tree.read(&found.path)?))
            }
        };
        bytes.truncate(limit);
        Ok(File { name, bytes })
    }

    fn chart(&self, path: &Path, allowance: &mut Allowance) -> Result<Files, Fault> {
        let files = Reader::new(self.tree).chart_files(&self.whole(path))?;
        files.iter().try_for_each(|(name, bytes)| allowance.take(name, bytes.len() as u64))?;
        Ok(files)
    }

    /// Links can make a few folders into millions, so each is entered once.
    fn walk(&self, folder: &Path, visit: &mut dyn FnMut(&Path, bool) -> bool) -> Result<(), Failure> {
        let (mut waiting, mut seen) = (vec![self.whole(folder)], HashSet::new());
        while let Some(path) = waiting.pop() {
            let Some(Entry { path: real, is_folder }) = self.tree.find(&path)? else { continue };
            if visit(Path::new(&relative(self.top, &path)), is_folder) && is_folder && seen.insert(real.clone()) {
                let names = self.tree.list(&real)?.into_iter().rev().filter(|name| !name.starts_with('.'));
                waiting.extend(names.map(|name| join(&path, &name)));
            }
        }
        Ok(())
    }

    fn tree(&self) -> Option<(&dyn Tree, &str)> {
        Some((self.tree, self.top))
    }
}
