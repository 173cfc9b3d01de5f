//! The values by which a chart restarts its pods or runs a Job again. Helm renews them at every upgrade, and so do we
//! whenever another field of the instance changes.

use std::collections::BTreeSet;

use super::pass::Call;
use super::settle::Settled;
use crate::chart::Reach;
use crate::model::{Application, Digest, Instance, Patch};
use crate::render::stages::charts::hooks;
use manifestry_value::Step;

/// Their calls, if there are any, and the digest of all else that the instance is made of.
pub(super) fn find(
    settled: &Settled,
    application: &Application,
    instance: &Instance,
) -> Option<(BTreeSet<usize>, Digest)> {
    let Settled { rendered, calls, reaches, .. } = settled;
    let found = BTreeSet::from_iter((0..calls.len()).filter(|number| restarts(*number, &calls[*number], reaches)));
    if found.is_empty() {
        return None;
    }
    let patch = |Patch { target, path, operation, value, .. }: &Patch| {
        let [kind, name] = [&target.kind, &target.name].map(|part| part.as_deref().unwrap_or_default());
        format!("\n{kind}/{name} {path} {operation:?} {}", value.to_json())
    };
    let patches = String::from_iter(instance.patches.iter().chain(&application.patches).map(patch));
    let fields = Digest::of(rendered.scalars(&hooks::output(rendered, instance.hooks), &found));
    Some((found, Digest::of(format!("{fields}{patches}"))))
}

/// A checksum is no such value, and neither is one that anything else depends on.
fn restarts(number: usize, call: &Call, reaches: &[Reach]) -> bool {
    let own = || call.reaches.iter().map(|reach| &reaches[*reach]);
    let is_in_job = |reach: &Reach| reach.address.kind == "Job";
    let is_pod_annotation = |reach: &Reach| {
        let section = ["template", "metadata", "annotations"].map(|key| Step::Key(key.into()));
        reach.address.path.steps.windows(3).any(|steps| steps == section)
    };
    let names_a_job = own().any(|reach| reach.is_name && is_in_job(reach));
    (names_a_job || own().any(|reach| is_pod_annotation(reach) && !reach.calls[&number]))
        && own().all(|reach| is_pod_annotation(reach) || (names_a_job && is_in_job(reach)))
}
