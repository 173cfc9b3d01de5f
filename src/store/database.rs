//! Opening and migrating a database.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use sqlx::migrate::{MigrateError, Migrator};
use sqlx::pool::PoolOptions;
use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection as _, PgPool, Postgres, SqlitePool};

use super::connection::Driver;
use super::{Connection, Error, OpenError, Result};

static SQLITE_MIGRATIONS: Migrator = sqlx::migrate!("migrations/sqlite");
static POSTGRES_MIGRATIONS: Migrator = sqlx::migrate!("migrations/postgres");

/// How long to wait for a connection, or for a lock that another process holds.
const PATIENCE: Duration = Duration::from_secs(5);

/// Every query here has an index. Without these settings, a plan cached while a table was small would go on scanning it.
const POSTGRES_SESSION: &str = "SET enable_seqscan = off; SET jit = off; SET lock_timeout = '60s'";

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
                let options = options
                    .journal_mode(SqliteJournalMode::Wal)
                    .synchronous(SqliteSynchronous::Full)
                    .pragma("secure_delete", "ON")
                    .busy_timeout(PATIENCE);
                Ok(DatabaseUrl::Sqlite(Box::new(options.disable_statement_logging())))
            }
            Some("postgres" | "postgresql") => {
                let options = PgConnectOptions::from_str(url).map_err(malformed)?;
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
        self.run_migrations().await.map_err(|error| match error {
            MigrateError::VersionMissing(version) => OpenError::Newer { database, version },
            MigrateError::Execute(error) => match error.into() {
                Error::Locked => OpenError::Locked { database },
                Error::Unavailable(reason) => OpenError::Unreachable { database, reason },
                error => OpenError::Unreachable { database, reason: error.to_string() },
            },
            error => OpenError::Migration { database, reason: error.to_string() },
        })
    }

    async fn run_migrations(&self) -> Result<(), MigrateError> {
        match self {
            DatabaseUrl::Sqlite(options) => {
                let mut connection = options.clone().create_if_missing(true).connect().await?;
                // sqlx takes no lock on SQLite, and two processes may start at once.
                let mut transaction = connection.begin_with("BEGIN IMMEDIATE").await?;
                SQLITE_MIGRATIONS.run(&mut *transaction).await?;
                transaction.commit().await?;
                Ok(connection.close().await?)
            }
            DatabaseUrl::Postgres(options) => {
                let connecting = tokio::time::timeout(PATIENCE, options.connect()).await;
                let mut connection = connecting.map_err(|_| sqlx::Error::PoolTimedOut)??;
                POSTGRES_MIGRATIONS.run(&mut connection).await?;
                Ok(connection.close().await?)
            }
        }
    }
}

/// A pool of connections, which are made as they are needed.
#[derive(Clone)]
pub struct Database(Pool);

#[derive(Clone)]
enum Pool {
    Sqlite(SqlitePool),
    Postgres(PgPool),
}

impl Database {
    pub fn new(url: &DatabaseUrl, connections: u32) -> Database {
        Database(match url {
            DatabaseUrl::Sqlite(options) => {
                Pool::Sqlite(pool(connections).test_before_acquire(false).connect_lazy_with(*options.clone()))
            }
            DatabaseUrl::Postgres(options) => {
                let pool = pool::<Postgres>(connections).after_connect(|connection, _| {
                    Box::pin(async move { sqlx::Executor::execute(connection, POSTGRES_SESSION).await.map(drop) })
                });
                Pool::Postgres(pool.connect_lazy_with(*options.clone()))
            }
        })
    }

    pub async fn connection(&self) -> Result<Connection> {
        Ok(Connection::new(match &self.0 {
            Pool::Sqlite(pool) => Driver::Sqlite(pool.acquire().await?),
            Pool::Postgres(pool) => Driver::Postgres(pool.acquire().await?),
        }))
    }

    /// Waits for the connections in use. Once the last has gone, an SQLite database is a single file.
    pub async fn close(&self) {
        match &self.0 {
            Pool::Sqlite(pool) => pool.close().await,
            Pool::Postgres(pool) => pool.close().await,
        }
    }
}

fn pool<D: sqlx::Database>(connections: u32) -> PoolOptions<D> {
    PoolOptions::new().max_connections(connections).acquire_timeout(PATIENCE).idle_timeout(Duration::from_secs(60))
}
