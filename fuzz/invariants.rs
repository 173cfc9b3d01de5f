//! What must hold for any input, beyond not panicking.

#[path = "../tests/engine/kustomize/bundle.rs"]
pub mod bundle;

use manifestry_engine::model::ReadOptions;
use manifestry_engine::render::{self, Input, Manifests, Options, Reader};

pub use bundle::SECRET;

/// Renders `input`, and gives everything that it said apart from the manifests.
pub fn render(input: &[u8]) -> String {
    render_beside(input, &[])
}

/// The same with a chart's archive, unless that is empty.
pub fn render_beside(input: &[u8], chart: &[u8]) -> String {
    let mut reader = Reader::default();
    reader.add(input, &ReadOptions::default());
    reader.add(chart, &ReadOptions::default());
    let loaded = reader.finish();
    for Input { document, .. } in loaded.inputs.iter().filter(|_| chart.is_empty()) {
        let stored = Input::from_revision(document.text(), document.key.namespace.as_ref(), 1).expect("a stored text reads back");
        assert_eq!(stored.document.to_json(), document.to_json());
    }
    if loaded.report.failed() {
        return format!("{:?}", loaded.report);
    }
    let outcome = render::preview(&loaded.inputs, &Options::default());
    assert_eq!(outcome.manifests.is_none(), outcome.report.failed(), "a failure says why");
    let Some(manifests) = outcome.manifests else { return format!("{:?}", outcome.report) };
    let recorded = Manifests::from_record(manifests.yaml(), &manifests.secret_marks()).expect("the output reads back");
    assert_eq!(recorded.to_json(), manifests.to_json());
    let added = render::diff(&Manifests::default(), &recorded);
    format!("{:?} {added:?} {:?}", outcome.report, render::explain_lines(&manifests))
}

/// Runs a Go template that finds a secret in `$secret`, which neither its text nor its failure may show.
pub fn run_template(template: &str) {
    let shown = manifestry_gotemplate::trial::run(&format!("{{{{ $secret := .Secret {SECRET:?} }}}}{template}"));
    let (Ok(shown) | Err(shown)) = shown;
    assert_hidden(template, &shown);
}

pub fn assert_hidden(template: &str, shown: &str) {
    let is_written = template.contains(&SECRET[..2]) || template.contains(r"\x51\x78");
    assert!(!shown.contains(SECRET) || is_written, "a secret is shown: {shown}");
}
