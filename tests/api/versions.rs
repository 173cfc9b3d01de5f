//! Components with versions, and the instances that pin them.

use serde_json::{Value, json};

use crate::support::documents::*;
use crate::support::{Backend, Client, TestApp};

on_both_databases!(
    a_pin_follows_the_newest_revision_of_the_highest_version_that_fits,
    with_no_pin_the_last_write_counts_so_a_revert_reverts,
    a_version_is_withdrawn_only_when_unused_and_its_history_stays,
    one_application_can_use_several_versions_and_replays,
    an_edited_choice_is_found_by_verify,
);

const COMPONENT: &str = "/v1/namespaces/team/components/web";

/// It renders its version and `note`.
fn web(version: &str, note: &str) -> String {
    let spec =
        format!("version: {version}, workload: {{apiVersion: v1, kind: ConfigMap, data: {{is: '{version}{note}'}}}}");
    format!("apiVersion: manifestry/v1\nkind: Component\nmetadata: {{name: web}}\nspec: {{{spec}}}\n")
}

fn pinned(name: &str, version: &str) -> String {
    application(name, &format!("componentName: web, version: '{version}'"))
}

fn live(client: &Client, name: &str) -> Value {
    live_data(client, &format!("/v1/namespaces/team/applications/{name}"))["is"].take()
}

fn rendered(applied: &Value) -> Value {
    column(&applied["renders"], "application")
}

fn a_pin_follows_the_newest_revision_of_the_highest_version_that_fits(backend: Backend) {
    let app = TestApp::start(backend);
    let versions = [web("1.2.0", ""), web("2.0.0", ""), web("1.3.0", "")];
    let applied = app.apply(&[&versions.join("---\n"), &pinned("exact", "1.2.0"), &pinned("range", "~1.2")]);
    assert_eq!(column(&applied["documents"], "revision"), json!([1, 2, 3, 1, 1]));
    assert_eq!([live(&app, "exact"), live(&app, "range")], ["1.2.0", "1.2.0"]);

    assert_eq!(rendered(&app.apply(&[&web("1.2.5", "")])), json!(["range"]));
    assert_eq!(rendered(&app.apply(&[&web("1.2.1", ""), &web("1.2.9-rc.1", "")])), json!([]));
    let again = app.try_apply("&accept=republished", &[&web("1.2.0", " again")]).expect(200).json();
    assert_eq!(rendered(&again), json!(["exact"]));
    assert_eq!([live(&app, "exact"), live(&app, "range")], ["1.2.0 again", "1.2.5"]);

    assert_eq!(column(&app.json(&format!("{COMPONENT}/dependents")), "version"), json!(["1.2.0", "1.2.5"]));
    assert_eq!(app.json("/v1/namespaces/team/applications/range/renders/latest")["inputs"][1]["version"], "1.2.5");
    let all = json!(["2.0.0", "1.3.0", "1.2.9-rc.1", "1.2.5", "1.2.1", "1.2.0"]);
    assert_eq!(column(&app.json(&format!("{COMPONENT}/versions")), "version"), all);
    let error = app.try_apply("", &[&pinned("none", "^3")]).problem(422, "not-found");
    assert!(error["message"].as_str().unwrap().contains("2.0.0, 1.3.0"), "{error}");
    app.try_apply("", &[&web("1.0.0", ""), &web("1.0.0", " twice")]).problem(422, "invalid-document");
    app.database.verify(&["--replay"]).unwrap();
}

fn with_no_pin_the_last_write_counts_so_a_revert_reverts(backend: Backend) {
    let (app, [one, two]) = (TestApp::start(backend), [web("1.0.0", ""), web("2.0.0", "")]);
    app.apply(&[&two, &one, &application("shop", "componentName: web")]);
    assert_eq!(live(&app, "shop"), "2.0.0");
    let reverted = app.apply(&[&one]);
    assert_eq!((&reverted["documents"][0]["result"], rendered(&reverted)), (&json!("unchanged"), json!(["shop"])));
    assert_eq!((live(&app, "shop"), app.get(COMPONENT).text()), ("1.0.0".into(), one.clone()));
    let events = app.json("/v1/events?subject=Component/team/web");
    assert_eq!(
        column(&events, "action"),
        json!(["document.created", "document.updated", "version.chosen", "version.chosen"])
    );

    let checkpoint = app.database.checkpoint();
    app.apply(&[&one]);
    assert_eq!(app.database.checkpoint(), checkpoint);
    assert_eq!(app.apply(&[&web("1.0.0", " edited"), &two])["documents"][0]["revision"], 3);
    assert_eq!(live(&app, "shop"), "2.0.0");
    assert_eq!(app.apply(&[&web("0.1.0", "")])["documents"][0]["revision"], 4);
    assert_eq!(live(&app, "shop"), "0.1.0");
    app.database.verify(&["--replay"]).unwrap();
}

