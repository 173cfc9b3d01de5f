//! What documents and objects are called.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use manifestry_value::{Origin, Text};

/// The kinds of document that Manifestry reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
pub enum Kind {
    Component,
    ParameterSet,
    #[serde(rename = "ApplicationConfiguration")]
    Application,
    ConfigMap,
    #[serde(rename = "CustomResourceDefinition")]
    Crd,
    /// What an application's charts have generated. The server writes these, and a user may apply a saved copy.
    GeneratedValues,
    #[serde(rename = "ValidatingAdmissionPolicy")]
    Policy,
    #[serde(rename = "ValidatingAdmissionPolicyBinding")]
    PolicyBinding,
}

impl Kind {
    /// Those that users write, but for policies and their bindings.
    pub const ALL: [Self; 5] = [Self::Component, Self::ParameterSet, Self::Application, Self::ConfigMap, Self::Crd];

    pub fn written() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().chain([Self::Policy, Self::PolicyBinding])
    }

    pub fn is_policy(self) -> bool {
        matches!(self, Self::Policy | Self::PolicyBinding)
    }

    pub fn stored() -> impl Iterator<Item = Self> {
        Self::written().chain([Self::GeneratedValues])
    }

    pub fn is_namespaced(self) -> bool {
        self != Self::Crd && !self.is_policy()
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Component => "Component",
            Self::ParameterSet => "ParameterSet",
            Self::Application => "ApplicationConfiguration",
            Self::ConfigMap => "ConfigMap",
            Self::Crd => "CustomResourceDefinition",
            Self::GeneratedValues => "GeneratedValues",
            Self::Policy => "ValidatingAdmissionPolicy",
            Self::PolicyBinding => "ValidatingAdmissionPolicyBinding",
        }
    }
}

impl FromStr for Kind {
    type Err = InvalidName;

    fn from_str(text: &str) -> Result<Self, InvalidName> {
        Self::stored().find(|kind| kind.as_str() == text).ok_or_else(|| InvalidName::new(text, "a kind of document"))
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// A document's name or namespace, by Kubernetes' rules. It is safe in a URL, a header and an OCI repository name.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name(Text);

#[derive(Debug, Clone, thiserror::Error)]
#[error("{text:?} is not {expected}")]
pub struct InvalidName {
    text: String,
    expected: &'static str,
}

impl InvalidName {
    fn new(text: &str, expected: &'static str) -> Self {
        Self { text: text[..text.floor_char_boundary(260)].to_owned(), expected }
    }
}

impl Name {
    /// A DNS subdomain.
    pub fn parse(text: &str) -> Result<Self, InvalidName> {
        const EXPECTED: &str =
            "a valid name: use at most 253 lower-case letters, digits, `-` and `.`, with a letter or digit at each end";
        let valid = text.len() <= 253 && text.split('.').all(is_label);
        if valid { Ok(Self(text.into())) } else { Err(InvalidName::new(text, EXPECTED)) }
    }

    /// A DNS label.
    pub fn parse_namespace(text: &str) -> Result<Self, InvalidName> {
        const EXPECTED: &str =
            "a valid namespace: use at most 63 lower-case letters, digits and `-`, with a letter or digit at each end";
        if text.len() <= 63 && is_label(text) { Ok(Self(text.into())) } else { Err(InvalidName::new(text, EXPECTED)) }
    }

    pub fn default_namespace() -> Self {
        Self(Text::new_static("default"))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

fn is_label(text: &str) -> bool {
    let allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    !text.is_empty() && text.bytes().all(allowed) && !text.starts_with('-') && !text.ends_with('-')
}

impl FromStr for Name {
    type Err = InvalidName;

    fn from_str(text: &str) -> Result<Self, InvalidName> {
        Self::parse(text)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Serialize for Name {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

impl utoipa::PartialSchema for Name {
    fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
        let string = utoipa::openapi::ObjectBuilder::new().schema_type(utoipa::openapi::Type::String);
        string
            .max_length(Some(253))
            .pattern(Some(r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"))
            .into()
    }
}

impl ToSchema for Name {}

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
pub struct DocumentKey {
    pub kind: Kind,
    /// A CRD, a policy and its binding have none.
    pub namespace: Option<Name>,
    pub name: Name,
}

impl DocumentKey {
    /// Reads `Kind/namespace/name`, as events and origins write it.
    pub fn from_text(text: &str) -> Option<DocumentKey> {
        let (kind, rest) = text.split_once('/')?;
        let (namespace, name) = rest.split_once('/').map_or((None, rest), |(namespace, name)| (Some(namespace), name));
        let namespace = namespace.map(Name::parse_namespace).transpose().ok()?;
        Some(DocumentKey { kind: kind.parse().ok()?, namespace, name: name.parse().ok()? })
    }

    /// `NAME` or `NAMESPACE/NAME`.
    pub fn parse(text: &str, kind: Kind, own_namespace: &Name) -> Result<Self, InvalidName> {
        let (namespace, name) = match text.split_once('/').filter(|_| kind.is_namespaced()) {
            Some((namespace, name)) => (Name::parse_namespace(namespace)?, name),
            None => (own_namespace.clone(), text),
        };
        Ok(Self { kind, namespace: kind.is_namespaced().then_some(namespace), name: Name::parse(name)? })
    }

    /// Another of its kind, which is in the same namespace unless `text` names one.
    pub fn sibling(&self, text: &str) -> Result<Self, InvalidName> {
        Self::parse(text, self.kind, &self.namespace.clone().unwrap_or_else(Name::default_namespace))
    }

    /// Whether it is an application whose generated values would be those of some component's direct renders.
    pub fn is_named_as_direct(&self) -> bool {
        self.kind == Kind::Application && self.name.as_str().ends_with(".direct")
    }

    /// Where the generated values of this application are kept, or those of this component's direct renders.
    pub fn generated_values(&self) -> Self {
        let name = match self.kind {
            Kind::Component => {
                let digest = super::Digest::of(self.name.as_str()).to_string();
                let short = || Name(format!("{}.direct", digest.replace(':', "-")).into());
                Name::parse(&format!("{}.direct", self.name)).unwrap_or_else(|_| short())
            }
            _ => self.name.clone(),
        };
        Self { kind: Kind::GeneratedValues, namespace: self.namespace.clone(), name }
    }
}

/// `Component/team-a/web`
impl fmt::Display for DocumentKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.namespace {
            Some(namespace) => write!(f, "{}/{namespace}/{}", self.kind, self.name),
            None => write!(f, "{}/{}", self.kind, self.name),
        }
    }
}

/// An application's use of another document.
#[derive(Debug, Clone)]
pub struct Reference {
    pub key: DocumentKey,
    /// The pinned revision; otherwise the latest is meant.
    pub revision: Option<u32>,
    pub optional: bool,
    pub origin: Origin,
}

/// A kind of Kubernetes object, whatever its version. The core group is `""`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GroupKind {
    pub group: String,
    pub kind: String,
}

impl GroupKind {
    pub fn new(api_version: &str, kind: &str) -> Self {
        Self { group: api_version.split_once('/').map_or("", |(group, _)| group).to_owned(), kind: kind.to_owned() }
    }
}

/// One rendered object.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ObjectId {
    pub api_version: String,
    pub kind: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// Its `generateName`, if it has no name.
    pub name: String,
}

/// `Deployment/web`
impl fmt::Display for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.kind, self.name)
    }
}
