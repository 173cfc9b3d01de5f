//! An event gives a digest only to those who get it from its revision or record, and a salt only with what it hides.

use std::collections::{HashMap, HashSet};

use super::digests::sees_all;
use crate::service::{Caller, Result, Service};
use crate::store::records;
use manifestry_engine::model::{Action, DocumentKey, Event, Permission};

impl Service {
    pub(in crate::service) async fn disclose_events(&self, caller: &Caller, events: &mut [Event]) -> Result<()> {
        // The hash of format 1 gives a digest away in any case, and cannot be checked without it. An erasure has taken
        // the digests out of those of format 2.
        let is_shown = |event: &Event| {
            let is_writer = |key| sees_all(caller, Permission::Write, &key, false);
            event.format == 1 || event.digest.is_none() || DocumentKey::from_text(&event.subject).is_some_and(is_writer)
        };
        let wanted = |of_revisions: bool| {
            let asked =
                events.iter().filter(|it| !is_shown(it) && Action::concerns_revision(&it.action) == of_revisions);
            Vec::from_iter(HashSet::<_>::from_iter(asked.filter_map(numbered)))
        };
        let (revisions, records) = (wanted(true), wanted(false));
        let revisions = self.revision_access(caller, revisions).await?;
        let records = self.record_access(caller, &records).await?;
        self.withhold_claims(caller, events.iter_mut().map(|it| (&mut it.attribution, it.at)).collect()).await?;

        for event in events {
            let access = if Action::concerns_revision(&event.action) { &revisions } else { &records };
            if !is_shown(event) && numbered(event).and_then(|it| access.get(&it)) != Some(&true) {
                (event.digest, event.digest_salt) = (None, None);
            }
            // A record's row has the digests of its inputs and details too.
            if event.action == Action::RecordCreated.as_str() || event.salted_digest.is_some() && event.digest.is_none()
            {
                event.entry_salt = None;
            }
            if event.attribution.claims.withheld {
                (event.claims_salt, event.attested) = (None, None);
            }
        }
        Ok(())
    }

    /// Whether the caller gets the digest of each of these records.
    async fn record_access(
        &self,
        caller: &Caller,
        wanted: &[(DocumentKey, u32)],
    ) -> Result<HashMap<(DocumentKey, u32), bool>> {
        if wanted.is_empty() {
            return Ok(HashMap::new());
        }
        let found = records::get_many(&mut *self.db_for(caller).await?, wanted).await?;
        let digests = self.manifest_digests(caller, &Vec::from_iter(&found), HashMap::new()).await?;
        Ok(found.into_iter().zip(digests).map(|(it, digest)| ((it.key, it.number), digest.is_some())).collect())
    }
}

fn numbered(event: &Event) -> Option<(DocumentKey, u32)> {
    DocumentKey::from_text(&event.subject).zip(event.number)
}
