//! The values of ordinary documents that reach a Secret.

use manifestry_engine::model::Digest;
use serde_json::json;

use super::{PASSWORD, assert_clean, assert_reader_finds_nothing};
use crate::support::charts::{Chart, config_map, secret};
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

on_both_databases!(a_path_is_masked_in_every_revision_and_its_value_in_every_record, an_upgrade_notes_the_paths);

const PROD: &str = "/v1/namespaces/team/parametersets/prod";

/// `data` is that of its Secret. The password also goes where nothing is secret by itself.
fn component(lets: &str, data: &str) -> String {
    format!(
        r#"apiVersion: manifestry/v1
kind: Component
metadata: {{name: web}}
spec:
  values: {{version: none, db: {{password: none}}}}
  let: {{{lets}}}
  resources:
    - {{apiVersion: v1, kind: ConfigMap, metadata: {{name: web}}, data: {{version: "${{{{ values.version }}}}", loud: "${{{{ base64(values.db.password) }}}}"}}}}
    - {{apiVersion: v1, kind: Secret, metadata: {{name: web}}, stringData: {data}}}
"#
    )
}

const PLAINLY: &str = r#"{a: "${{ values.db.password }}"}"#;

fn prod(version: &str) -> String {
    format!("# It is {PASSWORD}\n{}", set("prod", &format!("version: {version}, db: {{password: {PASSWORD}}}")))
}

fn a_path_is_masked_in_every_revision_and_its_value_in_every_record(backend: Backend) {
    let app = TestApp::start(backend);
    let reader = app.token("reader", "team", "read");
    app.apply(&[&component("", "{}"), &prod("one"), &shop_application()]);
    assert_eq!(reader.get(PROD).text(), prod("one"));

    app.apply(&[&component("", PLAINLY)]);
    app.apply(&[&prod("two")]);
    assert_reader_finds_nothing(&reader, &["parametersets/prod"], 3);
    let shown = reader.with_header("If-None-Match", "\"2\"").get(PROD).expect(200);
    assert_eq!(shown.header("cache-control"), "no-store");
    let values = reader.json(&format!("{PROD}?format=json"))["spec"]["values"].take();
    assert_eq!(values, json!({"version": "two", "db": {"password": "(secret)"}}));
    assert!(reader.get(&format!("{SHOP}/renders/3/diff")).text().contains("+  version: two"));
    assert_eq!(column(&reader.json(&format!("{SHOP}/renders/2"))["warnings"], "code"), json!(["exposed-secret"]));
    assert_eq!(app.token("writer", "team", "write").get(PROD).text(), prod("two"));
    let digests = [format!("{PROD}/revisions"), format!("{SHOP}/renders"), "/v1/events".into()]
        .map(|it| reader.get(&it).text())
        .concat();
    let mut guesses = [prod("one"), prod("two")].map(Digest::of).to_vec();
    guesses.push(Digest::of(app.get(&format!("{SHOP}/renders/1/manifests")).expect(200).body));
    assert_eq!(guesses.iter().find(|guess| digests.contains(&guess.to_string())), None);
    assert_eq!(live_data(&app, SHOP)["version"], "two");

    app.database.verify(&["--replay"]).unwrap();
    app.database.execute("DELETE FROM secret_paths");
    assert!(
        app.database.verify(&["--replay"]).unwrap_err().contains("a value of ParameterSet/team/prod is in a Secret")
    );
}

