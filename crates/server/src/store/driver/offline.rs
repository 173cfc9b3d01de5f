//! Opening a database for a command that works on all of it, with or without a server running.

use super::cell::Row;
use super::migrations::{LATEST, OLDEST_READABLE};
use super::sealing::{Keys, in_use};
use super::sql::Sql;
use crate::store::{Connection, Database, DatabaseUrl, OpenError, Result};

/// Unlike a server, these commands read whole tables, and may take long between statements.
const POSTGRES_SESSION: &str = "RESET enable_seqscan; SET idle_in_transaction_session_timeout = 0";

impl DatabaseUrl {
    /// For a command that reads only within snapshots. An SQLite file is neither written to nor created.
    ///
    /// On Postgres the snapshots are read-only themselves, and PgBouncer refuses the start-up parameter that would make
    /// the whole session so.
    pub fn for_snapshots(&self) -> DatabaseUrl {
        match self.clone() {
            DatabaseUrl::Sqlite(options) => {
                DatabaseUrl::Sqlite(options.read_only(true).create_if_missing(false).into())
            }
            postgres => postgres,
        }
    }

    /// A connection that sees one moment of a database whose tables this version can read, and which needs no key but
    /// these.
    pub async fn snapshot(&self, keys: &Keys) -> Result<Connection, OpenError> {
        let database = self.to_string();
        let unreachable = |error| OpenError::of(&database, error);
        let mut db = self.for_snapshots().patient_connection(keys).await.map_err(unreachable)?;
        db.begin_snapshot().await.map_err(unreachable)?;
        match schema_version(&mut db).await.map_err(unreachable)? {
            None => Err(OpenError::Foreign { database }),
            Some(version) if version > LATEST => Err(OpenError::Newer { database, version }),
            Some(version) if version < OLDEST_READABLE => Err(OpenError::Older { database, version }),
            Some(version) => {
                db.schema = version;
                in_use::require_all(&mut db).await.map(|_| db).map_err(unreachable)
            }
        }
    }

    /// A connection whose statements may take as long as they need.
    pub(in crate::store) async fn patient_connection(&self, keys: &Keys) -> Result<Connection> {
        self.probe().await?;
        let mut db = Database::new(self, keys, 1).connection().await?;
        if !db.is_sqlite() {
            db.script(POSTGRES_SESSION).await?;
        }
        db.deadline = None;
        Ok(db)
    }
}

/// The columns that a table has so far, if no server has migrated the database yet. A table still to come has none.
pub(super) async fn older_columns(db: &mut Connection, table: &str) -> Result<Option<Vec<String>>> {
    if schema_version(db).await? == Some(LATEST) {
        return Ok(None);
    }
    let query = match db.is_sqlite() {
        true => "SELECT name FROM pragma_table_info($1)",
        false => "SELECT attname::text FROM pg_attribute WHERE attrelid = to_regclass($1) AND attnum > 0",
    };
    Sql::new(query).bind(table).all(db, Row::text).await.map(Some)
}

pub(in crate::store) async fn has_table(db: &mut Connection, name: &str) -> Result<bool> {
    let query = match db.is_sqlite() {
        true => "SELECT name FROM sqlite_schema WHERE name = $1",
        false => "SELECT oid::bigint FROM pg_class WHERE oid = to_regclass($1)",
    };
    Ok(Sql::new(query).bind(name).first(db, |_| Ok(())).await?.is_some())
}

async fn schema_version(db: &mut Connection) -> Result<Option<i64>> {
    if !has_table(db, "_sqlx_migrations").await? {
        return Ok(None);
    }
    Sql::new("SELECT version FROM _sqlx_migrations ORDER BY version DESC LIMIT 1").first(db, Row::int).await
}
