//! An object as the server would hold it: with its defaults, without what counts as absent, and with each quantity in
//! its one spelling. Policies and comparisons see this copy. The output keeps none of it.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::rules::select::Starts;
use crate::schema::ObjectType;
use crate::schema::kubernetes::rules::{Assignment, Fill, Step};
use crate::schema::kubernetes::{Field, Struct, Type, quantity};
use manifestry_value::go::image::Image;
use manifestry_value::parse;
use manifestry_value::{Budget, Extent, Fault, Key, Node, Origin, Reading, Source, Style};

pub(crate) fn as_stored(object: &Node, of: ObjectType, budget: &mut Budget) -> Result<Node, Fault> {
    match of {
        ObjectType::BuiltIn(root) => {
            let mut copy = object.clone();
            copy.as_map_mut().map(|fields| fields.shift_remove("status"));
            structure(&mut copy, root, object);
            Ok(copy)
        }
        ObjectType::Custom(version) => version.stored(object, budget),
        _ => Ok(object.clone()),
    }
}

fn structure(node: &mut Node, of: &Struct, object: &Node) {
    let (origin, defaults) = (node.origin.clone(), of.notes().defaults());
    if node.is_null() {
        *node = Node::empty_map(&origin);
    }
    let Some(entries) = node.as_map_mut() else { return };
    entries.retain(|key, value| of.field(key.as_str()).is_some_and(|field| !counts_as_absent(value, field, defaults)));
    for field in of.fields().iter().filter(|field| field.implied) {
        entries.entry(Key::new(field.name, &origin)).or_insert_with(|| Node::empty_map(&origin));
    }

    for Assignment { path, fill, conditions } in defaults {
        let starts = Starts { object, owner: node, scope: node };
        let value = match fill {
            Fill::Omitted | Fill::Kept => None,
            _ if !conditions.iter().all(|condition| starts.meet(condition)) => None,
            Fill::Value(text) => Some(constant(text, &origin)),
            Fill::From(other) => starts.first(other).cloned(),
        };
        value.into_iter().for_each(|value| fill_in(node, &path.steps, &value));
    }
    compute(node, of, object);

    for (key, value) in node.as_map_mut().into_iter().flatten() {
        of.field(key.as_str()).into_iter().for_each(|field| typed(value, &field.of, object));
    }
}

fn counts_as_absent(value: &Node, field: &Field, defaults: &[Assignment]) -> bool {
    let is_listed = |wanted: fn(&Fill) -> bool| {
        let names = |it: &Assignment| matches!(it.path.steps[..], [Step::Fields(names)] if names.split('|').any(|name| name == field.name));
        defaults.iter().any(|it| wanted(&it.fill) && names(it))
    };
    match (&field.of, value.read()) {
        (_, Some(Reading::Null)) => true,
        (Type::List(_) | Type::Map(_), None) => value.children().next().is_none(),
        (Type::String | Type::IntOrString, Some(Reading::String(""))) => !is_listed(|fill| matches!(fill, Fill::Kept)),
        _ => {
            (value.as_bool() == Some(false) || value.as_i64() == Some(0))
                && is_listed(|fill| matches!(fill, Fill::Omitted))
        }
    }
}

fn typed(node: &mut Node, of: &Type, object: &Node) {
    match of {
        Type::Struct(of) => structure(node, of, object),
        Type::List(of) => node.as_list_mut().into_iter().flatten().for_each(|item| typed(item, of, object)),
        Type::Map(of) => node.as_map_mut().into_iter().flatten().for_each(|(_, value)| typed(value, of, object)),
        Type::Quantity => {
            let written = match node.read() {
                Some(Reading::Number(number)) => number.to_string(),
                _ => node.text().unwrap_or("0").to_owned(),
            };
            quantity::canonical(&written).into_iter().for_each(|text| *node = respelt(node, text));
        }
        _ => {}
    }
}

pub(super) fn respelt(node: &Node, text: String) -> Node {
    let mut new = Node::string(text, &node.origin);
    if node.holds_secret() {
        new.mark_secret();
    }
    new
}

fn constant(text: &'static str, origin: &Origin) -> Node {
    if !text.starts_with(['{', '[', '"']) {
        return Node::scalar(text, Style::Plain, origin);
    }
    let mut node = parse(&Source::of(text), &mut Extent::default()).unwrap_or_else(|_| Node::null(origin));
    node.for_each_mut(&mut |part| part.origin = origin.clone());
    node
}

