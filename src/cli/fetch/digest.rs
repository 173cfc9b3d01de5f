//! Digests as indexes, registries and the cache write them, and the check of what arrived against one.

pub(super) use manifestry_engine::model::Digest;

use super::Result;

/// With or without `sha256:`.
pub(super) fn parse(text: &str) -> Option<Digest> {
    text.parse().ok().or_else(|| Digest::from_hex(text))
}

pub(super) fn check(expected: Digest, bytes: &[u8], what: &str) -> Result<()> {
    match Digest::of(bytes) {
        found if found == expected => Ok(()),
        found => Err(format!("{what} should have the digest {expected}, but what arrived has {found}").into()),
    }
}
