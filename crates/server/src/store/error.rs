//! What can go wrong in the store.

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Cloneable, because one failure can end every write of a batch.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("the database is locked by another process")]
    Locked,
    #[error("the database is unavailable: {0}")]
    Unavailable(String),
    #[error("the database's disk is full; writes will work again once there is room")]
    Full,
    #[error(
        "the request has a character that the database's encoding cannot hold; leave it out, \
         or move the history to a database in UTF8 with `manifestry copy`"
    )]
    UnstorableText,
    #[error("too many writes are waiting")]
    Overloaded,
    #[error("the database holds something that Manifestry did not write: {0}")]
    Corrupt(String),
    #[error("a panic: {0}")]
    Panicked(String),
}

impl Error {
    /// From what `catch_unwind` gives.
    pub fn of_panic(payload: Box<dyn std::any::Any + Send>) -> Error {
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Error::Panicked(message.unwrap_or("with no message").into())
    }

    pub(super) fn silence() -> Error {
        Error::Unavailable("it did not answer in time".into())
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        match error {
            sqlx::Error::Database(error) => match error.code().as_deref().unwrap_or_default() {
                code if LOCKED.contains(&code) => Error::Locked,
                code if FULL.contains(&code) => Error::Full,
                UNTRANSLATABLE => Error::UnstorableText,
                code if STRAY_STATEMENT.contains(&code) => Error::Unavailable(format!(
                    "{}; a pooler must keep sessions whole, as PgBouncer does with pool_mode = session",
                    error.message()
                )),
                _ => Error::Unavailable(error.message().into()),
            },
            sqlx::Error::Io(error) => Error::Unavailable(error.to_string()),
            sqlx::Error::PoolTimedOut => Error::Unavailable("no connection could be had in time".into()),
            sqlx::Error::ColumnDecode { .. } | sqlx::Error::Decode(_) => Error::Corrupt(error.to_string()),
            error => Error::Unavailable(error.to_string()),
        }
    }
}

/// Postgres's `lock_not_available`, and the forms of `SQLITE_BUSY`.
const LOCKED: [&str; 5] = ["55P03", "5", "261", "517", "773"];
/// Postgres's `disk_full`, `SQLITE_FULL`, and SQLite's failure to grow the index of its log.
const FULL: [&str; 3] = ["53100", "13", "4874"];
/// Postgres's `duplicate_prepared_statement` and `invalid_sql_statement_name`.
const STRAY_STATEMENT: [&str; 2] = ["42P05", "26000"];
/// Postgres's `untranslatable_character`.
const UNTRANSLATABLE: &str = "22P05";

/// Why a database cannot be used at all. `database` never includes a password.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("cannot open the database {database}: {reason}")]
    Unreachable { database: String, reason: String },
    #[error("the database {database} is locked by another process; stop that process or try again")]
    Locked { database: String },
    #[error("the database {database} was written by a newer Manifestry (schema version {version}); upgrade to use it")]
    Newer { database: String, version: i64 },
    #[error("the database {database} has the older schema version {version}; `manifestry serve` upgrades it")]
    Older { database: String, version: i64 },
    #[error("the database {database} holds no Manifestry history")]
    Foreign { database: String },
    #[error("cannot migrate the database {database}: {reason}")]
    Migration { database: String, reason: String },
}

impl OpenError {
    pub(super) fn of(database: &str, error: Error) -> OpenError {
        let database = database.to_owned();
        match error {
            Error::Locked => OpenError::Locked { database },
            Error::Unavailable(reason) => OpenError::Unreachable { database, reason },
            error => OpenError::Unreachable { database, reason: error.to_string() },
        }
    }
}
