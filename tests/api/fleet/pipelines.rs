//! What a pipeline hears from a write: its exit code behind a hold, and which warnings.

use serde_json::{Value, json};

use super::commands::run_with;
use super::web_at;
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

#[test]
fn apply_fails_when_a_hold_keeps_back_what_it_has_just_changed() {
    let app = TestApp::start(Backend::Sqlite);
    let apply = |flags: &str, input: &str, code| run_with(&app, &format!("apply - -n team{flags}"), input, code).1;
    let prod = |version: &str| set("prod", &format!("version: {version}"));
    shop(&app);
    apply("", &prod("2"), 0);
    app.post(&format!("{SHOP}/rollback"), "to: 1").expect(200);

    assert!(apply("", &prod("2"), 0).contains("warning[held]"));
    assert!(!run_with(&app, "diff - -n team", &prod("3"), 1).1.contains("error"));
    assert!(apply("", &prod("3"), 1).contains("stored, but a hold keeps the change from team/shop"));
    assert_eq!(app.get("/v1/namespaces/team/parametersets/prod").text(), prod("3"));
    apply("", &[prod("3"), set("unrelated", "a: 1")].join("---\n"), 0);
    apply(" --fail-on-held", &prod("3"), 1);
    // A secret passes the hold, and a revert is what it is held on.
    apply("", &[prod("3"), sensitive_set("secrets", "password: abc")].join("---\n"), 0);
    apply(" --fail-on-held", &prod("1.10"), 0);

    // Whoever forces a write asks for its holds.
    app.delete(&format!("{SHOP}/rollback")).expect(200);
    apply(" --force", &set("prod", "password: a"), 0);
    apply(" --force", &set("prod", "password: b"), 1);
}

#[test]
fn a_version_is_blocked_only_if_the_held_application_would_choose_it() {
    let app = TestApp::start(Backend::Sqlite);
    app.apply(&[&web_at("1.0.0"), &application("shop", "componentName: web, version: ^1, values: {version: 1}")]);
    app.apply(&[&web_at("1.1.0")]);
    app.post(&format!("{SHOP}/rollback"), "to: 1").expect(200);
    for (version, blocked) in [("2.0.0", Value::Null), ("1.2.0", json!(["team/shop"])), ("1.2.0", Value::Null)] {
        let applied = app.apply(&[&web_at(version)]);
        assert_eq!((&applied["held"], &applied["blocked"]), (&json!(["team/shop"]), &blocked), "{version}");
    }
}

/// A component, a set and seven applications. Nothing reads the values that `unread` adds to the set.
fn fleet(version: u32, unread: &str) -> String {
    let component = "apiVersion: manifestry/v1\nkind: Component\nmetadata: {name: web}\nspec:\n  values: {version: 0, old: 0, new: 0}\n  resources:\n    \
                     - {apiVersion: v1, kind: ConfigMap, metadata: {name: web}, data: {version: 'v${{ values.version }}'}}\n";
    let values =
        format!("{}  values:\n    version: {version}\n{unread}", set("prod", "").replace("  values: {}\n", ""));
    let applications =
        (0..7).map(|n| application(&format!("a{n}"), "componentName: web, valuesFrom: [{parameterSet: prod}]"));
    Vec::from_iter([component.to_owned(), values].into_iter().chain(applications)).join("---\n")
}

#[test]
fn a_write_prints_the_warnings_that_it_brought_once_for_each_cause() {
    let app = TestApp::start(Backend::Sqlite);
    let said = |command: &str, input: &str, code| run_with(&app, &format!("{command} - -n team"), input, code);
    let count = |text: &str| text.matches("warning[unused-value]").count();

    let (_, first) = said("apply", &fleet(1, "    old: 1\n"), 0);
    assert!(count(&first) == 1 && first.contains("7 warnings have this cause, in team/a0, "), "{first}");
    assert!(first.contains("team/a4 and 2 more") && first.contains("left out 6 warnings: 6 with the same"), "{first}");

    // The old warning's line moves.
    let (comment, planned) = said("diff -o markdown", &fleet(2, "    new: 1\n    old: 1\n"), 1);
    for text in [&comment, &planned] {
        assert!(text.contains("`new`") && !text.contains("`old`"), "{text}");
        assert!(text.contains("left out 13 warnings: 6 with the same cause as one above, and 7 from before"), "{text}");
    }
    let (_, bump) = said("apply", &fleet(2, "    old: 1\n"), 0);
    assert_eq!(bump, "note: left out 7 warnings: 7 from before this change; `--all-warnings` prints all\n");
    assert_eq!(count(&said("apply --all-warnings", &fleet(3, "    old: 1\n"), 0).1), 7);
    let listed: Value =
        serde_json::from_str(&said("apply --diagnostics json", &fleet(4, "    old: 1\n"), 0).1).unwrap();
    assert_eq!(column(&listed["warnings"], "known"), json!([true; 7].to_vec()));

    assert!(run_with(&app, "rollback team/a0 --to 1", "", 0).1.starts_with("note: left out 1 warning"));
    let record = app.json("/v1/namespaces/team/applications/a0/renders/latest");
    assert_eq!(column(&record["warnings"], "known"), json!([null]));
}
