//! Every way in which a use case can fail.

use std::panic::AssertUnwindSafe;

use super::AppliedRender;
use crate::store;
use manifestry_engine::model::{Diagnostic, DocumentKey, Report};
use manifestry_value::{Code, Fault};

pub type Result<T, E = Error> = std::result::Result<T, E>;

const INTERNAL: &str = "the server met a bug of its own; its log has the details";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Malformed(String),
    #[error("{0}")]
    Unauthenticated(&'static str),
    #[error("{0}")]
    Forbidden(String),
    #[error("{0}")]
    NotFound(String),
    #[error("{0}")]
    InUse(String),
    #[error("{0}")]
    Conflict(String),
    #[error("{0}")]
    Erased(String),
    #[error("{0}")]
    PreconditionFailed(String),
    #[error("{0}")]
    TooLarge(String),
    #[error("the body arrived too slowly")]
    TooSlow,
    #[error("the identity file has changed, and no ID token is accepted until the database has recorded that")]
    IdentityFileUnrecorded,
    #[error("the server is overloaded: {0}")]
    Overloaded(&'static str),
    #[error("{}", .0.summary())]
    Rejected(Box<Rejection>),
    #[error(transparent)]
    Store(store::Error),
    #[error("{INTERNAL}")]
    Internal(#[source] Cause),
    /// It is the caller's own other requests that are too many.
    #[error("this token has more than its share of work waiting; send less at once, or try again shortly")]
    OverShare,
    #[error("the issuer cannot be reached, or does not answer as it should; the server's log has the cause")]
    IssuerUnavailable,
}

/// Why the server failed. It is for the log alone: a caller is shown none of it.
#[derive(Debug)]
pub struct Cause {
    doing: &'static str,
    source: AssertUnwindSafe<Box<dyn std::error::Error + Send + Sync>>,
}

impl std::fmt::Display for Cause {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "while {}", self.doing)
    }
}

impl std::error::Error for Cause {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&**self.source)
    }
}

/// Documents that cannot be read or do not render.
#[derive(Debug)]
pub struct Rejection {
    pub report: Report,
    /// In a dry run, what would become of the applications that do render.
    pub renders: Vec<AppliedRender>,
}

impl Rejection {
    fn summary(&self) -> String {
        let Some((first, others)) = self.report.errors.split_first() else {
            return "the documents were refused".into();
        };
        let place = first.application.as_ref().map_or(String::new(), |application| format!("{application}: "));
        match others.len() {
            0 => format!("{place}{}", first.message),
            more => format!("{place}{} (and {more} more)", first.message),
        }
    }
}

impl From<Report> for Error {
    fn from(report: Report) -> Error {
        Error::Rejected(Box::new(Rejection { report, renders: Vec::new() }))
    }
}

impl From<store::Error> for Error {
    fn from(error: store::Error) -> Error {
        match error {
            store::Error::Panicked(_) => Error::internal("writing", error),
            store::Error::UnstorableText => Error::Malformed(error.to_string()),
            error => Error::Store(error),
        }
    }
}

impl Error {
    /// A failure that is no fault of the request. `cause` will be logged, so it must quote no document.
    pub fn internal(doing: &'static str, cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Error {
        Error::Internal(Cause { doing, source: AssertUnwindSafe(cause.into()) })
    }

    /// From what `catch_unwind` gives.
    pub fn of_panic(doing: &'static str, payload: Box<dyn std::any::Any + Send>) -> Error {
        Error::internal(doing, store::Error::of_panic(payload))
    }

    /// A text that was read when it was stored, and no longer can be. The fault's message may quote it.
    pub(super) fn unreadable(fault: Fault) -> Error {
        let place = fault.origin.map_or(String::new(), |origin| format!(" at {origin}"));
        Error::internal("reading a stored document", format!("`{}`{place}", fault.code))
    }

    /// For the log: the message, or else the cause that is kept from callers.
    pub fn in_full(&self) -> String {
        let Error::Internal(cause) = self else { return self.to_string() };
        let causes = std::iter::successors(Some(cause as &dyn std::error::Error), |cause| cause.source());
        Vec::from_iter(causes.map(ToString::to_string)).join(": ")
    }

    /// Whether the same request would meet it again as long as nothing is written.
    pub(super) fn follows_from_data(&self) -> bool {
        !matches!(self.code(), Code::Internal | Code::Unavailable)
    }

    pub(super) fn no_document(key: &DocumentKey) -> Error {
        Error::NotFound(format!("there is no {key}"))
    }

    pub fn code(&self) -> Code {
        match self {
            Error::Malformed(_) | Error::TooSlow => Code::InvalidRequest,
            Error::Unauthenticated(_) => Code::Unauthenticated,
            Error::Forbidden(_) => Code::Forbidden,
            Error::NotFound(_) => Code::NotFound,
            Error::InUse(_) => Code::InUse,
            Error::Conflict(_) => Code::Conflict,
            Error::Erased(_) => Code::Erased,
            Error::PreconditionFailed(_) => Code::PreconditionFailed,
            Error::TooLarge(_) => Code::LimitExceeded,
            Error::Rejected(rejection) => {
                rejection.report.errors.first().map_or(Code::InvalidDocument, |first| first.code)
            }
            Error::Store(store::Error::Corrupt(_)) | Error::Internal(_) => Code::Internal,
            Error::Store(_)
            | Error::Overloaded(_)
            | Error::OverShare
            | Error::IssuerUnavailable
            | Error::IdentityFileUnrecorded => Code::Unavailable,
        }
    }
}

/// A report of one error.
pub(super) fn failure(error: Diagnostic) -> Report {
    Report { errors: vec![error], ..Report::default() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cause_is_for_the_log_and_not_for_the_caller() {
        let error = Error::internal("packing an artifact", std::io::Error::other("no room"));
        assert_eq!(error.in_full(), "while packing an artifact: no room");
        assert_eq!((error.to_string().as_str(), error.code()), (INTERNAL, Code::Internal));
    }

    #[test]
    fn a_write_that_panics_is_a_bug_and_no_outage() {
        let error = Error::from(store::Error::Panicked("out of range".into()));
        assert_eq!(error.in_full(), "while writing: a panic: out of range");
        assert_eq!((error.to_string().as_str(), error.code()), (INTERNAL, Code::Internal));
    }
}
