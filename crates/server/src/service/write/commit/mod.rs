//! How a write reaches the database. The use cases beside this folder decide what to write, and this commits it.
//!
//! A write that renders is an [`operation`], which is planned before it takes the lock. The others are a short
//! [`transaction`] under it. An operation passes through three loops, one inside the other:
//!
//! ```text
//! ┌─ rounds (operation): again, with twice the time, while other writes change what the plan read ─┐
//! │  ┌─ batches (rendering): the affected applications, fifty at a time ─────────────┐             │
//! │  │  ┌─ renders: again, if an object's kind turns out to have a stored CRD ─┐     │             │
//! │  │  └──────────────────────────────────────────────────────────────────────┘     │             │
//! │  └───────────────────────────────────────────────────────────────────────────────┘             │
//! │  take the lock ─▶ ask the plan's queries again ─▶ number and chain the entries ─▶ commit       │
//! └────────────────────────────────────────────────────────────────────────────────────────────────┘
//! ```

pub mod entries;
pub mod operation;
pub mod scrub;
pub mod transaction;
