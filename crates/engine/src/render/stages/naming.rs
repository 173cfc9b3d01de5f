//! The stage that gives objects their names and namespaces, and under OAM, their labels.

use crate::schema::Catalog;
use manifestry_value::{Key, Node};

use super::charts::lifecycle;
use super::run::{App, Expanded};
use crate::render::object;

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

pub(crate) fn apply(expanded: &mut Expanded<'_>, app: App<'_>, catalog: &Catalog) {
    let Expanded { instance, component, objects, traits, from_crds } = expanded;
    let namespace = app.spec.target_namespace.clone().or_else(|| app.spec.is_oam.then(|| own_namespace(app)));
    let namespace = namespace.or_else(|| from_crds.map(|_| lifecycle::unwritten_namespace(app)));
    let first_trait = objects.len() - *traits;
    for (index, object) in objects.iter_mut().enumerate() {
        let is_trait = index >= first_trait;
        if let Some(kind) = object.get("kind").filter(|_| is_trait) {
            let name = format!("{}-{}", instance.name(), kind.text().unwrap_or_default().to_lowercase());
            name_if_unnamed(object, Node::string(name, &instance.name.origin).via(&kind.origin));
        }
        if let Some(namespace) = &namespace
            && object::metadata(object, "namespace").is_none()
            && catalog.is_namespaced(object)
        {
            set(object, &["metadata", "namespace"], namespace.clone());
        }
        if app.spec.is_oam {
            inherit(object, app);
            let (name, used_at) = (&component.key.name, &instance.component.origin);
            let role = if is_trait { "TRAIT" } else { "WORKLOAD" };
            let labels = [
                ("app.oam.dev/name", Node::string(app.document.key.name.as_str(), &written(app, "name").origin)),
                ("app.oam.dev/component", Node::string(name.as_str(), used_at)),
                ("app.oam.dev/revision", Node::string(format!("{name}-v{}", component.revision()), used_at)),
                ("app.oam.dev/resourceType", Node::string(role, if is_trait { &object.origin } else { used_at })),
            ];
            for (key, value) in labels {
                set(object, &["metadata", "labels", key], value);
            }
        }
    }
}

pub(crate) fn name_if_unnamed(object: &mut Node, name: Node) {
    if object::name(object).is_none() {
        set(object, &["metadata", "name"], name);
    }
}

/// A field of the application's `metadata`, or else its name.
fn written<'a>(app: App<'a>, field: &str) -> &'a Node {
    let root = &app.document.root;
    object::metadata(root, field).or_else(|| object::metadata(root, "name")).unwrap_or(root)
}

pub(super) fn own_namespace(app: App<'_>) -> Node {
    let namespace = app.document.key.namespace.as_ref().map_or("default", |name| name.as_str());
    Node::string(namespace, &written(app, "namespace").origin)
}

fn inherit(object: &mut Node, app: App<'_>) {
    for section in ["labels", "annotations"] {
        for (key, value) in object::metadata(&app.document.root, section).into_iter().flat_map(Node::entries) {
            if key.as_str() != LAST_APPLIED
                && object::metadata(object, section).and_then(|own| own.get(key.as_str())).is_none()
            {
                set(object, &["metadata", section, key.as_str()], value.clone());
            }
        }
    }
}

/// Something other than a map on the way is left for the checks to report.
pub(super) fn set(node: &mut Node, keys: &[&str], value: Node) {
    let Some((first, rest)) = keys.split_first() else { return node.override_with(value) };
    if node.is_null() {
        *node = Node::empty_map(&node.origin);
    }
    let Some(entries) = node.as_map_mut() else { return };
    match entries.get_mut(*first) {
        Some(child) => set(child, rest, value),
        None if rest.is_empty() => drop(entries.insert(Key::new(*first, &value.origin), value)),
        None => {
            set(entries.entry(Key::new(*first, &value.origin)).or_insert(Node::empty_map(&value.origin)), rest, value)
        }
    }
}
