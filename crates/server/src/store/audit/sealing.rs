//! An encrypted database's content: each value opens in its place, and has a key that the database asks for.

use super::Audit;
use crate::store::driver::cell::Cell;
use crate::store::driver::sealing::{self, Place, in_use};
use crate::store::{Connection, Result};

pub(super) async fn check(db: &mut Connection, audit: &mut Audit) -> Result<()> {
    let ids = in_use::list(db).await?;
    audit.unconverted = in_use::unconverted(&ids, &db.keys);
    if ids.is_empty() {
        return Ok(());
    }
    for mut scan in sealing::tables(db).await? {
        while let Some(mut row) = scan.next(db).await? {
            for (at, column) in sealing::columns(scan.table) {
                let mut value = std::mem::replace(&mut row[at], Cell::Null);
                let place = Place { table: scan.table.name, column, row: &row[0] };
                let id = sealing::key_id(&value);
                if value == Cell::Null || ids.iter().any(|known| known == id.unwrap_or(in_use::PLAIN)) {
                    if db.keys.open(place, &mut value).is_err() {
                        audit.flaw(place, "it does not decrypt, so it was changed or belongs to another row");
                    }
                } else if id.is_some() {
                    audit.flaw(place, "it is encrypted with a key that the database does not list");
                } else {
                    audit.flaw(place, "it is not encrypted");
                }
            }
        }
    }
    Ok(())
}
