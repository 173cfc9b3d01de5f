//! The record of one render, and the hold that can keep an application on one.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::model::{
    Attribution, Conversion, Diagnostic, Digest, DocumentKey, Kind, Labels, Name, ObjectId, Provides, Revision, Time,
};

/// Who rendered what, when, and from which revisions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub id: Uuid,
    /// The event that stored it.
    pub seq: u64,
    /// The application, or for a direct render the component.
    #[serde(flatten)]
    pub key: DocumentKey,
    pub number: u32,
    pub created_at: Time,
    #[serde(flatten)]
    pub attribution: Attribution,
    pub inputs: Vec<RecordInput>,
    /// The digest of the manifests, which would let a reader test a guess at them.
    #[serde(skip)]
    pub digest: Digest,
    /// The digest of the manifests as YAML. Null if they hold a secret and you lack `pull`, or are erased and you lack
    /// `admin`.
    #[serde(rename = "digest")]
    #[schema(required)]
    pub shown_digest: Option<Digest>,
    /// Whether the manifests differ from those of the record before.
    pub changed: bool,
    /// Whether it has `faults`, so that no route delivers it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub history_only: bool,
    /// With `historyOnly`: the number of the record that the routes deliver in its place, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delivered: Option<u32>,
    /// The labels of the document that was rendered.
    #[schema(value_type = std::collections::BTreeMap<String, String>)]
    pub labels: Labels,
    /// The versions of Manifestry and of its Kubernetes schemas.
    pub engine: String,
    /// Whether its bytes went with an erased revision.
    pub erased: bool,
    /// Where its [`Details`] are stored.
    #[serde(skip)]
    pub details: Digest,
}

impl Record {
    /// What its writer said, and when, for withholding it from a reader.
    pub fn claims(&mut self) -> (&mut Attribution, Time) {
        (&mut self.attribution, self.created_at)
    }

    /// The number of the record that is delivered while this one is current.
    pub fn deliverable(&self) -> Option<u32> {
        if self.history_only { self.delivered } else { Some(self.number) }
    }

    /// The request body of a direct render.
    pub fn body(&self) -> Option<Digest> {
        self.inputs.iter().find(|input| input.kind == RecordInput::BODY)?.digest
    }

    /// The inputs that it was rendered from, and then the policies that judged it, with their bindings and parameters.
    pub fn sources_and_judges(&self) -> (&[RecordInput], &[RecordInput]) {
        self.inputs
            .split_at(self.inputs.iter().position(|it| it.kind == Kind::Policy.as_str()).unwrap_or(self.inputs.len()))
    }

    pub fn is_made_from(&self, revision: &Revision) -> bool {
        self.inputs.iter().any(|input| input.names(&revision.key) && input.revision == Some(revision.revision))
    }
}

/// Something that a render read. One that was looked for and absent has no revision and no digest.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
pub struct RecordInput {
    /// A document's kind, or `RequestBody` for the body of a direct render.
    pub kind: String,
    pub namespace: Option<Name>,
    /// An absent CustomResourceDefinition is named by what it would define: `Kind.group`.
    pub name: String,
    pub revision: Option<u32>,
    /// Also null where the revision's own is, and for a request body unless you have `write`.
    pub digest: Option<Digest>,
    /// Whether the application asked for this very revision.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub pinned: bool,
    #[serde(flatten, with = "crate::model::documents::provides")]
    #[schema(inline, value_type = Provides<String>)]
    pub defines: Option<String>,
}

impl RecordInput {
    pub const BODY: &str = "RequestBody";

    pub fn absent(key: &DocumentKey) -> RecordInput {
        RecordInput::new(key.kind.as_str(), key.namespace.clone(), key.name.to_string())
    }

    pub fn absent_crd(defines: &str) -> RecordInput {
        RecordInput { defines: Some(defines.into()), ..RecordInput::new(Kind::Crd.as_str(), None, defines.into()) }
    }

    pub fn present(revision: &Revision, pinned: bool) -> RecordInput {
        let (digest, defines) = (Some(revision.digest), revision.defines.clone());
        RecordInput { revision: Some(revision.revision), digest, pinned, defines, ..RecordInput::absent(&revision.key) }
    }

    pub fn body(component: &DocumentKey, digest: Digest) -> RecordInput {
        RecordInput { kind: Self::BODY.into(), digest: Some(digest), ..RecordInput::absent(component) }
    }

    fn new(kind: &str, namespace: Option<Name>, name: String) -> RecordInput {
        RecordInput { kind: kind.into(), namespace, name, revision: None, digest: None, pinned: false, defines: None }
    }

    pub fn provides(&self) -> Provides<&str> {
        Provides::of(&self.defines)
    }

    pub fn names(&self, key: &DocumentKey) -> bool {
        self.kind == key.kind.as_str() && self.namespace == key.namespace && self.name == key.name.as_str()
    }

    /// The document that this is, present or not. Nothing for a request's body.
    pub fn key(&self) -> Option<DocumentKey> {
        let (kind, name) = (self.kind.parse().ok()?, Name::parse(&self.name).ok()?);
        Some(DocumentKey { kind, namespace: self.namespace.clone(), name })
    }

    /// The stored revision that this is, if it is one.
    pub fn stored(&self) -> Option<(DocumentKey, u32)> {
        self.key().zip(self.revision)
    }
}

/// What a render found. It quotes values, so it is erased with the manifests.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Details {
    pub objects: Vec<ObjectId>,
    pub conversions: Vec<Conversion>,
    pub warnings: Vec<Diagnostic>,
    /// The hazards that its write accepted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accepted: Vec<Diagnostic>,
    /// Why it is history only: the errors and hazards that its write recorded, a stand-in, or a random value.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<Diagnostic>,
}

/// The value of an immutable field from before an accepted change. A cluster that refused the change still has it, so a
/// return to it is no hazard. Each record passes these on to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Superseded {
    pub object: Digest,
    pub field: Digest,
    pub value: Digest,
}

/// A field whose value a chart generated.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct GeneratedField {
    /// `Kind/name`, before any patch.
    pub object: String,
    pub path: String,
    /// Such as `randAlphaNum` or `genCA`.
    pub function: String,
    pub created_at: Time,
    /// If the field holds a certificate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<Time>,
}

/// Why an application does not follow its documents.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Hold {
    pub reason: HoldReason,
    /// The record whose inputs it is held on.
    pub record: u32,
    /// Whether its sensitive sets are held too.
    pub secrets: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum HoldReason {
    Rollback,
    Force,
}

/// The first time that a token fetched a record's manifests.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Fetch {
    /// The token's name.
    pub actor: String,
    pub at: Time,
}
