//! The releases of Kubernetes whose kinds and types are known.
//!
//! Only the default one is written whole. Each other is a file of the lines that it adds, and with `-` those that it lacks,
//! and nothing of it is read until a render asks for it.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::OnceLock;

use super::types::blocks;
use super::{Kind, Struct, group_of};

const KINDS: &str = "@kinds";

pub struct Release {
    pub minor: u32,
    pub(super) differences: &'static str,
    /// Sorted by name.
    structs: OnceLock<Vec<Struct>>,
    kinds: OnceLock<Vec<Kind>>,
    api_versions: OnceLock<Vec<String>>,
}

// `RELEASES`, oldest first, which the scripts that write the tables keep up to date.
include!("generated/releases.in");

impl Release {
    const fn new(minor: u32, differences: &'static str) -> Self {
        Self { minor, differences, structs: OnceLock::new(), kinds: OnceLock::new(), api_versions: OnceLock::new() }
    }

    /// It stays 1.34 for good, so that an upgrade changes no render.
    pub fn usual() -> &'static Release {
        Release::nearest((1, 34)).0
    }

    /// Oldest first.
    pub fn all() -> &'static [Release] {
        &RELEASES
    }

    /// The nearest that is known, and whether it is that very one.
    pub fn nearest(version: (u32, u32)) -> (&'static Release, bool) {
        let release = RELEASES.iter().rfind(|release| (1, release.minor) <= version).unwrap_or(&RELEASES[0]);
        (release, (1, release.minor) == version)
    }

    pub fn structure(&'static self, name: &str) -> Option<&'static Struct> {
        let structs = self.structs.get_or_init(|| {
            let mut structs = Vec::from_iter(
                blocks(include_str!("generated/types.txt")).map(|(name, text)| Struct::new(self, name, text)),
            );
            for (name, differences) in blocks(self.differences).filter(|(name, _)| !name.is_empty() && *name != KINDS) {
                let at = structs.binary_search_by_key(&name, |found| found.name).unwrap_or_else(|at| {
                    structs.insert(at, Struct::new(self, name, ""));
                    at
                });
                structs[at].differences = differences;
            }
            structs
        });
        structs.get(structs.binary_search_by_key(&name, |found| found.name).ok()?)
    }

    /// The type of `metadata`, in every object.
    pub fn metadata(&'static self) -> Option<&'static Struct> {
        self.structure("meta.ObjectMeta")
    }

    pub fn kinds(&'static self) -> &'static [Kind] {
        self.kinds.get_or_init(|| {
            let differences = blocks(self.differences).find(|(name, _)| *name == KINDS).map_or("", |(_, lines)| lines);
            let mut rows = Vec::from_iter(changed(include_str!("generated/kinds.txt"), differences));
            rows.sort_unstable();
            rows.into_iter().filter_map(|row| Kind::parse(self, row)).collect()
        })
    }

    /// Each API version that it serves, alone and with each of its kinds, as Argo CD tells Helm of them.
    pub fn api_versions(&'static self) -> &'static [String] {
        self.api_versions.get_or_init(|| {
            let names = |kind: &Kind| [kind.api_version.to_owned(), format!("{}/{}", kind.api_version, kind.name)];
            Vec::from_iter(self.kinds().iter().flat_map(names).collect::<BTreeSet<_>>())
        })
    }

    pub fn kind(&'static self, api_version: &str, name: &str) -> Option<&'static Kind> {
        self.kinds().iter().find(|kind| kind.name == name && kind.api_version == api_version)
    }

    /// The newest served version of a kind, also of one that was asked for in a removed or mistaken group.
    pub fn current(&'static self, group: &str, name: &str) -> Option<&'static Kind> {
        // A CRD's group always has a dot, so a group without one was meant to be built in.
        let is_meant =
            |kind: &&Kind| kind.name == name && (group_of(kind.api_version) == group || !group.contains('.'));
        self.kinds().iter().filter(is_meant).max_by_key(|kind| !kind.is_deprecated)
    }

    /// For something that this release lacks and another `has`: when it came or went, as words.
    pub fn history(&self, has: impl Fn(&'static Release) -> bool) -> Option<String> {
        let came = RELEASES.iter().find(|other| other.minor > self.minor && has(other));
        let last = || RELEASES.iter().rfind(|other| other.minor < self.minor && has(other));
        came.map(|it| format!("it came with {it}, so for such a cluster {}", how_to_choose(it)))
            .or_else(|| Some(format!("it was removed in 1.{}", last()?.minor + 1)))
    }
}

/// What a user writes to render for a release.
pub fn how_to_choose(release: impl fmt::Display) -> String {
    format!("write `kubernetes: \"{release}\"` in the application's `spec`, or pass `--kube-version {release}`")
}

/// The lines of `base` as `differences` change them, without their indentation.
pub(super) fn changed(base: &'static str, differences: &'static str) -> impl Iterator<Item = &'static str> {
    let lines = |text: &'static str| text.lines().map(str::trim_ascii_start);
    let kept = lines(base).filter(move |line| lines(differences).all(|other| other.strip_prefix('-') != Some(line)));
    kept.chain(lines(differences).filter(|line| !line.starts_with('-')))
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.minor)
    }
}

/// Its types point back at it.
impl fmt::Debug for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
