//! A whole build, and the steps that wait for its very end.

use super::context::Frame;
use super::gather::{self, Gathered};
use super::kustomization::Kustomization;
use super::objects::{FieldSpec, Resolved, Set, check_identity, generated, read};
use super::tracking::{ORIGIN, TRANSFORMATIONS, Whence};
use super::transform::{self, Sorting};
use super::{Context, Order, bases, dialect, objects, patch, secrecy, text_of};
use crate::tree::{self, GitAddress};
use manifestry_value::{Code, Extent, Fault, Key, Node, Scalar, Style, Value};

const LOCAL_CONFIG: &str = "config.kubernetes.io/local-config";
/// kustomize's tools use these, after `config.kubernetes.io/` or `internal.config.kubernetes.io/`.
const TOOLS_ANNOTATIONS: [&str; 2] = ["path", "index"];
#[rustfmt::skip]
const INTERNAL_ANNOTATIONS: [&str; 16] = [
    "path", "index", "id", "seqindent", "annotations-migration-resource-id", "previousKinds", "previousNames",
    "previousNamespaces", "prefixes", "suffixes", "allowNameChange", "allowKindChange", "refBy", "generatorBehavior",
    "needsHashSuffix", "helm-generated",
];

pub fn build(cx: &mut Context<'_>, folder: &str) -> Result<Vec<Node>, Fault> {
    let (checkout, found) = match GitAddress::parse(folder) {
        Some(address) => bases::fetch(cx, address).map(|(root, found)| (Some(root), Some(found)))?,
        None => (None, cx.reader.find(&tree::join("/", folder))?),
    };
    let folder = match found {
        Some(entry) if entry.is_folder => entry.path,
        Some(file) => {
            return Err(Fault::new(Code::InvalidPath, format!("{} is a file; name its folder", cx.shown(&file.path))));
        }
        None => return Err(Fault::new(Code::NotFound, format!("there is no folder {}", cx.shown(folder)))),
    };
    cx.frames.push(Frame { folder, checkout, entry: None, namespace: None, whence: None });
    let kustomization = Kustomization::read(cx)?;
    let (fields, at) = (kustomization.fields()?, &kustomization.node.origin);
    let wishes = fields.strings("buildMetadata")?;
    let wish = |name: &str| wishes.iter().find(|wish| wish.text() == Some(name));
    cx.frames[0].whence = (!wishes.is_empty()).then(Whence::default);
    kustomization.offer_schema(cx)?;
    let mut gathered = Gathered::default();
    gather::run(cx, &kustomization, &mut gathered).map_err(|fault| match cx.frames.len() {
        1 => fault.or_at(at),
        _ => fault,
    })?;

    let Gathered { mut set, config, vars } = gathered;
    let config = config.unwrap_or_default();
    mark_secrets(&mut set)?;
    transform::add_hashes(cx, &mut set)?;
    transform::follow_renames(cx, &config.references, &mut set)?;
    transform::expand_vars(cx, &vars, &config.var_reference, &mut set)?;
    mark_secrets(&mut set)?;
    for slot in set.slots() {
        let resource = set.get(slot);
        check_identity(&resource.node, resource.id())?;
        if resource.annotation(LOCAL_CONFIG).is_some_and(|value| text_of(value) != "false") {
            set.remove(slot);
        }
    }
    if cx.options.labels_manager || wish("managedByLabel").is_some() {
        let at = wish("managedByLabel").map_or(at, |wish| &wish.origin);
        let label = (Key::new("app.kubernetes.io/managed-by", at), generated("kustomize-v5.8.1".into(), at, false));
        transform::add_pairs(cx, &[label], &[FieldSpec::anywhere("metadata/labels", true)], &mut set)?;
    }
    let usual = Sorting::usual(cx.options.reorder.unwrap_or(Order::Legacy));
    let mut objects = Sorting::read(&fields)?.unwrap_or(usual).apply(set)?;

    let unwanted = [(ORIGIN, "originAnnotations"), (TRANSFORMATIONS, "transformerAnnotations")];
    let is_dropped = |name: &str| is_internal(name) || unwanted.iter().any(|it| it.0 == name && wish(it.1).is_none());
    let mut extent = Extent::default();
    for object in &mut objects {
        let named = |fault, object: &Node| Fault { object: Some(objects::Id::of(object).label()), ..fault };
        extent.include(object)?;
        settle_annotations(object, is_dropped).map_err(|fault| named(fault, object))?;
        check_printable(object, 0).map_err(|fault| named(fault, object))?;
    }
    if !cx.options.keeps_spelling {
        patch::warn_of_scalars(cx, &objects);
    }
    Ok(objects)
}

