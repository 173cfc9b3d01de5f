//! The tree whose scalars keep their text, quoting and origin, and everything that works on it alone.
//!
//! It knows nothing of documents or Kubernetes, so every layer can use it. Lists and maps are shared and copied on
//! write, so a render pays only for what it changes.

mod copies;
mod diagnostics;
pub mod diff;
mod edit;
pub mod go;
pub mod limits;
mod lines;
mod map;
mod merge;
mod node;
mod origin;
mod path;
mod scalar;
mod trail;
mod yaml;

pub use diagnostics::fault::{Cause, Code, Fault, did_you_mean};
pub use diagnostics::findings::{Converted, Failed, Findings, Suppression};
pub use diagnostics::place::Place;
pub use edit::{Edit, Operation};
pub use go::version::{Version, VersionRange};
pub use limits::{Budget, Extent};
pub use map::{Key, Map};
pub use merge::{ListKey, ListKeys, Unkeyed, drop_removed, merge};
pub use node::{Node, Value};
pub use origin::Owner;
pub use origin::{Identity, Origin, Position, Source};
pub use path::{Path, Step};
pub use scalar::{Number, Reading, Scalar, Style};
pub use trail::{Alteration, Counts, Retyped, Trail};
pub use yaml::parse::{dialect, mishaps};
pub use yaml::parse::{is_merge_tag, parse, parse_documents, parse_embedded};
pub use yaml::{node_count, stream};

/// Text that is cheap to clone: short strings are inline, long ones shared.
pub type Text = smol_str::SmolStr;

/// What stands for a secret wherever one may not be shown.
pub const MASK: &str = "(secret)";
