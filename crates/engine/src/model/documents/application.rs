//! Components, and the values for each.

use std::sync::Arc;

use manifestry_value::{Fault, Node, Path, Text};

use super::fields::Fields;
use crate::model::{Instance, Name, Patch, Prerendered, Reference, Target};

#[derive(Debug, Clone, Default)]
pub struct Application {
    /// Written as `core.oam.dev/v1alpha2`, so it follows the OAM runtime.
    pub is_oam: bool,
    /// A string that is a valid namespace.
    pub target_namespace: Option<Node>,
    /// The cluster's version, as a scalar.
    pub kubernetes: Option<Node>,
    /// What the cluster serves besides Kubernetes' own.
    pub api_versions: Vec<String>,
    pub waivers: Vec<Waiver>,
    pub strict: bool,
    pub checks: Checks,
    pub patches: Vec<Patch>,
    pub instances: Vec<Instance>,
    /// It then has no instances.
    pub prerendered: Option<Arc<Prerendered>>,
}

/// What a failed check is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Checks {
    #[default]
    Error,
    Warn,
}

/// Turns the checks' errors at and below one place into warnings.
#[derive(Debug, Clone)]
pub struct Waiver {
    pub target: Target,
    pub path: Path,
    pub reason: Text,
}

impl Application {
    pub(super) const FIELDS: &[&str] = &[
        "targetNamespace",
        "normalization",
        "checks",
        "patches",
        "components",
        "kubernetes",
        "apiVersions",
        "waivers",
        "prerendered",
    ];

    pub(super) fn read(spec: &Fields<'_, '_>, namespace: &Name, is_oam: bool) -> Self {
        spec.allow_only(Self::FIELDS);
        let target_namespace = Self::read_target(spec);
        let listed = spec.list("apiVersions");
        let api_versions = Vec::from_iter(listed.iter().filter_map(Node::text).map(String::from));
        if api_versions.len() < listed.len() {
            spec.refuse("apiVersions", "each of `apiVersions` is a string, such as `monitoring.coreos.com/v1`");
        }
        let prerendered = spec.section("prerendered").map(|it| Arc::new(Prerendered::read(&it, namespace)));
        if prerendered.is_none() {
            spec.require("components");
        }
        let for_instances = ["components", "patches", "waivers", "normalization", "checks"].into_iter();
        for name in for_instances.filter(|name| prerendered.is_some() && spec.has(name)) {
            spec.refuse(name, format!("`prerendered` objects are stored as they are, so `{name}` has no place here"));
        }
        Self {
            is_oam,
            target_namespace,
            kubernetes: spec.scalar("kubernetes").cloned(),
            api_versions,
            waivers: spec.each("waivers", Waiver::read),
            strict: spec.choice("normalization", &[("convert", false), ("strict", true)]).unwrap_or(false),
            checks: spec.choice("checks", &[("error", Checks::Error), ("warn", Checks::Warn)]).unwrap_or_default(),
            patches: spec.each("patches", Patch::read),
            instances: spec.each("components", |fields| Instance::read_entry(fields, namespace)),
            prerendered,
        }
    }

    pub(super) fn read_target(fields: &Fields<'_, '_>) -> Option<Node> {
        let name = fields.parsed("targetNamespace", Name::parse_namespace)?;
        Some(Node::string(name.as_str(), &fields.node.get("targetNamespace")?.origin))
    }

    /// Every use of another document, in written order.
    pub fn references(&self) -> impl Iterator<Item = &Reference> {
        self.instances.iter().flat_map(Instance::references).chain(self.prerendered.iter().flat_map(|it| &it.secrets))
    }
}

impl Waiver {
    /// The warning that it makes of an error.
    pub(crate) fn excuse(&self, fault: Fault) -> Fault {
        Fault { message: format!("{} (waived: {})", fault.message, self.reason), ..fault }
    }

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
