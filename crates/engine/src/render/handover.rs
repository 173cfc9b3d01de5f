//! An object that passes from one application to another in one write.

use manifestry_value::{Fault, Findings, Node, Place};

use super::Manifests;
use super::object::{self, Identity};
use super::secret_data::data;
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
    let before = data(old);
    for (key, datum) in data(new).into_iter().filter(|_| object::is_secret(new)) {
        // A patch may have renamed the Secret, which `generated` does not follow.
        let paths = ["data", "stringData"].map(|field| Place::Root.name(field).key(datum.key).to_string());
        let is_generated = generated.iter().any(|it| it.object.starts_with("Secret/") && paths.contains(&it.path));
        let is_changed = before.get(key).is_some_and(|was| was.bytes != datum.bytes);
        if is_generated && is_changed && datum.node.origin.source.is_in_chart() {
            let problem = "passes to this application from another, and its value would be replaced. \
                To keep it, give the old application's manifests with --live";
            findings.hazard(datum.hazard(new, problem));
        }
    }
    findings.hazards
}
