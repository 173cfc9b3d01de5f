//! Every way in which a use case can fail.

use super::AppliedRender;
use crate::model::{Diagnostic, DocumentKey, Report};
use crate::store;
use crate::value::Code;

pub type Result<T, E = Error> = std::result::Result<T, E>;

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
    #[error("the server is overloaded: {0}")]
    Overloaded(&'static str),
    #[error("{}", .0.summary())]
    Rejected(Box<Rejection>),
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error("the server met a bug of its own; its log has the details")]
    Internal,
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

impl Error {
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
            Error::Store(store::Error::Corrupt(_)) | Error::Internal => Code::Internal,
            Error::Store(_) | Error::Overloaded(_) => Code::Unavailable,
        }
    }
}

/// A report of one error.
pub(super) fn failure(error: Diagnostic) -> Report {
    Report { errors: vec![error], ..Report::default() }
}
