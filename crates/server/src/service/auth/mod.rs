//! Who is asking, what they may do, and what is kept from them.
//!
//! Every other folder depends on this one and it on none, so these decisions can be read by themselves. That is why
//! making and revoking tokens, which are writes like any other, are in `write`.

pub(super) mod authenticate;
pub(super) mod caller;
pub(super) mod identity;
pub(super) mod masking;
