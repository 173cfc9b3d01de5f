//! Argo CD's Applications, as its repository server renders them, and the ApplicationSets that generate them.

mod directory;
mod environment;
mod helm;
mod kustomize;
mod sets;

pub(super) use sets::generate;

use super::Cluster;
use super::files::Source;
use super::plan::{Notable, Part, Planner, Recipe, Step};
use super::shared::{Nodes, Result, invalid, merge_patch, not_rendered, visible};
use crate::chart::KubeVersion;
use crate::tree::{self, GitAddress, Remote};
use manifestry_value::{Fault, Node};

const LOCAL_NAME: &str = "in-cluster";
const LOCAL_SERVER: &str = "https://kubernetes.default.svc";

/// One of an Application's sources.
struct Entry<'e, 'a> {
    application: &'e Notable,
    /// All of them, for their `ref`s.
    all: &'e [Node],
    spec: Node,
    source: Source<'a>,
    folder: String,
}

/// The cluster that an Application in the cluster `home` deploys to.
pub(super) fn destination(clusters: &[Cluster], home: usize, application: &Node) -> Result<usize> {
    let (name, server) = (application.word("spec.destination.name"), application.word("spec.destination.server"));
    let (field, wanted) = match (name, server) {
        (Some(name), None) => ("name", name),
        (None, Some(server)) => ("server", server),
        _ => {
            let about = application.at("spec.destination").unwrap_or(application);
            return Err(invalid("an Application's `destination` has either a `name` or a `server`", about));
        }
    };
    let text = wanted.str().trim_end_matches('/');
    let is_wanted = |cluster: &Cluster| cluster.written.str_at(field).trim_end_matches('/') == text;
    let found =
        if [LOCAL_NAME, LOCAL_SERVER].contains(&text) { Some(home) } else { clusters.iter().position(is_wanted) };
    found.ok_or_else(|| {
        not_rendered(format!("no cluster has the {field} {}; add one to `clusters`", visible(wanted)), wanted)
    })
}

pub(super) fn plan<'a>(planner: &mut Planner<'_, 'a>, application: &Notable) -> Result<Recipe<'a>> {
    let spec = application.object.needed("spec")?;
    let (all, is_one_of_many) = match (spec.at("sourceHydrator.drySource"), spec.list_at("sources")) {
        (Some(dry), _) => (std::slice::from_ref(dry), false),
        (None, []) => (std::slice::from_ref(spec.needed("source")?), false),
        (None, all) => (all, true),
    };
    let mut parts = Vec::new();
    for spec in all.iter().filter(|it| !is_one_of_many || it.word("path").or(it.word("chart")).is_some()) {
        let source = fetch(planner, spec, spec.str_at("targetRevision"))?;
        let folder = planner.folder(&source, spec.word("path").filter(|_| spec.word("chart").is_none()))?;
        let entry = Entry { application, all, spec: spec.clone(), source, folder };
        parts.push(entry.overridden(planner)?.plan(planner)?);
    }
    Ok(Recipe { parts, steps: vec![Step::Sync] })
}

/// What `spec`'s `repoURL` and `chart` name.
fn fetch<'a>(planner: &mut Planner<'_, 'a>, spec: &Node, revision: &str) -> Result<Source<'a>> {
    let written = spec.needed("repoURL")?;
    let (url, revision) = (written.str().trim_end_matches('/'), if revision == "HEAD" { "" } else { revision });
    let chart = |repository: &str, name: &str| {
        let scheme = if repository.contains("://") { "" } else { "oci://" };
        let (repository, name, version) = (format!("{scheme}{repository}"), name.to_owned(), revision.to_owned());
        Remote::Chart { repository, name, version, devel: false }
    };
    let remote = match (spec.word("chart"), url.rsplit_once('/')) {
        (Some(name), _) if !url.starts_with("oci://") || tree::name(url) != name.str() => chart(url, name.str()),
        (_, Some((repository, name))) if url.starts_with("oci://") => chart(repository, name),
        _ => Remote::Git(GitAddress::new(url, revision)),
    };
    planner.fetch(&remote, written)
}

impl<'a> Entry<'_, 'a> {
    /// A folder's own files can change all of its source but where it is.
    fn overridden(mut self, planner: &mut Planner<'_, 'a>) -> Result<Self> {
        for name in [".argocd-source.yaml".to_owned(), format!(".argocd-source-{}.yaml", self.application.id.name)] {
            let file =
                if name.contains('/') { None } else { planner.file(&self.source, &tree::join(&self.folder, &name))? };
            if let Some(mut patch) =
                file.map(|file| file.values().map(|all| all.first().cloned())).transpose()?.flatten()
            {
                let is_fixed = |key: &str| ["repoURL", "path", "chart", "targetRevision"].contains(&key);
                patch.as_map_mut().into_iter().for_each(|map| map.retain(|key, _| !is_fixed(key.as_str())));
                self.spec = merge_patch(Some(&self.spec), &patch);
            }
        }
        Ok(self)
    }

    fn plan(&self, planner: &mut Planner<'_, 'a>) -> Result<Part<'a>> {
        if let Some(plugin) = self.spec.at("plugin") {
            return Err(not_rendered("its source needs a plugin, which only Argo CD can run", plugin));
        }
        let says_something = |options: &&Node| options.children().any(|field| !field.is_zero());
        let mut written = ["helm", "kustomize", "directory"]
            .into_iter()
            .filter(|it| self.spec.at(it).filter(says_something).is_some());
        let kind = match (written.next(), written.next()) {
            (Some(one), Some(other)) => {
                return Err(invalid(format!("a source cannot have both `{one}` and `{other}`"), &self.spec));
            }
            (Some(kind), None) => kind,
            _ if planner.has_kustomization(&self.source, &self.folder)? => "kustomize",
            _ if planner.find(&self.source, &tree::join(&self.folder, "Chart.yaml"))?.is_some() => "helm",
            _ => "directory",
        };
        let options = self.spec.at(kind).cloned().unwrap_or_else(|| Node::empty_map(&self.spec.origin));
        let part = match kind {
            "helm" => self.chart(planner, &options),
            "kustomize" => self.kustomization(planner, &options),
            _ => self.directory(planner, &options),
        };
        part.map_err(|fault| fault.or_at(&self.spec.word("path").unwrap_or(&self.spec).origin))
    }

    fn namespace(&self) -> &str {
        self.application.object.str_at("spec.destination.namespace")
    }
}

/// The `kubeVersion` and `apiVersions` that a source gives in place of its cluster's.
fn own_versions(options: &Node) -> Result<(Option<KubeVersion>, Vec<String>), Fault> {
    let parse = |written: &Node| {
        KubeVersion::parse(written.str()).ok_or_else(|| invalid("`kubeVersion` is a version, such as 1.34.0", written))
    };
    let api_versions = options.list_at("apiVersions").iter().map(|each| each.str().to_owned()).collect();
    Ok((options.word("kubeVersion").map(parse).transpose()?, api_versions))
}
