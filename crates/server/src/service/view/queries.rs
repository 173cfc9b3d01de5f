//! Everything changeable that a [`View`](super::View) can read.

use std::collections::HashMap;
use std::sync::Arc;

use super::Query;
use crate::store::dependencies::{self, Dependency, Target};
use crate::store::ownerships::{self, Ownership};
use crate::store::{Connection, Result, documents, holds, records, revisions, tokens, versions};
use manifestry_engine::model::{DocumentKey, Hold, Kind, Name, Record, Revision, Subject};

/// A document's current revision.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Document(pub DocumentKey);

#[derive(Clone, Default, PartialEq)]
pub struct DocumentState {
    last: Option<Arc<Revision>>,
    deleted: bool,
}

impl DocumentState {
    pub fn current(self) -> Option<Arc<Revision>> {
        self.last.filter(|_| !self.deleted)
    }

    /// For a component, ask [`LastNumber`].
    pub fn next_number(&self) -> u32 {
        self.last.as_ref().map_or(1, |last| last.revision + 1)
    }
}

impl Query for Document {
    type Answer = DocumentState;

    fn subject(&self) -> Option<Subject> {
        Some(Subject::document(&self.0))
    }

    async fn ask(db: &mut Connection, queries: &[Self]) -> Result<HashMap<Self, Self::Answer>> {
        let keys = Vec::from_iter(queries.iter().map(|query| query.0.clone()));
        let answer = |documents::Latest { revision, deleted }| {
            (Document(revision.key.clone()), DocumentState { last: Some(Arc::new(revision)), deleted })
        };
        Ok(documents::latest(db, &keys).await?.into_iter().map(answer).collect())
    }
}

/// The highest number among a component's revisions, which need not be that of the current one.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct LastNumber(pub DocumentKey);

impl Query for LastNumber {
    type Answer = u32;

    fn subject(&self) -> Option<Subject> {
        Some(Subject::document(&self.0))
    }

    async fn ask(db: &mut Connection, queries: &[Self]) -> Result<HashMap<Self, Self::Answer>> {
        let keys = Vec::from_iter(queries.iter().map(|query| query.0.clone()));
        Ok(revisions::last_numbers(db, &keys).await?.into_iter().map(|(key, last)| (LastNumber(key), last)).collect())
    }
}

/// The newest revision of each version that a component has, oldest first.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Versions(pub DocumentKey);

impl Query for Versions {
    type Answer = Vec<Arc<Revision>>;

    fn subject(&self) -> Option<Subject> {
        Some(Subject::document(&self.0))
    }

