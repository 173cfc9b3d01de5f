//! What a checkout's files say, unrendered: its kustomizations and charts, and the objects of Argo CD and Flux.

use std::collections::{BTreeMap, BTreeSet};

use manifestry_engine::kustomize::FILE_NAMES;
use manifestry_engine::model::{read_tree, read_trees};
use manifestry_engine::tree::{Tree, join, name, parent, relative};
use manifestry_value::{Extent, Fault, Findings, Node};

/// Paths start with `/`, which is the top of the checkout.
#[derive(Default)]
pub struct Survey {
    pub folders: BTreeSet<String>,
    /// By folder, the files and folders that each builds on, and its patches.
    pub kustomizations: BTreeMap<String, Kustomization>,
    pub charts: BTreeMap<String, Chart>,
    /// The YAML files outside charts.
    pub files: BTreeMap<String, File>,
    pub build_options: Option<String>,
}

#[derive(Default)]
pub struct Kustomization {
    pub resources: Vec<String>,
    pub patches: Vec<String>,
    pub is_component: bool,
}

#[derive(Default)]
pub struct Chart {
    /// Whether a template makes an object that is followed.
    pub has_applications: bool,
    pub mentions: Mentions,
    /// The files such as `values-prod.yaml`, each after its environment.
    pub environments: Vec<(String, String)>,
    /// Those that `values.yaml` leaves null.
    pub empty_values: Vec<String>,
}

#[derive(Default)]
pub struct File {
    /// Those of Argo CD and Flux.
    pub objects: Vec<Node>,
    pub has_manifests: bool,
    pub has_other_content: bool,
    pub mentions: Mentions,
}

/// The values of `path:` and `repoURL:` in a text, which may be a template.
#[derive(Default)]
pub struct Mentions {
    pub paths: Vec<String>,
    pub urls: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    ArgoCd,
    Flux,
}

/// For an object that defines applications.
pub fn tool_of(object: &Node) -> Option<Tool> {
    match (object.text_at("apiVersion")?.split('/').next()?, object.text_at("kind")?) {
        ("argoproj.io", "Application" | "ApplicationSet") => Some(Tool::ArgoCd),
        ("kustomize.toolkit.fluxcd.io", "Kustomization") | ("helm.toolkit.fluxcd.io", "HelmRelease") => {
            Some(Tool::Flux)
        }
        _ => None,
    }
}

pub fn at<'a>(node: &'a Node, keys: &[&str]) -> Option<&'a Node> {
    keys.iter().try_fold(node, |node, key| node.field(key))
}

impl Survey {
    pub fn of(tree: &dyn Tree, root: &str) -> Result<Self, Fault> {
        let (mut survey, mut waiting) = (Self::default(), vec![("/".to_owned(), None::<String>)]);
        while let Some((folder, chart)) = waiting.pop() {
            let in_tree = |path: &str| join(root, &path[1..]);
            let names = tree.list(&in_tree(&folder))?;
            let has = |wanted: &[&str]| names.iter().any(|it| wanted.contains(&it.as_str()));
            let chart = chart.or_else(|| (has(&["Chart.yaml"]) && !has(&FILE_NAMES)).then(|| folder.clone()));
            for own in names.iter().filter(|it| !it.starts_with('.') && *it != "node_modules") {
                let path = join(&folder, own);
                // What a link leads to is seen where it is.
                let Some(entry) = tree.find(&in_tree(&path)).ok().flatten().filter(|it| it.path == in_tree(&path))
                else {
                    continue;
                };
                if entry.is_folder {
                    waiting.push((path, chart.clone()));
                } else if ([".yaml", ".yml", ".tpl"].iter().any(|it| own.ends_with(it)) || own == "Kustomization")
                    && let Ok(bytes) = tree.read(&entry.path)
                {
                    match &chart {
                        Some(chart) => {
                            survey.charts.entry(chart.clone()).or_default().add(&relative(chart, &path), &path, &bytes)
                        }
                        None => survey.add(path, &bytes),
                    }
                    survey.add_build_options(&String::from_utf8_lossy(&bytes));
                }
            }
            survey.folders.insert(folder);
        }
        Ok(survey)
    }

