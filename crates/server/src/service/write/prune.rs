//! Deleting an owner's documents and versions that a request lacks.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::commit::operation::Draft;
use super::hazards::{Hazard, mass_delete};
use super::owners::{Claimed, Owning};
use super::propagate::Change;
use super::submission::Numbered;
use crate::service::Result;
use crate::service::view::queries::{ActiveHold, Document, Owned, Owner, Versions};
use manifestry_engine::model::{Diagnostic, Hold, Kind, Revision};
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
    pub stay: Vec<Arc<Revision>>,
    pub go: Vec<Arc<Revision>>,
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
                _ if current.sensitive && self.caller.is_planning() => {}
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
        let replaced = HashSet::<_>::from_iter(versions.iter().map(|(_, it)| it.provides().version_id()));
        live.retain(|stored| !replaced.contains(&stored.provides().version_id()));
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
}
