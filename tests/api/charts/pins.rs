//! A chart is its repository, name and version.

use manifestry_engine::model::bundle::{self, Label};
use manifestry_engine::render::{Input, direct};
use serde_json::{Value, json};

use super::commands::Folder;
use super::{WEB, web};
use crate::fetching::repository;
use crate::support::charts::{Chart, config_map};
use crate::support::documents::{application, column, live_data};
use crate::support::{Answer, Backend, Client, TestApp};

on_both_databases!(
    one_version_of_two_repositories_is_two_charts,
    a_range_that_moves_to_another_repository_runs_its_chart,
    a_chart_with_no_repository_noted_serves_until_its_application_is_fetched_for,
);

const OURS: &str = "https://ours.example";
const THEIRS: &str = "oci://theirs.example/charts";

fn chart(version: &str, maker: &str) -> Chart {
    web(version, &[&config_map("web", &format!("is: {maker} {version}"))])
}

fn pinned(name: &str, version: &str, repository: &str) -> String {
    application(name, &format!("componentName: web, version: '{version}', repository: '{repository}'"))
}

/// As a client sends what it has fetched. One of 0.2.0 names no repository.
fn send(client: &Client, query: &str, (chart, repository): (Chart, Option<&str>), document: &str) -> Answer {
    let label =
        Label { fetched_for: "team".parse().ok(), repository: repository.map(String::from), ..Label::default() };
    let mut body = Vec::new();
    bundle::append_bytes(&mut body, &label, &chart.archive());
    bundle::append(&mut body, "app.yaml", document);
    client.post(&format!("/v1/apply?namespace=team{query}"), body)
}

fn runs(client: &Client, name: &str) -> Value {
    live_data(client, &format!("/v1/namespaces/team/applications/{name}"))["is"].take()
}

fn one_version_of_two_repositories_is_two_charts(backend: Backend) {
    let app = TestApp::start(backend);
    let ours = || send(&app, "&owner=us", (chart("1.0.0", "ours"), Some(OURS)), &pinned("a", "^1", OURS));
    ours().expect(200);
    app.apply(&[&application("early", "componentName: web, version: 1.0.0")]);
    send(&app, "&owner=them", (chart("1.0.0", "theirs"), Some(THEIRS)), &pinned("b", "1.0.0", THEIRS)).expect(200);
    assert_eq!(["a", "early", "b"].map(|name| runs(&app, name)), ["ours 1.0.0", "ours 1.0.0", "theirs 1.0.0"]);
    assert_eq!(column(&ours().expect(200).json()["documents"], "result"), json!(["unchanged", "unchanged"]));
    assert_eq!(column(&app.json(&format!("{WEB}/versions")), "repository"), json!([OURS, THEIRS]));

    let unnamed = application("c", "componentName: web, version: ^1");
    let error = app.try_apply("", &[&unnamed]).problem(422, "not-found");
    assert!(error["message"].as_str().unwrap().contains("choose with `repository`"), "{error}");
    app.try_apply("", &[&pinned("c", "1.0.0", "https://third.example")]).problem(422, "not-found");
    app.install(&[&chart("1.1.0", "uploaded")], &[&unnamed, &pinned("d", "1.0.0", "HTTPS://Ours.example/")]);
    assert_eq!(["a", "c", "d"].map(|name| runs(&app, name)), ["ours 1.0.0", "uploaded 1.1.0", "ours 1.0.0"]);

    let withdraw = |more: &str| app.delete(&format!("{WEB}?version=1.0.0{more}"));
    withdraw("").expect(400);
    withdraw(&format!("&repository={THEIRS}")).problem(409, "in-use");
    app.delete("/v1/namespaces/team/applications/b").expect(204);
    withdraw(&format!("&repository={THEIRS}")).expect(204);
    withdraw("").problem(409, "in-use");
    app.database.verify(&["--replay"]).unwrap();
}

fn a_range_that_moves_to_another_repository_runs_its_chart(backend: Backend) {
    let (app, prune) = (TestApp::start(backend), "&owner=fleet&prune=true");
    send(&app, prune, (chart("1.5.0", "old"), Some(OURS)), &pinned("a", "^1", OURS)).expect(200);
    send(&app, prune, (chart("1.0.0", "new"), Some(THEIRS)), &pinned("a", "^1", THEIRS)).expect(200);
    assert_eq!(runs(&app, "a"), "new 1.0.0");
    app.database.verify(&["--replay"]).unwrap();
}

