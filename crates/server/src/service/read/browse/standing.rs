//! The state of a document, which each of its pages says.

use crate::service::{Caller, Error, RecordDiff, Result, Service, Waiting};
use crate::store::{documents, ownerships, records, revisions, versions};
use manifestry_engine::model::{Diagnostic, DocumentKey, Hold, Kind, Name, Permission, Report, Revision};

pub struct Standing {
    /// The current revision, or the one that was when the document was deleted.
    pub revision: Revision,
    pub deleted: bool,
    pub owner: Option<Name>,
    pub hold: Option<Hold>,
    pub waiting: Vec<Waiting>,
    /// What would come of ending the hold, once a page has asked [`Service::try_release`].
    pub release: Option<Release>,
    /// The revision that the page was asked for.
    pub chosen: Option<u32>,
    /// The number of an application's last record.
    pub record: Option<u32>,
    /// The revision of each version of a component that a pin can choose, highest first.
    pub versions: Vec<Revision>,
    /// The last revision of each version that has been withdrawn.
    pub withdrawn: Vec<u32>,
    /// Whether it is a policy that no binding names, or a binding whose policy does not exist.
    pub is_idle: bool,
}

pub struct Release {
    /// An error would refuse it, and so would a hazard that is not accepted.
    pub report: Report,
    /// Why the record that it makes would be history only.
    pub faults: Vec<Diagnostic>,
    /// Nothing if it fails, or if a stand-in keeps either side from rendering.
    pub diff: Option<RecordDiff>,
    pub has_stand_ins: bool,
}

impl Standing {
    pub fn key(&self) -> &DocumentKey {
        &self.revision.key
    }
}

impl Service {
    pub async fn standing(&self, caller: &Caller, key: &DocumentKey) -> Result<Standing> {
        caller.require_on(Permission::Read, key)?;
        let (is_application, keys) = (key.kind == Kind::Application, std::slice::from_ref(key));
        let (hold, waiting) = if is_application { self.waiting(caller, key).await? } else { Default::default() };
        let is_idle = key.kind.is_policy() && self.idle_policies(caller).await?.contains(key);
        let db = &mut self.db_for(caller).await?;
        let latest = documents::latest(db, keys).await?.pop();
        let documents::Latest { revision, deleted } = latest.ok_or_else(|| Error::no_document(key))?;
        let owner = ownerships::of(db, keys).await?.remove(key).and_then(|it| it.owner);
        let record = if is_application { records::latest(db, keys).await?.pop().map(|it| it.number) } else { None };
        let (versions, withdrawn) = match key.kind {
            Kind::Component => (versions::highest_first(db, key).await?, versions::withdrawn(db, key).await?),
            _ => Default::default(),
        };
        let (release, chosen) = (None, None);
        Ok(Standing { revision, deleted, owner, hold, waiting, release, chosen, record, versions, withdrawn, is_idle })
    }

    /// Revision `number`, or else the last. It may have been erased.
    pub async fn revision_in(&self, caller: &Caller, of: &Standing, number: Option<u32>) -> Result<Revision> {
        let (key, number) = (of.key(), number.unwrap_or(of.revision.revision));
        caller.require_on(Permission::Read, key)?;
        let found = revisions::get(&mut *self.db_for(caller).await?, key, number).await?;
        let mut revision = found.ok_or_else(|| Error::NotFound(format!("there is no revision {number} of {key}")))?;
        self.disclose_revisions(caller, vec![&mut revision]).await?;
        Ok(revision)
    }
}
