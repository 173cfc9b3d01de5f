//! Gives every value of an object the type of its place.
//!
//! Each function gives the new node only if something in it changed, so that the rest of the tree stays shared.

mod built_in;
mod custom;

use super::Verdicts;
use crate::schema::convert::{self, Target};
use manifestry_value::{Key, Node, Place};

pub struct Normalizer<'a, 'v> {
    verdicts: &'a mut Verdicts<'v>,
    /// Inside a part of a built-in type whose unknown fields the server drops in silence.
    overlooks_unknown: bool,
}

impl<'a, 'v> Normalizer<'a, 'v> {
    pub fn new(verdicts: &'a mut Verdicts<'v>) -> Self {
        Self { verdicts, overlooks_unknown: false }
    }

    fn fit(&mut self, node: &Node, targets: &[Target], place: &Place) -> Option<Node> {
        convert::normalize(node, targets, place, self.verdicts.findings)
    }

    fn untyped(&mut self, node: &Node, place: &Place) -> Option<Node> {
        super::arrival::check_untyped(node, place, self.verdicts);
        convert::check_untyped(node, place, self.verdicts.findings);
        for (index, item) in node.items().iter().enumerate() {
            self.untyped(item, &place.index(index));
        }
        for (key, value) in node.entries() {
            self.untyped(value, &place.key(key));
        }
        None
    }

    fn list(
        &mut self,
        node: &Node,
        place: &Place,
        mut each: impl FnMut(&mut Self, &Node, &Place) -> Option<Node>,
    ) -> Option<Node> {
        let Some(items) = node.as_list() else { return self.fit(node, &[Target::List], place) };
        let mut copy = None;
        for (index, item) in items.iter().enumerate() {
            if let Some(changed) = each(self, item, &place.index(index)) {
                copy.get_or_insert_with(|| node.clone()).as_list_mut()?[index] = changed;
            }
        }
        copy
    }

    fn map(
        &mut self,
        node: &Node,
        place: &Place,
        mut each: impl FnMut(&mut Self, &Key, &Node, &Place) -> Option<Node>,
    ) -> Option<Node> {
        let Some(entries) = node.as_map() else { return self.fit(node, &[Target::Map], place) };
        let mut copy = None;
        for (index, (key, value)) in entries.iter().enumerate() {
            if let Some(changed) = each(self, key, value, &place.key(key)) {
                copy.get_or_insert_with(|| node.clone()).as_map_mut()?[index] = changed;
            }
        }
        copy
    }
}
