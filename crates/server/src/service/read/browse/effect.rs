//! What one write did to the whole fleet, as far as the caller can read it.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::service::auth::masking::application_name;
use crate::service::read::events::may_see;
use crate::service::rendering::Content;
use crate::service::{Caller, Error, Page, Paging, Result, Scope, Service, page};
use crate::store::{self, Connection, events, ownerships, records};
use manifestry_engine::model::{
    Action, Byline, DocumentKey, Event, Kind, Labels, Name, Permission, Prerendered, Record,
};
use manifestry_engine::render::ChangeKind;
use manifestry_engine::review::{RecordedChange, Summary};

/// How many applications' manifests are in memory at once.
const AT_ONCE: usize = 64;
const MOST_OTHERS: usize = 100;

pub struct Effect {
    pub by: Byline,
    /// The owner of the applications, if they are a repository's.
    pub repository: Option<Name>,
    /// How the write changed each application, on all pages.
    pub changes: Vec<ChangeKind>,
    pub applications: Page<Reached>,
    /// Of the applications on this page.
    pub summary: Summary,
    /// The first of the events that the applications do not stand for, and how many there are.
    pub others: (Vec<Event>, usize),
}

pub struct Reached {
    pub application: DocumentKey,
    pub change: ChangeKind,
    /// The record that the write made, or the last one before a deletion.
    pub record: u32,
    pub is_history_only: bool,
    /// Whether the new record has the manifests of the one before.
    pub is_same: bool,
    /// Why the summary leaves it out.
    pub gap: Option<Gap>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    Erased,
    FailsNow,
    FailedBefore,
}

/// An application's record before a write and after it.
type Sides<'a> = [Option<&'a Record>; 2];

impl Service {
    /// `seq` is that of any of the write's events.
    pub async fn effect(&self, caller: &Caller, seq: u64, paging: &Paging) -> Result<Effect> {
        caller.require(Permission::Read, Scope::Anywhere)?;
        let _permit = self.admit(caller).await?;
        let mut db = self.db_for(caller).await?;
        let named = events::get(&mut db, seq).await?.filter(|event| may_see(caller, &event.audience));
        let named = named.ok_or_else(|| Error::NotFound(format!("there is no event {seq} that you can read")))?;
        let mut all = events::of_write(&mut db, named.at).await?;
        all.retain(|event| may_see(caller, &event.audience));

        let (reached, mut others) = sort_out(all);
        let changes = Vec::from_iter(reached.values().map(|(change, _)| *change));
        let Page { items, next } = paging.cut(Vec::from_iter(reached), |(key, _)| page::position_of(key))?;
        let (mut applications, records) = load(&mut db, items).await?;
        let of_repository = records.values().filter(|it| Prerendered::is_of_repository(&it.labels));
        let owners = ownerships::of(&mut db, &Vec::from_iter(of_repository.map(|it| it.key.clone()))).await?;
        drop(db);

        let mut compared = Vec::new();
        for reached in &mut applications {
            let sides = reached.numbers().map(|number| records.get(&(reached.application.clone(), number?)));
            (reached.gap, reached.is_history_only) = (gap_in(sides), sides[1].is_some_and(|it| it.history_only));
            reached.is_same = sides[1].is_some_and(|it| !it.changed);
            compared.extend(reached.gap.is_none().then_some((application_name(&reached.application), sides)));
        }
        let summary = self.summarize(caller, &compared).await?;

        let (mut by, count) = (Byline { at: named.at, attribution: named.attribution }, others.len());
        others.truncate(MOST_OTHERS);
        self.disclose_events(caller, &mut others).await?;
        self.withhold_claims(caller, vec![(&mut by.attribution, by.at)]).await?;
        let repository = owners.into_values().filter_map(|it| it.owner).min();
        let applications = Page { items: applications, next };
        Ok(Effect { by, repository, changes, applications, summary, others: (others, count) })
    }

