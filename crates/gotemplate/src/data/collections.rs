//! Lists, which never change, and maps, which are shared references as in Go.
//!
//! A collection's own mark only says where it was written. Secrecy is on its scalars and keys.

use std::borrow::Borrow;
use std::cell::{Cell, OnceCell, Ref, RefCell};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::{Rc, Weak};

use indexmap::IndexMap;
use indexmap::map::MutableKeys;
use smol_str::SmolStr;

use super::frozen::Unopened;
use super::types::Element;
use super::{Mark, Marks, Text, Type, Value, types};
use crate::Result;
use crate::meter::Meter;
use crate::reuse::GivenTo;
use manifestry_value::Node;

#[derive(Debug, Clone)]
pub struct List {
    items: Rc<Items>,
    pub ty: &'static Type,
    pub mark: Mark,
    /// Go's nil slice: empty, and `null` in JSON.
    pub is_nil: bool,
}

#[derive(Debug)]
struct Items(Vec<Value>);

impl List {
    pub fn new(items: Vec<Value>) -> Self {
        Self::typed(items, &types::LIST)
    }

    pub fn typed(items: Vec<Value>, ty: &'static Type) -> Self {
        Self { items: Rc::new(Items(items)), ty, mark: Mark::NONE, is_nil: false }
    }

    pub fn nil(ty: &'static Type) -> Self {
        Self { is_nil: true, ..Self::typed(Vec::new(), ty) }
    }

    #[must_use]
    pub fn written_at(self, mark: Mark) -> Self {
        Self { mark, ..self }
    }

    pub fn is_shared(&self) -> bool {
        Rc::strong_count(&self.items) > 1
    }
}

impl std::ops::Deref for List {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.items.0
    }
}

#[derive(Debug, Clone)]
pub struct Key {
    pub text: SmolStr,
    pub mark: Mark,
    /// Set once the entry, or a copy of it, is read. Only keys that may get `unused-value` have one.
    watch: Option<Rc<Cell<bool>>>,
}

impl Key {
    pub fn new(text: impl Into<SmolStr>, mark: Mark) -> Self {
        Self { text: text.into(), mark, watch: None }
    }

    pub fn of(text: &Text, marks: &mut Marks) -> Self {
        Self::new(text.to_smol_str(), text.mark(marks))
    }

    pub fn to_text(&self) -> Text {
        Text::new(self.text.clone(), self.mark)
    }

    pub(crate) fn watched(text: &str, watch: Rc<Cell<bool>>) -> Self {
        Self { watch: Some(watch), ..text.into() }
    }

    pub(crate) fn watch(&self) -> Option<&Cell<bool>> {
        self.watch.as_deref()
    }

    fn note_read(&self) {
        if let Some(watch) = &self.watch {
            watch.set(true);
        }
    }
}

impl From<&str> for Key {
    fn from(text: &str) -> Self {
        Self::new(text, Mark::NONE)
    }
}

impl Borrow<str> for Key {
    fn borrow(&self) -> &str {
        &self.text
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Key {}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.as_str().hash(state);
    }
}

/// Sorted by key, the order in which Go ranges over and prints a map. No borrow outlives a method, since a template
/// may change a map while it walks it.
#[derive(Clone)]
pub struct Map {
    entries: Rc<Entries>,
    pub ty: &'static Type,
    pub mark: Mark,
    /// Go's nil map: empty, `null` in JSON, and not to be written to.
    pub is_nil: bool,
}

type Table = IndexMap<Key, Value, foldhash::fast::RandomState>;

#[derive(Default)]
struct Entries {
    /// Filled from `frozen` when it is first needed.
    table: OnceCell<RefCell<Table>>,
    frozen: Option<Unopened>,
    /// Most maps are only looked into, so one is sorted when it is walked.
    is_sorted: Cell<bool>,
    given_to: Cell<GivenTo>,
}

impl Entries {
    fn of(table: Table, is_sorted: bool) -> Rc<Self> {
        let (table, is_sorted) = (RefCell::new(table).into(), is_sorted.into());
        Rc::new(Self { table, frozen: None, is_sorted, given_to: Cell::default() })
    }

