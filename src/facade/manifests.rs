//! The result of a render, and the questions that it answers.

use std::fmt;

use super::{Diagnostic, Location, on_a_large_stack};
use manifestry_engine::model::{self, ObjectId};
use manifestry_engine::render::{self, ExplainFilter, ExplainedField};

/// The objects of a render. Secrets are in [`yaml`](Self::yaml) and [`to_json`](Self::to_json), and masked elsewhere.
///
/// ```
/// use manifestry::{Documents, RenderOptions};
///
/// let documents = Documents::read([("web.yaml", std::fs::read("examples/web/component.yaml")?)])?;
/// let before = documents.render(&RenderOptions::default())?;
/// let after = documents.render(&RenderOptions::default().values("prod.yaml", "replicaCount: 3"))?;
///
/// let diff = before.diff(&after);
/// assert_eq!(diff.objects[0].kind, "Deployment");
/// assert!(diff.text.contains("-  replicas: 1\n+  replicas: 3\n"));
///
/// let replicas = after.explain().into_iter().find(|field| field.path == "spec.replicas").unwrap();
/// assert_eq!((replicas.json.as_str(), replicas.location.file.as_str()), ("3", "prod.yaml"));
/// assert_eq!(replicas.overrode[0].file, "web.yaml");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Manifests {
    rendered: render::Manifests,
    warnings: Vec<Diagnostic>,
}

/// Names one rendered object.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Object {
    /// Such as `apps/v1`.
    pub api_version: String,
    /// Such as `Deployment`.
    pub kind: String,
    /// Absent if the object names none.
    pub namespace: Option<String>,
    /// Its `generateName`, if it has no name.
    pub name: String,
}

/// One scalar, empty list or empty map of the manifests, and who set it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Field {
    /// `Kind/name`
    pub object: String,
    /// Within the object, such as `spec.replicas`.
    pub path: String,
    /// The value as JSON.
    pub json: String,
    /// Where the value was written, or the expression that computed it.
    pub location: Location,
    /// Where the values that it replaced were written, lowest layer first.
    pub overrode: Vec<Location>,
}

/// How two renders differ.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diff {
    /// Those that were added, changed or removed.
    pub objects: Vec<Object>,
    /// A unified diff of their YAML.
    pub text: String,
}

impl Manifests {
    pub(super) fn new(rendered: render::Manifests, warnings: Vec<model::Diagnostic>) -> Manifests {
        Manifests { rendered, warnings: Diagnostic::list(warnings) }
    }

    /// Multi-document YAML, byte for byte what a server would record.
    pub fn yaml(&self) -> &str {
        self.rendered.yaml()
    }

    /// A `v1` `List`.
    pub fn to_json(&self) -> String {
        on_a_large_stack(|| self.rendered.to_json())
    }

    /// In the order of the YAML.
    pub fn objects(&self) -> Vec<Object> {
        self.rendered.object_ids().into_iter().map(Object::of).collect()
    }

    /// Those of reading the documents, then those of rendering them.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Every field, in the order of the YAML.
    pub fn explain(&self) -> Vec<Field> {
        let field = |ExplainedField { object, path, value, source, overrode, .. }| Field {
            object,
            path,
            json: value.to_string(),
            location: Location::of(source),
            overrode: overrode.into_iter().map(|old| Location::of(old.source)).collect(),
        };
        on_a_large_stack(|| render::explain(&self.rendered, &ExplainFilter::default()).into_iter().map(field).collect())
    }

    /// What changes from these manifests to `new`. A secret that changes shows as a change, but stays masked.
    pub fn diff(&self, new: &Manifests) -> Diff {
        let diff = on_a_large_stack(|| render::diff(&self.rendered, &new.rendered));
        Diff { objects: diff.objects.into_iter().map(|change| Object::of(change.id)).collect(), text: diff.text }
    }
}

impl Object {
    fn of(ObjectId { api_version, kind, namespace, name }: ObjectId) -> Object {
        Object { api_version, kind, namespace, name }
    }
}

/// Only the objects' names, since their fields may hold secrets.
impl fmt::Debug for Manifests {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.objects()).finish()
    }
}
