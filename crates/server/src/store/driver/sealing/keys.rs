//! The keys that a process was given.

use std::fmt;
use std::sync::Arc;

use ring::aead::{AES_256_GCM, LessSafeKey};
use ring::hkdf::{HKDF_SHA256, Salt};

pub const KEY_BYTES: usize = 32;
/// How many hexadecimal digits a key's fingerprint has.
pub(super) const ID_LENGTH: usize = 16;

pub struct Key {
    /// A fingerprint, which tells nothing of the key.
    pub(in crate::store) id: String,
    pub(super) cipher: LessSafeKey,
    /// Where it came from, for messages.
    file: String,
}

impl Key {
    /// Stored content depends on this derivation, so it can never change.
    pub fn new(secret: &[u8; KEY_BYTES], file: String) -> Key {
        const SHORT: &str = "HKDF gives far more than 32 bytes";
        let root = Salt::new(HKDF_SHA256, b"manifestry").extract(secret);
        let mut fingerprint = [0; 32];
        root.expand(&[b"id"], HKDF_SHA256).and_then(|it| it.fill(&mut fingerprint)).expect(SHORT);
        let cipher = LessSafeKey::new(root.expand(&[b"content"], &AES_256_GCM).expect(SHORT).into());
        Key { id: hex::encode(&fingerprint[..ID_LENGTH / 2]), cipher, file }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "key {} ({})", self.id, self.file)
    }
}

/// The first key writes, and any reads. With none, content is stored plain.
#[derive(Clone, Default)]
pub struct Keys(Arc<[Key]>);

impl Keys {
    pub fn new(keys: Vec<Key>) -> Keys {
        Keys(keys.into())
    }

    pub fn writing(&self) -> Option<&Key> {
        self.0.first()
    }

    pub(super) fn find(&self, id: &str) -> Option<&Key> {
        self.0.iter().find(|key| key.id == id)
    }
}

impl fmt::Display for Keys {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.0.iter().map(Key::to_string)).join(" and "))
    }
}
