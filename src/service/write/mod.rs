//! The use cases that add to the history, a file each.
//!
//! A write renders what it affects before it commits, so a change that breaks an application is refused and no read has
//! to render. The chain needs one order, so all commit under one lock. Those that render are an [`operation`], which
//! is planned before it takes the lock. The others are a short [`transaction`] under it.

pub(super) mod apply;
mod delete;
mod entries;
pub(super) mod erase;
mod operation;
pub(super) mod outcome;
pub(super) mod owners;
mod propagate;
mod prune;
mod render_now;
pub(super) mod rollback;
pub(super) mod rotate;
mod scrub;
mod submission;
pub(super) mod tokens;
pub(super) mod transaction;
pub(super) mod webhooks;
mod withdraw;
