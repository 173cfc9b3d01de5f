//! Where the values of a build's objects were written.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{Cut, Spot, spot};
use crate::render::object;
use crate::render::secrets::SECRET_FIELDS;
use manifestry_value::{Node, Origin, Text};

/// The places of one file that went into a Secret's data.
#[derive(Default)]
pub(super) struct Reached {
    pub origins: BTreeSet<Spot>,
    /// What carried a value there, or was joined with it. Not each of these is a value itself.
    pub steps: BTreeSet<Spot>,
    /// For what went into objects' names and namespaces too, those texts.
    names: HashMap<Spot, Vec<Text>>,
}

impl Reached {
    /// By the paths of the revision. What a value overrode counts too.
    pub fn in_secrets<'c>(objects: &[Node], cut: &'c Cut) -> HashMap<&'c str, Reached> {
        let (objects, mut all) = (object::unlisted(objects), HashMap::<_, Reached>::new());
        let secrets = objects.iter().filter(|it| object::is_secret(it));
        for data in secrets.flat_map(|it| SECRET_FIELDS.into_iter().filter_map(move |field| it.get(field))) {
            each_value(data, &mut |value| {
                if let Some(path) = path_of(&value.origin, cut) {
                    all.entry(path).or_default().origins.insert(spot(&value.origin));
                }
                for (step, path) in steps(value).filter_map(|step| Some((step, path_of(step, cut)?))) {
                    all.entry(path).or_default().steps.insert(spot(step));
                }
            });
        }
        for name in objects.iter().flat_map(|it| [object::name(it), object::metadata(it, "namespace")]).flatten() {
            for origin in steps(name).chain([&name.origin]) {
                if let Some(reached) = path_of(origin, cut).and_then(|path| all.get_mut(path)) {
                    reached.names.entry(spot(origin)).or_default().extend(name.text().map(Text::from));
                }
            }
        }
        all
    }

    pub fn is_empty(&self) -> bool {
        self.origins.is_empty() && self.steps.is_empty()
    }

    /// Kubernetes shows names to everyone, so a value that stands in one is no secret.
    pub fn is_a_name(&self, spot: Spot, text: &str) -> bool {
        self.names.get(&spot).is_some_and(|names| names.iter().any(|name| name.contains(text)))
    }
}

/// Those of the `wanted` places, each with its file, from which an object has a value that is not secret.
pub(super) fn in_the_open<'c>(objects: &[Node], cut: &'c Cut, wanted: &HashSet<Spot>) -> HashSet<(&'c str, Spot)> {
    let mut open = HashSet::new();
    for object in objects.iter().filter(|it| !wanted.is_empty() && !object::is_secret(it)) {
        each_value(object, &mut |value| {
            if wanted.contains(&spot(&value.origin)) && !value.holds_secret() {
                open.extend(path_of(&value.origin, cut).map(|path| (path, spot(&value.origin))));
            }
        });
    }
    open
}

/// Visits each scalar that says something, and those that it or anything around it overrode.
fn each_value(tree: &Node, visit: &mut dyn FnMut(&Node)) {
    tree.for_each(&mut |node| {
        if node.text().is_some_and(|text| !text.is_empty()) {
            visit(node);
        }
        node.trail().into_iter().flat_map(|trail| &trail.overrode).for_each(|old| each_value(old, visit));
    });
}

fn steps(value: &Node) -> impl Iterator<Item = &Origin> {
    value.trail().into_iter().flat_map(|trail| &trail.via)
}

fn path_of<'c>(origin: &Origin, cut: &'c Cut) -> Option<&'c str> {
    cut.paths.get(&**origin.source.file()?).map(String::as_str)
}
