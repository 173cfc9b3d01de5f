//! Passwords that share their field with other text, or whose Secret changes hands.

use super::*;
use crate::support::Backend;
use crate::support::charts::{Chart, config_map, secret};

fn chart(version: &str, data: &str) -> Chart {
    Chart::new("db", version).with("templates/db.yaml", &secret("db", data))
}

fn send(app: &TestApp, chart: &Chart, name: &str, instance: &str, live: Option<&str>) -> Answer {
    let documents = application(name, &format!("componentName: db, name: live, {instance}"));
    let parts = [("f", chart.archive()), ("f", documents.into())].into_iter().chain(live.map(|it| ("live", it.into())));
    let mut body = Vec::new();
    for (name, bytes) in parts {
        body.extend(
            format!("--cut\r\nContent-Disposition: form-data; name=\"{name}\"; filename=\"a\"\r\n\r\n").bytes(),
        );
        body.extend(bytes.into_iter().chain(*b"\r\n"));
    }
    body.extend(b"--cut--\r\n");
    app.with_header("Content-Type", "multipart/form-data; boundary=cut").post("/v1/apply?owner=fleet&prune=true", body)
}

const URL: &str = "url: pg://{{ .Values.user }}:{{ .Values.password | default (randAlphaNum 16) }}@db";
const BOB: &str = "values: {user: bob}";

#[test]
fn a_value_beside_a_password_does_not_hide_its_change() {
    let app = TestApp::start(Backend::Sqlite);
    send(&app, &chart("1.0.0", URL), "shop", BOB, None).expect(200);
    send(&app, &chart("1.0.0", URL), "renamed", BOB, None).hazard("secret-changed");
    for password in ["changeme", "{{ .Values.password }}"] {
        let next = chart("1.0.1", &format!("url: pg://{{{{ .Values.user }}}}:{password}@db"));
        send(&app, &next, "shop", BOB, None).hazard("secret-changed");
    }
    send(&app, &chart("1.0.0", URL), "shop", "values: {user: bob, password: their-own}", None).expect(200);
}

#[test]
fn a_patched_name_does_not_hide_it_either() {
    let app = TestApp::start(Backend::Sqlite);
    let patched = "patches: [{path: metadata.name, value: other}]";
    send(&app, &chart("1.0.0", "password: {{ randAlphaNum 16 | quote }}"), "shop", patched, None).expect(200);
    send(&app, &chart("1.0.1", "password: fixed"), "shop", patched, None).hazard("secret-changed");
}

#[test]
fn live_objects_vouch_only_for_themselves() {
    let (app, settings) = (TestApp::start(Backend::Sqlite), config_map("db", "a: b"));
    let both = chart("1.0.0", URL).with("templates/settings.yaml", &settings);
    send(&app, &both, "shop", BOB, None).expect(200);
    send(&app, &both, "renamed", BOB, Some(&settings)).hazard("secret-changed");
}

#[test]
fn a_takeover_does_not_lose_the_password_of_a_hook() {
    let (app, settings) = (TestApp::start(Backend::Sqlite), config_map("db", "a: b"));
    let hook =
        |data| secret("db", data).replace("  name: db\n", "  name: db\n  annotations: {helm.sh/hook: pre-install}\n");
    let chart = Chart::new("db", "1.0.0").with("templates/settings.yaml", &settings);
    let chart = chart.with("templates/db.yaml", &hook("password: {{ randAlphaNum 16 | quote }}"));
    let whole = format!("{settings}---\n{}", hook("password: Live0Live1Live2x"));
    send(&app, &chart, "shop", "hooks: install", Some(&settings)).hazard("secret-changed");
    send(&app, &chart, "shop", "hooks: none", Some(&whole)).hazard("secret-changed");
    send(&app, &chart, "shop", "hooks: install", Some(&whole)).expect(200);
    assert!(app.get("/v1/namespaces/default/applications/shop/manifests").text().contains("Live0Live1Live2x"));
}

#[test]
fn a_new_password_does_not_make_a_new_readme_a_hazard() {
    let app = TestApp::start(Backend::Sqlite);
    let optional = chart("1.0.0", "a: b{{ if .Values.more }}\nmore: {{ randAlphaNum 16 | quote }}{{ end }}");
    send(&app, &optional, "shop", "version: 1.0.0", None).expect(200);
    send(&app, &optional.with("README.md", "Hello"), "shop", "version: 1.0.0, values: {more: true}", None).expect(200);
}
