//! A kustomization's files as a document, whose text is the list of those files.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::adoption::Adoption;
use super::cut::{Cut, common_folder};
use super::{Access, Batch, Snapshot, hashes};
use crate::chart::Files;
use crate::model::{Component, Document, DocumentKey, FileList, Kind, Name};
use crate::render::Cluster;
use crate::tree::{self, Remote};
use manifestry_value::{Code, Extent, Failed, Fault, Findings, Node, Source};

#[derive(Clone)]
pub struct Kustomization {
    content: Arc<Content>,
    /// For a plan, its secrets are swapped: for those of the request's kustomization, if that has them too.
    pub(super) stand_ins: Option<Option<Box<Kustomization>>>,
}

pub(super) struct Content {
    pub cut: Cut,
    /// By the paths of the revision. A file that is not here is closed.
    pub access: BTreeMap<String, Access>,
    /// Unless it has been dropped to save memory.
    pub built: Option<Built>,
    pub extent: Extent,
    /// The entry's own kustomization, with its path in the tree, and the name of its folder.
    pub written: Option<Node>,
    pub file: Option<String>,
    pub name: String,
    pub has_charts: bool,
    pub keeps_names: bool,
}

/// Its origins are in sources that other kustomizations share, so it is shown only through an [`Adoption`].
pub(super) struct Built {
    pub objects: Result<Vec<Node>, Fault>,
    pub warnings: Vec<Fault>,
}

impl Kustomization {
    pub(super) fn new(content: Content) -> Self {
        Self { content: Arc::new(content), stand_ins: None }
    }

    /// If this version cannot build it, all of its files are closed, and its renders fail.
    pub(crate) fn stored(list: FileList, files: Files) -> Self {
        let snapshot = Snapshot { files, links: list.links.clone() };
        let mut content = build_again(&snapshot, &list, None);
        if let Some(Built { objects: Err(fault), .. }) = &mut content.built {
            content.access.clear();
            if !list.has_no_secret {
                fault.message = "this version cannot build it; it holds secrets, so the reason is not shown".into();
            }
        }
        Self::new(Content { cut: Cut { snapshot, list, ..content.cut }, ..content })
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.content.cut.snapshot
    }

    pub fn list(&self) -> &FileList {
        &self.content.cut.list
    }

    pub fn access(&self, path: &str) -> &Access {
        self.content.access.get(path).unwrap_or(&Access::Closed)
    }

    /// The path of its own kustomization in the tree that it was built from.
    pub fn file(&self) -> Option<&String> {
        self.content.file.as_ref()
    }

    /// The size of its objects' text.
    pub fn built_bytes(&self) -> usize {
        self.content.extent.bytes
    }

    /// Why its build failed.
    pub fn failure(&self) -> Option<Fault> {
        let fault = self.content.built.as_ref()?.objects.as_ref().err()?;
        Some(Adoption::new(&self.content, None).fault(fault))
    }

    /// Whether it is a kustomize `Component`, which is meant to be part of another.
    pub fn is_part(&self) -> bool {
        self.content.written.as_ref().is_some_and(|it| it.text_at("kind") == Some("Component"))
    }

    /// What its annotation `manifestry/FIELD` says.
    pub fn annotated(&self, field: &str) -> Result<Option<Name>, Fault> {
        let annotations = self.content.written.as_ref().and_then(|it| it.get("metadata")?.get("annotations"));
        let Some(node) = annotations.and_then(|all| all.field(&format!("manifestry/{field}"))) else { return Ok(None) };
        let text = node.text().unwrap_or_default();
        let name = if field == "namespace" { Name::parse_namespace(text) } else { Name::parse(text) };
        name.map(Some).map_err(|problem| self.refusal(problem.to_string(), node))
    }

