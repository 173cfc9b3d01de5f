//! Why a template failed, where, and by which includes it got there.

use std::fmt::Write;

use smol_str::SmolStr;

use super::Map;
use manifestry_value::{Code, Fault, Origin};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug)]
pub struct Error(pub(super) Box<Details>);

#[derive(Debug)]
pub(super) struct Details {
    pub code: Code,
    pub message: String,
    /// The message is known to hold no secret, whatever the failed call was given.
    pub is_safe: bool,
    /// The failed call was given a secret, or a secret chose its branch.
    pub is_by_secret: bool,
    pub origin: Option<Origin>,
    /// How the failing template was reached, innermost first.
    pub callers: Vec<Caller>,
    /// The map and key that gave the nil of a nil pointer.
    pub missing: Option<(Map, SmolStr)>,
}

#[derive(Debug)]
pub(super) struct Caller {
    /// Such as "`labels` is included at".
    pub how: String,
    pub origin: Origin,
}

impl Error {
    /// The message may quote the function's arguments: it is withheld if one of them holds a secret.
    #[cold]
    pub fn failed(message: impl Into<String>) -> Self {
        Self::new(Code::TemplateFailed, message.into(), false)
    }

    /// For a message that quotes no value, or only through `Text::masked`.
    #[cold]
    pub fn safe(message: impl Into<String>) -> Self {
        Self::new(Code::TemplateFailed, message.into(), true)
    }

    #[cold]
    pub fn limit(message: impl Into<String>) -> Self {
        Self::new(Code::LimitExceeded, message.into(), true)
    }

    pub(super) fn new(code: Code, message: String, is_safe: bool) -> Self {
        Self(Box::new(Details {
            code,
            message,
            is_safe,
            is_by_secret: false,
            origin: None,
            callers: Vec::new(),
            missing: None,
        }))
    }

    #[must_use]
    pub fn at(mut self, origin: Option<&Origin>) -> Self {
        self.0.origin = origin.cloned();
        self
    }

    /// Functions that swallow errors, as `toYaml` does, pass these on.
    pub fn is_limit(&self) -> bool {
        self.0.code == Code::LimitExceeded
    }

    pub fn is_by_secret(&self) -> bool {
        self.0.is_by_secret
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The map and key that gave the nil of a nil pointer.
    pub fn missing(&self) -> Option<(&Map, &str)> {
        self.0.missing.as_ref().map(|(map, key)| (map, key.as_str()))
    }

    /// `advice` follows the message, before the chain of includes.
    pub fn into_fault(self, advice: &str) -> Fault {
        const LISTED: usize = 12;
        let Details { code, mut message, origin, mut callers, .. } = *self.0;
        message.push_str(advice);
        callers.dedup_by(|one, other| one.how == other.how && one.origin.line_id() == other.origin.line_id());
        let skipped = callers.len().saturating_sub(LISTED);
        for (index, Caller { how, origin }) in callers.iter().enumerate() {
            if skipped > 0 && index == LISTED / 2 {
                write!(message, "\n… and {skipped} more").ok();
            } else if !(LISTED / 2..LISTED / 2 + skipped).contains(&index) {
                write!(message, "\n{how} {origin}:{}", origin.column).ok();
            }
        }
        Fault { origin, ..Fault::new(code, message) }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::new(fault.code, fault.message, fault.code == Code::LimitExceeded)
    }
}
