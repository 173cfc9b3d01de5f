//! Components, and the values for each.

use crate::value::{Code, Node, Operation, Origin, Path, Text};

use super::fields::{Fields, parse_revision};
use super::source::reference;
use super::{DocumentKey, InstanceSettings, Kind, Name, Reference, Settings, ValueSource};

#[derive(Debug, Clone, Default)]
pub struct Application {
    /// Written as `core.oam.dev/v1alpha2`, so it follows the OAM runtime.
    pub is_oam: bool,
    /// A string that is a valid namespace.
    pub target_namespace: Option<Node>,
    pub strict: bool,
    pub checks: Checks,
    pub patches: Vec<Patch>,
    pub instances: Vec<Instance>,
}

/// What a failed check is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Checks {
    #[default]
    Error,
    Warn,
}

/// One use of a component.
#[derive(Debug, Clone)]
pub struct Instance {
    /// A string.
    pub name: Node,
    pub component: Reference,
    pub values_from: Vec<ValueSource>,
    pub values: Option<Node>,
    pub assignments: Vec<Assignment>,
    pub patches: Vec<Patch>,
    /// Literal objects.
    pub traits: Vec<Node>,
}

/// One write at a path: an entry of `parameterValues`, or the edit of a patch.
#[derive(Debug, Clone)]
pub struct Assignment {
    pub path: Path,
    pub origin: Origin,
    pub operation: Operation,
    pub value: Written,
}

#[derive(Debug, Clone)]
pub enum Written {
    Value(Node),
    From(Box<ValueSource>),
}

#[derive(Debug, Clone)]
pub struct Patch {
    pub target: Target,
    pub optional: bool,
    pub path: Path,
    pub origin: Origin,
    pub operation: Operation,
    pub value: Node,
}

/// Which objects a patch edits; an absent part matches all.
#[derive(Debug, Clone, Default)]
pub struct Target {
    pub kind: Option<Text>,
    pub name: Option<Text>,
}

impl Application {
    pub(super) const FIELDS: &[&str] = &["targetNamespace", "normalization", "checks", "patches", "components"];

    pub(super) fn read(spec: &Fields<'_, '_>, namespace: &Name, is_oam: bool) -> Self {
        spec.allow_only(&[Self::FIELDS, Settings::FIELDS].concat());
        let target = spec.parsed("targetNamespace", Name::parse_namespace).zip(spec.node.get("targetNamespace"));
        Self {
            is_oam,
            target_namespace: target.map(|(name, node)| Node::string(name.as_str(), &node.origin)),
            strict: spec.choice("normalization", &[("convert", false), ("strict", true)]).unwrap_or(false),
            checks: spec.choice("checks", &[("error", Checks::Error), ("warn", Checks::Warn)]).unwrap_or_default(),
            patches: spec.each("patches", Patch::read),
            instances: spec
                .require("components")
                .each("components", |fields| Instance::read(fields, component_reference(fields, namespace), namespace)),
        }
    }

    /// Every use of another document, in written order.
    pub fn references(&self) -> impl Iterator<Item = &Reference> {
        self.instances.iter().flat_map(Instance::references)
    }
}

fn component_reference(fields: &Fields<'_, '_>, namespace: &Name) -> Option<Reference> {
    if fields.either("componentName", "revisionName")? == "componentName" {
        return reference(fields, "componentName", Kind::Component, namespace);
    }
    if fields.has("revision") {
        fields.refuse("revision", "`revisionName` holds the revision already");
    }
    let written = fields.scalar("revisionName")?;
    let pinned = written.text()?.rsplit_once("-v").and_then(|(name, number)| {
        Some((DocumentKey::parse(name, Kind::Component, namespace).ok()?, parse_revision(number)?))
    });
    if pinned.is_none() {
        fields.refuse("revisionName", "`revisionName` must be a component's name, `-v` and a revision, as in `web-v3`");
    }
    pinned.map(|(key, revision)| Reference {
        key,
        revision: Some(revision),
        optional: false,
        origin: written.origin.clone(),
    })
}

impl Instance {
    /// The body of a direct render: an instance whose component is given from outside.
    pub(super) fn read_direct(fields: &Fields<'_, '_>, key: &DocumentKey, namespace: &Name) -> Option<Self> {
        for name in ["componentName", "revisionName"].into_iter().filter(|name| fields.has(name)) {
            fields
                .refuse(name, format!("the URL names the component, so the body has no `{name}`; `revision` pins it"));
        }
        let (revision, origin) = (fields.revision("revision"), fields.node.origin.clone());
        Self::read(fields, Some(Reference { key: key.clone(), revision, optional: false, origin }), namespace)
    }

    /// A component with nothing but its own defaults.
    pub(super) fn of(component: Reference) -> Self {
        let name = Node::string(component.key.name.as_str(), &component.origin);
        let (values_from, assignments, patches, traits) = Default::default();
        Self { name, component, values_from, values: None, assignments, patches, traits }
    }

