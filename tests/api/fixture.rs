//! Databases that earlier versions wrote. `scripts/generate/fixture.py` makes a folder of `tests/fixtures`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use manifestry_engine::model::Digest;
use manifestry_engine::render::ENGINE;
use serde_json::Value;

use crate::support::chain::checked_events;
use crate::support::documents::{application, column};
use crate::support::history::run;
use crate::support::keys::{KeyFile, key_flags};
use crate::support::{Backend, Client, TestApp, TestDatabase};

on_both_databases!(
    a_database_of_each_version_opens_verifies_and_serves_the_same_bytes,
    a_database_of_each_version_does_so_under_a_new_key,
    a_record_with_a_mistake_that_its_engine_let_pass_stands,
);

fn restore(backend: Backend, fixture: &Path) -> Arc<TestDatabase> {
    let database = TestDatabase::new(backend);
    match backend {
        Backend::Sqlite => {
            std::fs::copy(fixture.join("sqlite.db"), database.folder.path().join("manifestry.db")).unwrap();
        }
        Backend::Postgres(_) => database.execute(&std::fs::read_to_string(fixture.join("postgres.sql")).unwrap()),
    }
    Arc::new(database)
}

fn a_database_of_each_version_opens_verifies_and_serves_the_same_bytes(backend: Backend) {
    check_each_version(backend, None);
}

fn a_database_of_each_version_does_so_under_a_new_key(backend: Backend) {
    check_each_version(backend, Some(&KeyFile::of(2)));
}

/// The published crate leaves the fixtures out, and only it has `Cargo.toml.orig`.
fn folder() -> Option<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    (!root.join("Cargo.toml.orig").exists()).then(|| root.join("tests/fixtures"))
}

fn check_each_version(backend: Backend, new_key: Option<&KeyFile>) {
    let Some(folder) = folder() else { return };
    let fixtures = Vec::from_iter(folder.read_dir().unwrap().map(|entry| entry.unwrap().path()));
    assert!(!fixtures.is_empty());
    for fixture in fixtures {
        let expected: Value = serde_json::from_slice(&std::fs::read(fixture.join("expected.json")).unwrap()).unwrap();
        let database = restore(backend, &fixture);
        let own_key = expected["keyByte"].as_u64().map(|byte| KeyFile::of(byte as u8));
        let all_keys = Vec::from_iter(new_key.into_iter().chain(&own_key));
        let keys = &all_keys[..all_keys.len().min(1)];
        let (before, source) = (database.rows(), TestApp::start(Backend::Sqlite));
        let mistaken = ["copy", "--from", &source.database.url, "--to", &database.url];
        assert!(run(&[&mistaken, &key_flags(&all_keys)[..]].concat()).unwrap_err().contains("not empty"));
        assert_eq!(database.rows(), before);
        // Before anything has migrated it.
        let checks = ["--replay", "--checkpoint", expected["checkpoint"].as_str().unwrap()];
        let verdict = database.verify(&[&checks, &key_flags(&all_keys)[..]].concat()).unwrap();
        let copy = TestDatabase::new(Backend::Sqlite);
        run(&[&["copy", "--from", &database.url, "--to", &copy.url], &key_flags(&all_keys)[..]].concat()).unwrap();

        if new_key.is_some() {
            database.rekey(&all_keys).unwrap();
        }
        let app = TestApp::with_keys(&database, keys);
        for database in [&copy, &database] {
            assert_eq!(database.verify(&[&checks, &key_flags(keys)[..]].concat()).unwrap(), verdict);
        }

        for (path, digest) in expected["served"].as_object().unwrap() {
            assert_eq!(Digest::of(app.get(path).expect(200).body).to_string(), *digest, "{path}");
        }
        for (path, status) in expected["refused"].as_object().unwrap() {
            assert_eq!(app.get(path).status, *status, "{path}");
        }
        for (token, status) in expected["tokens"].as_object().unwrap() {
            assert_eq!(app.with_token(Some(&format!("mfy_{token}"))).get("/v1/renders").status, *status);
        }
        let objects = app.json("/v1/objects?since=2000-01-01T00:00:00Z&limit=1000");
        for record in app.json("/v1/renders")["items"].as_array().unwrap() {
            let is_its = |it: &&Value| {
                it["application"] == record["name"]
                    && it["namespace"] == record["namespace"]
                    && it["number"] == record["number"]
            };
            let found = objects["items"].as_array().unwrap().iter().filter(is_its).count();
            if record["erased"] == false {
                let [namespace, name] = ["namespace", "name"].map(|it| record[it].as_str().unwrap());
                let explained =
                    app.json(&format!("/v1/namespaces/{namespace}/applications/{name}/renders/latest/explain"));
                let kinds = explained["items"].as_array().unwrap().iter().filter(|it| it["path"] == "kind");
                kinds.for_each(|kind| assert!(kind["setBy"]["actor"].is_string(), "{kind}"));
            }
            assert!(found > 0 && found == record["objects"].as_array().unwrap().len(), "{record}");
        }
        assert_eq!(app.json("/v1/webhooks")["items"][0]["name"], "idle");
        app.token("after-the-upgrade", "*", "read");
        let events = checked_events(&app);
        assert!(events.iter().any(|it| it["format"] == 2 && it["subject"] == "Token/after-the-upgrade"));
        database.verify(&[&checks[1..], &key_flags(keys)[..]].concat()).unwrap();
    }
}

