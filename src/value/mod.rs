//! The tree whose scalars keep their text, quoting and origin, and everything that works on it alone.
//!
//! It knows nothing of documents or Kubernetes, so every layer can use it. Lists and maps are shared and copied on
//! write, so a render pays only for what it changes.

mod copies;
pub mod diff;
mod edit;
mod fault;
mod findings;
pub mod limits;
mod map;
mod merge;
mod node;
pub(crate) mod node_count;
mod origin;
mod parse;
mod path;
mod place;
mod quoting;
mod scalar;
pub mod stream;
mod trail;
mod version;
mod write_json;
mod write_yaml;

pub use edit::{Edit, Operation};
pub use fault::{Code, Fault, did_you_mean};
pub use findings::{Converted, Failed, Findings};
pub use limits::{Budget, Extent};
pub use map::{Key, Map};
pub use merge::{ListKey, ListKeys, Unkeyed, drop_removed, merge};
pub use node::{Node, Value};
pub(crate) use origin::Owner;
pub use origin::{Identity, Origin, Source};
pub(crate) use parse::mishaps;
pub use parse::{parse, parse_embedded};
pub use path::{Path, Step};
pub use place::Place;
pub use scalar::{Number, Reading, Scalar, Style};
pub use trail::{Retyped, Trail};
pub(crate) use version::{Version, VersionRange};

/// Text that is cheap to clone: short strings are inline, long ones shared.
pub type Text = smol_str::SmolStr;

/// What stands for a secret wherever one may not be shown.
pub const MASK: &str = "(secret)";

/// The released name of `node_count`.
pub mod census {
    pub use crate::value::node_count::check;
}
pub(crate) use findings::Pardon;
