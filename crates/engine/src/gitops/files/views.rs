//! The trees that Flux's sources and charts' archives are.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use super::ignore::{self, Rule};
use super::mirrors::Mirrored;
use crate::gitops::shared::{Memo, Result};
use crate::tree::{self, Entry, Memory, Remote, Tree};

pub enum View<'a> {
    Plain(Arc<Mirrored<'a>>),
    Packed(Packed<'a>),
    /// What lies outside its root, such as a remote base, is in the other tree.
    Assembled(Assembled, Arc<Mirrored<'a>>),
}

/// A repository less what Flux ignores.
pub struct Packed<'a> {
    tree: Arc<Mirrored<'a>>,
    root: String,
    on_top: Vec<Rule>,
    /// Those of each folder's own file.
    rules: Memo<String, Result<Arc<Vec<Rule>>>>,
}

/// Files from anywhere, under one root that exists nowhere else.
pub struct Assembled {
    label: String,
    contents: BTreeMap<String, Content>,
    /// The same paths with no bytes, for their folders.
    outline: Memory,
}

#[derive(Clone, PartialEq)]
pub enum Content {
    /// A path of the caller's tree.
    Real(String),
    Made(Arc<Vec<u8>>),
}

impl Assembled {
    pub const ROOT: &str = "/(source)";

    /// `label` is what messages call its root.
    pub fn new(label: &str) -> Self {
        Self { label: label.to_owned(), contents: BTreeMap::new(), outline: Memory::default() }
    }

    /// `path` starts at the root, and cannot leave it.
    fn place(path: &str) -> String {
        format!("{}{}", Self::ROOT, tree::join("/", path).trim_end_matches('/'))
    }

    pub fn insert(&mut self, path: &str, content: Content) {
        self.outline.insert(&Self::place(path), Vec::new());
        self.contents.insert(Self::place(path), content);
    }

    pub fn get(&self, path: &str) -> Option<&Content> {
        self.contents.get(&Self::place(path))
    }

    pub fn is_folder(&self, path: &str) -> bool {
        matches!(self.find(&Self::place(path)), Ok(Some(entry)) if entry.is_folder)
    }

    pub fn count(&self) -> usize {
        self.contents.len()
    }

    fn find(&self, path: &str) -> Result<Option<Entry>> {
        if path == Self::ROOT {
            Ok(Some(Entry { path: path.to_owned(), is_folder: true }))
        } else {
            self.outline.find(path)
        }
    }
}

impl<'a> Packed<'a> {
    pub fn new(tree: Arc<Mirrored<'a>>, root: &str, rules: &str) -> Self {
        Self { tree, root: root.to_owned(), on_top: Rule::read_all(rules.lines()), rules: Memo::default() }
    }

    fn rules_in(&self, folder: &str) -> Result<Arc<Vec<Rule>>> {
        self.rules.get_or(folder.to_owned(), || {
            let file = self.tree.find(&tree::join(folder, ignore::FILE))?.filter(|it| !it.is_folder);
            let bytes = file.map(|file| self.tree.read(&file.path)).transpose()?.unwrap_or_default();
            Ok(Arc::new(Rule::read_all(String::from_utf8_lossy(&bytes).lines())))
        })
    }

    /// The last rule that matches decides. A folder is there while a later rule could bring back something in it.
    fn ignores(&self, path: &str, is_folder: bool) -> Result<bool> {
        static ALWAYS: LazyLock<Vec<Rule>> = LazyLock::new(|| Rule::read_all(ignore::ALWAYS.split(' ')));
        static BY_DEFAULT: LazyLock<Vec<Rule>> = LazyLock::new(|| Rule::read_all(ignore::BY_DEFAULT.split(' ')));
        if !tree::is_within(path, &self.root) || path == self.root {
            return Ok(false);
        }
        let start = self.root.trim_end_matches('/').len();
        let mut own = Vec::new();
        for (end, _) in path.match_indices('/').filter(|(end, _)| *end >= start) {
            own.push((self.rules_in(&path[..end.max(1)])?, &path[end + 1..]));
        }
        let (whole, has_own) = (&path[start + 1..], !self.on_top.is_empty() || own.iter().any(|it| !it.0.is_empty()));
        let sets = [(&ALWAYS[..], whole), (if has_own { &[] } else { &BY_DEFAULT[..] }, whole)].into_iter();
        let sets = sets.chain(own.iter().map(|(rules, rest)| (&rules[..], *rest))).chain([(&self.on_top[..], whole)]);
        let mut is_ignored = false;
        for (rule, rest) in sets.flat_map(|(rules, rest)| rules.iter().map(move |rule| (rule, rest))) {
            if rule.is_negated == is_ignored && ((rule.is_negated && is_folder) || rule.matches(rest, is_folder)) {
                is_ignored = !rule.is_negated;
            }
        }
        Ok(is_ignored)
    }
}

impl View<'_> {
    fn below(&self) -> &dyn Tree {
        match self {
            Self::Plain(tree) | Self::Packed(Packed { tree, .. }) | Self::Assembled(_, tree) => &**tree,
        }
    }

    fn assembled(&self, path: &str) -> Option<&Assembled> {
        if let Self::Assembled(assembled, _) = self {
            Some(assembled).filter(|_| tree::is_within(path, Assembled::ROOT))
        } else {
            None
        }
    }

    /// What the file at `path` really is.
    pub fn content(&self, path: &str) -> Content {
        let own = self.assembled(path).and_then(|assembled| assembled.contents.get(path));
        own.cloned().unwrap_or_else(|| Content::Real(path.to_owned()))
    }

    pub fn bytes_of(&self, content: Content) -> Result<Arc<Vec<u8>>> {
        match content {
            Content::Real(path) => self.below().read(&path),
            Content::Made(bytes) => Ok(bytes),
        }
    }
}

impl Tree for View<'_> {
    fn find(&self, path: &str) -> Result<Option<Entry>> {
        if let Some(assembled) = self.assembled(path) {
            return assembled.find(path);
        }
        match (self, self.below().find(path)?) {
            (Self::Packed(packed), Some(entry)) if packed.ignores(path, entry.is_folder)? => Ok(None),
            (_, found) => Ok(found),
        }
    }

    fn read(&self, path: &str) -> Result<Arc<Vec<u8>>> {
        self.bytes_of(self.content(path))
    }

    /// It may name what `find` does not give.
    fn list(&self, folder: &str) -> Result<Vec<String>> {
        self.assembled(folder).map_or_else(|| self.below().list(folder), |assembled| assembled.outline.list(folder))
    }

    fn shown(&self, path: &str) -> String {
        let Some(assembled) = self.assembled(path) else { return self.below().shown(path) };
        // A folder is called what the folder of its first file is, so that a chart's files get their real names.
        let folder = format!("{path}/");
        let first = assembled.contents.range(folder.clone()..).next().filter(|(first, _)| first.starts_with(&folder));
        let real = match (assembled.contents.get(path), first) {
            (Some(Content::Real(real)), _) => Some(real.as_str()),
            (None, Some((first, Content::Real(real)))) => real.strip_suffix(&first[path.len()..]),
            _ => None,
        };
        real.map_or_else(
            || [&assembled.label, &path[Assembled::ROOT.len()..]].concat(),
            |real| self.below().shown(real),
        )
    }

    fn fetch(&self, remote: &Remote) -> Result<String> {
        self.below().fetch(remote)
    }
}
