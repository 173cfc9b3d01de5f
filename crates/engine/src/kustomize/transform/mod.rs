//! The transformers that work by field specs, and those that wait for the end of a build.

mod affix;
mod candidates;
mod hash;
mod namespace;
mod order;
mod pairs;
mod references;
mod vars;

pub use affix::Affix;
pub use hash::add_hashes;
pub use namespace::Namespace;
pub use order::Sorting;
pub use pairs::{add_labels, add_pairs};
pub use references::follow_renames;
pub use vars::{Var, expand_vars};

use manifestry_value::{Code, Fault, Node};

fn misfit(field: &Node, path: &str, wanted: &str) -> Fault {
    Fault::new(Code::TypeMismatch, format!("`{path}` must be {wanted}, not {}", field.type_name())).about(field)
}
