//! One document of any kind that Manifestry reads.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use manifestry_value::{Code, Failed, Fault, Findings, Identity, Key, Node, Origin, Source, Version};

use super::api_version::{OAM_VERSION, kind_of};
use super::fields::Fields;
use super::repository;
use crate::model::{Application, Component, DocumentKey, GroupKind, Instance, Kind, Name, Reference};

#[derive(Debug, Clone)]
pub struct Document {
    pub key: DocumentKey,
    pub labels: BTreeMap<String, String>,
    pub spec: Spec,
    /// The whole document as it was written.
    pub root: Node,
}

#[derive(Debug, Clone)]
pub enum Spec {
    Component(Box<Component>),
    /// `values` is a map.
    ParameterSet {
        values: Node,
        sensitive: bool,
    },
    Application(Box<Application>),
    /// `data` is a map.
    ConfigMap {
        data: Node,
    },
    Crd(GroupKind),
    /// A ValidatingAdmissionPolicy, or a binding of one.
    Policy,
}

impl Document {
    /// Reads a tree; `None` for a document of another kind, which is skipped with a warning.
    pub fn read(root: Node, namespace: &Name, findings: &mut Findings) -> Result<Option<Self>, Failed> {
        findings.turn_to(None);
        open_by_kind(&root.origin.source, root.text_at("kind"));
        if root.text_at("kind") == Some(Kind::Application.as_str()) {
            let instances = root.get("spec").and_then(|spec| spec.get("components")).map_or(&[][..], Node::items);
            repository::check(instances, findings)?;
        }
        findings.stage(|findings| {
            let Some(kind) = kind_of(&root, findings)? else { return Ok(None) };
            let reporter = RefCell::new(findings);
            let fields = Fields::root(&root, &reporter);
            let metadata = fields.require("metadata").section("metadata").ok_or(Failed)?;
            let own_namespace =
                |text: &str| if text.is_empty() { Ok(namespace.clone()) } else { Name::parse_namespace(text) };
            let namespace = metadata.parsed("namespace", own_namespace).unwrap_or_else(|| namespace.clone());
            let name = metadata.require("name").parsed("name", Name::parse).ok_or(Failed)?;
            let key = DocumentKey { kind, namespace: kind.is_namespaced().then(|| namespace.clone()), name };
            let labels = labels(&metadata);
            metadata.map("annotations");
            let reported = reporter.borrow().errors.len();
            let spec = read_spec(&fields, kind, &namespace);
            // A set whose `sensitive` is misspelt or misplaced still holds secrets.
            let in_doubt = kind == Kind::ParameterSet && reporter.borrow().errors.len() > reported;
            identify(
                &root.origin.source,
                &key,
                in_doubt || matches!(spec, Some(Spec::ParameterSet { sensitive: true, .. })),
            );
            Ok(Some(Self { key, labels, spec: spec.ok_or(Failed)?, root: root.clone() }))
        })
    }

    /// An application that is one instance of `component`, described by `body`, which may be null.
    pub fn direct(component: &DocumentKey, body: Node, findings: &mut Findings) -> Result<Self, Failed> {
        let root = if body.is_null() { Node::empty_map(&body.origin) } else { body };
        if root.as_map().is_none() {
            let message = "the body must be a map like one entry of `components`, such as `values: {replicas: 2}`";
            return Err(findings.fail(Fault::new(Code::InvalidDocument, message).about(&root)));
        }
        repository::check(std::slice::from_ref(&root), findings)?;
        let namespace = component.namespace.clone().unwrap_or_else(Name::default_namespace);
        let (instance, target_namespace) = findings.stage(|findings| {
            let reporter = RefCell::new(findings);
            let fields = Fields::root(&root, &reporter);
            let target_namespace = Application::read_target(&fields);
            Ok((Instance::read_direct(&fields, component, &namespace).ok_or(Failed)?, target_namespace))
        })?;
        Ok(Self::around(instance, target_namespace, root))
    }

    /// An application that is one instance of this component, with its own defaults.
    pub fn alone(&self) -> Self {
        let name = self.root.get("metadata").and_then(|metadata| metadata.get("name")).unwrap_or(&self.root);
        let reference =
            Reference { key: self.key.clone(), revision: None, optional: false, origin: name.origin.clone() };
        Self::around(Instance::of(reference), None, self.root.clone())
    }

    /// A chart or kustomization, whose text is the list of its files. `named_at` is where its name is written.
    pub(crate) fn of_files(key: DocumentKey, list: &Arc<Source>, named_at: Option<&Origin>, spec: Component) -> Self {
        identify(list, &key, false);
        let start = Origin::start_of(list);
        let map = |key: &str, value| Node::map([(Key::new(key, &start), value)].into_iter().collect(), &start);
        let root = map("metadata", map("name", Node::string(key.name.as_str(), named_at.unwrap_or(&start))));
        Self { key, labels: BTreeMap::new(), spec: Spec::Component(Box::new(spec)), root }
    }

    fn around(instance: Instance, target_namespace: Option<Node>, root: Node) -> Self {
        let key = DocumentKey { kind: Kind::Application, ..instance.component.key.clone() };
        let application = Application { instances: vec![instance], target_namespace, ..Application::default() };
        Self { key, labels: BTreeMap::new(), spec: Spec::Application(Box::new(application)), root }
    }