    fn table(&self) -> &RefCell<Table> {
        self.table.get_or_init(|| {
            let mut table = Table::default();
            if let Some(frozen) = &self.frozen {
                table.reserve_exact(frozen.len());
                for (key, value) in frozen.entries() {
                    self.given_to.get().hand_down(&value);
                    table.insert(key, value);
                }
            }
            RefCell::new(table)
        })
    }

    fn sorted(&self) -> Ref<'_, Table> {
        if !self.is_sorted.replace(true) && !self.table().borrow().keys().is_sorted_by_key(|key| key.text.as_str()) {
            self.table().borrow_mut().sort_by(|one, _, other, _| one.text.cmp(&other.text));
        }
        self.table().borrow()
    }

    fn take(&self) -> impl Iterator<Item = Value> + use<> {
        self.table.get().map(RefCell::take).into_iter().flat_map(Table::into_values)
    }
}

/// About the memory that a map fills. Its table may be half empty.
pub(super) fn size_of_map(entries: usize) -> usize {
    size_of::<(Key, Value)>() * if entries == 0 { 1 } else { (2 * entries).max(12) }
}

/// A map that may have come to hold itself.
pub struct WeakMap(Weak<Entries>);

impl Default for Map {
    fn default() -> Self {
        Self::new()
    }
}

impl Map {
    pub fn new() -> Self {
        Self::typed(&types::MAP)
    }

    pub fn typed(ty: &'static Type) -> Self {
        Self { entries: Rc::default(), ty, mark: Mark::NONE, is_nil: false }
    }

    pub fn nil(ty: &'static Type) -> Self {
        Self { is_nil: true, ..Self::typed(ty) }
    }

    pub(super) fn of_unopened(frozen: Unopened) -> Self {
        let entries = Rc::new(Entries {
            table: OnceCell::new(),
            frozen: Some(frozen),
            is_sorted: true.into(),
            given_to: Cell::default(),
        });
        Self { entries, ty: &types::MAP, mark: Mark::NONE, is_nil: false }
    }

    fn unopened(&self) -> Option<&Unopened> {
        self.entries.frozen.as_ref().filter(|_| self.entries.table.get().is_none())
    }

    pub(crate) fn is_unopened(&self) -> bool {
        self.unopened().is_some()
    }

    /// A copy of all that it holds, if nothing has opened it. That takes no time, and is paid for as if it did.
    pub fn copy_unopened(&self, drops_nulls: bool, meter: &mut Meter) -> Option<Result<Self>> {
        let (copy, cost) = self.unopened()?.copy(drops_nulls);
        Some(meter.repeat(cost).map(|()| Self { entries: Self::of_unopened(copy).entries, ..*self }))
    }

    /// The node of a chart's defaults that it is known to equal.
    pub fn as_written(&self) -> Option<&Node> {
        self.unopened()?.as_written()
    }

    /// The same map, seen as another type.
    #[must_use]
    pub fn retyped(self, ty: &'static Type) -> Self {
        Self { ty, ..self }
    }

    #[must_use]
    pub fn written_at(self, mark: Mark) -> Self {
        Self { mark, ..self }
    }

    pub fn len(&self) -> usize {
        self.entries.table().borrow().len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn size(&self) -> usize {
        size_of_map(self.len())
    }

    pub fn is_same(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.entries, &other.entries)
    }

    pub fn is_shared(&self) -> bool {
        Rc::strong_count(&self.entries) > 1
    }

    /// Counts as a read of the entry.
    pub fn get(&self, key: &str) -> Option<Value> {
        let entries = self.entries.table().borrow();
        let (key, value) = entries.get_key_value(key)?;
        key.note_read();
        Some(value.clone())
    }

    pub fn key_mark(&self, key: &str) -> Option<Mark> {
        self.entries.table().borrow().get_key_value(key).map(|(key, _)| key.mark)
    }

    /// What it gives for a key that it lacks.
    pub fn zero(&self) -> Value {
        match self.ty.element {
            Element::Text => "".into(),
            Element::Bytes => Value::Bytes("".into()),
            Element::Any | Element::Other => Value::NIL,
        }
    }

    /// For merging and copying, which read nothing.
    pub fn peek(&self, key: &str) -> Option<Value> {
        self.entries.table().borrow().get(key).cloned()
    }

