//! Which revision each `version` of an application means in a job.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{Job, Loader};
use manifestry_engine::model::{DocumentKey, Revision, VersionIndex, VersionPin};
use manifestry_engine::render::Input;

pub(super) type Index = VersionIndex<Arc<Revision>>;
/// A revision, or why there is none.
pub(super) type Choice = Result<Arc<Revision>, String>;
/// By component and pin.
pub(super) type Choices = HashMap<DocumentKey, HashMap<VersionPin, Choice>>;
pub(super) type Pins<'a> = HashMap<&'a DocumentKey, HashSet<&'a VersionPin>>;

/// `revisions` are of one component.
pub(in crate::service) fn index<'a>(revisions: impl IntoIterator<Item = &'a Arc<Revision>>) -> Index {
    let mut revisions = Vec::from_iter(revisions);
    revisions.sort_by_key(|it| it.revision);
    VersionIndex::of(revisions.into_iter().map(|it| (it.provides(), it.clone())))
}

pub(super) fn of<'a>(applications: impl IntoIterator<Item = &'a Input>) -> Pins<'a> {
    let mut pins = Pins::new();
    for instance in applications.into_iter().flat_map(Input::instances) {
        if let Some(pin) = &instance.version {
            pins.entry(&instance.component.key).or_default().insert(pin);
        }
    }
    pins
}

impl Job {
    /// Unless the job follows a record, the loader must have made the choices for these pins.
    pub(super) fn choose_versions(&self, application: &Input, loader: &Loader) -> Choices {
        let for_component = |(key, pins): (&DocumentKey, HashSet<&VersionPin>)| {
            let limited = match self.recorded_inputs() {
                // The best of all versions was among those that the record used, and so is the best of them.
                Some(inputs) => {
                    let used = inputs.iter().filter(|input| input.names(key) && !input.pinned);
                    Some(index(used.filter_map(|input| loader.revision(key, input.revision?))))
                }
                None => self.versions_to_keep(key, &pins, application, loader),
            };
            let choice = |pin: &VersionPin| match &limited {
                Some(versions) => versions.choose_again(pin).cloned().ok_or_else(|| versions.explain(key, pin)),
                None => loader.choice(key, pin).clone(),
            };
            (key.clone(), pins.into_iter().map(|pin| (pin.clone(), choice(pin))).collect())
        };
        of([application]).into_iter().map(for_component).collect()
    }

    /// The versions that the application runs, if another's write must not take it off them.
    ///
    /// A range with a repository may run a chart whose repository was never noted. When somebody else then fetches a
    /// lower version from that repository, it is the only one known to be from there, and the range would go down to
    /// it. And a pin may have stopped choosing what it runs, since a second repository has that version now, or an
    /// earlier engine gave it another build. Only a write that holds the application settles either.
    #[expect(clippy::mutable_key_type, reason = "a pin's hash leaves out its origin")]
    fn versions_to_keep(
        &self,
        key: &DocumentKey,
        pins: &HashSet<&VersionPin>,
        application: &Input,
        loader: &Loader,
    ) -> Option<Index> {
        let is_sent = self.own_revision(loader).is_some_and(|it| loader.is_sent(it));
        let is_fetched_by_another =
            |it: &&Arc<Revision>| it.provides().repository.is_some() && !(is_sent && loader.is_sent(it));
        let choice = |pin| loader.choice(key, pin).as_ref().ok().filter(is_fetched_by_another);
        let doubtful = Vec::from_iter(pins.iter().filter_map(|pin| Some((*pin, choice(*pin)?))));
        let is_unmet = !is_sent && pins.iter().any(|pin| loader.choice(key, pin).is_err());
        if doubtful.is_empty() && !is_unmet {
            return None;
        }
        let (all, running) = (loader.versions(key)?, self.last_versions.iter().filter(|it| it.names(key)));
        // A replay chooses among all that the record used, which includes what an instance with no pin follows.
        let follows =
            application.references().any(|(it, pin)| it.key == *key && pin.is_none() && it.revision.is_none());
        let followed = loader.current(key).filter(|_| follows);
        let kept = index(running.filter_map(|it| all.get(&it.provides())).chain(followed));
        let would_go_down = doubtful.into_iter().any(|(pin, chosen)| {
            let now = kept.choose(pin).map(|it| it.provides()).filter(|it| it.repository.is_none());
            now.is_some_and(|now| now.parsed_version() > chosen.provides().parsed_version())
        });
        ((would_go_down || is_unmet) && pins.iter().all(|pin| kept.choose_again(pin).is_some())).then_some(kept)
    }
}
