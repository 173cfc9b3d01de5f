//! Builds the kustomizations beneath a command's paths, and tells the overlays from what they are made of.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::cli::files::{File, Found, Storage, has_extension};
use crate::cli::tree::{Disk, FetchArgs, Fetching, Remotes};
use manifestry_engine::model::{DocumentKey, Kind, Name, ReadOptions};
use manifestry_engine::render::{Batch, Input, Kustomization, Reader};
use manifestry_engine::tree::{Tree, join};
use manifestry_value::limits::MAX_INPUT_BYTES;
use manifestry_value::{Code, Fault, Findings, stream};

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

        let named_files = HashSet::<_>::from_iter(found.files.iter().map(|file| storage.real(file)));
        let is_taken = |file: &Path| {
            named_files.contains(&storage.real(file)) || in_tree(file).is_ok_and(|it| readers.contains_key(&it))
        };
        found.kustomizations.iter().try_for_each(|folder| refuse_documents_in(storage, folder, &is_taken))?;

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

/// A kustomization's folder is not read as loose documents, and a prune would delete those that it passed over.
fn refuse_documents_in(storage: &dyn Storage, folder: &Path, is_taken: &dyn Fn(&Path) -> bool) -> Result<(), Fault> {
    let mut stray = None;
    // What cannot be read is the build's to report, if it needs it.
    _ = storage.walk(folder, &mut |path, is_dir| {
        if !is_dir && stray.is_none() && has_extension(path, &["yaml", "yml", "json"]) && !is_taken(path) {
            stray = storage.read(path, MAX_INPUT_BYTES).ok().filter(|file| has_document(&file.bytes));
        }
        true
    });
    let refusal = |File { name, .. }| {
        let message = format!(
            "{name} has a Manifestry document, but lies within the kustomization {}, where none is looked for; \
             move it out, or give it as a PATH of its own",
            folder.display()
        );
        Fault::new(Code::InvalidDocument, message)
    };
    stray.map(refusal).map_or(Ok(()), Err)
}

fn has_document(bytes: &[u8]) -> bool {
    let is_ours =
        |input: &Input| matches!(input.document.key.kind, Kind::Component | Kind::ParameterSet | Kind::Application);
    stream::decode(bytes, None).is_ok_and(|text| text.contains("manifestry/v1")) && {
        let mut reader = Reader::default();
        reader.add(bytes, &ReadOptions::default());
        reader.inputs().iter().any(is_ours)
    }
}

/// A build may read anything in its Git checkout, and what it reads is sent to a server. So it reads nothing else.
fn repository_of(folder: &Path) -> PathBuf {
    let folder = folder.canonicalize().unwrap_or_else(|_| folder.into());
    folder.ancestors().find(|it| it.join(".git").exists() || it.parent().is_none()).unwrap_or(&folder).into()
}
