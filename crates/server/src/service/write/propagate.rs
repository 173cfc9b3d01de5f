//! Carries a change of documents through to the records of every application that it affects.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::commit::operation::Draft;
use super::hazards::Hazard;
use super::kept_back::{Held, KeptBack, held_warnings};
use super::prune::Removal;
use crate::service::auth::masking::about_application;
use crate::service::rendering::{Batch, Content, Job, Judging, Predecessor, Rendered};
use crate::service::view::queries::{ActiveHold, AllOf, Dependents, LastRecord};
use crate::service::{Error, Result};
use crate::store::dependencies::Target;
use manifestry_engine::model::{
    Diagnostic, DocumentKey, Hold, HoldReason, Kind, Permission, Record, RecordInput, Report, Revision,
};
use manifestry_engine::render::Live;
use manifestry_value::Code;

/// A write that has this many renders no further. More would tell its writer nothing new, and cost everybody.
const MOST_ERRORS: usize = 100;

/// A write that affects more applications takes much memory, so its token may have only a few at once. A dry run has
/// been admitted already.
const HEAVY_FAN_OUT: usize = 256;

/// What a request does to one document, which may stay as it was.
pub(super) struct Change {
    pub before: Option<Arc<Revision>>,
    /// The revision that is current afterwards.
    pub after: Arc<Revision>,
    /// The number of the last revision that it adds. For a component with versions, that need not be `after`.
    pub last_added: Option<u32>,
}

impl Change {
    pub fn is_real(&self) -> bool {
        self.last_added.is_some() || self.before.as_ref().is_none_or(|before| before.revision != self.after.revision)
    }

    /// Both, since a CustomResourceDefinition can come to define another kind.
    fn revisions(&self) -> impl Iterator<Item = &Arc<Revision>> {
        self.before.iter().filter(|before| before.defines != self.after.defines).chain([&self.after])
    }

    fn rotates_secrets(&self) -> bool {
        self.is_real() && (self.after.sensitive || self.before.as_ref().is_some_and(|before| before.sensitive))
    }
}

/// What follows from a request's changes.
#[derive(Default)]
pub(super) struct Effects {
    /// Those that `force` places.
    pub holds: Vec<(DocumentKey, Hold)>,
    /// Each with the record that it follows.
    pub renders: Vec<(Rendered, Option<Predecessor>)>,
    /// The last records of the applications that it deletes.
    pub deleted: Vec<Predecessor>,
    pub accepted: IndexSet<(DocumentKey, Code)>,
    /// Why the records that are history only are so, as the caller may see it.
    pub faults: Vec<Diagnostic>,
    /// The applications that a recorded hazard keeps it from deleting.
    pub undeleted: Vec<(DocumentKey, Code)>,
    /// The applications that a hold keeps the request from.
    pub kept_back: Vec<KeptBack>,
    /// As the caller may see it.
    pub report: Report,
}

/// The applications that a request concerns, in the order of the answer.
struct Affected {
    applications: IndexMap<DocumentKey, Concerned>,
    /// The sensitive sets that change.
    rotated: HashSet<DocumentKey>,
    /// Whether policies have changed, so that the same inputs may get another verdict.
    has_new_policies: bool,
}

/// One application, as it stands before the request.
#[derive(Default)]
struct Concerned {
    /// Whether its inputs or policies change. If not, its documents were only sent again, and a pipeline must still
    /// learn of its hold.
    is_changed: bool,
    /// Whether only its policies do.
    is_only_checked: bool,
    is_created: bool,
    /// Whether its faults make its record history only, and do not refuse the request.
    records_faults: bool,
    hold: Option<Hold>,
    /// Whether `force` has just placed that hold.
    is_newly_held: bool,
    last: Option<Arc<Record>>,
    /// The same record, as the caller may compare with it.
    before: Option<Predecessor>,
    live: Option<Content>,
}

