//! Withdrawing one version of a component, so that no pin chooses it. Its history stays.

use std::sync::Arc;

use super::commit::entries::Entries;
use super::commit::operation::{Draft, Operation};
use super::delete::{Deletion, some_of};
use super::owners::overwritten;
use crate::service::read::held_references;
use crate::service::rendering::index_versions;
use crate::service::view::View;
use crate::service::view::queries::{Dependents, LastRecord, Owner, Versions};
use crate::service::{Caller, Error, Precondition, Result, Service, WriteOptions};
use crate::store::dependencies::Target;
use crate::store::versions;
use manifestry_engine::model::{Diagnostic, DocumentKey, Name, Repository, Revision};
use manifestry_value::Version;

impl Service {
    pub async fn withdraw(
        self: &Arc<Self>,
        caller: &Caller,
        key: DocumentKey,
        (version, repository): (&str, Option<&str>),
        precondition: Precondition,
        options: WriteOptions,
    ) -> Result<Option<Diagnostic>> {
        let caller = &caller.writing([&key], options.dry_run)?;
        let version = Version::parse(version).map_err(|why| Error::Malformed(format!("in `version`, {why}")))?;
        let repository = repository.map(Repository::parse).transpose().map_err(|why| Error::Malformed(why.into()))?;
        let withdrawal =
            Withdrawal { version: version.to_string(), repository, deletion: Deletion { key, precondition } };
        self.perform(caller, options, withdrawal).await
    }
}

struct Withdrawal {
    version: String,
    repository: Option<Repository>,
    /// For a component that is left with nothing to be at.
    deletion: Deletion,
}

/// What becomes of a component that is at the withdrawn version.
enum Sequel {
    FallsBack(Arc<Revision>),
    Deleted(Box<<Deletion as Operation>::Plan>),
}

impl Withdrawal {
    /// With no repository it is the component's own, or else the only one that was fetched.
    fn find(&self, live: &[Arc<Revision>]) -> Result<Arc<Revision>> {
        let (key, version, wanted) =
            (&self.deletion.key, &self.version, self.repository.as_ref().map(|it| it.as_str()));
        let found = Vec::from_iter(live.iter().filter(|it| it.provides().version == Some(version.as_str())));
        if let Some(&meant) = found.iter().find(|it| it.provides().repository == wanted) {
            return Ok(meant.clone());
        }
        match (&found[..], wanted) {
            (_, Some(wanted)) => Err(Error::NotFound(format!("{key} has no version {version} from {wanted}"))),
            ([], None) => Err(Error::NotFound(format!("{key} has no version {version}"))),
            ([only], None) => Ok(Arc::clone(only)),
            (several, None) => {
                let all = Vec::from_iter(several.iter().filter_map(|it| it.provides().repository)).join(" and ");
                Err(Error::Malformed(format!("{key} has version {version} from {all}; choose with `repository`")))
            }
        }
    }
}

impl Operation for Withdrawal {
    type Plan = (Arc<Revision>, Option<Sequel>, Option<Name>);
    type Output = Option<Diagnostic>;

    async fn plan(&mut self, draft: &mut Draft<'_>) -> Result<Self::Plan> {
        let key = &self.deletion.key;
        let current = draft.view.document(key).await?;
        self.deletion.precondition.check(key, Some(current.revision))?;
        let live = draft.view.ask(Versions(key.clone())).await?;
        let withdrawn = self.find(&live)?;
        let is_current = current.provides().version_id() == withdrawn.provides().version_id();

        let users = users(&mut draft.view, &withdrawn, &live, is_current).await?;
        if !users.is_empty() {
            let (version, users) = (&self.version, some_of(&users));
            return Err(Error::InUse(format!("version {version} of {key} is used by {users}; change those first")));
        }
        let others = live.into_iter().filter(|other| other.revision != withdrawn.revision);
        let sequel = match others.max_by_key(|other| other.provides().parsed_version()) {
            _ if !is_current => None,
            Some(highest) => Some(Sequel::FallsBack(highest)),
            None => Some(Sequel::Deleted(Box::new(self.deletion.plan(draft).await?))),
        };
        let ownership = draft.view.ask(Owner(withdrawn.key.clone())).await?;
        let owner = ownership.owner.filter(|_| ownership.revisions.contains(&withdrawn.revision));
        Ok((withdrawn, sequel, owner))
    }

    fn enter(&mut self, (withdrawn, sequel, owner): Self::Plan, entries: &mut Entries) -> Self::Output {
        versions::withdraw(&mut entries.journal, &withdrawn);
        match sequel {
            Some(Sequel::FallsBack(highest)) => versions::choose(&mut entries.journal, &highest, false),
            Some(Sequel::Deleted(plan)) => drop(self.deletion.enter(*plan, entries)),
            None => {}
        }
        owner.map(|owner| overwritten(&withdrawn.key, &owner))
    }
}

/// The applications whose current records were made from the version, and the held ones that would choose it.
async fn users(
    view: &mut View<'_>,
    newest: &Revision,
    live: &[Arc<Revision>],
    is_current: bool,
) -> Result<Vec<DocumentKey>> {
    let (key, version) = (&newest.key, newest.provides().version_id());
    let dependents = view.ask(Dependents(Target::of(newest))).await?;
    let records = view.ask_all(dependents.into_iter().map(|it| LastRecord(it.application)).collect()).await?;
    let using = records.into_iter().flatten();
    let using =
        using.filter(|record| record.inputs.iter().any(|it| it.names(key) && it.provides().version_id() == version));
    let versions = view.compute_one(live.to_vec(), |live| index_versions(&live)).await?;
    let held = view.held_users_where(key, |reference, pin| match pin {
        Some(pin) => versions.choose(pin).is_some_and(|it| it.revision == newest.revision),
        None => is_current && reference.revision.is_none(),
    });
    Ok(held_references::union(using.map(|record| record.key.clone()).collect(), held.await?))
}
