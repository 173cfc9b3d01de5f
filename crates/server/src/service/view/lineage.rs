//! Looking up what came before a stored revision. This is no [`Query`](super::Query), since no write asks it.

use super::View;
use crate::service::Result;
use crate::store::credits::{self, Parent};
use manifestry_engine::model::Revision;

impl View<'_> {
    pub async fn parent_of(&mut self, revision: &Revision) -> Result<Parent> {
        if revision.revision == 1 {
            return Ok(Parent { revision: None, skips_erased: false });
        }
        Ok(credits::parent(self.source.connection(self.service, &self.requester).await?, revision).await?)
    }

    /// A first revision needs none, since it wrote all that it has.
    pub async fn stored_credits(&mut self, revision: &Revision) -> Result<Option<String>> {
        if revision.revision == 1 {
            return Ok(None);
        }
        Ok(credits::get(self.source.connection(self.service, &self.requester).await?, revision.seq).await?)
    }
}
