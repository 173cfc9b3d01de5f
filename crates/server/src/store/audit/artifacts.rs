//! The OCI artifacts. Another version may have packed them, so they are unpacked rather than made again.

use std::io::Read;

use flate2::read::MultiGzDecoder;
use serde_json::Value;

use super::Audit;
use crate::store::driver::cell::{self, Row};
use crate::store::driver::scan::Scan;
use crate::store::tables::{artifacts, records};
use crate::store::{Connection, Result};
use manifestry_engine::model::{Digest, Kind, Record};
use manifestry_value::limits::MAX_OUTPUT_BYTES;

pub(super) async fn check(db: &mut Connection, audit: &mut Audit) -> Result<()> {
    let mut scan = Scan::of(&artifacts::TABLE);
    while let Some(mut row) = scan.next(db).await? {
        let opened = db.keys.open_row(&artifacts::TABLE, &mut row);
        let mut row = Row::new(row);
        let seq: u64 = row.int()?;
        let record = records::after(db, seq.saturating_sub(1), 1).await?.pop().filter(|record| record.seq == seq);
        let objection = if opened.is_ok() { objection(record, row)? } else { Some("its bytes cannot be read") };
        if let Some(what) = objection {
            audit.flaw(format!("artifacts of records seq {seq}"), what);
        }
    }
    Ok(())
}

fn objection(record: Option<Record>, mut row: Row) -> Result<Option<&'static str>> {
    let Some(record) = record.filter(|record| !record.erased && record.key.kind == Kind::Application) else {
        return Ok(Some("no application has that record, or it was erased"));
    };
    if record.history_only {
        return Ok(Some("its record is history only"));
    }
    let (repository, digests) = ([row.text()?, row.text()?], [row.text()?, row.text()?]);
    let (manifest, layer) = (row.bytes()?, row.bytes()?);
    Ok(if repository != [cell::namespace(&record.key), record.key.name.as_str()] {
        Some("it is filed under another application")
    } else if digests != [&manifest, &layer].map(|bytes| Digest::of(bytes).to_string()) {
        Some("its bytes do not have its digests")
    } else if !describes(&manifest, &digests[1], &record) {
        Some("its manifest is not that of its layer and its record")
    } else if digest_of_only_file(&layer) != Some(record.digest) {
        Some("its layer holds something other than the record's manifests")
    } else {
        None
    })
}

fn describes(manifest: &[u8], layer: &str, record: &Record) -> bool {
    let manifest: Value = serde_json::from_slice(manifest).unwrap_or_default();
    let revision = format!("{}.0.0@{}", record.number, record.digest);
    manifest["layers"].as_array().is_some_and(|layers| matches!(&layers[..], [only] if only["digest"] == layer))
        && manifest["annotations"]["org.opencontainers.image.revision"] == revision
}

fn digest_of_only_file(layer: &[u8]) -> Option<Digest> {
    let mut archive = tar::Archive::new(MultiGzDecoder::new(layer).take(2 * MAX_OUTPUT_BYTES as u64));
    archive.set_ignore_zeros(true);
    let mut entries = archive.entries().ok()?;
    let mut file = entries.next()?.ok().filter(|file| *file.path_bytes() == *b"manifests.yaml")?;
    let mut content = Vec::new();
    file.read_to_end(&mut content).ok()?;
    entries.next().is_none().then(|| Digest::of(content))
}
