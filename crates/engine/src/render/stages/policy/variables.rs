//! What a policy's expressions see of a request.

use super::matching::{NAME_LABEL, Request};
use crate::model::{Document, DocumentKey, Name, Spec};
use manifestry_cel::Datum;
use manifestry_value::{Key, Node, Path, Step};

/// `object`, `oldObject`, `request`, `params`, `namespaceObject` and `authorizer`, with no parameters yet.
pub(super) fn of(request: &Request<'_>, stored: &mut Node, application: &DocumentKey) -> Vec<Option<Datum>> {
    let origin = stored.origin.clone();
    if let Some(metadata) = stored.get_mut("metadata").and_then(Node::as_map_mut) {
        match request.namespace {
            Some(own) if metadata.get("namespace").and_then(Node::text) != Some(own) => {
                metadata.insert(Key::new("namespace", &origin), Node::string(own, &origin));
            }
            None => drop(metadata.shift_remove("namespace")),
            Some(_) => {}
        }
    }
    // These come from the object, so that they are as secret as they are there.
    let own = |field| stored.get("metadata").and_then(|metadata| metadata.field(field)).map(Datum::typed);
    let (text, [group, version]) = (|text: &str| Datum::string(text), [request.group, request.version]);
    let kind = Datum::record([
        ("group", text(group)),
        ("version", text(version)),
        ("kind", stored.get("kind").map_or(Datum::NULL, Datum::typed)),
    ]);
    let resource =
        Datum::record([("group", text(group)), ("version", text(version)), ("resource", text(&request.resource))]);

    let team = format!("manifestry:{}", application.namespace.as_ref().map_or("", Name::as_str));
    let groups = Datum::items(vec![text(&team), text("system:authenticated")], false);
    let user = Datum::record([("username", text(&format!("{team}:{}", application.name))), ("groups", groups)]);
    let fields = [
        ("kind", Some(kind.clone())),
        ("requestKind", Some(kind)),
        ("resource", Some(resource.clone())),
        ("requestResource", Some(resource)),
        ("name", own("name")),
        // The request for a Namespace is made within it.
        ("namespace", own(if (group, request.kind) == ("", "Namespace") { "name" } else { "namespace" })),
        ("operation", Some(text("CREATE"))),
        ("userInfo", Some(user)),
        ("dryRun", Some(false.into())),
        ("options", Some(Datum::record([("apiVersion", text("meta.k8s.io/v1")), ("kind", text("CreateOptions"))]))),
    ];
    let asked = Datum::fields(fields.into_iter().filter_map(|(name, value)| Some((name.into(), false, value?))));
    let namespace = own("namespace").map_or(Datum::NULL, |name| {
        let metadata = Datum::record([("name", name.clone()), ("labels", Datum::record([(NAME_LABEL, name)]))]);
        let spec = Datum::record([("finalizers", Datum::items(vec![text("kubernetes")], false))]);
        Datum::record([("metadata", metadata), ("spec", spec), ("status", Datum::record([("phase", text("Active"))]))])
    });
    [Datum::placed(stored), Datum::NULL, asked, Datum::NULL, namespace, Datum::NULL].map(Some).into()
}

/// The node of `object` that has this number in the variable of that name, and its path.
pub(super) fn node_at(object: &Node, place: u32) -> Option<(&Node, Path)> {
    fn find<'a>(node: &'a Node, left: &mut u32, steps: &mut Vec<Step>) -> Option<&'a Node> {
        *left -= 1;
        if *left == 0 {
            return Some(node);
        }
        let items = node.items().iter().enumerate().map(|(index, item)| (Step::Index(index), item));
        for (step, child) in items.chain(node.entries().map(|(key, it)| (Step::Key(key.shown().into()), it))) {
            steps.push(step);
            if let Some(found) = find(child, left, steps) {
                return Some(found);
            }
            steps.pop();
        }
        None
    }
    let (mut left, mut steps) = (Some(place).filter(|place| *place > 0)?, Vec::new());
    Some((find(object, &mut left, &mut steps)?, Path { steps }))
}

pub(super) const PARAMS: usize = 3;

/// A ConfigMap, whose values are strings however they are written.
pub(super) fn params(document: &Document) -> Datum {
    let texts = |map: Option<&Node>| {
        let entries = map.into_iter().flat_map(Node::entries);
        let text =
            |it: &Node| if it.as_scalar().is_some() { it.text().unwrap_or_default().to_owned() } else { it.to_json() };
        Some(Datum::fields(entries.map(|(key, it)| (key.text.clone(), false, Datum::string(text(it))))))
            .filter(|it| it.count() > Some(0))
    };
    let present = |fields: [(&str, Option<Datum>); 4]| {
        Datum::fields(fields.into_iter().filter_map(|(name, it)| Some((name.into(), false, it?))))
    };
    let written = |name| document.root.get("metadata")?.get(name);
    let metadata = present([
        ("name", Some(Datum::string(document.key.name.as_str()))),
        ("namespace", document.key.namespace.as_ref().map(|it| Datum::string(it.as_str()))),
        ("labels", texts(written("labels"))),
        ("annotations", texts(written("annotations"))),
    ]);
    let data = if let Spec::ConfigMap { data } = &document.spec { texts(Some(data)) } else { None };
    present([
        ("apiVersion", Some(Datum::string("v1"))),
        ("kind", Some(Datum::string("ConfigMap"))),
        ("metadata", Some(metadata)),
        ("data", data),
    ])
}
