//! The write that a field's value, or a change of it, goes back to.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::model::{Attribution, Claims, Time};

/// A write in short, as it is repeated for many fields. Its `message` is only the first line, and long claims are cut.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Byline {
    pub at: Time,
    #[serde(flatten)]
    pub attribution: Attribution,
}

/// The write that gave a field its value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct SetBy {
    /// `Kind/namespace/name`
    pub document: String,
    /// The revision of it that the write stored.
    pub revision: u32,
    /// The file in which the write sent the document, or in a chart the file within it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Where the value stood at that write: in `file`, or else in the revision.
    pub line: u32,
    #[serde(flatten)]
    pub by: Byline,
    /// An erased revision before this one may have set it first.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub uncertain: bool,
}

/// Of the records that a diff spans, the last that changed something.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct ChangedBy {
    pub record: u32,
    #[serde(flatten)]
    pub by: Byline,
}

/// Where a document stood among the files that its write sent.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Placement {
    pub file: String,
    pub lines_before: u32,
}

impl Byline {
    pub fn new(Attribution { actor, claims }: &Attribution, at: Time) -> Byline {
        const LONGEST: usize = 300;
        let short = |claim: &Option<String>| {
            let line = claim.as_deref()?.trim().lines().next()?;
            let (start, rest) = line.split_at(line.floor_char_boundary(LONGEST));
            Some(format!("{start}{}", if rest.is_empty() { "" } else { "…" }))
        };
        let [message, author, source] = [&claims.message, &claims.author, &claims.source].map(short);
        let claims = Claims { message, author, source, withheld: claims.withheld };
        Byline { at, attribution: Attribution { actor: actor.clone(), claims } }
    }
}
