//! One connection to either database, and its transactions.

use std::time::Duration;

use sqlx::pool::PoolConnection;
use sqlx::postgres::{PgArguments, PgRow};
use sqlx::sqlite::{SqliteArguments, SqliteRow};
use sqlx::{Arguments, AssertSqlSafe, Postgres, Row as _, Sqlite, TypeInfo, ValueRef};

use super::cell::{Cell, Row};
use super::database::PATIENCE;
use super::migrations::LATEST;
use super::scan::Progress;
use super::sealing::Keys;
use crate::store::{Error, Result};

const STATEMENT_DEADLINE: Duration = Duration::from_secs(30);
/// Postgres's `read_only_sql_transaction`.
const READ_ONLY: &str = "25006";

pub struct Connection {
    pub(in crate::store) driver: Driver,
    /// How long Postgres may take over a statement. A network can lose it without a word.
    pub(super) deadline: Option<Duration>,
    pub(in crate::store) keys: Keys,
    pub progress: Progress,
    /// The last migration that its tables have. Only a snapshot of an older database has another than the latest.
    pub(super) schema: i64,
    /// Whether this transaction has found that the first key may write.
    pub(super) key_is_checked: bool,
    in_transaction: bool,
    health: Health,
}

/// Once a connection is not sound, it takes no more statements and does not go back to its pool.
#[derive(Clone, Copy, PartialEq)]
enum Health {
    Sound,
    /// A statement was sent to Postgres, and no answer has come.
    Waiting,
    /// SQLite may have rolled the transaction back, so that later statements would each commit by themselves.
    Full,
    /// Postgres refused to write, as after a failover. A new session may reach the primary.
    ReadOnly,
}

pub enum Driver {
    Sqlite(PoolConnection<Sqlite>),
    Postgres(PoolConnection<Postgres>),
}

impl Connection {
    pub(in crate::store) fn new(driver: Driver, keys: Keys) -> Connection {
        Connection {
            driver,
            deadline: Some(STATEMENT_DEADLINE),
            keys,
            progress: None,
            schema: LATEST,
            key_is_checked: false,
            in_transaction: false,
            health: Health::Sound,
        }
    }

    pub(in crate::store) fn is_sqlite(&self) -> bool {
        matches!(self.driver, Driver::Sqlite(_))
    }

    /// Keeps it from going back to its pool.
    pub(in crate::store) fn close_after_use(&mut self) {
        match &mut self.driver {
            Driver::Sqlite(connection) => connection.close_on_drop(),
            Driver::Postgres(connection) => connection.close_on_drop(),
        }
    }

