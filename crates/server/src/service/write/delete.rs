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
use crate::service::{Caller, Error, Precondition, Result, Service, Which, WriteOptions};
use crate::store::dependencies::Target;
use manifestry_engine::model::{Diagnostic, DocumentKey, Kind, Name, Permission};
use manifestry_engine::render::loss_of;
use manifestry_value::Code;

/// How many applications a refusal names.
const NAMED: usize = 10;
/// These warnings travel in headers, which have room for ten.
const NAMED_LOSSES: usize = 8;

impl Service {
    /// Gives a warning if the document has an owner, and in a dry run those of what an application would take along.
    pub async fn delete(
        self: &Arc<Self>,
        caller: &Caller,
        key: DocumentKey,
        precondition: Precondition,
        options: WriteOptions,
    ) -> Result<Vec<Diagnostic>> {
        let (writer, dry_run) = (caller.writing([&key], options.dry_run)?, options.dry_run);
        let deletion = Deletion { key: key.clone(), precondition };
        let mut warnings =
            Vec::from_iter(self.perform(&writer, WriteOptions { force: false, ..options }, deletion).await?);
        if dry_run && key.kind == Kind::Application && caller.may_on(Permission::Read, &key) {
            let objects = self.record(caller, &key, Which::Latest).await?.details.objects;
            let mut losses = objects.iter().filter_map(loss_of);
            warnings.extend(losses.by_ref().take(NAMED_LOSSES).map(Diagnostic::from));
            if let more @ 1.. = losses.count() {
                warnings
                    .push(Diagnostic::new(Code::DataLoss, format!("the same holds for {more} more of its objects")));
            }
        }
        Ok(warnings)
    }
}

pub(super) struct Deletion {
    pub key: DocumentKey,
    pub precondition: Precondition,
}

impl Operation for Deletion {
    type Plan = (Removal, Option<Name>, Effects);
    type Output = Option<Diagnostic>;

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
        // The applications that a policy judged lose its warnings.
        let effects = if key.kind.is_policy() {
            draft.propagate(&[], std::slice::from_ref(&removal)).await?
        } else {
            Effects::default()
        };
        Ok((removal, owner, effects))
    }

    fn enter(&mut self, (removal, owner, effects): Self::Plan, entries: &mut Entries) -> Self::Output {
        entries.delete(&removal.revision, removal.hold.as_ref());
        for (rendered, before) in effects.renders {
            entries.record(&rendered, before.as_ref().map(|before| &*before.record));
        }
        owner.map(|owner| overwritten(&self.key, &owner))
    }
}

pub(super) fn some_of(applications: &[DocumentKey]) -> String {
    let names = Vec::from_iter(applications.iter().take(NAMED).map(application_name)).join(", ");
    if applications.len() > NAMED { format!("{names} and more") } else { names }
}
