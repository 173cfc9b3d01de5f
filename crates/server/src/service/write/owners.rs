//! Whose a request's documents become, and what it may do to those of another owner.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::submission::Numbered;
use crate::service::view::View;
use crate::service::view::queries::{Owner, Versions};
use crate::service::{Error, Result};
use crate::store::ownerships::Ownership;
use manifestry_engine::model::{Diagnostic, DocumentKey, Name, Report, Revision};
use manifestry_value::{Code, Fault};

/// What a request says of its owner.
#[derive(Clone, Default)]
pub struct Owning {
    pub owner: Option<Name>,
    pub adopt: bool,
    pub prune: bool,
    pub allow_mass_delete: bool,
}

#[derive(Default)]
pub(super) struct Claimed {
    /// Of the request's documents that exist, as it is before the request.
    pub before: HashMap<DocumentKey, Ownership>,
    /// Who gets which revision. Nobody getting one ends its document's ownership.
    pub grants: Vec<(Arc<Revision>, Option<Name>)>,
    /// The documents that exist, and get another owner.
    pub adopted: HashSet<DocumentKey>,
    pub report: Report,
}

impl Owning {
    pub fn check(&self) -> Result<()> {
        let flags = [("prune", self.prune), ("adopt", self.adopt), ("allowMassDelete", self.allow_mass_delete)];
        match flags.into_iter().find(|(_, is_set)| *is_set && self.owner.is_none()) {
            Some((name, _)) => Err(Error::Malformed(format!("`{name}` needs an `owner`"))),
            None => Ok(()),
        }
    }

    pub(super) async fn claim(&self, view: &mut View<'_>, documents: &[Numbered<'_>]) -> Result<Claimed> {
        let existing =
            Vec::from_iter(documents.iter().filter(|it| it.change.before.is_some()).map(|it| it.key().clone()));
        let found = view.ask_all(existing.iter().cloned().map(Owner).collect()).await?;
        let before = HashMap::<_, _>::from_iter(existing.into_iter().zip(found));

        let (mut grants, mut report, nobody) = (Vec::new(), Report::default(), Ownership::default());
        for document in documents {
            let (key, ownership) = (document.key(), before.get(document.key()).unwrap_or(&nobody));
            let has_fetched = document.versions.iter().any(|(input, _)| input.is_fetched());
            let live = match has_fetched && ownership.owner.is_some() {
                true => view.ask(Versions(key.clone())).await?,
                false => Vec::new(),
            };
            let owned = live.iter().filter(|it| ownership.revisions.contains(&it.revision));
            let owned = HashMap::<_, _>::from_iter(owned.map(|it| (it.provides().version_id(), it.revision)));
            // A fetched chart is nobody's, but it must not be a way around the owner of a version.
            let replaces_owned =
                |it: &Revision| owned.get(&it.provides().version_id()).is_some_and(|number| *number != it.revision);
            let written = document.versions.iter().filter(|(input, it)| !input.is_fetched() || replaces_owned(it));
            let written = Vec::from_iter(written);
            let Some((first, _)) = written.first() else { continue };
            let about = |message| Diagnostic::from(Fault::new(Code::Owned, message).at(&first.document.root.origin));
            match (&ownership.owner, &self.owner) {
                (Some(old), Some(new)) if old != new && !self.adopt => {
                    report.errors.push(about(format!("{key} is owned by {old}; `adopt` would give it to {new}")));
                    continue;
                }
                (Some(old), None) if document.change.is_real() => report.warnings.push(overwritten(key, old)),
                _ => {}
            }

            let Some(owner) = self.owner.as_ref().or(ownership.owner.as_ref()) else { continue };
            for (input, revision) in written {
                let is_new_version =
                    revision.provides().version.is_some() && !ownership.revisions.contains(&revision.revision);
                if is_new_version || ownership.owner.as_ref() != Some(owner) {
                    grants.push((revision.clone(), Some(owner.clone())));
                }
                for pin in input.document.references().filter(|reference| reference.revision.is_some()) {
                    let message = format!(
                        "a revision of {} is a counter of this server, and means something else on another; pin a `version`",
                        pin.key
                    );
                    report.warnings.push(Fault::new(Code::UnportablePin, message).at(&pin.origin).into());
                }
            }
        }
        let is_adopted = |(it, owner): &&(Arc<Revision>, _)| before.get(&it.key).is_some_and(|old| old.owner != *owner);
        let adopted = grants.iter().filter(is_adopted).map(|(it, _)| it.key.clone()).collect();
        Ok(Claimed { before, grants, adopted, report })
    }
}

/// For a write that names no owner.
pub(super) fn overwritten(key: &DocumentKey, owner: &Name) -> Diagnostic {
    Diagnostic::new(
        Code::Owned,
        format!("{key} is owned by {owner}, whose next apply will undo this; change it there too"),
    )
}
