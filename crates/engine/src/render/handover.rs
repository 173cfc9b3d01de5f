//! An object that passes from one application to another in one write.

use base64::prelude::{BASE64_STANDARD, Engine};
use manifestry_value::{Code, Fault, Findings, Node, Place};

use super::Manifests;
use super::object::{self, Identity};
use super::stages::check::check_update;
use crate::model::GeneratedField;
use crate::schema::Catalog;

impl Manifests {
    /// Its objects, those in a `List` too. One that names no namespace is in `namespace`.
    pub fn identified(&self, namespace: &str) -> Vec<(Identity, Node)> {
        let catalog = Catalog::default();
        let identified = |object: Node| (Identity::of(&object, namespace, &catalog), object);
        object::unlisted(self.objects()).into_iter().map(identified).collect()
    }
}

/// The hazards of the new application's object, against the old one's. `generated` are the fields of both.
pub fn check_handover(identity: &Identity, old: &Node, new: &Node, generated: &[GeneratedField]) -> Vec<Fault> {
    let mut findings = Findings::default();
    findings.turn_to(Some(object::label(new)));
    let history = (identity.clone(), &mut Vec::new());
    check_update((old, new), &Catalog::default(), history, &mut Default::default(), &mut findings);
    for field in SECRET_FIELDS.into_iter().filter(|_| object::is_secret(new)) {
        for (key, value) in new.get(field).into_iter().flat_map(Node::entries) {
            // A patch may have renamed the Secret, which `generated` does not follow.
            let paths = SECRET_FIELDS.map(|field| Place::Root.name(field).key(key).to_string());
            let is_generated = generated.iter().any(|it| it.object.starts_with("Secret/") && paths.contains(&it.path));
            let is_changed = entry(old, key.as_str()).is_some_and(|before| Some(before) != entry(new, key.as_str()));
            if is_generated && is_changed && value.origin.source.is_in_chart() {
                let message = "the Secret passes to this application from another, and its value would be replaced. \
                    To keep it, give the old application's manifests with --live";
                findings.hazard(Fault::new(Code::SecretChanged, message).path(Place::Root.name(field).key(key)));
            }
        }
    }
    findings.hazards
}

const SECRET_FIELDS: [&str; 2] = ["data", "stringData"];

fn entry(secret: &Node, key: &str) -> Option<Vec<u8>> {
    let text = |field| secret.get(field)?.text_at(key);
    text("stringData").map(Vec::from).or_else(|| BASE64_STANDARD.decode(text("data")?.replace('\n', "")).ok())
}
