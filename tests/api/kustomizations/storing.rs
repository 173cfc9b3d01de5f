//! Archives: which kustomization is meant, which files are its revision, and what the store does with them.

use std::sync::Arc;

use serde_json::json;

use super::{DEPLOYMENT, PROD, Repo, live};
use crate::support::charts::{Chart, config_map};
use crate::support::documents::*;
use crate::support::history::run;
use crate::support::keys::KeyFile;
use crate::support::{Backend, TestApp, TestDatabase};
use manifestry_engine::model::Digest;

on_both_databases!(
    a_revision_is_the_files_that_its_build_reads,
    an_erasure_takes_the_files_that_no_other_revision_has,
    it_is_encrypted_copied_and_audited_like_all_else,
);

fn a_revision_is_the_files_that_its_build_reads(backend: Backend) {
    let (app, repo) = (TestApp::start(backend), Repo::with_prod("namePrefix: prod-").with("base/unused.yaml", "a: 1"));
    app.put(PROD, repo.archive()).expect(201);
    let listing = app.json(&format!("{PROD}?format=json"));
    assert_eq!((&listing["entry"], &listing["kustomization"]), (&json!("overlays/prod"), &json!(true)));
    let files = ["base/kustomization.yaml", "base/web.yaml", "overlays/prod/kustomization.yaml"];
    assert_eq!(column(&listing["files"], "path"), json!(files));
    assert_eq!(app.json(&format!("{PROD}/versions"))["items"], json!([]));

    let reader = app.token("reader", "team", "read");
    assert_eq!(reader.get(&format!("{PROD}/revisions/1/files/base/web.yaml")).expect(200).text(), DEPLOYMENT);
    assert_eq!(reader.json(&format!("{PROD}?format=json")), listing);
    let page = reader.get("/components/team/prod").expect(200).text();
    assert!(files.iter().all(|path| page.contains(path)), "{page}");
    assert!(reader.get("/components/team/prod/revisions/1?file=base/web.yaml").expect(200).text().contains("web:1"));

    // Neither its place in the archive counts, nor what else is there.
    let moved = Repo(repo.0.iter().map(|(path, text)| (format!("deploy/{path}"), text.clone())).collect());
    for archive in [moved.with("README.md", "Hi").archive(), app.get(PROD).expect(200).body] {
        assert_eq!(app.put(PROD, archive).expect(200).json()["documents"][0]["result"], "unchanged");
    }
    let blobs = || app.database.texts("SELECT digest FROM blobs").len();
    let before = blobs();
    repo.overlay("staging", "").send(&app, "&path=overlays/staging").expect(200);
    assert_eq!(blobs(), before + 2, "only its list and its own kustomization are new");
}

#[test]
fn the_entry_is_the_one_that_no_other_uses_or_the_one_asked_for() {
    let app = TestApp::start(Backend::Sqlite);
    let names = |repo: &Repo, query| column(&repo.send(&app, query).expect(200).json()["documents"], "name");
    let part = Repo::with_prod("").with("parts/tls/kustomization.yaml", "kind: Component\nnamePrefix: tls-");
    assert_eq!(names(&part, ""), json!(["prod"]));

    let two = part.overlay("staging", "metadata: {annotations: {manifestry/name: shop-staging}}");
    let error = two.send(&app, "").problem(422, "invalid-document");
    assert!(error["message"].as_str().unwrap().ends_with("overlays/prod, overlays/staging"), "{error}");
    assert_eq!(names(&two, "&path=./base/&path=overlays/staging"), json!(["base", "shop-staging"]));
    two.send(&app, "&path=overlays").problem(422, "not-found");
    app.try_apply("&path=base", &[WEB]).expect(400);
    app.put("/v1/namespaces/team/components/other", Repo::with_prod("").archive()).expect(400);

    // The top of an archive has no name, so it takes the URL's or the file's.
    let top = Repo::default().with("kustomization.yaml", "resources: [web.yaml]").with("web.yaml", DEPLOYMENT);
    app.put("/v1/namespaces/team/components/top", top.archive()).expect(201);
    top.send(&app, "").problem(422, "invalid-document");
    let form = app.post_form("/v1/preview", &[&Chart(top.0)], &[&application("shop", "componentName: any")]);
    assert!(form.expect(200).text().contains("image: web:1"));
}

#[test]
fn links_and_paths_that_climb_build_again_from_the_store() {
    let repo = Repo::default()
        .with("a/overlays/prod/kustomization.yaml", "resources: [../../../a/overlays/shared]")
        .with("a/overlays/shared", "-> real")
        .with("a/overlays/real/kustomization.yaml", "resources: [web.yaml]")
        .with("a/overlays/real/web.yaml", "-> ../web.txt")
        .with("a/overlays/web.txt", DEPLOYMENT);
    let app = TestApp::start(Backend::Sqlite);
    repo.install(&app);
    let app = app.restart();
    assert_eq!(app.json(&format!("{SHOP}/renders/1/replay"))["identical"], true);
    assert_eq!(app.put(PROD, app.get(PROD).body).expect(200).json()["documents"][0]["result"], "unchanged");
}

