//! What a commit and the index have, by the paths that the same files have on disk.

use std::collections::{BTreeMap, HashMap};

use super::blobs::Blobs;
use crate::cli::git::WorkTree;
use manifestry_engine::chart::Files;
use manifestry_engine::tree::{join, relative};
use manifestry_value::{Code, Fault};

#[derive(Default)]
pub(super) struct Listing {
    pub items: BTreeMap<String, Item>,
    /// Of the repository, and of each submodule.
    pub stores: Vec<Blobs>,
}

pub(super) enum Item {
    Folder,
    File(Blob),
    Link(Blob),
    /// A submodule that lacks the commit.
    Unreadable(Fault),
}

pub(super) struct Blob {
    pub name: String,
    pub store: usize,
}

impl Listing {
    /// `top` is the work tree's path. A submodule that is not checked out is an empty folder, as it is on disk.
    pub fn add(&mut self, work_tree: &WorkTree, top: &str, commit: &str) -> Result<(), Fault> {
        let (listed, store) =
            (work_tree.git.run(&["ls-tree", "-r", "-t", "-z", "--full-tree", commit])?, self.stores.len());
        self.stores.push(Blobs::new(work_tree.git.clone()));
        self.items.insert(top.to_owned(), Item::Folder);
        for (fields, path) in entries(&listed, top) {
            let [mode, _, name] = fields;
            let blob = Blob { name: name.to_owned(), store };
            let item = match mode {
                "040000" => Item::Folder,
                "120000" => Item::Link(blob),
                "160000" => {
                    let folder = work_tree.top.join(relative(top, &path));
                    let is_there =
                        folder.join(".git").exists() && folder.canonicalize().is_ok_and(|real| real == folder);
                    let lacking = |fault: Fault| {
                        let message = format!(
                            "the submodule {} lacks the base's commit; fetch it there ({fault})",
                            relative(top, &path)
                        );
                        Item::Unreadable(Fault::new(Code::NotFound, message))
                    };
                    is_there
                        .then(|| self.add(&WorkTree::at(&folder), &path, name).err())
                        .flatten()
                        .map_or(Item::Folder, lacking)
                }
                _ => Item::File(blob),
            };
            self.items.insert(path, item);
        }
        Ok(())
    }

    /// All at any depth.
    pub fn beneath(&self, folder: &str) -> impl Iterator<Item = (&String, &Item)> {
        let start = format!("{}/", folder.trim_end_matches('/'));
        self.items.range(start.clone()..).take_while(move |(path, _)| path.starts_with(&start))
    }
}

/// The name of each tracked file's content.
pub(super) fn index(work_tree: &WorkTree, top: &str) -> Result<HashMap<String, String>, Fault> {
    let listed = work_tree.git.run(&["ls-files", "--stage", "-z"])?;
    Ok(entries(&listed, top).map(|([_, name, _], path)| (path, name.to_owned())).collect())
}

/// Each is three fields, a tab and a path. Git checks out no path with `..` or `.git`, but a commit can be made to have one.
fn entries<'a>(listed: &'a [u8], top: &'a str) -> impl Iterator<Item = ([&'a str; 3], String)> {
    listed.split(|byte| *byte == 0).filter_map(move |entry| {
        let (fields, path) = str::from_utf8(entry).ok()?.split_once('\t')?;
        let is_plain = !Files::is_of_git(path) && path.split('/').all(|part| !matches!(part, "" | "." | ".."));
        Some((Vec::from_iter(fields.split(' ')).try_into().ok().filter(|_| is_plain)?, join(top, path)))
    })
}
