//! Content by digest: documents' texts, manifests, records' details.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::Read;

use zstd::Decoder;
use zstd::bulk::Compressor;
use zstd::zstd_safe::{DCtx, ResetDirective};

use crate::store::driver::cell::{Row, cells};
use crate::store::driver::sql::Sql;
use crate::store::driver::table::Table;
use crate::store::driver::table::Type::{Bytes, Text};
use crate::store::{Connection, Error, Journal, Result};
use manifestry_engine::model::Digest;

pub(in crate::store) static TABLE: Table =
    Table { name: "blobs", columns: &[("digest", Text), ("bytes", Bytes)], on_conflict: "ON CONFLICT DO NOTHING" };

const SELECTED: &[&str] = &["digest", "bytes"];

/// Compressed content. Packing and unpacking are left to the caller, who knows which thread can afford them.
#[derive(Clone)]
pub struct Blob {
    pub digest: Digest,
    compressed: Vec<u8>,
}

impl Blob {
    pub fn pack(content: &[u8]) -> Blob {
        thread_local! {
            // Setting one up takes longer than compressing a typical manifest.
            static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::default();
        }
        let compressed = COMPRESSOR.with_borrow_mut(|compressor| compressor.compress(content));
        let mut compressed = compressed.expect("compressing into a buffer of the worst-case size cannot fail");
        compressed.shrink_to_fit();
        Blob { digest: Digest::of(content), compressed }
    }

    /// The content, checked against its digest: a changed byte must never reach a cluster.
    pub fn unpack(&self) -> Result<Vec<u8>> {
        thread_local! {
            static CONTEXT: RefCell<DCtx<'static>> = RefCell::default();
        }
        let content = CONTEXT.with_borrow_mut(|context| {
            // A damaged blob leaves it in the middle of a frame.
            context.reset(ResetDirective::SessionOnly).ok()?;
            // A damaged header may claim any size.
            let size = zstd::zstd_safe::get_frame_content_size(&self.compressed).ok().flatten().unwrap_or(0);
            let mut content = Vec::with_capacity(size.min(1 << 20) as usize);
            Decoder::with_context(&self.compressed[..], context).read_to_end(&mut content).ok()?;
            Some(content).filter(|content| Digest::of(content) == self.digest)
        });
        content.ok_or_else(|| Error::Corrupt(format!("the bytes of {} do not have that digest", self.digest)))
    }

    pub fn stored_size(&self) -> usize {
        self.compressed.len()
    }

    pub fn unpack_text(&self) -> Result<String> {
        String::from_utf8(self.unpack()?).map_err(|_| Error::Corrupt(format!("{} is not text", self.digest)))
    }
}

pub fn add(journal: &mut Journal, blob: Blob) {
    journal.insert(&TABLE, cells![blob.digest, blob.compressed]);
}

pub async fn get(db: &mut Connection, digest: Digest) -> Result<Option<Blob>> {
    Sql::new("SELECT digest, bytes FROM blobs WHERE digest = $1")
        .opening(&TABLE, SELECTED)
        .bind(digest)
        .first(db, read)
        .await
}

pub async fn get_many(db: &mut Connection, digests: Vec<Digest>) -> Result<HashMap<Digest, Blob>> {
    get_small(db, digests, i32::MAX as usize).await
}

/// Leaves out those that are stored in more than `most_bytes`.
pub async fn get_small(
    db: &mut Connection,
    mut digests: Vec<Digest>,
    most_bytes: usize,
) -> Result<HashMap<Digest, Blob>> {
    digests.sort_unstable();
    digests.dedup();
    let blobs = Sql::new("SELECT b.digest, b.bytes FROM $wanted $seek blobs b (b.digest = w.digest)")
        .then("WHERE length(b.bytes) <=", most_bytes)
        .wanted(&[("digest", Text)], digests.into_iter().map(|digest| cells![digest]))
        .opening(&TABLE, SELECTED)
        .all(db, read)
        .await?;
    Ok(blobs.into_iter().map(|blob| (blob.digest, blob)).collect())
}

pub(in crate::store) fn read(row: &mut Row) -> Result<Blob> {
    Ok(Blob { digest: row.parse()?, compressed: row.bytes()? })
}

#[cfg(test)]
mod tests {
    use super::Blob;

    #[test]
    fn a_blob_that_is_cut_short_does_not_spoil_the_next() {
        let content = "kind: ConfigMap\n".repeat(100);
        let (whole, mut cut) = (Blob::pack(content.as_bytes()), Blob::pack(content.as_bytes()));
        cut.compressed.truncate(12);
        assert!(cut.unpack().is_err());
        assert_eq!(whole.unpack_text().unwrap(), content);
    }
}
