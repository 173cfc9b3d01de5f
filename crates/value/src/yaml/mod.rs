//! Reading YAML and JSON into the tree, and writing the tree as either.

pub mod node_count;
pub mod parse;
pub mod quoting;
pub mod stream;
pub mod write_json;
pub mod write_yaml;
