//! Getting a chart in and out, and what the history keeps of it.

use std::sync::Arc;

use serde_json::json;

use super::{WEB, fields, shop, web};
use crate::support::charts::{Chart, config_map};
use crate::support::documents::*;
use crate::support::history::run;
use crate::support::keys::KeyFile;
use crate::support::{Backend, TestApp, TestDatabase};

on_both_databases!(
    a_chart_goes_in_as_an_archive_and_comes_out_as_one,
    files_are_stored_once_and_an_erasure_takes_only_its_own,
    a_chart_is_encrypted_copied_and_audited_like_all_else,
);

fn chart(version: &str) -> Chart {
    web(version, &[&config_map("web", "note: {{ .Files.Get \"conf/a b+c.txt\" }}")])
        .with("conf/a b+c.txt", "plain-word")
}

fn a_chart_goes_in_as_an_archive_and_comes_out_as_one(backend: Backend) {
    let (app, chart) = (TestApp::start(backend), chart("1.0.0"));
    assert_eq!(app.put(WEB, chart.archive_of(1)).expect(201).header("etag"), "\"1\"");
    assert_eq!(app.put(WEB, chart.archive_of(2)).expect(200).json()["documents"][0]["result"], "unchanged");
    let got = app.get(WEB).expect(200);
    assert_eq!((got.header("content-type"), &Chart::unpack(&got.body)), ("application/gzip", &chart));

    let listing = app.json(&format!("{WEB}?format=json"));
    assert_eq!(
        (&listing["version"], &listing["chart"], &listing["metadata"]["name"]),
        (&json!("1.0.0"), &json!(true), &json!("web"))
    );
    assert_eq!(column(&listing["files"], "path"), json!(["Chart.yaml", "conf/a b+c.txt", "templates/9.yaml"]));
    for path in ["conf/a%20b+c.txt", "conf%2Fa%20b%2Bc.txt"] {
        assert_eq!(app.get(&format!("{WEB}/revisions/1/files/{path}")).expect(200).text(), "plain-word");
    }
    app.get(&format!("{WEB}/revisions/1/files/none")).problem(404, "not-found");
    app.put("/v1/namespaces/team/components/other", chart.archive()).expect(400);
}

fn files_are_stored_once_and_an_erasure_takes_only_its_own(backend: Backend) {
    let app = TestApp::start(backend);
    let blobs = || app.database.texts("SELECT digest FROM blobs").len();
    app.install(&[&chart("1.0.0").with("leak.txt", "leaked")], &[]);
    assert_eq!(blobs(), 5);
    app.install(&[&chart("1.0.0")], &[]);
    app.post("/v1/apply?namespace=other", chart("1.0.0").archive()).expect(200);
    assert_eq!(blobs(), 6);

    app.delete(&format!("{WEB}/revisions/1")).expect(204);
    assert_eq!(blobs(), 4);
    app.get(&format!("{WEB}/revisions/1/files/leak.txt")).problem(410, "erased");
    let app = app.restart();
    app.apply(&[&shop("")]);
    assert_eq!(fields(&app)["web.note"], "plain-word");
    app.database.verify(&["--replay"]).unwrap();
}

fn a_chart_is_encrypted_copied_and_audited_like_all_else(backend: Backend) {
    let (database, key) = (Arc::new(TestDatabase::new(backend)), KeyFile::of(1));
    let app = TestApp::with_keys(&database, &[&key]);
    app.install(&[&chart("1.0.0"), &Chart::example()], &[&shop(""), &application("site", "componentName: site")]);
    let manifests = app.get("/v1/namespaces/team/applications/site/manifests").text();
    app.stop();
    assert!(!database.rows().concat().contains(&hex::encode("plain-word")));

    let copy = Arc::new(TestDatabase::new(Backend::Sqlite));
    run(&["copy", "--from", &database.url, "--to", &copy.url, "--key-file", key.path(), "--decrypt"]).unwrap();
    assert!(copy.rows().concat().contains(&hex::encode("plain-word")));
    assert_eq!(copy.replay(&[]), database.replay(&[&key]));
    assert_eq!(TestApp::on(copy, None).post("/v1/namespaces/team/applications/site/render", "").text(), manifests);

    let digest = manifestry_engine::model::Digest::of("plain-word");
    database.execute(&format!("DELETE FROM blobs WHERE digest = '{digest}'"));
    assert!(
        database.replay(&[&key]).unwrap_err().contains(&format!("{digest}: it is a component's file that is missing"))
    );
}

#[test]
fn what_cannot_be_a_stored_chart_is_refused_and_nothing_is_stored() {
    let app = TestApp::start(Backend::Sqlite);
    let send = |chart: &Chart| app.post_form("/v1/apply?namespace=team", &[chart], &[&set("prod", "a: 1")]);
    let lacking = "apiVersion: v2\nname: web\nversion: 1.0.0\ndependencies: [{name: db, version: 1.0.0}]";
    let error = send(&chart("1.0.0").with("Chart.yaml", lacking)).problem(422, "not-found");
    assert!(error["message"].as_str().unwrap().starts_with("chart.tgz: the dependency `db`"), "{error}");
    send(&chart("latest")).expect(422);
    app.put(WEB, &chart("1.0.0").archive()[..40]).problem(422, "invalid-document");
    app.with_header("Content-Type", "multipart/form-data; boundary=cut")
        .post("/v1/apply", "--cut\r\ncut short")
        .expect(400);
    app.try_apply("", &["{apiVersion: manifestry/v1, kind: GeneratedValues, metadata: {name: shop}, spec: {}}"])
        .expect(422);
    app.put("/v1/namespaces/team/generatedvalues/shop", "{}").expect(405);
    assert_eq!(app.json("/v1/events")["items"], json!([]));
}

#[test]
fn an_annotation_names_the_namespace_and_takes_its_permission() {
    let app = TestApp::start(Backend::Sqlite);
    let annotated = "apiVersion: v2\nname: web\nversion: 1.0.0\nannotations: {manifestry/namespace: platform}";
    let chart = chart("1.0.0").with("Chart.yaml", annotated);
    app.token("team", "team", "write").post("/v1/apply?namespace=team", chart.archive()).expect(403);
    assert_eq!(app.install(&[&chart], &[])["documents"][0]["namespace"], "platform");
}
