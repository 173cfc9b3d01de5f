//! A dry run tells its caller nothing of the secrets that it may not see.

use serde_json::{Value, json};

use super::{PASSWORD, assert_clean};
use crate::support::charts::{Chart, config_map, secret};
use crate::support::documents::*;
use crate::support::{Backend, Client, TestApp};

/// Prints the password by branches alone, which no mask covers.
const SPELLING: &str = r#"{{ range $own := splitList "" .Values.password }}{{ range splitList "" "abcdefghijklmnopqrstuvwxyz0123456789-" }}{{ if eq . $own }}{{ . }}{{ end }}{{ end }}{{ end }}"#;

fn chart(version: &str, data: &str) -> Chart {
    Chart::new("web", version)
        .with("templates/a.yaml", &config_map("web", data))
        .with("templates/b.yaml", &secret("web", "password: {{ .Values.password | quote }}"))
}

fn token(app: &TestApp, grants: Value) -> Client {
    let answer = app.post("/v1/tokens", json!({"name": "platform", "grants": grants}).to_string());
    app.with_token(answer.expect(201).json()["token"].as_str())
}

#[test]
fn a_shared_chart_gets_only_the_secrets_of_the_applications_that_its_writer_may_write() {
    let app = TestApp::start(Backend::Sqlite);
    app.post("/v1/apply?namespace=platform", chart("1.0.0", "v: x").archive()).expect(200);
    let user = application("shop", "componentName: platform/web, valuesFrom: [{parameterSet: secrets}]");
    let values = format!("password: {PASSWORD}");
    for (namespace, set) in [
        ("platform", sensitive_set("secrets", "password: their-own")),
        ("marked", sensitive_set("secrets", &values)),
        ("unmarked", set("secrets", &values)),
    ] {
        app.apply(&[&in_namespace(namespace, &set), &in_namespace(namespace, &user)]);
    }
    let grants =
        json!([{"namespaces": ["platform"], "permissions": ["write"]}, {"namespaces": ["*"], "permissions": ["plan"]}]);
    let spelling = chart("1.0.1", &format!("v: x{SPELLING}")).archive();
    let answer = token(&app, grants).post("/v1/apply?namespace=platform&dryRun=true", spelling).expect(200);
    assert_clean("the dry run", &answer.text());
    let renders = answer.json()["renders"].take();
    assert_eq!(column(&renders, "namespace"), json!(["marked", "platform", "unmarked"]));
    let diffs = Vec::from_iter(renders.as_array().unwrap().iter().map(|it| it["diff"]["text"].as_str().unwrap()));
    assert!(
        diffs[0].contains("xstandin") && diffs[1].contains("xtheir-own") && diffs[2].contains("xstandin"),
        "{diffs:?}"
    );
}

#[test]
fn a_plan_does_not_confirm_a_guess_at_a_masked_value_and_checks_the_new_one() {
    let app = TestApp::start(Backend::Sqlite);
    let picky = "{{ if lt (len .Values.password) 5 }}{{ fail \"too short\" }}{{ end }}note: {{ .Values.note }}";
    let prod = |password: &str, note: &str| set("prod", &format!("password: {password}, note: {note}"));
    app.install(&[&chart("1.0.0", picky)], &[&prod(PASSWORD, "a"), &shop_application()]);
    let planner = app.token("planner", "team", "plan");
    let plan = |password, note| planner.try_apply("&dryRun=true", &[&prod(password, note)]);

    let (right, wrong) = (plan(PASSWORD, "a").expect(200).json(), plan("a-wrong-guess", "a").expect(200).json());
    assert_eq!(right, wrong);
    assert_eq!(
        (column(&right["renders"], "changed"), column(&right["warnings"], "code")),
        (json!([false]), json!(["stand-in"]))
    );
    let objects = plan(PASSWORD, "b").expect(200).json()["renders"][0]["diff"]["objects"].take();
    assert_eq!(column(&objects, "object"), json!(["ConfigMap/web"]));
    plan("tiny", "a").problem(422, "template-failed");
}

#[test]
fn a_plan_that_a_stand_in_stops_passes_only_if_that_is_accepted() {
    let (app, folder) = (TestApp::start(Backend::Sqlite), tempfile::tempdir().unwrap());
    let parsing = r#"host: {{ (urlParse .Values.url).host | required "the URL needs a host" }}"#;
    let secrets = sensitive_set("secrets", "url: 'postgres://db.example/shop', password: word");
    app.install(&[&chart("1.0.0", parsing)], &[&set("prod", "port: 5432"), &secrets, &shop_application()]);
    let planner = app.token("planner", "team", "plan");
    let hazards = planner.try_apply("&dryRun=true", &[&set("prod", "port: -1")]).expect(200).json()["hazards"].take();
    assert_eq!(
        (column(&hazards, "code"), column(&hazards, "application")),
        (json!(["stand-in"]), json!(["team/shop"]))
    );

    std::fs::write(folder.path().join("prod.yaml"), set("prod", "port: -1")).unwrap();
    for (flags, status) in [(&[][..], 2), (&["--accept", "stand-in:team/shop"], 1)] {
        let mut command = TestApp::command();
        command.args(["diff", "-n", "team"]).args(flags).arg(folder.path()).env("MANIFESTRY_SERVER", &app.url);
        let output = command.env("MANIFESTRY_TOKEN", planner.token.as_deref().unwrap()).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{}", String::from_utf8_lossy(&output.stderr));
    }
}

#[test]
fn a_plan_cannot_make_a_chart_print_a_closed_file() {
    let app = TestApp::start(Backend::Sqlite);
    let data = r#"a: {{ .Files.Get (.Values.file | default "files/a.conf") | quote }}"#;
    let with = |version, text| chart(version, data).with(".env", PASSWORD).with("files/a.conf", text);
    app.install(&[&with("1.0.0", "before")], &[&application("shop", "componentName: web")]);
    let plan = |charts: &[&Chart], documents: &[&str]| {
        let planner = app.token(&format!("planner-{}-{}", charts.len(), documents.len()), "team", "plan");
        planner.post_form("/v1/apply?namespace=team&dryRun=true", charts, documents).expect(200).text()
    };
    let (prying, edited) =
        (application("new", "componentName: web, version: 1.0.0, values: {file: .env}"), with("2.0.0", "after"));
    assert_clean("the plan", &plan(&[], &[&prying]));
    assert_clean("the plan", &plan(&[&edited.clone().with(".env", "")], &[&prying]));
    let answer = plan(&[&edited], &[]);
    assert!(answer.contains("-  a: before") && answer.contains("+  a: after"), "{answer}");
}