    /// `otherwise` is for the top of an archive, which has no name.
    pub fn key(&self, otherwise: Option<&str>, namespace: Option<&Name>) -> Result<DocumentKey, Fault> {
        let folder = Some(self.content.name.as_str()).filter(|it| !it.is_empty()).or(otherwise).unwrap_or_default();
        let name = self.annotated("name")?.map_or_else(|| Name::parse(folder), Ok).map_err(|problem| {
            let message = format!("{problem}; name this kustomization with the annotation `manifestry/name`");
            match &self.content.written {
                Some(written) => self.refusal(message, written),
                None => Fault::new(Code::InvalidDocument, message),
            }
        })?;
        let namespace = self.annotated("namespace")?.or(namespace.cloned()).unwrap_or_else(Name::default_namespace);
        Ok(DocumentKey { kind: Kind::Component, namespace: Some(namespace), name })
    }

    fn refusal(&self, message: String, node: &Node) -> Fault {
        Adoption::new(&self.content, None).fault(&Fault::new(Code::InvalidDocument, message).at(&node.origin))
    }

    pub(crate) fn document(&self, key: DocumentKey) -> Document {
        let (cut, written) = (&self.content.cut, self.content.written.as_ref());
        let file = written.and_then(|it| it.origin.source.file());
        let own = file.and_then(|it| cut.paths.get(&**it)).filter(|_| !self.content.keeps_names);
        let source = Source::new(cut.list.to_text(), own.map(|it| it.as_str().into()).or(file.cloned()), 0);
        Document::of_files(key, &source, None, Component::default())
    }

    /// Their origins name `document`. A `cluster` matters only to its charts.
    pub fn objects(
        &self,
        document: Option<&Arc<Source>>,
        cluster: Option<&Cluster>,
        findings: &mut Findings,
    ) -> Result<Vec<Node>, Failed> {
        let (own, again) = (&*self.content, std::cell::OnceCell::new());
        let content = match own.built.is_none() || own.has_charts && cluster.is_some() && self.failure().is_none() {
            true => again.get_or_init(|| build_again(self.snapshot(), self.list(), cluster)),
            false => own,
        };
        let Built { objects, warnings } = content.built.as_ref().ok_or(Failed)?;
        let mut adoption = Adoption::new(content, document);
        for warning in warnings {
            findings.turn_to(None);
            findings.warn(adoption.warning(warning));
        }
        let objects = findings.check(objects.as_ref().map_err(|fault| adoption.fault(fault)))?;
        let mut objects = Vec::from_iter(objects.iter().map(|object| adoption.object(object)));
        hashes::conceal(&mut objects);
        Ok(objects)
    }

    pub(crate) fn with_stand_ins(&self, sent: Option<&Kustomization>) -> Self {
        Self { content: self.content.clone(), stand_ins: Some(sent.cloned().map(Box::new)) }
    }

    /// The files of several from one tree, each file once, and the folder of each kustomization among them.
    pub fn together(all: &[Kustomization]) -> (Snapshot, Vec<String>) {
        let cuts = || all.iter().map(|it| &it.content.cut);
        let root = cuts().map(|cut| cut.root.as_str()).reduce(common_folder).unwrap_or("/");
        let (whole, mut snapshot, mut entries) =
            (Cut { root: root.into(), ..Cut::default() }, Snapshot::default(), Vec::new());
        for cut in cuts() {
            let moved = |path: &str| match Remote::holder(&format!("/{path}")).is_some() {
                true => path.to_owned(),
                false => whole.own(&tree::join(&cut.root, path)),
            };
            cut.snapshot.files.iter().for_each(|(path, bytes)| snapshot.files.share(moved(path), bytes.clone()));
            snapshot.links.extend(cut.snapshot.links.iter().map(|(path, target)| (moved(path), moved(target))));
            entries.extend(cut.list.entry.as_deref().map(moved));
        }
        (snapshot, entries)
    }
}

fn build_again(snapshot: &Snapshot, list: &FileList, cluster: Option<&Cluster>) -> Content {
    let entry = format!("/{}", list.entry.as_deref().unwrap_or_default());
    Batch::new(snapshot, false).content(&entry, Some("/"), cluster).0
}

impl fmt::Debug for Kustomization {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the kustomization {}", self.content.name)
    }
}
