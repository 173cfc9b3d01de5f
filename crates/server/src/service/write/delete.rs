//! Deleting a document, which hides it and keeps its history.

use std::sync::Arc;

use super::commit::entries::Entries;
use super::commit::operation::{Draft, Operation};
use super::owners::overwritten;
use super::propagate::Effects;
use super::prune::Removal;
use crate::service::auth::masking::application_name;
use crate::service::read::held_references;
use crate::service::view::queries::{ActiveHold, Dependents, Owner};
use crate::service::{Caller, Error, Precondition, Result, Service, WriteOptions};
use crate::store::dependencies::Target;
use manifestry_engine::model::{Diagnostic, DocumentKey, Kind, Name};
use manifestry_value::Code;

/// How many applications a refusal names.
const NAMED: usize = 10;

impl Service {
    /// Gives a warning if the document has an owner, or leaves objects behind. A dry run gives its hazards first.
    pub async fn delete(
        self: &Arc<Self>,
        caller: &Caller,
        key: DocumentKey,
        precondition: Precondition,
        options: WriteOptions,
    ) -> Result<Vec<Diagnostic>> {
        let caller = caller.writing([&key], options.dry_run)?;
        self.perform(&caller, WriteOptions { force: false, ..options }, Deletion { key, precondition }).await
    }
}

pub(super) struct Deletion {
    pub key: DocumentKey,
    pub precondition: Precondition,
}

impl Operation for Deletion {
    type Plan = (Removal, Option<Name>, Effects);
    type Output = Vec<Diagnostic>;

    async fn plan(&mut self, draft: &mut Draft<'_>) -> Result<Self::Plan> {
        let (key, view) = (&self.key, &mut draft.view);
        let current = view.document(key).await?;
        self.precondition.check(key, Some(current.revision))?;
        let users = view.ask(Dependents(Target::of(&current))).await?.into_iter().map(|it| it.application).collect();
        let users = held_references::union(users, view.held_users(key, None).await?);
        if !users.is_empty() && !key.kind.is_policy() {
            return Err(Error::InUse(format!("{key} is used by {}; change or delete those first", some_of(&users))));
        }
        let hold = if key.kind == Kind::Application { view.ask(ActiveHold(key.clone())).await? } else { None };
        let (owner, removal) =
            (view.ask(Owner(key.clone())).await?.owner, Removal { revision: current, among: None, hold });
        // An application's objects leave, and those that a policy checked lose its warnings.
        let effects = if key.kind.is_policy() || key.kind == Kind::Application {
            draft.propagate(&[], std::slice::from_ref(&removal), &Arc::default(), Vec::new()).await?
        } else {
            Effects::default()
        };
        Ok((removal, owner, effects))
    }

    fn enter(&mut self, (removal, owner, effects): Self::Plan, entries: &mut Entries) -> Self::Output {
        entries.delete(&removal.revision, removal.hold.as_ref());
        entries.accept(effects.accepted);
        for (rendered, before) in effects.renders {
            entries.record(&rendered, before.as_ref().map(|before| &*before.record));
        }
        let left_behind = effects.report.warnings.into_iter().filter(|it| it.code == Code::LeftBehind);
        let owned = owner.map(|owner| overwritten(&self.key, &owner));
        effects.report.hazards.into_iter().chain(owned).chain(left_behind).collect()
    }
}

pub(super) fn some_of(applications: &[DocumentKey]) -> String {
    let names = Vec::from_iter(applications.iter().take(NAMED).map(application_name)).join(", ");
    if applications.len() > NAMED { format!("{names} and more") } else { names }
}
