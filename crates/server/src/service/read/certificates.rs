//! When the certificates that charts generated expire, as a metric.

use quick_cache::sync::Cache;

use crate::service::rendering::StoredDetails;
use crate::service::{Caller, Result, Service};
use crate::store::{blobs, dependencies, holds, outbox, records};
use manifestry_engine::model::{Digest, DocumentKey, Permission, Time};

const APPLICATIONS_AT_ONCE: usize = 256;

/// The first expiry in each record, by the digest of its details, since every scrape asks for the same.
pub(in crate::service) struct ExpiryCache(Cache<Digest, Option<Time>>);

impl Default for ExpiryCache {
    fn default() -> Self {
        Self(Cache::new(50_000))
    }
}

impl Service {
    /// For each application that the caller can read, the first expiry among the certificates in its current record.
    pub(in crate::service) async fn first_expiries(&self, caller: &Caller) -> Result<Vec<(DocumentKey, Time)>> {
        let mut applications = dependencies::generating(&mut *self.db_for(caller).await?).await?;
        applications.retain(|application| caller.may_on(Permission::Read, application));
        let (cache, mut found) = (&self.expiries.0, Vec::new());
        for some in applications.chunks(APPLICATIONS_AT_ONCE) {
            let mut db = self.db_for(caller).await?;
            let records = records::latest(&mut db, some).await?;
            let unknown = records.iter().map(|record| record.details).filter(|details| cache.get(details).is_none());
            let unknown = blobs::get_many(&mut db, unknown.collect()).await?;
            drop(db);
            for (digest, details) in unknown {
                let details = self.unpacking.run(caller, move || StoredDetails::unpack(&details)).await??;
                cache.insert(digest, details.generated.iter().filter_map(|field| field.expires_at).min());
            }
            found.extend(records.into_iter().filter_map(|record| Some((record.key, cache.get(&record.details)??))));
        }
        Ok(found)
    }

    /// In Prometheus' text format. Of what is stored, it names only applications that the caller can read.
    pub async fn scrape(&self, caller: &Caller) -> Result<String> {
        let expiries = self.first_expiries(caller).await?;
        let db = &mut self.db().await?;
        let held = holds::applications(db).await?.iter().filter(|key| caller.may_on(Permission::Read, key)).count();
        self.metrics.encode(outbox::depth(db).await?, &expiries, held)
    }
}
