//! What can go wrong in the store.

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Cloneable, because one failure can end every write of a batch.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("the database is locked by another process")]
    Locked,
    #[error("the database is unavailable: {0}")]
    Unavailable(String),
    #[error("too many writes are waiting")]
    Overloaded,
    #[error("the database holds something that Manifestry did not write: {0}")]
    Corrupt(String),
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        match error {
            sqlx::Error::Database(error) if error.code().is_some_and(|code| is_lock_timeout(&code)) => Error::Locked,
            sqlx::Error::Database(error) => Error::Unavailable(error.message().into()),
            sqlx::Error::Io(error) => Error::Unavailable(error.to_string()),
            sqlx::Error::PoolTimedOut => Error::Unavailable("no connection could be had in time".into()),
            sqlx::Error::ColumnDecode { .. } | sqlx::Error::Decode(_) => Error::Corrupt(error.to_string()),
            error => Error::Unavailable(error.to_string()),
        }
    }
}

fn is_lock_timeout(code: &str) -> bool {
    const POSTGRES_LOCK_NOT_AVAILABLE: &str = "55P03";
    const SQLITE_BUSY: [&str; 4] = ["5", "261", "517", "773"];
    code == POSTGRES_LOCK_NOT_AVAILABLE || SQLITE_BUSY.contains(&code)
}

/// Why a database cannot be used at all. `database` never includes a password.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("cannot open the database {database}: {reason}")]
    Unreachable { database: String, reason: String },
    #[error("the database {database} is locked by another process; stop that process or try again")]
    Locked { database: String },
    #[error("the database {database} was written by a newer Manifestry (schema version {version}); upgrade to use it")]
    Newer { database: String, version: i64 },
    #[error("cannot migrate the database {database}: {reason}")]
    Migration { database: String, reason: String },
}
