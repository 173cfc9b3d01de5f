//! A digest of texts and trees, without their origins.

use sha2::{Digest, Sha256};

use manifestry_value::{Node, Value};

#[derive(Clone, Default)]
pub struct Fingerprint(Sha256);

impl Fingerprint {
    pub fn of(bytes: impl AsRef<[u8]>) -> [u8; 32] {
        Sha256::digest(bytes).into()
    }

    pub fn add(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.0.update((bytes.as_ref().len() as u32).to_le_bytes());
        self.0.update(bytes);
        self
    }

    pub fn add_tree(&mut self, node: &Node) -> &mut Self {
        match &node.value {
            Value::Scalar(scalar) => {
                self.add([b's', scalar.is_quoted().into(), scalar.secret.into()]).add(&*scalar.text)
            }
            Value::List(items) => items.iter().fold(self.add("["), Self::add_tree).add("]"),
            Value::Map(entries) => entries
                .iter()
                .fold(self.add("{"), |all, (key, value)| {
                    all.add([b'k', key.secret.into()]).add(&*key.text).add_tree(value)
                })
                .add("}"),
        }
    }

    pub fn finish(&self) -> [u8; 32] {
        self.0.clone().finalize().into()
    }
}
