//! One way to see files, with all that has been read through it.

use std::sync::Arc;

use super::Changes;
use super::charts::{BareChart, LoadedChart};
use super::documents::File;
use super::views::{Content, View};
use crate::gitops::shared::{Memo, Nodes, Result, invalid, visible};
use crate::kustomize::Builder;
use crate::tree::{self, Entry, Reader, Reads, Tree};
use manifestry_value::{Code, Fault, Node};

pub struct Space<'a> {
    /// The same in both checkouts.
    pub id: [u8; 32],
    pub builder: Builder<'a>,
    view: Arc<View<'a>>,
    files: Memo<String, Result<Arc<File>>>,
    pub(super) bare_charts: Memo<String, Result<Arc<BareChart>>>,
    pub(super) charts: Memo<String, Result<Arc<LoadedChart>>>,
    pub(super) twin: Option<Twin<'a>>,
}

pub(super) struct Twin<'a> {
    pub space: Arc<Space<'a>>,
    pub changes: Arc<Changes<'a>>,
}

/// A repository, an artifact or a chart.
#[derive(Clone)]
pub struct Source<'a> {
    pub space: Arc<Space<'a>>,
    pub root: String,
}

/// What a search of a folder found.
pub struct Listed {
    /// From that folder.
    pub path: String,
    pub entry: Entry,
}

impl<'a> Space<'a> {
    pub(super) fn new(id: [u8; 32], view: View<'a>, twin: Option<Twin<'a>>) -> Self {
        let (view, (files, bare_charts, charts)) = (Arc::new(view), Default::default());
        Self { id, builder: Builder::new(view.clone()), view, files, bare_charts, charts, twin }
    }

    pub fn tree(&self) -> &dyn Tree {
        &*self.view
    }

    pub fn content(&self, path: &str) -> Content {
        self.view.content(path)
    }

    pub fn bytes_of(&self, content: Content) -> Result<Arc<Vec<u8>>> {
        self.view.bytes_of(content)
    }

    /// `path` has its links resolved.
    pub fn file(&self, path: &str) -> Result<Arc<File>> {
        self.files.get_or(path.to_owned(), || {
            let twins = self.twin.as_ref().filter(|_| self.has_same_file(path));
            let known = twins.and_then(|twin| twin.space.files.get(&path.to_owned())?.ok());
            known.map_or_else(|| Ok(Arc::new(File::new(self.view.read(path)?, self.view.shown(path)))), Ok)
        })
    }

    fn has_same_file(&self, path: &str) -> bool {
        let own = self.content(path);
        self.twin.as_ref().is_some_and(|twin| {
            own == twin.space.content(path) && !matches!(&own, Content::Real(real) if twin.changes.paths.contains(real))
        })
    }

    /// Whether work that read this in the twin would have the same result here.
    pub fn agrees_on(&self, reads: &Reads) -> bool {
        let Some(twin) = &self.twin else { return false };
        let (own, other) = (self.tree(), twin.space.tree());
        let finds_alike =
            |path: &String| matches!((own.find(path), other.find(path)), (Ok(one), Ok(two)) if one == two);
        let lists_alike =
            |path: &String| matches!((own.list(path), other.list(path)), (Ok(one), Ok(two)) if one == two);
        reads.files.iter().all(|path| self.has_same_file(path))
            && (twin.changes.keeps_shape
                || (reads.probed.iter().all(finds_alike) && reads.listed.iter().all(lists_alike)))
    }

    /// Adds `reads` to `all`, with the paths that the files have in the caller's tree.
    pub fn add_reads(&self, reads: &Reads, all: &mut Reads) {
        let mut reads = reads.clone();
        let real = |path: String| if let Content::Real(real) = self.content(&path) { Some(real) } else { None };
        reads.files = reads.files.into_iter().filter_map(real).collect();
        all.extend(&reads);
    }

    /// All below `folder` in order, but within the folders that `enters` refuses. A link to a folder is not followed.
    pub fn search(
        &self,
        folder: &str,
        reads: &mut Reads,
        enters: &mut dyn FnMut(&Listed) -> Result<bool>,
    ) -> Result<Vec<Listed>> {
        const MOST: usize = 200_000;
        let mut reader = Reader { tree: self.tree(), reads: std::mem::take(reads) };
        let names_in = |reader: &mut Reader<'_>, folder: &str, start: &str| -> Result<Vec<_>> {
            let names = reader.list(folder)?.into_iter().rev().filter(|name| name != ".git");
            Ok(names.map(|name| (tree::join(folder, &name), format!("{start}{name}"))).collect())
        };
        let (mut found, mut waiting) = (Vec::new(), names_in(&mut reader, folder, "")?);
        while let Some((place, path)) = waiting.pop() {
            // What cannot be looked at, such as a link that leads out, is an error only if it would be read.
            let entry = reader.find(&place).unwrap_or_else(|_| Some(Entry { path: place.clone(), is_folder: false }));
            let Some(listed) = entry.filter(|it| !it.is_folder || it.path == place).map(|entry| Listed { path, entry })
            else {
                continue;
            };
            if listed.entry.is_folder && enters(&listed)? {
                waiting.extend(names_in(&mut reader, &place, &format!("{}/", listed.path))?);
            }
            found.push(listed);
            if found.len() > MOST {
                let message =
                    format!("{} has more than the limit of 200,000 files and folders", self.tree().shown(folder));
                return Err(Fault::new(Code::LimitExceeded, message));
            }
        }
        *reads = reader.reads;
        Ok(found)
    }
}

impl Source<'_> {
    /// The path that `written` names from `folder`, or from the root if it starts with a slash.
    pub fn path(&self, folder: &str, written: &Node) -> Result<String> {
        let text = written.str();
        let path = tree::join(if text.starts_with('/') { &self.root } else { folder }, text.trim_start_matches('/'));
        let outside = || invalid(format!("{} is outside its repository", visible(written)), written);
        if tree::is_within(&path, &self.root) { Ok(path) } else { Err(outside()) }
    }
}
