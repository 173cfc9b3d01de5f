//! The answer to a request that stores documents.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::submission::{Step, Submitted};
use crate::service::auth::masking::application_name;
use crate::service::rendering::{Known, StoredDetails};
use crate::service::view::View;
use crate::service::{Caller, Error, RecordDiff, Rejection, Result, Service};
use manifestry_engine::model::{Diagnostic, Digest, DocumentKey, Name, Permission, Report, Revision};
use manifestry_value::Code;

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Applied {
    /// Those of the request in its order, then those that were pruned.
    pub documents: Vec<AppliedDocument>,
    /// The request's own applications first, then the others that it affects. In a dry run, one that would be pruned
    /// is last, with the `number` 0.
    pub renders: Vec<AppliedRender>,
    pub warnings: Vec<Warning>,
    /// In a dry run: the hazards that are not accepted, for which the write would be refused.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hazards: Vec<Diagnostic>,
    /// The applications, as `namespace/name`, that a hold keeps a document of this request from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub held: Vec<String>,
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

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Warning {
    #[serde(flatten)]
    pub diagnostic: Diagnostic,
    /// In a dry run: the change did not bring it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub known: bool,
}

impl AppliedDocument {
    pub(super) fn of(revision: &Revision, result: ApplyResult) -> Self {
        AppliedDocument { key: revision.key.clone(), revision: revision.revision, result, version: None, owner: None }
    }
}

impl Submitted {
    pub(super) async fn answer(self, mut view: View<'_>, caller: &Caller, dry_run: bool) -> Result<Applied> {
        let mut digests = self.digests(view.service, caller).await;
        let known = if dry_run { self.known_warnings(&mut view).await? } else { Vec::new() };
        let Submitted { documents, renders: steps, held, report } = self;

        let (mut renders, mut places, mut pairs) = (Vec::new(), Vec::new(), Vec::new());
        for Step { before, record, content } in steps.into_iter().filter(|it| dry_run || it.record.number > 0) {
            let readable = caller.may_on(Permission::Read, &record.key);
            renders.push(AppliedRender {
                namespace: record.key.namespace.clone(),
                application: record.key.name.clone(),
                number: record.number,
                digest: digests.remove(&record.key),
                changed: record.changed,
                diff: None,
            });
            let is_comparable = before.as_ref().is_none_or(|before| !matches!(before.content, Known::No));
            if let Some(content) = content.filter(|_| dry_run && readable && is_comparable) {
                places.push(renders.len() - 1);
                pairs.push((before, record, content));
            }
        }
        for (place, diff) in places.into_iter().zip(view.compare_all(pairs).await?) {
            let render = &mut renders[place];
            render.changed |= !diff.manifests.objects.is_empty();
            render.diff = Some(diff);
        }
        if report.failed() {
            return Err(Error::Rejected(Box::new(Rejection { report, renders })));
        }
        let Report { warnings, hazards, .. } = report;
        let warning = |(at, diagnostic)| Warning { diagnostic, known: known.get(at) == Some(&true) };
        let (warnings, held) =
            (warnings.into_iter().enumerate().map(warning).collect(), held.iter().map(application_name).collect());
        Ok(Applied { documents, renders, warnings, hazards, held })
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

    /// For each warning, whether the record before had it, or it is about something that the request leaves alone.
    async fn known_warnings(&self, view: &mut View<'_>) -> Result<Vec<bool>> {
        let warnings = &self.report.warnings;
        let warned = HashSet::<_>::from_iter(warnings.iter().filter_map(|it| it.application.as_ref()));
        let steps = Vec::from_iter(self.renders.iter().filter(|it| warned.contains(&application_name(&it.record.key))));
        let contents = view.contents(&Vec::from_iter(steps.iter().map(|step| step.before.as_ref()))).await?;
        let details = view.compute(contents, |it| it.map(|it| StoredDetails::unpack(&it.details)).transpose()).await?;
        let mut earlier = HashSet::new();
        for (step, details) in steps.iter().zip(details) {
            let before = details?.into_iter().flat_map(|stored| stored.details.warnings);
            earlier
                .extend(before.map(|it| (application_name(&step.record.key), it.code, it.object, it.path, it.message)));
        }

        let changed = self.documents.iter().filter(|it| it.result != ApplyResult::Unchanged);
        let changed = HashSet::<_>::from_iter(changed.map(|it| it.key.to_string()));
        let sent = HashSet::<_>::from_iter(self.documents.iter().map(|it| it.key.to_string()));
        let is_known =
            |Diagnostic { code, message, application, object, path, source, .. }: Diagnostic| match application {
                Some(name) if code == Code::Held => self.held.iter().all(|key| application_name(key) != name),
                Some(_) if matches!(code, Code::ImmutableField | Code::LeftBehind) => false,
                Some(name) => earlier.contains(&(name, code, object, path, message)),
                None => source.is_some_and(|it| sent.contains(&it.document) && !changed.contains(&it.document)),
            };
        Ok(warnings.iter().cloned().map(is_known).collect())
    }
}
