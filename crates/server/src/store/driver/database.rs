//! Opening and migrating a database.

use std::fmt;
use std::fs::File;
use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use sqlx::migrate::MigrateError;
use sqlx::pool::PoolOptions;
use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection as _, PgPool, SqlitePool};

use super::connection::Driver;
use super::migrations;
use super::sealing::Keys;
use super::{postgres_session, postgres_url};
use crate::store::{Connection, OpenError, Result};

/// How long to wait for a connection, or for a lock that another process holds.
pub const PATIENCE: Duration = Duration::from_secs(5);

/// Where a database is. It is displayed without its password.
#[derive(Clone)]
pub enum DatabaseUrl {
    Sqlite(Box<SqliteConnectOptions>),
    Postgres(Box<PgConnectOptions>),
}

impl FromStr for DatabaseUrl {
    type Err = String;

    fn from_str(url: &str) -> Result<Self, String> {
        let malformed = |error| format!("the database URL is malformed: {error}");
        match url.split_once(':').map(|(scheme, _)| scheme) {
            Some("sqlite") if url.contains(":memory:") || url.contains("mode=memory") => {
                Err("an in-memory database would lose the history; name a file, as in sqlite://manifestry.db".into())
            }
            Some("sqlite") => {
                let options = SqliteConnectOptions::from_str(url).map_err(malformed)?;
                if options.get_filename().as_os_str().is_empty() {
                    return Err("the database URL names no file; write one as in sqlite://manifestry.db".into());
                }
                let options =
                    options.synchronous(SqliteSynchronous::Full).pragma("secure_delete", "ON").busy_timeout(PATIENCE);
                // In KiB. The default of 2 MB holds less than the indexes that a change to a large fleet writes to.
                let options = options.pragma("cache_size", "-16384");
                Ok(DatabaseUrl::Sqlite(Box::new(options.disable_statement_logging())))
            }
            Some("postgres" | "postgresql") => {
                let options = postgres_url::parse(url, |name| std::env::var(name).ok())?;
                Ok(DatabaseUrl::Postgres(Box::new(options.disable_statement_logging())))
            }
            _ => Err("the database URL must start with sqlite:// or postgres://".into()),
        }
    }
}

impl fmt::Display for DatabaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            DatabaseUrl::Sqlite(options) => write!(f, "sqlite://{}", options.get_filename().display()),
            DatabaseUrl::Postgres(options) => {
                let (user, host, port) = (options.get_username(), options.get_host(), options.get_port());
                write!(f, "postgres://{user}@{host}:{port}/{}", options.get_database().unwrap_or(user))
            }
        }
    }
}

impl DatabaseUrl {
    /// Creates what is missing of the database and brings its tables up to date.
    pub async fn migrate(&self) -> Result<(), OpenError> {
        let database = self.to_string();
        if let Some(reason) = self.unfit_encoding().await.map_err(|error| OpenError::of(&database, error))? {
            return Err(OpenError::Migration { database, reason });
        }
        self.run_migrations().await.map_err(|error| match error {
            MigrateError::VersionMissing(version) => OpenError::Newer { database, version },
            MigrateError::Execute(error) => OpenError::of(&database, error.into()),
            error => OpenError::Migration { database, reason: error.to_string() },
        })
    }

    /// Says why Postgres cannot be reached. A pool would try again, and then only say that time ran out.
    pub(in crate::store) async fn probe(&self) -> Result<()> {
        if let DatabaseUrl::Postgres(options) = self {
            connect(options).await?.close().await?;
        }
        Ok(())
    }

    async fn unfit_encoding(&self) -> Result<Option<String>> {
        let DatabaseUrl::Postgres(options) = self else { return Ok(None) };
        let mut connection = connect(options).await?;
        let reason = postgres_session::unfit_encoding(&mut connection).await?;
        connection.close().await?;
        Ok(reason)
    }

    async fn run_migrations(&self) -> Result<(), MigrateError> {
        match self {
            DatabaseUrl::Sqlite(options) => {
                create_private(options.get_filename());
                // The file remembers its journal mode.
                let mut connection =
                    options.clone().create_if_missing(true).journal_mode(SqliteJournalMode::Wal).connect().await?;
                // sqlx takes no lock on SQLite, and two processes may start at once.
                let mut transaction = connection.begin_with("BEGIN IMMEDIATE").await?;
                migrations::sqlite().run(&mut *transaction).await?;
                transaction.commit().await?;
                Ok(connection.close().await?)
            }
            DatabaseUrl::Postgres(options) => {
                let mut connection = connect(options).await?;
                migrations::postgres().run(&mut connection).await?;
                Ok(connection.close().await?)
            }
        }
    }
}

/// SQLite would let every user of the machine read a new database. It gives the files beside it the database's mode.
fn create_private(path: &Path) {
    let path = path.to_str().and_then(|text| text.strip_prefix("file:")).map_or(path, Path::new);
    // Closing a file gives up the process's locks on it, so one that exists is not opened.
    if !path.exists() {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        // SQLite meets the same failure, and reports it.
        let _ = options.create(true).append(true).open(path);
    }
}

async fn connect(options: &PgConnectOptions) -> sqlx::Result<sqlx::PgConnection> {
    tokio::time::timeout(PATIENCE, options.connect()).await.map_err(|_| sqlx::Error::PoolTimedOut)?
}

/// A pool of connections, which are made as they are needed.
#[derive(Clone)]
pub struct Database {
    pool: Pool,
    keys: Keys,
}

#[derive(Clone)]
enum Pool {
    Sqlite(SqlitePool),
    Postgres(PgPool),
}

impl Database {
    /// Its connections seal and open content with `keys`.
    pub fn new(url: &DatabaseUrl, keys: &Keys, connections: u32) -> Database {
        let pool = match url {
            DatabaseUrl::Sqlite(options) => {
                Pool::Sqlite(pool(connections).test_before_acquire(false).connect_lazy_with(*options.clone()))
            }
            DatabaseUrl::Postgres(options) => {
                Pool::Postgres(postgres_session::configure(pool(connections)).connect_lazy_with(*options.clone()))
            }
        };
        Database { pool, keys: keys.clone() }
    }

    pub async fn connection(&self) -> Result<Connection> {
        // Boxed, or every future that might need a connection would be many kilobytes to move.
        let driver = match &self.pool {
            Pool::Sqlite(pool) => Driver::Sqlite(Box::pin(pool.acquire()).await?),
            Pool::Postgres(pool) => Driver::Postgres(Box::pin(pool.acquire()).await?),
        };
        Ok(Connection::new(driver, self.keys.clone()))
    }

    /// Waits for the connections in use. Once the last has gone, an SQLite database is a single file.
    pub async fn close(&self) {
        match &self.pool {
            Pool::Sqlite(pool) => pool.close().await,
            Pool::Postgres(pool) => pool.close().await,
        }
    }
}

fn pool<D: sqlx::Database>(connections: u32) -> PoolOptions<D> {
    PoolOptions::new().max_connections(connections).acquire_timeout(PATIENCE).idle_timeout(Duration::from_secs(60))
}
