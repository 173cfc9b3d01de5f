//! What a prune must not delete, because an application that stays still uses it.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::commit::operation::Draft;
use super::delete::some_of;
use super::prune::{Choices, Removal};
use super::submission::Numbered;
use crate::service::Result;
use crate::service::rendering::index_versions;
use crate::service::view::queries::{Dependents, Document, HeldApplications, LastRecord};
use crate::store::dependencies::Target;
use manifestry_engine::model::{Diagnostic, DocumentKey, Record};
use manifestry_engine::render::Input;
use manifestry_value::Code;

/// A document, or with a revision's number one version of a component.
type Part = (DocumentKey, Option<u32>);

/// Everything that decides what is needed, in a form that the queue can take.
struct Demand {
    /// The documents that would go, and the components that would lose versions.
    removed: HashMap<DocumentKey, Option<Arc<Choices>>>,
    /// Each with whether it is the request's own, so that doing without is what its author asked for.
    applications: Vec<(Arc<Input>, bool)>,
    held: Vec<Arc<Record>>,
}

impl Draft<'_> {
    /// Takes those out of `removals`, and gives an error for each.
    pub(super) async fn still_in_use(
        &mut self,
        removals: &mut Vec<Removal>,
        sent: &HashMap<&DocumentKey, &Numbered<'_>>,
    ) -> Result<Vec<Diagnostic>> {
        if removals.iter().all(Removal::deletes_an_application) {
            return Ok(Vec::new());
        }
        let held = self.view.ask(HeldApplications).await?;
        let held_records = self.view.ask_all(held.iter().cloned().map(LastRecord).collect()).await?;
        let documents = HashMap::<_, _>::from_iter(removals.iter().map(|it| (&it.revision.key, it)));
        let dependents = documents.values().map(|it| Dependents(Target::of(&it.revision))).collect();
        let dependents = self.view.ask_all(dependents).await?;
        let mut dependents = HashMap::<_, _>::from_iter(documents.keys().map(|key| (*key).clone()).zip(dependents));
        let removed =
            HashMap::<_, _>::from_iter(documents.into_iter().map(|(key, it)| (key.clone(), it.among.clone())));
        let is_gone = |key: &DocumentKey| matches!(removed.get(key), Some(None));
        let is_own = |key: &DocumentKey| sent.contains_key(key) && held.binary_search(key).is_err();

        let others = dependents.values().flatten().map(|it| &it.application).chain(&held);
        let others = BTreeSet::from_iter(others.filter(|key| !sent.contains_key(key) && !is_gone(key)).cloned());
        let states = self.view.ask_all(others.into_iter().map(Document).collect()).await?;
        let stored = Vec::from_iter(states.into_iter().filter_map(|state| state.current()));
        let stored = self.view.parse(&Vec::from_iter(stored.iter().map(Arc::as_ref))).await?;
        let applications = stored.iter().flatten().chain(sent.values().map(|it| it.versions[0].0));
        let demand = Demand {
            removed: removed.clone(),
            applications: applications.map(|input| (input.clone(), is_own(&input.document.key))).collect(),
            held: held_records.into_iter().flatten().filter(|record| !is_gone(&record.key)).collect(),
        };
        let mut needed = self.view.compute_one(demand, |demand| demand.users()).await?;

        let mut errors = Vec::new();
        removals.retain(|removal| {
            let (key, version) = (&removal.revision.key, removal.among.as_ref().map(|_| removal.revision.revision));
            let mut users = needed.remove(&(key.clone(), version)).unwrap_or_default();
            if version.is_none() && !key.kind.is_policy() {
                let dependents = dependents.remove(key).into_iter().flatten().map(|it| it.application);
                users.extend(dependents.filter(|key| !is_own(key) && !is_gone(key)));
            }
            let users = Vec::from_iter(users);
            errors.extend((!users.is_empty()).then(|| in_use(removal, &users)));
            users.is_empty()
        });
        Ok(errors)
    }
}

impl Demand {
    /// Goes through the references once, and lets each distinct pin choose once.
    fn users(&self) -> HashMap<Part, BTreeSet<DocumentKey>> {
        let mut versions = HashMap::new();
        for (key, Choices { stay, go }) in self.removed.iter().filter_map(|(key, it)| Some((key, it.as_deref()?))) {
            versions.insert(key, [index_versions(stay.iter().chain(go)), index_versions(stay)]);
        }
        let (mut users, mut choices) = (HashMap::<_, BTreeSet<_>>::new(), HashMap::new());
        for (application, is_own) in &self.applications {
            for (reference, pin) in application.references().filter(|(it, _)| self.removed.contains_key(&it.key)) {
                let needed = match (versions.get(&reference.key), pin) {
                    (None, _) => (!(*is_own && reference.optional)).then_some(None),
                    (Some(_), None) => reference.revision.map(Some),
                    (Some(lists), Some(pin)) => {
                        let choose = || lists.each_ref().map(|list| list.choose(pin).map(|it| it.revision));
                        let [now, afterwards] = *choices.entry((&reference.key, pin)).or_insert_with(choose);
                        now.filter(|_| !(*is_own && afterwards.is_some())).map(Some)
                    }
                };
                if let Some(version) = needed {
                    users.entry((reference.key.clone(), version)).or_default().insert(application.document.key.clone());
                }
            }
        }
        for record in &self.held {
            for (key, number) in record.inputs.iter().filter_map(|it| it.stored()) {
                if versions.contains_key(&key) {
                    users.entry((key, Some(number))).or_default().insert(record.key.clone());
                }
            }
        }
        users
    }
}

fn in_use(Removal { revision, among, .. }: &Removal, users: &[DocumentKey]) -> Diagnostic {
    let version = revision.provides().version.filter(|_| among.is_some());
    let what = version.map_or(revision.key.to_string(), |version| format!("version {version} of {}", revision.key));
    let message =
        format!("{what} would be pruned, but is used by {}; keep it, or change or release those first", some_of(users));
    Diagnostic::new(Code::InUse, message)
}