fn a_record_with_a_mistake_that_its_engine_let_pass_stands(backend: Backend) {
    let Some(folder) = folder() else { return };
    let database = restore(backend, &folder.join("engine-0.1.0-mistakes"));
    let app = TestApp::with_keys(&database, &[]);
    let path = |name: &str| format!("/v1/namespaces/default/applications/{name}");
    let same = ["ciphertext", "no-break-space", "broken-rule", "invalid-rule", "pointer"];
    let (changed, refused) = (["tab", "directive"], "unknown-directive");

    for name in same.into_iter().chain(changed).chain([refused]) {
        let (record, is_same) = (format!("{}/renders/1", path(name)), same.contains(&name));
        let stored = app.get(&format!("{record}/manifests")).expect(200).body;
        let [replay, explained] = ["replay", "explain"].map(|what| app.json(&format!("{record}/{what}")));
        for answer in [&replay, &explained] {
            let note = answer["note"].as_str().unwrap_or_default();
            let names_both = note.contains("manifestry 0.1.0") && note.contains(ENGINE);
            assert_eq!((&answer["identical"], names_both), (&is_same.into(), !is_same), "{name}: {answer}");
        }
        assert_eq!(explained["items"].as_array().unwrap().is_empty(), name == refused, "{name}");

        let rollback = app.post(&format!("{}/rollback", path(name)), "to: 1");
        if name == refused {
            rollback.expect(422);
        } else {
            rollback.expect(200);
            assert_eq!(app.get(&format!("{}/manifests", path(name))).expect(200).body == stored, is_same, "{name}");
        }
        assert_eq!(app.get(&format!("{record}/manifests")).expect(200).body, stored, "{name}");
    }

    let instances = [
        ("componentName: settings, valuesFrom: [{parameterSet: encrypted}]", "encrypted-input"),
        ("componentName: pool, patches: [{path: spec.size, value: 9}]", "invalid-value"),
        ("componentName: worker, patches: [{path: /spec/size, value: 2}]", "invalid-path"),
    ];
    for (instance, code) in instances {
        let answer = app.post("/v1/apply", application("new", instance)).expect(422);
        assert_eq!(answer.json()["errors"][0]["code"], code);
    }
    let verdict = database.verify(&["--replay"]).unwrap();
    // The three above, and two of a chart whose objects now get a namespace.
    assert!(verdict.contains("of which 5 from another engine"), "{verdict}");
}

#[test]
fn a_plan_foresees_that_an_old_chart_gets_its_namespace() {
    let Some(folder) = folder() else { return };
    let app = TestApp::with_keys(&restore(Backend::Sqlite, &folder.join("schema-4")), &[]);
    let hazards = |client: &Client| {
        let answer = client.delete("/v1/namespaces/default/applications/site/rollback?dryRun=true").expect(200).json();
        column(&answer["hazards"], "code")
    };
    assert_eq!(hazards(&app)[0], "moved");
    assert_eq!(hazards(&app.token("of-pull-requests", "default", "plan")), hazards(&app));
}
