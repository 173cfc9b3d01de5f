//! A commit as the engine's tree, at the paths that the work tree has, with no second checkout.
//!
//! A file that is the same on disk is read from there, so git unpacks only what differs.

mod blobs;
mod listing;

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use bstr::ByteSlice;
use walkdir::WalkDir;

use self::listing::{Blob, Item, Listing};
use crate::cli::git::WorkTree;
use crate::cli::tree::Disk;
use manifestry_engine::gitops::Workers;
use manifestry_engine::tree::{Entry, Tree, is_within, join, parent, relative};
use manifestry_value::{Code, Fault};

/// As Linux allows in one path.
const MOST_LINKS: usize = 40;

/// What Git knows of one commit and of the work tree.
pub(super) struct Commit {
    pub work_tree: WorkTree,
    /// The work tree's path.
    pub top: String,
    listing: Listing,
    index: OnceLock<Result<HashMap<String, String>, Fault>>,
}

/// A commit's files, within the bounds of `disk`. What lies outside the work tree is the disk's.
pub(super) struct CommitTree<'a> {
    pub commit: &'a Commit,
    pub disk: &'a Disk,
    /// The folders that Git does not track, and that are the disk's too.
    pub untracked: Vec<String>,
}

impl Commit {
    pub fn new(work_tree: WorkTree, top: String, name: &str) -> Result<Self, Fault> {
        let mut listing = Listing::default();
        listing.add(&work_tree, &top, name)?;
        Ok(Self { work_tree, top, listing, index: OnceLock::new() })
    }

    /// Whether neither the commit nor the index has anything at or beneath `path`. No pull request brought it, then.
    pub fn is_untracked(&self, path: &str) -> Result<bool, Fault> {
        let is_related = |tracked: &String| is_within(tracked, path) || is_within(path, tracked);
        Ok(!self.listing.items.contains_key(path) && !self.index()?.keys().any(is_related))
    }

    fn index(&self) -> Result<&HashMap<String, String>, Fault> {
        self.index.get_or_init(|| listing::index(&self.work_tree, &self.top)).as_ref().map_err(Fault::clone)
    }
}

