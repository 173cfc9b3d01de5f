//! Arithmetic. It takes any value for a number, and what is none for 0.

pub(super) mod conversions;
mod decimal;
pub(super) mod fractions;
pub(super) mod integers;
