//! The hash chain, walked side by side with the tables whose rows it covers.

use super::Audit;
use super::salts::{self, Erasures};
use crate::store::driver::cell::Cell;
use crate::store::driver::hashing::{self, column};
use crate::store::driver::scan::Scan;
use crate::store::driver::table::Table;
use crate::store::tables::{documents, erasures, events, holds, ownerships, records, revisions, tokens};
use crate::store::{Connection, Error, Result};
use manifestry_engine::model::{Action, Checkpoint, Digest};

/// Each history table, with the actions that add a row to it.
static HISTORY: [(&Table, &[Action]); 8] = [
    (&revisions::TABLE, &[Action::DocumentCreated, Action::DocumentUpdated]),
    (&documents::DELETIONS, &[Action::DocumentDeleted]),
    (&records::TABLE, &[Action::RecordCreated]),
    (&holds::TABLE, &[Action::RolledBack, Action::Held, Action::Released]),
    (&erasures::TABLE, &[Action::RevisionErased, Action::RecordErased]),
    (&ownerships::TABLE, &[Action::Owned, Action::Disowned]),
    (&tokens::TABLE, &[Action::TokenCreated]),
    (&tokens::REVOCATIONS, &[Action::TokenRevoked]),
];

pub(super) async fn check(db: &mut Connection, checkpoints: &[Checkpoint], audit: &mut Audit) -> Result<()> {
    let mut events = Scan::of(&events::TABLE);
    let mut tables = HISTORY.map(|(table, actions)| (Scan::of(table), actions));
    let mut last = Link { seq: 0, hash: Digest::ZERO.into(), at: String::new() };
    last.compare(checkpoints, audit);
    let erased = Erasures::read(db).await?;

    while let Some(event) = events.next(db).await? {
        let linked = [column::SEQ, column::PREV, column::AT, column::ACTION, column::HASH].map(|at| &event[at]);
        let [Cell::Int(seq), prev, Cell::Text(at), Cell::Text(action), hash] = linked else {
            return Err(Error::Corrupt(format!("the event after seq {} has a column of the wrong type", last.seq)));
        };
        let link = Link { seq: *seq, hash: hash.clone(), at: at.clone() };
        if Cell::from(hashing::hash(&event)) != *hash {
            audit.flaw(place("events", *seq), "its columns do not give its hash");
        }
        if let Some(what) = salts::objection(&event, &erased) {
            audit.flaw(place("events", *seq), what);
        }
        link.follow(&last, prev, action, audit);
        link.compare(checkpoints, audit);
        for (scan, actions) in &mut tables {
            let expected = actions.iter().any(|known| known.as_str() == action).then_some(&event[..]);
            check_rows_up_to(db, scan, *seq, expected, audit).await?;
        }
        last = link;
    }

    for (scan, _) in &mut tables {
        check_rows_up_to(db, scan, i64::MAX, None, audit).await?;
    }
    for beyond in checkpoints.iter().filter(|it| i64::try_from(it.seq).map_or(true, |seq| seq > last.seq)) {
        let what = format!("the checkpoint names it, but the chain ends at seq {}", last.seq);
        audit.flaw(format!("events seq {}", beyond.seq), what);
    }
    audit.head = Some(events::head(db).await?.0);
    Ok(())
}

struct Link {
    seq: i64,
    hash: Cell,
    at: String,
}

impl Link {
    fn follow(&self, last: &Link, prev: &Cell, action: &str, audit: &mut Audit) {
        let next = last.seq.saturating_add(1);
        if self.seq > next {
            audit.flaw(place("events", next), format!("it is missing; the next is seq {}", self.seq));
        } else if self.seq < next {
            audit.flaw(place("events", self.seq), format!("it stands where seq {next} should"));
        } else if *prev != last.hash {
            audit.flaw(place("events", self.seq), format!("its prev is not the hash of seq {}", last.seq));
        } else if self.at < last.at && action != events::CLOCK_SET_BACK {
            audit.flaw(place("events", self.seq), "it is dated before the event that it follows");
        }
    }

    fn compare(&self, checkpoints: &[Checkpoint], audit: &mut Audit) {
        if checkpoints.iter().any(|it| Ok(it.seq) == self.seq.try_into() && Cell::from(it.hash) != self.hash) {
            let what = "its hash is not the checkpoint's, so the history up to here is not the one that was seen";
            audit.flaw(place("events", self.seq), what);
        }
    }
}

/// Takes a table's rows as far as `seq`. There must be none, or with `event`, the one that it added.
async fn check_rows_up_to(
    db: &mut Connection,
    scan: &mut Scan,
    seq: i64,
    mut event: Option<&[Cell]>,
    audit: &mut Audit,
) -> Result<()> {
    let table = scan.table.name;
    let seq_of = |row: &[Cell]| if let Cell::Int(seq) = row[0] { seq } else { 0 };
    while let Some(row) = scan.next_if(db, |row| seq_of(row) <= seq).await? {
        match event.take_if(|_| seq_of(&row) == seq) {
            Some(event)
                if event[column::ENTRY] == Cell::from(hashing::entry(event, hashing::covered(scan.table, &row))) => {}
            Some(_) => audit.flaw(place(table, seq), "its columns do not give the digest in its event"),
            None => audit.flaw(place(table, seq_of(&row)), "no event added it"),
        }
    }
    if event.is_some() {
        audit.flaw(place(table, seq), "it is missing, though an event added it");
    }
    Ok(())
}

fn place(table: &str, seq: i64) -> String {
    format!("{table} seq {seq}")
}
