//! The table `sealing_keys`: every key that some content may be sealed with.
//!
//! A key enters before anything is written with it, and leaves only once `rekey` has converted all that was. It changes
//! only under the write lock. So a process that holds every key in it can read everything, whenever another was killed.

use super::{Key, triggers};
use crate::store::driver::cell::{Row, cells};
use crate::store::driver::offline::has_table;
use crate::store::driver::sql::Sql;
use crate::store::{Connection, Database, DatabaseUrl, Error, Keys, OpenError, Result};

pub(in crate::store) const TABLE: &str = "sealing_keys";
/// Stands among the keys while content from before the first of them is left.
pub(in crate::store) const PLAIN: &str = "plain";

/// Empty unless the database is encrypted.
pub(in crate::store) async fn list(db: &mut Connection) -> Result<Vec<String>> {
    // `verify` and `copy` read a database of the first schema as it is.
    if !has_table(db, TABLE).await? {
        return Ok(Vec::new());
    }
    Sql::new("SELECT id FROM sealing_keys ORDER BY id").all(db, Row::text).await
}

/// Like [`list`], but fails unless this process holds every one of them.
pub(in crate::store) async fn require_all(db: &mut Connection) -> Result<Vec<String>> {
    let ids = list(db).await?;
    let missing = ids.iter().filter(|id| *id != PLAIN && db.keys.find(id).is_none());
    let missing = Vec::from_iter(missing.map(|id| format!("key {}", id.escape_debug()))).join(" and ");
    if missing.is_empty() {
        return Ok(ids);
    }
    let given = if db.keys.writing().is_none() {
        "no key was given; name each key's file with --key-file or MANIFESTRY_KEY_FILE".to_owned()
    } else if ids.iter().any(|id| db.keys.find(id).is_some()) {
        format!("--key-file gave only {}; a key is needed until `manifestry rekey` has replaced it", db.keys)
    } else {
        format!("--key-file gave the wrong {}", db.keys)
    };
    Err(Error::Unavailable(format!("it is encrypted with {missing}, but {given}")))
}

/// Under the write lock, lets this process's first key write. From then on the database takes no plain content.
pub(in crate::store) async fn admit(db: &mut Connection) -> Result<()> {
    let was_plain = require_all(db).await?.is_empty();
    let Some(id) = db.keys.writing().map(|key| key.id.clone()) else { return Ok(()) };
    let has_plain_content =
        was_plain && Sql::new("SELECT seq FROM events LIMIT 1").first(db, |_| Ok(())).await?.is_some();
    for id in [id.as_str()].into_iter().chain(has_plain_content.then_some(PLAIN)) {
        let insertion = "INSERT INTO sealing_keys (id) VALUES ($1) ON CONFLICT (id) DO UPDATE SET retired_by = NULL";
        Sql::new(insertion).bind(id).execute(db).await?;
    }
    triggers::install(db).await
}

/// Under the write lock, fails if a `rekey` has retired this process's first key. It asks once in a transaction.
/// A process with no key asks nothing: the triggers refuse what it sends.
pub(in crate::store) async fn require_writable(db: &mut Connection) -> Result<()> {
    let Some(id) = db.keys.writing().filter(|_| !db.key_is_checked).map(|key| key.id.clone()) else { return Ok(()) };
    let writable = Sql::new("SELECT id FROM sealing_keys WHERE id = $1 AND retired_by IS NULL").bind(id.as_str());
    db.key_is_checked = writable.first(db, Row::text).await?.is_some();
    db.key_is_checked.then_some(()).ok_or_else(|| {
        Error::Unavailable(format!("`manifestry rekey` has replaced key {id}; restart with the new --key-file first"))
    })
}

/// Under the write lock, stops every key but `key` from writing.
pub(in crate::store) async fn retire_others(db: &mut Connection, key: &Key, run: &str) -> Result<()> {
    Sql::new("UPDATE sealing_keys SET retired_by = $1 WHERE id <> $2")
        .bind_all(cells![run, key.id.as_str()])
        .execute(db)
        .await
}

/// Under the write lock, forgets the keys that have stayed retired since `run` began. One that another process has
/// admitted or retired anew may have sealed something behind that run's back.
pub(in crate::store) async fn forget_retired(db: &mut Connection, run: &str) -> Result<()> {
    Sql::new("DELETE FROM sealing_keys WHERE retired_by = $1").bind(run).execute(db).await
}

/// Says what is left for `rekey` to do, if anything, in a database that lists these keys.
pub(in crate::store) fn unconverted(ids: &[String], keys: &Keys) -> Option<&'static str> {
    if ids.is_empty() {
        keys.writing().map(|_| "no content is encrypted; `manifestry rekey` encrypts it")
    } else if ids.iter().any(|id| id == PLAIN) {
        Some("content from before the first key is not encrypted; `manifestry rekey` encrypts it")
    } else {
        (ids.len() > 1).then_some("content may be encrypted with several keys; `manifestry rekey` leaves one")
    }
}

impl DatabaseUrl {
    /// Refuses a missing or wrong key.
    pub async fn check_keys(&self, keys: &Keys) -> Result<(), OpenError> {
        self.briefly(keys, async |db| require_all(db).await.map(drop)).await
    }

    /// Lets the first key write, and says what is left for `rekey` to do, if anything.
    ///
    /// That cannot be undone, so a server does it when nothing else can stop its start.
    pub async fn admit(&self, keys: &Keys) -> Result<Option<&'static str>, OpenError> {
        let admitted = self.briefly(keys, async |db| {
            db.begin_write().await?;
            admit(db).await?;
            db.commit().await?;
            Ok(unconverted(&list(db).await?, keys))
        });
        admitted.await
    }

    async fn briefly<T>(
        &self,
        keys: &Keys,
        work: impl AsyncFnOnce(&mut Connection) -> Result<T>,
    ) -> Result<T, OpenError> {
        let database = Database::new(self, keys, 1);
        let done = async { work(&mut database.connection().await?).await };
        let outcome = done.await.map_err(|error| OpenError::of(&self.to_string(), error))?;
        database.close().await;
        Ok(outcome)
    }
}
