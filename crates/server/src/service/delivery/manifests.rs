//! Serving manifests. A poll that finds nothing new costs no query of its own.

use bytes::Bytes;
use quick_cache::Weighter;
use quick_cache::sync::Cache;

use crate::service::cache::weighted_cache;
use crate::service::read::records;
use crate::service::{Caller, Error, Format, Requester, Result, Service, Which};
use crate::store::blobs::{self, Blob};
use crate::store::{self};
use manifestry_engine::model::{Checkpoint, Digest, DocumentKey, Permission, Record, Time};
use manifestry_engine::render::Manifests;

const CONTENT_BYTES: u64 = 64 << 20;
const APPLICATIONS: usize = 50_000;

/// Leave to read one record's manifests. Only a permission check gives one.
#[derive(Clone, Copy, Debug)]
pub struct Pull {
    pub(in crate::service) seq: u64,
    number: u32,
    digest: Digest,
}

impl Pull {
    pub(in crate::service) fn of(record: &Record) -> Pull {
        Pull { seq: record.seq, number: record.number, digest: record.digest }
    }

    pub fn number(&self) -> u32 {
        self.number
    }

    pub fn digest(&self) -> Digest {
        self.digest
    }
}

pub struct PollCache {
    /// The record that each application delivers, if it has one, with the head under which that was true.
    current: Cache<DocumentKey, (Checkpoint, Option<Pull>)>,
    content: Cache<(Digest, Format), Bytes, ByLength>,
}

#[derive(Clone)]
struct ByLength;

impl Weighter<(Digest, Format), Bytes> for ByLength {
    fn weight(&self, _: &(Digest, Format), content: &Bytes) -> u64 {
        content.len() as u64 + 128
    }
}

impl PollCache {
    pub fn new() -> PollCache {
        PollCache { current: Cache::new(APPLICATIONS), content: weighted_cache(CONTENT_BYTES, ByLength) }
    }
}

impl Service {
    /// Finds the record that an application delivers, and notes that the caller fetched it.
    pub async fn pull_current(&self, caller: &Caller, key: &DocumentKey) -> Result<Pull> {
        caller.require_on(Permission::Pull, key)?;
        let pull = self.find_current(caller, key).await?;
        self.fetches.note(pull.seq, caller);
        Ok(pull)
    }

    pub(super) async fn find_current(&self, caller: &Caller, key: &DocumentKey) -> Result<Pull> {
        let pull = match self.polls.current.get(key) {
            Some((head, pull)) if head == caller.head => pull,
            _ => {
                let db = &mut self.db().await?;
                let record = store::records::current(db, key, store::records::NOW).await?;
                let record = record.ok_or_else(|| Error::no_document(key))?;
                let pull = store::records::deliverable(db, vec![record]).await?.first().map(Pull::of);
                self.polls.current.insert(key.clone(), (caller.head, pull));
                pull
            }
        };
        pull.ok_or_else(|| records::none_deliverable(key))
    }

    /// Finds the record that an application delivered at a time, and notes that the caller fetched it.
    pub async fn pull_at(&self, caller: &Caller, key: &DocumentKey, time: Time) -> Result<Pull> {
        caller.require_on(Permission::Pull, key)?;
        let current = records::find(&mut self.db().await?, key, Which::At(time)).await?;
        let number = current.deliverable().ok_or_else(|| records::none_deliverable(key))?;
        self.pull(caller, key, Which::Number(number)).await
    }

    /// Finds any record, also one that is history only, and notes that the caller fetched it.
    pub async fn pull(&self, caller: &Caller, key: &DocumentKey, which: Which) -> Result<Pull> {
        caller.require_on(Permission::Pull, key)?;
        let pull = Pull::of(&records::find_intact(&mut self.db().await?, key, which).await?);
        self.fetches.note(pull.seq, caller);
        Ok(pull)
    }

    /// Unpacking them counts against the share of `caller`.
    pub async fn manifests(&self, caller: &impl AsRef<Requester>, pull: &Pull, format: Format) -> Result<Bytes> {
        let load = async {
            let blob = blobs::get(&mut self.db().await?, pull.digest).await?;
            let blob = blob.ok_or_else(|| Error::Erased(format!("record {} has been erased", pull.number)))?;
            Ok(self.unpacking.run(caller, move || unpack(&blob, format)).await??)
        };
        // Of the many pollers that find the same new record, one loads it.
        self.polls.content.get_or_insert_async(&(pull.digest, format), load).await
    }
}

fn unpack(blob: &Blob, format: Format) -> store::Result<Bytes> {
    let text = match format {
        Format::Yaml => blob.unpack_text()?,
        Format::Json => Manifests::from_record(&blob.unpack_text()?, &[])
            .map_err(|_| store::Error::Corrupt(format!("{} is not YAML", blob.digest)))?
            .to_json(),
    };
    Ok(text.into_bytes().into_boxed_slice().into())
}
