//! All that happened to an application or component, newest first.

use crate::service::read::diff::input_changes;
use crate::service::{Caller, Error, EventFilter, InputChange, Order, Page, Paging, Result, Service};
use crate::store::records;
use manifestry_engine::model::{Action, DocumentKey, Event, Permission, Record};

pub struct Moment {
    pub event: Event,
    /// The record that the event stored, if it stored one.
    pub record: Option<Record>,
    /// How that record's inputs differ from those of the one before.
    pub inputs: Vec<InputChange>,
}

impl Service {
    pub async fn timeline(&self, caller: &Caller, key: &DocumentKey, paging: &Paging) -> Result<Page<Moment>> {
        caller.require_on(Permission::Read, key)?;
        let filter = EventFilter { subject: Some(key.to_string()), order: Some(Order::Desc), ..EventFilter::default() };
        let Page { items: events, next } = self.events(caller, &filter, paging).await?;
        if events.is_empty() && paging.cursor.is_none() {
            return Err(Error::no_document(key));
        }
        let stored_a_record = |event: &&Event| event.action == Action::RecordCreated.as_str();
        let numbers = Vec::from_iter(events.iter().filter(stored_a_record).filter_map(|event| event.number));
        let records = match numbers.first() {
            // One more than the page shows, for the oldest to be compared with.
            Some(newest) => {
                records::list(&mut *self.db_for(caller).await?, key, newest.checked_add(1), numbers.len() + 1).await?
            }
            None => Vec::new(),
        };
        let moment = |event: Event| {
            let Some(at) = records.iter().position(|record| record.seq == event.seq) else {
                return Moment { event, record: None, inputs: Vec::new() };
            };
            let before = records.get(at + 1).map_or(&[][..], |before| &before.inputs);
            Moment { event, inputs: input_changes(before, &records[at].inputs), record: Some(records[at].clone()) }
        };
        let mut items = Vec::from_iter(events.into_iter().map(moment));
        self.disclose_records(caller, items.iter_mut().filter_map(|it| it.record.as_mut()).collect()).await?;
        Ok(Page { items, next })
    }
}
