//! What was read, and whether it still holds.
//!
//! The check is to ask every query again and compare the answers, which is right for any query, an absence or a list
//! too. It is made cheap by leaving out those whose subject has had no event since.

use std::any::{Any, TypeId, type_name};
use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use futures_util::future::BoxFuture;

use crate::store::{Connection, Result, events};
use manifestry_engine::model::{Checkpoint, Subject};

/// Decoding more answers than this at once would keep other requests from their thread.
const ASKED_AT_ONCE: usize = 1024;

/// A question to the store, of which any number can be asked at once.
pub trait Query: Clone + Eq + Hash + Send + Sync + 'static {
    /// The default is the answer when nothing is found. A list must have a fixed order.
    type Answer: Clone + Default + PartialEq + Send + Sync;

    /// Give one only if the answer cannot change without an event about it. `None` is always right.
    fn subject(&self) -> Option<Subject> {
        None
    }

    fn ask(db: &mut Connection, queries: &[Self]) -> impl Future<Output = Result<HashMap<Self, Self::Answer>>> + Send;
}

#[derive(Default)]
pub struct ReadSet {
    /// For each type of query, a map from queries to their answers.
    tables: HashMap<TypeId, Box<dyn Table>>,
    /// Without one, no answer is trusted.
    span: Option<Span>,
}

/// The stretch of the chain within which every answer was read.
#[derive(Clone, Copy, PartialEq)]
struct Span {
    first: u64,
    /// A failover can lose the newest events. If the chain still has this one, no answer came from a lost write.
    last: Checkpoint,
}

impl Span {
    fn at(head: Checkpoint) -> Span {
        Span { first: head.seq, last: head }
    }
}

impl ReadSet {
    /// For reads that begin after `head` was read.
    pub fn after(head: Checkpoint) -> ReadSet {
        ReadSet { tables: HashMap::new(), span: Some(Span::at(head)) }
    }

    /// Adds an answer that is known without asking.
    pub fn insert<Q: Query>(&mut self, query: Q, answer: Q::Answer) {
        self.table::<Q>().insert(query, answer);
    }

    /// Makes every answer that of the moment `head`, and says whether any changed. `db` must see only that moment:
    /// it is in a snapshot, or holds the write lock.
    pub async fn refresh(&mut self, db: &mut Connection, head: Checkpoint) -> Result<bool> {
        let touched = match self.span.take() {
            Some(span) if span == Span::at(head) => {
                self.span = Some(span);
                return Ok(false);
            }
            Some(Span { first, last }) => {
                let subjects = self.tables.values().flat_map(|table| table.subjects()).collect();
                Some(events::touched(db, subjects, first, last).await?)
            }
            None => None,
        };
        let mut changed = false;
        for table in self.tables.values_mut() {
            changed |= table.refresh(db, touched.as_ref()).await?;
        }
        self.span = Some(Span::at(head));
        Ok(changed)
    }

    /// Call it on a connection that has answered queries, before it is given back.
    pub(super) async fn note_head(&mut self, db: &mut Connection) -> Result<()> {
        if let Some(span) = self.span.take() {
            self.span = events::head_if_it_follows(db, span.last).await?.map(|last| Span { last, ..span });
        }
        Ok(())
    }

    pub(super) fn unknown<Q: Query>(&mut self, queries: &[Q]) -> Vec<Q> {
        let table = self.table::<Q>();
        let unknown: HashSet<_> = queries.iter().filter(|query| !table.contains_key(*query)).collect();
        unknown.into_iter().cloned().collect()
    }

    pub(super) async fn learn<Q: Query>(&mut self, db: &mut Connection, queries: Vec<Q>) -> Result<()> {
        let answers = ask(db, queries).await?;
        self.table::<Q>().extend(answers);
        Ok(())
    }

    pub(super) fn answers<Q: Query>(&mut self, known: &[Q]) -> Vec<Q::Answer> {
        let table = self.table::<Q>();
        known.iter().map(|query| table[query].clone()).collect()
    }

    fn table<Q: Query>(&mut self) -> &mut HashMap<Q, Q::Answer> {
        let table = self.tables.entry(TypeId::of::<Q>()).or_insert_with(|| Box::new(HashMap::<Q, Q::Answer>::new()));
        (table.as_mut() as &mut dyn Any).downcast_mut().expect("a table is kept under the type of its queries")
    }
}

async fn ask<Q: Query>(db: &mut Connection, queries: Vec<Q>) -> Result<Vec<(Q, Q::Answer)>> {
    let mut answers = Vec::with_capacity(queries.len());
    for part in queries.chunks(ASKED_AT_ONCE) {
        let mut found = Q::ask(db, part).await?;
        answers.extend(part.iter().map(|query| found.remove(query).unwrap_or_default()));
    }
    Ok(queries.into_iter().zip(answers).collect())
}

type Touched<'a> = Option<&'a HashSet<String>>;

trait Table: Any + Send + Sync {
    fn subjects(&self) -> Vec<String>;

    fn refresh<'a>(&'a mut self, db: &'a mut Connection, touched: Touched<'a>) -> BoxFuture<'a, Result<bool>>;
}

impl<Q: Query> Table for HashMap<Q, Q::Answer> {
    fn subjects(&self) -> Vec<String> {
        self.keys().filter_map(|query| Some(query.subject()?.name)).collect()
    }

    fn refresh<'a>(&'a mut self, db: &'a mut Connection, touched: Touched<'a>) -> BoxFuture<'a, Result<bool>> {
        let may_have_changed = move |query: &Q| match (touched, query.subject()) {
            (Some(touched), Some(subject)) => touched.contains(&subject.name),
            _ => true,
        };
        // A debug build asks everything, so that the tests find a query that names the wrong subject.
        let asked = self.keys().filter(|query| cfg!(debug_assertions) || may_have_changed(query)).cloned().collect();
        Box::pin(async move {
            let mut changed = false;
            for (query, answer) in ask::<Q>(db, asked).await? {
                if self[&query] != answer {
                    debug_assert!(may_have_changed(&query), "a {} changed with no event", type_name::<Q>());
                    self.insert(query, answer);
                    changed = true;
                }
            }
            Ok(changed)
        })
    }
}
