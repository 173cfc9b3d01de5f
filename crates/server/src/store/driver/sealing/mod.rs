//! Encryption at rest.
//!
//! Content is sealed where every row enters the database, in `insert_all`, and every column of bytes counts as
//! content, so a new table is covered without asking. A query that reads some says so with `Sql::opening`.
//! Digests are those of the plain bytes, which leaves the chain as it is.
//!
//! Several processes share a database and may hold different keys, so the database itself says which keys it needs
//! and which may write (`in_use`), and refuses plain content (`triggers`).

mod envelope;
pub(in crate::store) mod in_use;
mod keys;
mod triggers;

pub(in crate::store) use envelope::{Place, bytes_of, key_id};
pub use keys::{KEY_BYTES, Key, Keys};

use super::cell::Cell;
use super::scan::Scan;
use super::table::{Table, Type};
use crate::store::{Connection, Result};

/// The columns of text that are content too. A webhook's URL may hold a password or a token.
const SECRET_TEXTS: [(&str, &str); 2] = [("webhooks", "url"), ("webhooks", "secret")];

/// The position and name of each column that holds content. Its table's first column must be the primary key.
pub(in crate::store) fn columns(table: &Table) -> impl Iterator<Item = (usize, &'static str)> {
    table.columns.iter().enumerate().filter_map(|(at, &(name, kind))| {
        (matches!(kind, Type::Bytes) || SECRET_TEXTS.contains(&(table.name, name))).then_some((at, name))
    })
}

/// Every table with content, as the database itself describes it.
pub(in crate::store) async fn tables(db: &mut Connection) -> Result<Vec<Scan>> {
    let mut scans = Scan::of_every_table(db).await?;
    scans.retain(|scan| columns(scan.table).next().is_some());
    Ok(scans)
}

/// Seals the content of rows that are about to be inserted. `db` must hold the write lock.
pub(super) async fn seal_rows(db: &mut Connection, table: &Table, rows: &mut [Vec<Cell>]) -> Result<()> {
    for (at, column) in columns(table) {
        in_use::require_writable(db).await?;
        for row in rows.iter_mut() {
            let (key, rest) = row.split_at_mut(1);
            db.keys.seal(Place { table: table.name, column, row: &key[0] }, &mut rest[at - 1])?;
        }
    }
    Ok(())
}

impl Keys {
    /// Opens the content of a whole row of `table`.
    pub(in crate::store) fn open_row(&self, table: &Table, row: &mut [Cell]) -> Result<()> {
        self.open_selected(table, &Vec::from_iter(table.columns.iter().map(|(name, _)| *name)), row)
    }

    /// Opens the content of a row that begins with the `selected` columns of `table`, its primary key first.
    pub(super) fn open_selected(&self, table: &Table, selected: &[&str], row: &mut [Cell]) -> Result<()> {
        let (key, rest) = row.split_at_mut(1);
        for (&column, value) in selected[1..].iter().zip(rest) {
            if columns(table).any(|(_, sealed)| sealed == column) {
                self.open(Place { table: table.name, column, row: &key[0] }, value)?;
            }
        }
        Ok(())
    }
}
