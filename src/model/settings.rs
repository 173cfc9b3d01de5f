//! What an application says of versions, charts and waivers.
//!
//! These would be fields of [`Application`](super::Application) and [`Instance`](super::Instance), but those are
//! released structs that users may build, and so gain none.

use std::cell::RefCell;

use crate::value::{Failed, Findings, Node, Origin, Path, Text};

use super::fields::Fields;
use super::{Target, VersionPin};

#[derive(Debug, Clone, Default)]
pub(crate) struct Settings {
    /// The cluster's version, as a scalar.
    pub kubernetes: Option<Node>,
    /// What the cluster serves besides Kubernetes' own.
    pub api_versions: Vec<String>,
    pub waivers: Vec<Waiver>,
    /// One for each instance.
    instances: Vec<InstanceSettings>,
}

#[derive(Debug, Clone)]
pub(crate) struct InstanceSettings {
    pub version: Option<VersionPin>,
    /// Where the client gets the chart.
    pub repository: Option<Text>,
    /// Whether the instance's name was written, and so names the release.
    pub is_named: bool,
    pub hooks: Option<Hooks>,
    pub has_crds: bool,
    pub fills_defaults: bool,
    /// The first field that only a chart takes.
    pub for_charts: Option<(&'static str, Origin)>,
}

/// Turns the checks' errors at and below one place into warnings.
#[derive(Debug, Clone)]
pub(crate) struct Waiver {
    pub target: Target,
    pub path: Path,
    pub reason: Text,
}

impl Waiver {
    fn read(fields: &Fields<'_, '_>) -> Option<Self> {
        fields.allow_only(&["target", "path", "reason"]);
        let target = fields.section("target").map(|target| Target::read(&target)).unwrap_or_default();
        let path = if target.is_narrow() && !fields.has("path") {
            Some(Path::default())
        } else {
            fields.require("path").path("path")
        };
        let reason = fields.require("reason").text("reason")?;
        if reason.trim().is_empty() {
            fields.refuse("reason", "a waiver needs a `reason`, for whoever reads its warning");
        }
        Some(Self { target, path: path?, reason: reason.trim().into() })
    }
}

/// Which of a chart's hooks are output.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Hooks {
    Install,
    All,
    None,
}

static UNSAID: InstanceSettings = InstanceSettings {
    version: None,
    repository: None,
    is_named: false,
    hooks: None,
    has_crds: true,
    fills_defaults: false,
    for_charts: None,
};

impl Settings {
    pub(super) const FIELDS: &[&str] = &["kubernetes", "apiVersions", "waivers"];

    pub fn of_application(root: &Node, findings: &mut Findings) -> Result<Self, Failed> {
        findings.stage(|findings| {
            let reporter = RefCell::new(findings);
            let spec = Fields::root(root, &reporter).section("spec").ok_or(Failed)?;
            let listed = spec.list("apiVersions");
            let api_versions = Vec::from_iter(listed.iter().filter_map(Node::text).map(String::from));
            if api_versions.len() < listed.len() {
                spec.refuse("apiVersions", "each of `apiVersions` is a string, such as `monitoring.coreos.com/v1`");
            }
            let instances = spec.each("components", |fields| Some(InstanceSettings::read(fields)));
            Ok(Self {
                kubernetes: spec.scalar("kubernetes").cloned(),
                api_versions,
                waivers: spec.each("waivers", Waiver::read),
                instances,
            })
        })
    }

    /// `body` is the one instance of a direct render.
    pub fn of_instance(body: &Node, findings: &mut Findings) -> Result<Self, Failed> {
        findings.stage(|findings| {
            let instance = InstanceSettings::read(&Fields::root(body, &RefCell::new(findings)));
            Ok(Self { instances: vec![instance], ..Self::default() })
        })
    }

    pub fn instance(&self, index: usize) -> &InstanceSettings {
        self.instances.get(index).unwrap_or(&UNSAID)
    }
}

impl InstanceSettings {
    pub(super) const FIELDS: &[&str] = &["version", "repository", "hooks", "crds", "schemaDefaults"];

    fn read(fields: &Fields<'_, '_>) -> Self {
        let version = fields.scalar("version");
        let version = version.and_then(|it| VersionPin::read(it).map_err(|why| fields.refuse("version", why)).ok());
        if version.is_some() && (fields.has("revision") || fields.has("revisionName")) {
            fields.refuse("version", "pin a `version` or a revision, not both");
        }
        if fields.has("repository") && !fields.has("version") {
            fields.refuse("repository", "`repository` needs a `version` beside it; \"*\" is the newest");
        }
        let written = |name: &&'static str| Some((*name, fields.node.field(name)?.origin.clone()));
        Self {
            version,
            repository: fields.text("repository").map(Text::from),
            is_named: fields.has("name"),
            hooks: fields.choice("hooks", &[("install", Hooks::Install), ("all", Hooks::All), ("none", Hooks::None)]),
            has_crds: !fields.has("crds") || fields.flag("crds"),
            fills_defaults: fields.flag("schemaDefaults"),
            for_charts: ["hooks", "crds", "schemaDefaults"].iter().find_map(written),
        }
    }
}
