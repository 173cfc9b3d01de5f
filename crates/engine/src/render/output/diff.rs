//! How two renders differ, with secrets masked. A secret that changed still shows as a change.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::Hash;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::namespaces::Namespaces;
use super::unified::{self, Hunk};
use crate::model::{ChangedBy, GroupKind, Labels, ObjectId};
use crate::schema::Catalog;
use manifestry_value::diff::{Change, Difference};
use manifestry_value::{MASK, Node, Step, Value};

use crate::render::{Manifests, object};

pub(crate) const CHANGED_MASK: &str = "(secret, changed)";

/// The objects and fields that differ between two renders.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = ManifestsDiff)]
pub struct Diff {
    pub objects: Vec<ObjectChange>,
    /// The same as a unified diff of the YAML, object by object.
    pub text: String,
    /// Where each line of `text` is from. It is not sent, so a diff that was read back has none.
    #[serde(skip)]
    pub hunks: Vec<Hunk>,
    /// The fields that differ only in a namespace, if those were to be left out of the rest. They are not sent either.
    #[serde(skip)]
    pub folded: Vec<ObjectChange>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ObjectChange {
    /// `Kind/name`
    pub object: String,
    #[serde(flatten)]
    pub id: ObjectId,
    pub change: ChangeKind,
    /// Empty for an object that was added or removed.
    pub fields: Vec<FieldChange>,
    /// In a diff over several records, who added or removed it.
    #[serde(default, rename = "changedBy", skip_serializing_if = "Option::is_none")]
    pub changed_by: Option<ChangedBy>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct FieldChange {
    pub path: String,
    pub change: ChangeKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<serde_json::Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<serde_json::Value>,
    /// In a diff over several records, who changed it last.
    #[serde(default, rename = "changedBy", skip_serializing_if = "Option::is_none")]
    pub changed_by: Option<ChangedBy>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Added,
    Removed,
    Changed,
    /// A list has its items in another order.
    Reordered,
}

/// Objects are matched by group, kind, namespace and name, and list items by their keys.
pub fn diff(old: &Manifests, new: &Manifests) -> Diff {
    Diff::of(pair_up(old.objects(), new.objects()), None)
}

/// How an application's own labels differ, each with its key as the path.
pub fn label_changes(old: &Labels, new: &Labels) -> Vec<FieldChange> {
    let change = |key: &String| {
        let [from, to] = [old, new].map(|labels| labels.get(key).map(|value| value.as_str().into()));
        let change = match (&from, &to) {
            _ if from == to => return None,
            (None, _) => ChangeKind::Added,
            (_, None) => ChangeKind::Removed,
            _ => ChangeKind::Changed,
        };
        Some(FieldChange { path: key.clone(), change, from, to, changed_by: None })
    };
    BTreeSet::from_iter(old.keys().chain(new.keys())).into_iter().filter_map(change).collect()
}

/// Each new object with the old one that it stands for, and then each old one that is gone.
pub(crate) fn pair_up<'a>(old: &'a [Node], new: &'a [Node]) -> impl Iterator<Item = Pair<'a>> {
    let mut pairing = Pairing::new(old, new);
    pairing.match_by(identity, identity);
    pairing.finish()
}

type Pair<'a> = (Option<&'a Node>, Option<&'a Node>);

/// The same for the manifests of two applications, each with its name, whose objects are seldom named alike.
///
/// Unless `compares_secrets`, any two secrets count as equal: whoever writes one side could test guesses at the other.
/// With the applications' `namespaces`, what differs only in those or in the objects' own is [folded](Diff::folded).
pub fn diff_across(
    old: (&str, &Manifests),
    new: (&str, &Manifests),
    compares_secrets: bool,
    namespaces: Option<[&str; 2]>,
) -> Diff {
    let shown = |object: &Node| if compares_secrets { object.clone() } else { object.masked() };
    let [before, after] = [old.1, new.1].map(|side| Vec::from_iter(side.objects().iter().map(shown)));
    let named = |object| (identity(object).0, identity(object).2);
    let but_for = |own: &str, object| (identity(object).0, identity(object).2.map(|name| name.replace(own, "*")));
    // Those that are alone of their kind, on their side.
    let alone = |side: &[Node]| {
        let mut counts = HashMap::<_, usize>::new();
        side.iter().for_each(|object| *counts.entry(identity(object).0).or_default() += 1);
        counts
    };
    let counts = [alone(&before), alone(&after)];
    let sole = |side: usize, object| {
        let kind = identity(object).0;
        ((counts[side][&kind] > 1).then_some(side), kind)
    };

    let mut pairing = Pairing::new(&before, &after);
    pairing.match_by(identity, identity);
    pairing.match_by(named, named);
    pairing.match_by(|object| but_for(old.0, object), |object| but_for(new.0, object));
    pairing.match_by(|object| sole(0, object), |object| sole(1, object));
    Diff::of(pairing.finish(), namespaces)
}

/// Which old object each new one stands for.
struct Pairing<'a> {
    gone: Vec<Option<&'a Node>>,
    pairs: Vec<(Option<&'a Node>, &'a Node)>,
}

impl<'a> Pairing<'a> {
    fn new(old: &'a [Node], new: &'a [Node]) -> Self {
        Self { gone: old.iter().map(Some).collect(), pairs: new.iter().map(|object| (None, object)).collect() }
    }

