//! The rows of one write, chained as they are added and saved together.

use std::collections::HashSet;

use jiff::SignedDuration;

use super::{events, outbox, records, secret_paths};
use crate::store::driver::cell::{self, Cell, cells};
use crate::store::driver::hashing::{self, Salts, column};
use crate::store::driver::table::{Table, insert_all};
use crate::store::{Connection, Result};
use manifestry_engine::model::{Action, Attested, Attribution, Checkpoint, Claims, Digest, Subject, Time};

/// Clocks that differ by less are taken to agree.
const CLOCK_SKEW: SignedDuration = SignedDuration::from_mins(1);

pub struct Journal {
    head: Checkpoint,
    at: Time,
    /// Whether an event must first say that `at` is before the head's time. A write that adds nothing needs none.
    sets_clock_back: bool,
    attribution: Attribution,
    attested: Cell,
    /// The head at the start, if there is a webhook to tell of the records after it.
    announce_after: Option<u64>,
    salts: Salts,
    /// Those that are among `rows` already.
    pub(super) policy_lists: HashSet<Digest>,
    rows: Vec<(&'static Table, Vec<Vec<Cell>>)>,
}

/// What an event says, apart from who and when.
pub struct NewEvent {
    pub action: Action,
    pub subject: Subject,
    pub number: Option<u32>,
    pub digest: Option<Digest>,
}

impl Journal {
    /// Starts at the chain's head. Saving is only sound under the write lock.
    pub async fn open(db: &mut Connection, attribution: Attribution, now: Time) -> Result<Journal> {
        let (head, last, has_webhooks) = events::head_for_write(db).await?;
        let announce_after = has_webhooks.then_some(head.seq);
        // Times follow the chain where clocks differ a little. Beyond that one of them is wrong, and following it
        // would misdate every write until the others had caught up.
        let sets_clock_back = last.timestamp().duration_since(now.timestamp()) > CLOCK_SKEW;
        let at = if sets_clock_back { now } else { now.max(last.tick()) };
        let (attested, salts, policy_lists, rows) = (Cell::Null, Salts::new()?, HashSet::new(), Vec::new());
        Ok(Journal { head, at, sets_clock_back, attribution, attested, announce_after, salts, policy_lists, rows })
    }

    /// For a writer with an ID token.
    pub fn attesting(self, attested: Option<&Attested>) -> Journal {
        Journal { attested: attested.map(cell::json).into(), ..self }
    }

    pub fn head(&self) -> Checkpoint {
        self.head
    }

    pub fn at(&self) -> Time {
        self.at
    }

    pub fn attribution(&self) -> &Attribution {
        &self.attribution
    }

    pub fn next_seq(&self) -> u64 {
        self.head.seq + 1 + u64::from(self.sets_clock_back)
    }

    /// Adds a row to a history table, and the event that covers it. `columns` are those after `seq`.
    pub(super) fn append(&mut self, event: NewEvent, table: &'static Table, columns: Vec<Cell>) {
        let mut row = cells![self.next_seq()];
        row.extend(columns);
        self.append_event(event, Some(hashing::covered(table, &row)));
        self.insert(table, row);
    }

    pub(super) fn append_event(&mut self, event: NewEvent, row: Option<&[Cell]>) {
        let NewEvent { action, subject, number, digest } = event;
        if self.head.seq == 0 {
            secret_paths::begin(self);
        }
        if std::mem::take(&mut self.sets_clock_back) {
            let clock = Subject { name: "Clock".into(), audience: Subject::ADMINISTRATORS.into() };
            self.link(events::CLOCK_SET_BACK, clock, None, None, Claims::default(), None);
        }
        self.link(action.as_str(), subject, number, digest, self.attribution.claims.clone(), row);
    }

    fn link(
        &mut self,
        action: &str,
        subject: Subject,
        number: Option<u32>,
        digest: Option<Digest>,
        claims: Claims,
        added: Option<&[Cell]>,
    ) {
        let (seq, actor) = (self.next_seq(), self.attribution.actor.as_str());
        let mut salt = |cells: &[Cell]| {
            let salt = self.salts.make();
            (hashing::salted(&salt, cells), salt)
        };
        let (salted_digest, digest_salt) = digest.map(|digest| salt(&[digest.into()])).unzip();
        let (entry, entry_salt) = added.map(salt).unzip();
        let mut row = cells![seq, self.head.hash, self.at, actor, action, subject.name, subject.audience];
        row.extend(cells![number, digest, claims.message, claims.author, claims.source, entry, Cell::Null]);
        row.extend(cells![hashing::FORMAT, salted_digest, digest_salt, self.salts.make(), entry_salt]);
        row.push(self.attested.clone());
        self.head = Checkpoint { seq, hash: hashing::hash(&row) };
        row[column::HASH] = self.head.hash.into();
        self.insert(&events::TABLE, row);
    }

    /// Adds a row that the chain does not cover by itself.
    pub(in crate::store) fn insert(&mut self, table: &'static Table, row: Vec<Cell>) {
        match self.rows.iter_mut().find(|(known, _)| known.name == table.name) {
            Some((_, rows)) => rows.push(row),
            None => self.rows.push((table, vec![row])),
        }
    }

    pub async fn save(self, db: &mut Connection) -> Result<()> {
        let has_records = self.rows.iter().any(|(table, _)| table.name == records::TABLE.name);
        insert_all(db, self.rows).await?;
        if let Some(since) = self.announce_after.filter(|_| has_records) {
            outbox::add(db, since, self.at).await?;
        }
        Ok(())
    }
}
