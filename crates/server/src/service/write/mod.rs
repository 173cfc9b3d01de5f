//! The use cases that add to the history, a file each.
//!
//! A write renders what it affects before it commits, so a change that breaks an application is refused and no read has
//! to render. The chain needs one order, so all commit under one lock, as [`commit`] shows.

pub(super) mod apply;
pub(super) mod commit;
mod delete;
pub(super) mod erase;
mod hazards;
mod history_only;
mod identity;
mod in_use;
mod kept_back;
pub(super) mod outcome;
pub(super) mod owners;
mod propagate;
mod prune;
mod render_now;
pub(super) mod rollback;
pub(super) mod rotate;
mod submission;
pub(super) mod tokens;
mod upgrade;
pub(super) mod webhooks;
mod withdraw;
