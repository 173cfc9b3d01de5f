//! kustomize's order of kinds: what others need comes first, and webhooks come last.

use super::Gvk;

#[rustfmt::skip]
pub const FIRST: [&str; 22] = [
    "Namespace", "ResourceQuota", "StorageClass", "CustomResourceDefinition", "ServiceAccount", "PodSecurityPolicy",
    "Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding", "ConfigMap", "Secret", "Endpoints", "Service",
    "LimitRange", "PriorityClass", "PersistentVolume", "PersistentVolumeClaim", "Deployment", "StatefulSet", "CronJob",
    "PodDisruptionBudget",
];
pub const LAST: [&str; 2] = ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"];

pub fn rank(gvk: &Gvk) -> (usize, String) {
    let place = |kinds: &[&str]| kinds.iter().position(|kind| gvk.kind == *kind);
    (place(&FIRST).unwrap_or_else(|| FIRST.len() + place(&LAST).map_or(0, |last| last + 1)), sort_text(gvk))
}

/// What orders kinds of one rank. An empty part sorts after any other.
pub fn sort_text(Gvk { group, version, kind }: &Gvk) -> String {
    [(group, "~G"), (version, "~V"), (kind, "~K")]
        .map(|(part, none)| if part.is_empty() { none } else { part })
        .join("_")
}
