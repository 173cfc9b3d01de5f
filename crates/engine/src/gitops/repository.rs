//! The `Repository` document, which says what only the clusters know.

use std::cell::RefCell;
use std::collections::HashSet;

use super::shared::wide_glob;
use crate::chart::read_values;
use crate::model::{Fields, Name, Report};
use crate::render;
use manifestry_value::{Code, Fault, Findings, Node};

const VERSION: &str = "manifestry/v1";
const KIND: &str = "Repository";

#[derive(Debug, Clone)]
pub struct Repository {
    /// What stands for this checkout. If there are none, the caller adds its remotes.
    pub urls: Vec<String>,
    pub clusters: Vec<Cluster>,
    pub mirrors: Vec<Mirror>,
    /// Patterns of `CLUSTER/NAME`.
    pub skip: Vec<String>,
    pub(super) build_options: BuildOptions,
}

#[derive(Debug, Clone)]
pub struct Cluster {
    pub name: String,
    pub kubernetes: render::Cluster,
    /// That of `kubernetes`, as it was written.
    pub version: String,
    pub(super) api_versions: Vec<String>,
    /// Its whole entry, which has been checked.
    pub(super) written: Node,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mirror {
    pub url: String,
    pub path: String,
}

/// Argo CD's `kustomize.buildOptions`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct BuildOptions {
    pub runs_helm: bool,
    pub loads_anywhere: bool,
}

impl Repository {
    /// Also true for one with mistakes, so that [`read`](Self::read) can name them.
    pub fn is_one(bytes: &[u8]) -> bool {
        let is_own = |it: &Node| it.text_at("kind") == Some(KIND) && it.text_at("apiVersion") == Some(VERSION);
        let has_line =
            |wanted: &str| bytes.split(|byte| *byte == b'\n').any(|it| it.trim_ascii_end() == wanted.as_bytes());
        memchr::memmem::find(bytes, KIND.as_bytes()).is_some()
            && read_values(bytes, "".into()).map_or_else(
                |_| has_line("kind: Repository") && has_line("apiVersion: manifestry/v1"),
                |documents| documents.iter().any(is_own),
            )
    }

    /// `file` names it in messages.
    pub fn read(bytes: &[u8], file: &str) -> Result<Self, Report> {
        let documents = read_values(bytes, file.into())?;
        let [root] = &documents[..] else {
            let fault = Fault::new(Code::InvalidDocument, format!("{file} must hold one document, a {KIND}"));
            return Err(Fault { origin: documents.get(1).map(|second| second.origin.clone()), ..fault }.into());
        };
        let mut findings = Findings::default();
        let repository = Self::from_fields(&Fields::root(root, &RefCell::new(&mut findings)));
        repository.filter(|_| findings.errors.is_empty()).ok_or_else(|| findings.into())
    }

    /// The paths of its mirrors and of its clusters' `objects`, which a pipeline may put beside the checkout's files.
    pub fn supplied_paths(&self) -> impl Iterator<Item = &str> {
        let objects = self.clusters.iter().filter_map(|it| it.written.get("objects")).flat_map(Node::items);
        self.mirrors.iter().map(|it| it.path.as_str()).chain(objects.filter_map(Node::text))
    }

    fn from_fields(root: &Fields<'_, '_>) -> Option<Self> {
        root.allow_only(&["apiVersion", "kind", "metadata", "spec"]);
        root.require("apiVersion").choice("apiVersion", &[(VERSION, ())]);
        root.require("kind").choice("kind", &[(KIND, ())]);
        let spec = root.require("spec").section("spec")?;
        spec.allow_only(&["urls", "clusters", "mirrors", "skip", "kustomize"]);
        let mut names = HashSet::new();
        let clusters = spec.require("clusters").each("clusters", |fields| {
            let cluster = Cluster::from_fields(fields)?;
            if !names.insert(cluster.name.clone()) {
                fields.refuse("name", format!("two clusters are called `{}`", cluster.name));
            }
            Some(cluster)
        });
        let mirrors = spec.each("mirrors", |mirror| {
            mirror.allow_only(&["url", "path"]);
            let (url, path) = (mirror.require("url").text("url"), mirror.require("path").text("path"));
            Some(Mirror { url: url?.to_owned(), path: path?.to_owned() })
        });
        let skip = texts(&spec, "skip");
        if let Some(pattern) = skip.iter().find(|it| wide_glob(it).is_none() || !it.contains(['/', '*'])) {
            spec.refuse("skip", format!("`{pattern}` is not a pattern of CLUSTER/NAME, such as `*/legacy-*`"));
        }
        let build_options = spec.section("kustomize").map(|it| BuildOptions::from_fields(&it)).unwrap_or_default();
        Some(Self { urls: texts(&spec, "urls"), clusters, mirrors, skip, build_options })
    }
}

impl Cluster {
    fn from_fields(cluster: &Fields<'_, '_>) -> Option<Self> {
        cluster.allow_only(&[
            "name",
            "kubernetes",
            "roots",
            "server",
            "labels",
            "annotations",
            "apiVersions",
            "objects",
        ]);
        cluster.text("server");
        texts(cluster, "objects");
        for section in ["labels", "annotations"].into_iter().filter_map(|name| cluster.section(name)) {
            section.node.entries().for_each(|(key, _)| _ = section.text(key.as_str()));
        }
        cluster.each("roots", |root| {
            root.allow_only(&["path", "valueFiles", "values", "namespace"]);
            root.require("path").text("path");
            texts(root, "valueFiles");
            root.map("values");
            root.parsed("namespace", Name::parse_namespace)
        });
        let version = cluster.text("kubernetes").unwrap_or("1.34");
        let kubernetes = render::Cluster::parse(version);
        if kubernetes.is_none() {
            cluster.refuse("kubernetes", "`kubernetes` is a version, such as 1.34 or 1.34.2");
        }
        Some(Self {
            api_versions: texts(cluster, "apiVersions"),
            name: cluster.require("name").parsed("name", Name::parse_namespace)?.as_str().to_owned(),
            kubernetes: kubernetes?,
            version: version.to_owned(),
            written: cluster.node.clone(),
        })
    }
}

impl BuildOptions {
    /// Other flags allow plugins, which are refused where they are used, or only change the objects' order.
    fn from_fields(kustomize: &Fields<'_, '_>) -> Self {
        kustomize.allow_only(&["buildOptions"]);
        let words = Vec::from_iter(kustomize.text("buildOptions").unwrap_or_default().split_whitespace());
        Self {
            runs_helm: words.iter().any(|word| matches!(*word, "--enable-helm" | "--enable-helm=true")),
            loads_anywhere: words.iter().any(|word| word.ends_with("LoadRestrictionsNone")),
        }
    }
}

fn texts(fields: &Fields<'_, '_>, name: &str) -> Vec<String> {
    let items = fields.list(name);
    if let Some(other) = items.iter().find(|item| item.text().is_none()) {
        let message = format!("each item of `{name}` must be a string, not {}", other.shown());
        fields.report(Fault::new(Code::InvalidDocument, message).about(other));
    }
    items.iter().filter_map(Node::text).map(String::from).collect()
}
