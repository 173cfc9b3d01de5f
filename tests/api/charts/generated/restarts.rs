//! A random annotation of pods, and a Job's random name, change when another field does.

use serde_json::json;

use super::{shop, warnings, web};
use crate::support::charts::{config_map, secret};
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

const DEPLOYMENT: &str = r#"apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata:
      labels: {app: web}
      annotations:
        restart: {{ randAlphaNum 8 | quote }}
        at: {{ now.UnixNano | quote }}
        sum: {{ include (print .Template.BasePath "/db.yaml") . | sha256sum | quote }}
    spec: {containers: [{name: web, image: web}]}
"#;

const JOB: &str = "apiVersion: batch/v1
kind: Job
metadata: {name: migrate-{{ randAlpha 8 | lower }} }
spec: {template: {spec: {restartPolicy: Never, containers: [{name: web, image: web}]}}}
";

#[test]
fn they_are_renewed_with_any_other_field_and_a_checksum_is_not() {
    let chart =
        web("1.0.0", &[DEPLOYMENT, JOB, &config_map("web", "v: x{{ .Values.v }}{{ if .Values.idle }}{{ end }}")])
            .with("templates/db.yaml", &secret("db", "password: x{{ randAlphaNum 8 }}"));
    let app = TestApp::start(Backend::Sqlite);
    let observe = || {
        let items = app.json(&format!("{SHOP}/manifests?format=json"))["items"].take();
        let notes = &items[2]["spec"]["template"]["metadata"]["annotations"];
        [&notes["restart"], &notes["at"], &items[3]["metadata"]["name"], &notes["sum"], &items[0]["stringData"]]
            .map(Clone::clone)
    };
    let changed = |change: &dyn Fn()| {
        let before = observe();
        change();
        Vec::from_iter(before.iter().zip(observe()).map(|(old, new)| *old != new))
    };
    assert_eq!(warnings(&app.install(&[&chart], &[&shop("v: a")])), json!(["generated-value"]));
    let renewed = [true, true, true, false, false];
    assert_eq!(changed(&|| drop(app.apply(&[&shop("v: a, idle: true")]))), [false; 5]);
    assert_eq!(changed(&|| assert_eq!(warnings(&app.apply(&[&shop("v: b")])), json!([]))), renewed);
    let patch = "componentName: web, values: {v: b}, patches: [{target: {kind: ConfigMap}, path: data.w, value: c}]";
    assert_eq!(changed(&|| drop(app.apply(&[&application("shop", patch)]))), renewed);
    assert_eq!(changed(&|| drop(app.post(&format!("{SHOP}/rotate"), "object: Secret/db").expect(200))), [true; 5]);
    assert_eq!(changed(&|| drop(app.post(&format!("{SHOP}/rollback"), "to: 1").expect(200))), renewed);
    app.database.verify(&["--replay"]).unwrap();
}
