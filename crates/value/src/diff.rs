//! The fields in which two trees differ.

use std::collections::HashMap;

use super::{ListKey, ListKeys, MASK, Node, Path, Step, Value};

#[derive(Debug)]
pub struct Change<'a> {
    /// Holds no secret.
    pub path: Path,
    pub what: Difference<'a>,
}

#[derive(Debug)]
pub enum Difference<'a> {
    Added(&'a Node),
    Removed(&'a Node),
    Changed {
        from: &'a Node,
        to: &'a Node,
    },
    /// The list's items are in another order.
    Reordered,
}

/// List items are matched by their keys, else by `name`, else by position between the parts that are equal.
pub fn diff<'a>(old: &'a Node, new: &'a Node, guide: &impl ListKeys) -> Vec<Change<'a>> {
    let mut walk = Walk { path: Path::default(), changes: Vec::new() };
    walk.compare(old, new, guide);
    walk.changes
}

struct Walk<'a> {
    path: Path,
    changes: Vec<Change<'a>>,
}

impl<'a> Walk<'a> {
    fn compare(&mut self, old: &'a Node, new: &'a Node, guide: &impl ListKeys) {
        match (&old.value, &new.value) {
            (Value::Map(before), Value::Map(after)) => {
                let gone = before.keys().filter(|key| !after.contains_key(*key));
                for key in after.keys().chain(gone) {
                    let secret = key.secret || before.get_key_value(key).is_some_and(|(key, _)| key.secret);
                    let step = Step::Key(if secret { MASK.into() } else { key.text.clone() });
                    self.pair(step, before.get(key), after.get(key), &guide.child(key.as_str()));
                }
            }
            (Value::List(before), Value::List(after)) => {
                let by_name = vec![ListKey { name: "name".into(), default: None }];
                let keyed = [guide.keys(), by_name]
                    .into_iter()
                    .find_map(|keys| Some((Index::of(before, &keys)?, Index::of(after, &keys)?)));
                match keyed {
                    Some((old, new)) => self.by_key(&old, &new, guide),
                    None => self.by_position(before, after, guide),
                }
            }
            _ if old.same_as(new) => {}
            _ => self.note(Difference::Changed { from: old, to: new }),
        }
    }

    fn by_key(&mut self, old: &Index<'a>, new: &Index<'a>, guide: &impl ListKeys) {
        let mut kept = Vec::new();
        for (position, identity) in new.identities.iter().enumerate() {
            let before = old.positions.get(identity).copied();
            kept.extend(before);
            let before = before.map(|position| &old.items[position]);
            let step = new.step(position).filter(|_| before.is_none_or(|item| !new.is_named_by_secret(item)));
            self.pair(step.unwrap_or(Step::Index(position)), before, Some(&new.items[position]), &guide.item(position));
        }
        for (position, identity) in old.identities.iter().enumerate() {
            if !new.positions.contains_key(identity) {
                let step = old.step(position).unwrap_or(Step::Index(position));
                self.pair(step, Some(&old.items[position]), None, &guide.item(position));
            }
        }
        if !kept.is_sorted() {
            self.note(Difference::Reordered);
        }
    }

    fn by_position(&mut self, old: &'a [Node], new: &'a [Node], guide: &impl ListKeys) {
        let same = |(old, new): &(&Node, &Node)| old.same_as(new);
        let head = old.iter().zip(new).take_while(same).count();
        let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(same).count();
        let (old, new) = (&old[..old.len() - tail], &new[..new.len() - tail]);
        for index in head..old.len().max(new.len()) {
            self.pair(Step::Index(index), old.get(index), new.get(index), &guide.item(index));
        }
    }

    fn pair(&mut self, step: Step, old: Option<&'a Node>, new: Option<&'a Node>, guide: &impl ListKeys) {
        self.path.steps.push(step);
        match (old, new) {
            (Some(old), Some(new)) => self.compare(old, new, guide),
            (Some(old), None) => self.note(Difference::Removed(old)),
            (None, Some(new)) => self.note(Difference::Added(new)),
            (None, None) => {}
        }
        self.path.steps.pop();
    }

    fn note(&mut self, what: Difference<'a>) {
        self.changes.push(Change { path: self.path.clone(), what });
    }
}

type ItemIdentity = Vec<Option<String>>;

/// A list in which the keys tell every item apart.
struct Index<'a> {
    items: &'a [Node],
    first_key: ListKey,
    identities: Vec<ItemIdentity>,
    positions: HashMap<ItemIdentity, usize>,
    /// How many items have each value of the first key.
    namesakes: HashMap<&'a str, usize>,
}

impl<'a> Index<'a> {
    fn of(items: &'a [Node], keys: &[ListKey]) -> Option<Self> {
        let first_key = keys.first()?.clone();
        let mut namesakes = HashMap::new();
        for item in items {
            *namesakes.entry(item.text_at(&first_key.name)?).or_default() += 1;
        }
        let identity = |item| keys.iter().map(|key| key.of(item).map(str::to_owned)).collect();
        let identities: Vec<ItemIdentity> = items.iter().map(identity).collect();
        let positions: HashMap<_, _> = identities.iter().cloned().zip(0..).collect();
        (positions.len() == items.len()).then_some(Self { items, first_key, identities, positions, namesakes })
    }

    /// A selector for the item, if one names it alone and shows no secret.
    fn step(&self, position: usize) -> Option<Step> {
        let item = &self.items[position];
        let value = item.text_at(&self.first_key.name).filter(|value| self.namesakes[value] == 1)?;
        let step =
            Step::Matching { key: self.first_key.name.clone(), value: value.into(), or_add: false, is_string: false };
        (!self.is_named_by_secret(item)).then_some(step)
    }

    fn is_named_by_secret(&self, item: &Node) -> bool {
        item.get(&self.first_key.name).is_some_and(Node::holds_secret)
    }
}