#[test]
fn what_does_not_build_is_refused_at_its_line_and_nothing_is_stored() {
    let app = TestApp::start(Backend::Sqlite);
    let writer = app.token("writer", "team", "write");
    let events = app.json("/v1/events");
    let error = Repo::with_prod("patches:\n- path: absent.yaml").send(&writer, "").problem(422, "not-found");
    let source = &error["source"];
    assert_eq!((&source["file"], &source["line"]), (&json!("overlays/prod/kustomization.yaml"), &json!(3)));
    assert_eq!(source["text"], "- path: absent.yaml");

    let only = |resource: &str| Repo::default().with("prod/kustomization.yaml", &format!("resources: ['{resource}']"));
    only("https://git.invalid/org/repo//base").send(&writer, "").problem(422, "unsupported");
    only("/etc/passwd").send(&writer, "").expect(422);
    only("out").with("prod/out", "-> ../../../../etc/passwd").send(&writer, "").expect(422);
    only("loop").with("prod/loop", "-> loop").send(&writer, "").expect(422);
    let encrypted = Repo::with_prod("secretGenerator: [{name: db, envs: [db.env]}]");
    encrypted
        .with("overlays/prod/db.env", "A=ENC[AES256_GCM,data:x]")
        .send(&writer, "")
        .problem(422, "encrypted-input");
    let archive = Repo::with_prod("").archive();
    writer.put(PROD, &archive[..archive.len() - 30]).problem(422, "invalid-document");
    assert_eq!(app.json("/v1/events"), events);
}

fn with_note(note: &str) -> Repo {
    Repo::with_prod("configMapGenerator: [{name: notes, files: [note.txt]}]").with("overlays/prod/note.txt", note)
}

fn an_erasure_takes_the_files_that_no_other_revision_has(backend: Backend) {
    let app = TestApp::start(backend);
    with_note("leaked").install(&app);
    with_note("mended").send(&app, "").expect(200);
    app.delete(&format!("{PROD}/revisions/1")).expect(204);
    let blobs = app.database.texts("SELECT digest FROM blobs");
    assert_eq!(["leaked", DEPLOYMENT].map(|text| blobs.contains(&Digest::of(text).to_string())), [false, true]);
    app.get(&format!("{PROD}/revisions/1/files/base/web.yaml")).problem(410, "erased");
    assert_eq!(live(&app, "ConfigMap")["data"]["note.txt"], "mended");
    app.database.verify(&["--replay"]).unwrap();
}

fn it_is_encrypted_copied_and_audited_like_all_else(backend: Backend) {
    let (database, key) = (Arc::new(TestDatabase::new(backend)), KeyFile::of(1));
    let app = TestApp::with_keys(&database, &[&key]);
    with_note("plain-word").install(&app);
    let manifests = app.get(&format!("{SHOP}/manifests")).text();
    app.stop();
    assert!(!database.rows().concat().contains(&hex::encode("plain-word")));

    let copy = Arc::new(TestDatabase::new(Backend::Sqlite));
    run(&["copy", "--from", &database.url, "--to", &copy.url, "--key-file", key.path(), "--decrypt"]).unwrap();
    assert_eq!(copy.replay(&[]).unwrap(), database.replay(&[&key]).unwrap());
    assert_eq!(TestApp::on(copy, None).post(&format!("{SHOP}/render"), "").text(), manifests);

    database.execute(&format!("DELETE FROM blobs WHERE digest = '{}'", Digest::of("plain-word")));
    assert!(database.replay(&[&key]).unwrap_err().contains("it is a component's file that is missing"));
}

#[test]
fn a_component_may_be_a_chart_at_one_time_and_a_kustomization_at_another() {
    let app = TestApp::start(Backend::Sqlite);
    let chart = Chart::new("prod", "1.0.0").with("templates/a.yaml", &config_map("a", "a: b"));
    app.install(
        &[&chart.with("kustomization.yaml", "resources: [all.yaml]")],
        &[&application("shop", "componentName: prod")],
    );
    Repo::with_prod("").send(&app, "").expect(200);
    assert_eq!(column(&app.json(&format!("{PROD}/versions")), "revision"), json!([1]));
    assert_eq!(column(&app.json(&format!("{SHOP}/renders/2/diff"))["objects"], "change"), json!(["added", "removed"]));
    app.json(&format!("{SHOP}/renders/2/explain"));
    app.database.verify(&["--replay"]).unwrap();
}
