//! Deleting an owner's documents and versions that a request lacks.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::commit::operation::Draft;
use super::delete::some_of;
use super::hazards::{Hazard, mass_delete};
use super::owners::{Claimed, Owning};
use super::propagate::Change;
use super::submission::Numbered;
use crate::service::Result;
use crate::service::view::queries::{
    ActiveHold, Dependents, Document, HeldApplications, LastRecord, Owned, Owner, Versions,
};
use crate::store::dependencies::Target;
use manifestry_engine::model::{Diagnostic, DocumentKey, Hold, Kind, Reference, Revision, VersionPin};
use manifestry_engine::render::Input;
use manifestry_value::Code;

/// A document, or one version of a component.
pub(super) struct Removal {
    pub revision: Arc<Revision>,
    /// For a version: all that the component had or gets.
    pub among: Option<Arc<Choices>>,
    /// It ends with the application.
    pub hold: Option<Hold>,
}

pub(super) struct Choices {
    stay: Vec<Arc<Revision>>,
    go: Vec<Arc<Revision>>,
}

#[derive(Default)]
pub(super) struct Pruned {
    pub removals: Vec<Removal>,
    /// Components that are left with versions which are nobody's, and go to the highest of those.
    pub fallbacks: Vec<Change>,
    pub hazards: Vec<Hazard>,
}

impl Removal {
    pub fn deletes_an_application(&self) -> bool {
        self.revision.key.kind == Kind::Application
    }

    /// `is_lenient`: the application is the request's own, so doing without is what its author asked for.
    fn is_needed_by(&self, (reference, pin): (&Reference, Option<&VersionPin>), is_lenient: bool) -> bool {
        let choose = |pin: &VersionPin, lists: &[&Vec<Arc<Revision>>]| {
            pin.choose(
                lists.iter().copied().flatten().filter_map(|it| Some((it.provides().parsed_version()?, it.revision))),
            )
        };
        match (self.among.as_deref(), pin) {
            _ if reference.key != self.revision.key => false,
            (None, _) => !(is_lenient && reference.optional),
            (Some(_), None) => reference.revision == Some(self.revision.revision),
            (Some(Choices { stay, go }), Some(pin)) => {
                choose(pin, &[go, stay]) == Some(self.revision.revision)
                    && !(is_lenient && choose(pin, &[stay]).is_some())
            }
        }
    }
}

