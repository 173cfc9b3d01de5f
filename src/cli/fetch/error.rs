//! Why a fetch failed. It becomes a [`Fault`] on the way out.

use manifestry_value::{Code, Fault};

#[derive(Debug)]
pub(in crate::cli) struct Error {
    /// `Unavailable` only if nobody answered, or only to say that they cannot.
    pub(super) code: Code,
    pub(super) message: String,
}

pub(super) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(super) fn new(code: Code, message: String) -> Error {
        Error { code, message }
    }

    pub(super) fn too_large(what: &str, limit: u64) -> Error {
        Error::new(Code::LimitExceeded, format!("{what} is larger than the limit of {limit} bytes"))
    }
}

impl From<String> for Error {
    fn from(message: String) -> Self {
        Error::new(Code::InvalidValue, message)
    }
}

/// Servers have a say in messages, and must not steer the terminal.
impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Fault::new(error.code, error.message.replace(char::is_control, " "))
    }
}
