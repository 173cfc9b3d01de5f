//! Objects as kustomize prints them.

use super::objects::written;
use manifestry_gotemplate::tree;
use manifestry_value::limits::{MAX_OUTPUT_BYTES, output_too_large};
use manifestry_value::{Fault, Node};

pub fn print(objects: &[Node]) -> Result<String, Fault> {
    let mut out = String::new();
    for (index, object) in objects.iter().enumerate() {
        out.push_str(if index == 0 { "" } else { "---\n" });
        print_object(object, &mut out, &mut |_, _| {})?;
    }
    Ok(out)
}

/// Adds one object to `out`. `mark` is told where in `out` each scalar, `{}` and `[]` starts.
pub fn print_object(object: &Node, out: &mut String, mark: &mut dyn FnMut(usize, &Node)) -> Result<(), Fault> {
    tree::write(object, written, out, mark).map_err(|fault| fault.or_at(&object.origin))?;
    if out.len() > MAX_OUTPUT_BYTES { Err(output_too_large()) } else { Ok(()) }
}
