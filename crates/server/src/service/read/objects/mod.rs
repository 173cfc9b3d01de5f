//! Who runs an image or an object, or did at some time. The index names the records, and their manifests answer.

mod image;
pub(super) mod index;
pub(in crate::service) mod loose;
mod question;
mod since;

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use self::index::Listed;
use self::question::Question;
use self::since::Hit;
use crate::service::page::{Cursor, position_of};
use crate::service::{Caller, Error, Page, Paging, Result, Service};
use crate::store::{events, records, spans};
use manifestry_engine::model::{DocumentKey, LabelSelector, Name, Permission, Time};

const AT_ONCE: usize = 128;
/// No index serves a part of a name, so a page ends once so many objects have been read for it.
const MOST_READ: usize = 20_000;

#[derive(Clone, Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ObjectFilter {
    /// A whole reference, or a repository for any tag or digest. `nginx` is `docker.io/library/nginx`.
    pub image: Option<String>,
    /// The object's kind, in any case. A built-in one may be plural or short, as for kubectl.
    pub kind: Option<String>,
    /// The object's name.
    pub name: Option<String>,
    /// The application's namespace.
    #[param(value_type = Option<String>)]
    pub namespace: Option<Name>,
    /// Search what was current at this time.
    #[param(inline)]
    pub at: Option<Time>,
    /// Search all that was current at any time from this one on.
    #[param(inline)]
    pub since: Option<Time>,
    /// Search all that was current at any time up to this one.
    #[param(inline)]
    pub until: Option<Time>,
}

/// One object of one record.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct FoundObject {
    /// The application's.
    pub namespace: Name,
    pub application: Name,
    /// The record.
    pub number: u32,
    /// `Kind/name`
    pub object: String,
    /// The object's own, if it names one.
    pub object_namespace: Option<String>,
    /// All of the object's, but for secret ones.
    pub images: Vec<String>,
    /// Since when the application has had the object and its images, or the one that was asked for, without a break.
    pub since: Time,
    /// When the record was made.
    pub from: Time,
    /// When another record or a deletion took its place. Null while it is current.
    pub to: Option<Time>,
}

/// An application, a record's number, and an object's place in that.
#[derive(Clone, PartialEq, PartialOrd)]
struct Position((Name, Name), u32, usize);

impl Cursor for Position {
    fn encode(&self) -> String {
        format!("{}/{}/{}", self.0.encode(), self.1, self.2)
    }

    fn decode(text: &str) -> Option<Self> {
        let [place, number, application] = Vec::from_iter(text.rsplitn(3, '/'))[..] else { return None };
        Some(Position(Cursor::decode(application)?, number.parse().ok()?, place.parse().ok()?))
    }
}

impl Service {
    /// By namespace, application and record. `selector` is for the applications' labels.
    pub async fn objects(
        &self,
        caller: &Caller,
        filter: &ObjectFilter,
        selector: &LabelSelector,
        paging: &Paging,
    ) -> Result<Page<FoundObject>> {
        self.find_objects(caller, filter, &Question::of(filter), selector, paging).await
    }

