//! A request's documents, and the plan that stores them.

use std::collections::{HashMap, HashSet};
use std::mem::take;
use std::sync::Arc;

use indexmap::IndexMap;

use super::apply::Precondition;
use super::commit::entries::Entries;
use super::commit::operation::{Draft, Operation};
use super::history_only::emptied;
use super::kept_back::KeptBack;
use super::outcome::{AppliedDocument, ApplyResult};
use super::owners::{Claimed, Owning};
use super::propagate::{Change, Effects};
use super::prune::{Pruned, Removal};
use crate::service::read::upgrades::Unstored;
use crate::service::rendering::{Content, Known, Loader, Predecessor, definition_name};
use crate::service::view::View;
use crate::service::view::queries::{Document, LastNumber, Versions};
use crate::service::{Error, Result};
use crate::store::blobs::{self, Blob};
use crate::store::{holds, ownerships, revisions, versions};
use manifestry_engine::model::{
    Action, Diagnostic, Digest, DocumentKey, FileList, Kind, Name, Placement, Prerendered, Provides, Record, Report,
    Revision,
};
use manifestry_engine::render::{Files, Input, Live, Reader};
use manifestry_value::Code;

pub(super) struct Submission {
    pub documents: Vec<Sent>,
    /// How many of them the request has. A plan may add more.
    own: usize,
    pub precondition: Precondition,
    pub owning: Owning,
    /// The files of its charts and kustomizations, each once. One is taken out when a revision stores it.
    files: HashMap<Digest, Blob>,
    live: Arc<[Live]>,
    warnings: Vec<Diagnostic>,
}

/// A document, or one version of a component.
pub(super) struct Sent {
    pub input: Arc<Input>,
    text: Blob,
    files: Vec<Digest>,
}

/// One document of the request, with its revisions numbered.
pub(super) struct Numbered<'a> {
    pub change: &'a Change,
    /// Only a component can have several.
    pub versions: Vec<(&'a Arc<Input>, Arc<Revision>)>,
}

impl Numbered<'_> {
    pub fn key(&self) -> &DocumentKey {
        &self.change.after.key
    }
}

#[derive(Default)]
pub(super) struct Plan {
    /// The revision that each document of the request is, in order.
    revisions: Vec<(Arc<Revision>, ApplyResult)>,
    changes: Vec<Change>,
    grants: Vec<(Arc<Revision>, Option<Name>)>,
    adopted: HashSet<DocumentKey>,
    removals: Vec<Removal>,
    effects: Effects,
}

pub(super) struct Submitted {
    pub documents: Vec<AppliedDocument>,
    pub renders: Vec<Step>,
    pub charts: Unstored,
    /// The applications that a hold keeps the request from.
    pub held: Vec<KeptBack>,
    pub faults: Vec<Diagnostic>,
    /// Only a dry run goes on to the end in spite of errors.
    pub report: Report,
}

/// An application's way from one record to the next. A deletion is one to record 0.
pub(super) struct Step {
    pub before: Option<Predecessor>,
    pub record: Record,
    /// Nothing if a stand-in made the render break off.
    pub content: Option<Content>,
}

impl Sent {
    fn pack(input: Input, packed: &mut HashMap<Digest, Blob>) -> Sent {
        let list = input.files().and_then(|_| FileList::parse(input.document.text().as_bytes())).unwrap_or_default();
        let files = Vec::from_iter(list.files.into_values());
        for (digest, (_, bytes)) in files.iter().zip(input.files().into_iter().flat_map(Files::iter)) {
            packed.entry(*digest).or_insert_with(|| Blob::pack(bytes));
        }
        Sent { text: Blob::pack(input.document.text().as_bytes()), files, input: Arc::new(input) }
    }

    /// For the column `defines`.
    fn provides(&self) -> Option<String> {
        let document = &self.input.document;
        let provides = Provides {
            defines: document.defines().map(|kind| definition_name(&kind)),
            version: document.version().map(ToString::to_string),
            chart: self.input.package().is_some(),
            kustomization: self.input.kustomization().is_some(),
            repository: self.input.repository().map(ToString::to_string),
        };
        provides.into_column()
    }

    /// A chart or kustomization has none, since its origins name the files within it.
    fn placement(&self) -> Option<Placement> {
        let source = self.input.document.source();
        let file = source.file().filter(|_| self.input.files().is_none())?;
        Some(Placement { file: file.to_string(), lines_before: source.lines_before() })
    }

