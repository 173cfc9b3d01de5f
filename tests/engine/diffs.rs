use manifestry_engine::render::{Diff, Manifests, diff};
use serde_json::json;

use crate::support::rendered;

fn pod(container: &str, password: &str) -> Manifests {
    let manifests = rendered(&format!(
        "{{apiVersion: manifestry/v1, kind: ParameterSet, metadata: {{name: s}}, spec: {{sensitive: true, values: {{password: {password}}}}}}}\n---\n\
         {{apiVersion: manifestry/v1, kind: ApplicationConfiguration, metadata: {{name: a}}, \
           spec: {{components: [{{componentName: c, valuesFrom: [{{parameterSet: s}}]}}]}}}}\n---\n\
         {{apiVersion: manifestry/v1, kind: Component, metadata: {{name: c}}, spec: {{\
           parameters: [{{name: password, fieldPaths: ['spec.containers[0].env[+name=PASSWORD].value']}}], \
           workload: {{apiVersion: v1, kind: Pod, spec: {{containers: [{{name: app, image: i, {container}}}]}}}}}}}}"
    ));
    Manifests::from_record(manifests.yaml(), &manifests.secret_marks()).unwrap()
}

fn fields(diff: &Diff) -> serde_json::Value {
    json!(diff.objects.iter().flat_map(|object| &object.fields).collect::<Vec<_>>())
}

#[test]
fn one_new_env_entry_is_one_change() {
    let diff = diff(&pod("env: [{name: B}]", "hunter2"), &pod("env: [{name: A, value: x}, {name: B}]", "hunter2"));
    let added =
        json!({"path": "spec.containers[name=app].env[name=A]", "change": "added", "to": {"name": "A", "value": "x"}});
    assert_eq!(fields(&diff), json!([added]));
    assert!(
        diff.text.contains("\n+    - name: A\n+      value: x\n") && !diff.text.contains("hunter2"),
        "{}",
        diff.text
    );
}

#[test]
fn one_new_argument_is_one_change() {
    let diff = diff(&pod("args: [a, c, d]", "p"), &pod("args: [a, b, c, d]", "p"));
    assert_eq!(fields(&diff), json!([{"path": "spec.containers[name=app].args[1]", "change": "added", "to": "b"}]));
}

#[test]
fn another_order_is_a_change() {
    let diff = diff(&pod("env: [{name: A}, {name: B}]", "p"), &pod("env: [{name: B}, {name: A}]", "p"));
    assert_eq!(fields(&diff), json!([{"path": "spec.containers[name=app].env", "change": "reordered"}]));
}

#[test]
fn a_changed_secret_shows_as_a_change_and_no_more() {
    let diff = diff(&pod("", "hunter2"), &pod("", "hunter3"));
    let path = "spec.containers[name=app].env[name=PASSWORD].value";
    assert_eq!(fields(&diff), json!([{"path": path, "change": "changed", "from": "(secret)", "to": "(secret)"}]));
    assert!(diff.text.contains("-      value: (secret)\n+      value: (secret, changed)\n"), "{}", diff.text);
}

#[test]
fn a_value_that_became_secret_is_masked_on_both_sides() {
    let open = Manifests::from_record(pod("", "hunter2").yaml(), &[]).unwrap();
    let diff = diff(&open, &pod("env: [{name: A}]", "hunter2"));
    assert!(diff.text.contains("(secret)") && !json!(diff).to_string().contains("hunter2"), "{}", diff.text);
}

#[test]
fn objects_are_matched_by_identity_not_by_position() {
    let manifests = |names: &[&str]| {
        let objects: Vec<_> =
            names.iter().map(|name| format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\n")).collect();
        Manifests::from_record(&objects.join("---\n"), &[]).unwrap()
    };
    let diff = diff(&manifests(&["a", "b"]), &manifests(&["c", "a"]));
    let changes: Vec<_> = diff.objects.iter().map(|object| (&object.object, object.change)).collect();
    assert_eq!(json!(changes), json!([["ConfigMap/c", "added"], ["ConfigMap/b", "removed"]]));
    assert!(diff.text.starts_with("--- /dev/null\n+++ b/ConfigMap/c\n"), "{}", diff.text);
}
