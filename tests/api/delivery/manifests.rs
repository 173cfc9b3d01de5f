use serde_json::json;

use crate::support::charts::{Chart, config_map};
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

on_both_databases!(
    a_poll_is_not_modified_until_the_bytes_change,
    rendering_an_unchanged_application_gives_its_current_record,
    a_direct_render_is_recorded_under_its_component,
    a_direct_render_takes_a_target_namespace,
    a_direct_renders_request_is_read_back_by_writers_until_it_is_erased,
    a_preview_sees_no_stored_document_and_stores_nothing,
    each_tokens_first_fetch_is_kept,
    a_direct_render_of_a_pinned_revision_records_only_that_one,
);

const COMPONENT: &str = "/v1/namespaces/team/components/web";

fn a_poll_is_not_modified_until_the_bytes_change(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    let url = format!("{SHOP}/manifests");
    let first = app.get(&url).expect(200);
    assert_eq!(first.header("content-type"), "application/yaml");
    assert_eq!(app.send("HEAD", &url, b"").expect(200).header("etag"), first.header("etag"));
    let poller = app.with_header("If-None-Match", &format!("\"other\", W/{}", first.header("etag")));

    poller.get(&url).expect(304);
    poller.with_header("Accept", "application/json, */*").get(&url).expect(200).json();
    app.apply(&[&format!("# Only a comment\n{WEB}")]);
    assert_eq!(poller.get(&url).expect(304).header("content-location"), format!("{SHOP}/renders/2/manifests"));
    app.apply(&[&set("prod", "version: 2")]);
    assert_ne!(poller.get(&url).expect(200).header("etag"), first.header("etag"));
}

fn rendering_an_unchanged_application_gives_its_current_record(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    let rendered = app.post(&format!("{SHOP}/render"), "").expect(200);
    assert_eq!(rendered.header("location"), format!("{SHOP}/renders/1"));
    assert_eq!(rendered.body, app.get(&format!("{SHOP}/manifests")).body);
    app.post(&format!("{SHOP}/render"), "values: {version: 2}").problem(400, "invalid-request");
    app.post("/v1/namespaces/team/applications/absent/render", "").problem(404, "not-found");
}

fn a_direct_render_is_recorded_under_its_component(backend: Backend) {
    let app = TestApp::start(backend);
    app.apply(&[WEB, &set("prod", "version: 1.10")]);
    let render = |body| app.post(&format!("{COMPONENT}/render?format=json&message=try"), body);
    render("").problem(422, "missing-parameter");
    render("values: [").problem(400, "syntax");

    let body = "valuesFrom: [{parameterSet: prod}]\nvalues: {password: NO}\n";
    let first = render(body).expect(200);
    assert_eq!(first.json()["items"][0]["data"], json!({"version": "1.10", "password": "NO"}));
    assert_eq!(render(body).header("location"), first.header("location"));
    assert_eq!(render("values: {version: 2}").header("location"), format!("{COMPONENT}/renders/2"));

    let record = app.json(first.header("location"));
    assert_eq!(column(&record["inputs"], "kind"), json!(["Component", "RequestBody", "ParameterSet"]));
    assert_eq!(record["inputs"][1]["digest"], manifestry_engine::model::Digest::of(body).to_string());

    // Nothing follows a direct render, so its inputs may change and go.
    assert_eq!(app.apply(&[&set("prod", "unknown: 1")])["renders"], json!([]));
    app.delete("/v1/namespaces/team/parametersets/prod").expect(204);
    assert_eq!(app.json(&format!("{COMPONENT}/renders/1/replay")), json!({"identical": true}));
}

fn a_direct_render_takes_a_target_namespace(backend: Backend) {
    let app = TestApp::start(backend);
    let chart = Chart::new("site", "1.0.0").with("templates/a.yaml", &config_map("a", "in: {{ .Release.Namespace }}"));
    app.install(&[&chart], &[WEB]);
    let render =
        |name: &str, body| app.post(&format!("/v1/namespaces/team/components/{name}/render?format=json"), body);
    let answer = render("web", "{targetNamespace: live, values: {version: 1}}").expect(200);
    assert_eq!(answer.json()["items"][0]["metadata"]["namespace"], "live");
    assert_eq!(app.json(&format!("{}/replay", answer.header("location"))), json!({"identical": true}));
    for (body, namespace) in [("targetNamespace: live", "live"), ("", "team")] {
        let object = render("site", body).expect(200).json()["items"][0].take();
        assert_eq!([&object["metadata"]["namespace"], &object["data"]["in"]], [namespace; 2]);
    }
    assert_eq!(render("site", "targetNamespace: Not_One").problem(422, "invalid-document")["path"], "targetNamespace");
    let error = render("site", "namespace: live").problem(422, "invalid-document");
    assert!(error["message"].as_str().unwrap().contains("`targetNamespace`"), "{error}");
    let misplaced = application("shop", "componentName: site, targetNamespace: live");
    app.try_apply("", &[&misplaced]).problem(422, "invalid-document");
}

