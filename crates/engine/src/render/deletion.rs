//! When kubectl, Flux and Argo CD delete an object, and what is lost with it.

use manifestry_value::{Code, Fault, Node};

use super::object;
use crate::schema::kubernetes::group_of;

/// What goes with an object that is deleted, if that cannot be made again from the manifests.
pub(super) fn lost_with(object: &Node) -> Option<&'static str> {
    let deletes_claims = |spec: &Node| {
        let policy = spec.get("persistentVolumeClaimRetentionPolicy").and_then(|it| it.text_at("whenDeleted"));
        policy == Some("Delete") && spec.get("volumeClaimTemplates").is_some_and(|it| !it.items().is_empty())
    };
    match (group_of(object.text_at("apiVersion")?), object.text_at("kind")?) {
        ("", "PersistentVolumeClaim") => Some("its volume, as a rule with the data"),
        ("", "Namespace") => Some("everything in it"),
        ("apiextensions.k8s.io", "CustomResourceDefinition") => Some("every object of its kind"),
        ("apps", "StatefulSet") if object.get("spec").is_some_and(deletes_claims) => Some("its claims and their data"),
        _ if says(object, "helm.sh/resource-policy", "keep") => Some("what its chart says to keep"),
        _ => None,
    }
}

/// What follows when an object leaves the manifests.
pub enum Departure {
    Hazard(Fault),
    /// No tool prunes it.
    LeftBehind(Fault),
    Harmless,
}

pub fn departure(object: &Node) -> Departure {
    let label = object::label(object);
    let fault = |code, rest: &str| Fault {
        object: Some(label.clone()),
        ..Fault::new(code, format!("{label} is no longer among the manifests{rest}"))
    };
    if says(object, "kustomize.toolkit.fluxcd.io/prune", "disabled") && has_sync_option(object, "Prune=false") {
        return Departure::LeftBehind(fault(
            Code::LeftBehind,
            ". It is marked against pruning, so it stays in the cluster",
        ));
    }
    lost_with(object).map_or(Departure::Harmless, |lost| {
        Departure::Hazard(fault(Code::DataLoss, &format!(", and a tool that prunes it deletes {lost}")))
    })
}

/// Whether Flux or Argo CD deletes it and makes it anew when an update is refused. `Replace=true` alone is an update.
pub(super) fn is_replaced(object: &Node) -> bool {
    says(object, "kustomize.toolkit.fluxcd.io/force", "enabled")
        || has_sync_option(object, "Force=true")
        || annotation(object, "argocd.argoproj.io/hook").is_some_and(|phase| phase != "Skip")
}

/// A hook's Job with a TTL is gone before the next one comes.
pub(super) fn removes_itself(object: &Node) -> bool {
    annotation(object, "helm.sh/hook").is_some()
        && object::is(object, "batch/v1", "Job")
        && object.get("spec").is_some_and(|spec| spec.field("ttlSecondsAfterFinished").is_some())
}

fn annotation<'a>(object: &'a Node, name: &str) -> Option<&'a str> {
    object::metadata(object, "annotations")?.text_at(name)
}

fn says(object: &Node, name: &str, value: &str) -> bool {
    // Flux reads its own from the labels too.
    let label = || object::metadata(object, "labels").filter(|_| name.starts_with("kustomize."))?.text_at(name);
    annotation(object, name).or_else(label).is_some_and(|written| written.trim().eq_ignore_ascii_case(value))
}

fn has_sync_option(object: &Node, option: &str) -> bool {
    annotation(object, "argocd.argoproj.io/sync-options")
        .is_some_and(|all| all.split(',').any(|it| it.trim() == option))
}