    /// Makes every read until [`Connection::commit`] see the same moment. It blocks no writer.
    pub async fn begin_snapshot(&mut self) -> Result<()> {
        self.begin("BEGIN", "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await
    }

    /// Takes the one lock that orders the writes of every process on this database.
    pub(in crate::store) async fn begin_write(&mut self) -> Result<()> {
        // The key is "manifest" in ASCII.
        let postgres = "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(7881702213337707380)";
        self.begin("BEGIN IMMEDIATE", postgres).await
    }

    async fn begin(&mut self, sqlite: &'static str, postgres: &'static str) -> Result<()> {
        self.in_transaction = true;
        self.key_is_checked = false;
        self.script(if self.is_sqlite() { sqlite } else { postgres }).await
    }

    pub async fn commit(&mut self) -> Result<()> {
        self.end("COMMIT").await
    }

    pub(in crate::store) async fn rollback(&mut self) -> Result<()> {
        self.end("ROLLBACK").await
    }

    async fn end(&mut self, statement: &'static str) -> Result<()> {
        self.script(statement).await?;
        self.in_transaction = false;
        Ok(())
    }

    /// Runs statements that take no parameters.
    pub(in crate::store) async fn script(&mut self, statements: &'static str) -> Result<()> {
        let (health, deadline, statements) = (&mut self.health, self.deadline, sqlx::raw_sql(statements));
        match &mut self.driver {
            Driver::Sqlite(connection) => health.watch(None, statements.execute(&mut **connection)).await.map(drop),
            Driver::Postgres(connection) => {
                health.watch(deadline, statements.execute(&mut **connection)).await.map(drop)
            }
        }
    }

    /// `text` is only ever put together from literals; whatever a user wrote is among the `parameters`.
    pub(in crate::store) async fn run(&mut self, text: String, parameters: Vec<Parameter>) -> Result<Vec<Row>> {
        let (health, text) = (&mut self.health, AssertSqlSafe(text));
        let rows: sqlx::Result<_> = match &mut self.driver {
            Driver::Sqlite(connection) => {
                let query = sqlx::query_with(text, sqlite_arguments(parameters)?);
                health.watch(None, query.fetch_all(&mut **connection)).await?.into_iter().map(sqlite_row).collect()
            }
            Driver::Postgres(connection) => {
                let query = sqlx::query_with(text, postgres_arguments(parameters)?);
                let rows = health.watch(self.deadline, query.fetch_all(&mut **connection)).await?;
                rows.into_iter().map(postgres_row).collect()
            }
        };
        Ok(rows?)
    }
}

impl Health {
    async fn watch<T>(
        &mut self,
        deadline: Option<Duration>,
        statement: impl Future<Output = sqlx::Result<T>>,
    ) -> Result<T> {
        let outcome = match (*self, deadline) {
            (Health::Waiting, _) => return Err(Error::silence()),
            (Health::Full, _) => return Err(Error::Full),
            (Health::ReadOnly, _) => return Err(Error::Unavailable("it is read-only".into())),
            (Health::Sound, None) => statement.await,
            (Health::Sound, Some(deadline)) => {
                *self = Health::Waiting;
                tokio::time::timeout(deadline, statement).await.map_err(|_| Error::silence())?
            }
        };
        let refusal = outcome.as_ref().err().and_then(sqlx::Error::as_database_error);
        let is_read_only = refusal.and_then(|error| error.code()).is_some_and(|code| code == READ_ONLY);
        let outcome = outcome.map_err(Error::from);
        *self = match outcome {
            Err(Error::Full) => Health::Full,
            _ if is_read_only => Health::ReadOnly,
            _ => Health::Sound,
        };
        outcome
    }
}

/// A connection given up in mid-transaction must not go back to the pool. Closing it rolls back.
impl Drop for Connection {
    fn drop(&mut self) {
        let is_reusable = !self.in_transaction && self.health == Health::Sound;
        match &mut self.driver {
            // The pool pings what comes back, and after a silent outage would wait for ever, one connection short.
            Driver::Postgres(connection) if is_reusable => {
                let returned = connection.return_to_pool();
                tokio::spawn(async { tokio::time::timeout(PATIENCE, returned).await });
            }
            Driver::Sqlite(_) if is_reusable => {}
            _ => self.close_after_use(),
        }
    }
}

/// One value, or for Postgres a whole column.
pub enum Parameter {
    One(Cell),
    Ints(Vec<Option<i64>>),
    Texts(Vec<Option<String>>),
    Bytes(Vec<Option<Vec<u8>>>),
}

fn sqlite_arguments(parameters: Vec<Parameter>) -> sqlx::Result<SqliteArguments> {
    let mut arguments = SqliteArguments::default();
    for parameter in parameters {
        match parameter {
            Parameter::One(Cell::Null) => arguments.add(None::<String>),
            Parameter::One(Cell::Int(number)) => arguments.add(number),
            Parameter::One(Cell::Text(text)) => arguments.add(text),
            Parameter::One(Cell::Bytes(bytes)) => arguments.add(bytes),
            _ => Err("SQLite has no arrays".into()),
        }
        .map_err(sqlx::Error::Encode)?;
    }
    Ok(arguments)
}

fn postgres_arguments(parameters: Vec<Parameter>) -> sqlx::Result<PgArguments> {
    let mut arguments = PgArguments::default();
    for parameter in parameters {
        match parameter {
            Parameter::One(Cell::Null) => arguments.add(None::<String>),
            Parameter::One(Cell::Int(number)) => arguments.add(number),
            Parameter::One(Cell::Text(text)) => arguments.add(text),
            Parameter::One(Cell::Bytes(bytes)) => arguments.add(bytes),
            Parameter::Ints(column) => arguments.add(column),
            Parameter::Texts(column) => arguments.add(column),
            Parameter::Bytes(column) => arguments.add(column),
        }
        .map_err(sqlx::Error::Encode)?;
    }
    Ok(arguments)
}

fn sqlite_row(row: SqliteRow) -> sqlx::Result<Row> {
    let cell = |index| {
        let value = row.try_get_raw(index)?;
        match value.type_info().name() {
            _ if value.is_null() => Ok(Cell::Null),
            "INTEGER" => row.try_get_unchecked(index).map(Cell::Int),
            "BLOB" => row.try_get_unchecked(index).map(Cell::Bytes),
            _ => row.try_get_unchecked(index).map(Cell::Text),
        }
    };
    (0..row.len()).map(cell).collect::<Result<_, _>>().map(Row::new)
}

fn postgres_row(row: PgRow) -> sqlx::Result<Row> {
    let cell = |index| {
        let value = row.try_get_raw(index)?;
        match value.type_info().name() {
            _ if value.is_null() => Ok(Cell::Null),
            "INT8" => row.try_get_unchecked(index).map(Cell::Int),
            "BOOL" => row.try_get_unchecked::<bool, _>(index).map(Cell::from),
            "BYTEA" => row.try_get_unchecked(index).map(Cell::Bytes),
            _ => row.try_get(index).map(Cell::Text),
        }
    };
    (0..row.len()).map(cell).collect::<Result<_, _>>().map(Row::new)
}
