use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::json;

use crate::support::documents::*;
use crate::support::{Answer, Backend, Client, TestApp};

on_both_databases!(
    the_first_token_must_be_admin_and_closes_every_server_for_good,
    a_token_works_as_a_basic_password,
    a_revoked_token_stops_working_at_once_on_every_server,
    an_expired_token_is_refused,
    a_token_name_is_never_reused,
    an_open_server_refuses_other_hosts_and_every_server_other_origins,
    referring_to_another_namespace_takes_permission_to_read_it,
    a_writer_learns_only_names_and_codes_of_dependents_elsewhere,
    lists_and_events_show_only_readable_namespaces,
    errors_warnings_and_conversions_quote_nothing_of_an_unreadable_namespace,
);

fn make_token(client: &Client, name: &str, permission: &str) -> Answer {
    client.post("/v1/tokens", format!("name: {name}\ngrants: [{{namespaces: ['*'], permissions: [{permission}]}}]"))
}

fn the_first_token_must_be_admin_and_closes_every_server_for_good(backend: Backend) {
    let app = TestApp::start_open(backend);
    let second = app.second_server();
    make_token(&app, "ci", "write").problem(400, "invalid-request");
    second.get("/v1/namespaces").expect(200);

    let root = app.token("root", "*", "admin");
    second.get("/v1/namespaces").problem(401, "unauthenticated");
    root.delete("/v1/tokens/root").expect(204);
    let app = app.restart();
    app.get("/v1/namespaces").problem(401, "unauthenticated");
    for public in ["/healthz", "/readyz", "/openapi.json", "/docs/"] {
        app.get(public).expect(200);
    }
}

fn a_token_works_as_a_basic_password(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    let (secret, anonymous) = (app.token("flux", "team", "pull").token.unwrap(), app.with_token(None));
    let basic =
        |pair: String| anonymous.with_header("Authorization", &format!("Basic {}", BASE64_STANDARD.encode(pair)));
    basic(format!("anyone:{secret}")).get(&format!("{SHOP}/manifests")).expect(200);
    let refused = basic(format!("{secret}:wrong")).get(&format!("{SHOP}/manifests")).expect(401);
    assert!(
        refused.headers.get_all("www-authenticate").iter().any(|challenge| challenge.as_bytes().starts_with(b"Basic"))
    );
    assert!(!app.get("/v1/tokens").expect(200).text().contains(&secret));
}

fn a_revoked_token_stops_working_at_once_on_every_server(backend: Backend) {
    let app = TestApp::start(backend);
    let second = app.second_server();
    shop(&app);
    let here = app.token("flux", "team", "pull");
    let clients = [second.with_token(here.token.as_deref()), here];
    for client in &clients {
        client.get(&format!("{SHOP}/manifests")).expect(200);
    }
    app.delete("/v1/tokens/flux").expect(204);
    for client in &clients {
        client.get(&format!("{SHOP}/manifests")).problem(401, "unauthenticated");
    }
    assert_eq!(app.json("/v1/tokens")["items"], json!([]));
}

fn an_expired_token_is_refused(backend: Backend) {
    let app = TestApp::start(backend);
    for (name, expiry, status) in [("old", "2020-01-01T00:00:00Z", 401), ("new", "9999-12-31T23:59:59+01:00", 200)] {
        let token =
            json!({"name": name, "grants": [{"namespaces": ["*"], "permissions": ["read"]}], "expiresAt": expiry});
        let issued = app.post("/v1/tokens", token.to_string()).expect(201).json();
        app.with_token(issued["token"].as_str()).get("/v1/namespaces").expect(status);
    }
}

fn a_token_name_is_never_reused(backend: Backend) {
    let app = TestApp::start(backend);
    make_token(&app, "ci", "write").expect(201);
    app.delete("/v1/tokens/ci").expect(204);
    for name in ["ci", "admin", "local"] {
        make_token(&app, name, "read").problem(409, "conflict");
    }
    let error = make_token(&app, "typo", "wirte").problem(400, "invalid-request");
    assert!(error["message"].as_str().unwrap().contains("grants[0].permissions[0]"), "{error}");
}

fn an_open_server_refuses_other_hosts_and_every_server_other_origins(backend: Backend) {
    let open = TestApp::start_open(backend);
    open.with_header("Host", "rebound.example").get("/v1/namespaces").problem(403, "forbidden");
    open.with_header("Host", "localhost:1").get("/v1/namespaces").expect(200);
    let closed = TestApp::start(backend);
    closed.with_header("Host", "manifestry.example").get("/v1/namespaces").expect(200);

    for app in [&open, &closed] {
        for origin in ["https://other.example", "null", "http://127.0.0.1:1"] {
            app.with_header("Origin", origin).try_apply("", &[WEB]).problem(403, "forbidden");
        }
        app.with_header("Origin", &app.url).apply(&[WEB]);
    }
}

