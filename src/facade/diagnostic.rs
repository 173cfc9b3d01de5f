//! Errors and warnings about documents.

use std::fmt;

use manifestry_engine::model;

/// Documents that cannot be read or do not render. It is displayed as its errors, one to a line.
///
/// ```
/// let error = manifestry::Documents::read([("web.yaml", "kind: Component\nmetadata: {name: web}\n")]).unwrap_err();
/// assert_eq!(error.errors[0].code, "invalid-document");
/// assert_eq!(error.to_string(), "web.yaml:1:7: this Component has no `apiVersion`");
/// ```
#[derive(Debug, Clone, thiserror::Error)]
#[error("{}", Vec::from_iter(errors.iter().map(Diagnostic::to_string)).join("\n"))]
#[non_exhaustive]
pub struct Error {
    /// Never empty.
    pub errors: Vec<Diagnostic>,
    /// What would not have stopped the work by itself.
    pub warnings: Vec<Diagnostic>,
}

/// One error or warning. It never holds a secret.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// What kind of problem it is, such as `unknown-field`. Codes stay as they are, and messages may change.
    pub code: String,
    /// For people to read.
    pub message: String,
    /// The rendered object that it is about, as `Kind/name`.
    pub object: Option<String>,
    /// The field within that object, or else within the values.
    pub path: Option<String>,
    /// Where the offending value was written, not where it ended up.
    pub location: Option<Location>,
}

/// A position in the files that were read. It is displayed as `file:line:column`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The name under which the text was given.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1, in characters.
    pub column: u32,
}

impl Error {
    pub(super) fn of(report: model::Report) -> Error {
        Error { errors: Diagnostic::list(report.errors), warnings: Diagnostic::list(report.warnings) }
    }
}

impl Diagnostic {
    pub(super) fn list(found: Vec<model::Diagnostic>) -> Vec<Diagnostic> {
        let one = |model::Diagnostic { code, message, object, path, source, .. }| Diagnostic {
            code: code.to_string(),
            message,
            object,
            path,
            location: source.map(Location::of),
        };
        found.into_iter().map(one).collect()
    }
}

impl Location {
    pub(super) fn of(source: model::Location) -> Location {
        Location { file: source.file.unwrap_or(source.document), line: source.line, column: source.column }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.location {
            Some(location) => write!(f, "{location}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}
