//! Searching the audit log by what a person knows of a name.

use crate::service::{Caller, EventFilter, Page, Paging, Result, Service};
use crate::store::events::Parts;
use manifestry_engine::model::Event;

/// A record or revision, as the pages print it: `#3` or `r3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbered {
    Record(u32),
    Revision(u32),
}

pub struct FoundEvents {
    pub page: Page<Event>,
    /// Whether each was taken for a part of a name, since the caller can see no event that has it in full.
    pub subject_is_part: bool,
    pub actor_is_part: bool,
}

impl Service {
    /// Like [`Service::events`], but `subject` and `actor` may be parts of names, in any case.
    pub async fn search_events(
        &self,
        caller: &Caller,
        mut filter: EventFilter,
        numbered: Option<Numbered>,
        paging: &Paging,
    ) -> Result<FoundEvents> {
        let one = Paging { limit: Some(1), cursor: None };
        let mut are_parts = [false; 2];
        let in_full = [
            EventFilter { subject: filter.subject.clone(), ..EventFilter::default() },
            EventFilter { actor: filter.actor.clone(), ..EventFilter::default() },
        ];
        for (is_part, filter) in are_parts.iter_mut().zip(in_full) {
            let is_given = filter.subject.is_some() || filter.actor.is_some();
            *is_part = is_given && self.events(caller, &filter, &one).await?.items.is_empty();
        }
        let [subject_is_part, actor_is_part] = are_parts;
        let (subject, actor) = (filter.subject.take_if(|_| subject_is_part), filter.actor.take_if(|_| actor_is_part));
        let (record, revision) = match numbered {
            Some(Numbered::Record(number)) => (Some(number), None),
            Some(Numbered::Revision(number)) => (None, Some(number)),
            None => (None, None),
        };
        let parts = Parts { subject: subject.as_deref(), actor: actor.as_deref(), record, revision };
        let page = self.matching_events(caller, &filter, parts, paging).await?;
        Ok(FoundEvents { page, subject_is_part, actor_is_part })
    }
}
