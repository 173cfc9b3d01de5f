//! The kinds that an API server serves by itself.

use super::{Release, Struct};

/// The release that stopped serving each of these API versions, for these kinds or for all.
const REMOVED: [(u32, &str, &[&str]); 26] = [
    (16, "apps/v1beta1", &[]),
    (16, "apps/v1beta2", &[]),
    (22, "extensions/v1beta1", &["Ingress"]),
    (16, "extensions/v1beta1", &[]),
    (22, "admissionregistration.k8s.io/v1beta1", &["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"]),
    (22, "apiextensions.k8s.io/v1beta1", &[]),
    (22, "apiregistration.k8s.io/v1beta1", &[]),
    (22, "authentication.k8s.io/v1beta1", &["TokenReview"]),
    (22, "authorization.k8s.io/v1beta1", &[]),
    (22, "certificates.k8s.io/v1beta1", &["CertificateSigningRequest"]),
    (22, "coordination.k8s.io/v1beta1", &["Lease"]),
    (22, "networking.k8s.io/v1beta1", &["Ingress", "IngressClass"]),
    (22, "rbac.authorization.k8s.io/v1beta1", &[]),
    (22, "scheduling.k8s.io/v1beta1", &[]),
    (22, "storage.k8s.io/v1beta1", &["CSIDriver", "CSINode", "StorageClass", "VolumeAttachment"]),
    (25, "autoscaling/v2beta1", &[]),
    (25, "batch/v1beta1", &[]),
    (25, "discovery.k8s.io/v1beta1", &[]),
    (25, "events.k8s.io/v1beta1", &[]),
    (25, "node.k8s.io/v1beta1", &[]),
    (25, "policy/v1beta1", &[]),
    (26, "autoscaling/v2beta2", &[]),
    (26, "flowcontrol.apiserver.k8s.io/v1beta1", &[]),
    (27, "storage.k8s.io/v1beta1", &["CSIStorageCapacity"]),
    (29, "flowcontrol.apiserver.k8s.io/v1beta2", &[]),
    (32, "flowcontrol.apiserver.k8s.io/v1beta3", &[]),
];

#[derive(Debug)]
pub struct Kind {
    pub api_version: &'static str,
    pub name: &'static str,
    pub namespaced: bool,
    /// What it is called in a URL.
    pub resource: &'static str,
    pub is_deprecated: bool,
    type_name: &'static str,
    release: &'static Release,
}

impl Kind {
    /// The newest served version of a kind, also of one that was asked for in a removed or mistaken group.
    pub fn current(group: &str, name: &str) -> Option<&'static Kind> {
        Release::usual().current(group, name)
    }

    pub fn all() -> &'static [Kind] {
        Release::usual().kinds()
    }

    pub fn root(&self) -> Option<&'static Struct> {
        self.release.structure(self.type_name)
    }

    /// The first minor version that no longer serves it.
    pub fn removed_in(api_version: &str, name: &str) -> Option<u32> {
        let found = REMOVED
            .iter()
            .find(|(_, version, kinds)| *version == api_version && (kinds.is_empty() || kinds.contains(&name)));
        found.map(|(minor, ..)| *minor)
    }

    pub(super) fn parse(release: &'static Release, row: &'static str) -> Option<Kind> {
        let mut words = row.split_ascii_whitespace();
        Some(Kind {
            api_version: words.next()?,
            name: words.next()?,
            namespaced: words.next()? == "namespaced",
            type_name: words.next()?,
            resource: words.next()?,
            is_deprecated: words.next().is_some(),
            release,
        })
    }
}

/// `apps` of `apps/v1`, and the empty core group of `v1`.
pub fn group_of(api_version: &str) -> &str {
    api_version.rsplit_once('/').map_or("", |(group, _)| group)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_removed_version_leads_to_the_current_one() {
        let rows = [
            ("extensions/v1beta1", "Ingress", Some("networking.k8s.io/v1")),
            ("apps/v1beta2", "Deployment", Some("apps/v1")),
            ("v1", "Deployment", Some("apps/v1")),
            ("autoscaling/v2beta2", "HorizontalPodAutoscaler", Some("autoscaling/v2")),
            ("rbac.authorization.k8s.io/v1beta1", "Role", Some("rbac.authorization.k8s.io/v1")),
            ("serving.knative.dev/v1", "Service", None),
        ];
        for (api_version, name, current) in rows {
            assert_eq!(
                Kind::current(group_of(api_version), name).map(|kind| kind.api_version),
                current,
                "{api_version} {name}"
            );
        }
    }
}
