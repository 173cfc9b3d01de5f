//! The kinds that an API server serves by itself.

use std::sync::LazyLock;

use super::Struct;

/// The Kubernetes release that the tables describe, such as `1.34`.
pub const VERSION: &str = include_str!("generated/version.txt");

static KINDS: LazyLock<Vec<Kind>> =
    LazyLock::new(|| include_str!("generated/kinds.txt").lines().filter_map(Kind::parse).collect());

#[derive(Debug)]
pub struct Kind {
    pub api_version: &'static str,
    pub name: &'static str,
    pub namespaced: bool,
    type_name: &'static str,
}

impl Kind {
    pub fn find(api_version: &str, name: &str) -> Option<&'static Kind> {
        KINDS.iter().find(|kind| kind.name == name && kind.api_version == api_version)
    }

    /// The newest served version of a kind, also of one that was asked for in a removed or mistaken group.
    pub fn current(group: &str, name: &str) -> Option<&'static Kind> {
        // A CRD's group always has a dot, so a group without one was meant to be built in.
        KINDS
            .iter()
            .rev()
            .find(|kind| kind.name == name && (group_of(kind.api_version) == group || !group.contains('.')))
    }

    pub fn all() -> &'static [Kind] {
        &KINDS
    }

    pub fn root(&self) -> Option<&'static Struct> {
        Struct::named(self.type_name)
    }

    fn parse(row: &'static str) -> Option<Kind> {
        let mut words = row.split_ascii_whitespace();
        Some(Kind {
            api_version: words.next()?,
            name: words.next()?,
            namespaced: words.next()? == "namespaced",
            type_name: words.next()?,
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
