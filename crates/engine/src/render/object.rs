//! What every stage needs to know about a rendered object, however incomplete it is.

use crate::model::{Digest, ObjectId, Target};
use crate::schema::Catalog;
use crate::schema::kubernetes::group_of;
use manifestry_value::{Key, MASK, Node, Text};

/// Which object in a cluster this is: its group, kind, namespace and name. It may hold a secret, and is never shown.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Identity([Text; 4]);

impl Identity {
    /// An object that names no namespace is in `namespace`.
    pub(crate) fn of(object: &Node, namespace: &str, catalog: &Catalog) -> Self {
        let own = metadata(object, "namespace").and_then(Node::text);
        let namespace = catalog.is_namespaced(object).then(|| own.unwrap_or(namespace));
        let (group, name) = (object.text_at("apiVersion").map(group_of), name(object).and_then(Node::text));
        Self([group, object.text_at("kind"), namespace, name].map(|part| part.unwrap_or_default().into()))
    }

    pub(super) fn digest(&self) -> Digest {
        Digest::of(self.0.join("\n"))
    }
}

/// kubectl and Flux create the `items` of whatever has them. An item that has no type takes its list's.
pub(super) fn listed(list: &Node) -> impl Iterator<Item = Node> {
    let [api_version, kind] = ["apiVersion", "kind"].map(|field| list.text_at(field).unwrap_or_default());
    let typed = move |item: &Node| {
        let mut object = item.clone();
        for (field, text) in [("apiVersion", api_version), ("kind", kind.strip_suffix("List").unwrap_or(kind))] {
            if let Some(fields) = object.as_map_mut().filter(|_| item.text_at(field).is_none_or(str::is_empty)) {
                fields.insert(Key::new(field, &item.origin), Node::string(text, &item.origin));
            }
        }
        object
    };
    list.get("items").into_iter().flat_map(Node::items).filter(|it| it.get("metadata").is_some()).map(typed)
}

/// With each `List` replaced by its items.
pub(crate) fn unlisted(objects: &[Node]) -> Vec<Node> {
    let items = |object: &Node| match &Vec::from_iter(listed(object))[..] {
        [] if object.text_at("kind") == Some("List") => Vec::new(),
        [] => vec![object.clone()],
        items => unlisted(items),
    };
    objects.iter().flat_map(items).collect()
}

pub(super) fn is(object: &Node, api_version: &str, kind: &str) -> bool {
    object.text_at("kind") == Some(kind) && object.text_at("apiVersion") == Some(api_version)
}

pub(crate) fn is_secret(object: &Node) -> bool {
    is(object, "v1", "Secret")
}

pub(crate) fn is_crd(object: &Node) -> bool {
    is(object, "apiextensions.k8s.io/v1", "CustomResourceDefinition")
}

/// A field of `metadata`, unless it is null or empty.
pub(crate) fn metadata<'a>(object: &'a Node, field: &str) -> Option<&'a Node> {
    object.get("metadata")?.field(field).filter(|node| node.text() != Some(""))
}

/// Its `name`, or else its `generateName`.
pub(crate) fn name(object: &Node) -> Option<&Node> {
    metadata(object, "name").or_else(|| metadata(object, "generateName"))
}

/// With the mask for any part that is secret.
pub(crate) fn id(object: &Node) -> ObjectId {
    let shown = |node: &Node| {
        let text = if node.holds_secret() { MASK } else { node.text().unwrap_or_default() };
        text[..text.floor_char_boundary(300)].to_owned()
    };
    ObjectId {
        api_version: object.get("apiVersion").map(shown).unwrap_or_default(),
        kind: object.get("kind").map(shown).unwrap_or_default(),
        namespace: metadata(object, "namespace").map(shown),
        name: name(object).map(shown).unwrap_or_default(),
    }
}

/// `Deployment/web`
pub(crate) fn label(object: &Node) -> String {
    id(object).to_string()
}

pub(super) fn is_target(object: &Node, target: &Target) -> bool {
    let is_named = |wanted: &str| name(object).and_then(Node::text).unwrap_or_default() == wanted;
    target.kind.as_deref().is_none_or(|kind| object.text_at("kind") == Some(kind))
        && target.name.as_deref().is_none_or(is_named)
}

/// The images of every pod template in it, wherever that is, but for secret ones.
pub fn images_in(object: &Node) -> Vec<String> {
    let mut images = indexmap::IndexSet::new();
    object.for_each(&mut |node| {
        let items = |list| node.get(list).into_iter().flat_map(Node::items);
        let containers = ["initContainers", "containers", "ephemeralContainers"].into_iter().flat_map(items);
        let volumes = items("volumes").filter_map(|volume| volume.get("image")?.get("reference"));
        let named = containers.filter_map(|container| container.get("image")).chain(volumes);
        images.extend(named.filter(|image| !image.holds_secret()).filter_map(Node::text));
    });
    images.into_iter().map(String::from).collect()
}

/// A built-in kind by its plural or kubectl's short name, and any other as it is.
pub fn kind_called(name: &str) -> &str {
    const SHORT: [(&str, &str); 16] = [
        ("cj", "CronJob"),
        ("cm", "ConfigMap"),
        ("crd", "CustomResourceDefinition"),
        ("deploy", "Deployment"),
        ("ds", "DaemonSet"),
        ("hpa", "HorizontalPodAutoscaler"),
        ("ing", "Ingress"),
        ("netpol", "NetworkPolicy"),
        ("ns", "Namespace"),
        ("pdb", "PodDisruptionBudget"),
        ("po", "Pod"),
        ("pvc", "PersistentVolumeClaim"),
        ("rs", "ReplicaSet"),
        ("sa", "ServiceAccount"),
        ("sts", "StatefulSet"),
        ("svc", "Service"),
    ];
    let plurals = crate::schema::kubernetes::Kind::all().iter().map(|kind| (kind.resource, kind.name));
    SHORT.into_iter().chain(plurals).find(|(other, _)| other.eq_ignore_ascii_case(name)).map_or(name, |(_, kind)| kind)
}
