//! An application's generated values as they are stored: a document that the server writes, and a user may save.

use serde::{Deserialize, Serialize};

use super::pass::{Call, Signature};
use crate::chart::Reach;
use crate::model::{Digest, Instance, Patch, Time};
use manifestry_value::{Path, Step};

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
    /// Of the names of its loops' items, such as its user's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub item: Option<Digest>,
    /// Version 0.2 noted none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub instance: Option<Holder>,
    /// If it restarts pods: the digest of the instance's other fields, for which it was made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub made_for: Option<Digest>,
    /// A certificate that came from a live release without its key, so that the key in `result` is not its own.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lacks_key: bool,
    /// It was made in this render.
    #[serde(skip)]
    pub is_fresh: bool,
    /// The identities of the fields that it reaches, and of those that it did before. Both are sorted.
    pub fields: Vec<String>,
    pub former: Vec<String>,
    /// One of its fields as a message may name it: the object and the path.
    pub shown: Option<(String, String)>,
}

/// The instance whose chart made a value.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Holder {
    pub name: String,
    /// Its patches rename or move objects, so that the same fields of another instance are of other objects.
    pub moves_objects: bool,
}

impl Holder {
    pub fn of(instance: &Instance) -> Self {
        let moves = |patch: &Patch| {
            let is_along = |name: &str| {
                let own = [Step::Key("metadata".into()), Step::Key(name.into())];
                own.starts_with(&patch.path.steps)
                    && Path { steps: own[patch.path.steps.len()..].to_vec() }.read(&patch.value).is_some()
            };
            is_along("name") || is_along("namespace")
        };
        Self { name: instance.name().to_owned(), moves_objects: instance.patches.iter().any(moves) }
    }

    pub fn may_take(&self, entry: &Entry) -> bool {
        entry.instance.as_ref().is_none_or(|its| its.name == self.name || !(its.moves_objects || self.moves_objects))
    }
}

impl Entry {
    pub fn new(call: &Call, now: Time) -> Self {
        Self {
            function: call.id.0.0.clone(),
            arguments: call.id.0.1,
            result: call.result.clone(),
            created_at: now,
            is_time: !call.generation.is_secret,
            is_used: false,
            is_open: false,
            label: call.label,
            owner: call.owner,
            item: None,
            instance: None,
            made_for: None,
            lacks_key: false,
            is_fresh: false,
            fields: Vec::new(),
            former: Vec::new(),
            shown: None,
        }
    }

    pub fn has_been_in_secret(&self) -> bool {
        self.fields.iter().chain(&self.former).any(|field| field.starts_with("Secret/") && field.contains(" data"))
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
            item: call.item,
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
