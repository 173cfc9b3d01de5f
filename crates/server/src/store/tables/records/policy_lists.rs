//! The policies, bindings and parameters that records were checked against. Many records share a list, and the chain
//! covers it through its digest in each of them.

use crate::store::driver::cell::{self, Row, cells};
use crate::store::driver::table::Table;
use crate::store::driver::table::Type::Text;
use crate::store::{Error, Journal, Result};
use manifestry_engine::model::{Digest, RecordInput};

pub(in crate::store) static TABLE: Table = Table {
    name: "policy_lists",
    columns: &[("digest", Text), ("inputs", Text)],
    on_conflict: "ON CONFLICT DO NOTHING",
};

/// Gives the digest by which a record names the list, unless that is empty.
pub(super) fn add(journal: &mut Journal, inputs: &[RecordInput]) -> Option<Digest> {
    let text = (!inputs.is_empty()).then(|| cell::json_text(&inputs))?;
    let digest = Digest::of(&text);
    if journal.policy_lists.insert(digest) {
        journal.insert(&TABLE, cells![digest, text]);
    }
    Some(digest)
}

/// Reads a digest and its list, which must have that digest.
pub(in crate::store) fn read(row: &mut Row) -> Result<Vec<RecordInput>> {
    let (digest, text) = (row.optional(Row::parse::<Digest>)?, row.optional(Row::text)?);
    let Some(digest) = digest else { return Ok(Vec::new()) };
    let list = text.filter(|text| Digest::of(text) == digest).and_then(|text| serde_json::from_str(&text).ok());
    list.ok_or_else(|| Error::Corrupt(format!("the list of policies {digest} is missing or changed")))
}
