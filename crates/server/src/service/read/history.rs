//! An application's records as an operator asks for them: who, when, why, what changed, and what waits.

use serde::Serialize;
use utoipa::ToSchema;

use super::diff::input_changes;
use super::records;
use crate::service::rendering::Loader;
use crate::service::view::queries::{ActiveHold, LastRecord};
use crate::service::{Caller, InputChange, Page, Paging, Result, Service, Which};
use crate::store::{self, fetches, revisions};
use manifestry_engine::model::{
    Attribution, Byline, DocumentKey, Hold, Kind, Permission, Record, RecordInput, Revision, Time,
};

#[derive(Serialize, ToSchema)]
pub struct History {
    /// Newest first.
    pub items: Vec<HistoryRow>,
    #[schema(required)]
    pub next: Option<String>,
    pub deleted: bool,
    /// Null unless it is held.
    pub hold: Option<Hold>,
    /// What a release would bring.
    pub waiting: Vec<Waiting>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct HistoryRow {
    pub number: u32,
    pub created_at: Time,
    #[serde(flatten)]
    pub attribution: Attribution,
    /// Whether its manifests differ from those of the record before.
    pub changed: bool,
    pub erased: bool,
    /// Whether it has faults, so that no route delivers it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub history_only: bool,
    /// With `historyOnly`: the number of the record that the routes deliver in its place, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delivered: Option<u32>,
    /// How its inputs differ from those of the record before.
    pub inputs: Vec<InputChange>,
    /// The tokens that have fetched its manifests.
    pub fetched_by: Vec<String>,
}

/// A change of a document that a hold keeps from an application.
#[derive(Serialize, ToSchema)]
pub struct Waiting {
    #[serde(flatten)]
    pub change: InputChange,
    /// Who wrote the new revision, if you can read its namespace.
    pub by: Option<Attribution>,
    pub at: Option<Time>,
    /// Each write since the revision that is held, oldest first and at most the last 1,000, if you can read the namespace.
    pub writes: Vec<WaitingWrite>,
}

#[derive(Serialize, ToSchema)]
pub struct WaitingWrite {
    pub revision: u32,
    #[serde(flatten)]
    pub by: Byline,
}

impl Service {
    /// With `only`, just that record.
    pub async fn history(
        &self,
        caller: &Caller,
        key: &DocumentKey,
        only: Option<Which>,
        paging: &Paging,
    ) -> Result<History> {
        caller.require_on(Permission::Read, key)?;
        let (hold, waiting) = self.waiting(caller, key).await?;
        let mut connection = self.db_for(caller).await?;
        let db = &mut *connection;
        let found = records::find(db, key, only.unwrap_or(Which::Latest)).await?;
        let Page { mut items, next } = match only {
            Some(_) => Page { items: vec![found], next: None },
            None => {
                let fetch = async |below, count| store::records::list(db, key, below, count).await;
                paging.collect(|record: &Record| record.number, |_| true, fetch).await?
            }
        };
        let earlier = store::records::list(db, key, items.last().map(|oldest| oldest.number), 1).await?;
        let deleted = store::documents::current(db, key).await?.is_none();
        let mut fetchers = fetches::actors(db, items.iter().map(|record| record.seq).collect()).await?;
        drop(connection);
        self.withhold_claims(caller, items.iter_mut().map(Record::claims).collect()).await?;

        let before = items.iter().skip(1).chain(&earlier).map(|record| &record.inputs[..]).chain([&[][..]]);
        let row = |(record, before): (&Record, _)| HistoryRow {
            number: record.number,
            created_at: record.created_at,
            attribution: record.attribution.clone(),
            changed: record.changed,
            erased: record.erased,
            history_only: record.history_only,
            delivered: record.delivered,
            inputs: input_changes(before, &record.inputs),
            fetched_by: fetchers.remove(&record.seq).unwrap_or_default(),
        };
        Ok(History { items: items.iter().zip(before).map(row).collect(), next, deleted, hold, waiting })
    }

    /// An application's hold, and what waits behind it.
    pub async fn waiting(&self, caller: &Caller, key: &DocumentKey) -> Result<(Option<Hold>, Vec<Waiting>)> {
        caller.require_on(Permission::Read, key)?;
        let mut view = self.view(caller);
        let Some(hold) = view.ask(ActiveHold(key.clone())).await? else { return Ok((None, Vec::new())) };
        let Some(last) = view.ask(LastRecord(key.clone())).await? else { return Ok((Some(hold), Vec::new())) };
        let current = Loader::default().current_inputs(&mut view, &[&last]).await?.pop().flatten();

        // A revert brings the same text under another number.
        let (before, after) = (last.sources_and_judges().0, current.as_deref().unwrap_or(last.sources_and_judges().0));
        let is_same = |one: &RecordInput, other: &RecordInput| {
            (&one.name, one.digest, one.pinned) == (&other.name, other.digest, other.pinned)
        };
        let differing = |these: &[RecordInput], others: &[RecordInput]| {
            Vec::from_iter(these.iter().filter(|it| !others.iter().any(|other| is_same(it, other))).cloned())
        };
        let (before, after) = (differing(before, after), differing(after, before));
        view.give_back().await?;
        let mut waiting = Vec::new();
        for change in input_changes(&before, &after) {
            if hold.secrets || change.kind != Kind::GeneratedValues.as_str() {
                let revisions = self.revisions_within(caller, &change).await?;
                let (by, at) = revisions.last().map(|it| (it.attribution.clone(), it.created_at)).unzip();
                let write = |it: &Revision| WaitingWrite {
                    revision: it.revision,
                    by: Byline::new(&it.attribution, it.created_at),
                };
                waiting.push(Waiting { change, by, at, writes: revisions.iter().map(write).collect() });
            }
        }
        Ok((Some(hold), waiting))
    }

    /// Those that lead from a change's old revision to its new one, oldest first.
    async fn revisions_within(&self, caller: &Caller, change: &InputChange) -> Result<Vec<Revision>> {
        const MOST: usize = 1000;
        let written = change.key().zip(change.to).filter(|(key, _)| caller.may_on(Permission::Read, key));
        let Some((key, to)) = written else { return Ok(Vec::new()) };
        let count = change.from.map_or(1, |from| to.saturating_sub(from).max(1)) as usize;
        let mut db = self.db_for(caller).await?;
        let mut found = revisions::list(&mut db, &key, to.checked_add(1), count.min(MOST)).await?;
        // Other versions of a component may have come between, which the application would never have got.
        let version = |it: &Revision| it.provides().parsed_version();
        if let Some((from, new)) = change.from.zip(found.first().and_then(version)) {
            let old = revisions::get(&mut db, &key, from).await?.as_ref().and_then(version);
            found.retain(|it| it.revision == to || version(it).is_none_or(|own| own <= new && Some(own) >= old));
        }
        drop(db);
        found.reverse();
        self.disclose_revisions(caller, found.iter_mut().collect()).await?;
        Ok(found)
    }
}
