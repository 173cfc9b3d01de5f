//! Reading the audit log.

use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use crate::service::{Caller, Error, Page, Paging, Result, Scope, Service, SignedCheckpoint};
use crate::store::events::{self, Filter, Parts};
use manifestry_engine::model::{Checkpoint, Event, Name, Permission, Subject, Time};

#[derive(Clone, Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct EventFilter {
    /// Only the events about this, written `Kind/namespace/name` as in the events themselves.
    pub subject: Option<String>,
    /// Only the events of this token.
    pub actor: Option<String>,
    /// Only the events of this namespace.
    #[param(value_type = Option<String>)]
    pub namespace: Option<Name>,
    /// Only the events at or after this time.
    #[param(inline)]
    pub since: Option<Time>,
    /// Only the events at or before this time.
    #[param(inline)]
    pub until: Option<Time>,
    /// `asc`, the order of the chain, unless you say `desc`.
    #[param(inline)]
    pub order: Option<Order>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    Asc,
    Desc,
}

impl Service {
    pub async fn events(&self, caller: &Caller, filter: &EventFilter, paging: &Paging) -> Result<Page<Event>> {
        self.matching_events(caller, filter, Parts::default(), paging).await
    }

    pub(super) async fn matching_events(
        &self,
        caller: &Caller,
        filter: &EventFilter,
        parts: Parts<'_>,
        paging: &Paging,
    ) -> Result<Page<Event>> {
        caller.require_in(Permission::Read, filter.namespace.as_ref())?;
        if [filter.subject.as_deref(), filter.actor.as_deref(), parts.subject, parts.actor]
            .iter()
            .flatten()
            .any(|it| it.contains('\0'))
        {
            return Err(Error::Malformed("`subject` and `actor` cannot hold a NUL character".into()));
        }
        let mut connection = self.db_for(caller).await?;
        let db = &mut *connection;
        let above = match filter.since {
            Some(since) => events::seq_before(db, since).await?,
            None => 0,
        };
        // Up to one head for all the queries below, or a later one could skip what an earlier one missed.
        let below = 1 + match filter.until {
            Some(until) => events::seq_at(db, until).await?.min(caller.head.seq),
            None => caller.head.seq,
        };
        let newest_first = filter.order == Some(Order::Desc);
        let (subject, actor) = (filter.subject.as_deref(), filter.actor.as_deref());
        let audiences = audiences(caller, filter.namespace.as_ref());

        let fetch = async |cursor: Option<u64>, count| {
            let between = match cursor {
                Some(cursor) if newest_first => (above, below.min(cursor)),
                cursor => (above.max(cursor.unwrap_or(0)), below),
            };
            // A query for each audience follows an index, however little of the log the caller may see.
            let mut found = Vec::new();
            for &audience in &audiences {
                let filter = Filter { between, subject, actor, audience, newest_first };
                found.extend(events::list(db, filter, parts, count).await?);
            }
            found.sort_by_key(|event| if newest_first { u64::MAX - event.seq } else { event.seq });
            found.truncate(count);
            Ok(found)
        };
        let mut page = paging.collect(|event| event.seq, |event| may_see(caller, &event.audience), fetch).await?;
        drop(connection);
        self.disclose_events(caller, &mut page.items).await?;
        Ok(page)
    }

    pub fn checkpoint(&self, caller: &Caller) -> Result<Checkpoint> {
        caller.require(Permission::Read, Scope::Anywhere)?;
        Ok(caller.head)
    }

    pub fn signed_checkpoint(&self, caller: &Caller) -> Result<SignedCheckpoint> {
        Ok(SignedCheckpoint::new(self.checkpoint(caller)?, jiff::Timestamp::now().into(), &self.signing_keys))
    }
}

/// Whatever audience is not known to be wider is the administrators.
pub(super) fn may_see(caller: &Caller, audience: &str) -> bool {
    match Name::parse_namespace(audience) {
        Ok(namespace) => caller.may(Permission::Read, Scope::Namespace(&namespace)),
        Err(_) if audience == Subject::EVERY_READER => caller.may(Permission::Read, Scope::Anywhere),
        Err(_) => caller.may(Permission::Admin, Scope::Everywhere),
    }
}

/// A `None` stands for all of them.
pub(super) fn audiences<'a>(caller: &'a Caller, only: Option<&'a Name>) -> Vec<Option<&'a str>> {
    let mut audiences = match (only, caller.namespaces(Permission::Read)) {
        (Some(only), _) => vec![Some(only.as_str())],
        (None, Some(readable)) => {
            readable.into_iter().map(Name::as_str).chain([Subject::EVERY_READER]).map(Some).collect()
        }
        (None, None) => vec![None],
    };
    audiences.sort_unstable();
    audiences.dedup();
    audiences
}
