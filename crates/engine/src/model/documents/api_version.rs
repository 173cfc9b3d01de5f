//! Which documents are ours to read, by their `apiVersion` and `kind`.
//!
//! Other projects' documents are skipped. A misspelt one of ours must not be, since a prune would then delete it.

use manifestry_value::{Code, Failed, Fault, Findings, Node, did_you_mean};
use strsim::osa_distance;

use crate::model::Kind;

const OWN_VERSION: &str = "manifestry/v1";
const POLICY_VERSION: &str = "admissionregistration.k8s.io/v1";
const POLICY_MARK: &str = "manifestry/policy";
pub(super) const OAM_VERSION: &str = "core.oam.dev/v1alpha2";
const OWN_KINDS: [Kind; 3] = [Kind::Component, Kind::ParameterSet, Kind::Application];

/// `None` for a document that is skipped, with a warning.
pub(super) fn kind_of(root: &Node, findings: &mut Findings) -> Result<Option<Kind>, Failed> {
    let (version, written) = (root.text_at("apiVersion"), root.text_at("kind"));
    let kind = written.and_then(|kind| kind.parse().ok());
    let own = OWN_KINDS.map(Kind::as_str);
    let (problem, field) = match (version, kind) {
        (Some(OWN_VERSION | OAM_VERSION), Some(Kind::Component | Kind::Application))
        | (Some(OWN_VERSION), Some(Kind::ParameterSet | Kind::GeneratedValues))
        | (Some("v1"), Some(Kind::ConfigMap))
        | (Some("apiextensions.k8s.io/v1"), Some(Kind::Crd)) => return Ok(kind),
        (Some(POLICY_VERSION), Some(Kind::Policy | Kind::PolicyBinding)) if is_marked_as_policy(root) => {
            return Ok(kind);
        }
        _ if root.as_map().is_none() => {
            (format!("a document must be a map with `apiVersion` and `kind`, not {}", root.type_name()), "")
        }
        (Some(OWN_VERSION), _) => {
            let nearest = written.map(|kind| did_you_mean(kind, own)).unwrap_or_default();
            (format!("under `{OWN_VERSION}`, `kind` must be one of {}{nearest}", own.join(", ")), "kind")
        }
        (Some(other), _) if other.split('/').next() == Some("manifestry") => {
            (format!("`apiVersion` must be `{OWN_VERSION}`"), "apiVersion")
        }
        (Some(other), Some(kind)) if OWN_KINDS.contains(&kind) && is_near_miss(other) => {
            let oam = if kind == Kind::ParameterSet { String::new() } else { format!(" or `{OAM_VERSION}`") };
            (format!("the `apiVersion` of this {kind} must be `{OWN_VERSION}`{oam}"), "apiVersion")
        }
        (Some(OAM_VERSION), None) if own.iter().any(|it| is_within(2, written.unwrap_or_default(), it)) => {
            (format!("there is no such `kind`{}", did_you_mean(written.unwrap_or_default(), own)), "kind")
        }
        (Some(_), Some(kind)) if kind.is_policy() && is_marked_as_policy(root) => {
            (format!("the `apiVersion` of a {kind} with `{POLICY_MARK}` must be `{POLICY_VERSION}`"), "apiVersion")
        }
        (None, Some(kind)) => (format!("this {kind} has no `apiVersion`"), "kind"),
        _ => {
            let what = version
                .zip(written)
                .map_or("a document without `apiVersion` and `kind`".to_owned(), |(version, kind)| {
                    format!("the {version} {kind}")
                });
            let advice = match kind {
                Some(kind) if kind.is_policy() => format!(
                    "for it to judge renders, give it the annotation `{POLICY_MARK}: \"true\"` and the version `{POLICY_VERSION}`"
                ),
                _ => "to render an object, put it in a Component, as `manifestry import` does".to_owned(),
            };
            let message = format!("{what} is skipped; {advice}");
            let origin = &root.get("kind").unwrap_or(root).origin;
            findings.warn(Fault::new(Code::SkippedDocument, message).at(origin));
            return Ok(None);
        }
    };
    Err(findings.fail(Fault::new(Code::InvalidDocument, problem).at(&root.get(field).unwrap_or(root).origin)))
}

fn is_marked_as_policy(root: &Node) -> bool {
    root.get("metadata").and_then(|it| it.get("annotations")?.text_at(POLICY_MARK)) == Some("true")
}

/// Whether a document of one of our own kinds was meant to be ours. Other projects have such kinds too, as kustomize
/// has a `Component`, but under a group of their own.
fn is_near_miss(version: &str) -> bool {
    let version = version.trim().to_lowercase();
    let group = version.split('/').next().unwrap_or_default();
    let is_our_name = |word: &str| word.contains("manifestry") || is_within(1, word, "manifestry");
    version.split(|it: char| !it.is_alphanumeric()).any(is_our_name)
        || is_within(3, &version, OWN_VERSION)
        || is_within(2, group, "core.oam.dev")
        || group == "oam.dev"
        || group.starts_with("core.oam.")
        || !version.contains(['/', '.'])
}

/// The distance takes quadratic time, so the lengths are compared first.
fn is_within(edits: usize, text: &str, known: &str) -> bool {
    text.len().abs_diff(known.len()) <= edits && osa_distance(text, known) <= edits
}

#[cfg(test)]
mod tests {
    use super::is_near_miss;

    #[test]
    fn typos_are_told_from_other_projects() {
        let ours = "manifestry.io/v1 Manifestry/v1 manifesty/v1 manifsetry.dev/v1alpha1 manifest/v1 manifestry-v1 \
                    v1/manifestry v1 core.oam.dev/v1alpha1 core.oam.io/v1alpha2 core.aom.dev/v1alpha2 oam.dev/v1alpha2";
        let theirs = "kustomize.config.k8s.io/v1alpha1 dapr.io/v1alpha1 backstage.io/v1alpha1 \
                      manifests.example.com/v1 appstudio.redhat.com/v1alpha1 skaffold/v4";
        ours.split(' ').for_each(|version| assert!(is_near_miss(version), "{version}"));
        theirs.split(' ').for_each(|version| assert!(!is_near_miss(version), "{version}"));
    }
}
