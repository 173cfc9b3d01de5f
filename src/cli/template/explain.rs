//! `--explain`: the values and the template line that each line came from.

use crate::cli::comments;
use manifestry_engine::chart::{Document, Provenance, Rendered};

pub(super) fn annotated(rendered: &Rendered, document: &Document) -> Vec<u8> {
    let stories = rendered.explain(document).into_iter().map(|(end, provenance)| (end, story(&provenance)));
    comments::insert(document.text.bytes(), stories)
}

/// `prod.yaml:7 (overrides 1 at web/values.yaml:9), via web/templates/app.yaml:31`
fn story(provenance: &Provenance<'_>) -> String {
    let mut causes =
        Vec::from_iter(provenance.values.iter().map(|(value, old)| comments::origin(value, old.iter().copied())));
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
