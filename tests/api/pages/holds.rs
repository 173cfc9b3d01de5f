//! A hold says what a release would do, and the release then does just that.

use super::scenes::SECRET;
use super::{links, page_with, words};
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

on_both_databases!(a_hold_foresees_the_changes_or_the_failure_of_its_release, a_hold_foresees_a_hazard);

const PAGE: &str = "/applications/team/shop";
const RELEASE: &str = "/applications/team/shop/release";

fn a_hold_foresees_the_changes_or_the_failure_of_its_release(backend: Backend) {
    let app = TestApp::start(backend);
    app.apply(&[&sensitive_set("secrets", &format!("password: {SECRET}"))]);
    shop(&app);
    page_with(&app, RELEASE, &["Not held"]);
    app.apply(&[&set("prod", "version: two")]);
    let rollback = format!("{SHOP}/rollback");
    app.post(&rollback, "to: 1").expect(200);
    let reader = app.token("reader", "team", "read");
    app.token("other", "other", "write").get(RELEASE).expect(403);

    let checkpoint = app.json("/v1/events/checkpoint");
    for tab in ["", "/records/latest", "/diff", "/source", "/revisions"] {
        let html = page_with(&reader, &format!("{PAGE}{tab}"), &["A release would succeed, and change 1 object."]);
        assert!(links(&html).contains(&RELEASE.into()), "{tab}");
    }
    for list in ["/", "/parametersets/team/prod/dependents"] {
        assert!(links(&page_with(&reader, list, &["held"])).contains(&RELEASE.into()), "{list}");
    }
    for (client, has_stand_ins) in [(&*app, false), (&reader, true)] {
        let html = page_with(client, RELEASE, &["data.version \"1.10\" → \"two\"", "+ version: two"]);
        assert_eq!((html.contains(SECRET), html.contains("stand-ins")), (false, has_stand_ins));
    }
    assert_eq!(app.json("/v1/events/checkpoint"), checkpoint);

    app.try_apply("&force=true", &[&set("prod", "version: two, colour: red")]).expect(200);
    page_with(&reader, PAGE, &["A release would fail with 1 error."]);
    let html = page_with(&reader, RELEASE, &["unknown-parameter", "has no value colour"]);
    assert!(links(&html).contains(&"/parametersets/team/prod/revisions/3?line=5#L5".into()));
    app.delete(&rollback).problem(422, "unknown-parameter");

    app.apply(&[&set("prod", "version: 1.10")]);
    page_with(&reader, RELEASE, &["would succeed, and change no object.", "No differences"]);
    app.delete(&rollback).expect(200);
    assert!(!page_with(&reader, PAGE, &[]).contains("A release would"));
}

fn a_hold_foresees_a_hazard(backend: Backend) {
    let app = TestApp::start(backend);
    app.apply(&[&format!("{WEB}    immutable: true\n"), &set("prod", "version: one"), &shop_application()]);
    app.post(&format!("{SHOP}/rollback"), "to: 1").expect(200);
    app.apply(&[&set("prod", "version: two")]);
    let expected =
        ["would be refused for 1 hazard.", "immutable-field", "--accept immutable-field:team/shop", "+ version: two"];
    page_with(&app.token("reader", "team", "read"), RELEASE, &expected);
    app.delete(&format!("{SHOP}/rollback")).problem(409, "immutable-field");
}

#[test]
fn a_reader_is_told_nothing_that_follows_from_a_secret_or_lies_in_another_namespace() {
    let app = TestApp::start(Backend::Sqlite);
    let web = in_namespace("platform", WEB);
    let shop = shop_application().replace("componentName: web", "componentName: platform/web");
    app.apply(&[&web, &set("prod", "version: 1"), &sensitive_set("secrets", &format!("password: {SECRET}")), &shop]);
    app.post(&format!("{SHOP}/rollback"), "to: 1").expect(200);
    let reader = app.token("reader", "team", "read");

    for guess in ["^hunter", "^wronger"] {
        app.apply(&[&web.replace("name: password,", &format!("name: password, schema: {{pattern: '{guess}'}},"))]);
        page_with(&reader, PAGE, &["Whether a release would succeed depends on its secrets."]);
        page_with(&app, PAGE, &[if guess == "^hunter" { "A release would succeed" } else { "A release would fail" }]);
    }
    app.apply(&[&web.replace("[data.version]", "['data.private[3].x']")]);
    assert!(words(&page_with(&app, RELEASE, &["would fail"])).contains("private"));
    assert!(!page_with(&reader, RELEASE, &["would fail"]).contains("private"));
}
