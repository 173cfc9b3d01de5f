//! Reading render records, now or as they stood at a time.

use std::collections::{HashMap, VecDeque};

use serde::Serialize;
use utoipa::ToSchema;

use crate::service::auth::masking;
use crate::service::page::{Cursor, PAGE_BYTES};
use crate::service::queue::TokenConnection;
use crate::service::rendering::StoredDetails;
use crate::service::{Caller, Error, Page, Paging, Result, Service, page};
use crate::store::blobs::{self, Blob};
use crate::store::{self, Connection, documents, events, records};
use manifestry_engine::model::{
    Details, Digest, DocumentKey, GeneratedField, LabelSelector, Name, Permission, Record, Time,
};

/// Details that are stored in more bytes are loaded only once a page is known to have room for their record.
const SMALL_DETAILS: usize = 16 << 10;

/// One record of an application or component.
#[derive(Clone, Copy, Debug)]
pub enum Which {
    Number(u32),
    /// The last one, even of a deleted application.
    Latest,
    /// The one that was current at this time.
    At(Time),
}

/// A record with what its render found. Those lists are empty once it has been erased.
#[derive(Debug, Serialize, ToSchema)]
pub struct RenderRecord {
    #[serde(flatten)]
    pub record: Record,
    #[serde(flatten)]
    pub details: Details,
    /// The fields whose values its charts generated.
    pub generated: Vec<GeneratedField>,
}

impl RenderRecord {
    pub(in crate::service) fn shown_to(caller: &Caller, record: Record, stored: Option<StoredDetails>) -> Self {
        let shown = |stored: StoredDetails| (masking::details(caller, &record, stored.details), stored.generated);
        let (details, generated) = stored.map(shown).unwrap_or_default();
        RenderRecord { record, details, generated }
    }
}

impl Service {
    pub async fn record(&self, caller: &Caller, key: &DocumentKey, which: Which) -> Result<RenderRecord> {
        caller.require_on(Permission::Read, key)?;
        let mut db = self.db_for(caller).await?;
        let record = find(&mut db, key, which).await?;
        self.with_details(db, caller, record).await
    }

    pub(super) async fn with_details(
        &self,
        db: TokenConnection,
        caller: &Caller,
        record: Record,
    ) -> Result<RenderRecord> {
        let page = Page { items: vec![record], next: None };
        self.complete(db, caller, page, |record| record.number)
            .await?
            .items
            .pop()
            .ok_or_else(|| Error::internal("reading a record", "no details came back"))
    }

    /// Newest first, or with `at` only the one that was current then.
    pub async fn records(
        &self,
        caller: &Caller,
        key: &DocumentKey,
        at: Option<Time>,
        paging: &Paging,
    ) -> Result<Page<RenderRecord>> {
        caller.require_on(Permission::Read, key)?;
        let mut connection = self.db_for(caller).await?;
        let db = &mut *connection;
        let fetch = async |below, count| match at {
            Some(time) => current_at(db, key, time).await.map(Vec::from_iter),
            None => records::list(db, key, below, count).await,
        };
        let position = |record: &Record| record.number;
        let page = paging.collect_large(position, |record| Some(weight(record)), fetch).await?;
        if page.items.is_empty() && documents::latest(db, std::slice::from_ref(key)).await?.is_empty() {
            return Err(Error::no_document(key));
        }
        self.complete(connection, caller, page, position).await
    }

    /// The record of each application that the caller can read, as it stood `at` a time or stands now.
    pub async fn current_records(
        &self,
        caller: &Caller,
        at: Option<Time>,
        namespace: Option<&Name>,
        (selector, owner): (&LabelSelector, Option<&Name>),
        paging: &Paging,
    ) -> Result<Page<RenderRecord>> {
        caller.require_in(Permission::Read, namespace)?;
        let mut connection = self.db_for(caller).await?;
        let db = &mut *connection;
        let seq = match at {
            Some(time) => events::seq_at(db, time).await?,
            None => records::NOW,
        };
        let is_owned = super::documents::owned_by(db, owner).await?;
        let wanted = |record: &Record| {
            caller.may_on(Permission::Read, &record.key) && is_owned(&record.key) && selector.matches(&record.labels)
        };
        let fetch =
            async |after: Option<_>, count| records::list_current(db, seq, namespace, after.as_ref(), count).await;
        let position = |record: &Record| page::position_of(&record.key);
        let page = paging.collect_large(position, |record| wanted(record).then(|| weight(record)), fetch).await?;
        self.complete(connection, caller, page, position).await
    }