fn referring_to_another_namespace_takes_permission_to_read_it(backend: Backend) {
    let app = TestApp::start(backend);
    app.apply(&[&in_namespace("platform", WEB), &in_namespace("platform", &sensitive_set("keys", "password: p"))]);
    let shop = application("shop", "componentName: platform/web, values: {version: 1}");
    let writer = app.token("writer", "team", "write");
    writer.try_apply("", &[&shop]).problem(403, "forbidden");
    writer.apply(&[WEB]);
    let borrowing = "{values: {version: 1}, valuesFrom: [{parameterSet: platform/absent, optional: true}]}";
    writer.post("/v1/namespaces/team/components/web/render", borrowing).problem(403, "forbidden");

    let grants = json!([{"namespaces": ["team"], "permissions": ["write"]}, {"namespaces": ["platform"], "permissions": ["read"]}]);
    let issued = app.post("/v1/tokens", json!({"name": "both", "grants": grants}).to_string()).expect(201).json();
    app.with_token(issued["token"].as_str()).apply(&[&shop]);
    writer.post(&format!("{SHOP}/render"), "").expect(200);

    let leaking =
        application("shop", "componentName: web, values: {version: 1}, valuesFrom: [{parameterSet: platform/keys}]");
    app.try_apply("", &[&leaking]).problem(422, "not-found");
}

fn a_writer_learns_only_names_and_codes_of_dependents_elsewhere(backend: Backend) {
    let app = TestApp::start(backend);
    let web = in_namespace("platform", WEB);
    app.apply(&[&web, &application("shop", "componentName: platform/web, values: {version: 1, password: private}")]);
    let (writer, reader) = (app.token("writer", "platform", "write"), app.token("reader", "platform", "read"));

    let impact = writer.try_apply("&dryRun=true", &[&web.replace("data.password", "data.moved")]).expect(200).json();
    assert_eq!(
        impact["renders"],
        json!([{"namespace": "team", "application": "shop", "number": 2, "digest": null, "changed": true}])
    );
    let refused = writer.try_apply("", &[&web.replace("name: password", "name: renamed")]);
    assert!(!refused.text().contains("private") && !refused.text().contains("password"), "{}", refused.text());
    assert_eq!(refused.problem(422, "unknown-parameter")["application"], "team/shop");

    let dependents = "/v1/namespaces/platform/components/web/dependents";
    assert_eq!(column(&writer.json(dependents), "application"), json!(["shop"]));
    assert_eq!(reader.json(dependents)["items"], json!([]));
}

fn lists_and_events_show_only_readable_namespaces(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    app.apply(&[&in_namespace("other", WEB)]);
    let reader = app.token("reader", "other", "read");
    assert_eq!(column(&reader.json("/v1/namespaces"), "name"), json!(["other"]));
    assert_eq!(reader.json("/v1/renders")["items"], json!([]));
    assert_eq!(column(&reader.json("/v1/events"), "subject"), json!(["Component/other/web"]));
    assert_eq!(reader.json("/v1/events?subject=Component/team/web")["items"], json!([]));

    let auditor = app.token("auditor", "*", "read");
    assert_eq!(auditor.json("/v1/events?subject=Token/reader")["items"], json!([]));
    assert_eq!(column(&app.json("/v1/events?subject=Token/reader"), "action"), json!(["token.created"]));
}

fn errors_warnings_and_conversions_quote_nothing_of_an_unreadable_namespace(backend: Backend) {
    let app = TestApp::start(backend);
    let typed =
        |schema: &str| WEB.replace("parameters:", &format!("parameters:\n    - {{name: internal, schema: {schema}}}"));
    let base = in_namespace("platform", &set("base", "version: shared, internal: 98765.4"));
    let shop = application("shop", "componentName: web, valuesFrom: [{parameterSet: platform/base}]");
    app.apply(&[&typed("{type: string}"), &base, &shop]);
    let url = format!("{SHOP}/renders/1");
    assert_eq!(column(&app.json(&url)["conversions"], "value"), json!(["98765.4"]));

    let writer = app.token("writer", "team", "write");
    assert_eq!(column(&writer.json(&url)["warnings"], "code"), json!(["unused-value"]));
    for answer in [
        writer.get(&url).expect(200),
        writer.get("/v1/renders").expect(200),
        writer.try_apply("", &[&typed("{type: boolean}")]).expect(422),
        writer.post(&format!("{SHOP}/rollback?dryRun=true"), "to: 1").expect(200),
    ] {
        let text = answer.text();
        assert!(!text.contains("98765.4") && !text.contains("internal"), "{text}");
    }
}