    /// The entries as they are now. Counts as a read of each.
    pub fn entries(&self) -> Vec<(Key, Value)> {
        let entries = self.peek_entries();
        entries.iter().for_each(|(key, _)| key.note_read());
        entries
    }

    /// For merging and copying, which read nothing.
    pub fn peek_entries(&self) -> Vec<(Key, Value)> {
        self.entries.sorted().iter().map(|(key, value)| (key.clone(), value.clone())).collect()
    }

    /// The same without a copy, until `visit` gives nothing. It may not change this map.
    pub(crate) fn peek_each(&self, mut visit: impl FnMut(&Key, &Value) -> Option<()>) -> Option<()> {
        self.entries.sorted().iter().try_for_each(|(key, value)| visit(key, value))
    }

    pub(crate) fn given_to(&self) -> &Cell<GivenTo> {
        &self.entries.given_to
    }

    /// For a map that is being built. One that a template may hold already is changed with `Context::store`.
    pub fn insert(&self, key: impl Into<Key>, value: impl Into<Value>) -> Option<Value> {
        let replaced = self.entries.table().borrow_mut().insert(key.into(), value.into());
        self.entries.is_sorted.update(|is_sorted| is_sorted && replaced.is_some());
        replaced
    }

    pub fn remove(&self, key: &str) -> Option<Value> {
        self.entries.is_sorted.set(false);
        self.entries.table().borrow_mut().swap_remove(key)
    }

    pub fn remove_nulls(&self) {
        self.entries.table().borrow_mut().retain(|_, value| !value.is_nil());
    }

    /// A new map of the same entries.
    #[must_use]
    pub fn shallow_copy(&self) -> Self {
        Self { entries: Entries::of(self.entries.sorted().clone(), true), ..*self }
    }

    /// A new map of the same keys, with its values changed. `change` may not reach the new map.
    pub fn copy_with(&self, change: impl FnMut(&mut Value) -> Result<()>) -> Result<Self> {
        let copy = self.shallow_copy();
        copy.entries.table().borrow_mut().values_mut().try_for_each(change)?;
        Ok(copy)
    }

    /// A flag that is set once the entry is read.
    pub fn watch(&self, key: &str) -> Option<Rc<Cell<bool>>> {
        let mut entries = self.entries.table().borrow_mut();
        let (_, key, _) = entries.get_full_mut2(key)?;
        Some(key.watch.get_or_insert_default().clone())
    }

    pub fn downgrade(&self) -> WeakMap {
        WeakMap(Rc::downgrade(&self.entries))
    }
}

impl<K: Into<Key>, V: Into<Value>> FromIterator<(K, V)> for Map {
    /// Of equal keys the last value wins.
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let entries = entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect();
        Self { entries: Entries::of(entries, false), ty: &types::MAP, mark: Mark::NONE, is_nil: false }
    }
}

impl fmt::Debug for Map {
    /// Not its entries, among which it may be itself.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}", self.ty.name, self.len())
    }
}

impl WeakMap {
    pub fn clear(&self) {
        if let Some(entries) = self.0.upgrade() {
            release(entries.take());
        }
    }
}

/// Drops without recursion: a loop can nest a million lists in each other.
fn release(values: impl Iterator<Item = Value>) {
    let is_last_holder = |value: &Value| match value {
        Value::List(list) => !list.is_shared(),
        Value::Map(map) => !map.is_shared(),
        _ => false,
    };
    let mut waiting: Vec<Value> = values.filter(is_last_holder).collect();
    while let Some(value) = waiting.pop() {
        match value {
            Value::List(mut list) => {
                let items = Rc::get_mut(&mut list.items).map(|items| std::mem::take(&mut items.0));
                waiting.extend(items.into_iter().flatten().filter(is_last_holder));
            }
            Value::Map(map) => waiting.extend(map.entries.take().filter(is_last_holder)),
            _ => {}
        }
    }
}

impl Drop for Items {
    fn drop(&mut self) {
        release(self.0.drain(..));
    }
}

impl Drop for Entries {
    fn drop(&mut self) {
        release(self.take());
    }
}