    /// `place` is its place in the request.
    fn revision(&self, number: u32, place: usize) -> Revision {
        let document = &self.input.document;
        let (labels, sensitive, defines) = (document.labels.clone(), document.is_sensitive(), self.provides());
        let unstored = Revision::unstored(&document.key, number, self.text.digest);
        Revision { labels, sensitive, defines, seq: unstored.seq + place as u64, ..unstored }
    }
}

impl Submission {
    pub fn read(mut reader: Reader, body: &[u8], namespace: Option<Name>) -> Result<Submission> {
        reader.add_body(body, namespace.as_ref());
        let loaded = reader.finish();
        if !loaded.report.errors.is_empty() {
            return Err(loaded.report.into());
        }
        if loaded.inputs.is_empty() && loaded.report.warnings.is_empty() {
            return Err(Error::Malformed("the body holds no documents; with curl, use --data-binary @FILE".into()));
        }
        let mut files = HashMap::new();
        let documents = Vec::from_iter(loaded.inputs.into_iter().map(|input| Sent::pack(input, &mut files)));
        Ok(Submission {
            own: documents.len(),
            documents,
            files,
            precondition: Precondition::None,
            owning: Owning::default(),
            live: loaded.live.into(),
            warnings: loaded.report.warnings,
        })
    }

    /// The places of each document's versions in the request.
    fn places(&self) -> IndexMap<&DocumentKey, Vec<usize>> {
        let mut places = IndexMap::<_, Vec<_>>::new();
        for (place, sent) in self.documents.iter().enumerate() {
            places.entry(&sent.input.document.key).or_default().push(place);
        }
        places
    }

    /// The prerendered applications that differ from their current revisions only in their provenance.
    async fn only_moved(&self, view: &mut View<'_>, current: &[Arc<Revision>]) -> Result<HashSet<DocumentKey>> {
        let sent = self.documents.iter().filter(|sent| sent.input.prerendered().is_some());
        let sent = HashMap::<_, _>::from_iter(sent.map(|sent| (&sent.input.document.key, sent)));
        let differing = current.iter().filter_map(|it| Some((*sent.get(&it.key)?, it.digest)));
        let differing = Vec::from_iter(differing.filter(|(sent, stored)| sent.text.digest != *stored));
        let blobs = view.blobs(differing.iter().map(|(_, stored)| *stored).collect()).await?;
        let work = differing.iter().filter_map(|(sent, stored)| Some((sent.input.clone(), blobs.get(stored)?.clone())));
        let compare = |(input, stored): (Arc<Input>, Blob)| {
            let (own, stored) = (Prerendered::without_provenance(input.document.text())?, stored.unpack_text().ok()?);
            (Prerendered::without_provenance(&stored) == Some(own)).then(|| input.document.key.clone())
        };
        let work = Vec::from_iter(work);
        Ok(view.compute(work, compare).await?.into_iter().flatten().collect())
    }

    /// The plan, but for its effects.
    async fn number(&self, view: &mut View<'_>, is_planning: bool) -> Result<Plan> {
        let places = self.places();
        let states = view.ask_all(places.keys().map(|key| Document((*key).clone())).collect()).await?;
        let components = Vec::from_iter(places.keys().copied().filter(|key| key.kind == Kind::Component));
        let last_numbers = view.ask_all(components.iter().map(|key| LastNumber((*key).clone())).collect()).await?;
        let last_numbers: HashMap<_, _> = components.into_iter().zip(last_numbers).collect();
        let masked = view.secrecy_by_key(places.keys().copied().filter(|_| is_planning).collect()).await?;

        let current = Vec::from_iter(states.iter().filter_map(|state| state.clone().current()));
        let only_moved = self.only_moved(view, &current).await?;

        let (mut revisions, mut changes) = (Vec::new(), Vec::new());
        for ((key, places), state) in places.into_iter().zip(states) {
            let mut number = last_numbers.get(key).map_or(state.next_number(), |last| last + 1);
            let (before, first) = (state.current(), revisions.len());
            self.precondition.check(key, before.as_ref().map(|before| before.revision))?;
            let stored = match self.documents[places[0]].input.document.version() {
                Some(_) => view.ask(Versions(key.clone())).await?,
                None => Vec::from_iter(before.clone()),
            };
            // `unchanged` would confirm a guess at a secret.
            let comparable =
                stored.iter().filter(|stored| !(is_planning && stored.sensitive || masked.contains_key(key)));
            let comparable =
                HashMap::<_, _>::from_iter(comparable.map(|it| ((it.digest, it.provides().repository), it)));
            let mut last_added = None;
            for place in places {
                let sent = &self.documents[place];
                let digest =
                    before.as_ref().filter(|_| only_moved.contains(key)).map_or(sent.text.digest, |it| it.digest);
                let same = comparable.get(&(digest, sent.input.repository().map(|it| it.as_str())));
                if let Some(&same) = same.filter(|_| !(is_planning && sent.input.may_have_secret_files())) {
                    revisions.push((place, same.clone(), ApplyResult::Unchanged));
                    continue;
                }
                let is_first = last_added.replace(number).is_none() && before.is_none();
                let result = if is_first { ApplyResult::Created } else { ApplyResult::Updated };
                revisions.push((place, Arc::new(sent.revision(number, place)), result));
                number += 1;
            }
            let input = |place: &usize| &self.documents[*place].input;
            let highest = revisions[first..].iter().max_by_key(|(place, ..)| input(place).precedence());
            let moved = highest.filter(|(place, ..)| before.is_none() || !input(place).is_fetched());
            let after = moved.map(|(_, revision, _)| revision).or(before.as_ref()).cloned();
            changes.extend(after.map(|after| Change { before, after, last_added }));
        }
        revisions.sort_by_key(|(place, ..)| *place);
        let revisions = revisions.into_iter().map(|(_, revision, result)| (revision, result)).collect();
        let mut plan = Plan { revisions, changes, ..Plan::default() };
        let uncompared = plan.changes.iter().filter(|it| !it.after.sensitive && masked.contains_key(&it.after.key));
        plan.effects.report.warnings = uncompared.map(|it| not_compared(&it.after.key)).collect();
        Ok(plan)
    }

