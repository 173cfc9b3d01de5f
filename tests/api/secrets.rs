use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::json;

use crate::support::documents::*;
use crate::support::spec::Spec;
use crate::support::{Backend, TestApp};

on_both_databases!(a_planted_secret_reaches_no_reader_no_error_and_no_log, a_diff_shows_that_a_secret_changed);

const MARKER: &str = "pl4nted-m4rker";

/// Carries the secrets by every way there is: as they are, interpolated, encoded, converted, as a key, and overridden.
const COMPONENT: &str = r#"apiVersion: manifestry/v1
kind: Component
metadata: {name: web}
spec:
  values: {password: none, nested: {}, replaced: none, port: 80}
  resources:
    - apiVersion: v1
      kind: Secret
      metadata: {name: keys}
      data: {encoded: "${{ base64(values.password) }}"}
      stringData: {plain: "${{ values.password }}", converted: "${{ values.nested }}"}
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data:
        url: "postgres://app:${{ values.password }}@db"
        encoded: "${{ base64('app:' + values.password) }}"
        json: "${{ toJson(values.nested) }}"
        replaced: "${{ values.replaced }}"
        "${{ values.password }}": as a key
    - apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: "${{ values.port }}"}]}
"#;

fn secrets(suffix: &str) -> String {
    let values = format!("password: {MARKER}{suffix}, nested: {{list: [{MARKER}{suffix}]}}, replaced: {MARKER}");
    let set = sensitive_set("secrets", &values)
        .replace("{name: secrets}", &format!("{{name: secrets, annotations: {{was: {MARKER}}}}}"));
    format!("# The password is {MARKER}\n{set}")
}

/// The marker, and the part of its base64 that is the same wherever in a longer text it stands.
fn disguises() -> Vec<String> {
    let encoded = (0..3).map(|skipped| BASE64_STANDARD.encode(&MARKER[skipped..skipped + 12]));
    encoded.chain([MARKER.to_owned()]).collect()
}

#[track_caller]
fn assert_clean(place: &str, text: &str) {
    assert!(!disguises().iter().any(|secret| text.contains(secret)), "{place} gives the secret away: {text}");
}

fn a_planted_secret_reaches_no_reader_no_error_and_no_log(backend: Backend) {
    let app = TestApp::start(backend);
    let instance = "valuesFrom: [{parameterSet: secrets}], values: {replaced: public}";
    let shop = application("shop", &format!("componentName: web, {instance}"));
    for answer in [
        app.try_apply("&dryRun=true", &[COMPONENT, &secrets("-1"), &shop]),
        app.try_apply("", &[COMPONENT, &secrets("-1"), &shop]),
        app.try_apply("&dryRun=true", &[&secrets("-2")]),
        app.try_apply("", &[&secrets("-2")]),
        app.post(&format!("{SHOP}/rollback?dryRun=true"), "{to: 1, secrets: true}"),
        app.post(&format!("{SHOP}/rollback"), "{to: 1, secrets: true}"),
        app.delete(&format!("{SHOP}/rollback")),
    ] {
        assert_clean(&answer.request.clone(), &answer.expect(200).text());
    }
    for answer in [
        app.post("/v1/namespaces/team/components/web/render", format!("{{{instance}}}")),
        app.get(&format!("{SHOP}/manifests")),
        app.token("writer", "team", "write").get("/v1/namespaces/team/parametersets/secrets"),
    ] {
        assert!(answer.expect(200).text().contains(MARKER));
    }

    for broken in [
        sensitive_set("secrets", &format!("port: {MARKER}")),
        sensitive_set("secrets", &format!("pasword: {MARKER}")),
        sensitive_set("secrets", &format!("password: \"{MARKER} is no key\"")),
        sensitive_set("secrets", &format!("password: [{MARKER}]")),
        sensitive_set("secrets", &format!("password: {MARKER}, password: {MARKER}")),
        sensitive_set("secrets", &format!("password: \"{MARKER}")),
        sensitive_set("secrets", &format!("password: !{MARKER} x")),
        sensitive_set("secrets", &format!("password: *{MARKER}")),
        secrets("-3").replace("sensitive: true", "sensitive: true\n  extra: 1"),
        COMPONENT.replace("${{ values.port }}", "${{ int(values.password) }}"),
        COMPONENT.replace("${{ values.port }}", "${{ values.nested.list[values.password] }}"),
        COMPONENT.replace("name: keys", "name: \"${{ values.password }}_\""),
    ] {
        for query in ["", "&dryRun=true"] {
            let answer = app.try_apply(query, &[&broken]);
            assert!(matches!(answer.status, 400 | 422), "{broken} was answered {}", answer.text());
            assert_clean(&broken, &answer.text());
        }
    }

    let reader = app.token("reader", "*", "read");
    let answers =
        Vec::from_iter(Spec::of(&app).readable_urls(&["shop", "web", "secrets"]).iter().map(|url| reader.get(url)));
    answers.iter().for_each(|answer| assert_clean(&answer.request, &answer.text()));
    for ending in ["secrets/revisions/1", "shop/renders/2/diff", "shop/renders/2/explain", "web/renders/1/explain"] {
        assert!(
            answers.iter().any(|answer| answer.request.ends_with(ending) && answer.text().contains("(secret")),
            "{ending}"
        );
    }

    app.with_token(Some(MARKER)).get(&format!("/v1/events?actor={MARKER}")).expect(401);
    let log = app.stop();
    assert!(log.contains("/v1/apply") && !log.contains(&reader.token.unwrap()));
    assert_clean("the log", &log);
}

fn a_diff_shows_that_a_secret_changed(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    app.apply(&[&sensitive_set("secrets", "password: first")]);
    app.apply(&[&sensitive_set("secrets", "password: second")]);
    let diff = app.json(&format!("{SHOP}/renders/3/diff"));
    let change = json!({"path": "data.password", "change": "changed", "from": "(secret)", "to": "(secret)"});
    assert_eq!(diff["objects"][0]["fields"], json!([change]));
    assert!(diff["text"].as_str().unwrap().contains("+  password: (secret, changed)"));
}
