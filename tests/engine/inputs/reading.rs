//! How a stream becomes documents, each with a text of its own.

use manifestry_engine::model::ReadOptions;
use manifestry_engine::render::{self, Input};
use manifestry_value::{Code, stream};

use crate::support::{preview, rendered};

fn set(name: &str) -> String {
    format!(
        "apiVersion: manifestry/v1\nkind: ParameterSet\nmetadata: {{name: {name}}}\nspec: {{values: {{v: 1.10}}}}\n"
    )
}

/// The text of each document, which must read back as the same document.
fn texts(input: &str) -> Vec<String> {
    let loaded = render::read(input.as_bytes(), &ReadOptions::default());
    assert_eq!(loaded.report.errors, []);
    let text = |input: &Input| {
        let stored = Input::from_revision(input.document.text(), None, 1).unwrap();
        assert_eq!(
            stored.document.root.to_yaml_as_written().unwrap(),
            input.document.root.to_yaml_as_written().unwrap()
        );
        input.document.text().to_owned()
    };
    loaded.inputs.iter().map(text).collect()
}

#[test]
fn a_stream_is_cut_at_its_markers() {
    type Parts = &'static [(&'static str, u32)];
    let table: [(&str, Parts, &str); 11] = [
        ("---\na: 1\n---\nb: 2\n", &[("a: 1\n", 1), ("b: 2\n", 3)], "a bare marker belongs to no part"),
        ("# head\n---\na: 1\n", &[("# head\n---\na: 1\n", 0)], "a heading stays with its document"),
        ("%YAML 1.2\n---\na: 1\n", &[("%YAML 1.2\n---\na: 1\n", 0)], "so does a directive"),
        ("--- # note\na: 1\n", &[("--- # note\na: 1\n", 0)], "a marker with a comment is kept"),
        ("--- {a: 1}\n--- {b: 2}", &[("--- {a: 1}\n", 0), ("--- {b: 2}", 1)], "a marker with content is kept"),
        ("# one\n---\n# two\n---\na: 1\n", &[("a: 1\n", 4)], "a part never holds two documents"),
        ("a: 1\n...\nb: 2\n... # end\n", &[("a: 1\n", 0), ("b: 2\n", 2)], "an end marker ends a part"),
        ("a: |\n  ---\n----: 1\n", &[("a: |\n  ---\n----: 1\n", 0)], "only a whole marker in the first column counts"),
        ("a: 1\r---\rb: 2\r\n---\r\nc: 3", &[("a: 1\r", 0), ("b: 2\r\n", 2), ("c: 3", 4)], "any line end"),
        ("a: 1\n\u{feff}---\n\u{feff}b: 2\n", &[("a: 1\n", 0), ("b: 2\n", 2)], "byte order marks of joined files"),
        ("{\"a\": 1}\n{\"b\": 2}\n", &[("{\"a\": 1}\n", 0), ("{\"b\": 2}\n", 1)], "JSON objects in a row"),
    ];
    for (input, parts, reason) in table {
        let cut: Vec<_> = stream::split(input).iter().map(|part| (part.text, part.lines_before)).collect();
        assert_eq!(cut, parts, "{reason}");
    }
}

#[test]
fn a_directive_is_judged_even_if_no_content_follows_it() {
    for input in ["%YAML 1.1\n", "%YAML 1.1\n...\n", "%YAML 1.1 x\n---\n", "%YAML 1.1\n%YAML 1.2\n---\n", "%a: 1\n"] {
        for input in [input.to_owned(), format!("{}...\n{input}", set("a"))] {
            assert_eq!(
                Vec::from_iter(preview(&input).report.errors.iter().map(|it| it.code)),
                [Code::Syntax],
                "{input}"
            );
        }
    }
    assert_eq!(texts(&format!("%YAML 1.2\n---\n---\n{}", set("a"))), [set("a")]);
}

#[test]
fn a_document_has_the_same_text_alone_and_among_others() {
    let commented = format!("# why\n{}# done\n", set("b"));
    assert_eq!(texts(&format!("{}---\n{commented}---\n", set("a"))), [set("a"), commented.clone()]);
    assert_eq!(texts(&commented), [commented]);
}

#[test]
fn an_item_of_a_list_keeps_its_own_lines_and_comments() {
    let item = |name| format!("- {}  # note\n", set(name).trim_end().replace('\n', "\n  "));
    let list = format!("apiVersion: v1\nitems:\n{}{}kind: List\n", item("a"), item("b"));
    assert_eq!(texts(&list), [item("a").replacen('-', " ", 1), item("b").replacen('-', " ", 1)]);
}

#[test]
fn an_item_that_cannot_stand_alone_is_written_out_with_its_text() {
    let list = "kind: List\nshared: &v {v: 1.10}\nitems: [{apiVersion: manifestry/v1, kind: ParameterSet, metadata: {name: a}, spec: {values: *v}}]";
    assert_eq!(
        texts(list),
        ["apiVersion: manifestry/v1\nkind: ParameterSet\nmetadata:\n  name: a\nspec:\n  values:\n    v: 1.10\n"]
    );
}

#[test]
fn lines_count_from_the_input_and_in_a_record_from_the_revision() {
    let component = "apiVersion: manifestry/v1\nkind: Component\nmetadata: {name: c}\nspec: {}\n";
    let report = preview(&format!("{}---\n{component}", set("a"))).report;
    let line = |report: &manifestry_engine::model::Report| report.errors[0].source.as_ref().unwrap().line;
    assert_eq!((line(&report), line(&report.in_revisions())), (9, 4));
}

#[test]
fn an_error_in_an_embedded_document_has_its_own_line() {
    let input = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: m}\ndata:\n  v.yaml: |\n\n    a: 1\n    b: 2\n---\n\
        {apiVersion: manifestry/v1, kind: Component, metadata: {name: c}, spec: {values: {a: 0}, resources: []}}\n---\n\
        {apiVersion: manifestry/v1, kind: ApplicationConfiguration, metadata: {name: a}, \
        spec: {components: [{componentName: c, valuesFrom: [{configMap: m, key: v.yaml}]}]}}";
    let errors = preview(input).report.errors;
    let source = errors[0].source.as_ref().unwrap();
    assert_eq!((errors[0].code, source.line, source.column), (Code::UnknownParameter, 8, 5));
    assert_eq!(source.text.as_deref(), Some("    b: 2"));
}

#[test]
fn a_last_line_end_changes_no_block_scalar() {
    let input = "apiVersion: manifestry/v1\nkind: Component\nmetadata: {name: c}\nspec:\n  workload:\n    apiVersion: v1\n    kind: ConfigMap\n    data:\n      a: |\n        text\n";
    assert_eq!(rendered(input).yaml(), rendered(input.trim_end()).yaml());
}
