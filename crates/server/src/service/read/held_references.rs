//! What held applications will need at their release, which their records do not say.

use std::sync::Arc;

use crate::service::Result;
use crate::service::view::View;
use crate::service::view::queries::{Document, HeldApplications};
use manifestry_engine::model::{DocumentKey, Kind, Reference, VersionPin};

impl View<'_> {
    /// The held applications whose latest revision names `key`, or with `pin` that very revision of it.
    pub async fn held_users(&mut self, key: &DocumentKey, pin: Option<u32>) -> Result<Vec<DocumentKey>> {
        self.held_users_where(key, |reference, _| pin.is_none() || reference.revision == pin).await
    }

    /// Those with a reference to `key` that passes `test`, which also gets its `version`.
    pub async fn held_users_where(
        &mut self,
        key: &DocumentKey,
        test: impl Fn(&Reference, Option<&VersionPin>) -> bool,
    ) -> Result<Vec<DocumentKey>> {
        if key.kind == Kind::Application || !key.kind.is_namespaced() {
            return Ok(Vec::new());
        }
        let held = self.ask(HeldApplications).await?;
        let states = self.ask_all(held.into_iter().map(Document).collect()).await?;
        let latest = Vec::from_iter(states.into_iter().filter_map(|state| state.current()));
        let parsed = self.parse(&Vec::from_iter(latest.iter().map(Arc::as_ref))).await?;
        let naming = latest.into_iter().zip(parsed).filter_map(|(revision, input)| {
            input.ok()?.references().any(|(it, pin)| it.key == *key && test(it, pin)).then(|| revision.key.clone())
        });
        Ok(naming.collect())
    }
}

/// Both lists as one, by namespace and name.
pub fn union(mut users: Vec<DocumentKey>, held_users: impl IntoIterator<Item = DocumentKey>) -> Vec<DocumentKey> {
    users.extend(held_users);
    users.sort();
    users.dedup();
    users
}
