//! Saved generated values can be applied again.

use serde_json::{Value, json};

use super::{VALUES, fields, send, shop, warnings, web};
use crate::support::charts::{Chart, secret};
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

on_both_databases!(saved_values_bring_the_passwords_to_another_database);

fn chart() -> Chart {
    let data = "password: x{{ randAlphaNum 20 }}\npin: x{{ randInt 0 1000000000 }}\n{{ if .Values.more }}more: x{{ uuidv4 }}{{ end }}";
    web("1.0.0", &[&secret("db", data)])
}

fn saved_values_bring_the_passwords_to_another_database(backend: Backend) {
    let (lost, restored) = (TestApp::start(Backend::Sqlite), TestApp::start(backend));
    lost.install(&[&chart()], &[&shop("")]);
    let saved = lost.get(VALUES).expect(200).text();

    restored.install(&[&chart()], &[&shop("")]);
    assert_eq!(restored.apply(&[&saved])["renders"][0]["changed"], true);
    assert_eq!(fields(&restored), fields(&lost));
    assert_eq!(restored.apply(&[&saved])["documents"][0]["result"], "unchanged");

    // With an application that the backup lacks, whose render then adds a value.
    restored.delete(SHOP).expect(204);
    restored.delete(VALUES).expect(204);
    assert_eq!(warnings(&restored.apply(&[&shop("more: true"), &saved])), json!(["generated-value"]));
    assert_eq!(fields(&restored)["db.password"], fields(&lost)["db.password"]);
    assert!(restored.get(VALUES).text().contains(&fields(&restored)["db.more"][1..]));
    restored.database.verify(&["--replay"]).unwrap();
}

#[test]
fn only_a_writer_applies_them_whole_and_no_answer_shows_them() {
    let app = TestApp::start(Backend::Sqlite);
    app.install(&[&chart()], &[&shop("")]);
    let (saved, password) = (app.get(VALUES).text(), fields(&app)["db.password"][1..].to_owned());
    app.post(&format!("{SHOP}/rotate"), "").expect(200);
    let (rotated, reader) = (fields(&app), app.token("reader", "team", "read"));
    reader.try_apply("", &[&saved]).expect(403);
    app.token("other", "other", "write").try_apply("", &[&saved]).expect(403);
    app.try_apply("&owner=fleet", &[&saved]).expect(400);

    let edited = |field: &str, value: Value| {
        let mut document: Value = serde_json::from_str(&saved).unwrap();
        document["spec"]["values"][1][field] = value;
        document.to_string()
    };
    for broken in [edited("result", json!(password)), edited("isUsed", json!(password)), reader.get(VALUES).text()] {
        let answer = send(&app, "", &[], &[&broken]);
        assert!(!answer.text().contains(&password));
        assert!(answer.problem(422, "invalid-document")["path"].as_str().unwrap().starts_with("spec.values["));
    }
    assert_eq!(fields(&app), rotated);

    let answers = [app.try_apply("&dryRun=true", &[&saved]), app.try_apply("", &[&saved])];
    assert_eq!(fields(&app)["db.password"][1..], password);
    let reads = [VALUES.to_owned(), format!("{SHOP}/renders/3/diff"), "/generatedvalues/team/shop".into()];
    for answer in answers.into_iter().chain(reads.map(|url| reader.get(&url))) {
        assert!(!answer.expect(200).text().contains(&password));
    }
}