    async fn ask(db: &mut Connection, queries: &[Self]) -> Result<HashMap<Self, Self::Answer>> {
        let mut found = HashMap::new();
        for query in queries {
            found.insert(query.clone(), versions::live(db, &query.0).await?.into_iter().map(Arc::new).collect());
        }
        Ok(found)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct NumberedRevision(pub DocumentKey, pub u32);

impl Query for NumberedRevision {
    type Answer = Option<Arc<Revision>>;

    fn subject(&self) -> Option<Subject> {
        Some(Subject::document(&self.0))
    }

    async fn ask(db: &mut Connection, queries: &[Self]) -> Result<HashMap<Self, Self::Answer>> {
        let wanted = Vec::from_iter(queries.iter().map(|query| (query.0.clone(), query.1)));
        let answer = |found: Revision| (NumberedRevision(found.key.clone(), found.revision), Some(Arc::new(found)));
        Ok(revisions::get_many(db, &wanted).await?.into_iter().map(answer).collect())
    }
}

/// The current CustomResourceDefinitions of a `Kind.group`, oldest first.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Definitions(pub String);

impl Query for Definitions {
    type Answer = Vec<Arc<Revision>>;

    async fn ask(db: &mut Connection, queries: &[Self]) -> Result<HashMap<Self, Self::Answer>> {
        let kinds = Vec::from_iter(queries.iter().map(|query| query.0.clone()));
        let mut found = documents::defining(db, &kinds).await?;
        found.sort_by_key(|revision| revision.seq);
        Ok(grouped(found.into_iter().filter_map(|it| Some((Definitions(it.defines.clone()?), Arc::new(it))))))
    }
}

/// The applications whose current records read a document, or looked for it, by namespace and name.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Dependents(pub Target);

impl Query for Dependents {
    type Answer = Vec<Dependency>;

    async fn ask(db: &mut Connection, queries: &[Self]) -> Result<HashMap<Self, Self::Answer>> {
        let targets = Vec::from_iter(queries.iter().map(|query| &query.0));
        let mut found = dependencies::on(db, &targets).await?;
        found.sort();
        Ok(grouped(found.into_iter().map(|(target, dependency)| (Dependents(target), dependency))))
    }
}

/// The last record of an application or component, deleted or not.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct LastRecord(pub DocumentKey);

impl Query for LastRecord {
    type Answer = Option<Arc<Record>>;

    fn subject(&self) -> Option<Subject> {
        Some(Subject::document(&self.0))
    }

    async fn ask(db: &mut Connection, queries: &[Self]) -> Result<HashMap<Self, Self::Answer>> {
        let keys = Vec::from_iter(queries.iter().map(|query| query.0.clone()));
        let answer = |record: Record| (LastRecord(record.key.clone()), Some(Arc::new(record)));
        Ok(records::latest(db, &keys).await?.into_iter().map(answer).collect())
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct NumberedRecord(pub DocumentKey, pub u32);

impl Query for NumberedRecord {
    type Answer = Option<Arc<Record>>;

    fn subject(&self) -> Option<Subject> {
        Some(Subject::document(&self.0))
    }

    async fn ask(db: &mut Connection, queries: &[Self]) -> Result<HashMap<Self, Self::Answer>> {
        let mut found = HashMap::new();
        for query in queries {
            found.insert(query.clone(), records::get(db, &query.0, query.1).await?.map(Arc::new));
        }
        Ok(found)
    }
}

/// The hold that is in force on an application.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ActiveHold(pub DocumentKey);

impl Query for ActiveHold {
    type Answer = Option<Hold>;

    fn subject(&self) -> Option<Subject> {
        Some(Subject::document(&self.0))
    }

    async fn ask(db: &mut Connection, queries: &[Self]) -> Result<HashMap<Self, Self::Answer>> {
        let keys = Vec::from_iter(queries.iter().map(|query| query.0.clone()));
        Ok(holds::active(db, &keys).await?.into_iter().map(|(key, hold)| (ActiveHold(key), Some(hold))).collect())
    }
}

/// By namespace and name.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct HeldApplications;

impl Query for HeldApplications {
    type Answer = Vec<DocumentKey>;

    async fn ask(db: &mut Connection, _: &[Self]) -> Result<HashMap<Self, Self::Answer>> {
        let mut held = holds::applications(db).await?;
        held.sort();
        Ok(HashMap::from([(HeldApplications, held)]))
    }
}

/// The documents of a kind that exist, sorted.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct AllOf(pub Kind);

impl Query for AllOf {
    type Answer = Vec<DocumentKey>;

    async fn ask(db: &mut Connection, queries: &[Self]) -> Result<HashMap<Self, Self::Answer>> {
        let mut found = HashMap::new();
        for query in queries {
            found.insert(query.clone(), documents::keys(db, query.0).await?);
        }
        Ok(found)
    }
}

/// Whose a document is.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Owner(pub DocumentKey);

impl Query for Owner {
    type Answer = Ownership;

    fn subject(&self) -> Option<Subject> {
        Some(Subject::document(&self.0))
    }

    async fn ask(db: &mut Connection, queries: &[Self]) -> Result<HashMap<Self, Self::Answer>> {
        let keys = Vec::from_iter(queries.iter().map(|query| query.0.clone()));
        Ok(ownerships::of(db, &keys).await?.into_iter().map(|(key, it)| (Owner(key), it)).collect())
    }
}

/// The documents of an owner, sorted.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Owned(pub Name);

impl Query for Owned {
    type Answer = Vec<DocumentKey>;

    async fn ask(db: &mut Connection, queries: &[Self]) -> Result<HashMap<Self, Self::Answer>> {
        let mut found = HashMap::new();
        for query in queries {
            found.insert(query.clone(), ownerships::documents(db, &query.0).await?);
        }
        Ok(found)
    }
}

/// Whether a token of this name has been revoked.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Revoked(pub Name);

impl Query for Revoked {
    type Answer = bool;

    fn subject(&self) -> Option<Subject> {
        Some(tokens::subject(&self.0))
    }

    async fn ask(db: &mut Connection, queries: &[Self]) -> Result<HashMap<Self, Self::Answer>> {
        let mut found = HashMap::new();
        for query in queries {
            found.insert(query.clone(), tokens::is_revoked(db, &query.0).await?);
        }
        Ok(found)
    }
}

fn grouped<Q: Query, T>(found: impl Iterator<Item = (Q, T)>) -> HashMap<Q, Vec<T>> {
    let mut groups = HashMap::<Q, Vec<T>>::new();
    found.for_each(|(query, item)| groups.entry(query).or_default().push(item));
    groups
}