/// What patches, replacements and vars have put into a Secret is secret too.
fn mark_secrets(set: &mut Set) -> Result<(), Fault> {
    let slots = Vec::from_iter(set.iter().filter(|(_, it)| it.id().kind == "Secret").map(|(slot, _)| slot));
    slots.into_iter().try_for_each(|slot| set.edit(slot, |secret| Ok(secrecy::mark(&mut secret.node))).map(drop))
}

fn is_internal(annotation: &str) -> bool {
    match annotation.split_once('/') {
        Some(("internal.config.kubernetes.io", name)) => INTERNAL_ANNOTATIONS.contains(&name),
        Some(("config.kubernetes.io", name)) => TOOLS_ANNOTATIONS.contains(&name),
        _ => annotation == "config.k8s.io/id",
    }
}

/// kustomize writes every object's annotations anew: each value is its text, and none is no `annotations`.
fn settle_annotations(object: &mut Node, is_dropped: impl Fn(&str) -> bool) -> Result<(), Fault> {
    let Some(annotations) = object.get("metadata").and_then(|metadata| metadata.get("annotations")) else {
        return Ok(());
    };
    let mut settled = manifestry_value::Map::default();
    for (key, value) in annotations.entries().filter(|(key, _)| !is_dropped(&key.text)) {
        if !objects::is_string(&key.text) {
            return Err(dialect::no_string(key));
        }
        let mut value = dialect::as_spelled(value).clone();
        let secret = value.holds_secret();
        value.value = Value::Scalar(Scalar { text: text_of(&value), style: Style::Quoted, secret });
        settled.insert(key.clone(), value);
    }
    let settled = Some(Node::map(settled, &annotations.origin)).filter(|map| map.children().next().is_some());
    if let Some(metadata) = object.get_mut("metadata").and_then(Node::as_map_mut) {
        match settled {
            Some(settled) => metadata["annotations"] = settled,
            None => drop(metadata.shift_remove("annotations")),
        }
    }
    Ok(())
}

/// kustomize prints by way of JSON. Only the keys of the object itself may be any scalar.
fn check_printable(node: &Node, depth: usize) -> Result<(), Fault> {
    let counts = |fault: &&Fault| {
        matches!(fault.code, Code::DuplicateKey | Code::InvalidValue)
            || (fault.code == Code::InvalidDocument && depth > 1)
    };
    if let Some(fault) = node.trail().and_then(|trail| trail.altered.iter().map(|it| &it.fault).find(counts)) {
        return Err(fault.clone());
    }
    match &node.value {
        Value::List(items) => items.iter().try_for_each(|item| check_printable(item, depth + 1)),
        Value::Map(entries) => entries.values().try_for_each(|value| check_printable(value, depth + 1)),
        Value::Scalar(scalar)
            if scalar.text.len() <= 5 && matches!(read(scalar), Resolved::Float(it) if !it.is_finite()) =>
        {
            Err(Fault::new(Code::InvalidValue, "JSON has no infinity and no NaN; quote it").about(node))
        }
        Value::Scalar(_) => Ok(()),
    }
}
