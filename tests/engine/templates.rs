//! What travels with a value through a template: its secrecy, its origin, and whether anything reads it.

use manifestry_engine::render::{ExplainFilter, explain};
use manifestry_value::Code;

use crate::expressions::{component, whole};
use crate::support::{preview, rendered};

const APPLICATION: &str = "---\n{apiVersion: manifestry/v1, kind: ApplicationConfiguration, metadata: {name: shop}, spec: {components: [{componentName: c, ";

fn with_secrets(spec: &str) -> String {
    let set = "---\n{apiVersion: manifestry/v1, kind: ParameterSet, metadata: {name: s}, spec: {sensitive: true, values: {word: hunter2, pin: 7351, doc: 'hunter2: [7351]', list: [hunter2]}}}";
    let component = component("{word: null, pin: null, doc: null, list: null, open: {hunter2: a, b: c}}", "{}", spec);
    format!("{component}{APPLICATION}valuesFrom: [{{parameterSet: s}}]}}]}}}}\n{set}\n")
}

fn masked(spec: &str) -> String {
    rendered(&with_secrets(spec)).objects()[0].get("spec").unwrap().masked().to_json()
}

#[test]
fn whatever_is_computed_from_a_secret_is_secret() {
    let computed = [
        "values.word",
        "values.word + '!'",
        "values.pin + 1",
        "-values.pin",
        "size(values.word)",
        "size(values.list)",
        "values.word == 'x'",
        "values.list == ['x']",
        "'x' in values.list",
        "values.pin > 1 && true",
        "empty(values.word)",
        "values.pin > 1 ? values.open.b : 'x'",
        "values.open[values.word]",
        "toJson([values.word])",
        "toYaml(values)",
        "base64(bytes(values.word))",
        "sha256(values.word)",
        "values.word.split('t')[0]",
        "values.list.join()",
        "'%s'.format([values.list])",
        "'%d'.format([values.pin])",
        "values.word.matches('h')",
        "string(values.pin)",
        "fromYaml(values.doc).hunter2[0]",
        "fromYaml(values.doc).map(k, k)[0]",
        "has(fromYaml(values.doc).x)",
        "size(fromYaml(values.doc))",
        "['h', 'x'].filter(c, values.word.startsWith(c))[0]",
        "toJson({values.word: 1})",
        "values.list.exists(x, x == 'a')",
        "values.list.exists_one(x, x == 'a')",
        "{values.word: 1}.map(k, k)[0]",
        "'hunter2' in {'b': 1, values.word: 1}",
        "has({'b': 1, values.word: 1}.hunter2)",
        "{values.word: 1}.hunter2",
        "timestamp(values.pin).getHours()",
        "int(values.word) == 1 || true",
    ];
    for expression in computed {
        assert_eq!(masked(&whole(expression)), r#""(secret)""#, "{expression}");
    }
    for spec in [
        r#""a-${{ values.word }}""#,
        r#"{"${{ values.word }}": 1}"#,
        "{$merge: fromYaml(values.doc)}",
        r#"[{$for: "k, v in fromYaml(values.doc)", $value: "${{ k }}"}]"#,
    ] {
        assert!(masked(spec).contains("(secret)") && !masked(spec).contains("hunter2"), "{spec}");
    }
}

#[test]
fn what_only_stands_beside_a_secret_stays_open() {
    let expression =
        "{'a': base64(values.word), 'b': values.open.b + '!', 'c': values.word != null, 'd': size(values.open)}";
    assert_eq!(masked(&whole(expression)), r#"{"a":"(secret)","b":"c!","c":true,"d":2}"#);
}

#[test]
fn no_failure_shows_a_secret() {
    let failing = [
        "int(values.word)",
        "values.word + 1",
        "values.pin + 'a'",
        "[1][values.pin]",
        "values.word.a",
        "!values.word",
        "'a'.charAt(values.pin)",
        "(values.word + 'x') < 1",
        "fromYaml(values.doc + '\\n' + values.doc)",
        "{values.word: 1, 'hunter2': 2}",
        "'a'.matches(values.word + '(')",
        "duration(values.word)",
        "values.word.map(x, x)",
    ];
    for expression in failing {
        let report = preview(&with_secrets(&whole(expression))).report;
        let said: String = report.errors.iter().map(|error| error.message.as_str()).collect();
        assert!(report.failed() && !said.contains("hunter2") && !said.contains("7351"), "{expression}: {said}");
    }
}

#[test]
fn explain_follows_a_value_through_lets_and_names_the_inputs_of_a_computation() {
    let input = "apiVersion: manifestry/v1
kind: Component
metadata: {name: c}
spec:
  values:
    a: 1
    b: {c: 2}
  let:
    alias: ${{ values.b }}
  resources:
  - apiVersion: example.com/v1
    kind: Probe
    metadata: {name: p}
    spec:
      passed: ${{ values.a }}
      sum: ${{ values.a + values.b.c }}
      text: |

        first
          then ${{ values.a }}
      c: 0
      $merge: alias
";
    let fields = explain(&rendered(input), &ExplainFilter::default());
    let lines = |path: &str| {
        let field = serde_json::to_value(fields.iter().find(|field| field.path == path).unwrap()).unwrap();
        let via = field["via"].as_array().unwrap().iter();
        [&field["source"]].into_iter().chain(via).map(|at| at["line"].as_u64().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(lines("spec.passed"), [6, 15]);
    assert_eq!(lines("spec.sum"), [16, 6, 7]);
    assert_eq!(lines("spec.text"), [20, 6]);
    assert_eq!(lines("spec.c"), [7, 9, 22]);
    assert_eq!(fields.last().unwrap().overrode[0].value, 0);
}

fn unused(component: &str, values: &str) -> Vec<String> {
    let report = preview(&format!("{component}{APPLICATION}values: {values}}}]}}}}")).report;
    assert!(!report.failed(), "{:?}", report.errors);
    let warnings = report.warnings.into_iter().filter(|warning| warning.code == Code::UnusedValue);
    warnings.map(|warning| warning.path.unwrap()).collect()
}

#[test]
fn a_value_is_unused_only_if_no_expression_in_any_branch_could_read_it() {
    let table: [(&str, &[&str]); 8] = [
        ("values.m.a", &["m.b", "k"]),
        ("values['m'].?b.c", &["m.a", "m.b.d", "k"]),
        ("false ? values.m.a + values.m.b.c : 1", &["m.b.d", "k"]),
        ("has(values.m.b)", &["m.a", "k"]),
        ("values.m", &["k"]),
        ("values.m[values.k]", &[]),
        ("toJson(values)", &[]),
        ("[{'k': 1}].map(values, values.k)", &["m", "k"]),
    ];
    for (expression, paths) in table {
        let component = component("{m: {a: 0, own: 1}, k: null, idle: 1, gone: 1}", "{}", &whole(expression));
        assert_eq!(unused(&component, "{m: {a: 1, b: {c: 2, d: 3}}, k: a, gone: null}"), paths, "{expression}");
    }
}

#[test]
fn field_paths_and_the_branches_of_a_schema_read_values_too() {
    let component = "apiVersion: manifestry/v1
kind: Component
metadata: {name: c}
spec:
  parameters: [{name: written, fieldPaths: [spec]}, {name: idle}]
  schema:
    properties: {mode: {type: string}, size: {}}
    if: {properties: {mode: {const: big}}}
    then: {properties: {size: {default: 9}}}
  workload: {apiVersion: example.com/v1, kind: Probe}
";
    assert_eq!(unused(component, "{written: {a: 1}, idle: 1, mode: big}"), ["idle"]);
}
