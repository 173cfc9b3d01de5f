//! Small inputs that would take unbounded time, memory or stack end in a diagnostic that names the limit.

use manifestry_value::Code;

use crate::support::{manifestry, preview};

fn component(spec: &str) -> String {
    format!(
        "{{apiVersion: manifestry/v1, kind: Component, metadata: {{name: c}}, spec: {{workload: {{apiVersion: a.example/v1, kind: A}}, {spec}}}}}"
    )
}

fn assert_refused(input: &str, code: Code, named: &str) {
    let errors = preview(input).report.errors;
    assert!(matches!(&errors[..], [only] if only.code == code && only.message.contains(named)), "{errors:#?}");
}

fn doubling(first: &str, times: usize) -> String {
    (1..=times).fold(format!("a0: &a0 {first}"), |text, level| {
        format!("{text}, a{level}: &a{level} [*a{0}, *a{0}]", level - 1)
    })
}

#[test]
fn input_past_32_mib_is_refused() {
    let ran = manifestry(&["render", "-"], &vec![b'#'; (32 << 20) + 1]);
    assert!(ran.code == Some(1) && ran.stderr.contains("32 MiB"), "{}", ran.stderr);
}

#[test]
fn a_list_of_too_many_documents_is_not_read_to_its_end() {
    for start in ["[", "{kind: List, items: ["] {
        assert_refused(
            &format!("{start}{} }} never closed", "{},".repeat(120_000)),
            Code::LimitExceeded,
            "100,000 documents",
        );
    }
}

#[test]
fn documents_are_counted_however_they_are_joined() {
    for input in ["a\n---\n".repeat(100_001), "{}".repeat(100_001), format!("[{}]", "{},".repeat(100_001))] {
        assert_refused(&input, Code::LimitExceeded, "100,000 documents");
    }
}

#[test]
fn too_many_written_nodes_are_refused_before_any_is_parsed() {
    // The parser would stop at the unknown tag.
    let half = format!("[!unknown a, {}]\n", "{a},".repeat(850_000));
    assert_refused(&format!("{half}---\n{half}"), Code::LimitExceeded, "5,000,000 nodes");
}

#[test]
fn nesting_is_bounded_however_it_comes_about() {
    let nested = |inner: &str, depth| format!("{}{inner}{}", "[".repeat(depth), "]".repeat(depth));
    let long_path = ["k"; 100].join(".");
    let inputs = [
        nested("", 100_000),
        "- ".repeat(100_000),
        component(&format!("values: {{a: &a {}, b: {}}}", nested("", 100), nested("*a", 100))),
        component(&format!("values: {{a: {}}}, parameters: [{{name: a, fieldPaths: [{long_path}]}}]", nested("", 100))),
        component(&format!("parameters: [{{name: a, fieldPaths: [{long_path}.{long_path}]}}]")),
    ];
    inputs.iter().for_each(|input| assert_refused(input, Code::LimitExceeded, "128 levels"));
}

#[test]
fn aliases_of_a_long_string_count_by_their_bytes() {
    assert_refused(
        &component(&format!("values: {{{}}}", doubling(&"x".repeat(100_000), 12))),
        Code::LimitExceeded,
        "64 MiB",
    );
}

#[test]
fn copies_made_by_paths_count_as_work() {
    let paths: Vec<_> = (0..100).map(|index| format!("spec.p{index}")).collect();
    let spec =
        format!("values: {{{}}}, parameters: [{{name: a17, fieldPaths: [{}]}}]", doubling("x", 17), paths.join(", "));
    assert_refused(&component(&spec), Code::LimitExceeded, "steps");
}

#[test]
fn a_schema_that_doubles_its_references_ends_at_a_limit() {
    let level = |n: usize| format!("d{n}: {{anyOf: [{{$ref: '#/$defs/d{0}'}}, {{$ref: '#/$defs/d{0}'}}]}}", n + 1);
    let definitions: Vec<_> = (0..40).map(level).collect();
    let spec = format!("schema: {{$ref: '#/$defs/d0', $defs: {{{}, d40: false}}}}", definitions.join(", "));
    assert_refused(&component(&spec), Code::LimitExceeded, "steps");
}

#[test]
fn a_reference_loop_is_refused() {
    assert_refused(&component("schema: {allOf: [{$ref: '#'}]}"), Code::InvalidSchema, "loop");
}

#[test]
fn a_long_chain_of_references_does_not_overflow_the_stack() {
    let link = |n: usize| format!("d{n}: {{properties: {{v: {{$ref: '#/$defs/d{}'}}}}}}", n + 1);
    let definitions: Vec<_> = (0..5000).map(link).collect();
    let spec = format!("schema: {{$ref: '#/$defs/d0', $defs: {{{}, d5000: true}}}}", definitions.join(", "));
    let ran = manifestry(&["render", "-"], component(&spec).as_bytes());
    assert!(ran.code == Some(0) || ran.stderr.contains("limit-exceeded"), "{:?}: {}", ran.code, ran.stderr);
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    let fields: Vec<_> = (0..5000).map(|index| format!("f{index}: 1")).collect();
    let errors = preview(&component(&fields.join(", "))).report.errors;
    assert_eq!((errors.len(), errors[1000].code), (1001, Code::LimitExceeded));
}

#[test]
fn references_to_one_large_schema_multiply_neither_the_work_of_compiling_nor_the_errors() {
    let schema = |keyword: &str, count: usize| {
        let names = Vec::from_iter((0..count).map(|number| format!("k{number}"))).join(", ");
        let references = vec!["{$ref: '#/$defs/a'}"; count].join(", ");
        component(&format!("schema: {{{keyword}: [{references}], $defs: {{a: {{required: [{names}]}}}}}}"))
    };
    assert_refused(&schema("anyOf", 2500), Code::LimitExceeded, "5,000,000 subschemas and names");
    for keyword in ["anyOf", "allOf"] {
        assert_refused(&schema(keyword, 800), Code::LimitExceeded, "do not meet the schema");
    }
    assert_refused(&schema("anyOf", 100), Code::SchemaViolation, "anyOf");
}
