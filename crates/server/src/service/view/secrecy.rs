//! Looking up what is secret in documents that are not marked sensitive.
//!
//! This is no [`Query`](super::Query): it only grows, and each record says how much of it its render knew. So a write
//! need not be planned again when it grows. Ask only after the revision has been read, whose own write may add to it.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use super::View;
use super::queries::NumberedRevision;
use crate::service::{Error, Result};
use crate::store::secret_paths;
use manifestry_engine::model::{DocumentKey, Kind, Record, RecordInput, Revision, Secrecy};

const UPGRADE_PATIENCE: Duration = Duration::from_secs(20);

/// A sensitive revision is secret already, and charts and kustomizations have their own rules for their files.
fn can_gain_secrets(revision: &Revision) -> bool {
    let has_values = !matches!(revision.key.kind, Kind::Crd | Kind::Policy | Kind::PolicyBinding);
    has_values && !revision.sensitive && !revision.provides().has_files()
}

impl View<'_> {
    /// For work that shows nothing to anyone, and that must run before or without the upgrade.
    pub fn unmasked(self) -> Self {
        View { is_unmasked: true, ..self }
    }

    /// What is secret in each of these documents that has anything secret.
    pub async fn secrecy_by_key(&mut self, keys: HashSet<&DocumentKey>) -> Result<HashMap<DocumentKey, Secrecy>> {
        if self.is_unmasked || keys.is_empty() {
            return Ok(HashMap::new());
        }
        self.wait_for_upgrade().await?;
        let db = self.source.connection(self.service, &self.requester).await?;
        Ok(secret_paths::of(db, &Vec::from_iter(keys)).await?)
    }

    /// For each revision, in order, what is secret in it although it does not say so itself.
    pub async fn secrecy(&mut self, revisions: &[&Revision]) -> Result<Vec<Secrecy>> {
        let keys = revisions.iter().filter(|it| can_gain_secrets(it)).map(|it| &it.key).collect();
        let found = self.secrecy_by_key(keys).await?;
        let of = |it: &Revision| found.get(&it.key).filter(|_| can_gain_secrets(it)).cloned().unwrap_or_default();
        Ok(revisions.iter().map(|revision| of(revision)).collect())
    }

    /// For each record, in order, how many paths are now secret in the revisions that it was rendered from.
    pub async fn count_secret_paths(&mut self, records: &[&Record]) -> Result<Vec<usize>> {
        let sources = |it: &Record| Vec::from_iter(it.sources_and_judges().0.iter().filter_map(RecordInput::stored));
        let sources = Vec::from_iter(records.iter().map(|record| sources(record)));
        let found = self.secrecy_by_key(sources.iter().flatten().map(|(key, _)| key).collect()).await?;
        let concerned = sources.iter().flatten().filter(|(key, _)| found.contains_key(key));
        let revisions = concerned.map(|(key, number)| NumberedRevision(key.clone(), *number)).collect();
        let revisions = self.ask_all::<NumberedRevision>(revisions).await?;
        let gaining = revisions.iter().flatten().filter(|it| can_gain_secrets(it));
        let counts =
            HashMap::<_, _>::from_iter(gaining.map(|it| ((it.key.clone(), it.revision), found[&it.key].count())));
        Ok(sources.iter().map(|sources| sources.iter().filter_map(|it| counts.get(it)).sum()).collect())
    }

    /// Until the paths of an earlier version's records are noted, nobody can tell what may be shown.
    async fn wait_for_upgrade(&mut self) -> Result<()> {
        if *self.service.paths_are_noted.borrow() {
            return Ok(());
        }
        self.give_back().await?;
        let mut noted = self.service.paths_are_noted.subscribe();
        let is_done = tokio::time::timeout(UPGRADE_PATIENCE, noted.wait_for(|it| *it)).await.is_ok_and(|it| it.is_ok());
        is_done.then_some(()).ok_or(Error::Overloaded("it is still finding the secrets in its records; try again soon"))
    }
}
