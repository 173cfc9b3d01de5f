//! Which texts an error may quote.

use manifestry_engine::model::{ReadOptions, Report, read_tree};
use manifestry_engine::render;
use manifestry_value::Findings;

const SET: &str = "apiVersion: manifestry/v1\nkind: ParameterSet\nmetadata: {name: s}\n";
const COMPONENT: &str = "apiVersion: manifestry/v1\nkind: Component\nmetadata: {name: c}\n";

#[track_caller]
fn said_of(text: &str) -> String {
    let Report { errors, warnings, .. } = render::read(text.as_bytes(), &ReadOptions::default()).report;
    assert!(errors.iter().chain(&warnings).any(|found| found.source.is_some()), "nothing is wrong with {text}");
    serde_json::json!([errors, warnings]).to_string()
}

#[test]
fn a_broken_text_is_not_quoted_unless_it_is_known_to_be_no_sensitive_set() {
    let broken = "spec:\n  values:\n    password: hunter2: x\n";
    for text in [
        format!("{SET}{broken}  \"\\x73ensitive\": true\n"),
        format!("{SET}{broken}  sensitve: true\n"),
        // It is cut short before it says so.
        format!("{SET}{broken}"),
        format!("{broken}{SET}"),
        // The `---` is missing.
        format!("{COMPONENT}spec: {{}}\n{SET}{broken}"),
        format!("{COMPONENT}spec: {{}}\n{broken}{SET}"),
        "{apiVersion: manifestry/v1, kind: ParameterSet, metadata: {name: S}, spec: {values: {a: hunter2}}}".into(),
        "{apiVersion: manifestry/v1, kind: ParamSet, metadata: {name: s}, spec: {values: {a: hunter2}}}".into(),
        "{apiVersion: v1, kind: secret, stringData: {a: hunter2}}".into(),
        "apiVersion: v1\nkind: Secret\nstringData:\n  a: hunter2: x\n".into(),
        "kind: List\nitems: [hunter2]\n".into(),
    ] {
        assert!(!said_of(&text).contains("hunter2"), "{text}");
    }
}

#[test]
fn a_broken_component_is_quoted_whatever_words_it_holds() {
    for rest in ["spec:\n  values:\n    sensitive: shown: x\n", "spec:\n  values:\n    shown: !sensitive x\n"] {
        assert!(said_of(&format!("{COMPONENT}{rest}")).contains("shown: "), "{rest}");
    }
    // There it may be meant for a set, so it closes the text.
    assert!(!said_of(&COMPONENT.replace("name: c", "name: C, sensitive: shown")).contains("sensitive: shown"));
}

#[test]
fn values_are_quoted_but_not_a_document_in_their_place() {
    let is_quoted =
        |text: &str| !read_tree(text.as_bytes(), None, &mut Findings::default()).unwrap().origin.source.is_sensitive();
    assert!(is_quoted("caseInsensitive: true"));
    assert!(!is_quoted(&format!("{SET}spec: {{values: {{a: hunter2}}}}")));
}
