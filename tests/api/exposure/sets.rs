//! A set that was once sensitive, or was meant to be.

use serde_json::json;

use super::{PASSWORD, assert_clean, assert_reader_finds_nothing};
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

on_both_databases!(a_set_that_becomes_sensitive_is_masked_in_its_past_too);

const SECRETS: &str = "/v1/namespaces/team/parametersets/secrets";

/// The password reaches no Secret, so only the set's flag can protect it.
const POD: &str = r#"apiVersion: manifestry/v1
kind: Component
metadata: {name: web}
spec:
  values: {password: none, version: none, pin: 0}
  resources:
    - apiVersion: v1
      kind: Pod
      metadata: {name: web, annotations: {pin: "${{ values.pin }}", encoded: "${{ base64(values.password) }}"}}
      spec: {containers: [{name: web, image: "${{ values.password }}:${{ values.version }}"}]}
"#;

fn a_set_that_becomes_sensitive_is_masked_in_its_past_too(backend: Backend) {
    let app = TestApp::start(backend);
    let (reader, values) = (app.token("reader", "team", "read"), format!("password: {PASSWORD}, pin: 48291736"));
    app.apply(&[POD, &set("prod", "version: one"), &set("secrets", &values), &shop_application()]);
    let found = || reader.json(&format!("/v1/objects?since=2000-01-01T00:00:00Z&image={PASSWORD}"))["items"].take();
    let conversions = || column(&reader.json(&format!("{SHOP}/renders/1"))["conversions"], "value");
    assert_eq!((column(&found(), "number"), conversions()), (json!([1]), json!(["48291736"])));

    app.apply(&[&sensitive_set("secrets", &values)]);
    assert_reader_finds_nothing(&reader, &["parametersets/secrets"], 2);
    assert_eq!((found(), conversions()), (json!([]), json!(["(secret)"])));
    assert!(reader.get(&format!("{SHOP}/renders/1/diff")).text().contains("name: web"));
    let earlier = reader.with_header("If-None-Match", "\"1\"").get(&format!("{SECRETS}/revisions/1")).expect(200);
    assert_eq!(earlier.header("cache-control"), "no-store");
    assert!(app.get(&format!("{SECRETS}/revisions/1")).text().contains(PASSWORD));
}

#[test]
fn a_set_that_loses_its_flag_stays_masked_and_serves_other_namespaces() {
    let app = TestApp::start(Backend::Sqlite);
    let values = format!("password: {PASSWORD}");
    app.apply(&[POD, &set("prod", "version: one"), &sensitive_set("secrets", &values), &shop_application()]);
    let edited = set("secrets", &format!("password: {PASSWORD}-b"));
    assert_clean("a dry run", &app.try_apply("&dryRun=true", &[&edited]).expect(200).text());
    app.apply(&[&edited]);
    assert_reader_finds_nothing(&app.token("reader", "team", "read"), &["parametersets/secrets"], 2);

    let foreign = application("guest", "componentName: team/web, valuesFrom: [{parameterSet: team/secrets}]");
    app.apply(&[&in_namespace("other", &foreign)]);
}

#[test]
fn a_misplaced_flag_is_refused_without_quoting_a_line() {
    let app = TestApp::start(Backend::Sqlite);
    let open = set("secrets", &format!("password: {PASSWORD}"));
    let config_map =
        format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: a}}, sensitive: true, data: {{a: {PASSWORD}}}}}");
    for slip in [
        open.replace("name: secrets", "name: secrets, sensitive: true"),
        open.replace("name: secrets", "name: secrets, labels: {sensitive: 'true'}"),
        open.replace("password:", "sensitive: true, password:"),
        open.replace("password:", "db: {sensitive: yes}, password:"),
        open.clone() + "  sensitive:\n",
        open.clone() + "sensitive: true\n",
        open.clone() + "Sensitive: true\n",
        config_map,
    ] {
        let error = app.try_apply("", &[&slip]).problem(422, "invalid-document");
        assert!(error["message"].as_str().unwrap().contains("`sensitive`"), "{error}");
        assert_clean(&slip, &error.to_string());
    }
    app.apply(&[&(set("data", "sensitive: true") + "  sensitive: false\n"), &set("other", "sensitive: false")]);
}
