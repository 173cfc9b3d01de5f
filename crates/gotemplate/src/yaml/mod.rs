//! YAML as Helm reads it: values files, `fromYaml`, and what templates print.
//!
//! It differs from our own documents' YAML: the last of two equal keys wins, unknown tags are ignored, keys are read
//! as values and then spelled again, and whatever follows the first document is not looked at. So it has a tree of
//! its own over the same parser, whose nodes know their bytes, and with those their spans.

mod misread;
mod read;
mod shapes;
mod skeleton;
mod values;

pub use misread::{Misreading, ReadAs, misreadings};
pub use read::{Kind, Yaml, YamlError, read};
pub use shapes::{Fit, ShapeReader, Shapes, read_shaped};
pub use values::{as_string, from_node, from_text, key_text, to_node};
