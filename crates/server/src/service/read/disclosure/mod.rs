//! What a caller is told about a revision, a record or an event, beyond its content.
//!
//! A digest lets whoever knows the rest of a text test a guess at the secret in it, and a write's claims may be meant
//! for another namespace. Every answer passes through here last, with no connection in hand. A revision or record that
//! does not has a null digest.

mod claims;
pub(in crate::service) mod digests;
mod events;

use std::collections::HashMap;

use crate::service::{Caller, Result, Service};
use manifestry_engine::model::{Record, Revision};

impl Service {
    pub(in crate::service) async fn disclose_revisions(
        &self,
        caller: &Caller,
        mut revisions: Vec<&mut Revision>,
    ) -> Result<()> {
        let digests = self.revision_digests(caller, &Vec::from_iter(revisions.iter().map(|it| &**it))).await?;
        revisions.iter_mut().zip(digests).for_each(|(revision, digest)| revision.shown_digest = digest);
        self.withhold_claims(caller, revisions.into_iter().map(Revision::claims).collect()).await
    }

    /// It takes digests out of their inputs, so the records are then fit only to be shown.
    pub(in crate::service) async fn disclose_records(
        &self,
        caller: &Caller,
        mut records: Vec<&mut Record>,
    ) -> Result<()> {
        let shown = Vec::from_iter(records.iter().map(|it| &**it));
        let inputs = self.input_access(caller, &shown).await?;
        let digests = self.manifest_digests_given(caller, &shown, &inputs, HashMap::new()).await?;
        for (record, digest) in records.iter_mut().zip(digests) {
            record.shown_digest = digest;
            inputs.withhold(caller, record);
        }
        self.withhold_claims(caller, records.into_iter().map(Record::claims).collect()).await
    }
}
