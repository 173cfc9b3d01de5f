//! One thing that is wrong with some input, tied to the place where it was written.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Node, Origin};

/// What kind of problem a diagnostic reports.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    Syntax,
    DuplicateKey,
    InvalidDocument,
    SkippedDocument,
    Unsupported,
    NotFound,
    PinIgnored,
    InvalidPath,
    IndexOutOfRange,
    PathConflict,
    NoMatch,
    InvalidSchema,
    UnknownParameter,
    MissingParameter,
    SchemaViolation,
    RequiredWithDefault,
    InvalidExpression,
    ExpressionFailed,
    TypeMismatch,
    AmbiguousScalar,
    MissingField,
    UnknownField,
    InvalidValue,
    DuplicateObject,
    UnknownType,
    UnusedValue,
    ExposedSecret,
    LimitExceeded,
    Held,
    TemplateFailed,
    HelmHook,
    GeneratedValue,
    Regenerated,
    CertificateExpiring,
    Owned,
    UnportablePin,
    StandIn,
    Deprecated,
    DuplicateItem,
    PolicyViolation,
    EncryptedInput,
    LeftBehind,
    LostValue,
    NotRendered,
    // Hazards.
    DataLoss,
    SecretChanged,
    ImmutableField,
    Republished,
    Moved,
    MassDelete,
    // The rest are about a request rather than about documents.
    InvalidRequest,
    Unauthenticated,
    Forbidden,
    InUse,
    Conflict,
    Erased,
    PreconditionFailed,
    Unavailable,
    Internal,
}

impl Code {
    /// What a write may accept. A plan that a stand-in kept from judging counts too.
    pub const HAZARDS: [Code; 7] = [
        Code::DataLoss,
        Code::SecretChanged,
        Code::ImmutableField,
        Code::Republished,
        Code::Moved,
        Code::MassDelete,
        Code::StandIn,
    ];
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    pub code: Code,
    /// Holds values only as [`Node::shown`] gives them.
    pub message: String,
    pub origin: Option<Origin>,
    pub object: Option<String>,
    pub path: Option<String>,
    /// The name of the policy that was violated.
    pub policy: Option<Box<str>>,
    /// The line at `origin` holds a secret.
    pub secret: bool,
}

/// What two faults of one cause have in common, also after lines have moved.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Cause {
    code: Code,
    object: Option<String>,
    path: Option<String>,
    /// The text of the line to blame.
    line: Option<String>,
}

impl Fault {
    pub fn cause(&self) -> Cause {
        let line = self.origin.as_ref().and_then(|at| at.source.line(at.line));
        // One line of JSON may hold the whole input.
        let line = line.map(|line| line.trim().chars().take(200).collect());
        Cause { code: self.code, object: self.object.clone(), path: self.path.clone(), line }
    }

    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), origin: None, object: None, path: None, policy: None, secret: false }
    }

    #[must_use]
    pub fn at(self, origin: &Origin) -> Self {
        Self { origin: Some(origin.clone()), ..self }
    }

    /// Like [`at`](Self::at), unless the fault has a place already.
    #[must_use]
    pub fn or_at(self, origin: &Origin) -> Self {
        if self.origin.is_some() { self } else { self.at(origin) }
    }

    /// Points at where `node` was written.
    #[must_use]
    pub fn about(self, node: &Node) -> Self {
        Self { secret: node.as_scalar().is_some_and(|scalar| scalar.secret), ..self.at(&node.origin) }
    }

    #[must_use]
    pub fn path(self, path: impl fmt::Display) -> Self {
        Self { path: Some(path.to_string()).filter(|path| !path.is_empty()), ..self }
    }
}

/// "; did you mean `x`?" for the known name nearest to `name`, or nothing if no name is known.
pub fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    // Edit distance is quadratic, and both the names and their number are the user's.
    const LONGEST: usize = 64;
    const MOST: usize = 500;
    let comparable = |text: &str| text[..text.floor_char_boundary(LONGEST)].to_lowercase();
    let wanted = comparable(name);
    let distances =
        known.into_iter().take(MOST).map(|other| (strsim::osa_distance(&wanted, &comparable(other)), other));
    match distances.min_by_key(|(distance, _)| *distance) {
        Some((distance, nearest)) if distance <= wanted.len().div_ceil(2) => format!("; did you mean `{nearest}`?"),
        Some((_, nearest)) => format!("; the nearest known name is `{nearest}`"),
        None => String::new(),
    }
}