fn a_chart_with_no_repository_noted_serves_until_its_application_is_fetched_for(backend: Backend) {
    let app = TestApp::start(backend);
    send(&app, "", (chart("1.5.0", "unnoted"), None), &pinned("a", "^1", OURS)).expect(200);
    send(&app, "", (chart("1.0.0", "ours"), Some(OURS)), &pinned("b", "1.0.0", OURS)).expect(200);
    send(&app, "", (chart("1.5.0", "theirs"), Some(THEIRS)), &pinned("c", "^1", THEIRS)).expect(200);
    app.apply(&[&(pinned("a", "^1", OURS) + "# edited by hand\n")]);
    assert_eq!(["a", "b", "c"].map(|name| runs(&app, name)), ["unnoted 1.5.0", "ours 1.0.0", "theirs 1.5.0"]);

    send(&app, "", (chart("1.0.0", "ours"), Some(OURS)), &pinned("a", "^1", OURS)).expect(200);
    assert_eq!(runs(&app, "a"), "ours 1.0.0");
    app.database.verify(&["--replay"]).unwrap();
}

#[test]
fn the_commands_fetch_from_each_repository_and_prefer_it_to_the_input() {
    let (app, folder) = (TestApp::start(Backend::Sqlite), Folder(tempfile::tempdir().unwrap()));
    let mocks = [repository(&["1.5.0"]), repository(&["1.0.0"]), repository(&["2.0.0"])];
    for (name, mock) in ["a", "b", "c"].iter().zip(&mocks) {
        folder.write(&format!("{name}.yaml"), pinned(name, "^1", &format!("{}/charts", mock.url)) + "  checks: warn\n");
    }
    folder.write("web.tgz", chart("1.9.0", "vendored").archive());
    let (_, said) = folder.run(&app, "apply -n team", 0);
    assert!(said.contains("remove `repository`") && said.contains("web 1.9.0 is used instead"), "{said}");
    for (name, expected) in [("a", "name: web 1.5.0"), ("b", "name: web 1.0.0"), ("c", "vendored 1.9.0")] {
        let (rendered, _) = folder.run(&app, &format!("render -n team --application {name}"), 0);
        assert!(rendered.contains(expected), "{rendered}");
        assert_eq!(app.get(&format!("/v1/namespaces/team/applications/{name}/manifests")).text(), rendered);
    }
}

#[test]
fn a_pin_to_a_build_gets_that_build_or_nothing() {
    let app = TestApp::start(Backend::Sqlite);
    let pin = |version: &str| application("a", &format!("componentName: web, version: '{version}'"));
    let builds = [&chart("1.0.0+a1", "a"), &chart("1.0.0+c3", "c")];
    for (version, expected) in
        [("1.0.0+a1", "a 1.0.0+a1"), ("1.0.0", "c 1.0.0+c3"), ("2.0.0 || =v1.0.0+a1", "a 1.0.0+a1")]
    {
        app.install(&builds, &[&pin(version)]);
        assert_eq!(runs(&app, "a"), expected);
    }
    for path in ["/v1/apply?namespace=team", "/v1/preview"] {
        let error = app.post_form(path, &builds, &[&pin("1.0.0+b2")]).problem(422, "not-found");
        assert!(error["message"].as_str().unwrap().contains("`1.0.0+b2`; it has 1.0.0+"), "{error}");
    }
}

#[test]
fn a_login_in_a_repository_is_refused_and_not_repeated() {
    const LOGIN: &str = "https://ci:zq7marker@ours.example";
    let (app, folder) = (TestApp::start(Backend::Sqlite), Folder(tempfile::tempdir().unwrap()));
    app.install(&[&chart("1.0.0", "ours")], &[]);
    let (document, body) = (pinned("a", "1.0.0", LOGIN), format!("{{version: 1.0.0, repository: '{LOGIN}'}}"));
    for answer in [
        app.try_apply("", &[&document]),
        app.try_apply("", &[&document.replace("componentName", "misspelt: 1, componentName")]),
        app.post("/v1/preview", &document),
        app.post(&format!("{WEB}/render"), &body),
        send(&app, "", (chart("1.0.0", "ours"), Some(LOGIN)), &pinned("a", "1.0.0", OURS)),
    ] {
        let text = answer.expect(422).text();
        assert!(text.contains("cannot hold a login") && !text.contains("zq7marker"), "{text}");
    }
    folder.write("a.yaml", &document);
    for command in ["render", "apply"] {
        let (_, said) = folder.run(&app, command, 1);
        assert!(said.contains("repo/a.yaml:6") && !said.contains("zq7marker"), "{said}");
    }

    folder.write("a.yaml", pinned("a", "1.0.0", "./chart"));
    let (_, said) = folder.run(&app, "render", 1);
    assert!(said.contains("repo/a.yaml:6") && said.contains("not a folder"), "{said}");

    // What an earlier version stored must still replay.
    let stored = Input::from_revision(&document, None, 1).unwrap();
    assert!(stored.instances()[0].version.as_ref().unwrap().repository.is_none());
    direct(&stored.instances()[0].component.key, body.as_bytes(), true).unwrap();
}