    /// Adds each record's details, and ends the page early if those are large.
    async fn complete<C: Cursor>(
        &self,
        mut db: TokenConnection,
        caller: &Caller,
        Page { items, next }: Page<Record>,
        position: impl Fn(&Record) -> C,
    ) -> Result<Page<RenderRecord>> {
        let digests = items.iter().map(|record| record.details).collect();
        let small = blobs::get_small(&mut db, digests, SMALL_DETAILS).await?;
        drop(db);
        let closed = Vec::from_iter(items.iter().filter(|record| !caller.may_on(Permission::Write, &record.key)));
        let newer = self.view(caller).newer_details(&closed).await?;
        let mut page =
            Completion { caller: caller.clone(), left: items.into(), small, newer, done: Vec::new(), bytes: 0 };
        while let Some(record) = page.next_record() {
            let details = match page.small.get(&record.details) {
                Some(small) => Some(small.clone()),
                None => blobs::get(&mut *self.db_for(caller).await?, record.details).await?,
            };
            page = self.unpacking.run(caller, move || page.advance(record, details)).await??;
        }
        self.disclose_records(caller, page.done.iter_mut().map(|it| &mut it.record).collect()).await?;
        let cut_short = page.done.last().filter(|_| !page.left.is_empty());
        Ok(Page { next: cut_short.map(|last| position(&last.record).encode()).or(next), items: page.done })
    }
}

/// A page whose records are getting their details.
struct Completion {
    caller: Caller,
    left: VecDeque<Record>,
    small: HashMap<Digest, Blob>,
    /// By `seq`, what to show in place of details that mask too little.
    newer: HashMap<u64, Blob>,
    done: Vec<RenderRecord>,
    bytes: usize,
}

impl Completion {
    fn next_record(&mut self) -> Option<Record> {
        self.left.pop_front_if(|_| self.bytes < PAGE_BYTES)
    }

    /// Completes `record`, and those after it whose details are at hand.
    fn advance(mut self, record: Record, details: Option<Blob>) -> Result<Completion> {
        self.add(record, details)?;
        while let Some(details) = self.left.front().and_then(|next| self.small.get(&next.details)).cloned()
            && let Some(record) = self.next_record()
        {
            self.add(record, Some(details))?;
        }
        Ok(self)
    }

    fn add(&mut self, record: Record, details: Option<Blob>) -> Result<()> {
        let details = self.newer.remove(&record.seq).or(details);
        let stored = details.as_ref().filter(|_| !record.erased).map(StoredDetails::unpack).transpose()?;
        self.bytes += weight(&record) + stored.as_ref().map_or(0, |stored| stored.size);
        self.done.push(RenderRecord::shown_to(&self.caller, record, stored));
        Ok(())
    }
}

/// About how many bytes a record takes without its details.
fn weight(record: &Record) -> usize {
    const ENTRY: usize = 200;
    ENTRY * (record.inputs.len() + record.labels.len())
}

pub async fn find(db: &mut Connection, key: &DocumentKey, which: Which) -> Result<Record> {
    let (record, absence) = match which {
        Which::Number(number) => (records::get(db, key, number).await?, format!("has no record {number}")),
        Which::Latest => (records::list(db, key, None, 1).await?.pop(), "has no records".into()),
        Which::At(time) => (current_at(db, key, time).await?, format!("had no current record at {time}")),
    };
    record.ok_or_else(|| Error::NotFound(format!("{key} {absence}")))
}

/// Like [`find`], for a use that needs the record's bytes.
pub async fn find_intact(db: &mut Connection, key: &DocumentKey, which: Which) -> Result<Record> {
    let record = find(db, key, which).await?;
    if record.erased { Err(erased(key, record.number)) } else { Ok(record) }
}

pub fn erased(key: &DocumentKey, number: u32) -> Error {
    Error::Erased(format!("record {number} of {key} was erased with a revision that it was made from"))
}

pub fn history_only(key: &DocumentKey, number: u32) -> Error {
    Error::Conflict(format!("record {number} of {key} is history only, and is never delivered; its `faults` say why"))
}

pub fn none_deliverable(key: &DocumentKey) -> Error {
    Error::Conflict(format!("{key} has no record to deliver: its latest is history only, and its `faults` say why"))
}

async fn current_at(db: &mut Connection, key: &DocumentKey, time: Time) -> store::Result<Option<Record>> {
    let seq = events::seq_at(db, time).await?;
    records::current(db, key, seq).await
}
