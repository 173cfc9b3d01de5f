#![no_main]

//! The input is an expression, tried in each place where a template can hold one.

use manifestry_value::{Node, Origin, Source};

const SECRET: &str = "Qx7Xv9Lk2Pw5Zr8";

libfuzzer_sys::fuzz_target!(|expression: &str| {
    let quoted = |text: String| Node::string(text, &Origin::start_of(&Source::of(""))).to_json();
    let (bare, braced) = (quoted(expression.to_owned()), quoted(format!("${{{{ {expression} }}}}")));
    let spec = match expression.len() % 8 {
        0 => format!("{{a: {{$if: {bare}, b: 1}}}}"),
        1 => format!("{{$merge: {bare}}}"),
        2 => format!("[{{$for: {}, $value: '${{{{ v }}}}'}}]", quoted(format!("k, v in {expression}"))),
        3 => format!("{{a: {bare}, {braced}: 1}}"),
        _ => format!("{{a: {braced}}}"),
    };
    let input = format!(
        "{{apiVersion: manifestry/v1, kind: Component, metadata: {{name: c}}, spec: {{\
           values: {{i: 3, f: 1.10, s: 'é a,b', b: yes, l: [1, two, [3]], m: {{a: {{b: 1}}, c: x}}, z: null, p: ''}}, \
           resources: [{{apiVersion: a.example/v1, kind: A, metadata: {{name: a}}, spec: {spec}}}]}}}}\n---\n\
         {{apiVersion: manifestry/v1, kind: ParameterSet, metadata: {{name: s}}, spec: {{sensitive: true, values: {{p: {SECRET}}}}}}}\n---\n\
         {{apiVersion: manifestry/v1, kind: ApplicationConfiguration, metadata: {{name: a}}, \
           spec: {{components: [{{componentName: c, valuesFrom: [{{parameterSet: s}}]}}]}}}}"
    );
    let said = manifestry_fuzz::render(input.as_bytes());
    assert!(!said.contains(SECRET) || expression.contains(&SECRET[..2]), "a secret is shown: {said}");
});
