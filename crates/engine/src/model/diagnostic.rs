//! Errors, warnings and conversions as people and programs receive them: plain data, with no secret in it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use manifestry_value::{Code, Converted, Fault, Findings, MASK, Origin, Owner};

/// Where a value was written.
#[derive(Debug, Clone, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Location {
    /// `Kind/namespace/name`; for a text too broken to have a name, its file or `input`.
    pub document: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revision: Option<u32>,
    /// The file that held the document, or in a chart or kustomization the file within it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Counted from 1 in the file or request that held the document, else in its stored revision.
    pub line: u32,
    pub column: u32,
    /// The source line, or part of a long one. Absent if it may hold a secret.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The column at which `text` starts, if not 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text_column: Option<u32>,
    #[serde(skip)]
    lines_before: u32,
    /// `file` is then a path within the revision.
    #[serde(skip)]
    is_in_package: bool,
    /// It is not stored, so it is unknown in a location that was read back.
    #[serde(skip)]
    pub owner: Owner,
}

/// Without the owner, so that a location equals itself read back.
impl PartialEq for Location {
    fn eq(&self, other: &Self) -> bool {
        let Self { document, revision, file, line, column, text, text_column, lines_before, .. } = self;
        (document, revision, file, text) == (&other.document, &other.revision, &other.file, &other.text)
            && (*line, *column, *text_column, *lines_before)
                == (other.line, other.column, other.text_column, other.lines_before)
    }
}

impl Location {
    /// The `document` of a text that has neither a name nor a file.
    pub const UNNAMED: &str = "input";

    /// `secret` says that the line holds a secret, even if its document is not a sensitive set.
    pub fn new(origin: &Origin, secret: bool) -> Self {
        let source = &origin.source;
        let file = source.file().map(|file| file.to_string());
        let document = match source.identity() {
            Some(id) => [Some(id.kind), id.namespace.as_deref(), Some(&id.name)]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join("/"),
            None => file.clone().unwrap_or_else(|| Self::UNNAMED.to_owned()),
        };
        let is_open = !secret && !source.is_sensitive() && !source.conceals(origin.line);
        let line = source.line(origin.line).filter(|line| is_open && !line.is_empty());
        let (text, skipped) = line.map(|line| excerpt(line, origin.column)).unzip();
        Self {
            document,
            revision: source.revision(),
            file,
            line: origin.line_in_input(),
            column: origin.column,
            text,
            text_column: skipped.filter(|skipped| *skipped > 0).map(|skipped| skipped + 1),
            lines_before: source.lines_before(),
            is_in_package: source.is_in_package(),
            owner: source.owner(),
        }
    }

    /// Whether it is in a file that a prerendered application was made from, which no revision holds.
    pub fn is_in_repository(&self) -> bool {
        self.file.is_some() && self.revision.is_none()
    }

    fn count_from_revision(&mut self) {
        self.line -= std::mem::take(&mut self.lines_before);
        self.file.take_if(|_| !self.is_in_package);
    }
}

/// The part of `line` around `column`, and how many characters come before it.
fn excerpt(line: &str, column: u32) -> (String, u32) {
    const WIDTH: usize = 200;
    // Counting characters is linear, and one line of JSON may hold the whole input and all of its faults.
    const FARTHEST: u32 = 100_000;
    let skipped = if line.len() <= WIDTH { 0 } else { column.saturating_sub(WIDTH as u32 / 2) };
    let rest = match skipped {
        0..=FARTHEST => line.char_indices().nth(skipped as usize).map_or("", |(at, _)| &line[at..]),
        _ => "",
    };
    (rest.chars().take(WIDTH).collect(), skipped)
}

/// An error or a warning.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Diagnostic {
    pub code: Code,
    pub message: String,
    /// The stored application whose render this is about, as `namespace/name`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub application: Option<String>,
    /// The rendered object, as `Kind/name`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub object: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// With `policy-violation`, the policy's name. Records from before version 0.3.0 have it only in the message.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub policy: Option<String>,
    /// Where the offending value was written, not where it ended up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Location>,
    /// On a warning in the answer to a write: it was there before, so this write did not bring it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub known: bool,
}

impl Diagnostic {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Fault::new(code, message).into()
    }

    /// The name of the policy whose violation this is.
    pub fn violated_policy(&self) -> Option<&str> {
        let in_an_older_record = || Some(self.message.strip_prefix("the policy ")?.split_once(" says: ")?.0);
        self.policy.as_deref().or_else(in_an_older_record).filter(|_| self.code == Code::PolicyViolation)
    }
}

impl From<Fault> for Diagnostic {
    fn from(Fault { code, message, origin, object, path, policy, secret }: Fault) -> Self {
        Self {
            code,
            message,
            application: None,
            object,
            path,
            policy: policy.map(String::from),
            source: origin.map(|origin| Location::new(&origin, secret)),
            known: false,
        }
    }
}

/// A value that was given another type than kubectl would have read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Conversion {
    /// Absent if the component's schema converted it; `path` is then within the values.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub object: Option<String>,
    pub path: String,
    /// The value as it was written.
    pub value: String,
    /// What kubectl would have read: `string`, `number`, `boolean`, `null`, `list` or `map`.
    pub from: String,
    pub to: String,
    pub source: Location,
}

impl From<Converted> for Conversion {
    fn from(Converted { change, origin, object, path, secret }: Converted) -> Self {
        let (from, to) = change.type_names();
        let value = if secret { MASK.to_owned() } else { change.written };
        // Conversions are many and are stored, so they go without their source lines.
        Self { object, path, value, from, to, source: Location::new(&origin, true) }
    }
}

/// All that a read or a render has to say.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Report {
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// Valid changes that cannot be undone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hazards: Vec<Diagnostic>,
    pub conversions: Vec<Conversion>,
}

impl Report {
    pub fn failed(&self) -> bool {
        !self.errors.is_empty()
    }

    pub fn extend(&mut self, other: Report) {
        self.errors.extend(other.errors);
        self.warnings.extend(other.warnings);
        self.hazards.extend(other.hazards);
        self.conversions.extend(other.conversions);
    }

    /// With lines counted from each document's own text, as a stored revision has it.
    #[must_use]
    pub fn in_revisions(mut self) -> Self {
        let diagnosed = self
            .errors
            .iter_mut()
            .chain(&mut self.warnings)
            .chain(&mut self.hazards)
            .filter_map(|each| each.source.as_mut());
        diagnosed
            .chain(self.conversions.iter_mut().map(|each| &mut each.source))
            .for_each(Location::count_from_revision);
        self
    }
}

impl From<Findings> for Report {
    fn from(findings: Findings) -> Self {
        Self {
            errors: findings.errors.into_iter().map(Diagnostic::from).collect(),
            warnings: findings.warnings.into_iter().map(Diagnostic::from).collect(),
            hazards: findings.hazards.into_iter().map(Diagnostic::from).collect(),
            conversions: findings.conversions.into_iter().map(Conversion::from).collect(),
        }
    }
}

impl From<Fault> for Report {
    fn from(fault: Fault) -> Self {
        Self { errors: vec![fault.into()], ..Self::default() }
    }
}

#[test]
fn a_violation_names_its_policy_also_in_an_older_record() {
    let older = Diagnostic::new(Code::PolicyViolation, "the policy limits says: the policy other says: no");
    assert_eq!(older.violated_policy(), Some("limits"));
    assert_eq!(Diagnostic { policy: Some("named".into()), ..older.clone() }.violated_policy(), Some("named"));
    assert_eq!(Diagnostic { code: Code::TemplateFailed, ..older }.violated_policy(), None);
}
