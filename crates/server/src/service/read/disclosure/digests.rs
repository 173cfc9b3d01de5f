//! The one place that decides who gets a plain digest: whoever may see the content, and anyone if it holds no secret.

use std::collections::{HashMap, HashSet};

use quick_cache::sync::Cache;

use crate::service::rendering::StoredDetails;
use crate::service::{Caller, Result, Service};
use crate::store::blobs::{self, Blob};
use crate::store::revisions;
use manifestry_engine::model::{Digest, DocumentKey, Permission, Record, RecordInput, Revision, Secrecy};

/// Details can be megabytes long.
const BLOBS_AT_ONCE: usize = 128;

/// Whether a record or a component's files may hold a secret, by the digest of its details or of its list of files.
pub(in crate::service) struct SecrecyCache(Cache<Digest, bool>);

impl Default for SecrecyCache {
    fn default() -> Self {
        Self(Cache::new(50_000))
    }
}

/// Whether the caller gets the digest of each input that its permissions alone do not decide.
pub(super) struct InputAccess(HashMap<(DocumentKey, u32), bool>);

/// Whether the caller has the permission that shows all of something. What was erased has leaked, so that takes `admin`.
pub(super) fn sees_all(caller: &Caller, permission: Permission, key: &DocumentKey, erased: bool) -> bool {
    caller.may_on(if erased { Permission::Admin } else { permission }, key)
}

/// What any reader of its namespace may see holds no secret.
fn revision_digest(caller: &Caller, revision: &Revision, gained: &Secrecy) -> Option<Digest> {
    let is_shown = match revision.erased {
        true => caller.may_on(Permission::Admin, &revision.key),
        false => caller.may_see_content(revision, gained) || Caller::any_reader().may_see_content(revision, gained),
    };
    is_shown.then_some(revision.digest)
}

impl InputAccess {
    pub fn withhold(&self, caller: &Caller, record: &mut Record) {
        for input in &mut record.inputs {
            let is_shown = match input.stored() {
                Some(stored) => {
                    sees_all(caller, Permission::Write, &stored.0, record.erased) || self.0.get(&stored) == Some(&true)
                }
                // Nothing says which parts of a direct render's body are secret.
                None => sees_all(caller, Permission::Write, &record.key, record.erased),
            };
            input.digest = input.digest.filter(|_| is_shown);
        }
    }

    /// What a component's closed files print is in the masked manifests, so those do not count.
    fn hide_a_value_of(&self, record: &Record) -> bool {
        let values = record.inputs.iter().filter(|input| !input.provides().has_files());
        values.filter_map(RecordInput::stored).any(|stored| self.0.get(&stored) == Some(&false))
    }
}

impl Service {
    pub(super) async fn input_access(&self, caller: &Caller, records: &[&Record]) -> Result<InputAccess> {
        let mut wanted = HashSet::new();
        for record in records {
            let stored = record.inputs.iter().filter_map(RecordInput::stored);
            wanted.extend(stored.filter(|(key, _)| !sees_all(caller, Permission::Write, key, record.erased)));
        }
        self.revision_access(caller, Vec::from_iter(wanted)).await.map(InputAccess)
    }

    /// Whether the caller gets the digest of each of these revisions that is stored.
    pub(super) async fn revision_access(
        &self,
        caller: &Caller,
        wanted: Vec<(DocumentKey, u32)>,
    ) -> Result<HashMap<(DocumentKey, u32), bool>> {
        if wanted.is_empty() {
            return Ok(HashMap::new());
        }
        let found = revisions::get_many(&mut *self.db_for(caller).await?, &wanted).await?;
        let digests = self.revision_digests(caller, &Vec::from_iter(&found)).await?;
        Ok(found.into_iter().zip(digests).map(|(it, digest)| ((it.key, it.revision), digest.is_some())).collect())
    }

