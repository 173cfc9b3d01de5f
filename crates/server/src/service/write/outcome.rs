//! The answer to a request that stores documents.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::submission::{Step, Submitted};
use crate::service::auth::masking::application_name;
use crate::service::rendering::Known;
use crate::service::view::View;
use crate::service::{Caller, Error, RecordDiff, Rejection, Result, Service};
use manifestry_engine::model::{Diagnostic, Digest, DocumentKey, Name, Permission, Report, Revision};

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Applied {
    /// Those of the request in its order, then those that were pruned.
    pub documents: Vec<AppliedDocument>,
    /// The request's own applications first, then the others that it affects. In a dry run, one that would be pruned
    /// is last, with the `number` 0.
    pub renders: Vec<AppliedRender>,
    pub warnings: Vec<Diagnostic>,
    /// In a dry run: the hazards that are not accepted, for which the write would be refused.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hazards: Vec<Diagnostic>,
    /// Why the records among `renders` that are history only are so.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<Diagnostic>,
    /// The applications, as `namespace/name`, that a hold keeps a document of this request from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub held: Vec<String>,
    /// Those of `held` that an earlier hold keeps from a change which this very request made.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub blocked: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum ApplyResult {
    Created,
    Updated,
    Unchanged,
    Deleted,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct AppliedRender {
    pub namespace: Option<Name>,
    pub application: Name,
    pub number: u32,
    /// Null if the caller cannot read the application's namespace or gets stand-ins, or if the manifests hold a secret and it
    /// lacks `pull`.
    pub digest: Option<Digest>,
    pub changed: bool,
    /// Whether it has faults, so that no route delivers it.
    #[serde(default, rename = "historyOnly", skip_serializing_if = "std::ops::Not::not")]
    pub history_only: bool,
    /// In a dry run, if the caller can read the application's namespace, and no stand-in keeps it from rendering.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<RecordDiff>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct AppliedDocument {
    #[serde(flatten)]
    pub key: DocumentKey,
    pub revision: u32,
    pub result: ApplyResult,
    /// If only this version of a component was pruned.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// If it existed, and this request gives it another owner.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<Name>,
}

impl AppliedDocument {
    pub(super) fn of(revision: &Revision, result: ApplyResult) -> Self {
        AppliedDocument { key: revision.key.clone(), revision: revision.revision, result, version: None, owner: None }
    }
}

impl Submitted {
    pub(super) async fn answer(self, mut view: View<'_>, caller: &Caller, dry_run: bool) -> Result<Applied> {
        let mut digests = self.digests(view.service, caller).await;
        let Submitted { documents, renders: steps, charts, held, faults, mut report } = self;
        mark_unchanged(&mut report.warnings, &documents);

        let (mut renders, mut places, mut pairs) = (Vec::new(), Vec::new(), Vec::new());
        for Step { before, record, content } in steps.into_iter().filter(|it| dry_run || it.record.number > 0) {
            let readable = caller.may_on(Permission::Read, &record.key);
            renders.push(AppliedRender {
                namespace: record.key.namespace.clone(),
                application: record.key.name.clone(),
                number: record.number,
                digest: digests.remove(&record.key),
                changed: record.changed,
                history_only: record.history_only,
                diff: None,
            });
            let is_comparable = before.as_ref().is_none_or(|before| !matches!(before.content, Known::No));
            if let Some(content) = content.filter(|_| dry_run && readable && is_comparable) {
                places.push(renders.len() - 1);
                pairs.push((before, record, content));
            }
        }
        for (place, diff) in places.into_iter().zip(view.compare_all(caller, pairs, &charts).await?) {
            let render = &mut renders[place];
            render.changed |= !diff.manifests.objects.is_empty();
            render.diff = Some(diff);
        }
        if report.failed() {
            return Err(Error::Rejected(Box::new(Rejection { report, renders })));
        }
        let Report { warnings, hazards, .. } = report;
        let blocked = held.iter().filter(|it| it.is_blocked).map(|it| application_name(&it.application)).collect();
        let held = held.iter().map(|it| application_name(&it.application)).collect();
        Ok(Applied { documents, renders, warnings, hazards, faults, held, blocked })
    }

    /// Those that the caller gets. The write may be stored by now, so a failure only leaves them out.
    async fn digests(&self, service: &Service, caller: &Caller) -> HashMap<DocumentKey, Digest> {
        let is_told = |step: &&Step| {
            !caller.gets_stand_ins(&step.record.key)
                && step.record.number > 0
                && caller.may_on(Permission::Read, &step.record.key)
        };
        let steps = Vec::from_iter(self.renders.iter().filter(is_told));
        let masked = steps.iter().filter(|step| !caller.may_on(Permission::Pull, &step.record.key));
        let details = masked.filter_map(|step| step.content.as_ref()).map(|it| (it.details.digest, it.details.clone()));
        let (details, records) = (HashMap::from_iter(details), Vec::from_iter(steps.iter().map(|step| &step.record)));
        let digests = service.manifest_digests(&caller.outside_share(), &records, details).await;
        let digests = records.into_iter().zip(digests.unwrap_or_default());
        digests.filter_map(|(record, digest)| Some((record.key.clone(), digest?))).collect()
    }
}

/// A warning that comes from reading a document is known if the request only sends that document again.
fn mark_unchanged(warnings: &mut [Diagnostic], documents: &[AppliedDocument]) {
    let mut placed = warnings.iter_mut().filter(|it| it.application.is_none() && it.source.is_some()).peekable();
    if placed.peek().is_none() {
        return;
    }
    let mut is_unchanged = HashMap::new();
    for AppliedDocument { key, result, owner, .. } in documents {
        *is_unchanged.entry(key.to_string()).or_insert(true) &= *result == ApplyResult::Unchanged && owner.is_none();
    }
    for warning in placed {
        warning.known = warning.source.as_ref().is_some_and(|it| is_unchanged.get(&it.document) == Some(&true));
    }
}
