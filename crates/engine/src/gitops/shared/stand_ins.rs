//! What takes the place of a value that only the cluster has.

use manifestry_value::{Node, Origin};

/// It is fit for a name, a label or a host, so that what is made of it passes most checks.
const STAND_IN: &str = "stand-in";

/// Why an application's objects may not be the very ones that its cluster has.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Doubts {
    pub has_stand_in: bool,
    pub is_random: bool,
}

impl Doubts {
    pub fn add(&mut self, other: Self) {
        self.has_stand_in |= other.has_stand_in;
        self.is_random |= other.is_random;
    }
}

pub fn stand_in(origin: &Origin) -> Node {
    let mut node = Node::string(STAND_IN, origin);
    node.mark_secret();
    node
}

/// Also true for a longer text with one in it.
pub fn is_stand_in(node: &Node) -> bool {
    node.as_scalar().is_some_and(|scalar| scalar.secret && scalar.text.contains(STAND_IN))
}

/// Whether SOPS has encrypted a text, or some of it.
pub fn is_ciphertext(text: &[u8]) -> bool {
    memchr::memmem::find(text, b"ENC[AES256_GCM,").is_some()
}

/// An object that SOPS has encrypted, with a stand-in for each value that Flux would decrypt.
pub fn opened(object: &Node) -> Option<Node> {
    let mut object = object.get("sops").and(Some(object))?.clone();
    object.as_map_mut()?.shift_remove("sops");
    object.for_each_mut(&mut |node| {
        if node.text().is_some_and(|text| is_ciphertext(text.as_bytes())) {
            *node = stand_in(&node.origin);
        }
    });
    Some(object)
}
