//! Which part of a tree is a kustomization's revision: what its build read, from the lowest folder that will do.
//!
//! So a revision is the same wherever its checkout lies, and whatever else that holds.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::Snapshot;
use crate::chart::{Allowance, archive};
use crate::model::{Digest, FileList};
use crate::tree::{self, Reads, Remote, Tree};
use manifestry_value::Fault;

/// What has been read of a tree, so that kustomizations share their files and digests.
pub(super) type Contents = HashMap<String, (Arc<Vec<u8>>, Digest)>;

#[derive(Default)]
pub(super) struct Cut {
    /// The folder of the tree where the revision's paths start.
    pub root: String,
    pub snapshot: Snapshot,
    pub list: FileList,
    /// The path in the revision of each file, by the name that origins have for it.
    pub paths: HashMap<String, String>,
}

impl Cut {
    /// `root` is that of a revision which has been cut before.
    pub fn new(
        tree: &dyn Tree,
        (entry, root): (&str, Option<&str>),
        reads: &Reads,
        contents: &mut Contents,
    ) -> Result<Cut, Fault> {
        let links = links(tree, reads);
        let folders = reads.files.iter().chain(links.keys()).chain(links.values()).map(|it| tree::parent(it));
        // The entry's own name is kept, since a path may lead out and back in.
        let folders = folders.chain(reads.passed.iter().map(String::as_str)).filter(|it| Remote::holder(it).is_none());
        let root = root.unwrap_or_else(|| folders.fold(tree::parent(entry), common_folder));
        let mut cut = Cut { root: root.to_owned(), ..Cut::default() };

        let is_chart =
            |path: &str| reads.remotes.iter().any(|(it, at)| at == path && matches!(it, Remote::Chart { .. }));
        for path in &reads.files {
            if !contents.contains_key(path) {
                let bytes = tree.read(path)?;
                contents.insert(path.clone(), (bytes.clone(), Digest::of(&**bytes)));
            }
            let ((bytes, digest), shown, own) = (&contents[path], tree.shown(path), cut.own(path));
            if !is_chart(path) {
                cut.add((shown, own), bytes, *digest);
                continue;
            }
            // As a folder, it has lines that an explanation can point to. Only a folder's `.helmignore` counts.
            let mut allowance = Allowance::default();
            let files = archive::unpack_subcharts(&archive::unpack(bytes, &mut allowance)?, &mut allowance)?;
            for (name, bytes) in files.iter().filter(|(name, _)| *name != ".helmignore") {
                cut.add((format!("{shown}/{name}"), format!("{own}/{name}")), bytes, Digest::of(&**bytes));
            }
        }
        cut.snapshot.links = links.iter().map(|(path, target)| (cut.own(path), cut.own(target))).collect();
        // A chart's file goes by the name of the link to it.
        for (path, target) in links.iter().filter(|(_, target)| reads.files.contains(*target)) {
            cut.paths.insert(tree.shown(path), cut.own(target));
        }
        (cut.list.entry, cut.list.links) = (Some(cut.own(entry)), cut.snapshot.links.clone());
        Ok(cut)
    }

    /// What the revision calls a path of the tree.
    pub fn own(&self, path: &str) -> String {
        let rest = path.strip_prefix(&self.root).filter(|_| Remote::holder(path).is_none());
        rest.unwrap_or(path).trim_start_matches('/').to_owned()
    }

    fn add(&mut self, (shown, own): (String, String), bytes: &Arc<Vec<u8>>, digest: Digest) {
        self.snapshot.files.share(own.clone(), bytes.clone());
        self.list.files.insert(own.clone(), digest);
        self.paths.insert(shown, own);
    }
}

/// The lowest folder that has both.
pub(super) fn common_folder<'a>(mut one: &'a str, other: &str) -> &'a str {
    while one != "/" && !tree::is_within(other, one) {
        one = tree::parent(one);
    }
    one
}

/// The links that the build followed, each with where it really leads.
fn links(tree: &dyn Tree, reads: &Reads) -> BTreeMap<String, String> {
    let (mut links, real) = (BTreeMap::new(), |path: &str| Some(tree.find(path).ok()??.path));
    for path in reads.probed.iter().filter(|it| !reads.files.contains(*it) && real(it).is_some_and(|real| real != **it))
    {
        let mut folder = "/".to_owned();
        for name in path.split('/').skip(1) {
            let step = tree::join(&folder, name);
            folder = real(&step).unwrap_or_else(|| step.clone());
            links.extend((folder != step).then(|| (step, folder.clone())));
        }
    }
    links
}
