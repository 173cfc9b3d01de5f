//! A chart's default values, converted once for all of its renders and threads.
//!
//! Templates change maps in place, so each render needs its own. But a chart has a thousand defaults and reads a few
//! hundred, so a map is copied from here only when it is first opened.

use std::sync::Arc;

use smol_str::SmolStr;

use super::collections::size_of_map;
use super::{Key, List, Map, Mark, Marks, Value};
use crate::meter::Cost;
use manifestry_value::{self as tree, Node, Scalar};

pub struct Frozen(Item, Mark);

enum Item {
    Scalar(Scalar),
    List(Box<[Frozen]>),
    Map(Arc<FrozenMap>),
}

struct FrozenMap {
    written: Node,
    /// Sorted by key.
    entries: Box<[(SmolStr, Mark, Frozen)]>,
    /// Of a copy of all that it holds.
    cost: Cost,
    /// In it or in its maps.
    has_nulls: bool,
}

/// A render's map that nothing has looked into yet.
#[derive(Clone)]
pub(super) struct Unopened {
    map: Arc<FrozenMap>,
    drops_nulls: bool,
}

impl Frozen {
    /// Its marks hold in every [`Marks`] that starts [after](Marks::after) these.
    pub fn new(node: &Node, marks: &mut Marks) -> Self {
        let mark = marks.written(node);
        let item = match &node.value {
            tree::Value::Scalar(scalar) => Item::Scalar(scalar.clone()),
            tree::Value::List(items) => Item::List(items.iter().map(|item| Self::new(item, marks)).collect()),
            tree::Value::Map(entries) => {
                let entry = |(key, item): (&tree::Key, _)| (key.text.clone(), marks.key(key), Self::new(item, marks));
                let mut entries = Box::<[_]>::from_iter(entries.iter().map(entry));
                entries.sort_unstable_by(|one, other| one.0.cmp(&other.0));
                let items = || entries.iter().map(|(.., item)| item);
                let (cost, has_nulls) = (cost_of(items(), size_of_map(entries.len())), items().any(Self::has_nulls));
                Item::Map(Arc::new(FrozenMap { written: node.clone(), entries, cost, has_nulls }))
            }
        };
        Self(item, mark)
    }

    /// A value for one render.
    pub fn thaw(&self) -> Value {
        self.to_value(false)
    }

    fn to_value(&self, drops_nulls: bool) -> Value {
        match &self.0 {
            Item::Scalar(scalar) => Value::of_scalar(scalar, self.1),
            Item::List(items) => List::new(items.iter().map(Self::thaw).collect()).written_at(self.1).into(),
            Item::Map(map) => Map::of_unopened(Unopened { map: map.clone(), drops_nulls }).written_at(self.1).into(),
        }
    }

    fn has_nulls(&self) -> bool {
        match &self.0 {
            Item::Scalar(scalar) => scalar.is_null(),
            Item::List(_) => false,
            Item::Map(map) => map.has_nulls,
        }
    }
}

fn cost_of<'a>(items: impl Iterator<Item = &'a Frozen>, memory: usize) -> Cost {
    items.fold(Cost { steps: 0, memory }, |sum, item| {
        let own = match &item.0 {
            Item::Scalar(_) => Cost { steps: 0, memory: 0 },
            Item::List(items) => cost_of(items.iter(), items.len() * size_of::<Value>()),
            Item::Map(map) => map.cost,
        };
        Cost { steps: sum.steps + 1 + own.steps, memory: sum.memory + own.memory }
    })
}

impl Unopened {
    pub fn len(&self) -> usize {
        self.map.entries.len()
    }

    pub fn entries(&self) -> impl Iterator<Item = (Key, Value)> {
        let entries = self.map.entries.iter();
        let entries = entries.map(|(key, mark, item)| (Key::new(key.clone(), *mark), item.to_value(self.drops_nulls)));
        entries.filter(|(_, value)| !(self.drops_nulls && value.is_nil()))
    }

    pub fn copy(&self, drops_nulls: bool) -> (Self, Cost) {
        (Self { map: self.map.clone(), drops_nulls: self.drops_nulls || drops_nulls }, self.map.cost)
    }

    pub fn as_written(&self) -> Option<&Node> {
        (!(self.drops_nulls && self.map.has_nulls)).then_some(&self.map.written)
    }
}
