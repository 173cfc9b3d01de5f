//! Applications as OCI repositories, and their records as tags.
//!
//! Flux and Argo CD already pull from registries, so a cluster needs nothing of ours installed.

mod artifact;
mod signatures;

use bytes::Bytes;
use quick_cache::sync::Cache;

pub use artifact::MANIFEST_TYPE;
pub use signatures::Subjects;

use crate::service::read::records;
use crate::service::{Caller, Error, Format, Pull, Result, Service, Which};
use crate::store::artifacts::{self, Part};
use crate::store::{self, documents};
use manifestry_engine::model::{Digest, DocumentKey, Permission};

const LATEST: &str = "latest";
const CACHED_MANIFESTS: usize = 20_000;

/// A manifest or a blob.
#[derive(Clone)]
pub struct RegistryContent {
    pub digest: Digest,
    pub bytes: Bytes,
}

/// By their record's `seq`. Whoever looks here has just found that record intact.
pub struct ManifestCache(Cache<u64, RegistryContent>);

impl ManifestCache {
    pub fn new() -> ManifestCache {
        ManifestCache(Cache::new(CACHED_MANIFESTS))
    }
}

/// A version, so that the semantic version ranges of Flux and Argo CD pick the newest record.
pub(super) fn tag(number: u32) -> String {
    format!("{number}.0.0")
}

fn number_of(text: &str) -> Option<u32> {
    text.strip_suffix(".0.0")?.parse().ok().filter(|number| tag(*number) == text)
}

impl Service {
    /// In lexical order, as OCI's paging needs.
    pub async fn tags(&self, caller: &Caller, key: &DocumentKey) -> Result<Vec<String>> {
        caller.require_on(Permission::Pull, key)?;
        let db = &mut self.db().await?;
        let document = documents::latest(db, std::slice::from_ref(key)).await?.pop();
        document.ok_or_else(|| Error::no_document(key))?;
        let current = store::records::current(db, key, store::records::NOW).await?;
        let mut tags = Vec::from_iter(artifacts::available(db, key).await?.into_iter().map(tag));
        tags.sort_unstable();
        tags.extend(current.and_then(|record| record.deliverable()).map(|_| LATEST.into()));
        Ok(tags)
    }

    /// Succeeds if the caller may pull from the repository, and it exists. It outlives its application.
    async fn require_repository(&self, caller: &Caller, key: &DocumentKey) -> Result<()> {
        caller.require_on(Permission::Pull, key)?;
        records::find(&mut self.db().await?, key, Which::Latest).await.map(drop)
    }

    /// `reference` is a tag or a digest. `is_fetch` is false for a client that only asks which digest that is.
    pub async fn artifact_manifest(
        &self,
        caller: &Caller,
        key: &DocumentKey,
        reference: &str,
        is_fetch: bool,
    ) -> Result<RegistryContent> {
        caller.require_on(Permission::Pull, key)?;
        let unknown = || Error::NotFound(format!("{key} has no tag or manifest {reference:?}"));
        let (record, manifest) = if reference.contains(':') {
            let digest = reference.parse().map_err(|_| unknown())?;
            let stored = artifacts::manifest(&mut self.db().await?, key, digest).await?;
            let Some((record, part)) = stored else {
                return Box::pin(self.signature_manifest(caller, key, reference)).await?.ok_or_else(unknown);
            };
            (record, checked(part)?)
        } else {
            let pull = match number_of(reference) {
                Some(number) => match records::find_intact(&mut self.db().await?, key, Which::Number(number)).await? {
                    record if record.history_only => return Err(records::history_only(key, number)),
                    record => Pull::of(&record),
                },
                None if reference == LATEST => self.find_current(caller, key).await?,
                None => return Box::pin(self.signature_manifest(caller, key, reference)).await?.ok_or_else(unknown),
            };
            (pull.seq, self.artifacts.0.get_or_insert_async(&pull.seq, self.load_or_build(caller, key, pull)).await?)
        };
        if is_fetch {
            self.fetches.note(record, caller);
        }
        Ok(manifest)
    }

    pub async fn artifact_blob(&self, caller: &Caller, key: &DocumentKey, digest: &str) -> Result<RegistryContent> {
        caller.require_on(Permission::Pull, key)?;
        let unknown = || Error::NotFound(format!("{key} has no blob {digest:?}"));
        let digest = digest.parse().map_err(|_| unknown())?;
        if digest == Digest::of(artifact::CONFIG) {
            records::find(&mut self.db().await?, key, Which::Latest).await?;
            return Ok(RegistryContent { digest, bytes: Bytes::from_static(artifact::CONFIG) });
        }
        let layer = artifacts::layer(&mut *self.db_for(caller).await?, key, digest).await?;
        let Some(layer) = layer else {
            return Box::pin(self.signature_blob(caller, key, digest)).await?.ok_or_else(unknown);
        };
        self.unpacking.run(caller, move || checked(layer)).await?
    }

    /// A new artifact is durable before anyone learns its digest.
    async fn load_or_build(&self, caller: &Caller, key: &DocumentKey, pull: Pull) -> Result<RegistryContent> {
        let record = {
            let db = &mut self.db().await?;
            if let Some(manifest) = artifacts::manifest_of(db, pull.seq).await? {
                return checked(manifest);
            }
            records::find_intact(db, key, Which::Number(pull.number())).await?
        };
        let yaml = self.manifests(caller, &pull, Format::Yaml).await?;
        let built = self.unpacking.run(caller, move || artifact::build(&record, &yaml)).await?;
        let built = built.map_err(|error| Error::internal("packing an artifact", error))?;
        let owner = key.clone();
        let kept: store::Result<_> = self
            .writer
            .write(move |db| Box::pin(async move { artifacts::keep(db, &owner, pull.seq, built).await }))
            .await;
        checked(kept?.ok_or_else(|| records::erased(key, pull.number()))?)
    }
}

fn checked(part: Part) -> Result<RegistryContent> {
    Ok(RegistryContent { digest: part.digest(), bytes: part.into_bytes()?.into() })
}
