//! The columns of an event that its hash does not cover: the salts, and in format 2 the plain `digest`.

use std::collections::HashMap;

use crate::store::driver::cell::{Cell, Row};
use crate::store::driver::hashing::{self, column};
use crate::store::driver::sql::Sql;
use crate::store::tables::events::EVENT;
use crate::store::{Connection, Result};
use manifestry_engine::model::Action;

/// The `seq` of each erasure that destroyed salts, by its subject, whether it is of a revision, and its number.
pub(super) struct Erasures(HashMap<(String, bool, Option<i64>), i64>);

impl Erasures {
    pub async fn read(db: &mut Connection) -> Result<Erasures> {
        // An erasure of format 1 has a digest. The column `format` would not do, since an older database lacks it.
        let query =
            format!("SELECT e.subject, e.action, e.number, e.seq FROM erasures r {EVENT} WHERE e.digest IS NULL");
        let read = |row: &mut Row| {
            Ok(((row.text()?, Action::concerns_revision(&row.text()?), row.optional(Row::int)?), row.int()?))
        };
        Ok(Erasures(Sql::new(query).all(db, read).await?.into_iter().collect()))
    }

    /// Whether one came after this event, and erased what it is about.
    fn cover(&self, event: &[Cell]) -> bool {
        match [column::SEQ, column::SUBJECT, column::ACTION, column::NUMBER].map(|at| &event[at]) {
            [Cell::Int(seq), Cell::Text(subject), Cell::Text(action), Cell::Int(number)] => {
                let about = (subject.clone(), Action::concerns_revision(action), Some(*number));
                self.0.get(&about).is_some_and(|erasure| erasure > seq)
            }
            _ => false,
        }
    }
}

/// What is wrong with them, if anything.
pub(super) fn objection(event: &[Cell], erasures: &Erasures) -> Option<&'static str> {
    let has = |at: usize| event[at] != Cell::Null;
    if !has(column::FORMAT) {
        return (column::FORMAT..event.len()).any(has).then_some("it has salts, though it is of format 1");
    }
    let has_digest = has(column::DIGEST) || has(column::DIGEST_SALT);
    if event[column::FORMAT] != Cell::from(hashing::FORMAT) {
        Some("its format is unknown")
    } else if has(column::ENTRY) != has(column::ENTRY_SALT) {
        Some("it has an entry without a salt, or that salt without an entry")
    } else if !has(column::SALTED_DIGEST) {
        has_digest.then_some("it has a digest or salt that its hash does not cover")
    } else if erasures.cover(event) {
        has_digest.then_some("it has a digest or salt that an erasure destroyed")
    } else if !has_digest {
        Some("its digest and salt are missing, and no erasure removed them")
    } else {
        let salted = hashing::salted(&event[column::DIGEST_SALT], &event[column::DIGEST..=column::DIGEST]);
        (event[column::SALTED_DIGEST] != Cell::from(salted))
            .then_some("its digest and salt do not give its salted digest")
    }
}
