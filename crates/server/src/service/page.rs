//! Lists, a page at a time. A cursor is the last item's key, so a page costs the same however far in it is.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{Error, Result};
use crate::store;
use manifestry_engine::model::{DocumentKey, Name};

const DEFAULT_LIMIT: usize = 100;
const MAX_LIMIT: usize = 1000;

/// A page of items that can be large ends with the one that takes it past this size.
pub(super) const PAGE_BYTES: usize = 8 << 20;
/// How many such items are fetched at once, since their size shows only afterwards.
const LARGE_AT_ONCE: usize = 128;

#[derive(Clone, Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// How many items to give: 100 unless you say, and never more than 1000. A page of large records has fewer.
    #[param(minimum = 1)]
    pub limit: Option<usize>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Page<T> {
    pub items: Vec<T>,
    /// The `cursor` of the next page, or null on the last.
    #[schema(required)]
    pub next: Option<String>,
}

impl Paging {
    pub(super) fn limit(&self) -> Result<usize> {
        match self.limit {
            Some(0) => Err(Error::Malformed("`limit` must be at least 1".into())),
            limit => Ok(limit.unwrap_or(DEFAULT_LIMIT).min(MAX_LIMIT)),
        }
    }

    pub(super) fn after<C: Cursor>(&self) -> Result<Option<C>> {
        let malformed = || Error::Malformed("`cursor` must be the `next` of an earlier page of this list".into());
        let cursor = self.cursor.as_deref().filter(|cursor| !cursor.is_empty());
        cursor.map(|cursor| C::decode(cursor).ok_or_else(malformed)).transpose()
    }

    /// Calls `fetch` with a position and a count until a page is full of items to `keep`, or none are left.
    pub(super) async fn collect<T, C: Cursor>(
        &self,
        position: impl Fn(&T) -> C,
        keep: impl Fn(&T) -> bool,
        fetch: impl AsyncFnMut(Option<C>, usize) -> store::Result<Vec<T>>,
    ) -> Result<Page<T>> {
        self.fill(MAX_LIMIT + 1, position, |item| keep(item).then_some(0), fetch).await
    }

    /// The page of a list that is all at hand, and sorted by `position`.
    pub(super) fn cut<T, C: Cursor + PartialOrd>(
        &self,
        mut items: Vec<T>,
        position: impl Fn(&T) -> C,
    ) -> Result<Page<T>> {
        let (limit, after) = (self.limit()?, self.after::<C>()?);
        items.retain(|item| after.as_ref().is_none_or(|after| position(item) > *after));
        let next = items.get(limit - 1).filter(|_| items.len() > limit).map(|last| position(last).encode());
        items.truncate(limit);
        Ok(Page { items, next })
    }

    /// The same as [`Paging::collect`] for items that can be large. `weigh` gives the bytes of one that is to be kept.
    pub(super) async fn collect_large<T, C: Cursor>(
        &self,
        position: impl Fn(&T) -> C,
        weigh: impl Fn(&T) -> Option<usize>,
        fetch: impl AsyncFnMut(Option<C>, usize) -> store::Result<Vec<T>>,
    ) -> Result<Page<T>> {
        self.fill(LARGE_AT_ONCE, position, weigh, fetch).await
    }

    async fn fill<T, C: Cursor>(
        &self,
        at_once: usize,
        position: impl Fn(&T) -> C,
        weigh: impl Fn(&T) -> Option<usize>,
        mut fetch: impl AsyncFnMut(Option<C>, usize) -> store::Result<Vec<T>>,
    ) -> Result<Page<T>> {
        let (limit, mut after) = (self.limit()?, self.after()?);
        let (mut items, mut bytes, mut count) = (Vec::new(), 0, at_once.min(limit + 1));
        loop {
            let fetched = fetch(after, count).await?;
            let exhausted = fetched.len() < count;
            after = fetched.last().map(&position);
            for item in fetched {
                let Some(weight) = weigh(&item) else { continue };
                if items.len() == limit || bytes >= PAGE_BYTES {
                    return Ok(Page { next: items.last().map(|last| position(last).encode()), items });
                }
                bytes += weight;
                items.push(item);
            }
            if exhausted {
                return Ok(Page { items, next: None });
            }
            count = at_once;
        }
    }
}

pub(super) trait Cursor: Sized {
    fn encode(&self) -> String;
    fn decode(text: &str) -> Option<Self>;
}

impl Cursor for u32 {
    fn encode(&self) -> String {
        self.to_string()
    }

    fn decode(text: &str) -> Option<Self> {
        text.parse().ok()
    }
}

impl Cursor for u64 {
    fn encode(&self) -> String {
        self.to_string()
    }

    fn decode(text: &str) -> Option<Self> {
        text.parse().ok()
    }
}

impl Cursor for String {
    fn encode(&self) -> String {
        self.clone()
    }

    fn decode(text: &str) -> Option<Self> {
        Name::decode(text).map(|_| text.into())
    }
}

impl Cursor for Name {
    fn encode(&self) -> String {
        self.to_string()
    }

    fn decode(text: &str) -> Option<Self> {
        Name::parse(text).ok()
    }
}

impl Cursor for (Name, Name) {
    fn encode(&self) -> String {
        format!("{}/{}", self.0, self.1)
    }

    fn decode(text: &str) -> Option<Self> {
        let (namespace, name) = text.split_once('/')?;
        Some((Name::decode(namespace)?, Name::decode(name)?))
    }
}

/// An application's place in a list that spans namespaces.
pub(super) fn position_of(application: &DocumentKey) -> (Name, Name) {
    (application.namespace.clone().unwrap_or_else(|| application.name.clone()), application.name.clone())
}