    /// Pairs those that are still single and have equal keys.
    fn match_by<K: Eq + Hash>(&mut self, old_key: impl Fn(&'a Node) -> K, new_key: impl Fn(&'a Node) -> K) {
        let mut single: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, object) in self.gone.iter().enumerate().rev().filter_map(|(index, it)| Some((index, (*it)?))) {
            single.entry(old_key(object)).or_default().push(index);
        }
        for (before, object) in self.pairs.iter_mut().filter(|(before, _)| before.is_none()) {
            *before = single.get_mut(&new_key(object)).and_then(Vec::pop).and_then(|index| self.gone[index].take());
        }
    }

    fn finish(self) -> impl Iterator<Item = Pair<'a>> {
        let gone = self.gone.into_iter().flatten().map(|object| (Some(object), None));
        self.pairs.into_iter().map(|(before, object)| (before, Some(object))).chain(gone)
    }
}

fn identity(object: &Node) -> (GroupKind, Option<&str>, Option<&str>) {
    let text = |field| object.text_at(field).unwrap_or_default();
    let namespace = object::metadata(object, "namespace").and_then(Node::text);
    (GroupKind::new(text("apiVersion"), text("kind")), namespace, object::name(object).and_then(Node::text))
}

impl Diff {
    fn of<'a>(pairs: impl Iterator<Item = Pair<'a>>, namespaces: Option<[&str; 2]>) -> Diff {
        let mut diff = Diff::default();
        for (old, new) in pairs {
            match old.zip(new).zip(namespaces) {
                Some(((old, new), namespaces)) => diff.add_folding(old, new, namespaces),
                None => diff.add(old, new),
            }
        }
        diff
    }

    /// The old object gets the new one's text in each folded field, so that the lines do not differ there either.
    fn add_folding(&mut self, old: &Node, new: &Node, applications: [&str; 2]) {
        let (old, new) = equally_secret(old, new);
        let namespaces = Namespaces::of([&old, &new], applications);
        let mut changes = manifestry_value::diff::diff(&old, &new, &Catalog::default().list_keys(&new));
        changes.retain(|change| namespaces.explain(&change.what));
        let texts = HashMap::<_, _>::from_iter(changes.iter().filter_map(|change| match change.what {
            Difference::Changed { from, to } => Some((std::ptr::from_ref(from), to)),
            _ => None,
        }));
        self.add(
            Some(&with_replacements(&old, &|node| texts.get(&std::ptr::from_ref(node)).copied().cloned())),
            Some(&new),
        );
        if !changes.is_empty() {
            let (id, fields) = (object::id(&new.masked()), changes.iter().map(field_change).collect());
            let change = ChangeKind::Changed;
            self.folded.push(ObjectChange { object: id.to_string(), id, change, fields, changed_by: None });
        }
    }

    fn add(&mut self, old: Option<&Node>, new: Option<&Node>) {
        let (change, fields, old, new) = match (old, new) {
            (Some(old), Some(new)) if old.same_as(new) => return,
            (Some(old), Some(new)) => {
                let (old, new) = equally_secret(old, new);
                let changes = manifestry_value::diff::diff(&old, &new, &Catalog::default().list_keys(&new));
                let fields = changes.iter().map(field_change).collect();
                let (before, after) = replaced_secrets(&changes);
                (
                    ChangeKind::Changed,
                    fields,
                    Some(masked(&old, &before, MASK)),
                    Some(masked(&new, &after, CHANGED_MASK)),
                )
            }
            (Some(old), None) => (ChangeKind::Removed, Vec::new(), Some(old.masked()), None),
            (None, new) => (ChangeKind::Added, Vec::new(), None, new.map(Node::masked)),
        };
        let Some(id) = new.as_ref().or(old.as_ref()).map(object::id) else { return };
        self.hunks.extend(unified::write(&mut self.text, &id, old.as_ref(), new.as_ref()));
        self.objects.push(ObjectChange { object: id.to_string(), id, change, fields, changed_by: None });
    }
}

