//! Builds any number of one tree's kustomizations, and each base only once.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use bstr::ByteSlice;

use super::Work;
use super::charts::{Predictable, refuse_generated};
use super::component::{Built, Content, Kustomization};
use super::cut::{Contents, Cut};
use super::secrecy::{self, Access};
use crate::chart::{Chart, Request};
use crate::kustomize::{Build, Builder, Options};
use crate::render::Cluster;
use crate::tree::{self, Reads, Tree};
use manifestry_value::{Code, Extent, Fault, Findings, Node, Origin, Source};

pub struct Batch<'a> {
    tree: &'a dyn Tree,
    builder: Builder<'a>,
    contents: Contents,
    /// Whether origins keep the tree's names for files, which are then the user's own. Else they get the revision's.
    keeps_names: bool,
    /// Whether any chart has asked for the time or for chance. One in a base does so only for the first overlay.
    has_drawn: bool,
    /// The files that `work` has counted.
    counted: HashSet<String>,
    pub(crate) work: Work,
}

impl<'a> Batch<'a> {
    pub fn new(tree: &'a dyn Tree, keeps_names: bool) -> Self {
        let builder = Builder::new(Arc::new(tree));
        let (contents, counted, work) = Default::default();
        Self { tree, builder, contents, keeps_names, has_drawn: false, counted, work }
    }

    /// Also gives the files of the tree that it read. If the build fails, the result knows why.
    pub fn build(&mut self, folder: &str) -> (Kustomization, BTreeSet<String>) {
        let (content, reads) = self.content(folder, None, None);
        (Kustomization::new(content), reads.files)
    }

    /// Fails once the builds so far have taken more than one input may.
    pub fn check(&self) -> Result<(), Fault> {
        self.work.check()
    }

    /// Those of `folders` that are neither a kustomize Component nor named by another. It builds none of them.
    pub(crate) fn unused(&mut self, folders: &[String]) -> Result<Vec<String>, Fault> {
        let mut used = HashSet::new();
        for folder in folders {
            let Some((_, own)) = self.kustomization(folder) else { continue };
            self.work.count_parsed(&own);
            self.work.check()?;
            used.extend((own.text_at("kind") == Some("Component")).then(|| folder.clone()));
            let paths = own.children().flat_map(Node::items).filter_map(Node::text).map(|it| tree::join(folder, it));
            used.extend(paths.filter_map(|it| Some(self.tree.find(&it).ok()??.path)).filter(|it| it != folder));
        }
        Ok(folders.iter().filter(|it| !used.contains(*it)).cloned().collect())
    }

    fn kustomization(&self, folder: &str) -> Option<(String, Node)> {
        self.builder.kustomization(folder, &mut Reads::default()).ok()?
    }

    /// Nothing if the file is not YAML, or if too much has been read already.
    fn documents(&mut self, path: &str) -> Option<Vec<Node>> {
        let documents = self.work.check().and_then(|()| self.builder.documents(path, &mut Reads::default())).ok()?;
        if self.counted.insert(path.to_owned()) {
            documents.iter().for_each(|document| self.work.count_parsed(document));
        }
        Some(documents)
    }

    /// `root` is that of a revision which has been cut before.
    pub(super) fn content(&mut self, folder: &str, root: Option<&str>, cluster: Option<&Cluster>) -> (Content, Reads) {
        let options = Options {
            loads_anywhere: true,
            keeps_spelling: true,
            kube_version: cluster.map(|it| it.version.whole().to_owned()),
            api_versions: cluster.map(|it| it.api_versions().into_owned()).unwrap_or_default(),
            ..Options::default()
        };
        let (Build { objects, warnings, reads, work }, has_drawn) = run(&self.builder, folder, &options, false);
        self.has_drawn |= has_drawn;
        let (mut cut, objects) = match Cut::new(self.tree, (folder, root), &reads, &mut self.contents) {
            Ok(cut) => (cut, objects.map_err(Fault::from)),
            Err(fault) => (Cut::default(), objects.map_err(Fault::from).and(Err(fault))),
        };
        let access =
            secrecy::find(&cut, &reads, objects.as_deref().unwrap_or_default(), &mut |path| self.documents(path));
        cut.list.has_no_secret = access.values().all(Access::is_open);

        let (has_charts, mut extent) = (cut.list.files.keys().any(|it| is_of_chart(it)), Extent::default());
        let objects = objects.and_then(|objects| {
            objects.iter().try_for_each(|object| extent.include(object))?;
            reads.secret.iter().try_for_each(|path| self.refuse_ciphertext(path))?;
            if has_charts && self.has_drawn {
                let (again, _) = run(&Builder::new(Arc::new(self.tree)), folder, &options, true);
                refuse_generated(&objects, &again.objects?)?;
            }
            Ok(objects)
        });
        if self.work.count_build(work.max(extent.nodes), cut.list.files.len()) {
            self.builder.forget_bases();
        }
        let objects = self.work.check().and(objects);
        let is_kept = self.work.may_keep_objects() || objects.is_err() || root.is_some();
        let built = is_kept.then_some(Built { objects, warnings });
        let ((file, written), keeps_names) = (self.kustomization(folder).unzip(), self.keeps_names);
        let name = tree::name(folder).to_owned();
        (Content { cut, access, built, extent, written, file, name, has_charts, keeps_names }, reads)
    }

    /// Flux decrypts a generator's file before it builds. Here it would be published as it is.
    fn refuse_ciphertext(&self, path: &str) -> Result<(), Fault> {
        match self.contents.get(path).filter(|(bytes, _)| bytes.contains_str("ENC[AES256_GCM,")) {
            None => Ok(()),
            Some(_) => {
                let start = Origin::start_of(&Source::new("", Some(self.tree.shown(path).into()), 0));
                Err(Fault::new(Code::EncryptedInput, "this file is still encrypted by SOPS; decrypt it first")
                    .at(&start))
            }
        }
    }
}

fn is_of_chart(path: &str) -> bool {
    path.rsplit('/').next() == Some("Chart.yaml") || path.ends_with(".tgz")
}

/// Also says whether a chart asked for the time or for chance.
fn run(builder: &Builder<'_>, folder: &str, options: &Options, is_second: bool) -> (Build, bool) {
    let mut has_drawn = false;
    let mut helm = |chart: &Chart, request: &Request<'_>, findings: &mut Findings| {
        let mut outside = Predictable::new(is_second);
        let rendered = chart.render(request, &mut outside, findings);
        has_drawn |= outside.draws > 0;
        rendered
    };
    let build = builder.build(folder, options, Some(&mut helm));
    (build, has_drawn)
}
