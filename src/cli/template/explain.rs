//! `--explain`: each line's origin, as a comment, so that the output still reads as the same objects.

use std::fmt::Write;

use crate::cli::diagnostics::printable;
use manifestry_engine::chart::{Document, Provenance, Rendered};

pub(super) fn annotated(rendered: &Rendered, document: &Document) -> Vec<u8> {
    /// Comments line up here, unless the line is longer.
    const COLUMN: usize = 48;
    let (bytes, mut out, mut copied) = (document.text.bytes(), Vec::new(), 0);
    for (end, provenance) in rendered.explain(document) {
        let width = bytes[..end].iter().rev().take(COLUMN).take_while(|byte| **byte != b'\n').count();
        out.extend_from_slice(&bytes[std::mem::replace(&mut copied, end)..end]);
        out.extend(format!("{:1$} # {2}", "", COLUMN - width, printable(&story(&provenance))).bytes());
    }
    out.extend_from_slice(&bytes[copied..]);
    out
}

/// `prod.yaml:7 (overrides 1 at web/values.yaml:9), via web/templates/app.yaml:31`
fn story(provenance: &Provenance<'_>) -> String {
    let mut causes: Vec<String> = Vec::new();
    for (value, overridden) in &provenance.values {
        let mut cause = value.origin.to_string();
        for (index, old) in overridden.iter().enumerate() {
            let lead = if index == 0 { " (overrides" } else { "," };
            write!(cause, "{lead} {} at {}", old.shown(), old.origin).ok();
        }
        causes.push(cause + if overridden.is_empty() { "" } else { ")" });
    }
    if causes.is_empty() {
        causes.extend(provenance.keys.iter().map(|origin| format!("the key at {origin}")));
    }
    causes.extend((!provenance.generated.is_empty()).then(|| "generated".to_owned()));
    causes.dedup();
    let templates: Vec<String> = provenance.templates.iter().map(ToString::to_string).collect();
    if causes.is_empty() {
        templates.join(", ")
    } else {
        format!("{}, via {}", causes.join(", "), templates.join(", "))
    }
}
