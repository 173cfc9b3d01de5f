//! For each revision, which revision wrote each of its parts. A row follows from the texts that are not erased, and
//! one that is missing is made again.

use super::spans::WATERMARKS;
use crate::store::driver::cell::{self, Row, cells};
use crate::store::driver::offline::has_table;
use crate::store::driver::sql::Sql;
use crate::store::driver::table::Type::{Int, Text};
use crate::store::driver::table::{Table, insert_all};
use crate::store::tables::events::EVENT;
use crate::store::tables::revisions::{self, FIELDS};
use crate::store::{Connection, Result};
use manifestry_engine::model::{Provides, Revision};

static TABLE: Table =
    Table { name: "credits", columns: &[("seq", Int), ("credits", Text)], on_conflict: "ON CONFLICT DO NOTHING" };

const OWN: &str = "r.kind = $1 AND r.namespace = $2 AND r.name = $3";
const ERASURE: &str = "(SELECT x.seq FROM erasures x WHERE x.erased = r.seq)";

/// The revision that another is compared with.
pub struct Parent {
    pub revision: Option<Revision>,
    /// Whether an erased revision lies between the two.
    pub skips_erased: bool,
}

pub async fn get(db: &mut Connection, seq: u64) -> Result<Option<String>> {
    Sql::new("SELECT credits FROM credits WHERE seq = $1").bind(seq).first(db, Row::text).await
}

/// The rows after `seq`, in a database that may not have been migrated yet.
pub async fn after(db: &mut Connection, seq: u64, limit: usize) -> Result<Vec<(u64, String)>> {
    if !has_table(db, TABLE.name).await? {
        return Ok(Vec::new());
    }
    let sql = Sql::new("SELECT seq, credits FROM credits WHERE seq > $1").bind(seq).then("ORDER BY seq LIMIT", limit);
    sql.all(db, |row| Ok((row.int()?, row.text()?))).await
}

/// The last intact revision before `child` since the document was last deleted. A version follows the highest that
/// is not above it, so that a fix to an old version is not compared with a newer one.
pub async fn parent(db: &mut Connection, child: &Revision) -> Result<Parent> {
    let own = |text: String| Sql::new(text).bind_all(cell::key(&child.key));
    let deleted = own(format!("SELECT r.seq FROM deletions r WHERE {OWN} AND r.seq < $4 ORDER BY r.seq DESC LIMIT 1"));
    let deleted = deleted.bind(child.seq).first(db, Row::int::<u64>).await?.unwrap_or(0);
    let earlier = format!("WHERE {OWN} AND r.revision < $4 AND r.seq + 0 > $5");
    let among_earlier = |text: String| own(text).bind(child.revision).bind(deleted);

    let mut number = None;
    if let Some(version) = child.provides().parsed_version() {
        let newest = among_earlier(format!(
            "SELECT r.defines, max(r.revision) FROM revisions r {earlier} AND {ERASURE} IS NULL GROUP BY r.defines"
        ));
        let read = |row: &mut Row| Ok((Provides::of(&row.optional(Row::text)?).parsed_version(), row.int::<u32>()?));
        let lower =
            newest.all(db, read).await?.into_iter().filter(|(it, _)| it.as_ref().is_some_and(|it| *it <= version));
        number = lower.max().map(|(_, number)| number);
    }
    let revision = among_earlier(format!("SELECT {FIELDS} FROM revisions r {EVENT} {earlier} AND {ERASURE} IS NULL"))
        .then_if("AND r.revision =", number)
        .text(" ORDER BY r.revision DESC LIMIT 1")
        .first(db, revisions::read)
        .await?;

    let number = revision.as_ref().map_or(0, |parent| parent.revision);
    let erased = among_earlier(format!(
        "SELECT r.seq FROM revisions r {earlier} AND r.revision > $6 AND {ERASURE} IS NOT NULL LIMIT 1"
    ));
    let skips_erased = number + 1 < child.revision && erased.bind(number).first(db, |_| Ok(())).await?.is_some();
    Ok(Parent { revision, skips_erased })
}

/// The event up to which the server has made the rows by itself.
pub async fn watermark(db: &mut Connection) -> Result<u64> {
    Ok(Sql::new("SELECT seq FROM watermarks WHERE name = 'credits'").first(db, Row::int).await?.unwrap_or(0))
}

pub async fn add(db: &mut Connection, rows: Vec<(u64, String)>, watermark: Option<u64>) -> Result<()> {
    let rows = rows.into_iter().map(|(seq, credits)| cells![seq, credits]).collect();
    let watermark = Vec::from_iter(watermark.map(|seq| cells![TABLE.name, seq]));
    insert_all(db, vec![(&TABLE, rows), (&WATERMARKS, watermark)]).await
}

/// Drops the rows that may follow from an erased text. They would tell which of its values later revisions still have.
pub async fn forget(db: &mut Connection, erased: &Revision) -> Result<()> {
    Sql::new(format!(
        "DELETE FROM credits WHERE seq IN (SELECT r.seq FROM revisions r WHERE {OWN} AND r.revision >= $4)"
    ))
    .bind_all(cell::key(&erased.key))
    .bind(erased.revision)
    .execute(db)
    .await
}
