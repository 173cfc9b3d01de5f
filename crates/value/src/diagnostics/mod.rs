//! What is wrong with some input, and where it was written.

pub mod fault;
pub mod findings;
pub mod place;