    fn add(&mut self, path: String, bytes: &[u8]) {
        let (text, mut findings) = (String::from_utf8_lossy(bytes), Findings::default());
        let mut read = || read_trees(bytes, None, &mut Extent::default(), &mut findings);
        let mut file = File::default();
        if FILE_NAMES.contains(&name(&path)) {
            let (folder, written) = (parent(&path), read().into_iter().next());
            let listed = |fields: &[&str]| {
                let entries = fields.iter().filter_map(|it| written.as_ref()?.get(it)).flat_map(Node::items);
                Vec::from_iter(entries.filter_map(|it| Some(join(folder, it.text().or(it.text_at("path"))?))))
            };
            let is_component = written.as_ref().is_some_and(|it| it.text_at("kind") == Some("Component"));
            let (resources, patches) =
                (listed(&["resources", "bases", "components"]), listed(&["patches", "patchesStrategicMerge"]));
            self.kustomizations.insert(folder.to_owned(), Kustomization { resources, patches, is_component });
            file.mentions.add(&text);
        } else if ["argoproj.io/", "fluxcd.", "sync:"].iter().any(|word| text.contains(word)) {
            file.objects = read();
            file.has_manifests = !file.objects.is_empty() && file.objects.iter().all(|it| it.get("kind").is_some());
            file.has_other_content =
                !file.has_manifests && text.lines().any(|it| !it.trim().is_empty() && !it.starts_with('#'));
            // Other objects have paths too, such as an Ingress.
            let is_followed = |it: &&Node| tool_of(it).is_some() || it.text_at("kind") == Some("ArtifactGenerator");
            let followed = file.objects.iter().filter(is_followed).filter_map(|it| it.to_yaml().ok());
            followed.for_each(|it| file.mentions.add(&it));
        } else {
            file.has_manifests = text.lines().any(|line| line.starts_with("kind:"));
            file.has_other_content = !file.has_manifests;
        }
        self.files.insert(path, file);
    }

    fn add_build_options(&mut self, text: &str) {
        let given =
            text.lines().find_map(|line| value_of(line, "kustomize.buildOptions")).filter(|it| it.starts_with("--"));
        match given {
            Some(options) => self.build_options = Some(options.to_owned()),
            None if text.contains("\nhelmCharts:") => _ = self.build_options.get_or_insert("--enable-helm".into()),
            None => {}
        }
    }

    pub fn objects(&self) -> impl Iterator<Item = (&String, &Node)> {
        self.files.iter().flat_map(|(path, file)| file.objects.iter().map(move |it| (path, it)))
    }
}

impl Chart {
    fn add(&mut self, within: &str, path: &str, bytes: &[u8]) {
        let text = String::from_utf8_lossy(bytes);
        let is_followed = |line: &str| {
            matches!(value_of(line, "kind"), Some("Application" | "ApplicationSet")) && !line.starts_with(' ')
        };
        let has_applications = (text.contains("argoproj.io/") && text.lines().any(is_followed))
            || text.contains("kustomize.toolkit.fluxcd.io/v1");
        self.has_applications |= has_applications && within.starts_with("templates/");
        if has_applications || !within.contains('/') {
            self.mentions.add(&text);
        }
        let stem = within.strip_suffix(".yaml").or(within.strip_suffix(".yml")).unwrap_or_default();
        let environment = ["values-", "values.", "values_", "values/"].iter().find_map(|it| stem.strip_prefix(it));
        let environment = environment.or(stem.strip_suffix("-values")).filter(|it| !it.contains('/'));
        self.environments.extend(environment.map(|it| (it.to_owned(), path.to_owned())));
        if let Some(Ok(values)) = (within == "values.yaml").then(|| read_tree(bytes, None, &mut Findings::default())) {
            let is_empty =
                |value: &Node| value.is_null() || (value.entries().count() > 0 && value.children().all(Node::is_null));
            self.empty_values =
                values.entries().filter(|(_, it)| is_empty(it)).map(|(key, _)| key.text.to_string()).collect();
        }
    }
}

impl Mentions {
    fn add(&mut self, text: &str) {
        for line in text.lines() {
            let from = value_of(line, "from").and_then(|it| Some(it.strip_prefix('@')?.split_once('/')?.1));
            self.paths.extend(value_of(line, "path").or(value_of(line, "chartPath")).or(from).map(String::from));
            self.urls.extend(value_of(line, "repoURL").map(String::from));
        }
    }
}

fn value_of<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let value = line.trim_start_matches([' ', '-']).strip_prefix(key)?.strip_prefix([':', '='])?;
    Some(value.split(" #").next()?.trim().trim_matches(['"', '\''])).filter(|it| !it.is_empty())
}