impl Affected {
    fn job(&self, key: &DocumentKey) -> Option<Job> {
        let Concerned { hold, last, before, live, is_only_checked, records_faults, .. } = &self.applications[key];
        let job = match (hold, last) {
            (Some(hold), last) => {
                let last = last.as_ref()?;
                let mut sources = last.inputs.iter().filter_map(RecordInput::key);
                let rotates = !hold.secrets && sources.any(|key| self.rotated.contains(&key));
                (rotates || self.has_new_policies).then(|| Job::held(last, hold))?
            }
            // From its record, so that a check that came after that stands in no policy's way.
            (None, Some(last)) if *is_only_checked && !last.history_only => Job::again(last, false, Judging::Strictly),
            // A new version concerns every application that pins some version, and changes the choice of few.
            (None, _) => Job {
                unless: last.clone().filter(|_| !self.has_new_policies && live.is_none()),
                live: live.clone(),
                ..Job::current(key, last.as_deref())
            },
        };
        Some(job.after(before.as_ref()).recording_faults(*records_faults && hold.is_none()))
    }

    /// A hold keeps no policy back, and whoever writes one team's parameters must not hear of another's holds.
    fn holds(&self) -> BTreeMap<DocumentKey, Held> {
        let told = self.applications.iter().filter(|(_, it)| !it.is_only_checked || it.is_newly_held);
        let held =
            |it: &Concerned| Some(Held { hold: it.hold.clone()?, is_new: it.is_newly_held, is_changed: it.is_changed });
        told.filter_map(|(key, it)| Some((key.clone(), held(it)?))).collect()
    }
}