impl Draft<'_> {
    /// Its refusals, and the ownerships that it ends, go to `claimed`.
    pub(super) async fn prune(
        &mut self,
        owning: &Owning,
        sent: &[Numbered<'_>],
        claimed: &mut Claimed,
    ) -> Result<Pruned> {
        let Some(owner) = owning.owner.as_ref().filter(|_| owning.prune) else { return Ok(Pruned::default()) };
        let mut owned = BTreeSet::from_iter(self.view.ask(Owned(owner.clone())).await?);
        owned.retain(|key| self.caller.reaches(key));
        let applications = Vec::from_iter(owned.iter().filter(|key| key.kind == Kind::Application).cloned());
        owned
            .extend(claimed.grants.iter().map(|(it, _)| it.key.clone()).filter(|key| claimed.before.contains_key(key)));

        let sent: HashMap<_, _> = sent.iter().map(|document| (document.key(), document)).collect();
        owned.retain(|key| key.kind == Kind::Component || !sent.contains_key(key));
        let states = self.view.ask_all(owned.into_iter().map(Document).collect()).await?;
        let mut pruned = Pruned::default();
        for current in states.into_iter().filter_map(|state| state.current()) {
            match current.key.kind {
                Kind::Component => {
                    self.prune_versions(sent.get(&current.key).copied(), current, &mut pruned, claimed).await?
                }
                // Whoever only plans cannot decrypt the repository's secrets either.
                _ if current.sensitive && self.caller.is_planning => {}
                _ => pruned.removals.push(Removal { revision: current, among: None, hold: None }),
            }
        }

        let mut deleted = Vec::from_iter(pruned.removals.iter_mut().filter(|it| it.deletes_an_application()));
        let keys = Vec::from_iter(deleted.iter().map(|it| it.revision.key.clone()));
        let holds = self.view.ask_all(keys.iter().cloned().map(ActiveHold).collect()).await?;
        deleted.iter_mut().zip(holds).for_each(|(removal, hold)| removal.hold = hold);
        pruned.hazards = mass_delete(&keys, &applications, owner);
        let refusals = self.still_in_use(&mut pruned.removals, &sent).await?;
        claimed.report.errors.extend(refusals);
        Ok(pruned)
    }

    async fn prune_versions(
        &mut self,
        sent: Option<&Numbered<'_>>,
        current: Arc<Revision>,
        pruned: &mut Pruned,
        claimed: &mut Claimed,
    ) -> Result<()> {
        let (key, versions) = (&current.key, sent.map_or(&[][..], |sent| &sent.versions));
        let ownership = self.view.ask(Owner(key.clone())).await?;
        let mut live = self.view.ask(Versions(key.clone())).await?;
        live.retain(|stored| versions.iter().all(|(_, it)| it.provides().version != stored.provides().version));
        let (go, mut stay): (Vec<_>, Vec<_>) =
            live.into_iter().partition(|it| ownership.revisions.contains(&it.revision));
        // A chart may have been fetched for a pin, and is then meant to be nobody's.
        let strays =
            Vec::from_iter(stay.iter().filter(|it| !it.provides().chart).filter_map(|it| it.provides().version));
        if !strays.is_empty() {
            let message = format!(
                "{key} keeps {}, which had no owner, and which a range may choose; apply or delete those versions",
                strays.join(", ")
            );
            claimed.report.warnings.push(Diagnostic::new(Code::Owned, message));
        }
        stay.extend(versions.iter().map(|(_, revision)| revision.clone()));

        let Some(highest) = stay.iter().max_by_key(|it| it.provides().parsed_version()).cloned() else {
            pruned.removals.push(Removal { revision: current, among: None, hold: None });
            return Ok(());
        };
        if versions.iter().all(|(input, _)| input.is_fetched()) {
            claimed.grants.push((current.clone(), None));
            if stay.iter().all(|it| it.revision != current.revision) {
                let last_added = sent.and_then(|sent| sent.change.last_added);
                pruned.fallbacks.push(Change { before: Some(current), after: highest, last_added });
            }
        }
        let choices = Arc::new(Choices { stay, go });
        let removal = |it: &Arc<Revision>| Removal { revision: it.clone(), among: Some(choices.clone()), hold: None };
        pruned.removals.extend(choices.go.iter().map(removal));
        Ok(())
    }

    /// Takes out what an application that stays still uses, and gives an error for each.
    async fn still_in_use(
        &mut self,
        removals: &mut Vec<Removal>,
        sent: &HashMap<&DocumentKey, &Numbered<'_>>,
    ) -> Result<Vec<Diagnostic>> {
        if removals.iter().all(Removal::deletes_an_application) {
            return Ok(Vec::new());
        }
        let held = self.view.ask(HeldApplications).await?;
        let held_records = self.view.ask_all(held.iter().cloned().map(LastRecord).collect()).await?;
        let dependents =
            self.view.ask_all(removals.iter().map(|it| Dependents(Target::of(&it.revision))).collect()).await?;
        let gone =
            BTreeSet::from_iter(removals.iter().filter(|it| it.among.is_none()).map(|it| it.revision.key.clone()));
        let is_own = |key: &DocumentKey| sent.contains_key(key) && held.binary_search(key).is_err();

        let others = dependents.iter().flatten().map(|it| &it.application).chain(&held);
        let others = BTreeSet::from_iter(others.filter(|key| !sent.contains_key(key) && !gone.contains(key)).cloned());
        let states = self.view.ask_all(others.into_iter().map(Document).collect()).await?;
        let stored = Vec::from_iter(states.into_iter().filter_map(|state| state.current()));
        let stored = self.view.parse(&Vec::from_iter(stored.iter().map(Arc::as_ref))).await?;
        let mut references = HashMap::<_, Vec<(&Input, _)>>::new();
        for input in stored.iter().flatten().chain(sent.values().map(|it| it.versions[0].0)) {
            input.references().for_each(|it| references.entry(&it.0.key).or_default().push((input, it)));
        }

        let (mut errors, mut dependents) = (Vec::new(), dependents.into_iter());
        removals.retain(|removal| {
            let (revision, dependents) = (&removal.revision, dependents.next().unwrap_or_default());
            let asking = references.get(&revision.key).into_iter().flatten();
            let asking = asking.filter(|(input, it)| removal.is_needed_by(*it, is_own(&input.document.key)));
            let mut users = BTreeSet::from_iter(asking.map(|(input, _)| input.document.key.clone()));
            match removal.among {
                None if revision.key.kind.is_policy() => {}
                None => users.extend(dependents.into_iter().map(|it| it.application).filter(|key| !is_own(key))),
                Some(_) => users.extend(
                    held_records.iter().flatten().filter(|it| it.is_made_from(revision)).map(|it| it.key.clone()),
                ),
            }
            let users = Vec::from_iter(users.into_iter().filter(|key| !gone.contains(key)));
            errors.extend((!users.is_empty()).then(|| in_use(removal, &users)));
            users.is_empty()
        });
        Ok(errors)
    }
}

fn in_use(Removal { revision, among, .. }: &Removal, users: &[DocumentKey]) -> Diagnostic {
    let version = revision.provides().version.filter(|_| among.is_some());
    let what = version.map_or(revision.key.to_string(), |version| format!("version {version} of {}", revision.key));
    let message =
        format!("{what} would be pruned, but is used by {}; keep it, or change or release those first", some_of(users));
    Diagnostic::new(Code::InUse, message)
}
