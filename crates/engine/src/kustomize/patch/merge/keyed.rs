//! Lists whose items are merged.
//!
//! First each identity, the patch's before the object's, gives one merged item. Then the object's own items are laid
//! over that result, each in the place of its like. The second step decides the order of ports, and is why kustomize
//! loses an item that gives only one of two keys, or ignores `$patch: replace` in one.

use foldhash::HashSet;
use indexmap::{IndexMap, IndexSet};
use manifestry_value::{Code, Fault, Node, Place, Text};

use super::schema::Shape;
use super::{DIRECTIVE, Directive, Layer, Merged, Merger, directive, without_directive};
use crate::kustomize::objects::with_changes;
use crate::kustomize::patch::values::raw_text;

/// A value for each key. An empty one says nothing.
type Identity = Vec<Text>;

#[derive(Clone)]
struct Item {
    node: Node,
    /// The text of each key that it has.
    keys: Vec<Option<Text>>,
    /// Which of the patch's items went into it.
    given: Option<usize>,
}

impl Item {
    fn new(node: &Node, keys: &[&str], given: Option<usize>) -> Self {
        let keys = keys.iter().map(|key| node.get(key).map(|value| raw_text(value).into())).collect();
        Self { node: node.clone(), keys, given }
    }

    /// Whether it has all that `identity` says.
    fn answers_to(&self, identity: &[Text]) -> bool {
        let says_nothing = identity.iter().all(|part| part.is_empty());
        self.keys.iter().zip(identity).all(|(own, part)| part.is_empty() && !says_nothing || own.as_ref() == Some(part))
    }

    /// The same, and it must have each key, also one of which `identity` says nothing.
    fn is_like(&self, identity: &[Text]) -> bool {
        let fits = |own: &Text, part: &Text| part.is_empty() || own == part;
        self.keys.iter().zip(identity).all(|(own, part)| own.as_ref().is_some_and(|own| fits(own, part)))
    }
}

/// Null or `{}`.
pub fn is_blank(item: &Node) -> bool {
    item.is_null() || item.as_map().is_some_and(|entries| entries.is_empty())
}

impl<'m> Merger<'m, '_> {
    pub(super) fn by_keys(
        &mut self,
        old: &Node,
        layer: Layer<'_>,
        keys: &[&str],
        shape: Option<Shape<'m>>,
        at: &Place<'_>,
    ) -> Result<Merged, Fault> {
        if matches!(layer, Layer::Nothing) && are_distinct(old.items(), keys[0]) {
            let merged = with_changes(old, |_, item| match self.value(item, layer, shape, at)? {
                Merged::Changed(new) => Ok(Some(new)),
                _ => Ok(None),
            })?;
            return Ok(merged.map_or(Merged::Same, Merged::Changed));
        }
        if let Some(item) = old.items().iter().find(|item| !item.is_null() && item.as_map().is_none()) {
            let message = format!("this list is merged by `{}`, so an item cannot be {}", keys[0], item.type_name());
            return Err(Fault::new(Code::TypeMismatch, message).about(item).path(at));
        }
        let patch = if let Layer::Patch(patch) = layer { patch.items() } else { &[] };
        let all = || patch.iter().chain(old.items());
        self.cx.budget.spend(all().count().saturating_pow(2) / 16 + 1)?;
        let (identities, keys) = identities_in_use(identities(all(), keys), keys);
        let mut own = Vec::from_iter(old.items().iter().map(|node| Item::new(node, &keys, None)));
        let mut given = Vec::from_iter(patch.iter().map(|node| Item::new(node, &keys, None)));
        let mut has_arrived = vec![false; patch.len()];
        let mut result = Vec::new();
        for identity in identities {
            let find = |items: &[Item]| items.iter().position(|item| item.answers_to(&identity));
            let (base, from) = (find(&own), find(&given));
            let (node, here) = (from.map(|index| given[index].node.clone()), at.index(base.or(from).unwrap_or(0)));
            let merged = match (base, &node) {
                (Some(base), Some(node)) => {
                    self.value(&own[base].node, Layer::Patch(node), shape, &here)?.or_same(&own[base].node)
                }
                (Some(base), None) => {
                    let layer = if matches!(layer, Layer::Itself) { layer } else { Layer::Nothing };
                    self.value(&own[base].node, layer, shape, &here)?.or_same(&own[base].node)
                }
                (None, Some(node)) => self.added(node, shape, &here)?,
                (None, None) => None,
            };
            let said = node.as_ref().and_then(|node| directive(node).ok());
            if let (Some(from), Some(_)) = (from, said) {
                given[from].node = without_directive(&given[from].node);
            }
            if let (Some(base), Layer::Itself) = (base, layer) {
                own[base].node = without_directive(&own[base].node);
            }
            let Some(node) = merged.filter(|node| !is_blank(node)) else {
                own.retain(|item| !is_blank(&item.node) && !item.is_like(&identity));
                from.into_iter().for_each(|from| has_arrived[from] = true);
                continue;
            };
            let item = Item::new(&node, &keys, from);
            if let Some(base) = base.filter(|_| said != Some(Directive::Replace)) {
                own[base] = item.clone();
            }
            put(&mut result, item, &identity);
        }
        for item in own {
            lay_over(&mut result, item);
            // An item that lacks its first key is repeated by each merge.
            self.cx.budget.spend(result.len() / 16)?;
        }
        result.iter().filter_map(|item| item.given).for_each(|from| has_arrived[from] = true);
        let mut merged = old.clone();
        merged.value = Node::list(result.into_iter().map(|item| item.node).collect(), &old.origin).value;
        for (item, _) in patch.iter().zip(has_arrived).filter(|(_, has_arrived)| !has_arrived) {
            self.warn_of_lost_item(item, &merged, &keys, at);
        }
        Ok(Merged::Changed(merged))
    }

    /// A list of scalars gets each value once.
    pub(super) fn union(&mut self, old: &Node, layer: Layer<'_>, at: &Place<'_>) -> Result<Merged, Fault> {
        let patch = if let Layer::Patch(patch) = layer { patch.items() } else { &[] };
        self.cx.budget.spend((patch.len() + old.items().len()) / 4)?;
        let is_directive = |item: &Node| item.children().count() == 1 && item.get(DIRECTIVE).is_some();
        let mut values = IndexMap::new();
        for item in patch.iter().chain(old.items()).filter(|item| !is_blank(item) && !is_directive(item)) {
            let Some(text) = item.text() else {
                let message =
                    format!("this list is merged as a set of scalars, so an item cannot be {}", item.type_name());
                return Err(Fault::new(Code::TypeMismatch, message).about(item).path(at));
            };
            values.insert(text, item);
        }
        if patch.is_empty() && values.len() == old.items().len() {
            return Ok(Merged::Same);
        }
        let mut merged = old.clone();
        merged.value = Node::list(values.into_values().cloned().collect(), &old.origin).value;
        Ok(Merged::Changed(merged))
    }
}

