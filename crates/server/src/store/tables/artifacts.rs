//! Each record's OCI artifact, as it was first served.

use crate::store::driver::cell::{self, Row, cells};
use crate::store::driver::sql::Sql;
use crate::store::driver::table::Table;
use crate::store::driver::table::Type::{Bytes, Int, Text};
use crate::store::{Connection, Error, Result};
use manifestry_engine::model::{Digest, DocumentKey};

pub(in crate::store) static TABLE: Table = Table {
    name: "artifacts",
    columns: &[
        ("record", Int),
        ("namespace", Text),
        ("name", Text),
        ("manifest_digest", Text),
        ("layer_digest", Text),
        ("manifest", Bytes),
        ("layer", Bytes),
    ],
    on_conflict: "ON CONFLICT DO NOTHING",
};

const MANIFEST: &[&str] = &["record", "manifest_digest", "manifest"];
const LAYER: &[&str] = &["record", "layer_digest", "layer"];

/// An artifact's manifest or its layer.
pub struct Part {
    digest: Digest,
    bytes: Vec<u8>,
}

impl Part {
    pub fn new(bytes: Vec<u8>) -> Part {
        Part { digest: Digest::of(&bytes), bytes }
    }

    pub fn digest(&self) -> Digest {
        self.digest
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// The bytes, checked against their digest.
    pub fn into_bytes(self) -> Result<Vec<u8>> {
        let changed = Error::Corrupt(format!("the bytes of {} do not have that digest", self.digest));
        if Digest::of(&self.bytes) == self.digest { Ok(self.bytes) } else { Err(changed) }
    }
}

pub struct Artifact {
    pub manifest: Part,
    pub layer: Part,
}

/// Gives the manifest that is kept: another server's if that was first, and none if the record has been erased.
pub async fn keep(db: &mut Connection, key: &DocumentKey, record: u64, artifact: Artifact) -> Result<Option<Part>> {
    let erasure = Sql::new("SELECT seq FROM erasures WHERE erased = $1").bind(record);
    if erasure.first(db, Row::int::<u64>).await?.is_some() {
        return Ok(None);
    }
    let Artifact { manifest, layer } = artifact;
    let mut row = cells![record, cell::namespace(key), &key.name];
    row.extend(cells![manifest.digest, layer.digest, manifest.bytes, layer.bytes]);
    TABLE.insert(db, vec![row]).await?;
    manifest_of(db, record).await
}

pub async fn manifest_of(db: &mut Connection, record: u64) -> Result<Option<Part>> {
    Ok(select(MANIFEST).then("WHERE record =", record).first(db, read).await?.map(|(_, part)| part))
}

/// With its record's `seq`.
pub async fn manifest(db: &mut Connection, key: &DocumentKey, digest: Digest) -> Result<Option<(u64, Part)>> {
    of_one(MANIFEST, key).then("AND manifest_digest =", digest).first(db, read).await
}

pub async fn layer(db: &mut Connection, key: &DocumentKey, digest: Digest) -> Result<Option<Part>> {
    let sql = of_one(LAYER, key).then("AND layer_digest =", digest).text(" LIMIT 1");
    Ok(sql.first(db, read).await?.map(|(_, part)| part))
}

/// The digests of an application's last manifests, the newest first.
pub async fn newest(db: &mut Connection, key: &DocumentKey, limit: usize) -> Result<Vec<Digest>> {
    Sql::new("SELECT manifest_digest FROM artifacts")
        .then("WHERE namespace =", cell::namespace(key))
        .then("AND name =", &key.name)
        // The sum keeps the database from walking every application's artifacts in that order.
        .then("ORDER BY record + 0 DESC LIMIT", limit)
        .all(db, Row::parse)
        .await
}

fn select(columns: &'static [&'static str]) -> Sql {
    Sql::new(format!("SELECT {} FROM artifacts", columns.join(", "))).opening(&TABLE, columns)
}

fn of_one(columns: &'static [&'static str], key: &DocumentKey) -> Sql {
    select(columns).then("WHERE namespace =", cell::namespace(key)).then("AND name =", &key.name)
}

/// The numbers of the records that have an artifact or can be given one.
pub async fn available(db: &mut Connection, key: &DocumentKey) -> Result<Vec<u32>> {
    Sql::new(
        "SELECT r.number FROM records r WHERE r.kind = $1 AND r.namespace = $2 AND r.name = $3
           AND r.delivered IS NULL AND (SELECT x.seq FROM erasures x WHERE x.erased = r.seq) IS NULL",
    )
    .bind_all(cell::key(key))
    .all(db, Row::int)
    .await
}

fn read(row: &mut Row) -> Result<(u64, Part)> {
    Ok((row.int()?, Part { digest: row.parse()?, bytes: row.bytes()? }))
}
