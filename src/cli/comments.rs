//! `--explain` of `template` and `kustomize`: origins as comments, so that the output still reads as the same objects.

use std::fmt::Write;

use super::diagnostics::printable;
use manifestry_value::Node;

/// Each comment goes at its offset, which is the end of a line. They come in order.
pub(super) fn insert(text: &[u8], comments: impl IntoIterator<Item = (usize, String)>) -> Vec<u8> {
    /// Comments line up here, unless the line is longer.
    const COLUMN: usize = 48;
    let (mut out, mut copied) = (Vec::new(), 0);
    for (end, comment) in comments {
        let width = text[..end].iter().rev().take(COLUMN).take_while(|byte| **byte != b'\n').count();
        out.extend_from_slice(&text[std::mem::replace(&mut copied, end)..end]);
        out.extend(format!("{:1$} # {2}", "", COLUMN - width, printable(&comment)).bytes());
    }
    out.extend_from_slice(&text[copied..]);
    out
}

/// `prod.yaml:7 (overrides 1 at web/values.yaml:9)`
pub(super) fn origin<'a>(value: &Node, overridden: impl IntoIterator<Item = &'a Node>) -> String {
    let (mut text, mut end) = (value.origin.to_string(), "");
    for old in overridden {
        let lead = if end.is_empty() { " (overrides" } else { "," };
        write!(text, "{lead} {} at {}", old.shown(), old.origin).ok();
        end = ")";
    }
    text + end
}
