//! Types each `enum` entry and `const` as a value in its place would be.
//!
//! That type is often written elsewhere: beside the `oneOf` or `if` that holds the constant, or behind a `$ref`.

use std::cell::OnceCell;
use std::collections::HashMap;

use serde_json::Value as Json;

use crate::schema::convert::normalize;
use manifestry_value::{Findings, Node, Place};

use super::settle::targets;
use super::{Id, Part};

/// How many of the subschemas for one place are searched, nearest first, so that the cost stays linear.
const MOST_SEARCHED: usize = 32;

pub(super) struct Constants<'a> {
    parts: &'a [Part],
    /// Nothing for a subschema that is used in several places.
    holders: HashMap<Id, Option<(Id, Link<'a>)>>,
    around: Vec<OnceCell<Vec<Id>>>,
}

/// The way from one value to another.
#[derive(Clone, Copy)]
enum Link<'a> {
    Same,
    Key(&'a str),
    Item(usize),
}

impl<'a> Constants<'a> {
    /// `references` says where each part's `$ref` leads.
    pub fn new(parts: &'a [Part], references: &HashMap<Id, Id>) -> Self {
        let mut holders: HashMap<_, _> = references.values().map(|target| (*target, None)).collect();
        for (holder, part) in parts.iter().enumerate() {
            let same = part.in_place().map(|id| (id, Link::Same));
            let keys = part.properties.iter().map(|(name, id)| (*id, Link::Key(name)));
            let items = part.prefix_items.iter().chain(&part.items).zip(0..).map(|(id, at)| (*id, Link::Item(at)));
            for (id, link) in same.chain(keys).chain(items) {
                holders.entry(id).and_modify(|known| *known = None).or_insert(Some((holder, link)));
            }
        }
        Self { parts, holders, around: vec![OnceCell::new(); parts.len()] }
    }

    /// `value` is written in the subschema `id`.
    pub fn typed(&self, value: &Node, id: Id) -> Json {
        self.typed_by(value, self.around(id))
    }

    fn typed_by(&self, value: &Node, ids: &[Id]) -> Json {
        let below = |link, value| self.typed_by(value, &self.completed(self.follow(ids, link)));
        if let Some(items) = value.as_list() {
            return items.iter().enumerate().map(|(index, item)| below(Link::Item(index), item)).collect();
        }
        if let Some(entries) = value.as_map() {
            return entries.iter().map(|(key, entry)| (key.as_str(), below(Link::Key(key.as_str()), entry))).collect();
        }
        let types = ids.iter().find_map(|id| self.parts[*id].types.as_deref());
        let converted =
            types.and_then(|types| normalize(value, &targets(types, false), &Place::Root, &mut Findings::default()));
        converted.as_ref().unwrap_or(value).to_serde()
    }

    /// The subschemas that apply wherever `id` does.
    fn around(&self, id: Id) -> &[Id] {
        self.around[id].get_or_init(|| {
            let mut ids = self.completed(vec![id]);
            if let Some(Some((holder, link))) = self.holders.get(&id) {
                let outer = self.follow(self.around(*holder), *link);
                ids.extend(outer.into_iter().filter(|other| *other != id));
            }
            self.completed(ids)
        })
    }

    fn follow(&self, ids: &[Id], link: Link<'_>) -> Vec<Id> {
        let mut found = Vec::new();
        for &id in ids {
            match link {
                Link::Same => found.push(id),
                Link::Key(key) => self.parts[id].for_key(key, &mut found),
                Link::Item(index) => found.extend(self.parts[id].for_item(index)),
            }
        }
        found
    }

    /// Adds what `ids` bring in by `$ref` and `allOf`.
    fn completed(&self, mut ids: Vec<Id>) -> Vec<Id> {
        let mut visited = 0;
        while let Some(&id) = ids.get(visited).filter(|_| ids.len() < MOST_SEARCHED) {
            for next in self.parts[id].always.iter().take(MOST_SEARCHED) {
                if !ids.contains(next) {
                    ids.push(*next);
                }
            }
            visited += 1;
        }
        ids.truncate(MOST_SEARCHED);
        ids
    }
}
