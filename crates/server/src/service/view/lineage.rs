//! Looking up what came before a stored revision. This is no [`Query`](super::Query), since no write asks it.

use super::View;
use crate::service::Result;
use crate::store::credits::{self, Parent};
use manifestry_engine::model::{Prerendered, Revision};

impl View<'_> {
    pub async fn parent_of(&mut self, revision: &Revision) -> Result<Parent> {
        if revision.revision == 1 {
            return Ok(Parent { revision: None, skips_erased: false });
        }
        let db = self.source.connection(self.service, &self.requester).await?;
        let mut parent = credits::parent(db, revision).await?;
        // Whoever mends a render that failed has not written all of its fields.
        while let Some(empty) = parent.revision.as_ref().filter(|it| it.labels.contains_key(Prerendered::NOT_RENDERED))
        {
            let earlier = credits::parent(db, empty).await?;
            parent = Parent { skips_erased: parent.skips_erased || earlier.skips_erased, ..earlier };
        }
        Ok(parent)
    }

    /// A first revision needs none, since it wrote all that it has.
    pub async fn stored_credits(&mut self, revision: &Revision) -> Result<Option<String>> {
        if revision.revision == 1 {
            return Ok(None);
        }
        Ok(credits::get(self.source.connection(self.service, &self.requester).await?, revision.seq).await?)
    }
}
