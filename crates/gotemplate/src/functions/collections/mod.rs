//! Lists and maps. Items are moved and never changed, so they keep their marks.
//!
//! A list function makes a new list. `set`, `unset` and the merges change a map that others may hold, as in Go.

pub(super) mod lists;
pub(super) mod maps;
pub(super) mod merging;
