//! What templates compute with: Go's values, each with the [`Mark`] that says where it came from.
//!
//! Go's types show through `typeOf`, `printf` and the functions' signatures, so collections keep theirs.

mod collections;
mod frozen;
mod marks;
mod object;
mod text;
pub mod types;
mod value;

pub use collections::{Key, List, Map, WeakMap};
pub use frozen::Frozen;
pub use marks::{Altered, Cause, Change, Mark, MarkTable, Marks};
pub use object::{Field, Object, Record};
pub use text::{Buffer, Site, Text};
pub use types::Type;
pub use value::{IntType, Value};
