//! A kustomization's file, and what is checked in it before anything is built.

use std::sync::Arc;

use super::files::Syntax;
use super::objects::{Gvk, Scopes};
use super::patch::Schema;
use super::{Context, Fields};
use manifestry_value::{Code, Fault, Node, Text};

pub const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

#[rustfmt::skip]
const FIELDS: [&str; 34] = [
    "apiVersion", "kind", "metadata", "resources", "bases", "components", "crds", "configurations", "openapi",
    "namespace", "namePrefix", "nameSuffix", "labels", "commonLabels", "commonAnnotations", "patches",
    "patchesStrategicMerge", "patchesJson6902", "images", "imageTags", "replicas", "replacements", "vars",
    "configMapGenerator", "secretGenerator", "generatorOptions", "helmCharts", "helmGlobals",
    "helmChartInflationGenerator", "generators", "transformers", "validators", "sortOptions", "buildMetadata",
];

pub struct Kustomization {
    pub node: Node,
    pub file_name: &'static str,
    pub is_component: bool,
}

impl Kustomization {
    /// The one in the folder that was entered last.
    pub fn read(cx: &mut Context<'_>) -> Result<Self, Fault> {
        let folder = cx.frame().folder.clone();
        let Some((file_name, path)) = cx.find_kustomization(&folder)?.filter(|(_, path)| cx.may_read(path)) else {
            return Err(Fault::new(Code::NotFound, format!("{} has no kustomization.yaml", cx.shown(&folder))));
        };
        let empty =
            || Fault::new(Code::InvalidDocument, "this kustomization is empty; write `resources: []` to mean that");
        let node = cx.parsed(&path, Syntax::Settings)?.pop().ok_or_else(empty)?;
        let fields = Fields::strict(&node, &FIELDS)?;
        let is_component = check_kind(&fields)?;
        let says_something = |name: &&str| match (*name, fields.get(name)) {
            ("bases" | "imageTags" | "helmChartInflationGenerator", Some(list)) => !list.items().is_empty(),
            (_, value) => value.is_some_and(|value| value.text() != Some("")),
        };
        if !FIELDS[2..].iter().any(says_something) {
            return Err(empty().at(&node.origin));
        }
        let metadata = fields.within("metadata", &["name", "namespace", "labels", "annotations"])?;
        ["name", "namespace"].into_iter().try_for_each(|key| metadata.text(key).map(drop))?;
        ["labels", "annotations"].into_iter().try_for_each(|key| metadata.pairs(key).map(drop))?;
        fields.strings("buildMetadata")?;
        Ok(Self { node, file_name, is_component })
    }

    pub fn fields(&self) -> Result<Fields<'_>, Fault> {
        Fields::strict(&self.node, &FIELDS)
    }

    /// Takes its `openapi`, unless the build has one.
    pub fn offer_schema(&self, cx: &mut Context<'_>) -> Result<(), Fault> {
        let fields = self.fields()?;
        let pairs = fields.pairs("openapi")?;
        let setting = |name: &str| pairs.iter().find(|(key, _)| key.text == name).map(|(_, value)| value);
        let document = setting("path").map(|path| cx.documents(path)).transpose()?;
        let is_given = document.is_some() || setting("version").is_some_and(|version| version.text() != Some(""));
        if let Some(field) = fields.get("openapi").filter(|_| is_given && !cx.has_openapi) {
            cx.has_openapi = true;
            cx.schema = Schema::read(cx, field)?.map(Arc::new);
            cx.scopes = document.and_then(|all| all.first().map(scopes)).map(Arc::new);
        }
        Ok(())
    }
}

/// Says whether it is a Component.
fn check_kind(fields: &Fields<'_>) -> Result<bool, Fault> {
    let (is_component, version) = match fields.string("kind")? {
        Some(kind) if kind.text() == Some("Component") => (true, "kustomize.config.k8s.io/v1alpha1"),
        Some(kind) if kind.text() != Some("Kustomization") => {
            let message = format!("the `kind` must be Kustomization or Component, not {}", kind.shown());
            return Err(Fault::new(Code::InvalidValue, message).about(&kind));
        }
        _ => (false, "kustomize.config.k8s.io/v1beta1"),
    };
    match fields.string("apiVersion")? {
        Some(other) if other.text() != Some(version) => {
            let message = format!("the `apiVersion` of this kind must be {version}, not {}", other.shown());
            Err(Fault::new(Code::InvalidValue, message).about(&other))
        }
        _ => Ok(is_component),
    }
}

/// A kind is cluster-wide if no path that gets it has a namespace.
fn scopes(openapi: &Node) -> Scopes {
    let (mut all, mut namespaced) = (Scopes::new(), Scopes::new());
    for (path, operations) in openapi.get("paths").into_iter().flat_map(Node::entries) {
        let Some(kind) = operations.get("get").and_then(|get| get.get("x-kubernetes-group-version-kind")) else {
            continue;
        };
        let Ok(Gvk { group, version, kind }) = Fields::lenient(kind).and_then(|fields| fields.gvk()) else { continue };
        let api_version = if group.is_empty() { version } else { Text::from(format!("{group}/{version}")) };
        let set = if path.text.contains("namespaces/{namespace}") { &mut namespaced } else { &mut all };
        set.insert((api_version, kind));
    }
    &all - &namespaced
}