/// Where nothing is, and the parent is.
fn fill_in(node: &mut Node, steps: &[Step], value: &Node) {
    let [Step::Fields(names), rest @ ..] = steps else { return };
    for name in names.split('|') {
        match node.get_mut(name) {
            Some(child) if !rest.is_empty() => fill_in(child, rest, value),
            None if rest.is_empty() => set_if_absent(node, name, value.clone()),
            Some(child) if child.is_null() => *child = value.clone(),
            _ => {}
        }
    }
}

fn set_if_absent(map: &mut Node, name: &str, value: Node) {
    slot(map, name, value);
}

fn slot<'a>(map: &'a mut Node, name: &str, value: Node) -> Option<&'a mut Node> {
    let key = Key::new(name, &map.origin);
    let held = map.as_map_mut()?.entry(key).or_insert_with(|| value.clone());
    if held.is_null() {
        *held = value;
    }
    Some(held)
}

/// The defaults that no table could state.
fn compute(node: &mut Node, of: &Struct, object: &Node) -> Option<()> {
    let (origin, is_pod) = (node.origin.clone(), object.text_at("kind") == Some("Pod"));
    let empty = || Node::empty_map(&origin);
    match of.name {
        "Container" | "EphemeralContainer" => {
            let image = node.get("image").cloned().unwrap_or_else(|| Node::string("", &origin));
            let reference = Image::parse(image.text()?);
            // A text that is no valid reference has no tag, not even that one.
            let is_latest = reference.effective_tag() == Some("latest") && reference.has_valid_name();
            set_if_absent(
                node,
                "imagePullPolicy",
                respelt(&image, if is_latest { "Always" } else { "IfNotPresent" }.into()),
            );

            let resources = node.get_mut("resources").filter(|_| is_pod)?;
            for (name, limit) in resources.get("limits")?.clone().entries() {
                // A null request is one of 0.
                slot(resources, "requests", empty())?
                    .as_map_mut()?
                    .entry(name.clone())
                    .or_insert_with(|| limit.clone());
            }
        }
        "PodSpec" if is_pod => {
            let tolerations = slot(node, "tolerations", Node::list(Vec::new(), &origin))?.as_list_mut()?;
            for added in [NOT_READY, UNREACHABLE].map(|text| constant(text, &origin)) {
                let fits = |it: &Node, field| {
                    it.text_at(field).is_none_or(|own| own.is_empty() || Some(own) == added.text_at(field))
                };
                if !tolerations.iter().any(|it| fits(it, "key") && fits(it, "effect")) {
                    tolerations.push(added);
                }
            }
        }
        "Secret" => {
            for (key, value) in node.as_map_mut()?.shift_remove("stringData")?.entries() {
                let encoded = respelt(value, BASE64_STANDARD.encode(value.text().unwrap_or_default()));
                slot(node, "data", empty())?.as_map_mut()?.insert(key.clone(), encoded);
            }
        }
        // The server shows this list even if it is empty, and as null if it is absent.
        "rbac.Role" | "rbac.ClusterRole" => {
            set_if_absent(node, "rules", object.get("rules").cloned().unwrap_or_else(|| Node::null(&origin)))
        }
        "Namespace" => {
            let metadata = node.get_mut("metadata")?;
            let name = metadata.get("name")?.clone();
            slot(metadata, "labels", empty())?
                .as_map_mut()?
                .insert(Key::new("kubernetes.io/metadata.name", &origin), name);
        }
        "batch.Job" if node.get("spec")?.get("manualSelector").and_then(Node::as_bool) != Some(true) => {
            let name = node.get("metadata")?.get("name")?.clone();
            let labels =
                slot(slot(node.get_mut("spec")?.get_mut("template")?, "metadata", empty())?, "labels", empty())?;
            for prefix in ["", "batch.kubernetes.io/"] {
                set_if_absent(labels, &format!("{prefix}job-name"), name.clone());
                set_if_absent(
                    labels,
                    &format!("{prefix}controller-uid"),
                    Node::string("00000000-0000-0000-0000-000000000000", &origin),
                );
            }
        }
        _ => {}
    }
    Some(())
}

const NOT_READY: &str =
    "{key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}";
const UNREACHABLE: &str =
    "{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}";
