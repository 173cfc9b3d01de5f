//! An artifact's signature and provenance. They are made whenever they are asked for, so they cost a plain pull
//! nothing, follow a change of keys at once, and go when their record is erased.

mod forms;
mod provenance;

use quick_cache::sync::Cache;
use serde_json::Value;

use self::forms::{Artifact, Signed};
use super::RegistryContent;
use crate::service::{Caller, Error, Result, Service};
use crate::store::{artifacts, events, records};
use manifestry_engine::model::{Digest, DocumentKey};

const REMEMBERED_PARTS: usize = 50_000;
/// How many of an application's artifacts are tried for a part whose digest another server gave out.
const SEARCHED_ARTIFACTS: usize = 32;

/// The artifact of each part whose digest this server has given out.
pub struct Subjects(Cache<Digest, Digest>);

impl Default for Subjects {
    fn default() -> Subjects {
        Subjects(Cache::new(REMEMBERED_PARTS))
    }
}

impl Service {
    /// The manifest under a tag like `sha256-HEX.sig`, or the bundle's with this digest. The caller may pull.
    pub(super) async fn signature_manifest(
        &self,
        caller: &Caller,
        key: &DocumentKey,
        reference: &str,
    ) -> Result<Option<RegistryContent>> {
        if let Ok(digest) = reference.parse() {
            return self.find_part(caller, key, digest, |signed| signed.manifests).await;
        }
        let tag = reference.strip_prefix("sha256-").and_then(|rest| rest.split_once('.'));
        let Some((Some(subject), suffix)) = tag.map(|(hex, suffix)| (Digest::from_hex(hex), suffix)) else {
            return Ok(None);
        };
        let tags = self.signed(caller, key, subject).await?.tags;
        Ok(tags.into_iter().find(|(known, _)| *known == suffix).map(|(_, manifest)| manifest))
    }

    pub(super) async fn signature_blob(
        &self,
        caller: &Caller,
        key: &DocumentKey,
        digest: Digest,
    ) -> Result<Option<RegistryContent>> {
        self.find_part(caller, key, digest, |signed| signed.blobs).await
    }

    /// The descriptors of what refers to an artifact. Nothing refers to an unknown one.
    pub async fn referrers(&self, caller: &Caller, key: &DocumentKey, digest: &str) -> Result<Vec<Value>> {
        self.require_repository(caller, key).await?;
        let Ok(subject) = digest.parse() else { return Ok(Vec::new()) };
        Ok(self.signed(caller, key, subject).await?.referrers)
    }

    async fn find_part(
        &self,
        caller: &Caller,
        key: &DocumentKey,
        digest: Digest,
        parts: fn(Signed) -> Vec<RegistryContent>,
    ) -> Result<Option<RegistryContent>> {
        let subjects = match self.signed_subjects.0.get(&digest) {
            Some(subject) => vec![subject],
            None if self.signing_keys.is_empty() => Vec::new(),
            None => artifacts::newest(&mut *self.db_for(caller).await?, key, SEARCHED_ARTIFACTS).await?,
        };
        for subject in subjects {
            let parts = parts(self.signed(caller, key, subject).await?);
            if let Some(found) = parts.into_iter().find(|part| part.digest == digest) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Empty unless there is a key, and `subject` is an artifact of this application.
    async fn signed(&self, caller: &Caller, key: &DocumentKey, subject: Digest) -> Result<Signed> {
        if self.signing_keys.is_empty() {
            return Ok(Signed::default());
        }
        let (manifest, record, event) = {
            let db = &mut *self.db_for(caller).await?;
            let Some((seq, manifest)) = artifacts::manifest(db, key, subject).await? else {
                return Ok(Signed::default());
            };
            (manifest, records::after(db, seq.saturating_sub(1), 1).await?.pop(), events::get(db, seq).await?)
        };
        let found = record.zip(event).filter(|(record, event)| record.seq == event.seq && record.key == *key);
        let (mut record, mut event) = found.ok_or_else(|| Error::internal("signing", "an artifact has no record"))?;
        // The same statement goes to every puller, so it has only what a reader of this one namespace is told.
        self.disclose_records(&caller.as_reader_of(key), vec![&mut record]).await?;
        event.attested.take_if(|_| record.attribution.claims.withheld);

        let artifact = Artifact { name: provenance::name(key), digest: subject, size: manifest.into_bytes()?.len() };
        let keys = self.signing_keys.clone();
        let sign = move || forms::sign(&artifact, provenance::of(&record, &event), &keys);
        let signed = self.unpacking.run(caller, sign).await?;
        signed.manifests.iter().chain(&signed.blobs).for_each(|it| self.signed_subjects.0.insert(it.digest, subject));
        Ok(signed)
    }
}
