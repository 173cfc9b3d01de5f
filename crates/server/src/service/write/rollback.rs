//! Holding an application on an earlier record's inputs, releasing it, and rotating its generated values.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::commit::entries::Entries;
use super::commit::operation::{Draft, Operation};
use super::hazards::Review;
use super::rotate;
use crate::service::auth::masking;
use crate::service::read::records;
use crate::service::rendering::{Job, Judging, Known, Predecessor, Rendered, StoredDetails};
use crate::service::view::only;
use crate::service::view::queries::{ActiveHold, Document, LastRecord, NumberedRecord};
use crate::service::{Caller, Error, RecordDiff, Release, RenderRecord, Result, Service, WriteOptions};
use crate::store::holds;
use manifestry_engine::model::{Details, Diagnostic, DocumentKey, Hold, HoldReason, Record, Report};
use manifestry_engine::render::Rotation;
use manifestry_value::Code;

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Rollback {
    /// The record whose inputs to go back to.
    #[schema(minimum = 1)]
    pub to: u32,
    /// Go back to its sensitive sets too. Otherwise they stay current, so that a revoked password stays revoked.
    #[serde(default)]
    pub secrets: bool,
}

/// An application's current record after a rollback, a release or a rotation.
#[derive(Debug, Serialize, ToSchema)]
pub struct HeldRecord {
    #[serde(flatten)]
    pub record: RenderRecord,
    /// Null unless it is held.
    pub hold: Option<Hold>,
    /// In a dry run, what would change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<RecordDiff>,
    /// In a dry run: the hazards that are not accepted, for which the write would be refused.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hazards: Vec<Diagnostic>,
}

/// Why an application is rendered again, though none of its documents has changed.
pub enum Intervention {
    RollBack(Rollback),
    /// Ends any hold, and renders the current documents.
    Release,
    Rotate(Rotation),
}

impl Service {
    pub async fn intervene(
        self: &Arc<Self>,
        caller: &Caller,
        key: DocumentKey,
        intervention: Intervention,
        options: WriteOptions,
    ) -> Result<HeldRecord> {
        self.rerender(&caller.writing([&key], options.dry_run)?, Rerender { key, intervention }, options).await
    }

    /// A dry run of a release, for any reader. Being refused is one of its outcomes.
    pub async fn try_release(self: &Arc<Self>, caller: &Caller, key: &DocumentKey) -> Result<Release> {
        let caller = &caller.looking_ahead(key)?;
        let change = Rerender { key: key.clone(), intervention: Intervention::Release };
        let options = WriteOptions { dry_run: true, ..WriteOptions::default() };
        let (report, faults, diff) = match self.rerender(caller, change, options).await {
            Ok(HeldRecord { record, diff, hazards, .. }) => {
                let Details { warnings, faults, .. } = record.details;
                (Report { warnings, hazards, ..Report::default() }, faults, diff)
            }
            Err(Error::Rejected(rejection)) => (rejection.report, Vec::new(), None),
            Err(error) => return Err(error),
        };
        Ok(Release { report, faults, diff, has_stand_ins: caller.is_planning() })
    }

    async fn rerender(
        self: &Arc<Self>,
        caller: &Caller,
        change: Rerender,
        options: WriteOptions,
    ) -> Result<HeldRecord> {
        let (_permit, dry_run) = (self.admit_dry_run(caller, &options).await?, options.dry_run);
        let (plan, record) =
            self.perform(caller, options, change).await.map_err(|error| masking::error(caller, error))?;
        let Plan { before, hold, rendered, details, review, .. } = plan;
        let is_comparable = dry_run && rendered.is_whole && !matches!(before.content, Known::No);
        let pair = is_comparable.then(|| (Some(before), record.clone(), rendered.content));
        let diff = self.view(caller).compare_all(caller, Vec::from_iter(pair), &Default::default()).await?.pop();
        let mut record = RenderRecord::shown_to(caller, record, Some(details));
        self.disclose_records(&caller.outside_share(), vec![&mut record.record]).await?;
        record.record.shown_digest.take_if(|_| caller.is_planning());
        Ok(HeldRecord { record, hold, diff, hazards: review.report.hazards })
    }
}

