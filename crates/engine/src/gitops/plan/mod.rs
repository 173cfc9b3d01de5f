//! From an application's definition to its recipe. All that a plan looks at goes through its [`Planner`], which keeps a
//! fingerprint of it, so two plans with one fingerprint differ at most in the files of their charts and kustomizations.

mod editing;
mod known;
mod recipe;

use std::sync::Arc;

pub(super) use editing::Edited;
pub(super) use known::{Id, Known, Notable, Rank, Role};
pub(super) use recipe::{Hooks, Kustomization, Layer, Part, PostRender, Recipe, Release, Step, Variables};

use super::files::{File, Files, Listed, Mentions, Source};
use super::shared::{Doubts, Fingerprint, Result, is_stand_in, not_rendered, visible};
use crate::tree::{self, Entry, Reads, Remote};
use manifestry_value::{Code, Fault, Node};

pub(super) struct Plan<'a> {
    pub recipe: Result<Recipe<'a>>,
    pub fingerprint: [u8; 32],
    /// Nothing unless all that is costly in it is charts.
    pub mentions: Option<Mentions>,
    /// The objects of its cluster that it looked for, and what it found. It holds for as long as those stay.
    pub asked: Vec<(Id, Option<Arc<Notable>>)>,
    pub warnings: Vec<Fault>,
    pub doubts: Doubts,
    pub reads: Reads,
}

pub(super) struct Planner<'p, 'a> {
    pub files: &'p Files<'a>,
    known: &'p Known,
    fingerprint: Fingerprint,
    asked: Vec<(Id, Option<Arc<Notable>>)>,
    warnings: Vec<Fault>,
    pub doubts: Doubts,
    pub reads: Reads,
}

impl<'p, 'a> Planner<'p, 'a> {
    /// `start` is the fingerprint of the definition.
    pub fn new(files: &'p Files<'a>, known: &'p Known, start: Fingerprint) -> Self {
        let (asked, warnings, doubts, reads) = Default::default();
        Self { files, known, fingerprint: start, asked, warnings, doubts, reads }
    }

    pub fn finish(mut self, recipe: Result<Recipe<'a>>) -> Plan<'a> {
        match &recipe {
            Ok(recipe) => recipe.parts.iter().for_each(|part| part.add_to(&mut self.fingerprint)),
            Err(fault) => _ = self.fingerprint.add(&fault.message),
        }
        let Self { fingerprint, asked, warnings, doubts, reads, .. } = self;
        let fingerprint = fingerprint.clone().add([doubts.has_stand_in, doubts.is_random].map(u8::from)).finish();
        Plan {
            mentions: recipe.as_ref().ok().and_then(Recipe::mentions),
            recipe,
            fingerprint,
            asked,
            warnings,
            doubts,
            reads,
        }
    }

    /// An object that the application's cluster has.
    pub fn ask(&mut self, id: Id) -> Option<Arc<Notable>> {
        let found = self.known.get(&id).cloned();
        self.fingerprint.add(found.as_ref().map_or([0; 32], |found| found.digest()));
        self.doubts.add(found.as_ref().map(|found| found.doubts).unwrap_or_default());
        self.asked.push((id, found.clone()));
        found
    }

    pub fn use_stand_in(&mut self, why: String, about: &Node) {
        self.doubts.has_stand_in = true;
        self.warnings.push(Fault::new(Code::StandIn, why).about(about));
    }

    /// `written` is its address.
    pub fn fetch(&mut self, remote: &Remote, written: &Node) -> Result<Source<'a>> {
        if is_stand_in(written) {
            return Err(not_rendered(
                "its source's address has a stand-in in it; give the real value in `objects`",
                written,
            ));
        }
        let source = self.files.fetch(remote).map_err(|fault| match written.holds_secret() {
            true => {
                not_rendered("its source, whose address is secret, cannot be fetched; add it to `mirrors`", written)
            }
            false => fault.or_at(&written.origin),
        })?;
        self.fingerprint.add(source.space.id).add(&source.root);
        Ok(source)
    }

    pub fn find(&mut self, source: &Source<'a>, path: &str) -> Result<Option<Entry>> {
        self.reads.probed.insert(path.to_owned());
        source.space.tree().find(path)
    }

    /// What `written` names from `folder`.
    pub fn locate(&mut self, source: &Source<'a>, folder: &str, written: &Node) -> Result<Option<Entry>> {
        self.find(source, &source.path(folder, written)?).map_err(|fault| fault.or_at(&written.origin))
    }

    /// The folder that `written` names from the root, which is the default.
    pub fn folder(&mut self, source: &Source<'a>, written: Option<&Node>) -> Result<String> {
        let Some(written) = written else { return Ok(source.root.clone()) };
        let found = self.locate(source, &source.root, written)?.filter(|entry| entry.is_folder);
        found.map(|entry| entry.path).ok_or_else(|| missing("folder", written))
    }

    /// The file at `path`, if there is one.
    pub fn file(&mut self, source: &Source<'a>, path: &str) -> Result<Option<Arc<File>>> {
        let Some(entry) = self.find(source, path)?.filter(|entry| !entry.is_folder) else { return Ok(None) };
        let file = source.space.file(&entry.path)?;
        self.fingerprint.add(&*file.name).add(file.digest);
        source.space.add_reads(&Reads { files: [entry.path].into(), ..Reads::default() }, &mut self.reads);
        Ok(Some(file))
    }

    /// The file that `written` names from `folder`.
    pub fn named_file(&mut self, source: &Source<'a>, folder: &str, written: &Node) -> Result<Option<Arc<File>>> {
        self.file(source, &source.path(folder, written)?).map_err(|fault| fault.or_at(&written.origin))
    }

    /// All below `folder`, down to `depth` levels. Nothing if there is no such folder.
    pub fn search(&mut self, source: &Source<'a>, folder: &str, depth: usize) -> Result<Vec<Listed>> {
        let Some(start) = self.find(source, folder)?.filter(|entry| entry.is_folder) else { return Ok(Vec::new()) };
        source.space.search(&start.path, &mut self.reads, &mut |found| Ok(found.path.split('/').count() < depth))
    }

    pub fn has_kustomization(&mut self, source: &Source<'a>, folder: &str) -> Result<bool> {
        self.reads.probed.extend(crate::kustomize::FILE_NAMES.map(|name| tree::join(folder, name)));
        has_kustomization(source, folder)
    }
}

pub(super) fn has_kustomization(source: &Source<'_>, folder: &str) -> Result<bool> {
    let find = |name: &str| source.space.tree().find(&tree::join(folder, name));
    crate::kustomize::FILE_NAMES
        .into_iter()
        .try_fold(false, |has, name| Ok(has || find(name)?.is_some_and(|it| !it.is_folder)))
}

pub(super) fn missing(what: &str, written: &Node) -> Fault {
    Fault::new(Code::NotFound, format!("there is no {what} {}", visible(written))).about(written)
}
