//! Starting, overload, failure and moving a database.

mod backpressure;
mod copy;
mod durability;
mod fairness;
mod metrics;
#[cfg(unix)]
pub mod modes;
mod outages;
mod startup;
