//! Which fields of an object the cluster refuses to update.

use indexmap::IndexMap;

use super::as_stored;
use super::outline::Outline;
use super::rules::drop_gated;
use super::rules::select::{Spot, Starts, amount, remove, select};
use super::stored::respelt;
use crate::model::Digest;
use crate::schema::ObjectType;
use crate::schema::crd::Patterns;
use crate::schema::kubernetes::rules::{Change, Step, Update, updates_of};
use crate::schema::kubernetes::{Struct, Type};
use manifestry_value::diff::{Difference, diff};
use manifestry_value::{Budget, Code, Fault, Node, Path, Place, Unkeyed};

/// One field whose update is refused.
pub(super) struct Refusal {
    pub fault: Fault,
    /// The field that the rule is about. The fault points at the first change within it.
    pub field: String,
    /// Of the field's old and new value, as the server holds them.
    pub digests: [Digest; 2],
}

/// A limit on work ends only the search for more.
pub(super) fn refusals(
    old: &Node,
    new: &Node,
    of: ObjectType,
    (patterns, budget): &mut (Patterns, Budget),
) -> Vec<Refusal> {
    let mut found = Vec::new();
    match of {
        ObjectType::BuiltIn(root) => built_in(old, new, root, budget, &mut found),
        ObjectType::Custom(version) if old.text_at("apiVersion") == new.text_at("apiVersion") => {
            version.apply_rules(new, Some(old), patterns, budget, &mut |fault| {
                let field = fault.path.clone().unwrap_or_default();
                let path = Path::parse(&field).unwrap_or_default();
                let digests = [old, new].map(|object| digest(path.read(object).as_ref()));
                found.push(Refusal { fault, field, digests });
            })
        }
        _ => Ok(()),
    }
    .ok();
    found
}

/// The same for any order of keys.
fn digest(value: Option<&Node>) -> Digest {
    let mut sorted = value.cloned();
    sorted.iter_mut().for_each(|it| it.for_each_mut(&mut sort_keys));
    Digest::of(sorted.as_ref().map(Node::to_json).unwrap_or_default())
}

fn sort_keys(node: &mut Node) {
    node.as_map_mut().into_iter().for_each(|entries| entries.sort_by(|one, _, other, _| one.text.cmp(&other.text)));
}

fn built_in(
    old: &Node,
    new: &Node,
    root: &'static Struct,
    budget: &mut Budget,
    found: &mut Vec<Refusal>,
) -> Result<(), Fault> {
    let rules = Vec::from_iter(updates_of(root.name, root.release.minor));
    // Filling in defaults costs more than a render.
    if !rules.iter().any(|rule| is_rewritten(old, new, &rule.path.steps)) {
        return Ok(());
    }
    let [written, mut applied] = [old, new].map(|object| {
        let mut copy = object.clone();
        comparable(&mut copy, &Type::Struct(root));
        copy
    });
    let old = &as_stored(&written, ObjectType::BuiltIn(root), budget)?;
    keep_defaults(&mut applied, Some(&written), old);
    let new = &as_stored(&applied, ObjectType::BuiltIn(root), budget)?;
    let starts = Starts { object: old, owner: new, scope: old };
    for rule in rules.iter().filter(|rule| rule.conditions.iter().all(|condition| starts.meet(condition))) {
        let mut sides = IndexMap::<String, [Option<Spot>; 2]>::new();
        for (side, object) in [old, new].into_iter().enumerate() {
            select(Spot::Member(object), &rule.path.steps, &Place::Root, &mut |spot, place| {
                sides.entry(place.to_string()).or_default()[side] = Some(spot)
            });
        }
        for (path, [before, after]) in sides {
            let [old, now] = [before, after].map(|spot| Some(compared(spot?.node()?, rule)));
            if let Some(problem) = objection(rule.change, old.as_ref(), now.as_ref()) {
                let fault = after
                    .unwrap_or(Spot::Member(new))
                    .locate(Fault::new(Code::ImmutableField, format!("`{path}` {problem}")));
                let digests = [digest(old.as_ref()), digest(now.as_ref())];
                found.push(Refusal { fault: at_first_change(fault, &path, old.zip(now)), field: path, digests });
            }
        }
    }
    Ok(())
}

/// An object or a part of one, as a tree or as text.
pub(super) trait Fields: Copy {
    fn named(self, name: &str) -> Option<Self>;
    fn is_same(self, other: Self) -> bool;
}

impl Fields for &Node {
    fn named(self, name: &str) -> Option<Self> {
        self.get(name)
    }

    fn is_same(self, other: Self) -> bool {
        self.same_as(other)
    }
}

impl Fields for Outline<'_> {
    fn named(self, name: &str) -> Option<Self> {
        self.field(name)
    }

    fn is_same(self, other: Self) -> bool {
        self == other
    }
}

/// Whether anything at the path may be written otherwise. What is not keeps its defaults too.
pub(super) fn is_rewritten<T: Fields>(old: T, new: T, steps: &[Step]) -> bool {
    let [Step::Fields(names), rest @ ..] = steps else { return !old.is_same(new) };
    names.split('|').any(|name| match (old.named(name), new.named(name)) {
        (Some(old), Some(new)) => is_rewritten(old, new, rest),
        (old, new) => old.or(new).is_some(),
    })
}