    /// An application's target namespace, or else its own.
    pub fn release_namespace(&self) -> &str {
        let target = self.as_application().and_then(|spec| spec.target_namespace.as_ref()?.text());
        target.or(self.key.namespace.as_ref().map(Name::as_str)).unwrap_or_default()
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.root.origin.source
    }

    /// Its exact part of the stream that it came in.
    pub fn text(&self) -> &str {
        self.source().text()
    }

    pub fn to_json(&self) -> String {
        self.root.to_json_as_written()
    }

    /// Without a store, every revision is 1.
    pub fn revision(&self) -> u32 {
        self.source().revision().unwrap_or(1)
    }

    /// Only the first call has an effect.
    pub fn assign_revision(&self, revision: u32) {
        self.source().assign_revision(revision);
    }

    pub fn is_sensitive(&self) -> bool {
        matches!(self.spec, Spec::ParameterSet { sensitive: true, .. })
    }

    pub fn as_component(&self) -> Option<&Component> {
        if let Spec::Component(component) = &self.spec { Some(component) } else { None }
    }

    pub fn as_application(&self) -> Option<&Application> {
        if let Spec::Application(application) = &self.spec { Some(application) } else { None }
    }

    /// An application's uses of other documents; one document may be used several times.
    pub fn references(&self) -> impl Iterator<Item = &Reference> {
        self.as_application().into_iter().flat_map(Application::references)
    }

    pub fn version(&self) -> Option<&Version> {
        self.as_component()?.version.as_ref()
    }

    /// The kind that a CRD defines.
    pub fn defines(&self) -> Option<GroupKind> {
        if let Spec::Crd(kind) = &self.spec { Some(kind.clone()) } else { None }
    }
}

/// Lets errors quote a text that has no identity yet, if it is of a kind whose documents any reader may see.
pub(crate) fn open_by_kind(source: &Source, kind: Option<&str>) {
    if kind
        .and_then(|kind| kind.parse().ok())
        .is_some_and(|kind| !matches!(kind, Kind::ParameterSet | Kind::GeneratedValues))
    {
        source.declare_open();
    }
}

pub fn identify(source: &Source, key: &DocumentKey, sensitive: bool) {
    let (namespace, name) = (key.namespace.as_ref().map(Name::to_string), key.name.to_string());
    source.identify(Identity { kind: key.kind.as_str(), namespace, name, sensitive });
}

fn labels(metadata: &Fields<'_, '_>) -> BTreeMap<String, String> {
    let Some(labels) = metadata.section("labels") else { return BTreeMap::new() };
    let label = |name: &str| {
        let value = labels.text(name).unwrap_or_default();
        if name.chars().chain(value.chars()).any(char::is_control) {
            labels.refuse(name, "a label cannot hold a control character");
        }
        (name.to_owned(), value.to_owned())
    };
    labels.node.entries().map(|(key, _)| label(key.as_str())).collect()
}

fn read_spec(fields: &Fields<'_, '_>, kind: Kind, namespace: &Name) -> Option<Spec> {
    const SET_FIELDS: &[&str] = &["values", "sensitive"];
    // Other fields may hold anchors, but one of the spec's own has slipped out of it, and would be lost.
    let spec_with = |own: &[&str]| {
        for name in own.iter().filter(|name| fields.has(name)) {
            fields.refuse(name, format!("`{name}` belongs inside `spec`; indent it"));
        }
        fields.require("spec").section("spec")
    };
    Some(match kind {
        Kind::Component => Spec::Component(Box::new(Component::read(&spec_with(Component::FIELDS)?))),
        Kind::Application => {
            let is_oam = fields.node.text_at("apiVersion") == Some(OAM_VERSION);
            Spec::Application(Box::new(Application::read(&spec_with(Application::FIELDS)?, namespace, is_oam)))
        }
        Kind::ParameterSet => {
            let spec = spec_with(SET_FIELDS)?;
            spec.allow_only(SET_FIELDS);
            if spec.node.field("values").is_some_and(|values| values.as_map().is_none()) {
                spec.refuse("values", "`values` must be a map");
                return None;
            }
            let mut values = spec.map("values").cloned().unwrap_or_else(|| Node::empty_map(&spec.node.origin));
            let sensitive = spec.flag("sensitive");
            if sensitive {
                values.mark_secret();
            }
            Spec::ParameterSet { values, sensitive }
        }
        // All that a reader may see of them is decided as for a sensitive set.
        Kind::GeneratedValues => Spec::ParameterSet { values: Node::empty_map(&fields.node.origin), sensitive: true },
        Kind::Policy | Kind::PolicyBinding => spec_with(&[]).map(|_| Spec::Policy)?,
        Kind::ConfigMap => Spec::ConfigMap {
            data: fields.map("data").cloned().unwrap_or_else(|| Node::empty_map(&fields.node.origin)),
        },
        Kind::Crd => {
            let spec = spec_with(&[])?;
            let group = spec.require("group").parsed("group", Name::parse);
            let names = spec.require("names").section("names")?;
            let kind = names.require("kind").text("kind")?;
            if kind.is_empty()
                || kind.len() > 63
                || !kind.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
            {
                names.refuse("kind", "a kind is at most 63 letters, digits and `-`");
            }
            Spec::Crd(GroupKind { group: group?.to_string(), kind: kind.to_owned() })
        }
    })
}