fn a_direct_renders_request_is_read_back_by_writers_until_it_is_erased(backend: Backend) {
    let app = TestApp::start(backend);
    app.apply(&[WEB, &set("prod", "version: 1")]);
    let body = "# Once\r\nvaluesFrom: [{parameterSet: prod}]\r\nvalues: {version: 1.10, password: NO}\r\n";
    app.post(&format!("{COMPONENT}/render"), body).expect(200);
    app.post(&format!("{COMPONENT}/render"), "values: {version: 2}").expect(200);
    let [first, latest] = ["1", "latest"].map(|number| format!("{COMPONENT}/renders/{number}/request"));
    let writer = app.token("writer", "team", "write");
    let answer = writer.get(&first).expect(200);
    assert_eq!((answer.text().as_str(), answer.header("cache-control")), (body, "no-store"));
    assert_eq!(writer.json(&format!("{latest}?format=json")), json!({"values": {"version": 2}}));
    let again = writer.post(&format!("{COMPONENT}/render"), answer.body).expect(200);
    assert_eq!(again.body, app.get(&format!("{COMPONENT}/renders/1/manifests")).body);
    for permission in ["read", "plan", "pull"] {
        app.token(permission, "team", permission).get(&first).problem(403, "forbidden");
    }
    writer.get(&format!("{COMPONENT}/renders/9/request")).problem(404, "not-found");

    app.apply(&[&set("prod", "version: 2")]);
    app.delete("/v1/namespaces/team/parametersets/prod/revisions/1").expect(204);
    app.get(&first).problem(410, "erased");
}

fn a_preview_sees_no_stored_document_and_stores_nothing(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    let checkpoint = app.json("/v1/events/checkpoint");
    app.post("/v1/preview?namespace=team", shop_application()).problem(422, "not-found");

    let documents =
        [WEB, &set("prod", "version: 1.10"), &shop_application(), "apiVersion: v1\nkind: Pod\n"].join("---\n");
    let preview = app.post("/v1/preview", &documents).expect(200);
    assert_eq!(preview.body, app.get(&format!("{SHOP}/manifests")).body);
    assert!(preview.header("warning").starts_with("299 - \"skipped-document: "));
    app.post("/v1/preview?strict=true", &documents).problem(422, "type-mismatch");
    assert_eq!(app.json("/v1/events/checkpoint"), checkpoint);
}

fn each_tokens_first_fetch_is_kept(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    let (flux, argo) = (app.token("flux", "team", "pull"), app.token("argo", "team", "pull"));
    let checkpoint = app.json("/v1/events/checkpoint");
    flux.get(&format!("{SHOP}/manifests")).expect(200);
    let first = app.json(&format!("{SHOP}/renders/1/fetches"))["items"][0].take();
    assert_eq!(first["actor"], "flux");
    argo.get(&format!("{SHOP}/renders/1/manifests")).expect(200);

    let app = app.restart();
    app.with_token(flux.token.as_deref()).get(&format!("{SHOP}/manifests")).expect(200);
    let fetches = app.json(&format!("{SHOP}/renders/1/fetches"));
    assert_eq!(column(&fetches, "actor"), json!(["argo", "flux"]));
    assert_eq!(fetches["items"][1], first);
    assert_eq!(app.json("/v1/events/checkpoint"), checkpoint);
}

fn a_direct_render_of_a_pinned_revision_records_only_that_one(backend: Backend) {
    let app = TestApp::start(backend);
    app.apply(&[WEB]);
    app.apply(&[&format!("# Leaked\n{WEB}")]);
    let render = || app.post(&format!("{COMPONENT}/render"), "{revision: 1, values: {version: 1}}").expect(200);
    let url = render().header("location").to_owned();
    assert_eq!(column(&app.json(&url)["inputs"], "revision"), json!([1, null]));

    app.apply(&[&format!("# Clean\n{WEB}")]);
    app.delete(&format!("{COMPONENT}/revisions/2")).expect(204);
    assert_eq!(render().header("location"), url);
    assert_eq!(app.json(&format!("{url}/replay")), json!({"identical": true}));
}
