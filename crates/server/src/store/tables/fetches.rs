//! When each token first fetched each record.

use std::collections::HashMap;

use crate::store::driver::cell::cells;
use crate::store::driver::sql::Sql;
use crate::store::driver::table::Table;
use crate::store::driver::table::Type::{Int, Text};
use crate::store::{Connection, Result};
use manifestry_engine::model::Fetch;

pub(in crate::store) static TABLE: Table = Table {
    name: "fetches",
    columns: &[("record", Int), ("actor", Text), ("at", Text)],
    on_conflict: "ON CONFLICT (record, actor) DO UPDATE SET at = excluded.at WHERE excluded.at < fetches.at",
};

/// Takes each record's `seq` with its fetch. No pair of record and actor may come twice.
pub async fn add(db: &mut Connection, fetches: Vec<(u64, Fetch)>) -> Result<()> {
    TABLE.insert(db, fetches.into_iter().map(|(record, fetch)| cells![record, fetch.actor, fetch.at]).collect()).await
}

/// By actor.
pub async fn list(db: &mut Connection, record: u64, after: Option<&str>, limit: usize) -> Result<Vec<Fetch>> {
    Sql::new("SELECT actor, at FROM fetches WHERE record = $1")
        .bind(record)
        .then_if("AND actor >", after)
        .then("ORDER BY actor LIMIT", limit)
        .all(db, |row| Ok(Fetch { actor: row.text()?, at: row.parse()? }))
        .await
}

/// Who has fetched each of the records, by their `seq`.
pub async fn actors(db: &mut Connection, records: Vec<u64>) -> Result<HashMap<u64, Vec<String>>> {
    let rows = Sql::new("SELECT record, actor FROM fetches WHERE record $among ORDER BY record, actor")
        .wanted(&[("record", Int)], records.into_iter().map(|seq| cells![seq]))
        .all(db, |row| Ok((row.int()?, row.text()?)));
    let mut actors = HashMap::<_, Vec<_>>::new();
    rows.await?.into_iter().for_each(|(record, actor)| actors.entry(record).or_default().push(actor));
    Ok(actors)
}
