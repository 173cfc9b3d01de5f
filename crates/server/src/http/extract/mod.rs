//! From the parts of a request to typed values.
//!
//! They stand in for actix-web's own extractors, so that every refusal is a problem that names its cause, and no
//! body is read before its sender is known.

pub(super) mod body;
pub(super) mod caller;
pub(super) mod misspelling;
mod multipart;
pub(super) mod path;
pub(super) mod peer;
pub(super) mod query;
