//! The way from a render to the documents that store its result, and back.
//!
//! The application's document holds the objects, and any reader may see it. Each secret scalar or key is a placeholder
//! there, and its text is in a sensitive set.

mod pack;
mod unpack;

pub use pack::{Blame, Prerendering};
pub(super) use unpack::unpack;

use manifestry_value::{Node, Reading};

/// It is followed by the key of the secret in the set.
const PLACEHOLDER: &str = "(secret) ";

/// A set refuses a text that starts as SOPS ciphertext does, so that gets a backslash before it.
fn escaped(secret: &Node) -> Node {
    match secret.read() {
        Some(Reading::String(text)) if text.starts_with("ENC[") || text.starts_with('\\') => {
            Node::string(format!("\\{text}"), &secret.origin)
        }
        _ => Node::new(secret.value.clone(), secret.origin.clone()),
    }
}

fn unescaped(stored: &Node) -> Node {
    match stored.text().and_then(|text| text.strip_prefix('\\')) {
        Some(text) => Node::string(text, &stored.origin),
        None => stored.clone(),
    }
}
