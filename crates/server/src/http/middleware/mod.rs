//! What happens around every request.
//!
//! Whatever must hold for all routes is done here and not in handlers, where a new route could forget it.

pub(super) mod cross_site;
pub(super) mod error_formats;
pub(super) mod metered_answers;
pub(super) mod request_log;
