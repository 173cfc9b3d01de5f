//! Carries a change of documents through to the records of every application that it affects.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexSet;

use super::commit::operation::Draft;
use super::prune::Removal;
use crate::service::Result;
use crate::service::auth::masking::{about_application, application_name};
use crate::service::rendering::{Batch, Job, Judging, Known, Predecessor, Rendered};
use crate::service::view::queries::{ActiveHold, AllOf, Dependents, LastRecord};
use crate::store::dependencies::Target;
use manifestry_engine::model::{
    Diagnostic, DocumentKey, Hold, HoldReason, Kind, Permission, Record, RecordInput, Report, Revision,
};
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
    /// In a dry run, the last records of the applications that would be deleted.
    pub deleted: Vec<Predecessor>,
    /// The applications that a hold keeps the request from.
    pub kept_back: Vec<DocumentKey>,
    /// As the caller may see it.
    pub report: Report,
}

/// The applications that a request concerns, as they stand before it.
struct Affected {
    /// Those whose inputs change, in the order of the answer.
    changed: IndexSet<DocumentKey>,
    /// Also of the applications whose documents were only sent again: a pipeline must learn why nothing moves.
    holds: BTreeMap<DocumentKey, Hold>,
    /// Those of `holds` that `force` places.
    placed: HashSet<DocumentKey>,
    last: HashMap<DocumentKey, Arc<Record>>,
    /// The same records, as the caller may compare with them.
    before: HashMap<DocumentKey, Predecessor>,
    created: HashSet<DocumentKey>,
    rotated: HashSet<DocumentKey>,
    /// Whether policies have changed, so that the same inputs may get another verdict.
    is_judged_anew: bool,
    /// Those of `changed` that are there for no other reason.
    only_judged: HashSet<DocumentKey>,
}

impl Affected {
    /// What, if anything, a held application must render.
    fn job_while_held(&self, key: &DocumentKey, hold: &Hold) -> Option<Job> {
        let last = self.last.get(key)?;
        let rotates = !hold.secrets && last.inputs.iter().any(|input| self.rotated.iter().any(|set| input.names(set)));
        (rotates || self.is_judged_anew).then(|| Job::held(last, hold))
    }

    fn job(&self, key: &DocumentKey) -> Option<Job> {
        let job = match (self.holds.get(key), self.last.get(key)) {
            (Some(hold), _) => self.job_while_held(key, hold),
            // From its record, so that a check that came after that stands in no policy's way.
            (None, Some(last)) if self.only_judged.contains(key) => Some(Job::again(last, false, Judging::Strictly)),
            // A new version concerns every application that pins some version, and changes the choice of few.
            (None, _) => Some(Job {
                unless: self.last.get(key).cloned().filter(|_| !self.is_judged_anew),
                ..Job::current(key, self.last.get(key).map(Arc::as_ref))
            }),
        }?;
        Some(job.after(self.before.get(key)))
    }
}