    /// The digest of each revision, if the caller gets it.
    pub(super) async fn revision_digests(&self, caller: &Caller, all: &[&Revision]) -> Result<Vec<Option<Digest>>> {
        let gained = match all.iter().all(|it| caller.may_on(Permission::Write, &it.key)) {
            true => vec![Secrecy::default(); all.len()],
            false => self.view(caller).secrecy(all).await?,
        };
        let digests = Vec::from_iter(all.iter().zip(&gained).map(|(it, gained)| revision_digest(caller, it, gained)));

        // A chart or kustomization holds no secret if all its files are open.
        let has_files = |revision: &Revision| revision.provides().has_files() && !revision.erased;
        let undecided = all.iter().zip(&digests).filter(|(it, digest)| digest.is_none() && has_files(it));
        let lists = HashSet::from_iter(undecided.map(|(revision, _)| revision.digest));
        let has_closed_file = |list: &Blob| Some(list.unpack_file_list().ok()?.may_hold_secret());
        let closed = self.find_secrets(caller, lists, HashMap::new(), has_closed_file).await?;
        let if_open = |it: &Revision| (has_files(it) && closed.get(&it.digest) == Some(&false)).then_some(it.digest);
        Ok(all.iter().zip(digests).map(|(revision, digest)| digest.or_else(|| if_open(revision))).collect())
    }

    /// The digest of each record's manifests, if the caller gets it. `details` are those that may not be stored yet.
    pub(in crate::service) async fn manifest_digests(
        &self,
        caller: &Caller,
        records: &[&Record],
        details: HashMap<Digest, Blob>,
    ) -> Result<Vec<Option<Digest>>> {
        let masked = records.iter().copied().filter(|it| !sees_all(caller, Permission::Pull, &it.key, it.erased));
        let inputs = self.input_access(caller, &Vec::from_iter(masked)).await?;
        self.manifest_digests_given(caller, records, &inputs, details).await
    }

    pub(super) async fn manifest_digests_given(
        &self,
        caller: &Caller,
        records: &[&Record],
        inputs: &InputAccess,
        details: HashMap<Digest, Blob>,
    ) -> Result<Vec<Option<Digest>>> {
        let decided = |record: &Record| match sees_all(caller, Permission::Pull, &record.key, record.erased) {
            true => Some(true),
            false => (record.erased || inputs.hide_a_value_of(record)).then_some(false),
        };
        let undecided = HashSet::from_iter(records.iter().filter(|it| decided(it).is_none()).map(|it| it.details));
        let has_secrets = |details: &Blob| Some(StoredDetails::unpack(details).ok()?.has_secrets());
        let secrecy = self.find_secrets(caller, undecided, details, has_secrets).await?;
        let is_shown = |it: &Record| decided(it).unwrap_or_else(|| secrecy.get(&it.details) == Some(&false));
        Ok(records.iter().map(|it| is_shown(it).then_some(it.digest)).collect())
    }

    /// What `has_secrets` says of each of these blobs. One that is missing or damaged is left out.
    async fn find_secrets(
        &self,
        caller: &Caller,
        wanted: HashSet<Digest>,
        mut at_hand: HashMap<Digest, Blob>,
        has_secrets: fn(&Blob) -> Option<bool>,
    ) -> Result<HashMap<Digest, bool>> {
        let cache = &self.secrecy.0;
        let mut known = HashMap::from_iter(wanted.iter().filter_map(|it| Some((*it, cache.get(it)?))));
        let unknown = Vec::from_iter(wanted.into_iter().filter(|it| !known.contains_key(it)));
        for some in unknown.chunks(BLOBS_AT_ONCE) {
            let absent = Vec::from_iter(some.iter().copied().filter(|it| !at_hand.contains_key(it)));
            let mut batch = Vec::from_iter(some.iter().filter_map(|it| at_hand.remove(it)));
            if !absent.is_empty() {
                batch.extend(blobs::get_many(&mut *self.db_for(caller).await?, absent).await?.into_values());
            }
            let read = move |blob: &Blob| Some((blob.digest, has_secrets(blob)?));
            let found = self.unpacking.run(caller, move || Vec::from_iter(batch.iter().filter_map(read))).await?;
            for (digest, answer) in found {
                cache.insert(digest, answer);
                known.insert(digest, answer);
            }
        }
        Ok(known)
    }
}
