//! Makes the database itself refuse plain content. That stops a server which was running without a key when another
//! process brought one, even of a version that knows nothing of keys, and any statement that goes round `insert_all`.
//!
//! They come with the first key and not with a migration, so that a plain database does not pay for them.

use super::envelope::MARK;
use crate::store::driver::sql::Sql;
use crate::store::{Connection, Result};

const REFUSAL: &str = "it is encrypted now, and takes no plain content; restart this server with --key-file";

/// Adds those that are missing, as after a migration that made a table.
pub(super) async fn install(db: &mut Connection) -> Result<()> {
    let length = MARK.len();
    for table in super::tables(db).await?.into_iter().map(|scan| scan.table) {
        for (_, column) in super::columns(table) {
            let name = format!("{}_{column}_is_sealed", table.name);
            let trigger = format!("{name} BEFORE INSERT ON {} FOR EACH ROW", table.name);
            let start = format!("substr(NEW.{column}, 1, {length})");
            let statement = if db.is_sqlite() {
                format!(
                    "CREATE TRIGGER IF NOT EXISTS {trigger} WHEN hex({start}) <> '{}' AND NEW.{column} IS NOT NULL
                     BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END",
                    hex::encode_upper(MARK)
                )
            } else if exists_in_postgres(db, table.name, &name).await? {
                continue;
            } else {
                let refuse = format!("EXECUTE FUNCTION refuse_plain_content('{REFUSAL}')");
                format!("CREATE TRIGGER {trigger} WHEN ({start} <> '{MARK}') {refuse}")
            };
            Sql::new(statement).execute(db).await?;
        }
    }
    Ok(())
}

async fn exists_in_postgres(db: &mut Connection, table: &str, trigger: &str) -> Result<bool> {
    let sql = Sql::new("SELECT oid::bigint FROM pg_trigger WHERE tgrelid = to_regclass($1) AND tgname = $2::name");
    Ok(sql.bind(table).bind(trigger).first(db, |_| Ok(())).await?.is_some())
}