impl Draft<'_> {
    /// The loader must have the changes laid over it. `hazards` are those that the caller has found already.
    pub(super) async fn propagate(
        &mut self,
        changes: &[Change],
        removals: &[Removal],
        live: &Arc<[Live]>,
        hazards: Vec<Hazard>,
    ) -> Result<Effects> {
        for Removal { revision, among, .. } in removals {
            if among.is_some() { self.loader.withdraw(revision) } else { self.loader.remove(&revision.key) }
        }
        let sent = changes.iter().map(|it| &it.after.key).filter(|key| key.kind == Kind::Application);
        let live =
            self.loader.assign_live(&mut self.view, live, sent.cloned().collect(), self.options.record_faults).await?;
        let mut affected = self.find_affected(changes, removals, live).await?;
        let changed = affected.applications.iter().filter(|(_, it)| it.is_changed);
        let mut batch = Batch::new(changed.filter_map(|(key, _)| affected.job(key)).collect());
        let mut effects = Effects::default();
        while batch.remaining() > 0 && effects.report.errors.len() < MOST_ERRORS {
            for (key, result) in batch.next(&mut self.view, &mut self.loader).await? {
                batch.extend(self.take_in(key, result, &mut affected, &mut effects));
            }
        }

        if changes.iter().any(|it| it.after.key.kind.is_policy())
            && let Ok(judges) = self.loader.judges(&mut self.view).await?
        {
            let idle = judges.policies.idle().filter(|(key, _)| changes.iter().any(|it| it.after.key == **key));
            effects.report.warnings.extend(idle.map(|(_, warning)| warning.into()));
        }
        let holds = affected.holds();
        effects.kept_back = self.kept_back(&holds, changes, removals).await?;
        let deleted = removals.iter().filter(|it| it.deletes_an_application());
        let last = self.view.ask_all(deleted.map(|it| LastRecord(it.revision.key.clone())).collect()).await?;
        effects.deleted = self.loader.predecessors(&mut self.view, last.into_iter().flatten().collect()).await?;
        // An application that failed might have taken over what another one drops.
        if !effects.report.failed() {
            let review = self.review(&mut effects.renders, &effects.deleted, hazards).await?;
            effects.report.extend(review.report);
            (effects.accepted, effects.undeleted) = (review.accepted, review.undeleted);
        }
        self.report_faults(&mut effects).await?;

        let Report { errors, warnings, .. } = &mut effects.report;
        warnings.extend(held_warnings(&holds, &effects.kept_back));
        if batch.remaining() > 0 || errors.len() > MOST_ERRORS {
            errors.truncate(MOST_ERRORS);
            let message = format!("the write was given up at its first {MOST_ERRORS} errors; there may be more");
            warnings.push(Diagnostic::new(Code::LimitExceeded, message));
        }
        Ok(effects)
    }

    /// Gives another job for an application that has just been held, and must still get its new secrets.
    fn take_in(
        &self,
        key: DocumentKey,
        result: Result<Rendered, Report>,
        affected: &mut Affected,
        effects: &mut Effects,
    ) -> Option<Job> {
        let shown = |found| about_application(self.caller, &key, found);
        let concerned = &mut affected.applications[&key];
        match (
            result,
            concerned.last.as_ref().filter(|_| self.options.force && !concerned.is_created && concerned.live.is_none()),
        ) {
            (Ok(mut rendered), _) => {
                // Its hazards decide whether it is news, and they are not known yet.
                let follows_faults = concerned.before.as_ref().is_some_and(|it| it.record.history_only);
                if !follows_faults && self.caller.may_on(Permission::Read, &key) {
                    // What has just made it held is listed already.
                    if concerned.is_newly_held {
                        rendered.warnings.retain(|warning| warning.code != Code::PolicyViolation);
                    }
                    effects.report.warnings.extend(shown(std::mem::take(&mut rendered.warnings)));
                }
                let before = concerned.before.as_ref();
                if follows_faults
                    || rendered.live.is_some()
                    || !before.is_some_and(|before| rendered.repeats(&before.record))
                {
                    effects.renders.push((rendered, before.cloned()));
                }
            }
            (Err(report), None) => effects.report.errors.extend(shown(report.errors)),
            (Err(report), Some(last)) => {
                effects.report.warnings.extend(shown(report.errors));
                if concerned.hold.is_none() {
                    let hold = Hold { reason: HoldReason::Force, record: last.number, secrets: false };
                    effects.holds.push((key.clone(), hold.clone()));
                    (concerned.hold, concerned.is_newly_held) = (Some(hold), true);
                    return affected.job(&key);
                }
            }
        }
        None
    }

    async fn find_affected(
        &mut self,
        changes: &[Change],
        removals: &[Removal],
        mut live: HashMap<DocumentKey, Content>,
    ) -> Result<Affected> {
        let (real, repeated): (Vec<_>, Vec<_>) = changes.iter().partition(|change| change.is_real());
        let [others, repeated] = [&real, &repeated]
            .map(|all| Vec::from_iter(all.iter().copied().filter(|it| !it.after.key.kind.is_policy())));
        let mut changed = self.concerned_by(&others).await?;
        let (deleted, sources): (Vec<_>, Vec<_>) = removals.iter().partition(|it| it.deletes_an_application());
        let gone = Vec::from_iter(sources.iter().map(|it| &it.revision));
        changed.extend(self.users_of(gone.iter().copied().filter(|it| !it.key.kind.is_policy()).collect()).await?);

        let written = Vec::from_iter(real.iter().map(|it| &it.after).chain(gone));
        let checked = self.judged_anew(&written).await?;
        let has_new_policies = !checked.is_empty();
        let resent = self.concerned_by(&repeated).await?;

        // One that is history only is judged again whenever it is sent, since the request may accept its hazards.
        let unchanged = repeated.iter().map(|it| &it.after.key).filter(|key| key.kind == Kind::Application);
        let last = self.view.ask_all(unchanged.cloned().map(LastRecord).collect()).await?;
        changed.extend(last.iter().flatten().filter(|it| it.history_only).map(|it| it.key.clone()));

        let mut applications = IndexMap::<_, Concerned>::new();
        for key in changed.into_iter().chain(resent.iter().filter(|key| live.contains_key(key)).cloned()) {
            applications.entry(key).or_default().is_changed = true;
        }
        for key in checked {
            let is_only_checked = !resent.contains(&key);
            applications.entry(key).or_insert(Concerned { is_changed: true, is_only_checked, ..Concerned::default() });
        }
        resent.into_iter().for_each(|key| _ = applications.entry(key).or_default());
        let deleted = HashSet::<_>::from_iter(deleted.iter().map(|it| &it.revision.key));
        applications.retain(|key, _| !deleted.contains(key));

        let changed = Vec::from_iter(applications.iter().filter(|(_, it)| it.is_changed).map(|(key, _)| key.clone()));
        if changed.len() > HEAVY_FAN_OUT && !self.options.dry_run {
            self.admit().await?;
        }
        for change in changes.iter().filter(|it| it.before.is_none()) {
            applications.entry(change.after.key.clone()).and_modify(|it| it.is_created = true);
        }
        let sent = HashSet::<_>::from_iter(changes.iter().map(|it| &it.after.key));
        let last = Vec::from_iter(
            self.view.ask_all(changed.into_iter().map(LastRecord).collect()).await?.into_iter().flatten(),
        );
        for (before, last) in self.loader.predecessors(&mut self.view, last.clone()).await?.into_iter().zip(last) {
            let concerned = &mut applications[&last.key];
            let before = if concerned.is_created { before.deleted() } else { before };
            // Faults that have been recorded must not stand in the way of whoever writes a policy or a shared document.
            concerned.records_faults = last.history_only && !sent.contains(&last.key);
            (concerned.before, concerned.last) = (Some(before), Some(last));
        }
        let holds = self.view.ask_all(applications.keys().cloned().map(ActiveHold).collect()).await?;
        for ((key, concerned), hold) in applications.iter_mut().zip(holds) {
            (concerned.hold, concerned.live) = (hold, live.remove(key));
            concerned.records_faults |= self.options.record_faults && self.caller.reaches(key);
            if concerned.hold.is_some() && concerned.live.is_some() {
                return Err(Error::Conflict(format!(
                    "{key} is held, so it takes over no live objects; release it first"
                )));
            }
        }
        let rotated = changes.iter().filter(|it| it.rotates_secrets()).map(|it| it.after.key.clone()).collect();
        Ok(Affected { applications, rotated, has_new_policies })
    }

    async fn users_of(&mut self, revisions: Vec<&Arc<Revision>>) -> Result<Vec<DocumentKey>> {
        // All versions of a component have the same dependents.
        let targets = IndexSet::<_>::from_iter(revisions.into_iter().map(|it| Target::of(it)));
        let users = self.view.ask_all(targets.into_iter().map(Dependents).collect()).await?;
        Ok(users.into_iter().flatten().map(|dependency| dependency.application).collect())
    }

    /// The applications that may get another verdict once these documents are written or removed.
    async fn judged_anew(&mut self, written: &[&Arc<Revision>]) -> Result<Vec<DocumentKey>> {
        if written.iter().any(|it| it.key.kind.is_policy() || it.key.kind == Kind::ConfigMap)
            && let Ok(judges) = self.loader.judges(&mut self.view).await?
            && written.iter().any(|it| judges.policies.depend_on(&it.key))
        {
            // Only a render shows which applications a policy matches.
            return self.view.ask(AllOf(Kind::Application)).await;
        }
        self.users_of(written.iter().copied().filter(|it| it.key.kind.is_policy()).collect()).await
    }

    /// The applications among `changes`, then those that follow any of the other documents.
    async fn concerned_by(&mut self, changes: &[&Change]) -> Result<IndexSet<DocumentKey>> {
        let revisions = changes.iter().flat_map(|change| change.revisions()).cloned();
        let (applications, sources): (Vec<_>, Vec<_>) = revisions.partition(|it| it.key.kind == Kind::Application);
        let dependents = self.view.ask_all(sources.iter().map(|it| Dependents(Target::of(it))).collect()).await?;
        let followers = dependents.into_iter().flatten().filter(|dependency| !dependency.pinned);
        let mut followers = Vec::from_iter(followers.map(|dependency| dependency.application));
        followers.sort();
        Ok(applications.iter().map(|application| application.key.clone()).chain(followers).collect())
    }
}
