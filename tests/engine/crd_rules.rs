//! A CRD's `x-kubernetes-validations`, and Kubernetes' CEL libraries against what a real API server said.

use manifestry_engine::model::{Diagnostic, Report};
use manifestry_value::Code;
use serde_json::{Value, json};

use crate::support::preview;

/// The CRD is on line 1, and `spec`, a block map, starts on line 11.
fn report(change: impl FnOnce(&mut Value), spec: &str) -> Report {
    let mut crd: Value = serde_json::from_str(include_str!("../kubernetes/expressions.json")).unwrap();
    change(&mut crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]);
    let head = "apiVersion: manifestry/v1\nkind: Component\nmetadata: {name: a}\nspec:\n  workload:";
    let spec = spec.replace('\n', "\n      ");
    preview(&format!("{crd}\n---\n{head}\n    apiVersion: example.com/v1\n    kind: Trial\n    spec:\n      {spec}\n"))
        .report
}

fn errors(rule: Value, spec: &str) -> Vec<Diagnostic> {
    report(|schema| schema["x-kubernetes-validations"] = json!([rule]), spec).errors
}

/// `scripts/generate/rule_verdicts.py` writes the table.
#[test]
fn each_expression_has_the_answer_that_the_server_gave() {
    let mut wrong = Vec::new();
    for (theirs, rule) in include_str!("../kubernetes/expressions.tsv").lines().map(|it| it.split_once('\t').unwrap()) {
        let found = errors(json!({"rule": rule, "message": "it is false"}), "empty: null");
        let ours = match found.first() {
            None => "true",
            Some(error) if error.code == Code::InvalidSchema => "refused",
            Some(error) if error.message.ends_with("it is false") => "false",
            Some(_) => "error",
        };
        if ours != theirs {
            wrong.push(format!("{rule}: {ours}, not {theirs}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_message_is_the_computed_one_or_else_the_plain_one_or_else_the_rule() {
    let said = |computed: &str| {
        let rule = json!({"rule": "self.text == 'a'", "message": "plain", "messageExpression": computed});
        errors(rule, "text: b").remove(0).message
    };
    assert_eq!(said("'it is ' + self.text"), "the CRD says: it is b");
    for useless in ["self.absent", "' '", r"'two\nlines'"] {
        assert_eq!(said(useless), "the CRD says: plain");
    }
    assert!(errors(json!({"rule": "self.text == 'a'"}), "text: b")[0].message.contains("self.text == "));
}

#[test]
fn a_failure_is_at_the_line_that_set_the_value_of_its_field_path() {
    let rows = [(".text", "spec.text", 12), (".labels['k']", "spec.labels.k", 14), (".absent", "spec.absent", 11)];
    for (field, path, line) in rows {
        let found = errors(json!({"rule": "false", "fieldPath": field}), "number: 1\ntext: b\nlabels:\n  k: w");
        let place = (found[0].code, found[0].path.as_deref(), found[0].source.as_ref().unwrap().line);
        assert_eq!(place, (Code::InvalidValue, Some(path), line));
    }
}

#[test]
fn rules_see_defaults_and_skip_what_is_absent_or_compares_with_an_old_object() {
    assert!(errors(json!({"rule": "self.text == 'a' && self.number == 1.0"}), "number: 1").is_empty());
    assert!(errors(json!({"rule": "self.text != oldSelf.text"}), "number: 1").is_empty());
    assert_eq!(errors(json!({"rule": "oldSelf.hasValue()", "optionalOldSelf": true}), "number: 1").len(), 1);
    let never =
        |schema: &mut Value| schema["properties"]["absent"]["x-kubernetes-validations"] = json!([{"rule": "false"}]);
    assert!(report(never, "number: 1").errors.is_empty());
    assert_eq!(report(never, "absent: here").errors[0].path.as_deref(), Some("spec.absent"));
}

#[test]
fn a_rule_a_pattern_or_a_default_that_the_server_refuses_is_an_invalid_schema() {
    let flaws = [
        ("x-kubernetes-validations", json!([{"rule": "self ==="}])),
        ("x-kubernetes-validations", json!([{"rule": "true", "messageExpression": "nothing"}])),
        ("x-kubernetes-validations", json!([{"rule": "self != 'a'"}])),
        ("pattern", json!("(?=a)")),
        ("default", json!("far too long")),
    ];
    for (keyword, value) in flaws {
        let found = report(|schema| schema["properties"]["text"][keyword] = value.clone(), "text: b").errors;
        assert_eq!(Vec::from_iter(found.iter().map(|it| it.code)), [Code::InvalidSchema], "{value}");
    }
}

#[test]
fn an_endless_rule_ends_at_a_limit() {
    let endless = "lists.range(9999).all(a, lists.range(9999).all(b, lists.range(9999).all(c, a + b + c >= 0)))";
    assert_eq!(errors(json!({"rule": endless}), "number: 1")[0].code, Code::LimitExceeded);
}

#[test]
fn the_last_day_of_all_is_a_time() {
    let is_late = || json!({"rule": "self.time > timestamp('2100-01-01T00:00:00Z')"});
    assert_eq!(
        ["9999-12-31T23:59:59Z", "2099-12-31T23:59:59Z"].map(|it| errors(is_late(), &format!("time: '{it}'")).len()),
        [0, 1]
    );
}
