//! Sealing all content with one key, while servers go on working.
//!
//! Each value names its key, so a run keeps no note of its progress: the next one skips what is done. Other keys are
//! retired first and forgotten last, which makes every moment in between a safe one to be killed in.

use std::time::{Duration, Instant};

use super::driver::cell::{Cell, Row};
use super::driver::scan::{Progress, Scan};
use super::driver::sealing::{self, Key, Keys, Place, in_use, key_id};
use super::driver::sql::Sql;
use super::{Connection, DatabaseUrl, Error, OpenError, Result, erasures, events};
use manifestry_engine::model::Checkpoint;

/// What one transaction converts, which is what a server's write waits for.
const BATCH_VALUES: usize = 256;
const BATCH_BYTES: usize = 8 << 20;
const LISTED_FLAWS: usize = 100;
/// How long another process's read may keep SQLite's log from being emptied.
const READERS_PATIENCE: Duration = Duration::from_secs(10);

#[derive(Debug, thiserror::Error)]
pub enum RekeyError {
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error("the conversion is not finished: {0}. Nothing is lost; keep every key, and run this again")]
    Interrupted(#[from] Error),
    #[error(
        "the conversion is not finished: another process began to write with another key. \
         Give every server the new key first, and run this again"
    )]
    Overtaken,
    #[error(
        "the conversion is not finished: another process is in a long read, which keeps old pages in the files. \
         Run this again once it is done"
    )]
    Reader,
    #[error(
        "all else is converted, but these values are damaged:\n{}\n\
         Restore their rows from a backup, or erase the revisions and delete the webhooks that have them. \
         Then run this again; until then, keep every key",
        .0.join("\n")
    )]
    Damaged(Vec<String>),
}

pub struct Rekeyed {
    /// How many values were plain or had another key.
    pub converted: usize,
    pub head: Checkpoint,
}

/// Leaves the database in need of `key` alone, which must be the first of `keys`.
pub async fn rekey(url: &DatabaseUrl, key: &Key, keys: &Keys, progress: Progress) -> Result<Rekeyed, RekeyError> {
    // Before migrating, so that a mistyped URL or key neither makes a database nor changes one.
    let reader = &mut url.snapshot(keys).await?;
    reader.commit().await?;
    reader.progress = progress;
    url.migrate().await?;
    let mut connection = url.patient_connection(keys).await?;
    let db = &mut connection;
    if db.is_sqlite() {
        // SQLite has no queue for its lock, so beside a busy server the usual wait can pass without a turn.
        db.script("PRAGMA busy_timeout = 60000").await?;
    }

    let run = uuid::Uuid::now_v7().to_string();
    db.begin_write().await?;
    in_use::admit(db).await?;
    in_use::retire_others(db, key, &run).await?;
    db.commit().await?;

    // Whatever is written after this snapshot has the new key.
    reader.begin_snapshot().await?;
    let (mut converted, mut tables, mut damaged) = (0, Vec::new(), Vec::new());
    for scan in sealing::tables(reader).await? {
        tables.push(scan.table.name);
        converted += convert(scan, key, reader, db, &mut damaged).await?;
    }
    reader.commit().await?;
    drop_old_pages(db, &tables).await?;
    if !damaged.is_empty() {
        return Err(RekeyError::Damaged(damaged));
    }

    db.begin_write().await?;
    in_use::forget_retired(db, &run).await?;
    let is_alone = in_use::list(db).await? == [key.id.as_str()];
    let (head, _) = events::head(db).await?;
    db.commit().await?;
    // So that an SQLite database is whole in its one file. If this fails, its log holds the rest.
    let _ = erasures::try_scrub(connection).await;
    if is_alone { Ok(Rekeyed { converted, head }) } else { Err(RekeyError::Overtaken) }
}

/// Reads and encrypts outside the write lock. It passes over what does not decrypt, and lists the first few of those.
async fn convert(
    mut scan: Scan,
    key: &Key,
    reader: &mut Connection,
    db: &mut Connection,
    damaged: &mut Vec<String>,
) -> Result<usize> {
    let (table, primary_key) = (scan.table.name, scan.table.columns[0].0);
    let (mut converted, mut batch, mut bytes) = (0, Vec::new(), 0);
    while let Some(row) = scan.next(reader).await? {
        for (at, column) in sealing::columns(scan.table) {
            if row[at] == Cell::Null || key_id(&row[at]) == Some(&key.id) {
                continue;
            }
            let (place, mut value) = (Place { table, column, row: &row[0] }, row[at].clone());
            match db.keys.open(place, &mut value) {
                Err(Error::Corrupt(flaw)) => {
                    damaged.extend((damaged.len() < LISTED_FLAWS).then_some(flaw));
                    continue;
                }
                other => other?,
            }
            db.keys.seal(place, &mut value)?;
            bytes += sealing::bytes_of(&value).len();
            // Since the snapshot, the row may have been erased, or a webhook of that name made anew.
            let update = format!("UPDATE {table} SET {column} = $1 WHERE {primary_key} = $2 AND {column} = $3");
            batch.push(Sql::new(update).bind_all(vec![value, row[0].clone(), row[at].clone()]));
        }
        if batch.len() >= BATCH_VALUES || bytes >= BATCH_BYTES {
            converted += save(db, std::mem::take(&mut batch)).await?;
            bytes = 0;
        }
    }
    Ok(converted + save(db, batch).await?)
}

async fn save(db: &mut Connection, updates: Vec<Sql>) -> Result<usize> {
    let count = updates.len();
    if count > 0 {
        db.begin_write().await?;
        in_use::require_writable(db).await?;
        for update in updates {
            update.execute(db).await?;
        }
        db.commit().await?;
    }
    Ok(count)
}

/// Runs even if nothing was converted, since the run that converted it may have been killed here.
async fn drop_old_pages(db: &mut Connection, tables: &[&str]) -> Result<(), RekeyError> {
    if !db.is_sqlite() {
        // The planner's statistics hold samples of the old values. `FULL` would lock every reader out.
        return Ok(Sql::new(format!("VACUUM (ANALYZE) {}", tables.join(", "))).execute(db).await?);
    }
    // `secure_delete` misses the copies that rows leave behind when they move between pages.
    db.script("VACUUM").await?;
    // A checkpoint keeps writers out while it waits for readers, so it waits in short turns.
    db.script("PRAGMA busy_timeout = 500").await?;
    let started = Instant::now();
    while Sql::new("PRAGMA wal_checkpoint(TRUNCATE)").first(db, Row::flag).await? != Some(false) {
        if started.elapsed() > READERS_PATIENCE {
            return Err(RekeyError::Reader);
        }
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
    Ok(db.script("PRAGMA busy_timeout = 60000").await?)
}
