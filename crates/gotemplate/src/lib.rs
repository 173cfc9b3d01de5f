//! Go's template language with Helm's functions, over values that carry origin and secrecy.
//!
//! The evaluator is ours because no other knows where its text came from. Every scalar has a [`Mark`], and every text
//! is a row of spans, each with a mark and the [`Site`] that printed it. So a field of the output can name its values
//! and its template line, and a message can mask what is secret.
//!
//! ```text
//! text ─ syntax ─▶ tree ─ machine (functions, format) ─▶ text with spans
//! ```
//!
//! Parsed files are immutable and shared between threads. Values are not: charts change maps in place, so each render
//! has its own. Nothing here does I/O, and time and randomness come from the caller's [`Outside`].

mod context;
mod data;
mod encode;
mod error;
mod format;
mod functions;
mod generation;
mod machine;
mod meter;
mod numerals;
mod outside;
mod program;
mod reuse;
mod signature;
mod sites;
mod syntax;
#[cfg(any(test, fuzzing))]
pub mod trial;
mod truths;
mod unicode;
pub mod yaml;

pub use context::Context;
pub use data::{
    Altered, Buffer, Cause, Change, Field, Frozen, IntType, Key, List, Map, Mark, MarkTable, Marks, Object, Record,
    Site, Text, Type, Value, types,
};
pub use encode::{to_yaml, tree};
pub use error::{Error, Result};
pub use format::is_printable;
pub use functions::{certificate_expiry, is_result_of};
pub use machine::Machine;
pub use outside::{Generation, Outside, Turns};
pub use program::{Program, TemplateFile};
pub use signature::{Args, Function, Param};
pub use sites::Sites;
