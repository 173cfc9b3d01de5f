//! One entry of an application's `components`.

use manifestry_value::{Code, Node, Origin};

use super::fields::{Fields, parse_revision};
use super::source::reference;
use crate::model::{
    Assignment, DocumentKey, Kind, Name, Patch, Reference, Repository, ValueSource, VersionPin, Written,
};

/// One use of a component.
#[derive(Debug, Clone)]
pub struct Instance {
    /// A string.
    pub name: Node,
    /// Whether the name was written, and so names a chart's release.
    pub is_named: bool,
    pub component: Reference,
    pub version: Option<VersionPin>,
    pub values_from: Vec<ValueSource>,
    pub values: Option<Node>,
    pub assignments: Vec<Assignment>,
    pub patches: Vec<Patch>,
    /// Literal objects.
    pub traits: Vec<Node>,
    pub hooks: Option<Hooks>,
    pub has_crds: bool,
    pub fills_defaults: bool,
    /// The first field that only a chart takes.
    pub for_charts: Option<(&'static str, Origin)>,
}

/// Which of a chart's hooks are output.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hooks {
    Install,
    All,
    None,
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
    pub(super) fn read_entry(fields: &Fields<'_, '_>, namespace: &Name) -> Option<Self> {
        Self::read(fields, component_reference(fields, namespace), namespace, &[])
    }

    /// The body of a direct render: an instance whose component is given from outside.
    pub(super) fn read_direct(fields: &Fields<'_, '_>, key: &DocumentKey, namespace: &Name) -> Option<Self> {
        for name in ["componentName", "revisionName"].into_iter().filter(|name| fields.has(name)) {
            fields
                .refuse(name, format!("the URL names the component, so the body has no `{name}`; `revision` pins it"));
        }
        if fields.has("namespace") {
            fields.refuse("namespace", "`namespace` is not a field here; `targetNamespace` says where the objects go");
        }
        let (revision, origin) = (fields.revision("revision"), fields.node.origin.clone());
        let component = Reference { key: key.clone(), revision, optional: false, origin };
        Self::read(fields, Some(component), namespace, &["targetNamespace"])
    }

    /// A component with nothing but its own defaults.
    pub(super) fn of(component: Reference) -> Self {
        let name = Node::string(component.key.name.as_str(), &component.origin);
        Self {
            name,
            is_named: false,
            component,
            version: None,
            values_from: Vec::new(),
            values: None,
            assignments: Vec::new(),
            patches: Vec::new(),
            traits: Vec::new(),
            hooks: None,
            has_crds: true,
            fills_defaults: false,
            for_charts: None,
        }
    }

    /// `others` are fields that the caller reads.
    fn read(fields: &Fields<'_, '_>, component: Option<Reference>, namespace: &Name, others: &[&str]) -> Option<Self> {
        const LIVE: [&str; 2] = ["dataInputs", "dataOutputs"];
        const OWN: [&str; 12] = [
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
            "version",
            "repository",
        ];
        const FOR_CHARTS: [&str; 3] = ["hooks", "crds", "schemaDefaults"];
        let refuse_live = |fields: &Fields<'_, '_>| {
            for name in LIVE.into_iter().filter(|name| !fields.list(name).is_empty()) {
                let message = format!(
                    "`{name}` needs a live cluster; put the value in a ConfigMap or ParameterSet, and read it with `valuesFrom`"
                );
                fields.refuse_as(Code::Unsupported, name, message);
            }
        };
        fields.allow_only(&[&OWN[..], &LIVE, &FOR_CHARTS, others].concat());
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
        let version = version_pin(fields);
        let hooks = fields.choice("hooks", &[("install", Hooks::Install), ("all", Hooks::All), ("none", Hooks::None)]);
        let (has_crds, fills_defaults) = (!fields.has("crds") || fields.flag("crds"), fields.flag("schemaDefaults"));
        let for_charts = FOR_CHARTS.iter().find_map(|name| Some((*name, fields.node.field(name)?.origin.clone())));
        let bare = Self::of(component?);
        let name = name.map_or(bare.name, |(name, node)| Node::string(name.as_str(), &node.origin));
        Some(Self {
            name,
            is_named: fields.has("name"),
            component: bare.component,
            version,
            values_from,
            values,
            assignments,
            patches,
            traits,
            hooks,
            has_crds,
            fills_defaults,
            for_charts,
        })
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

fn version_pin(fields: &Fields<'_, '_>) -> Option<VersionPin> {
    let version = fields.scalar("version");
    let repository = fields.text("repository").and_then(|it| Repository::parse(it).ok());
    let version =
        version.and_then(|it| VersionPin::read(it, repository).map_err(|why| fields.refuse("version", why)).ok());
    if version.is_some() && (fields.has("revision") || fields.has("revisionName")) {
        fields.refuse("version", "pin a `version` or a revision, not both");
    }
    if fields.has("repository") && !fields.has("version") {
        fields.refuse("repository", "`repository` needs a `version` beside it; \"*\" is the newest");
    }
    version
}
