use serde_json::{Value, json};

use crate::support::documents::*;
use crate::support::{Answer, Backend, Client, TestApp};

on_both_databases!(
    it_lists_the_live_applications_that_match_and_that_the_token_can_pull,
    a_held_application_is_listed_as_its_record_has_it,
    a_failure_has_a_message_and_no_list,
);

const PATH: &str = "/api/v1/getparams.execute";

fn ask(client: &Client, parameters: Value) -> Answer {
    client.post(PATH, json!({"applicationSetName": "all", "input": {"parameters": parameters}}).to_string())
}

fn list(client: &Client, parameters: Value) -> Value {
    ask(client, parameters).expect(200).json()["output"]["parameters"].take()
}

fn labelled(name: &str, env: &str) -> String {
    application(name, "componentName: team/web, values: {version: 1}")
        .replace("metadata: {", &format!("metadata: {{labels: {{env: {env}}}, "))
}

fn it_lists_the_live_applications_that_match_and_that_the_token_can_pull(backend: Backend) {
    let app = TestApp::start(backend);
    app.apply(&[WEB, &labelled("a", "prod"), &labelled("b", "test"), &labelled("gone", "prod")]);
    app.apply(&[&in_namespace("zone", &labelled("c", "prod"))]);
    app.delete("/v1/namespaces/team/applications/gone").expect(204);

    let argo = app.token("argo", "team", "pull");
    for (client, parameters, names) in [
        (&*app, json!(null), json!(["a", "b", "c"])),
        (&app, json!({"labelSelector": "env=prod"}), json!(["a", "c"])),
        (&app, json!({"namespace": "zone", "labelSelector": ""}), json!(["c"])),
        (&app, json!({"namespace": "empty"}), json!([])),
        (&argo, json!({}), json!(["a", "b"])),
    ] {
        assert_eq!(column(&list(client, parameters), "name"), names);
    }
    assert_eq!(column(&list(&argo, json!({})), "targetNamespace"), json!(["team", "team"]));
}

fn a_held_application_is_listed_as_its_record_has_it(backend: Backend) {
    let app = TestApp::start(backend);
    app.apply(&[WEB, &(labelled("shop", "prod") + "  targetNamespace: first\n")]);
    app.apply(&[&(labelled("shop", "prod") + "  targetNamespace: second\n")]);
    app.post(&format!("{SHOP}/rollback"), "to: 1").expect(200);
    let digest = app.json(&format!("{SHOP}/renders/1"))["digest"].take();
    let expected = json!([{
        "namespace": "team", "name": "shop", "targetNamespace": "first", "tag": "3.0.0", "digest": digest,
        "labels": {"env": "prod"},
    }]);
    assert_eq!(list(&app, json!({})), expected);
}

fn a_failure_has_a_message_and_no_list(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    let mut failures = vec![
        (401, ask(&app.with_token(None), json!({}))),
        (403, ask(&app.token("reader", "*", "read"), json!({}))),
        (403, ask(&app.token("elsewhere", "other", "pull"), json!({"namespace": "team"}))),
        (400, ask(&app, json!({"labelSelector": "a in ("}))),
        (400, ask(&app, json!({"labelselector": "env=prod"}))),
        (400, ask(&app, json!({"namespace": "Not One"}))),
        (400, app.post(PATH, "{")),
        (405, app.get(PATH)),
    ];
    app.database.execute("ALTER TABLE deletions RENAME TO lost");
    failures.push((503, ask(&app, json!({}))));
    for (status, answer) in failures {
        let body = answer.expect(status).json();
        assert!(body["message"].as_str().is_some_and(|it| !it.is_empty()) && body["output"].is_null(), "{body}");
    }
}
