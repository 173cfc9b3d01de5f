//! The tables that follow from the history, stand outside the chain, and are filled after the writes.

pub mod credits;
pub mod spans;
