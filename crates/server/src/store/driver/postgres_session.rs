//! What a session with Postgres needs: its settings, an encoding for any text, and a way off a standby.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use sqlx::pool::PoolOptions;
use sqlx::{Executor, PgConnection, Postgres};

const SETTINGS: &str = "
    -- Every query here walks indexes, in the order that its text gives. Left to choose, Postgres keeps a plan that
    -- scans a table which was once small, or spends longer on planning than on the query.
    SET enable_seqscan = off; SET enable_bitmapscan = off; SET enable_sort = off;
    SET plan_cache_mode = force_generic_plan; SET jit = off;
    -- Less than a statement's deadline, so that a held lock is not taken for a lost database.
    SET lock_timeout = '25s';
    -- A server that freezes or is cut off in mid-write must not keep the lock from the others for ever.
    SET idle_in_transaction_session_timeout = '120s';
    -- A success means durable, whatever the database's default is.
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";

/// How long a session is used that may be with a standby.
pub(in crate::store) const STANDBY_TIME: Duration = Duration::from_secs(1);

/// After a failover the host's name can lead to the old primary for a while. Its sessions would answer reads with
/// old data for as long as they lived, so once one is found to be read-only, all of that time are soon replaced.
pub(super) fn configure(pool: PoolOptions<Postgres>) -> PoolOptions<Postgres> {
    let noted = Arc::new(Mutex::new(None));
    let read_only_at = noted.clone();
    pool.after_connect(move |connection, _| {
        let noted = noted.clone();
        Box::pin(async move {
            connection.execute(SETTINGS).await?;
            if sqlx::query_scalar("SELECT current_setting('transaction_read_only')::bool").fetch_one(connection).await?
            {
                *noted.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
            }
            Ok(())
        })
    })
    .before_acquire(move |_, session| {
        let read_only_at = *read_only_at.lock().unwrap_or_else(PoisonError::into_inner);
        let is_suspect = read_only_at.is_some_and(|at| at.elapsed() < session.age + STANDBY_TIME);
        Box::pin(std::future::ready(Ok(!is_suspect || session.age < STANDBY_TIME)))
    })
}

/// Says why the database must not be given tables. One that has them already goes on as well as it can.
pub(super) async fn unfit_encoding(connection: &mut PgConnection) -> sqlx::Result<Option<String>> {
    let query = sqlx::query_as("SELECT current_setting('server_encoding'), to_regclass('events') IS NULL");
    let (encoding, is_new): (String, bool) = query.fetch_one(connection).await?;
    // `SQL_ASCII` keeps whatever bytes it is sent.
    if matches!(encoding.as_str(), "UTF8" | "SQL_ASCII") {
        return Ok(None);
    }
    if !is_new {
        tracing::warn!(encoding, "the database cannot hold every text; `manifestry copy` moves it to one in UTF8");
    }
    Ok(is_new.then(|| format!("its encoding {encoding} cannot hold every text; create it with ENCODING 'UTF8'")))
}
