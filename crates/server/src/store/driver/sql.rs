//! Statements that are written once for both databases.
//!
//! Both would choose a join order by statistics that may date from an empty table, and Postgres then keeps that plan.
//! So the text says how each table is reached:
//!
//! - `$seek table alias (condition)` joins a table by looking its rows up for each row so far;
//! - `$wanted` is a table `w` of the rows given to [`Sql::wanted`];
//! - `column $among` looks up each value of that table's one column.

use std::fmt::Write;

use super::cell::{Cell, Row};
use super::connection::Parameter;
use super::migrations::LATER_FIELDS;
use super::table::{self, Column, Table};
use crate::store::{Connection, Result};

/// A statement with its parameters. Values are always bound, never written into the text.
pub struct Sql {
    text: String,
    parameters: Vec<Parameter>,
    wanted: Option<(&'static [Column], Vec<Vec<Cell>>)>,
    content: Option<(&'static Table, &'static [&'static str])>,
}

impl Sql {
    pub fn new(text: impl Into<String>) -> Sql {
        Sql { text: text.into(), parameters: Vec::new(), wanted: None, content: None }
    }

    /// Gives the next of `$1`, `$2`… its value.
    pub fn bind(mut self, value: impl Into<Cell>) -> Sql {
        self.parameters.push(Parameter::One(value.into()));
        self
    }

    pub fn bind_all(self, values: Vec<Cell>) -> Sql {
        values.into_iter().fold(self, Sql::bind)
    }

    /// Appends `clause` and a parameter, as in `.then("LIMIT", 10)`.
    pub fn then(mut self, clause: &'static str, value: impl Into<Cell>) -> Sql {
        let _ = write!(self.text, " {clause} ${}", self.parameters.len() + 1);
        self.bind(value)
    }

    pub fn text(mut self, text: &str) -> Sql {
        self.text.push_str(text);
        self
    }

    /// Like [`Sql::then`], if there is a value.
    pub fn then_if(self, clause: &'static str, value: Option<impl Into<Cell>>) -> Sql {
        match value {
            Some(value) => self.then(clause, value),
            None => self,
        }
    }

    /// Lets one statement serve any number of keys.
    pub fn wanted(mut self, columns: &'static [Column], rows: impl IntoIterator<Item = Vec<Cell>>) -> Sql {
        self.wanted = Some((columns, rows.into_iter().collect()));
        self
    }

    /// Says that each row begins with these columns of `table`, its primary key first, to have the sealed ones opened.
    pub fn opening(mut self, table: &'static Table, columns: &'static [&'static str]) -> Sql {
        self.content = Some((table, columns));
        self
    }

    pub async fn all<T>(mut self, db: &mut Connection, read: impl Fn(&mut Row) -> Result<T>) -> Result<Vec<T>> {
        if let Some((columns, rows)) = self.wanted.take() {
            if rows.is_empty() {
                return Ok(Vec::new());
            }
            let table = if db.is_sqlite() { self.json_table(columns, rows) } else { self.array_table(columns, rows) };
            let among =
                if db.is_sqlite() { "IN (SELECT * FROM $wanted)" } else { "= ANY (ARRAY(SELECT * FROM $wanted))" };
            self.text = self.text.replace("$among", among).replace("$wanted", &table);
        }
        // `verify` reads records in a database that it must not migrate.
        for (field, _) in LATER_FIELDS.iter().filter(|(_, since)| db.schema < *since) {
            self.text = self.text.replace(field, "NULL");
        }
        let mut rows = db.run(with_joins(&self.text, db.is_sqlite()), self.parameters).await?;
        if let Some((table, columns)) = self.content {
            rows.iter_mut().try_for_each(|row| db.keys.open_selected(table, columns, row.cells_mut()))?;
        }
        rows.iter_mut().map(read).collect()
    }

    pub async fn first<T>(self, db: &mut Connection, read: impl Fn(&mut Row) -> Result<T>) -> Result<Option<T>> {
        Ok(self.all(db, read).await?.into_iter().next())
    }

    pub async fn execute(self, db: &mut Connection) -> Result<()> {
        self.all(db, |_| Ok(())).await.map(drop)
    }

    fn json_table(&mut self, columns: &[Column], rows: Vec<Vec<Cell>>) -> String {
        let value = |cell| match cell {
            Cell::Int(number) => number.into(),
            Cell::Text(text) => text.into(),
            Cell::Null | Cell::Bytes(_) => serde_json::Value::Null,
        };
        let rows: serde_json::Value = rows.into_iter().map(|row| Vec::from_iter(row.into_iter().map(value))).collect();
        self.parameters.push(Parameter::One(rows.to_string().into()));
        let fields =
            Vec::from_iter(columns.iter().enumerate().map(|(at, (name, _))| format!("value ->> {at} AS {name}")));
        format!("(SELECT {} FROM json_each(${})) AS w", fields.join(", "), self.parameters.len())
    }

    fn array_table(&mut self, columns: &[Column], rows: Vec<Vec<Cell>>) -> String {
        let unnest = table::unnest(columns, rows, &mut self.parameters);
        format!("{unnest} AS w ({})", table::names(columns))
    }
}

/// Spells each `$seek` in the way that leaves the database no choice.
fn with_joins(text: &str, is_sqlite: bool) -> String {
    let mut parts = text.split("$seek ");
    let mut spelt = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (table, rest) = part.split_at(part.find('(').unwrap_or_default());
        let (condition, rest) = rest.split_at(end_of_brackets(rest));
        let alias = table.split_whitespace().last().unwrap_or_default();
        let _ = match is_sqlite {
            true => write!(spelt, "CROSS JOIN {table}ON {condition}{rest}"),
            false => {
                write!(spelt, "CROSS JOIN LATERAL (SELECT * FROM {table}WHERE {condition} OFFSET 0) {alias}{rest}")
            }
        };
    }
    spelt
}

fn end_of_brackets(text: &str) -> usize {
    let mut depth = 0;
    let closes_the_first = |byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    };
    text.bytes().position(closes_the_first).map_or(text.len(), |at| at + 1)
}
