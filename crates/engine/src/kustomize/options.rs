//! What a caller may choose for one build.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::tree::{self, Entry, Memory, Reads, Remote, Tree};
use manifestry_value::{Fault, Node, Source};

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// `LoadRestrictionsNone`: a kustomization may read files outside its folder.
    pub loads_anywhere: bool,
    /// A kustomization's `sortOptions` beat it.
    pub reorder: Option<Order>,
    /// Adds `app.kubernetes.io/managed-by`.
    pub labels_manager: bool,
    /// The objects will not be printed as kustomize prints them, so nothing warns of what that would change.
    pub keeps_spelling: bool,
    /// These two are for the charts that do not give their own.
    pub kube_version: Option<String>,
    pub api_versions: Vec<String>,
    pub overlay: Overlay,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// By kind, then by namespace and name.
    Legacy,
    /// As they were read.
    Fifo,
}

/// Files of one build, which hide the tree's.
#[derive(Debug, Clone, Default)]
pub struct Overlay {
    files: Memory,
    documents: BTreeMap<String, Vec<Node>>,
}

impl Overlay {
    pub fn file(&mut self, path: &str, bytes: impl Into<Vec<u8>>) {
        self.files.insert(path, bytes.into());
    }

    /// A file that is parsed already, so that its nodes keep their origins and secrecy.
    pub fn documents(&mut self, path: &str, documents: Vec<Node>) {
        self.file(path, []);
        self.documents.insert(tree::join("/", path), documents);
    }

    pub(super) fn parsed(&self, path: &str) -> Option<&[Node]> {
        self.documents.get(path).map(Vec::as_slice)
    }

    pub(super) fn has(&self, path: &str) -> bool {
        matches!(self.files.find(path), Ok(Some(Entry { is_folder: false, .. })))
    }

    pub(super) fn is_within(&self, folder: &str) -> bool {
        self.files.paths().any(|path| tree::is_within(path, folder))
    }

    /// Whether work that read all this could see it.
    pub(super) fn touches(&self, reads: &Reads) -> bool {
        self.files.paths().any(|path| {
            reads.probed.contains(path)
                || reads.files.contains(path)
                || reads.listed.iter().any(|folder| tree::is_within(path, folder))
        })
    }
}

pub(super) struct Overlaid<'a> {
    pub overlay: &'a Overlay,
    pub tree: &'a dyn Tree,
}

impl Tree for Overlaid<'_> {
    fn find(&self, path: &str) -> Result<Option<Entry>, Fault> {
        match self.overlay.files.find(path)? {
            Some(file) if !file.is_folder => Ok(Some(file)),
            Some(folder) => Ok(self.tree.find(path).ok().flatten().filter(|own| own.is_folder).or(Some(folder))),
            None => self.tree.find(path),
        }
    }

    fn read(&self, path: &str) -> Result<Arc<Vec<u8>>, Fault> {
        if self.overlay.has(path) { self.overlay.files.read(path) } else { self.tree.read(path) }
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, Fault> {
        match self.overlay.files.list(folder)? {
            own if own.is_empty() => self.tree.list(folder),
            own => Ok(Vec::from_iter(BTreeSet::from_iter([own, self.tree.list(folder).unwrap_or_default()].concat()))),
        }
    }

    fn shown(&self, path: &str) -> String {
        self.tree.shown(path)
    }

    fn adopt(&self, source: &Arc<Source>) {
        self.tree.adopt(source);
    }

    fn fetch(&self, remote: &Remote) -> Result<String, Fault> {
        self.tree.fetch(remote)
    }
}
