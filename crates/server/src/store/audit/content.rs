//! The stored bytes: each has its digest, and there are exactly those that the unerased history names.

use super::{Audit, LISTED};
use crate::store::driver::cell::{Row, cells};
use crate::store::driver::offline::has_table;
use crate::store::driver::scan::Scan;
use crate::store::driver::sql::Sql;
use crate::store::driver::table::Type::Text;
use crate::store::tables::records::policy_lists;
use crate::store::tables::{blobs, chart_files};
use crate::store::{Connection, Result};

const REFERENCES: [(&str, &str); 4] =
    [("revisions", "digest"), ("records", "digest"), ("records", "details"), ("records", "body")];

pub(super) async fn check(db: &mut Connection, audit: &mut Audit) -> Result<()> {
    let mut scan = Scan::of(&blobs::TABLE);
    while let Some(mut row) = scan.next(db).await? {
        let name = Row::new(row[..1].to_vec()).text()?;
        let opened = db.keys.open_row(&blobs::TABLE, &mut row);
        if opened.and_then(|()| blobs::read(&mut Row::new(row))).and_then(|blob| blob.unpack()).is_err() {
            audit.flaw(format!("blobs {name}"), "its bytes do not have this digest");
        }
        audit.blobs += 1;
    }

    let mut unneeded = "SELECT digest FROM blobs".to_owned();
    for (table, column) in REFERENCES {
        let unerased = format!(
            "FROM {table} t WHERE t.{column} IS NOT NULL AND NOT EXISTS (SELECT 1 FROM erasures x WHERE x.erased = t.seq)"
        );
        let missing = format!(
            "SELECT t.{column} || ' of {table} seq ' || t.seq {unerased}
               AND NOT EXISTS (SELECT 1 FROM blobs b WHERE b.digest = t.{column})"
        );
        audit.forbid(db, "blobs", &missing, "it is missing, and no erasure removed it").await?;
        unneeded += &format!(" EXCEPT SELECT t.{column} {unerased}");
    }
    check_chart_files(db, &unneeded, audit).await
}

/// `unnamed` selects the blobs that no row names, which must be exactly the components' files that none names.
async fn check_chart_files(db: &mut Connection, unnamed: &str, audit: &mut Audit) -> Result<()> {
    let files = chart_files::in_use(db).await?;
    let missing =
        Sql::new("SELECT w.digest FROM $wanted WHERE NOT EXISTS (SELECT 1 FROM blobs b WHERE b.digest = w.digest)")
            .wanted(&[("digest", Text)], files.iter().map(|digest| cells![*digest]));
    for digest in missing.all(db, Row::text).await? {
        audit.flaw(format!("blobs {digest}"), "it is a component's file that is missing, and no erasure removed it");
    }
    for name in Sql::new(unnamed).then("LIMIT", files.len() + LISTED + 1).all(db, Row::text).await? {
        if !name.parse().is_ok_and(|digest| files.contains(&digest)) {
            audit.flaw(format!("blobs {name}"), "it was erased, or nothing in the history names it");
        }
    }
    Ok(())
}

pub(super) async fn check_policy_lists(db: &mut Connection, audit: &mut Audit) -> Result<()> {
    if !has_table(db, policy_lists::TABLE.name).await? {
        return Ok(());
    }
    let mut scan = Scan::of(&policy_lists::TABLE);
    while let Some(row) = scan.next(db).await? {
        let name = Row::new(row[..1].to_vec()).text()?;
        if policy_lists::read(&mut Row::new(row)).is_err() {
            audit.flaw(format!("policy_lists {name}"), "its text does not have this digest");
        }
    }
    let (named, stored) =
        ("SELECT policies FROM records WHERE policies IS NOT NULL", "SELECT digest FROM policy_lists");
    audit
        .forbid(db, "policy_lists", &format!("{named} EXCEPT {stored}"), "it is missing, and a record names it")
        .await?;
    audit.forbid(db, "policy_lists", &format!("{stored} EXCEPT {named}"), "no record names it").await
}
