//! Tokens, and what they are granted.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::model::{Name, Time};

/// A token, without its secret.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Token {
    pub name: Name,
    pub grants: Vec<Grant>,
    pub expires_at: Option<Time>,
    pub created_at: Time,
    pub created_by: String,
}

/// Each of these permissions in each of these namespaces.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Grant {
    #[schema(min_items = 1)]
    pub namespaces: Vec<NamespacePattern>,
    #[schema(min_items = 1)]
    pub permissions: Vec<Permission>,
}

/// `plan` includes `read`; `write` includes those and `pull`; `admin` includes everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Permission {
    Read,
    Pull,
    Write,
    Admin,
    Plan,
}

impl Permission {
    pub fn includes(self, other: Permission) -> bool {
        match self {
            Permission::Admin => true,
            Permission::Write => other != Permission::Admin,
            Permission::Plan => matches!(other, Permission::Plan | Permission::Read),
            Permission::Read | Permission::Pull => self == other,
        }
    }
}

impl fmt::Display for Permission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Permission::Read => "read",
            Permission::Pull => "pull",
            Permission::Write => "write",
            Permission::Admin => "admin",
            Permission::Plan => "plan",
        })
    }
}

/// A namespace's name, or `*` for all of them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(into = "String", try_from = "String")]
#[schema(value_type = String)]
pub struct NamespacePattern(Option<Name>);

impl NamespacePattern {
    pub const ALL: NamespacePattern = NamespacePattern(None);

    /// The one namespace that this matches, unless it matches all.
    pub fn only(&self) -> Option<&Name> {
        self.0.as_ref()
    }

    pub fn matches(&self, namespace: &Name) -> bool {
        self.only().is_none_or(|only| only == namespace)
    }
}

impl From<Name> for NamespacePattern {
    fn from(namespace: Name) -> Self {
        Self(Some(namespace))
    }
}

impl TryFrom<String> for NamespacePattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text == "*" {
            return Ok(Self::ALL);
        }
        Name::parse_namespace(&text)
            .map(|name| Self(Some(name)))
            .map_err(|_| format!("{text:?} is neither a namespace nor `*`"))
    }
}

impl From<NamespacePattern> for String {
    fn from(pattern: NamespacePattern) -> String {
        pattern.only().map_or("*", Name::as_str).into()
    }
}
