//! When kubectl, Flux and Argo CD delete an object, and what is lost with it.

use std::collections::BTreeMap;

use manifestry_value::{Code, Fault, Node};

use super::object;
use crate::schema::kubernetes::group_of;

/// What goes with an object that is deleted, if that cannot be made again from the manifests.
pub(crate) fn lost_with(object: &Node) -> Option<&'static str> {
    let deletes_claims = |spec: &Node| {
        let policy = spec.get("persistentVolumeClaimRetentionPolicy").and_then(|it| it.text_at("whenDeleted"));
        policy == Some("Delete") && spec.get("volumeClaimTemplates").is_some_and(|it| !it.items().is_empty())
    };
    match (group_of(object.text_at("apiVersion")?), object.text_at("kind")?) {
        ("", "PersistentVolumeClaim") => Some("its volume, as a rule with the data"),
        ("", "Namespace") => Some("everything in it"),
        ("apiextensions.k8s.io", "CustomResourceDefinition") => Some("every object of its kind"),
        ("apps", "StatefulSet") if object.get("spec").is_some_and(deletes_claims) => Some("its claims and their data"),
        _ if is_kept_by_helm(object) => Some("what its chart says to keep"),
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
    departure_if(object, is_kept_by_flux(object) && has_sync_option(object, "Prune=false"))
}

/// The same where the caller knows whether anything prunes it.
pub(crate) fn departure_if(object: &Node, is_protected: bool) -> Departure {
    let label = object::label(object);
    let fault = |code, rest: &str| Fault {
        object: Some(label.clone()),
        ..Fault::new(code, format!("{label} is no longer among the manifests{rest}"))
    };
    if is_protected {
        return Departure::LeftBehind(fault(
            Code::LeftBehind,
            ". It is marked against pruning, so it stays in the cluster",
        ));
    }
    lost_with(object).map_or(Departure::Harmless, |lost| {
        Departure::Hazard(fault(Code::DataLoss, &format!(", and a tool that prunes it deletes {lost}")))
    })
}

pub(crate) fn is_kept_by_flux(object: &Node) -> bool {
    says(object, "kustomize.toolkit.fluxcd.io/prune", "disabled")
}

pub(crate) fn is_kept_by_helm(object: &Node) -> bool {
    says(object, "helm.sh/resource-policy", "keep")
}

/// The deletions that take so many of `all` applications that a file or folder is probably missing. Each comes with
/// its namespace, unless it is about all of them, and with how many applications there were.
pub fn mass_deletions<'a, T: Clone>(
    deleted: &'a [T],
    all: &'a [T],
    namespace: impl Fn(&'a T) -> &'a str,
) -> Vec<(Option<&'a str>, Vec<T>, usize)> {
    /// So many may always go: of all, and within one namespace.
    const FEW: [usize; 2] = [3, 1];
    let is_most = |deleted: usize, of: usize, few: usize| deleted > few && 2 * deleted > of;
    if is_most(deleted.len(), all.len(), FEW[0]) {
        return vec![(None, deleted.to_vec(), all.len())];
    }
    let mut namespaces = BTreeMap::<_, (Vec<T>, usize)>::new();
    all.iter().for_each(|it| namespaces.entry(namespace(it)).or_default().1 += 1);
    deleted.iter().for_each(|it| namespaces.entry(namespace(it)).or_default().0.push(it.clone()));
    namespaces.retain(|_, (deleted, of)| is_most(deleted.len(), *of, FEW[1]));
    namespaces.into_iter().map(|(namespace, (deleted, of))| (Some(namespace), deleted, of)).collect()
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

pub(crate) fn annotation<'a>(object: &'a Node, name: &str) -> Option<&'a str> {
    object::metadata(object, "annotations")?.text_at(name)
}

fn says(object: &Node, name: &str, value: &str) -> bool {
    // Flux reads its own from the labels too.
    let label = || object::metadata(object, "labels").filter(|_| name.starts_with("kustomize."))?.text_at(name);
    annotation(object, name).or_else(label).is_some_and(|written| written.trim().eq_ignore_ascii_case(value))
}

pub(crate) fn has_sync_option(object: &Node, option: &str) -> bool {
    annotation(object, "argocd.argoproj.io/sync-options")
        .is_some_and(|all| all.split(',').any(|it| it.trim() == option))
}
