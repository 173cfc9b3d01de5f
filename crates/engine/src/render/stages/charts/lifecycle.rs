//! What Helm does when it installs, upgrades or uninstalls, said in the manifests so that Flux, Argo CD and kubectl do
//! it too. Whatever a chart or a patch already says to those tools stands.
//!
//! A field that is added here is marked as a default, and its origin is the line that called for it.

use foldhash::HashMap;

use crate::model::{Digest, Instance};
use crate::render::object;
use crate::render::stages::naming::{own_namespace, set};
use crate::render::stages::run::App;
use manifestry_value::{Code, Fault, Findings, Node, Origin, Scalar, Style, Value};

const FLUX_PRUNE: &str = "kustomize.toolkit.fluxcd.io/prune";
const FLUX_FORCE: &str = "kustomize.toolkit.fluxcd.io/force";
const ARGO_OPTIONS: &str = "argocd.argoproj.io/sync-options";
const TTL: &str = "ttlSecondsAfterFinished";

/// An object's place in a release.
#[derive(Clone, Copy)]
pub(crate) struct Member<'a> {
    pub instance: &'a Instance,
    pub is_from_crds: bool,
}

/// The namespace for a chart's objects that name none, where the application has no `targetNamespace` either.
pub(crate) fn unwritten_namespace(app: App<'_>) -> Node {
    as_default(own_namespace(app))
}

/// This follows the patches, as Helm's installing follows a post-renderer.
pub(crate) fn adapt<'a>(
    objects: impl Iterator<Item = (&'a mut Node, Member<'a>)>,
    app: App<'_>,
    findings: &mut Findings,
) {
    let mut unnamed = HashMap::<_, usize>::default();
    for (object, Member { instance, is_from_crds }) in objects {
        if let Some(prefix) = object::name(object).filter(|_| object::metadata(object, "name").is_none()) {
            let release = super::release_name(instance, app);
            let earlier = unnamed.entry((release, object::label(object))).or_default();
            if let Some(name) = stable_name(prefix, release, *earlier) {
                set(object, &["metadata", "name"], name.via(&instance.name.origin));
            }
            *earlier += 1;
        }
        let is_keep = |policy: &&Node| policy.text().is_some_and(|text| text.trim().eq_ignore_ascii_case("keep"));
        let kept_by = annotation(object, "helm.sh/resource-policy").filter(is_keep);
        if let Some(cause) = kept_by.or(object.get("kind").filter(|_| is_from_crds)).map(|it| it.origin.clone()) {
            tell_flux(object, FLUX_PRUNE, "disabled", &cause);
            // The first is for an object that leaves the manifests, and the second for the Application's deletion.
            tell_argo(object, &["Prune", "Delete"], &cause);
        }
        let is_job = object::is(object, "batch/v1", "Job");
        let hook = annotation(object, "helm.sh/hook").filter(|_| is_job || object::is(object, "v1", "Pod"));
        if let Some(cause) = hook.map(|it| it.origin.clone()) {
            // Neither kind can be updated, so Flux has to replace it.
            tell_flux(object, FLUX_FORCE, "enabled", &cause);
            if is_job {
                drop_ttl(object, findings);
            }
        }
    }
}

/// The name has the form that the API server would give it, and differs between releases.
fn stable_name(prefix: &Node, release: &str, earlier: usize) -> Option<Node> {
    const LONGEST_PREFIX: usize = 58;
    let (text, digest) = (prefix.text()?, Digest::of(format!("{release} {earlier}")).to_string());
    let name = format!("{}{}", &text[..text.floor_char_boundary(LONGEST_PREFIX)], &digest[digest.len() - 5..]);
    Some(as_default(string(name, prefix.holds_secret(), &prefix.origin)))
}

/// Flux reads its settings from labels too.
fn tell_flux(object: &mut Node, key: &str, value: &str, cause: &Origin) {
    let label = object::metadata(object, "labels").and_then(|labels| labels.field(key));
    if annotation(object, key).or(label).is_none() {
        set(object, &["metadata", "annotations", key], as_default(Node::string(value, cause)));
    }
}

/// Switches off each of `options` that has no value yet. They share one annotation, with commas between them.
fn tell_argo(object: &mut Node, options: &[&str], cause: &Origin) {
    let written = annotation(object, ARGO_OPTIONS);
    // A list or a map is left for the checks to report.
    let Some(text) = written.map_or(Some(""), Node::text) else { return };
    let has = |option: &str| text.split(',').any(|it| it.trim().split_once('=').is_some_and(|(key, _)| key == option));
    let mut parts = Vec::from_iter(options.iter().filter(|it| !has(it)).map(|option| format!("{option}=false")));
    if parts.is_empty() {
        return;
    }
    let merged = match written {
        Some(written) => {
            parts.insert(0, text.trim_end().trim_end_matches(',').to_owned());
            parts.retain(|part| !part.is_empty());
            string(parts.join(","), written.holds_secret(), &written.origin).via(cause)
        }
        None => as_default(Node::string(parts.join(","), cause)),
    };
    set(object, &["metadata", "annotations", ARGO_OPTIONS], merged);
}

/// Once the cluster has removed a finished Job, Flux finds it missing and starts it again. A patch's TTL stays.
fn drop_ttl(job: &mut Node, findings: &mut Findings) {
    let Some(ttl) = job.get("spec").and_then(|spec| spec.get(TTL)) else { return };
    let is_in_chart = |origin: &Origin| origin.source.is_in_chart();
    if !is_in_chart(&ttl.origin) {
        if !ttl.trail().is_some_and(|trail| trail.via.iter().any(is_in_chart)) {
            return;
        }
        let message = "this TTL is left out, since Flux would run the hook again each time that its Job is removed; \
            to have it anyway, set it with a patch";
        findings.turn_to(Some(object::label(job)));
        findings.warn(Fault::new(Code::HelmHook, message).about(ttl).path(format!("spec.{TTL}")));
    }
    job.get_mut("spec").and_then(Node::as_map_mut).and_then(|spec| spec.shift_remove(TTL));
}

fn annotation<'a>(object: &'a Node, key: &str) -> Option<&'a Node> {
    object::metadata(object, "annotations")?.field(key).filter(|value| value.text() != Some(""))
}

fn string(text: String, secret: bool, origin: &Origin) -> Node {
    Node::new(Value::Scalar(Scalar { secret, ..Scalar::new(text, Style::Quoted) }), origin.clone())
}

fn as_default(mut node: Node) -> Node {
    node.trail_mut().defaulted = true;
    node
}
