//! What is known of a stored text, apart from the text.

use serde::Serialize;
use utoipa::ToSchema;

use crate::model::{Attribution, Digest, DocumentKey, Labels, Provides, Time};

/// One numbered, immutable text of a document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Revision {
    /// The event that stored it.
    pub seq: u64,
    #[serde(flatten)]
    pub key: DocumentKey,
    pub revision: u32,
    /// The digest of the text, which would let a reader test a guess at it.
    #[serde(skip)]
    pub digest: Digest,
    /// The digest of the text. Null if that holds a secret which you may not see, or is erased and you lack `admin`.
    #[serde(rename = "digest")]
    #[schema(required)]
    pub shown_digest: Option<Digest>,
    #[schema(value_type = BTreeMap<String, String>)]
    pub labels: Labels,
    pub sensitive: bool,
    #[serde(flatten, serialize_with = "crate::model::documents::provides::serialize")]
    #[schema(inline, value_type = Provides<String>)]
    pub defines: Option<String>,
    pub created_at: Time,
    #[serde(flatten)]
    pub attribution: Attribution,
    /// Whether an administrator has erased the text.
    pub erased: bool,
}

impl Revision {
    const UNSTORED: u64 = 1 << 63;

    /// What its writer said, and when, for withholding it from a reader.
    pub fn claims(&mut self) -> (&mut Attribution, Time) {
        (&mut self.attribution, self.created_at)
    }

    /// Its `seq`, time and attribution come with its event. Until then it ranks after all that are stored.
    pub fn unstored(key: &DocumentKey, revision: u32, digest: Digest) -> Self {
        let attribution = Attribution { actor: String::new(), claims: crate::model::Claims::default() };
        let (labels, sensitive, defines, erased) = Default::default();
        let (seq, key, created_at) = (Self::UNSTORED, key.clone(), Time::EPOCH);
        Self {
            seq,
            key,
            revision,
            digest,
            shown_digest: None,
            labels,
            sensitive,
            defines,
            created_at,
            attribution,
            erased,
        }
    }

    pub fn is_unstored(&self) -> bool {
        self.seq >= Self::UNSTORED
    }

    pub fn provides(&self) -> Provides<&str> {
        Provides::of(&self.defines)
    }
}