#[test]
fn a_value_is_found_by_whatever_way_it_takes() {
    let app = TestApp::start(Backend::Sqlite);
    let reader = app.token("reader", "*", "read");
    let many = r#"{a: "${{ app.name }}${{ app.namespace }}${{ instance.name }}${{ values.version }}${{ values.db.password }}"}"#;
    let looped = r#"[{$for: "it in [values.db.password + 'x']", $value: "${{ it + 'y' }}"}]"#;
    let ways = [
        ("", many),
        ("", r#"{a: "${{ toJson(values.db) }}"}"#),
        ("", r#"{a: "${{ values.db }}"}"#),
        ("", r#"{$merge: "${{ values.db }}"}"#),
        (r#"one: "x${{ values.db.password }}", two: "${{ one + 'y' }}""#, r#"{a: "${{ base64(two) }}"}"#),
        (&format!("all: {looped}"), r#"{a: "${{ all[0] }}"}"#),
    ];
    for (number, (lets, data)) in ways.into_iter().enumerate() {
        let documents = [component(lets, data), prod("one"), shop_application()].join("---\n");
        app.post(&format!("/v1/apply?namespace=n{number}"), documents).expect(200);
        assert_clean(data, &reader.get(&format!("/v1/namespaces/n{number}/parametersets/prod")).expect(200).text());
    }
}

#[test]
fn a_value_is_masked_in_whatever_document_holds_it() {
    let entry = format!(
        "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: facts\n  annotations: {{was: {PASSWORD}}}\n\
         data:\n  values.yaml: |\n    version: shown\n    db:\n      password: {PASSWORD}\n"
    );
    let (web, db) = (component("", PLAINLY), format!("db: {{password: {PASSWORD}}}"));
    let literal = format!("{{apiVersion: v1, kind: Secret, metadata: {{name: more}}, stringData: {{a: {PASSWORD}}}}}");
    let list = format!("{{apiVersion: v1, kind: List, metadata: {{name: all}}, items: [{literal}]}}");
    for (component, instance) in [
        (web.clone(), format!("values: {{version: shown, {db}}}")),
        (
            web.clone(),
            format!("values: {{version: shown}}, parameterValues: [{{parameterKey: db.password, value: {PASSWORD}}}]"),
        ),
        (
            web.clone(),
            format!(
                "values: {{version: shown}}, patches: [{{target: {{kind: Secret}}, path: stringData.b, value: {PASSWORD}}}]"
            ),
        ),
        (web.clone(), format!("values: {{version: shown}}, traits: [{{trait: {literal}}}]")),
        (web.clone(), format!("values: {{version: shown}}, traits: [{{trait: {list}}}]")),
        (web.clone(), "valuesFrom: [{configMap: facts, key: values.yaml}]".into()),
        (web.replace("db: {password: none}", &db), "values: {version: shown}".into()),
        (component("", &format!("{{a: {PASSWORD}}}")), "values: {version: shown}".into()),
    ] {
        let app = TestApp::start(Backend::Sqlite);
        let facts = if instance.contains("facts") { entry.clone() } else { entry.replace(PASSWORD, "unused") };
        app.apply(&[&component, &facts, &application("shop", &format!("componentName: web, {instance}"))]);
        let reader = app.token("reader", "team", "read");
        assert_reader_finds_nothing(&reader, &["components/web", "configmaps/facts"], 1);
        assert!(reader.get(&format!("{SHOP}/renders/1/diff")).text().contains("version: shown"), "{instance}");
    }
}

#[test]
fn a_chart_masks_all_values_of_a_field_but_those_that_name_an_object() {
    let app = TestApp::start(Backend::Sqlite);
    let url = r#"url: {{ printf "%s:%s@%s/%v" .Values.user .Values.password .Values.name .Values.tls | quote }}"#;
    let chart = Chart::new("web", "1.0.0")
        .with("templates/a.yaml", &secret("{{ .Values.name }}-db", url))
        .with("templates/b.yaml", &config_map("web", "loud: {{ upper .Values.password }}\nnote: {{ .Values.note }}"));
    let values = format!("user: app, password: {PASSWORD}, name: shop, tls: false, note: open");
    app.install(&[&chart], &[&set("prod", &values), &shop_application()]);
    let reader = app.token("reader", "team", "read");
    assert_reader_finds_nothing(&reader, &["parametersets/prod"], 1);
    assert_eq!(
        reader.json(&format!("{PROD}?format=json"))["spec"]["values"],
        json!({"user": "(secret)", "password": "(secret)", "name": "shop", "tls": false, "note": "open"})
    );
}

fn an_upgrade_notes_the_paths(backend: Backend) {
    let app = TestApp::start(backend);
    app.apply(&[&component("", PLAINLY), &prod("one"), &shop_application()]);
    app.database.execute("DELETE FROM secret_paths; DELETE FROM watermarks WHERE name = 'secret_paths'");

    let app = app.restart();
    let reader = app.token("reader", "team", "read");
    assert_reader_finds_nothing(&reader, &["parametersets/prod"], 1);
    assert_eq!(reader.json(&format!("{PROD}?format=json"))["spec"]["values"]["version"], "one");
    assert_eq!(app.database.texts("SELECT name FROM watermarks WHERE name = 'secret_paths'").len(), 1);
}
