//! How hazards are shown and accepted: in the commands, the record, the audit log and the pages.

use serde_json::json;

use super::*;
use crate::fleet::commands::run_with;
use crate::support::Backend;
use crate::support::documents::*;

on_both_databases!(what_was_accepted_is_kept);

fn deployment(label: &str) -> String {
    component("a", &[&object("apps/v1", "Deployment", &format!("spec: {{{}}}", PODS.replace("one", label)))])
}

fn what_was_accepted_is_kept(backend: Backend) {
    let app = TestApp::start(backend);
    app.apply(&[&deployment("one"), &application("shop", "componentName: a")]);
    for wrong in ["everything", "immutable-field:shop", "immutable-field:team/"] {
        app.try_apply(&format!("&accept={wrong}"), &[&deployment("two")]).problem(400, "invalid-request");
    }
    let planned = app.try_apply("&dryRun=true&accept=immutable-field", &[&deployment("two")]).expect(200).json();
    assert_eq!(planned["hazards"], Value::Null);
    app.try_apply("&accept=immutable-field:team/shop&accept=data-loss", &[&deployment("two")]).expect(200);

    let accepted = app.json(&format!("{SHOP}/renders/2"))["accepted"].take();
    assert_eq!(fields(&accepted, "immutable-field", "path"), ["spec.selector.matchLabels.app"]);
    assert_eq!(accepted[0]["source"]["line"], 6);
    assert_eq!(app.json(&format!("{SHOP}/renders/2/replay"))["identical"], true);
    let events = column(&app.json("/v1/events"), "action");
    let accepting = events.as_array().unwrap().iter().filter(|it| it.as_str().unwrap().contains("accepted"));
    assert_eq!(json!(Vec::from_iter(accepting)), json!(["application.accepted.immutable-field"]));
    app.database.verify(&["--replay"]).unwrap();

    assert!(app.get("/applications/team/shop/records/2").expect(200).text().contains("1 accepted hazard"));
    for page in ["/audit", "/applications/team/shop"] {
        assert!(app.get(page).expect(200).text().contains("Accepted immutable-field"), "{page}");
    }
}

#[test]
fn the_commands_show_hazards_first_and_say_what_to_add() {
    let app = TestApp::start(Backend::Sqlite);
    app.apply(&[&deployment("one"), &application("shop", "componentName: a")]);
    let (changed, flag) = (deployment("two"), "--accept immutable-field:team/shop");
    let (diff, said) = run_with(&app, "diff -n team -", &changed, 2);
    assert!(diff.lines().next().unwrap().contains(flag) && diff.contains("+      app: two"), "{diff}");
    assert!(said.contains("spec.selector"), "{said}");
    let comment = run_with(&app, "diff -n team -o markdown -", &changed, 2).0;
    assert!(comment.starts_with("### Manifestry: 1 hazard"), "{comment}");
    assert!(comment.find("Accept: immutable-field:team/shop").unwrap() < comment.find("```diff").unwrap());

    assert!(run_with(&app, "apply -n team --force -", &changed, 1).1.contains(flag));
    run_with(&app, &format!("diff -n team {flag} -"), &changed, 1);
    run_with(&app, &format!("apply -n team {flag} -"), &changed, 0);
}

#[test]
fn a_writer_learns_only_the_code_of_a_hazard_that_it_cannot_read() {
    let app = TestApp::start(Backend::Sqlite);
    app.apply(&[&deployment("one"), &in_namespace("prod", &application("shop", "componentName: team/a"))]);
    let refusal = app.token("writer", "team", "write").try_apply("", &[&deployment("two")]).hazard("immutable-field");
    let error = &refusal["errors"][0];
    assert_eq!(
        [&error["application"], &error["object"], &error["path"]],
        [&json!("prod/shop"), &Value::Null, &Value::Null]
    );
}
