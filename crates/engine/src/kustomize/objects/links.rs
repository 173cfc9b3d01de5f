//! A label or annotation that one transformer adds to several places of an object is a single value to kustomize.
//!
//! So an overlay that changes such a label in `metadata` also changes it in the selector, until a JSON patch parts them.

use foldhash::HashMap;

use super::with_changes;
use manifestry_value::{Fault, Node, Position};

/// The linked values that have changed in the object at hand.
#[derive(Default)]
pub struct Links(HashMap<Position, Node>);

pub fn link_of(node: &Node) -> Option<Position> {
    node.trail()?.link
}

/// All copies of the result are linked.
pub fn linked(mut value: Node) -> Node {
    value.trail_mut().link = Some(value.origin.position());
    value
}

pub fn unlink(node: &mut Node) {
    if link_of(node).is_some() {
        node.trail_mut().link = None;
    }
}

impl Links {
    /// `place` has changed, and had `link` before.
    pub fn note(&mut self, link: Option<Position>, place: &mut Node) {
        if let Some(link) = link.filter(|_| place.as_scalar().is_some()) {
            place.trail_mut().link = Some(link);
            self.0.insert(link, place.clone());
        }
    }

    /// Gives the changes to the other places.
    pub fn follow(&mut self, object: &mut Node) -> Result<(), Fault> {
        let changes = Self(std::mem::take(&mut self.0));
        // A CRD is large, and has labels only in its metadata.
        if !changes.0.is_empty()
            && object.text_at("kind") != Some("CustomResourceDefinition")
            && let Some(changed) = changes.given_to(object)?
        {
            *object = changed;
        }
        Ok(())
    }

    fn given_to(&self, node: &Node) -> Result<Option<Node>, Fault> {
        match link_of(node) {
            Some(link) => Ok(self.0.get(&link).cloned()),
            None => with_changes(node, |_, child| self.given_to(child)),
        }
    }
}