    fn read(fields: &Fields<'_, '_>, component: Option<Reference>, namespace: &Name) -> Option<Self> {
        const LIVE: [&str; 2] = ["dataInputs", "dataOutputs"];
        const OWN: [&str; 10] = [
            "componentName",
            "revisionName",
            "revision",
            "name",
            "valuesFrom",
            "values",
            "parameterValues",
            "patches",
            "traits",
            "scopes",
        ];
        let refuse_live = |fields: &Fields<'_, '_>| {
            for name in LIVE.into_iter().filter(|name| !fields.list(name).is_empty()) {
                let message = format!(
                    "`{name}` needs a live cluster; put the value in a ConfigMap or ParameterSet, and read it with `valuesFrom`"
                );
                fields.refuse_as(Code::Unsupported, name, message);
            }
        };
        fields.allow_only(&[&OWN[..], &LIVE, InstanceSettings::FIELDS].concat());
        refuse_live(fields);
        fields.list("scopes");
        let name = fields.parsed("name", Name::parse).zip(fields.node.get("name"));
        let values_from = fields.each("valuesFrom", |source| ValueSource::read(source, namespace));
        let values = fields.map("values").cloned();
        let assignments = fields.each("parameterValues", |assignment| Assignment::read(assignment, namespace));
        let patches = fields.each("patches", Patch::read);
        let traits = fields.each("traits", |entry| {
            entry.allow_only(&[&["trait"], &LIVE[..]].concat());
            refuse_live(entry);
            entry.require("trait").map("trait").cloned()
        });
        let bare = Self::of(component?);
        let name = name.map_or(bare.name, |(name, node)| Node::string(name.as_str(), &node.origin));
        Some(Self { name, component: bare.component, values_from, values, assignments, patches, traits })
    }

    pub fn name(&self) -> &str {
        self.name.text().unwrap_or_default()
    }

    pub fn references(&self) -> impl Iterator<Item = &Reference> {
        let assigned = self.assignments.iter().filter_map(|assignment| match &assignment.value {
            Written::From(source) => Some(&**source),
            Written::Value(_) => None,
        });
        std::iter::once(&self.component).chain(self.values_from.iter().chain(assigned).map(|source| &source.reference))
    }
}

impl Assignment {
    /// Merges a whole map of values at the root.
    pub(crate) fn layer(values: Node) -> Assignment {
        let origin = values.origin.clone();
        Assignment { path: Path::default(), origin, operation: Operation::Merge, value: Written::Value(values) }
    }

    fn read(fields: &Fields<'_, '_>, namespace: &Name) -> Option<Self> {
        fields.allow_only(&["name", "parameterKey", "op", "value", "valueFrom"]);
        let operation = operation(fields);
        let value = match fields.section("valueFrom") {
            None if fields.has("valueFrom") => None,
            None => value(fields, operation).map(Written::Value),
            Some(source) => {
                if fields.node.get("value").is_some() || operation == Operation::Remove {
                    fields.refuse("valueFrom", "`valueFrom` cannot stand beside `value` or `op: remove`");
                }
                if source.has("parameterKey") {
                    source.refuse("parameterKey", "`parameterKey` belongs beside `valueFrom`, not in it");
                }
                ValueSource::read(&source, namespace).map(|source| Written::From(Box::new(source)))
            }
        };
        let target = fields.either("name", "parameterKey")?;
        let path = if target == "name" { Path::key(fields.text(target)?) } else { fields.path(target)? };
        Some(Self { path, origin: fields.scalar(target)?.origin.clone(), operation, value: value? })
    }
}

impl Target {
    pub(super) fn read(fields: &Fields<'_, '_>) -> Self {
        fields.allow_only(&["kind", "name"]);
        Self { kind: fields.text("kind").map(Text::from), name: fields.text("name").map(Text::from) }
    }

    pub(super) fn is_narrow(&self) -> bool {
        self.kind.is_some() || self.name.is_some()
    }
}

impl Patch {
    fn read(fields: &Fields<'_, '_>) -> Option<Self> {
        fields.allow_only(&["target", "optional", "path", "op", "value"]);
        let target = fields.section("target").map(|target| Target::read(&target));
        let (optional, operation) = (fields.flag("optional"), operation(fields));
        let value = value(fields, operation);
        if let Some(target) =
            target.clone().filter(|it| it.is_narrow() && operation == Operation::Remove && !fields.has("path"))
        {
            return Some(Self {
                target,
                optional,
                path: Path::default(),
                origin: fields.scalar("op")?.origin.clone(),
                operation,
                value: value?,
            });
        }
        let (path, origin) = (fields.require("path").path("path")?, fields.scalar("path")?.origin.clone());
        if path.steps.is_empty() && operation == Operation::Remove {
            let message = "to drop a whole object, give a `target` and no `path`";
            fields.refuse_as(Code::InvalidPath, "path", message);
        }
        Some(Self { target: target.unwrap_or_default(), optional, path, origin, operation, value: value? })
    }
}

fn operation(fields: &Fields<'_, '_>) -> Operation {
    use Operation::{Append, Merge, Remove, Set};
    fields.choice("op", &[("set", Set), ("merge", Merge), ("append", Append), ("remove", Remove)]).unwrap_or_default()
}

fn value(fields: &Fields<'_, '_>, operation: Operation) -> Option<Node> {
    match (fields.node.get("value"), operation) {
        (Some(value), Operation::Remove) if !value.is_null() => fields.refuse("value", "`op: remove` takes no `value`"),
        (_, Operation::Remove) => return Some(Node::null(&fields.node.origin)),
        (Some(value), _) => return Some(value.clone()),
        (None, _) => fields.refuse("value", "`value` is required, unless `op` is `remove`"),
    }
    None
}
