//! The hash at the end of a generated name covers the object's data, so it would confirm a guess at a secret there.

use std::collections::HashSet;

use crate::render::object;
use manifestry_value::{Node, Text, Value};

const LENGTH: usize = 10;
/// Hexadecimal digits, less those with which kustomize might spell a word.
const DIGITS: &[u8] = b"2456789bcdfghkmt";

/// An object's name before its hash, with the `-`, and the hash, if that covers a secret.
pub(super) fn secret_hash(object: &Node) -> Option<(&str, &str)> {
    let name = object::metadata(object, "name")?.text()?;
    let (base, hash) = name.split_at_checked(name.len().checked_sub(LENGTH)?)?;
    let is_hashed = base.ends_with('-') && hash.bytes().all(|byte| DIGITS.contains(&byte));
    (is_hashed && object.holds_secret()).then_some((base, hash))
}

/// Makes every text secret that has such a hash in it, however it came there.
pub(super) fn conceal(objects: &mut [Node]) {
    let is_generated = |object: &&Node| matches!(object.text_at("kind"), Some("Secret" | "ConfigMap"));
    let hashes = objects.iter().filter(is_generated).filter_map(secret_hash).map(|(_, hash)| Text::from(hash));
    let hashes = HashSet::<_>::from_iter(hashes);
    if hashes.is_empty() {
        return;
    }
    let has_one = |text: &str| {
        text.match_indices('-').any(|(at, _)| text.get(at + 1..at + 1 + LENGTH).is_some_and(|it| hashes.contains(it)))
    };
    for object in objects {
        object.for_each_mut(&mut |node| {
            if let Value::Scalar(scalar) = &mut node.value {
                scalar.secret |= has_one(&scalar.text);
            }
        });
    }
}
