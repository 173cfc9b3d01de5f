//! An application's generated values as they are stored: a document that only the server writes.

use serde::{Deserialize, Serialize};

use super::pass::{Call, Signature};
use crate::chart::Reach;
use crate::model::{Digest, Time};

/// The document's `spec`. Its fields are a storage format.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    /// The digest of the sensitive inputs that its times were taken for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) secrets: Option<Digest>,
    /// Those in use come first, in the order of their calls.
    pub(super) values: Vec<Entry>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Entry {
    pub function: String,
    pub arguments: Digest,
    pub result: String,
    pub created_at: Time,
    pub is_time: bool,
    pub is_used: bool,
    pub is_open: bool,
    pub label: Digest,
    pub owner: Digest,
    /// The identities of the fields that it reaches, and of those that it did before. Both are sorted.
    pub fields: Vec<String>,
    pub former: Vec<String>,
    /// One of its fields as a message may name it: the object and the path.
    pub shown: Option<(String, String)>,
}

impl Entry {
    pub fn new(call: &Call, now: Time) -> Self {
        let ((function, arguments), (is_used, is_open, fields, former, shown)) =
            (call.id.0.clone(), Default::default());
        let (result, is_time, label, owner) = (call.result.clone(), !call.generation.is_secret, call.label, call.owner);
        Self {
            function,
            arguments,
            result,
            created_at: now,
            is_time,
            is_used,
            is_open,
            label,
            owner,
            fields,
            former,
            shown,
        }
    }

    pub fn signature(&self) -> Signature {
        (self.function.clone(), self.arguments)
    }

    pub fn has_been_output(&self) -> bool {
        !self.fields.is_empty() || !self.former.is_empty()
    }

    pub fn used_by(self, call: &Call, reaches: &[Reach]) -> Self {
        let (mut entry, fields) = (self.retired(), call.fields(reaches));
        entry.former.retain(|field| fields.binary_search(field).is_err());
        let shown = call.reaches.iter().map(|reach| &reaches[*reach]).min_by_key(|reach| !reach.is_in_secret);
        let shown = shown.map(|reach| (reach.object.clone(), reach.path.to_string()));
        Self {
            is_used: true,
            is_open: call.given.is_open,
            label: call.label,
            owner: call.owner,
            fields,
            shown,
            ..entry
        }
    }

    pub fn retired(mut self) -> Self {
        self.former.append(&mut self.fields);
        self.former.sort();
        Self { is_used: false, ..self }
    }
}

impl State {
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn to_text(&self, key: &crate::model::DocumentKey) -> String {
        let metadata = serde_json::json!({"name": key.name, "namespace": key.namespace});
        let document =
            serde_json::json!({"apiVersion": "manifestry/v1", "kind": key.kind, "metadata": metadata, "spec": self});
        format!("{document:#}\n")
    }

    pub fn parse(text: &str) -> Option<Self> {
        #[derive(Deserialize)]
        struct Document {
            spec: State,
        }
        serde_json::from_str(text).ok().map(|Document { spec }| spec)
    }
}

/// Without its secrets.
impl std::fmt::Debug for State {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} generated values", self.values.len())
    }
}
