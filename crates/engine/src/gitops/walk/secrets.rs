//! The values of an application's objects that only the cluster knows, and those that anyone can read but should not.

use crate::gitops::shared::{Nodes, is_ciphertext, is_stand_in};
use crate::render::secrets::SECRET_FIELDS;
use crate::render::{object, secret_data};
use manifestry_value::{Code, Fault, Node, Place};

pub fn is_encrypted(node: &Node) -> bool {
    node.str().starts_with("ENC[") && is_ciphertext(node.str().as_bytes())
}

/// Makes all ciphertext secret, and says whether there is any. Warns of each Secret's values that are in the clear.
pub fn mark(objects: &mut [Node], warnings: &mut Vec<Fault>) -> bool {
    let mut has_any = false;
    for object in objects {
        let mut has_ciphertext = false;
        object.for_each(&mut |node| has_ciphertext |= is_encrypted(node));
        if has_ciphertext {
            has_any = true;
            object.for_each_mut(&mut |node| {
                if is_encrypted(node) {
                    node.mark_secret()
                }
            });
        }
        for field in SECRET_FIELDS.into_iter().filter(|_| object::is_secret(object)) {
            for (key, value) in object.at(field).into_iter().flat_map(Node::entries) {
                let decoded = secret_data::decode(value.str()).unwrap_or_default();
                let is_encrypted = is_ciphertext(value.str().as_bytes()) || is_ciphertext(&decoded);
                has_any |= is_encrypted;
                // What a chart itself puts there is its configuration, and nothing that its user could move.
                let is_own = value.origin.source.is_in_chart() || key.text.starts_with("sops_");
                let has_stand_in =
                    is_stand_in(value) || is_stand_in(&value.with_text(&String::from_utf8_lossy(&decoded)));
                if !is_encrypted && !is_own && !has_stand_in && !value.str().is_empty() {
                    let message = "this value of a Secret is in the repository in the clear; encrypt it, or keep it in a secret store";
                    let fault = Fault::new(Code::ExposedSecret, message)
                        .at(&value.origin)
                        .path(Place::Root.name(field).key(key));
                    warnings.push(Fault { secret: true, object: Some(object::label(object)), ..fault });
                }
            }
        }
    }
    has_any
}
