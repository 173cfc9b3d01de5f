//! The blobs that are files of charts and kustomizations. No table lists them: each revision's text does, under the chain.

use std::collections::HashSet;

use super::blobs::{self, Blob};
use crate::store::driver::cell::Row;
use crate::store::driver::sql::Sql;
use crate::store::{Connection, Error, Result};
use manifestry_engine::model::{Digest, FileList};

const LISTS_AT_ONCE: usize = 64;

/// Those of every revision that has not been erased. It reads each list, so only erasures and audits ask.
pub async fn in_use(db: &mut Connection) -> Result<HashSet<Digest>> {
    let lists = Sql::new(
        "SELECT DISTINCT r.digest FROM revisions r WHERE r.kind = 'Component'
           AND (substr(r.defines, 1, 6) = 'chart@' OR r.defines = 'kustomization@')
           AND NOT EXISTS (SELECT 1 FROM erasures x WHERE x.erased = r.seq)",
    );
    let mut files = HashSet::new();
    for some in lists.all(db, Row::parse::<Digest>).await?.chunks(LISTS_AT_ONCE) {
        for list in blobs::get_many(db, some.to_vec()).await?.values() {
            files.extend(listed_in(list)?);
        }
    }
    Ok(files)
}

pub fn listed_in(list: &Blob) -> Result<impl Iterator<Item = Digest> + use<>> {
    Ok(list.unpack_file_list()?.files.into_values())
}

impl Blob {
    pub fn unpack_file_list(&self) -> Result<FileList> {
        FileList::parse(&self.unpack()?).ok_or_else(|| Error::Corrupt(format!("{} is no list of files", self.digest)))
    }
}