    async fn summarize(&self, caller: &Caller, applications: &[(String, Sides<'_>)]) -> Result<Summary> {
        let (mut view, mut changes) = (self.view(caller), Vec::new());
        for some in applications.chunks(AT_ONCE) {
            let records = Vec::from_iter(some.iter().flat_map(|(_, sides)| sides.iter().flatten().copied()));
            let mut contents = view.masked_contents(&records).await?.into_iter();
            // A record that has been erased meanwhile has no content, and counts as absent.
            let mut with_content = |record: Option<&Record>| {
                let labels = record?.labels.clone();
                Some((contents.next()??, labels))
            };
            let work = Vec::from_iter(some.iter().map(|(name, sides)| (name.clone(), sides.map(&mut with_content))));
            for change in view.compute(work, compare).await? {
                changes.push(change?);
            }
        }
        view.compute_one(changes, Summary::of).await
    }
}

impl Reached {
    /// Of its records before the write and after it.
    fn numbers(&self) -> [Option<u32>; 2] {
        match self.change {
            ChangeKind::Added => [None, Some(self.record)],
            ChangeKind::Removed => [Some(self.record), None],
            _ => [self.record.checked_sub(1), Some(self.record)],
        }
    }
}

/// The applications that a write reached, each with the event that says so, and the write's other events.
fn sort_out(all: Vec<Event>) -> (BTreeMap<DocumentKey, (ChangeKind, u64)>, Vec<Event>) {
    let is = |event: &Event, actions: &[Action]| actions.iter().any(|it| event.action == it.as_str());
    let key = |event: &Event| DocumentKey::from_text(&event.subject).filter(|key| key.kind == Kind::Application);
    let created = HashSet::<_>::from_iter(all.iter().filter(|it| is(it, &[Action::DocumentCreated])).filter_map(key));
    let mut reached = BTreeMap::new();
    for (event, key) in all.iter().filter_map(|event| Some((event, key(event)?))) {
        if is(event, &[Action::RecordCreated]) {
            let change = if created.contains(&key) { ChangeKind::Added } else { ChangeKind::Changed };
            reached.insert(key, (change, event.seq));
        } else if is(event, &[Action::DocumentDeleted]) {
            reached.insert(key, (ChangeKind::Removed, event.seq));
        }
    }
    let implied = [Action::RecordCreated, Action::DocumentCreated, Action::DocumentUpdated, Action::DocumentDeleted];
    let is_implied = |event: &Event| is(event, &implied) && key(event).is_some_and(|key| reached.contains_key(&key));
    let others = all.into_iter().filter(|event| !is_implied(event) && !is(event, &[Action::Owned])).collect();
    (reached, others)
}

async fn load(
    db: &mut Connection,
    reached: Vec<(DocumentKey, (ChangeKind, u64))>,
) -> Result<(Vec<Reached>, HashMap<(DocumentKey, u32), Record>)> {
    let numbers = records::numbers_at(db, &Vec::from_iter(reached.iter().map(|(key, (_, seq))| (key, *seq)))).await?;
    let reached = Vec::from_iter(reached.into_iter().map(|(application, (change, seq))| {
        let record = numbers.get(&(application.clone(), seq)).copied().unwrap_or(0);
        Reached { application, change, record, is_history_only: false, is_same: false, gap: None }
    }));
    let wanted = reached.iter().flat_map(|it| it.numbers().into_iter().flatten().map(|n| (it.application.clone(), n)));
    let records = records::get_many(db, &Vec::from_iter(wanted)).await?;
    Ok((reached, records.into_iter().map(|it| ((it.key.clone(), it.number), it)).collect()))
}

/// A record of a render that failed has no objects, though the cluster has lost none.
fn gap_in(sides: Sides<'_>) -> Option<Gap> {
    match sides.map(|side| side.is_some_and(|it| it.labels.contains_key(Prerendered::NOT_RENDERED))) {
        _ if sides.iter().flatten().any(|it| it.erased) => Some(Gap::Erased),
        [_, true] => Some(Gap::FailsNow),
        [true, _] => Some(Gap::FailedBefore),
        _ => None,
    }
}

fn compare((application, sides): (String, [Option<(Content, Labels)>; 2])) -> store::Result<RecordedChange> {
    let [old, new] =
        sides.map(|side| side.map(|(content, labels)| content.tree().map(|tree| (tree, labels))).transpose());
    let sides = [old?, new?];
    Ok(RecordedChange::of(application, sides.each_ref().map(|side| side.as_ref().map(|(tree, labels)| (tree, labels)))))
}
