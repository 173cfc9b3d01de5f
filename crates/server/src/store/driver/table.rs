//! The shape of a table, for inserting many rows at once and for hashing them.

use std::io::Write;

use super::cell::Cell;
use super::connection::Parameter;
use super::sealing;
use crate::store::{Connection, Result};
use manifestry_engine::model::Digest;

#[derive(Clone, Copy)]
pub enum Type {
    Int,
    Text,
    Bytes,
}

pub type Column = (&'static str, Type);

pub const KEY: &[Column] = &[("kind", Type::Text), ("namespace", Type::Text), ("name", Type::Text)];

pub struct Table {
    pub name: &'static str,
    /// In the order of the migration, which is also the order in which they are hashed.
    pub columns: &'static [Column],
    /// An `ON CONFLICT` clause, or nothing.
    pub on_conflict: &'static str,
}

impl Table {
    pub async fn insert(&self, db: &mut Connection, rows: Vec<Vec<Cell>>) -> Result<()> {
        insert_all(db, vec![(self, rows)]).await
    }

    fn insertion(&self, source: &str) -> String {
        format!("INSERT INTO {} ({}) {source} {}", self.name, names(self.columns), self.on_conflict)
    }

    fn insertion_of_values(&self, rows: usize) -> String {
        let row = format!("({})", vec!["?"; self.columns.len()].join(", "));
        self.insertion(&format!("VALUES {}", vec![row; rows].join(", ")))
    }
}

type Rows<'a> = Vec<(&'a Table, Vec<Vec<Cell>>)>;

/// Adds rows to several tables, with their content sealed. A small write takes one round trip, since every other write
/// waits for it.
pub async fn insert_all(db: &mut Connection, mut tables: Rows<'_>) -> Result<()> {
    const FEW: usize = 12;
    tables.retain(|(_, rows)| !rows.is_empty());
    for (table, rows) in &mut tables {
        sealing::seal_rows(db, table, rows).await?;
    }
    match tables.iter().map(|(_, rows)| rows.len()).sum() {
        0 => Ok(()),
        _ if !db.is_sqlite() => insert_arrays(db, tables).await,
        1..=FEW => insert_together(db, tables).await,
        _ => insert_in_chunks(db, tables).await,
    }
}

async fn insert_arrays(db: &mut Connection, tables: Rows<'_>) -> Result<()> {
    let (mut insertions, mut parameters) = (Vec::new(), Vec::new());
    for (table, rows) in tables {
        let source = format!("SELECT * FROM {}", unnest(table.columns, rows, &mut parameters));
        insertions.push(format!("into_{} AS ({})", table.name, table.insertion(&source)));
    }
    db.run(format!("WITH {} SELECT", insertions.join(", ")), parameters).await.map(drop)
}

async fn insert_together(db: &mut Connection, tables: Rows<'_>) -> Result<()> {
    let insertions = Vec::from_iter(tables.iter().map(|(table, rows)| table.insertion_of_values(rows.len())));
    let parameters = tables.into_iter().flat_map(|(_, rows)| rows).flatten().map(Parameter::One).collect();
    db.run(insertions.join("; "), parameters).await.map(drop)
}

async fn insert_in_chunks(db: &mut Connection, tables: Rows<'_>) -> Result<()> {
    for (table, rows) in tables {
        let mut rows = rows.into_iter();
        while rows.len() > 0 {
            // Few distinct sizes keep the statements in the connection's cache.
            let count = [128, 16, 4, 2].into_iter().find(|size| *size <= rows.len()).unwrap_or(1);
            let parameters = rows.by_ref().take(count).flatten().map(Parameter::One).collect();
            db.run(table.insertion_of_values(count), parameters).await?;
        }
    }
    Ok(())
}

/// The digest of a row: each cell as `LENGTH:TEXT` and a line feed, a null as `-` and a line feed.
/// Stored chains depend on this, so it can never change.
pub fn row_digest<'a>(cells: impl IntoIterator<Item = &'a Cell>) -> Digest {
    let mut form = Vec::with_capacity(512);
    let mut field = |bytes: Option<&[u8]>| {
        match bytes {
            Some(bytes) => {
                let _ = write!(form, "{}:", bytes.len());
                form.extend(bytes);
            }
            None => form.push(b'-'),
        }
        form.push(b'\n');
    };
    for cell in cells {
        match cell {
            Cell::Null => field(None),
            Cell::Int(number) => field(Some(number.to_string().as_bytes())),
            Cell::Text(text) => field(Some(text.as_bytes())),
            Cell::Bytes(bytes) => field(Some(bytes)),
        }
    }
    Digest::of(form)
}

pub fn names(columns: &[Column]) -> String {
    Vec::from_iter(columns.iter().map(|(name, _)| *name)).join(", ")
}

/// Adds one array per column to `parameters`, and gives the Postgres expression that makes rows of them again.
pub(super) fn unnest(columns: &[Column], rows: Vec<Vec<Cell>>, parameters: &mut Vec<Parameter>) -> String {
    let first = parameters.len();
    parameters.extend(columns.iter().map(|(_, column_type)| match column_type {
        Type::Int => Parameter::Ints(Vec::new()),
        Type::Text => Parameter::Texts(Vec::new()),
        Type::Bytes => Parameter::Bytes(Vec::new()),
    }));
    for row in rows {
        for (array, cell) in parameters[first..].iter_mut().zip(row) {
            match (array, cell) {
                (Parameter::Ints(array), Cell::Int(number)) => array.push(Some(number)),
                (Parameter::Texts(array), Cell::Text(text)) => array.push(Some(text)),
                (Parameter::Bytes(array), Cell::Bytes(bytes)) => array.push(Some(bytes)),
                (Parameter::Ints(array), _) => array.push(None),
                (Parameter::Texts(array), _) => array.push(None),
                (Parameter::Bytes(array), _) => array.push(None),
                (Parameter::One(_), _) => {}
            }
        }
    }
    let placeholders = Vec::from_iter((first..parameters.len()).map(|index| format!("${}", index + 1)));
    format!("unnest({})", placeholders.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_is_hashed_in_the_documented_form() {
        let row = [Cell::Int(12), "né".into(), Cell::Null, "".into()];
        assert_eq!(row_digest(&row), Digest::of("2:12\n3:né\n-\n0:\n"));
    }
}