/// If so, a list that the patch does not name keeps its items and their order.
fn are_distinct(items: &[Node], key: &str) -> bool {
    let mut seen = HashSet::default();
    items
        .iter()
        .all(|item| item.text_at(key).is_some_and(|name| !name.is_empty() && (items.len() == 1 || seen.insert(name))))
}

/// A key that no item gives does not count, as `protocol` often does not.
fn identities_in_use<'k>(mut identities: Vec<Identity>, keys: &[&'k str]) -> (Vec<Identity>, Vec<&'k str>) {
    let mut keys = keys.to_vec();
    for at in (0..keys.len()).rev() {
        let is_given = |at: usize| identities.iter().any(|identity| !identity[at].is_empty());
        if !is_given(at) && (0..keys.len()).any(is_given) {
            keys.remove(at);
            identities.iter_mut().for_each(|identity| drop(identity.remove(at)));
        }
    }
    (identities, keys)
}

/// In the order of their first items. One that lacks a part takes it from another that it agrees with.
fn identities<'n>(items: impl Iterator<Item = &'n Node>, keys: &[&str]) -> Vec<Identity> {
    let identity =
        |item: &Node| Identity::from_iter(keys.iter().map(|key| item.text_at(key).unwrap_or_default().into()));
    let mut all = Vec::from_iter(items.map(identity).collect::<IndexSet<_>>());
    if keys.len() == 1 || !all.iter().flatten().any(|part| part.is_empty()) {
        return all;
    }
    for one in 0..all.len() {
        let first = all[one].clone();
        for other in 0..all.len() {
            let pairs = || first.iter().zip(&all[other]);
            if pairs().any(|(a, b)| a == b) && pairs().all(|(a, b)| a == b || a.is_empty() || b.is_empty()) {
                all[one] = pairs().map(|(a, b)| a.max(b).clone()).collect();
                all[other] = all[one].clone();
            }
        }
    }
    all
}

/// Takes the place of its likes, or else the last.
fn put(result: &mut Vec<Item>, item: Item, identity: &[Text]) {
    let likes = result.iter_mut().filter(|other| other.is_like(identity));
    if likes.fold(true, |_, other| {
        *other = item.clone();
        false
    }) {
        result.push(item);
    }
}

fn lay_over(result: &mut Vec<Item>, item: Item) {
    // The parts that it has move up, into the places of those that it lacks.
    let identity = Identity::from_iter(item.keys.iter().flatten().cloned());
    if identity.is_empty() {
        *result = Vec::from_iter(Some(item).filter(|item| !item.node.is_null()));
    } else if item.keys.len() == 1 {
        put(result, item, &identity);
    } else {
        result.extend(std::iter::repeat_n(item.clone(), item.keys.len() - identity.len()));
        result.retain(|other| !other.is_like(&identity));
        result.push(item);
    }
}
