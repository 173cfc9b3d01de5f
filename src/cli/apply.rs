//! `manifestry apply`

use super::Failure;
use super::remote::{RemoteArgs, application_name};
use crate::service::ApplyResult;

pub(super) fn run(args: &RemoteArgs) -> Result<(), Failure> {
    let outcome = args.send(false)?;
    if !outcome.errors.is_empty() {
        return Err(Failure::Documents);
    }
    let documents = outcome
        .documents
        .iter()
        .map(|document| format!("{} {} (revision {})\n", document.key, past_tense(document.result), document.revision));
    let renders = outcome.renders.iter().map(|render| {
        let effect = if render.changed { "new manifests" } else { "same manifests" };
        format!("{} rendered (record {}, {effect})\n", application_name(render), render.number)
    });
    super::print(documents.chain(renders).collect::<String>().as_bytes())
}

pub(super) fn past_tense(result: ApplyResult) -> &'static str {
    match result {
        ApplyResult::Created => "created",
        ApplyResult::Updated => "updated",
        ApplyResult::Unchanged => "unchanged",
    }
}
