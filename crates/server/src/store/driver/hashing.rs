//! How an event is hashed, in each format. `docs/verification.md` describes both.
//!
//! In format 1 the hash covers an event's columns as they are. Whoever may read the event can then test a guess at a
//! secret against its `digest`, `entry` or `hash`. In format 2 the hash covers salted digests, so a reader can check
//! the chain without them, and gets a salt only with what it hides.

use chacha20::ChaCha20Rng;
use rand::{Rng, SeedableRng};

use crate::store::driver::cell::Cell;
use crate::store::driver::table::{Table, row_digest};
use crate::store::{Error, Result};
use manifestry_engine::model::Digest;

/// The format of new events. The column is null in those of format 1.
pub const FORMAT: u32 = 2;

const LATER_COLUMNS: [&str; 3] = ["placement", "delivered", "policies"];

/// The places of the columns of `events`.
pub mod column {
    pub const SEQ: usize = 0;
    pub const PREV: usize = 1;
    pub const AT: usize = 2;
    pub const ACTION: usize = 4;
    pub const SUBJECT: usize = 5;
    pub const NUMBER: usize = 7;
    pub const DIGEST: usize = 8;
    pub const CLAIMS: std::ops::Range<usize> = 9..12;
    pub const ENTRY: usize = 12;
    pub const HASH: usize = 13;
    pub const FORMAT: usize = 14;
    pub const SALTED_DIGEST: usize = 15;
    pub const DIGEST_SALT: usize = 16;
    pub const CLAIMS_SALT: usize = 17;
    pub const ENTRY_SALT: usize = 18;
    pub const ATTESTED: usize = 19;
}

/// The salts of one write. Asking the system for each would slow a change to many applications.
pub struct Salts(ChaCha20Rng);

impl Salts {
    pub fn new() -> Result<Salts> {
        let mut seed = [0; 32];
        getrandom::fill(&mut seed).map_err(|error| Error::Unavailable(format!("there is no randomness: {error}")))?;
        Ok(Salts(ChaCha20Rng::from_seed(seed)))
    }

    pub fn make(&mut self) -> Cell {
        let mut salt = [0; 16];
        self.0.fill_bytes(&mut salt);
        hex::encode(salt).into()
    }
}

pub fn salted(salt: &Cell, cells: &[Cell]) -> Digest {
    row_digest(std::iter::once(salt).chain(cells))
}

/// `attested` came later, so a null one is left out.
pub fn salted_claims(salt: &Cell, claims: &[Cell], attested: &Cell) -> Digest {
    row_digest(std::iter::once(salt).chain(claims).chain(Some(attested).filter(|cell| **cell != Cell::Null)))
}

/// What the `hash` of this row of `events` must be.
pub fn hash(event: &[Cell]) -> Digest {
    if event[column::FORMAT] == Cell::Null {
        return row_digest(&event[..column::HASH]);
    }
    let claims =
        Cell::from(salted_claims(&event[column::CLAIMS_SALT], &event[column::CLAIMS], &event[column::ATTESTED]));
    let plain = std::iter::once(&event[column::FORMAT]).chain(&event[column::SEQ..=column::NUMBER]);
    row_digest(plain.chain([&event[column::SALTED_DIGEST], &claims, &event[column::ENTRY]]))
}

/// The cells of a history row that its event covers. Some columns came later, so nulls in those at its end are left out.
pub fn covered<'a>(table: &Table, row: &'a [Cell]) -> &'a [Cell] {
    let is_left_out = |(name, cell): &(&str, &Cell)| LATER_COLUMNS.contains(name) && **cell == Cell::Null;
    let left_out = table.columns.iter().map(|(name, _)| *name).zip(row).rev().take_while(is_left_out).count();
    &row[..row.len() - left_out]
}

/// What the `entry` of this row of `events` must be, if it added `row` to a history table.
pub fn entry(event: &[Cell], row: &[Cell]) -> Digest {
    if event[column::FORMAT] == Cell::Null { row_digest(row) } else { salted(&event[column::ENTRY_SALT], row) }
}