fn a_version_is_withdrawn_only_when_unused_and_its_history_stays(backend: Backend) {
    let app = TestApp::start(backend);
    let withdraw = |version: &str| app.delete(&format!("{COMPONENT}?version={version}"));
    app.apply(&[&web("1.0.0", ""), &web("1.1.0", ""), &web("2.0.0", ""), &pinned("shop", "^1")]);
    withdraw("1.1.0").problem(409, "in-use");
    withdraw("9.0.0").problem(404, "not-found");
    withdraw("newest").expect(400);
    withdraw("").expect(400);
    app.delete("/v1/namespaces/team/applications/shop?version=1.0.0").expect(400);
    app.delete(&format!("{COMPONENT}/revisions/1")).problem(409, "in-use");

    withdraw("2.0.0").expect(204);
    assert_eq!(app.get(COMPONENT).text(), web("1.1.0", ""));
    assert_eq!(app.get(&format!("{COMPONENT}/revisions/3")).text(), web("2.0.0", ""));
    app.try_apply("", &[&pinned("new", "2.0.0")]).problem(422, "not-found");
    assert_eq!(app.apply(&[&web("2.0.0", ""), &pinned("shop", "2.0.0")])["documents"][0]["revision"], 4);

    // Its release will need the version that its document names.
    app.post(&format!("{SHOP}/rollback"), "to: 1").expect(200);
    withdraw("2.0.0").problem(409, "in-use");
    app.delete(SHOP).expect(204);
    for version in ["1.0.0", "2.0.0", "1.1.0"] {
        withdraw(version).expect(204);
    }
    app.get(COMPONENT).expect(404);
    app.apply(&[&web("3.0.0", "")]);
    app.delete(COMPONENT).expect(204);
    app.apply(&[&web("4.0.0", "")]);
    assert_eq!(column(&app.json(&format!("{COMPONENT}/versions")), "version"), json!(["4.0.0"]));
    app.database.verify(&["--replay"]).unwrap();
}

fn one_application_can_use_several_versions_and_replays(backend: Backend) {
    let app = TestApp::start(backend);
    let instances = ["name: a, version: '^1'", "name: b", "name: c, version: 2.0.0", "name: d, revision: 1"];
    let shop = application("shop", &instances.map(|it| format!("componentName: web, {it}")).join("}\n    - {"));
    let all = [&web("1.0.0", "")[..], &web("1.5.0", ""), &web("2.0.0", ""), &shop];
    app.apply(&all);
    let previewed = app.post("/v1/preview?namespace=team", [all[0], all[1], all[2], &pinned("x", "^1")].join("---\n"));
    assert!(previewed.expect(200).text().contains("1.5.0"));
    app.apply(&[&web("1.2.0", "")]);
    let data = column(&app.json(&format!("{SHOP}/manifests?format=json")), "data");
    assert_eq!(column(&data, "is"), json!(["1.5.0", "1.2.0", "2.0.0", "1.0.0"]));
    assert!(app.post(&format!("{COMPONENT}/render"), "version: '~1.5'").text().contains("1.5.0"));
    app.apply(&[&web("1.9.0", "")]);
    app.database.verify(&["--replay"]).unwrap();
}

fn an_edited_choice_is_found_by_verify(backend: Backend) {
    let app = TestApp::start(backend);
    app.apply(&[&web("2.0.0", ""), &web("1.0.0", "")]);
    app.database.verify(&[]).unwrap();
    app.database.execute("UPDATE documents SET revision = 2");
    assert!(app.database.verify(&[]).unwrap_err().contains("documents Component/team/web"));
}