    /// A render can show a revision's number, and a tree takes only one. So a document whose number another write
    /// has taken since the last plan is read again.
    async fn renumber(&mut self, view: &mut View<'_>, plan: &Plan) -> Result<()> {
        let mut outrun = Vec::new();
        for (at, (Sent { input, .. }, (revision, _))) in self.documents.iter().zip(&plan.revisions).enumerate() {
            input.document.assign_revision(revision.revision);
            if input.document.revision() != revision.revision {
                outrun.push((at, input.clone(), revision.revision));
            }
        }
        for (at, input) in view.compute(outrun, |(at, input, number)| (at, input.renumbered(number))).await? {
            self.documents[at].input = Arc::new(input?);
        }
        Ok(())
    }

    async fn plan_documents(&mut self, draft: &mut Draft<'_>) -> Result<Plan> {
        let saved =
            self.documents.iter().map(|sent| &sent.input.document.key).find(|it| it.kind == Kind::GeneratedValues);
        if let Some(key) = saved.filter(|_| self.owning.owner.is_some()) {
            return Err(Error::Malformed(format!("{key} holds passwords, and can have no owner; apply it by itself")));
        }
        let plan = self.number(&mut draft.view, draft.caller.is_planning()).await?;
        self.renumber(&mut draft.view, &plan).await?;

        let version = |place: usize| (&self.documents[place].input, plan.revisions[place].0.clone());
        let numbered = |(places, change): (Vec<usize>, _)| Numbered {
            change,
            versions: places.into_iter().map(version).collect(),
        };
        let numbered = Vec::from_iter(self.places().into_values().zip(&plan.changes).map(numbered));
        for (Numbered { change, versions }, places) in numbered.iter().zip(self.places().into_values()) {
            for ((input, revision), place) in versions.iter().zip(places) {
                // Its provenance is not the stored one.
                if self.documents[place].text.digest != revision.digest {
                    draft.loader.add_current(revision.clone());
                    continue;
                }
                draft.loader.overlay(revision.clone(), Arc::clone(input), change.after.revision == revision.revision);
            }
        }
        let mut claimed = self.owning.claim(&mut draft.view, &numbered).await?;
        let Pruned { removals, fallbacks, hazards } = draft.prune(&self.owning, &numbered, &mut claimed).await?;
        let Claimed { grants, adopted, mut report, .. } = claimed;
        if report.failed() && !draft.options.dry_run {
            return Err(report.into());
        }

        let mut changes = plan.changes;
        for fallback in fallbacks {
            draft.loader.add_current(fallback.after.clone());
            changes.retain(|change| change.after.key != fallback.after.key);
            changes.push(fallback);
        }
        let mut effects = draft.propagate(&changes, &removals, &self.live, hazards).await?;
        report.warnings.splice(..0, self.warnings.iter().cloned().chain(plan.effects.report.warnings));
        report.extend(take(&mut effects.report));
        if report.failed() && !draft.options.dry_run {
            return Err(report.into());
        }
        Ok(Plan {
            revisions: plan.revisions,
            changes,
            grants,
            adopted,
            removals,
            effects: Effects { report, ..effects },
        })
    }
}

