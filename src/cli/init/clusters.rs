//! Sorts roots into clusters, and adds the clusters to which Argo CD only sends.

use std::collections::{BTreeMap, BTreeSet};

use super::roots::{Root, is_sample, shown};
use super::survey::{Survey, Tool, at, tool_of};
use crate::cli::git::without_login;
use manifestry_engine::review::some_of;
use manifestry_engine::schema::kubernetes::Release;
use manifestry_value::Node;

const IN_CLUSTER: [&str; 2] = ["in-cluster", "https://kubernetes.default.svc"];
/// The folders that have one for each cluster.
const OF_CLUSTERS: [&str; 6] = ["clusters", "cluster", "envs", "env", "environments", "overlays"];

#[derive(Default)]
pub struct Cluster {
    pub name: String,
    pub server: Option<String>,
    pub labels: Vec<(String, String)>,
    pub roots: Vec<Entry>,
}

#[derive(Clone)]
pub struct Entry {
    pub path: String,
    pub value_file: Option<String>,
    pub namespace: Option<&'static str>,
}

pub fn find(survey: &Survey, roots: &[Root<'_>], notes: &mut Vec<String>) -> Vec<Cluster> {
    let (mut named, mut shared) = (BTreeMap::<String, Vec<Entry>>::new(), Vec::new());
    let is_apart = |root: &&Root<'_>| is_of_a_cluster(root, roots);
    let apart = Vec::from_iter(roots.iter().filter(is_apart).map(|it| it.path.as_str()));
    for root in roots {
        let namespace = (root.tool == Tool::ArgoCd).then_some("argocd");
        let entry = Entry { path: shown(&root.path).to_owned(), value_file: None, namespace };
        let chart = survey.charts.get(&root.path);
        if let Some(chart) = chart.filter(|it| !it.empty_values.is_empty() && it.environments.is_empty()) {
            let values = some_of(&chart.empty_values, 8);
            notes.push(format!(
                "could not tell the values of {}, which leaves {values} empty; give them as the root's `values`, \
                 in one cluster for each place where it is installed",
                entry.path
            ));
        }
        match chart.map_or(&[][..], |it| &it.environments) {
            [] if is_apart(&root) => named.entry(name_among(&root.path, &apart)).or_default().push(entry),
            [] => shared.push(entry),
            environments => {
                notes.push(format!("each file of values in {} is taken for a cluster", entry.path));
                for (environment, file) in environments {
                    let entry = Entry { value_file: Some(shown(file).to_owned()), ..entry.clone() };
                    named.entry(valid(environment)).or_default().push(entry);
                }
            }
        }
    }
    if shared.len() > 1 || (!shared.is_empty() && !named.is_empty()) {
        let paths = some_of(shared.iter().map(|it| &it.path), 5);
        notes.push(format!("could not tell to which cluster each of these is applied, so they share one: {paths}"));
    }
    if !shared.is_empty() {
        let is_argo = shared.iter().any(|it| it.namespace.is_some());
        named.entry(if is_argo { IN_CLUSTER[0] } else { "main" }.into()).or_default().extend(shared);
    }
    let mut clusters =
        Vec::from_iter(named.into_iter().map(|(name, roots)| Cluster { name, roots, ..Cluster::default() }));
    add_destinations(survey, &mut clusters, notes);
    notes.push(format!("could not tell the clusters' release of Kubernetes, so it is {}", Release::usual()));
    clusters
}

/// Flux has one root for each cluster. Argo CD's are of different clusters if they define the same application.
fn is_of_a_cluster(root: &Root<'_>, roots: &[Root<'_>]) -> bool {
    let names = |root: &Root<'_>| {
        BTreeSet::from_iter(
            root.definitions.iter().filter_map(|it| Some(at(it, &["metadata", "name"])?.text()?.to_owned())),
        )
    };
    let own = names(root);
    let clashes = || roots.iter().any(|other| other.path != root.path && !names(other).is_disjoint(&own));
    let is_placed = root.path.rsplit('/').skip(1).any(|it| OF_CLUSTERS.contains(&it));
    (root.tool == Tool::Flux && is_placed) || clashes()
}

/// The parts of its path that not all others have, or else the one after a folder of clusters.
fn name_among(path: &str, all: &[&str]) -> String {
    let parts = Vec::from_iter(path.split('/').map(|it| it.trim_end_matches(".yaml").trim_end_matches(".yml")));
    let is_own = |part: &&str| {
        !OF_CLUSTERS.contains(part)
            && !all
                .iter()
                .all(|other| other.split(['/', '.']).any(|it| it == *part) || other.split('/').any(|it| it == *part))
    };
    let own = Vec::from_iter(parts.iter().copied().filter(is_own)).join("-");
    let placed = parts.windows(2).find(|pair| OF_CLUSTERS.contains(&pair[0])).map(|pair| pair[1]);
    valid(if own.is_empty() { placed.unwrap_or_default() } else { &own })
}

fn valid(name: &str) -> String {
    let name = name.to_lowercase().replace(|it: char| !it.is_ascii_alphanumeric(), "-");
    let name = name[..name.len().min(63)].trim_matches('-');
    if name.is_empty() { "main" } else { name }.to_owned()
}

/// From the Secrets by which Argo CD knows a cluster, and from what applications are sent to.
fn add_destinations(survey: &Survey, clusters: &mut Vec<Cluster>, notes: &mut Vec<String>) {
    let text = |node: &'_ Node, keys: &[&str]| {
        at(node, keys)
            .and_then(Node::text)
            .filter(|it| !it.contains(['{', '$']) && !it.starts_with("ENC["))
            .map(String::from)
    };
    let (mut found, mut has_generator) = (Vec::new(), false);
    for (_, object) in survey.objects().filter(|(path, _)| !is_sample(path)) {
        const TYPE: &str = "argocd.argoproj.io/secret-type";
        let labels = at(object, &["metadata", "labels"]);
        if labels.and_then(|it| it.text_at(TYPE)) == Some("cluster") {
            let labels = labels.into_iter().flat_map(Node::entries).filter(|(key, _)| key.as_str() != TYPE);
            let labels = labels.filter_map(|(key, value)| Some((key.text.to_string(), value.text()?.to_owned())));
            found.insert(
                0,
                (text(object, &["stringData", "name"]), text(object, &["stringData", "server"]), labels.collect()),
            );
        }
        let Some(spec) = object.get("spec").filter(|_| tool_of(object) == Some(Tool::ArgoCd)) else { continue };
        let destination = spec.get("destination").or(at(spec, &["template", "spec", "destination"]));
        found.extend(destination.map(|it| (text(it, &["name"]), text(it, &["server"]), Vec::new())));
        spec.get("generators").inspect(|it| it.for_each(&mut |node| has_generator |= node.get("clusters").is_some()));
    }
    for (name, server, labels) in found {
        let server = server.map(|it| without_login(it.trim_end_matches('/')));
        let host = server.as_ref().and_then(|it| it.split('/').nth(2)?.split(':').next());
        let is_own = name.iter().chain(&server).any(|it| IN_CLUSTER.iter().any(|own| it.starts_with(own)));
        let Some(name) = name.as_deref().or(host).map(valid).filter(|_| !is_own) else { continue };
        if clusters.iter().all(|it| it.name != name && (server.is_none() || it.server != server)) {
            clusters.push(Cluster { name, server, labels, roots: Vec::new() });
        }
    }
    if has_generator && clusters.iter().all(|it| it.labels.is_empty()) {
        notes.push("could not tell which clusters an ApplicationSet's generator finds; give each with its `server` and `labels`".into());
    }
}