/// A value that moved into a sensitive set, or out of one, must not show on the other side.
fn equally_secret(old: &Node, new: &Node) -> (Node, Node) {
    let mut secrets = HashSet::new();
    for side in [old, new] {
        side.for_each(&mut |node| {
            secrets.extend(node.as_scalar().filter(|scalar| scalar.secret).map(|scalar| scalar.text.clone()))
        });
    }
    let marked = |side: &Node| {
        let mut side = side.clone();
        if !secrets.is_empty() {
            side.for_each_mut(&mut |node| {
                if let Value::Scalar(scalar) = &mut node.value {
                    scalar.secret |= secrets.contains(&scalar.text);
                }
            });
        }
        side
    };
    (marked(old), marked(new))
}

type Addresses = HashSet<*const Node>;

/// The two sides of each change in which either is secret.
fn replaced_secrets(changes: &[Change<'_>]) -> (Addresses, Addresses) {
    // A secret key or name that changes is a removal and an addition, which look alike once they are masked.
    let removed = HashMap::<_, _>::from_iter(changes.iter().filter_map(|change| match change.what {
        Difference::Removed(from)
            if from.holds_secret() || change.path.steps.last() == Some(&Step::Key(MASK.into())) =>
        {
            Some((change.path.to_string(), std::ptr::from_ref(from)))
        }
        _ => None,
    }));
    let sides = changes.iter().filter_map(|change| match change.what {
        Difference::Changed { from, to } if from.holds_secret() || to.holds_secret() => {
            Some((std::ptr::from_ref(from), std::ptr::from_ref(to)))
        }
        Difference::Added(to) => Some((*removed.get(&change.path.to_string())?, std::ptr::from_ref(to))),
        _ => None,
    });
    sides.unzip()
}

/// Like [`Node::masked`], with `mask` for each of `replaced`.
fn masked(node: &Node, replaced: &Addresses, mask: &str) -> Node {
    let mask = |node: &Node| replaced.contains(&std::ptr::from_ref(node)).then(|| Node::string(mask, &node.origin));
    if replaced.is_empty() { node.masked() } else { with_replacements(node, &mask).masked() }
}

fn with_replacements(node: &Node, replacement: &dyn Fn(&Node) -> Option<Node>) -> Node {
    replacement(node).unwrap_or_else(|| match &node.value {
        Value::Scalar(_) => node.clone(),
        Value::List(items) => {
            Node::list(items.iter().map(|item| with_replacements(item, replacement)).collect(), &node.origin)
        }
        Value::Map(entries) => Node::map(
            entries.iter().map(|(key, value)| (key.clone(), with_replacements(value, replacement))).collect(),
            &node.origin,
        ),
    })
}

pub(crate) fn field_change(change: &Change<'_>) -> FieldChange {
    let shown = |node: &Node| Some(node.masked().to_serde());
    let (kind, from, to) = match change.what {
        Difference::Added(node) => (ChangeKind::Added, None, shown(node)),
        Difference::Removed(node) => (ChangeKind::Removed, shown(node), None),
        Difference::Changed { from, to } if from.holds_secret() || to.holds_secret() => {
            (ChangeKind::Changed, Some(MASK.into()), Some(MASK.into()))
        }
        Difference::Changed { from, to } => (ChangeKind::Changed, shown(from), shown(to)),
        Difference::Reordered => (ChangeKind::Reordered, None, None),
    };
    FieldChange { path: change.path.to_string(), change: kind, from, to, changed_by: None }
}