impl CommitTree<'_> {
    /// The paths beneath `folders` at which the disk has something else than the commit.
    pub fn differences(&self, folders: &[String], workers: &dyn Workers) -> BTreeSet<String> {
        let Commit { work_tree, top, listing, .. } = self.commit;
        let mut all = HashMap::new();
        for folder in
            folders.iter().map(|it| if is_within(top, it) { top } else { it }).filter(|it| !self.is_the_disks(it))
        {
            all.extend(
                listing
                    .items
                    .get_key_value(folder)
                    .into_iter()
                    .chain(listing.beneath(folder))
                    .map(|(it, _)| (it.clone(), None)),
            );
            let path_of = |entry: &walkdir::DirEntry| {
                let within = entry.path().strip_prefix(&work_tree.top).unwrap_or(entry.path());
                join(top, &within.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
            };
            let walk = WalkDir::new(work_tree.top.join(relative(top, folder))).follow_root_links(false).into_iter();
            let entries = walk.filter_entry(|it| it.file_name() != ".git" && !self.is_the_disks(&path_of(it)));
            all.extend(entries.flatten().map(|entry| (path_of(&entry), Some(entry))));
        }
        let (all, found) = (Vec::from_iter(all), Mutex::new(BTreeSet::new()));
        workers.each(all.len(), &|at| {
            let (path, entry) = &all[at];
            let is_same = entry.as_ref().zip(listing.items.get(path)).is_some_and(|(entry, item)| match item {
                Item::Folder => entry.file_type().is_dir(),
                Item::File(blob) => entry.file_type().is_file() && self.on_disk(path, blob).is_some(),
                Item::Link(blob) => std::fs::read_link(entry.path())
                    .is_ok_and(|target| blobs::is_name_of(&blob.name, target.as_os_str().as_encoded_bytes())),
                Item::Unreadable(_) => false,
            });
            if !is_same {
                found.lock().unwrap_or_else(PoisonError::into_inner).insert(path.clone());
            }
        });
        found.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_the_disks(&self, path: &str) -> bool {
        !is_within(path, &self.commit.top) || self.untracked.iter().any(|folder| is_within(path, folder))
    }

    /// The bytes of a plain file on disk, if they are the blob's, or what a checkout on Windows made of those.
    fn on_disk(&self, path: &str, blob: &Blob) -> Option<Arc<Vec<u8>>> {
        self.disk.read(path).ok().filter(|bytes| {
            let is_staged = || self.commit.index().is_ok_and(|index| index.get(path) == Some(&blob.name));
            let is_converted = || blobs::is_name_of(&blob.name, &bytes.replace("\r\n", "\n")) && is_staged();
            blobs::is_name_of(&blob.name, bytes) || (bytes.contains_str("\r\n") && is_converted())
        })
    }

    fn unpack(&self, path: &str, blob: &Blob) -> Result<Vec<u8>, Fault> {
        let failed =
            |error| Fault::new(Code::NotFound, format!("cannot read {} in the base: {error}", self.shown(path)));
        self.commit.listing.stores[blob.store].read(&blob.name).map_err(failed)
    }
}

impl Tree for CommitTree<'_> {
    fn find(&self, wanted: &str) -> Result<Option<Entry>, Fault> {
        let (mut path, mut is_folder, mut links) = ("/".to_owned(), true, 0);
        let mut rest = Vec::from_iter(wanted.rsplit('/').map(String::from));
        while let Some(part) = rest.pop() {
            if !is_folder {
                return Ok(None);
            }
            path = join(&path, &part);
            if is_within(&self.commit.top, &path) {
                continue;
            }
            if self.is_the_disks(&path) {
                return self.disk.find(&rest.iter().rev().fold(path, |path, part| join(&path, part)));
            }
            match self.commit.listing.items.get(&path) {
                // The way to an untracked folder may be untracked too.
                None if self.untracked.iter().any(|folder| is_within(folder, &path)) => {}
                None => return Ok(None),
                Some(Item::Folder) => {}
                Some(Item::File(_)) => is_folder = false,
                Some(Item::Unreadable(fault)) => return Err(fault.clone()),
                Some(Item::Link(_)) if links == MOST_LINKS => {
                    return Err(Fault::new(
                        Code::NotFound,
                        format!("cannot read {}: its links lead in a circle", self.shown(wanted)),
                    ));
                }
                Some(Item::Link(blob)) => {
                    let target = String::from_utf8_lossy(&self.unpack(&path, blob)?).into_owned();
                    rest.extend(target.rsplit('/').map(String::from));
                    (path, links) = (if target.starts_with('/') { "/" } else { parent(&path) }.to_owned(), links + 1);
                }
            }
        }
        Ok(Some(Entry { path: self.disk.admit(Some(path), wanted)?, is_folder }))
    }

    fn read(&self, path: &str) -> Result<Arc<Vec<u8>>, Fault> {
        match self.commit.listing.items.get(path) {
            _ if self.is_the_disks(path) => self.disk.read(path),
            Some(Item::File(blob)) => {
                let is_plain =
                    self.disk.find(path).is_ok_and(|it| it == Some(Entry { path: path.into(), is_folder: false }));
                is_plain
                    .then(|| self.on_disk(path, blob))
                    .flatten()
                    .map_or_else(|| self.unpack(path, blob).map(Arc::new), Ok)
            }
            _ => Err(Fault::new(Code::NotFound, format!("the base has no file {}", self.shown(path)))),
        }
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, Fault> {
        if self.is_the_disks(folder) {
            return self.disk.list(folder);
        }
        let beneath = self.commit.listing.beneath(folder).map(|(path, _)| path).chain(&self.untracked);
        let rests = beneath.filter_map(|path| path.strip_prefix(folder.trim_end_matches('/'))?.strip_prefix('/'));
        let names = BTreeSet::from_iter(rests.filter_map(|rest| rest.split('/').next()));
        Ok(names.into_iter().map(String::from).collect())
    }

    fn shown(&self, path: &str) -> String {
        self.disk.shown(path)
    }
}
