//! What tells one object from another.

use std::collections::HashSet;
use std::fmt;

use manifestry_value::{MASK, Node, Text};

/// The `apiVersion` and `kind` of the custom kinds that a kustomization's `openapi` says are cluster-wide.
pub type Scopes = HashSet<(Text, Text)>;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Id {
    pub group: Text,
    pub version: Text,
    pub kind: Text,
    pub name: Text,
    /// As it is written.
    pub namespace: Text,
    /// As far as kustomize knows. It takes every other kind for namespaced.
    pub is_cluster_wide: bool,
    pub has_secret_name: bool,
}

/// Kinds to look for. An empty part stands for any.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Gvk {
    pub group: Text,
    pub version: Text,
    pub kind: Text,
}

impl Id {
    /// What cluster-wide objects have for a namespace. A patch's `target` can match it.
    pub const NO_NAMESPACE: &str = "_non_namespaceable_";

    pub fn of(object: &Node) -> Self {
        let text = |node: Option<&Node>| {
            node.and_then(Node::as_scalar).filter(|it| !it.is_null()).map(|it| it.text.clone()).unwrap_or_default()
        };
        let in_metadata = |key: &str| object.get("metadata")?.get(key);
        let (name, namespace) = (in_metadata("name"), in_metadata("namespace"));
        let gvk = Gvk::of(&text(object.get("apiVersion")), text(object.get("kind")));
        Self { has_secret_name: name.is_some_and(Node::holds_secret), ..Self::new(gvk, text(name), text(namespace)) }
    }

    pub fn new(Gvk { group, version, kind }: Gvk, name: Text, namespace: Text) -> Self {
        let is_cluster_wide = is_cluster_wide(&group, &version, &kind);
        Self { group, version, kind, name, namespace, is_cluster_wide, has_secret_name: false }
    }

    pub fn gvk(&self) -> Gvk {
        Gvk { group: self.group.clone(), version: self.version.clone(), kind: self.kind.clone() }
    }

    pub fn api_version(&self) -> String {
        if self.group.is_empty() { self.version.to_string() } else { format!("{}/{}", self.group, self.version) }
    }

    pub fn effective_namespace(&self) -> &str {
        match self.namespace.as_str() {
            _ if self.is_cluster_wide => Self::NO_NAMESPACE,
            "" => "default",
            written => written,
        }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.has_name_of(other) && self.effective_namespace() == other.effective_namespace()
    }

    /// The same but for the namespace.
    pub fn has_name_of(&self, other: &Self) -> bool {
        (&self.name, &self.kind, &self.group, &self.version) == (&other.name, &other.kind, &other.group, &other.version)
    }

    pub fn shown_name(&self) -> &str {
        if self.has_secret_name { MASK } else { &self.name }
    }

    /// As a diagnostic names its object.
    pub fn label(&self) -> String {
        format!("{}/{}", self.kind, self.shown_name())
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.label())?;
        match self.namespace.is_empty() || self.is_cluster_wide {
            true => Ok(()),
            false => write!(f, " in the namespace {}", self.namespace),
        }
    }
}

impl Gvk {
    pub fn of(api_version: &str, kind: Text) -> Self {
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        Self { group: group.into(), version: version.into(), kind }
    }

    pub fn selects(&self, id: &Id) -> bool {
        self.fits(&id.group, &id.version, &id.kind)
    }

    /// Whether it selects all that `other` does.
    pub fn covers(&self, other: &Self) -> bool {
        self.fits(&other.group, &other.version, &other.kind)
    }

    fn fits(&self, group: &str, version: &str, kind: &str) -> bool {
        let fits = |own: &Text, other: &str| own.is_empty() || own == other;
        fits(&self.kind, kind) && fits(&self.group, group) && fits(&self.version, version)
    }
}

/// As in Kubernetes 1.21, which is the release that kustomize knows.
fn is_cluster_wide(group: &str, version: &str, kind: &str) -> bool {
    let kinds: &[&str] = match (group.strip_suffix(".k8s.io"), version) {
        (None, "v1") if group.is_empty() => {
            &["Namespace", "PersistentVolume", "Node", "NodeProxyOptions", "ComponentStatus"]
        }
        (Some("flowcontrol.apiserver"), "v1beta1") => &["FlowSchema", "PriorityLevelConfiguration"],
        (Some(group), "v1" | "v1beta1") => match group {
            "admissionregistration" => &["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"],
            "apiextensions" => &["CustomResourceDefinition"],
            "apiregistration" => &["APIService"],
            "certificates" => &["CertificateSigningRequest"],
            "networking" => &["IngressClass"],
            "node" => &["RuntimeClass"],
            "rbac.authorization" => &["ClusterRole", "ClusterRoleBinding"],
            "scheduling" => &["PriorityClass"],
            "storage" => &["CSIDriver", "CSINode", "StorageClass", "VolumeAttachment"],
            _ => &[],
        },
        _ => &[],
    };
    kinds.contains(&kind)
}
