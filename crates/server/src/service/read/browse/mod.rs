//! The use cases behind the pages: what a person wants to see at once, with secrets masked whoever they are.

pub(in crate::service) mod audit;
mod bounds;
pub(in crate::service) mod changes;
pub(in crate::service) mod commits;
pub(in crate::service) mod effect;
pub(in crate::service) mod lines;
pub(in crate::service) mod parameters;
pub(in crate::service) mod repositories;
pub(in crate::service) mod search;
pub(in crate::service) mod standing;
pub(in crate::service) mod timeline;
pub(in crate::service) mod usage;
pub(in crate::service) mod violations;