    /// Of `filter`, only the namespace and the times count.
    async fn find_objects(
        &self,
        caller: &Caller,
        filter: &ObjectFilter,
        question: &Question<'_>,
        selector: &LabelSelector,
        paging: &Paging,
    ) -> Result<Page<FoundObject>> {
        caller.require_in(Permission::Read, filter.namespace.as_ref())?;
        let (limit, after) = (paging.limit()?, paging.after::<Position>()?);
        let (first, last) = self.span_of(caller, filter).await?;
        let _permit = self.admit(caller).await?;
        self.index_up_to(last).await?;

        let (term, namespace) = (question.narrowest().number(), filter.namespace.as_ref());
        let mut spans = spans::overlapping(&mut *self.db_for(caller).await?, term, &(first..=last), namespace).await?;
        let is_ahead = |key: &DocumentKey| after.as_ref().is_none_or(|after| position_of(key) >= after.0);
        spans.retain(|span| caller.may_on(Permission::Read, &span.application) && is_ahead(&span.application));
        spans.retain(|span| question.application.is_none_or(|name| span.application.name == *name));

        let (mut items, mut position, mut read) = (Vec::new(), None::<Position>, 0);
        for spans in spans.chunks(AT_ONCE) {
            let ends = Vec::from_iter(spans.iter().map(|it| {
                [it.since.max(first), it.until.saturating_sub(1).min(last)].map(|seq| (&it.application, seq))
            }));
            let numbers = records::numbers_at(&mut *self.db_for(caller).await?, ends.as_flattened()).await?;
            let mut wanted = ends.iter().flat_map(|ends| {
                let [from, to] = ends.map(|(key, seq)| numbers.get(&(key.clone(), seq)).copied().unwrap_or(0));
                let resumed =
                    after.as_ref().filter(|after| after.0 == position_of(ends[0].0)).map_or(0, |after| after.1);
                let (lowest, highest) = question.record.map_or((0, u32::MAX), |only| (only, only));
                (from.max(resumed).max(lowest)..=to.min(highest)).map(|number| (ends[0].0, number))
            });

            while let some = Vec::from_iter(wanted.by_ref().take(AT_ONCE))
                && !some.is_empty()
            {
                let mut found = records::with_ends(&mut *self.db_for(caller).await?, &some).await?;
                found
                    .retain(|(record, end)| selector.matches(&record.labels) && end.is_none_or(|(seq, _)| seq > first));
                let mut view = self.view(caller);
                let contents = view.masked_contents(&Vec::from_iter(found.iter().map(|(record, _)| record))).await?;
                let lists = view.list_objects_in(contents).await?;
                drop(view);
                for ((record, end), list) in found.iter().zip(lists) {
                    for (place, Listed { id, images }) in
                        list.iter().enumerate().filter(|(_, it)| question.is_met_by(&record.key, it))
                    {
                        let here = Position(position_of(&record.key), record.number, place);
                        if after.as_ref().is_some_and(|after| here <= *after) {
                            continue;
                        }
                        if items.len() == limit {
                            let items = self.date_arrivals(caller, question, items).await?;
                            return Ok(Page { items, next: position.map(|last| last.encode()) });
                        }
                        let ((namespace, application), number) = (here.0.clone(), record.number);
                        let (object, object_namespace, images) = (id.to_string(), id.namespace.clone(), images.clone());
                        let (from, to) = (record.created_at, end.map(|(_, time)| time));
                        let found = FoundObject {
                            namespace,
                            application,
                            number,
                            object,
                            object_namespace,
                            images,
                            since: from,
                            from,
                            to,
                        };
                        items.push(Hit {
                            found,
                            application: record.key.clone(),
                            seq: record.seq,
                            name: id.name.clone(),
                        });
                        position = Some(here);
                    }
                    let end = Position(position_of(&record.key), record.number, usize::MAX);
                    read += list.len();
                    if read >= MOST_READ && question.parts().contains(&true) && after.as_ref() != Some(&end) {
                        let items = self.date_arrivals(caller, question, items).await?;
                        return Ok(Page { items, next: Some(end.encode()) });
                    }
                }
            }
        }
        Ok(Page { items: self.date_arrivals(caller, question, items).await?, next: None })
    }

    /// The first and the last event after which a record must have been current.
    async fn span_of(&self, caller: &Caller, filter: &ObjectFilter) -> Result<(u64, u64)> {
        let (since, until) = match (filter.at, filter.since, filter.until) {
            (None, None, None) => return Ok((caller.head.seq, caller.head.seq)),
            (Some(at), None, None) => (at, Some(at)),
            (None, Some(since), Some(until)) if since > until => {
                return Err(Error::Malformed("`since` is after `until`".into()));
            }
            (None, since, until) => (since.unwrap_or(Time::EPOCH), until),
            _ => return Err(Error::Malformed("give `at` for one time, or `since` and `until` for a span".into())),
        };
        let db = &mut self.db_for(caller).await?;
        let last = match until {
            Some(until) => events::seq_at(db, until).await?.min(caller.head.seq),
            None => caller.head.seq,
        };
        Ok((events::seq_at(db, since).await?.min(last), last))
    }
}
