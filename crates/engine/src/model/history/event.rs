//! The entries of the audit log.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use manifestry_value::Code;

use crate::model::{Digest, DocumentKey, Name, Time};

/// One link of the hash chain.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Event {
    pub seq: u64,
    /// How `entry` and `hash` are computed: 2, or 1 for an event from before version 0.3.0, which has no salts.
    pub format: u32,
    #[serde(flatten)]
    pub attribution: Attribution,
    /// What the issuer of the writer's ID token says. It is withheld together with `message`, `author` and `source`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub attested: Option<Attested>,
    pub at: Time,
    /// What happened, such as `document.updated` or `record.created`.
    pub action: String,
    /// What it happened to: `Kind/namespace/name`, or `Kind/name` outside namespaces.
    pub subject: String,
    /// Who may see it: the readers of this namespace, every reader if empty, administrators if `*`.
    pub audience: String,
    /// The number of the revision or record concerned.
    pub number: Option<u32>,
    /// The digest of that revision's text or that record's manifests. In format 2, it is null if they hold a secret
    /// that you may not see, or have been erased.
    pub digest: Option<Digest>,
    /// For `document.owned`, who got it. `entry` covers this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<Name>,
    /// The digest of the row that this event added to the history.
    pub entry: Option<Digest>,
    /// What `hash` covers in place of `digest`.
    pub salted_digest: Option<Digest>,
    /// What `hash` covers in place of `message`, `author`, `source` and `attested`.
    pub salted_claims: Option<Digest>,
    /// With `digest`, it gives `saltedDigest`. Null where `digest` is.
    pub digest_salt: Option<String>,
    /// With those four, it gives `saltedClaims`. Null where they are withheld.
    pub claims_salt: Option<String>,
    /// With the row, it gives `entry`. Null for a record, and where `digest` is withheld or erased.
    pub entry_salt: Option<String>,
    pub prev: Digest,
    pub hash: Digest,
}

/// Who made a write, and what they said about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Attribution {
    /// The name of the token that was used, or `ISSUER:NAME` for an ID token.
    pub actor: String,
    #[serde(flatten)]
    pub claims: Claims,
}

impl Attribution {
    /// The name of the issuer that vouched for the actor. No token's name has a colon.
    pub fn issuer(&self) -> Option<&str> {
        Some(self.actor.split_once(':')?.0)
    }
}

/// What a writer says about a write. Nothing checks that it is true.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Claims {
    pub message: Option<String>,
    pub author: Option<String>,
    /// Where the change came from, such as a commit's URL.
    pub source: Option<String>,
    /// True if `message`, `author` and `source` are null because the write was to a namespace that you cannot read.
    #[serde(rename = "claimsWithheld", default, skip_serializing_if = "std::ops::Not::not")]
    pub withheld: bool,
}

/// The claims of an ID token that the history keeps. Unlike a writer's own, their issuer has signed them.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Attested {
    /// The issuer's URL.
    pub issuer: String,
    pub subject: String,
    /// The commit that a pipeline ran on.
    pub commit: Option<String>,
    /// The id of that run.
    pub run: Option<String>,
    /// The account that started it.
    pub user: Option<String>,
}

/// The head of the chain. Kept somewhere else, it makes the history up to here tamper-evident.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Checkpoint {
    pub seq: u64,
    pub hash: Digest,
}

impl Checkpoint {
    pub const EMPTY: Checkpoint = Checkpoint { seq: 0, hash: Digest::ZERO };
}

impl fmt::Display for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.seq, self.hash)
    }
}

/// `SEQ:HASH`, with or without the hash's `sha256:`.
impl FromStr for Checkpoint {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (seq, hash) = text.split_once(':').ok_or("expected SEQ:HASH")?;
        let seq = seq.parse().map_err(|_| format!("{seq:?} is not an event's seq"))?;
        Ok(Checkpoint { seq, hash: format!("sha256:{}", hash.strip_prefix("sha256:").unwrap_or(hash)).parse()? })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    DocumentCreated,
    DocumentUpdated,
    DocumentDeleted,
    RevisionErased,
    RecordCreated,
    RecordErased,
    RolledBack,
    Held,
    Released,
    TokenCreated,
    TokenRevoked,
    WebhookCreated,
    WebhookDeleted,
    IdentityChanged,
    IdentityRemoved,
    VersionChosen,
    VersionWithdrawn,
    Owned,
    Disowned,
    /// A write let a hazard of this kind through.
    Accepted(Code),
}

impl Action {
    /// Whether the `number` and `digest` of an event with this action are a revision's. Otherwise they are a record's.
    pub fn concerns_revision(action: &str) -> bool {
        matches!(action.split_once('.'), Some(("document" | "revision" | "version", _)))
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Action::DocumentCreated => "document.created",
            Action::DocumentUpdated => "document.updated",
            Action::DocumentDeleted => "document.deleted",
            Action::RevisionErased => "revision.erased",
            Action::RecordCreated => "record.created",
            Action::RecordErased => "record.erased",
            Action::RolledBack => "application.rolled-back",
            Action::Held => "application.held",
            Action::Released => "application.released",
            Action::TokenCreated => "token.created",
            Action::TokenRevoked => "token.revoked",
            Action::WebhookCreated => "webhook.created",
            Action::WebhookDeleted => "webhook.deleted",
            Action::IdentityChanged => "identity.changed",
            Action::IdentityRemoved => "identity.removed",
            Action::VersionChosen => "version.chosen",
            Action::VersionWithdrawn => "version.withdrawn",
            Action::Owned => "document.owned",
            Action::Disowned => "document.disowned",
            Action::Accepted(Code::DataLoss) => "application.accepted.data-loss",
            Action::Accepted(Code::SecretChanged) => "application.accepted.secret-changed",
            Action::Accepted(Code::ImmutableField) => "application.accepted.immutable-field",
            Action::Accepted(Code::Republished) => "application.accepted.republished",
            Action::Accepted(Code::Moved) => "application.accepted.moved",
            Action::Accepted(Code::MassDelete) => "application.accepted.mass-delete",
            Action::Accepted(_) => "application.accepted.other",
        }
    }
}

/// What an event is about, and with that, who may see it.
#[derive(Clone, Debug)]
pub struct Subject {
    pub name: String,
    pub audience: String,
}

impl Subject {
    pub const EVERY_READER: &str = "";
    pub const ADMINISTRATORS: &str = "*";

    pub fn document(key: &DocumentKey) -> Subject {
        let audience = key.namespace.as_ref().map_or(Self::EVERY_READER, Name::as_str);
        Subject { name: key.to_string(), audience: audience.into() }
    }

    /// A part of the service's own set-up, such as a `Token`.
    pub fn setting(kind: &str, name: &Name) -> Subject {
        Subject { name: format!("{kind}/{name}"), audience: Self::ADMINISTRATORS.into() }
    }
}
