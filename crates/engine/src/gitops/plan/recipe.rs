//! How to build one application's objects. Argo CD's and Flux's objects both come down to this.

use std::sync::Arc;

use foldhash::HashMap;

use crate::chart::{KubeVersion, Setting, SettingForm};
use crate::gitops::files::{File, LoadedChart, Mentions, Source, embedded_values};
use crate::gitops::repository::BuildOptions;
use crate::gitops::shared::{Fingerprint, Nodes, Result};
use manifestry_value::{Fault, Node, Text};

pub struct Recipe<'a> {
    pub parts: Vec<Part<'a>>,
    /// For the objects of all parts.
    pub steps: Vec<Step>,
}

pub enum Part<'a> {
    Chart(Box<Release>),
    Kustomization(Kustomization<'a>),
    /// Read by the plan.
    Objects(Vec<Node>),
}

pub enum Step {
    Substitute(Variables),
    /// Flux's `commonMetadata`.
    AddMetadata(Node),
    /// Argo CD keeps the last of equal objects, and leaves out the hooks that no sync runs.
    Sync,
}

pub struct Release {
    pub chart: Arc<LoadedChart>,
    pub address: String,
    /// The chart's space and path.
    pub place: ([u8; 32], String),
    /// If there are any, they replace `values.yaml`.
    pub defaults: Vec<Layer>,
    pub name: String,
    pub namespace: String,
    /// In place of the cluster's.
    pub kubernetes: Option<KubeVersion>,
    /// The same, unless it is empty.
    pub api_versions: Vec<String>,
    layers: Vec<Layer>,
    settings: Vec<Setting>,
    pub checks_schema: bool,
    pub has_crds: bool,
    pub hooks: Hooks,
    pub post_render: Option<PostRender>,
    mentions: Mentions,
}

pub enum Layer {
    File(Arc<File>),
    /// A string with YAML in it.
    Text(Node),
    Tree(Node),
}

#[derive(Clone, Copy)]
pub enum Hooks {
    All,
    AllButTests,
    Only { installs: bool, tests: bool },
}

/// What Flux does to a chart's objects, but for those of `crds/`.
pub struct PostRender {
    /// Each a kustomization's `patches` and `images`.
    pub kustomizations: Vec<Node>,
    pub metadata: Option<Node>,
    pub has_hooks: bool,
}

pub struct Kustomization<'a> {
    pub source: Source<'a>,
    pub folder: String,
    /// The path and content of its file, if a controller writes or edits that.
    pub edited: Option<(String, Node)>,
    pub options: BuildOptions,
    pub kubernetes: Option<KubeVersion>,
    pub api_versions: Vec<String>,
}

#[derive(Default)]
pub struct Variables {
    pub values: HashMap<Text, Node>,
    /// A reference to an object whose keys are unknown.
    pub unknown: Option<Node>,
}

impl Recipe<'_> {
    pub(super) fn mentions(&self) -> Option<Mentions> {
        let of_part = |part: &Part<'_>| match part {
            Part::Chart(release) => Some(release.mentions),
            Part::Objects(objects) => {
                Some(objects.iter().fold(Mentions::default(), |all, it| all | Mentions::of_tree(it)))
            }
            Part::Kustomization(_) => None,
        };
        self.parts.iter().any(|part| matches!(part, Part::Chart(_))).then_some(())?;
        self.parts.iter().try_fold(Mentions::default(), |all, part| Some(all | of_part(part)?))
    }
}

impl Part<'_> {
    /// What the planner has not seen.
    pub(super) fn add_to(&self, fingerprint: &mut Fingerprint) {
        match self {
            Self::Chart(release) => fingerprint.add("chart").add(release.place.0).add(&release.place.1),
            Self::Kustomization(Kustomization { source, folder, edited, .. }) => {
                fingerprint.add("kustomization").add(source.space.id).add(folder);
                edited.iter().fold(fingerprint, |all, (path, content)| all.add(path).add_tree(content))
            }
            Self::Objects(_) => fingerprint.add("objects"),
        };
    }
}

impl Layer {
    pub fn mentions(&self) -> Mentions {
        match self {
            Self::File(file) => file.mentions(),
            Self::Text(text) => Mentions::of_data(text.str().as_bytes()),
            Self::Tree(tree) => Mentions::of_tree(tree),
        }
    }

    pub fn documents(&self) -> Result<Vec<Node>> {
        match self {
            Self::File(file) => file.values().map(<[Node]>::to_vec),
            Self::Text(text) => embedded_values(text),
            Self::Tree(tree) => Ok(vec![tree.clone()]),
        }
    }
}

impl Release {
    /// With Helm's defaults.
    pub fn new(chart: Arc<LoadedChart>, source: &Source<'_>, path: &str, name: &str, namespace: &str) -> Self {
        let (defaults, kubernetes, api_versions, layers, settings, post_render) = Default::default();
        Self {
            address: source.space.tree().shown(path),
            place: (source.space.id, path.to_owned()),
            name: name.to_owned(),
            namespace: if namespace.is_empty() { "default" } else { namespace }.to_owned(),
            mentions: chart.mentions,
            chart,
            defaults,
            kubernetes,
            api_versions,
            layers,
            settings,
            checks_schema: true,
            has_crds: true,
            hooks: Hooks::All,
            post_render,
        }
    }

    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    pub fn settings(&self) -> &[Setting] {
        &self.settings
    }

    pub fn mentions(&self) -> Mentions {
        self.mentions
    }

    /// For whatever else can end up in its objects.
    pub fn note(&mut self, mentions: Mentions) {
        self.mentions = self.mentions | mentions;
    }

    pub fn add_layer(&mut self, layer: Layer) {
        self.note(layer.mentions());
        self.layers.push(layer);
    }

    /// As Helm's `--set PATH=TEXT`, if `keeps` agrees. `written` is the value that `text` was made of.
    pub fn set(
        &mut self,
        path: &Node,
        text: &str,
        form: SettingForm<'_>,
        written: &Node,
        keeps: impl Fn(&Setting) -> bool,
    ) -> Result<()> {
        let whole = format!("{}={text}", path.str());
        self.note(Mentions::of_data(whole.as_bytes()) | Mentions::of_tree(written));
        let settings =
            Setting::parse_all("", &whole, form).map_err(|fault| Fault::new(fault.code, fault.message).about(path))?;
        // A comma in the value starts another setting.
        let placed = settings.into_iter().enumerate().map(|(index, setting)| setting.written_at(written, index > 0));
        self.settings.extend(placed.filter(keeps));
        Ok(())
    }

    /// The same for a string that is taken as it is.
    pub fn set_literal(&mut self, path: &Node, written: &Node, keeps: impl Fn(&Setting) -> bool) -> Result<()> {
        let escaped = written.str().replace('\\', "\\\\").replace(',', "\\,").replace('{', "\\{");
        self.set(path, &escaped, SettingForm::Text, written, keeps)
    }
}
