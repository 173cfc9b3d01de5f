//! Reading whole tables a page at a time, in the shape that the database itself gives them.
//!
//! Nothing here lists tables or columns, so a new one cannot be forgotten by a copy.

use std::sync::Arc;

use super::cell::{Cell, Row};
use super::offline::older_columns;
use super::sql::Sql;
use super::table::{self, Table, Type};
use crate::store::{Connection, Error, Result};

const ROWS_PER_PAGE: usize = 1024;
/// A row of bytes can be megabytes long.
const ROWS_OF_BYTES_PER_PAGE: usize = 32;

/// Each column's table, name, type and place in the primary key (0 for none).
const SQLITE_COLUMNS: &str = "SELECT t.name, c.name, c.type, c.pk FROM sqlite_schema t, pragma_table_info(t.name) c
    WHERE t.type = 'table' AND substr(t.name, 1, 7) <> 'sqlite_' ORDER BY t.name, c.cid";
const POSTGRES_COLUMNS: &str = "SELECT t.relname::text, a.attname::text, a.atttypid::regtype::text,
        coalesce(array_position(k.conkey, a.attnum), 0)::bigint
    FROM pg_class t JOIN pg_attribute a ON a.attrelid = t.oid AND a.attnum > 0 AND NOT a.attisdropped
        LEFT JOIN pg_constraint k ON k.conrelid = t.oid AND k.contype = 'p'
    WHERE t.relkind = 'r' AND t.relnamespace = current_schema()::regnamespace ORDER BY t.relname, a.attnum";

/// Is told how many more rows of which table have been read.
pub type Progress = Option<Arc<dyn Fn(&'static str, usize) + Send + Sync>>;

pub struct Scan {
    pub table: &'static Table,
    /// The positions of the primary key's columns.
    key: Vec<usize>,
    /// Those that the table has, in a database of an older version. The others are read as null.
    older_columns: Option<Vec<String>>,
    page: std::vec::IntoIter<Vec<Cell>>,
    after: Option<Vec<Cell>>,
    ended: bool,
    rows_read: u64,
}

impl Scan {
    /// For a table whose first column is its primary key.
    pub fn of(table: &'static Table) -> Scan {
        Scan {
            table,
            key: vec![0],
            older_columns: None,
            page: Default::default(),
            after: None,
            ended: false,
            rows_read: 0,
        }
    }

    /// Every table but that of the migrations. Only one-off commands ask, so the descriptions are never freed.
    pub async fn of_every_table(db: &mut Connection) -> Result<Vec<Scan>> {
        let read = |row: &mut Row| Ok((row.text()?, row.text()?, row.text()?, row.int::<usize>()?));
        let columns = Sql::new(if db.is_sqlite() { SQLITE_COLUMNS } else { POSTGRES_COLUMNS }).all(db, read).await?;
        let tables = columns.leak().chunk_by(|left, right| left.0 == right.0);
        let scans = tables.filter(|columns| columns[0].0 != "_sqlx_migrations").map(|found| {
            let mut key = Vec::from_iter((0..found.len()).filter(|at| found[*at].3 > 0));
            key.sort_by_key(|at| found[*at].3);
            let columns = Vec::from_iter(found.iter().map(|(_, name, kind, _)| (name.as_str(), column_type(kind))));
            let table = Table { name: &found[0].0, columns: columns.leak(), on_conflict: "" };
            Scan { key, ..Scan::of(Box::leak(Box::new(table))) }
        });
        Ok(scans.collect())
    }

    pub async fn next(&mut self, db: &mut Connection) -> Result<Option<Vec<Cell>>> {
        self.next_if(db, |_| true).await
    }

    pub async fn next_if(
        &mut self,
        db: &mut Connection,
        wanted: impl Fn(&[Cell]) -> bool,
    ) -> Result<Option<Vec<Cell>>> {
        if self.page.len() == 0 {
            self.page = self.next_page(db).await?.into_iter();
        }
        Ok(if self.page.as_slice().first().is_some_and(|row| wanted(row)) { self.page.next() } else { None })
    }

    /// Empty at the end of the table.
    pub async fn next_page(&mut self, db: &mut Connection) -> Result<Vec<Vec<Cell>>> {
        if self.rows_read == 0 && !self.ended {
            self.older_columns = older_columns(db, self.table.name).await?;
            self.ended = self.older_columns.as_ref().is_some_and(Vec::is_empty);
        }
        if self.ended {
            return Ok(Vec::new());
        }
        let Table { name, columns, .. } = self.table;
        let key = table::names(&Vec::from_iter(self.key.iter().map(|at| columns[*at])));
        let places = Vec::from_iter((1..=self.key.len()).map(|place| format!("${place}"))).join(", ");
        let filter = if self.after.is_some() { format!("WHERE ({key}) > ({places})") } else { String::new() };
        let has_bytes = columns.iter().any(|(_, kind)| matches!(kind, Type::Bytes));
        let size = if has_bytes { ROWS_OF_BYTES_PER_PAGE } else { ROWS_PER_PAGE };
        let exists = |column: &str| self.older_columns.as_ref().is_none_or(|older| older.iter().any(|it| it == column));
        let selected = Vec::from_iter(columns.iter().map(|(it, _)| if exists(it) { *it } else { "NULL" })).join(", ");
        let page = Sql::new(format!("SELECT {selected} FROM {name} {filter} ORDER BY {key} LIMIT {size}"))
            .bind_all(self.after.take().unwrap_or_default())
            .all(db, |row| Ok(row.rest()))
            .await?;

        self.after = page.last().map(|row| self.key.iter().map(|at| row[*at].clone()).collect());
        self.rows_read += page.len() as u64;
        db.progress.iter().for_each(|tell| tell(name, page.len()));
        self.ended = page.len() < size;
        // Where someone has dropped the primary key, a second row with a page's last key would be stepped over.
        if self.ended && count(db, name).await? != self.rows_read {
            return Err(Error::Corrupt(format!("{name} has rows that share a key")));
        }
        Ok(page)
    }
}

pub async fn count(db: &mut Connection, table: &str) -> Result<u64> {
    Ok(Sql::new(format!("SELECT count(*) FROM {table}")).first(db, Row::int).await?.unwrap_or(0))
}

fn column_type(name: &str) -> Type {
    match name {
        "INTEGER" | "bigint" => Type::Int,
        "BLOB" | "bytea" => Type::Bytes,
        _ => Type::Text,
    }
}
