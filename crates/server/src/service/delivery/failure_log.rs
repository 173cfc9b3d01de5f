//! A background task has no request under which to log a failure, and would meet the same one at every try.

use crate::service::Result;

#[derive(Default)]
pub(super) struct FailureLog {
    last: Option<String>,
}

impl FailureLog {
    /// Logs a failure, unless the try before ended in the same one.
    pub fn check<T>(&mut self, message: &str, outcome: Result<T>) -> Option<T> {
        let failure = outcome.as_ref().err().map(|error| error.in_full());
        if let Some(error) = failure.as_deref().filter(|_| failure != self.last) {
            tracing::warn!(error, "{message}");
        }
        self.last = failure;
        outcome.ok()
    }
}