struct Rerender {
    key: DocumentKey,
    intervention: Intervention,
}

struct Plan {
    before: Predecessor,
    held_before: Option<Hold>,
    hold: Option<Hold>,
    rendered: Rendered,
    details: StoredDetails,
    review: Review,
}

impl Operation for Rerender {
    type Plan = Plan;
    type Output = (Plan, Record);

    async fn plan(&mut self, draft: &mut Draft<'_>) -> Result<Plan> {
        let key = &self.key;
        draft.view.document(key).await?;
        let last = draft.view.ask(LastRecord(key.clone())).await?.ok_or_else(|| Error::no_document(key))?;
        let held_before = draft.view.ask(ActiveHold(key.clone())).await?;
        let before = only(draft.loader.predecessors(&mut draft.view, vec![last.clone()]).await?)?;
        let following = |job: Job| job.after(Some(&before));
        let (hold, rendered) = match &self.intervention {
            Intervention::Rotate(rotation) => (
                held_before.clone(),
                draft.render(following(rotate::job(&last, held_before.as_ref(), rotation)?)).await?,
            ),
            Intervention::Release => (None, draft.render(following(Job::current(key, Some(&last)))).await?),
            &Intervention::RollBack(Rollback { to, secrets }) => {
                let target = draft.view.ask(NumberedRecord(key.clone(), to)).await?;
                let target = target.ok_or_else(|| Error::NotFound(format!("{key} has no record {to}")))?;
                if target.history_only {
                    return Err(records::history_only(key, to));
                }
                // An erased record will do if only a sensitive set was erased, since that is not read again.
                let rendered = match draft.render(following(Job::again(&target, secrets, Judging::Strictly))).await {
                    Err(error) if error.code() == Code::Erased => return Err(records::erased(key, to)),
                    rendered => rendered?,
                };
                let prerendered = rendered.application.prerendered();
                if !secrets && let Some(set) = prerendered.and_then(|it| it.secrets.as_ref()) {
                    let current = draft.view.ask(Document(set.key.clone())).await?.current();
                    if !current.is_some_and(|current| target.is_made_from(&current)) {
                        return Err(Error::Conflict(format!(
                            "record {to} of {key} is prerendered, with secrets that have changed since; \
                             to go back to those too, add `secrets`"
                        )));
                    }
                }
                let secrets = secrets || prerendered.is_some();
                (Some(Hold { reason: HoldReason::Rollback, record: to, secrets }), rendered)
            }
        };
        let (rendered, review) = draft.review_one(rendered, Some(&before)).await?;
        let unpacked = draft.view.compute_one(rendered.content.details.clone(), |blob| StoredDetails::unpack(&blob));
        let mut details = unpacked.await??;
        details.details.warnings.iter_mut().zip(&rendered.warnings).for_each(|(shown, it)| shown.known = it.known);
        Ok(Plan { before, held_before, hold, rendered, details, review })
    }

    fn enter(&mut self, plan: Plan, entries: &mut Entries) -> (Plan, Record) {
        entries.accept(plan.review.accepted.clone());
        let record = match (&plan.held_before, &plan.hold) {
            (before, Some(hold)) if before.as_ref() != Some(hold) => {
                holds::place(&mut entries.journal, &self.key, hold);
                entries.record(&plan.rendered, Some(&plan.before.record))
            }
            (Some(before), None) => {
                holds::release(&mut entries.journal, &self.key, before);
                entries.record_if_new(&plan.rendered, Some(&plan.before.record))
            }
            _ => entries.record_if_new(&plan.rendered, Some(&plan.before.record)),
        };
        (plan, record)
    }
}
