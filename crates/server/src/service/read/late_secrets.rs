//! Masking records whose values have become secret since they were rendered.
//!
//! A record stores which of its fields were secret then. If its inputs have more secret paths now, they are rendered
//! again to learn where those values went, and what comes out is shown in place of the stored details.

use std::collections::HashMap;
use std::sync::Arc;

use quick_cache::Weighter;
use quick_cache::sync::Cache;

use crate::service::Result;
use crate::service::cache::weighted_cache;
use crate::service::rendering::{Content, Job, Judging, Loader, StoredDetails};
use crate::service::view::View;
use crate::store::blobs::Blob;
use manifestry_engine::model::{Digest, Record};

const CAPACITY: u64 = 16 << 20;

/// A record's `seq` and details, and how many secret paths its inputs have.
type Key = (u64, Digest, usize);

pub(in crate::service) struct DetailsCache(Cache<Key, Blob, BySize>);

#[derive(Clone)]
struct BySize;

impl Weighter<Key, Blob> for BySize {
    fn weight(&self, _: &Key, details: &Blob) -> u64 {
        details.stored_size() as u64 + 128
    }
}

impl DetailsCache {
    pub fn new() -> Self {
        Self(weighted_cache(CAPACITY, BySize))
    }
}

impl View<'_> {
    /// The content of each record, in order, with all that is secret today marked. An erased one has none.
    pub(in crate::service) async fn masked_contents(&mut self, records: &[&Record]) -> Result<Vec<Option<Content>>> {
        let newer = self.newer_details(records).await?;
        let blobs = self.blobs(records.iter().flat_map(|it| [it.digest, it.details]).collect()).await?;
        let content = |record: &&Record| {
            let stored = Content::of(record, &blobs)?;
            Some(Content { details: newer.get(&record.seq).cloned().unwrap_or(stored.details), ..stored })
        };
        Ok(records.iter().map(content).collect())
    }

    /// By `seq`, the details to show for those of the records whose stored ones mask too little.
    pub(super) async fn newer_details(&mut self, records: &[&Record]) -> Result<HashMap<u64, Blob>> {
        let (service, counts) = (self.service, self.count_secret_paths(records).await?);
        let (mut newer, mut unknown) = (HashMap::new(), Vec::new());
        for (record, count) in records.iter().zip(counts) {
            let key = (record.seq, record.details, count);
            match service.late_secrets.0.get(&key) {
                _ if count == 0 || record.erased => {}
                Some(details) => _ = newer.insert(record.seq, details),
                None => unknown.push((key, *record)),
            }
        }
        let mut details = self.blobs(unknown.iter().map(|(_, record)| record.details).collect()).await?;
        let known = Vec::from_iter(unknown.iter().map(|(_, record)| details.get(&record.details).cloned()));
        let known = self.compute(known, |it| it.map(|it| StoredDetails::unpack(&it)).transpose()).await?;
        let mut outdated = Vec::new();
        for ((key, record), stored) in unknown.into_iter().zip(known) {
            outdated.extend(stored?.filter(|stored| stored.secret_paths < key.2).map(|_| (key, record)));
        }

        let mut jobs = Vec::new();
        for (_, record) in &outdated {
            // Under today's policies, so that their warnings come out again, with no secret in them.
            let job = Job { body: self.body_of(record).await?, ..Job::again(record, true, Judging::Tolerantly) };
            jobs.push(job.after(Some(&Arc::new(Record::clone(record)).into())));
        }
        let renders = Loader::default().render_all(self, jobs).await?;
        details.extend(self.blobs(outdated.iter().map(|(_, record)| record.digest).collect()).await?);
        let mut work = Vec::new();
        for ((key, record), again) in outdated.into_iter().zip(renders) {
            work.extend(Content::of(record, &details).map(|stored| (key, stored, again.ok().map(|it| it.content))));
        }
        for (key, masked) in self.compute(work, |(key, stored, again)| (key, stored.masked_like(again))).await? {
            let masked = masked?;
            service.late_secrets.0.insert(key, masked.clone());
            newer.insert(key.0, masked);
        }
        Ok(newer)
    }
}