/// An apply leaves alone what the server once filled in, even where it would now fill in something else.
fn keep_defaults(new: &mut Node, written: Option<&Node>, stored: &Node) {
    for (key, held) in stored.entries() {
        let before = written.and_then(|written| written.field(key.as_str()));
        if let Some(now) = new.get_mut(key.as_str()).filter(|now| !now.is_null()) {
            keep_defaults(now, before, held);
        } else if before.is_none() {
            new.as_map_mut().map(|entries| entries.insert(key.clone(), held.clone()));
        }
    }
    let before = written.map_or(&[][..], Node::items);
    if !before.is_empty() && before.len() == new.items().len() {
        for ((now, before), held) in new.as_list_mut().into_iter().flatten().zip(before).zip(stored.items()) {
            keep_defaults(now, Some(before), held);
        }
    }
}

/// Without gated fields, and with each quantity as its amount. [`as_stored`] does neither: a policy should see such a
/// field in case the cluster has switched it on, and the server keeps `1Ki` apart from `1024` until it compares them.
fn comparable(node: &mut Node, of: &Type) {
    match of {
        Type::Struct(of) => {
            drop_gated(of.rules().all(), node);
            if of.name == "PodSpec" {
                drop_image_volumes(node);
            }
            for (key, value) in node.as_map_mut().into_iter().flatten() {
                of.field(key.as_str()).into_iter().for_each(|field| comparable(value, &field.of));
            }
        }
        Type::List(of) => node.as_list_mut().into_iter().flatten().for_each(|item| comparable(item, of)),
        Type::Map(of) => node.as_map_mut().into_iter().flatten().for_each(|(_, value)| comparable(value, of)),
        Type::Quantity if !node.is_null() => {
            amount(node).into_iter().for_each(|it| *node = respelt(node, it.to_string()))
        }
        _ => {}
    }
}

/// With their feature off, the server drops them whole, and their mounts too.
fn drop_image_volumes(spec: &mut Node) {
    let mut names = foldhash::HashSet::<String>::default();
    if let Some(volumes) = spec.get_mut("volumes").and_then(Node::as_list_mut) {
        let images = volumes.iter().filter(|volume| volume.field("image").is_some());
        names.extend(images.filter_map(|volume| volume.text_at("name")).map(str::to_owned));
        volumes.retain(|volume| volume.field("image").is_none());
    }
    for list in ["containers", "initContainers"] {
        for container in spec.get_mut(list).and_then(Node::as_list_mut).into_iter().flatten() {
            if let Some(mounts) = container.get_mut("volumeMounts").and_then(Node::as_list_mut) {
                mounts.retain(|mount| mount.text_at("name").is_none_or(|name| !names.contains(name)));
            }
        }
    }
}

/// Without the parts that may change.
fn compared(node: &Node, rule: &Update) -> Node {
    let mut copy = node.clone();
    rule.but.iter().for_each(|path| remove(&mut copy, &path.steps, true));
    copy
}

fn objection(change: Change, old: Option<&Node>, new: Option<&Node>) -> Option<&'static str> {
    let is_same = old.zip(new).map_or(old.is_none() && new.is_none(), |(old, new)| old.same_as(new));
    let size = |side: Option<&Node>| side.and_then(amount);
    let (is_refused, problem) = match change {
        _ if is_same => return None,
        Change::Fixed => (true, "cannot change"),
        Change::OnceSet => (old.is_some(), "cannot change once it is set"),
        // Whoever writes down a value that the server chose changes nothing, but no server chooses `None`.
        Change::Allocated => (new.is_some_and(|new| old.is_some() || new.text() == Some("None")), "cannot change"),
        Change::Grows => (size(new) < size(old), "cannot get smaller"),
        Change::Shrinks => (old.is_some() && (new.is_none() || size(new) > size(old)), "can only get smaller"),
        Change::Gains => (!is_within(old, new), "cannot lose or change what it has"),
        Change::Loses => (!is_within(new, old), "cannot gain anything"),
    };
    is_refused.then_some(problem)
}

fn is_within(part: Option<&Node>, whole: Option<&Node>) -> bool {
    let Some((part, whole)) = part.zip(whole) else { return part.is_none() };
    let sorted = |item: &Node| {
        let mut copy = item.clone();
        sort_keys(&mut copy);
        copy.to_json()
    };
    let items = foldhash::HashSet::from_iter(whole.items().iter().map(sorted));
    part.items().iter().all(|item| items.contains(&sorted(item)))
        && part.entries().all(|(key, value)| whole.get(key.as_str()).is_some_and(|other| value.same_as(other)))
}

fn at_first_change(fault: Fault, path: &str, sides: Option<(Node, Node)>) -> Fault {
    let changes = sides.as_ref().map(|(old, new)| diff(old, new, &Unkeyed)).unwrap_or_default();
    let (Some(first), Ok(start)) = (changes.first(), Path::parse(path)) else { return fault.path(path) };
    let fault = fault.path(Path { steps: [&start.steps[..], &first.path.steps].concat() });
    match first.what {
        Difference::Added(node) | Difference::Changed { to: node, .. } => {
            Fault { secret: node.holds_secret(), ..fault.at(&node.origin) }
        }
        _ => fault,
    }
}