impl Draft<'_> {
    /// The loader must have the changes laid over it.
    pub(super) async fn propagate(&mut self, changes: &[Change], removals: &[Removal]) -> Result<Effects> {
        for Removal { revision, among, .. } in removals {
            if among.is_some() { self.loader.withdraw(revision) } else { self.loader.remove(&revision.key) }
        }
        let mut affected = self.find_affected(changes, removals).await?;
        let mut batch = Batch::new(affected.changed.iter().filter_map(|key| affected.job(key)).collect());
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
        // A hold keeps no policy back, and whoever writes one team's parameters must not hear of another's holds.
        affected.holds.retain(|key, _| !affected.only_judged.contains(key) || affected.placed.contains(key));
        effects.kept_back = self.kept_back(&affected.holds, changes).await?;
        if self.options.dry_run {
            let deleted = removals.iter().filter(|it| it.deletes_an_application());
            let last = self.view.ask_all(deleted.map(|it| LastRecord(it.revision.key.clone())).collect()).await?;
            effects.deleted = self.loader.predecessors(&mut self.view, last.into_iter().flatten().collect()).await?;
        }

        let Report { errors, warnings, .. } = &mut effects.report;
        warnings.extend(affected.holds.iter().map(|(key, hold)| held_warning(key, hold)));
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
        let last = affected.last.get(&key);
        match (result, last.filter(|_| self.options.force && !affected.created.contains(&key))) {
            (Ok(mut rendered), _) => {
                if self.caller.may_on(Permission::Read, &key) {
                    // What has just made it held is listed already.
                    if affected.placed.contains(&key) {
                        rendered.warnings.retain(|warning| warning.code != Code::PolicyViolation);
                    }
                    effects.report.warnings.extend(shown(std::mem::take(&mut rendered.warnings)));
                }
                let before = affected.before.get(&key);
                if !before.is_some_and(|before| rendered.repeats(&before.record)) {
                    effects.renders.push((rendered, before.cloned()));
                }
            }
            (Err(report), None) => effects.report.errors.extend(shown(report.errors)),
            (Err(report), Some(last)) => {
                effects.report.warnings.extend(shown(report.errors));
                if !affected.holds.contains_key(&key) {
                    let hold = Hold { reason: HoldReason::Force, record: last.number, secrets: false };
                    effects.holds.push((key.clone(), hold.clone()));
                    affected.holds.insert(key.clone(), hold);
                    affected.placed.insert(key.clone());
                    return affected.job(&key);
                }
            }
        }
        None
    }

    /// Those of the held applications that would read one of the request's documents at another revision than they do.
    async fn kept_back(&mut self, holds: &BTreeMap<DocumentKey, Hold>, changes: &[Change]) -> Result<Vec<DocumentKey>> {
        let last = self.view.ask_all(holds.keys().cloned().map(LastRecord).collect()).await?;
        let last = Vec::from_iter(last.iter().flatten().map(Arc::as_ref));
        let current = self.loader.current_inputs(&mut self.view, &last).await?;
        let waits = |record: &Record, input: &RecordInput| {
            let is_held = |key| holds[&record.key].secrets || !self.loader.is_sensitive(key);
            // A digest would let whoever plans test a guess at a secret.
            let is_same = |old: &RecordInput| {
                old == input || old.digest == input.digest && old.name == input.name && !self.caller.is_planning
            };
            input.digest.is_some()
                && !record.inputs.iter().any(is_same)
                && changes.iter().any(|it| input.names(&it.after.key) && is_held(&it.after.key))
        };
        let kept = last
            .iter()
            .zip(current)
            .filter(|(record, now)| now.as_ref().is_none_or(|now| now.iter().any(|it| waits(record, it))));
        Ok(kept.map(|(record, _)| record.key.clone()).collect())
    }

    async fn find_affected(&mut self, changes: &[Change], removals: &[Removal]) -> Result<Affected> {
        let (real, repeated): (Vec<_>, Vec<_>) = changes.iter().partition(|change| change.is_real());
        let [others, repeated] = [&real, &repeated]
            .map(|all| Vec::from_iter(all.iter().copied().filter(|it| !it.after.key.kind.is_policy())));
        let mut changed = self.concerned_by(&others).await?;
        let (deleted, sources): (Vec<_>, Vec<_>) = removals.iter().partition(|it| it.deletes_an_application());
        let gone = Vec::from_iter(sources.iter().map(|it| &it.revision));
        changed.extend(self.users_of(gone.iter().copied().filter(|it| !it.key.kind.is_policy()).collect()).await?);

        let written = Vec::from_iter(real.iter().map(|it| &it.after).chain(gone));
        let judged = self.judged_anew(&written).await?;
        let is_judged_anew = !judged.is_empty();
        let mut only_judged = HashSet::from_iter(judged.iter().filter(|key| !changed.contains(*key)).cloned());
        changed.extend(judged);
        let deleted = HashSet::<_>::from_iter(deleted.iter().map(|it| &it.revision.key));
        changed.retain(|key| !deleted.contains(key));
        if changed.len() > HEAVY_FAN_OUT && !self.options.dry_run {
            self.admit().await?;
        }
        let last = self.view.ask_all(changed.iter().cloned().map(LastRecord).collect()).await?;
        let before = self.loader.predecessors(&mut self.view, last.iter().flatten().cloned().collect()).await?;
        let resent = self.concerned_by(&repeated).await?;
        only_judged.retain(|key| !resent.contains(key));
        let concerned = Vec::from_iter(resent.union(&changed).filter(|key| !deleted.contains(key)).cloned());
        let holds = self.view.ask_all(concerned.iter().cloned().map(ActiveHold).collect()).await?;
        let keys_where =
            |test: fn(&Change) -> bool| changes.iter().filter(move |it| test(it)).map(|it| it.after.key.clone());
        let created: HashSet<_> = keys_where(|change| change.before.is_none()).collect();
        let following = |it: Predecessor| {
            let content = if created.contains(&it.record.key) { Known::Deleted } else { it.content };
            (it.record.key.clone(), Predecessor { content, ..it })
        };
        Ok(Affected {
            changed,
            holds: concerned.into_iter().zip(holds).filter_map(|(key, hold)| Some((key, hold?))).collect(),
            last: last.into_iter().flatten().map(|record| (record.key.clone(), record)).collect(),
            before: before.into_iter().map(following).collect(),
            created,
            is_judged_anew,
            only_judged,
            placed: HashSet::new(),
            rotated: keys_where(Change::rotates_secrets).collect(),
        })
    }

    async fn users_of(&mut self, revisions: Vec<&Arc<Revision>>) -> Result<Vec<DocumentKey>> {
        let users = self.view.ask_all(revisions.into_iter().map(|it| Dependents(Target::of(it))).collect()).await?;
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

fn held_warning(application: &DocumentKey, hold: &Hold) -> Diagnostic {
    let name = application_name(application);
    let cause = match hold.reason {
        HoldReason::Rollback => "a rollback",
        HoldReason::Force => "a forced write",
    };
    let follows = if hold.secrets { "follow no document" } else { "follow only its sensitive sets" };
    let message = format!(
        "{name} is held on the inputs of record {} by {cause}; its manifests {follows} until it is released",
        hold.record
    );
    Diagnostic { application: Some(name), ..Diagnostic::new(Code::Held, message) }
}
