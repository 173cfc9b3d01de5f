//! Builds the kustomizations beneath a command's paths, and tells the overlays from what they are made of.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::cli::files::{Found, Storage};
use crate::cli::tree::{Disk, FetchArgs, Fetching, Remotes};
use manifestry_engine::model::{DocumentKey, Name};
use manifestry_engine::render::{Batch, Kustomization};
use manifestry_engine::tree::{Tree, join};
use manifestry_value::{Fault, Findings};

#[derive(Default)]
pub(in crate::cli) struct Kustomizations {
    /// Those that were named as a path, or that no other uses.
    pub overlays: Vec<Kustomization>,
    bases: Vec<Kustomization>,
}

impl Kustomizations {
    /// Takes the files that a build reads out of `found`, unless they are among the `named` paths.
    pub fn build(
        storage: &dyn Storage,
        found: &mut Found,
        named: &[PathBuf],
        flags: &FetchArgs,
        findings: &mut Findings,
    ) -> Self {
        if found.kustomizations.is_empty() {
            return Self::default();
        }
        // A change that nobody has reviewed may name no folder of this machine.
        let remotes = Remotes::new(flags);
        let remotes = if storage.tree().is_some() { remotes } else { remotes.with_local_repositories() };
        let built = findings.check(Self::build_with(storage, found, named, &remotes)).unwrap_or_default();
        remotes.take_warnings().into_iter().for_each(|warning| findings.warn(warning));
        built
    }

    fn build_with(
        storage: &dyn Storage,
        found: &mut Found,
        named: &[PathBuf],
        remotes: &Remotes,
    ) -> Result<Self, Fault> {
        let in_tree = |path: &Path| match storage.tree() {
            Some((_, top)) => Ok(join(top, &storage.real(path).to_string_lossy())),
            None => Disk::around(path).map(|(_, path)| path),
        };
        let disk;
        let local: &dyn Tree = if let Some((tree, _)) = storage.tree() {
            tree
        } else {
            let bounds = found.kustomizations.iter().map(|folder| in_tree(&repository_of(folder)));
            let mut bounds = bounds.collect::<Result<Vec<_>, _>>()?;
            bounds.dedup();
            disk = Disk::around(&found.kustomizations[0])?.0.bounded(bounds);
            &disk
        };
        let tree = Fetching { local, remotes };

        let (mut batch, mut seen, mut built) = (Batch::new(&tree, true), HashSet::new(), Vec::new());
        for folder in &found.kustomizations {
            let is_named =
                named.iter().any(|path| path == folder || storage.is_file(path) && Found::folder_of(path) == *folder);
            let folder = in_tree(folder)?;
            if seen.insert(folder.clone()) {
                let (kustomization, read) = batch.build(&folder);
                batch.check()?;
                built.push((kustomization, read, is_named));
            }
        }
        let mut readers = HashMap::<_, Vec<_>>::new();
        for (kustomization, read, _) in &built {
            read.iter().for_each(|file| readers.entry(file).or_default().push(kustomization));
        }
        found.files.retain(|file| named.contains(file) || !in_tree(file).is_ok_and(|it| readers.contains_key(&it)));

        let mut sorted = Self::default();
        for (own, read, is_named) in &built {
            // Of two that use each other neither is a base, so that their circle is reported.
            let is_above = |other: &&Kustomization| other.file().is_none_or(|file| !read.contains(file));
            let is_used = own.file().and_then(|file| readers.get(file)).is_some_and(|all| all.iter().any(is_above));
            let is_base = !is_named && (is_used || own.is_part());
            if is_base { &mut sorted.bases } else { &mut sorted.overlays }.push(own.clone());
        }
        Ok(sorted)
    }

    /// A base is a component only if it has a name of its own, or is among those that applications `use`.
    pub fn components(mut self, namespace: Option<&Name>, used: &HashSet<&DocumentKey>) -> Vec<Kustomization> {
        let taken = HashSet::<_>::from_iter(self.overlays.iter().filter_map(|it| it.key(None, namespace).ok()));
        let is_wanted = |base: &Kustomization| {
            let is_used = || base.key(None, namespace).is_ok_and(|key| used.contains(&key) && !taken.contains(&key));
            !matches!(base.annotated("name"), Ok(None)) || is_used()
        };
        self.overlays.extend(self.bases.into_iter().filter(is_wanted));
        self.overlays
    }
}

/// A build may read anything in its Git checkout, and what it reads is sent to a server. So it reads nothing else.
fn repository_of(folder: &Path) -> PathBuf {
    let folder = folder.canonicalize().unwrap_or_else(|_| folder.into());
    folder.ancestors().find(|it| it.join(".git").exists() || it.parent().is_none()).unwrap_or(&folder).into()
}
