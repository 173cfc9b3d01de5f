//! An object that passes from one application to another in one write.

use manifestry_value::{Fault, Findings, Node, Place};

use super::Manifests;
use super::object::{self, Identity};
use super::secret_data::data;
use super::stages::check::{Transition, check_update};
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

/// The hazards of the new application's object, against the old one's. `transition` is the new application's, and
/// `generated` are the fields that each of the two generated.
pub fn check_handover(
    identity: &Identity,
    [old, new]: [&Node; 2],
    transition: &Transition,
    generated: [&[GeneratedField]; 2],
) -> Vec<Fault> {
    let (mut findings, label) = (Findings::default(), object::label(new));
    findings.turn_to(Some(label.clone()));
    let history = (identity.clone(), &mut Vec::new());
    check_update((old, new), &transition.catalog, history, &mut Default::default(), &mut findings);
    let before = data(old);
    for (key, datum) in data(new).into_iter().filter(|_| object::is_secret(new)) {
        // A patch may have renamed the Secret, which `generated` does not follow.
        let paths = ["data", "stringData"].map(|field| Place::Root.name(field).key(datum.key).to_string());
        let is_here = |it: &GeneratedField| it.object.starts_with("Secret/") && paths.contains(&it.path);
        let is_own = |it: &GeneratedField| it.object == label || generated[1].iter().all(|other| other.object != label);
        // A hash of a given password gets a new salt, which harms nobody.
        let is_hash = |it: &GeneratedField| matches!(it.function.as_str(), "bcrypt" | "htpasswd" | "encryptAES");
        let is_made_anew = generated[1].iter().any(|it| is_here(it) && is_own(it) && !is_hash(it));
        let is_the_charts = datum.node.origin.source.is_in_chart() && generated.into_iter().flatten().any(is_here);
        if (is_made_anew || is_the_charts) && before.get(key).is_some_and(|was| was.bytes != datum.bytes) {
            let problem = "passes to this application from another, and its value would be replaced. \
                To keep it, give the old application's manifests with --live";
            findings.hazard(datum.hazard(new, problem));
        }
    }
    findings.hazards
}