fn not_compared(key: &DocumentKey) -> Diagnostic {
    let message = format!(
        "{key} has masked values, so a plan cannot show whether those change, or whether that is a hazard; move them to a sensitive set"
    );
    Diagnostic::new(Code::StandIn, message)
}

impl Operation for Submission {
    type Plan = Plan;
    type Output = Submitted;

    async fn plan(&mut self, draft: &mut Draft<'_>) -> Result<Plan> {
        self.documents.truncate(self.own);
        loop {
            let mut plan = self.plan_documents(draft).await?;
            if plan.effects.undeleted.is_empty() {
                return Ok(plan);
            }
            let read =
                |hazards: Vec<_>| Submission::read(Reader::default(), &emptied(&hazards).map_err(Report::from)?, None);
            self.documents.extend(draft.view.compute_one(take(&mut plan.effects.undeleted), read).await??.documents);
            draft.loader = Loader::reusing(take(&mut draft.loader).into_results(), draft.caller);
        }
    }

    fn enter(
        &mut self,
        Plan { revisions, changes, grants, adopted, removals, effects }: Plan,
        entries: &mut Entries,
    ) -> Submitted {
        let (mut documents, mut charts) = (Vec::new(), Unstored::new());
        for ((revision, result), sent) in revisions.into_iter().zip(self.documents.drain(..)) {
            if result != ApplyResult::Unchanged {
                charts.extend(
                    sent.input.package().map(|_| ((revision.key.clone(), revision.revision), sent.input.clone())),
                );
                let action =
                    if result == ApplyResult::Created { Action::DocumentCreated } else { Action::DocumentUpdated };
                revisions::append(&mut entries.journal, &revision, sent.placement(), action);
                let files = sent.files.iter().filter_map(|digest| self.files.remove(digest));
                files.chain([sent.text]).for_each(|blob| blobs::add(&mut entries.journal, blob));
            }
            let owner = self.owning.owner.clone().filter(|_| adopted.contains(&revision.key));
            documents.push(AppliedDocument { owner, ..AppliedDocument::of(&revision, result) });
        }
        // A render may add to saved values, and a document's row can be written only once.
        let renewed = effects.renders.iter().filter_map(|(it, _)| Some(&it.new_values.as_ref()?.revision.key));
        let renewed = HashSet::<_>::from_iter(renewed);
        for Change { after, last_added, .. } in
            changes.iter().filter(|it| it.is_real() && !renewed.contains(&it.after.key))
        {
            versions::choose(&mut entries.journal, after, *last_added == Some(after.revision));
        }
        for (revision, owner) in &grants {
            ownerships::add(&mut entries.journal, revision, owner.as_ref());
        }
        for Removal { revision, among, hold } in &removals {
            match among {
                Some(_) => versions::withdraw(&mut entries.journal, revision),
                None => entries.delete(revision, hold.as_ref()),
            }
            let version = revision.provides().version.filter(|_| among.is_some()).map(String::from);
            documents.push(AppliedDocument { version, ..AppliedDocument::of(revision, ApplyResult::Deleted) });
        }
        for (application, hold) in &effects.holds {
            holds::place(&mut entries.journal, application, hold);
        }

        entries.accept(effects.accepted);

        let mut renders = Vec::new();
        for (rendered, before) in effects.renders {
            let mut record = entries.record(&rendered, before.as_ref().map(|before| &*before.record));
            record.changed |=
                !rendered.is_whole || before.as_ref().is_some_and(|it| matches!(it.content, Known::Deleted));
            // A live release takes the place of the record before in the diff too.
            let before = match rendered.live {
                Some(live) => {
                    let none = || Arc::new(Record { number: 0, inputs: Vec::new(), ..record.clone() });
                    Some(Predecessor { content: Known::Rendered(live), ..before.unwrap_or_else(|| none().into()) })
                }
                None => before,
            };
            renders.push(Step { before, record, content: rendered.is_whole.then_some(rendered.content) });
        }
        for before in effects.deleted {
            let record = Record {
                number: 0,
                inputs: Vec::new(),
                changed: true,
                history_only: false,
                delivered: None,
                ..Record::clone(&before.record)
            };
            renders.push(Step { before: Some(before), record, content: Some(Content::empty()) });
        }
        Submitted {
            documents,
            renders,
            charts,
            held: effects.kept_back,
            faults: effects.faults,
            report: effects.report,
        }
    }
}
