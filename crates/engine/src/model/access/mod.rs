//! Who may call the service, and whom it calls.

pub mod token;
pub mod webhook;
