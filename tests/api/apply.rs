use serde_json::json;

use crate::support::documents::*;
use crate::support::{Backend, TestApp};

on_both_databases!(
    applied_documents_render_and_are_recorded,
    changing_a_set_makes_a_record_and_the_first_survives_a_restart,
    sending_the_same_text_again_stores_nothing,
    a_change_that_breaks_an_application_leaves_no_trace,
    bad_input_is_refused_with_its_line,
    a_pin_ignores_later_revisions,
    creating_an_absent_optional_source_renders_its_users,
    creating_a_crd_renders_the_applications_that_make_its_kind,
    one_change_renders_every_application_that_follows_it,
    a_refused_write_does_not_disturb_those_committed_with_it,
    a_second_server_never_serves_a_stale_record,
    a_dry_run_shows_what_would_change_and_what_would_break,
);

fn applied_documents_render_and_are_recorded(backend: Backend) {
    let app = TestApp::start_open(backend);
    let documents = [WEB, &set("prod", "version: 1.10"), &shop_application()];
    let applied =
        app.try_apply("&message=first+try&author=Ada&source=https://git.test/1", &documents).expect(200).json();
    assert_eq!(
        applied["documents"][1],
        json!({"kind": "ParameterSet", "namespace": "team", "name": "prod", "revision": 1, "result": "created"})
    );

    let manifests = app.get(&format!("{SHOP}/manifests")).expect(200);
    assert_eq!(
        manifests.text(),
        "apiVersion: v1\nkind: ConfigMap\ndata:\n  version: \"1.10\"\nmetadata:\n  name: web\n"
    );
    let digest = manifestry_engine::model::Digest::of(&manifests.body).to_string();
    assert_eq!(
        applied["renders"],
        json!([{"namespace": "team", "application": "shop", "number": 1, "digest": digest, "changed": true}])
    );

    let record = app.json(&format!("{SHOP}/renders/1"));
    assert_eq!(record["digest"], digest);
    assert_eq!(record["id"].as_str().unwrap().parse::<uuid::Uuid>().unwrap().get_version_num(), 7);
    let claims = ["actor", "message", "author", "source"].map(|field| record[field].clone());
    assert_eq!(claims, ["local", "first try", "Ada", "https://git.test/1"]);
    assert_eq!(column(&record["inputs"], "name"), json!(["shop", "web", "prod", "secrets"]));
    assert_eq!(column(&record["inputs"], "revision"), json!([1, 1, 1, null]));
    assert_eq!(column(&record["objects"], "kind"), json!(["ConfigMap"]));
    assert_eq!(column(&record["conversions"], "value"), json!(["1.10"]));
    assert_eq!(record["conversions"][0]["source"]["line"], 5, "lines count from the stored revision");
}

fn changing_a_set_makes_a_record_and_the_first_survives_a_restart(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    let first = app.get(&format!("{SHOP}/manifests")).body;
    let applied = app.apply(&[&set("prod", "version: 1.20")]);
    assert_eq!(column(&applied["renders"], "number"), json!([2]));

    let app = app.restart();
    assert_eq!(live_data(&app, SHOP), json!({"version": "1.20"}));
    assert_eq!(column(&app.json(&format!("{SHOP}/renders/latest"))["inputs"], "revision"), json!([1, 1, 2, null]));
    assert_eq!(app.get(&format!("{SHOP}/renders/1/manifests")).body, first);
}

fn sending_the_same_text_again_stores_nothing(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    let checkpoint = app.json("/v1/events/checkpoint");
    let again = shop(&app);
    assert_eq!(column(&again["documents"], "result"), json!(["unchanged", "unchanged", "unchanged"]));
    assert_eq!(again["renders"], json!([]));
    assert_eq!(app.json("/v1/events/checkpoint"), checkpoint);

    let commented = app.apply(&[&format!("# Why\n{WEB}")]);
    assert_eq!(commented["documents"][0]["result"], "updated");
    assert_eq!(column(&commented["renders"], "changed"), json!([false]));
}

fn a_change_that_breaks_an_application_leaves_no_trace(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    let checkpoint = app.json("/v1/events/checkpoint");
    let refused = app.try_apply("", &[&set("other", "a: 1"), &set("prod", "version: 2, pasword: x")]);
    let error = refused.problem(422, "unknown-parameter");
    assert_eq!((&error["application"], &error["source"]["line"]), (&json!("team/shop"), &json!(11)));
    assert_eq!(app.json("/v1/events/checkpoint"), checkpoint);
    app.get("/v1/namespaces/team/parametersets/other").problem(404, "not-found");

    assert_eq!(app.apply(&[&set("prod", "version: 3")])["documents"][0]["revision"], 2);
    assert_eq!(live_data(&app, SHOP), json!({"version": "3"}));
}

fn bad_input_is_refused_with_its_line(backend: Backend) {
    let app = TestApp::start(backend);
    assert_eq!(app.try_apply("", &[WEB, "a: b: c\n"]).problem(400, "syntax")["source"]["line"], 12);
    app.try_apply("", &[WEB, WEB]).problem(422, "invalid-document");
    app.try_apply("", &[&shop_application()]).problem(422, "not-found");
    app.try_apply("", &[]).problem(400, "invalid-request");
    for query in ["&dryrun=true", "&dryRun=yes", "&message=a%00b", "&namespace=twice"] {
        app.try_apply(query, &[WEB]).problem(400, "invalid-request");
    }
    app.post("/v1/apply?namespace=Not_Valid", WEB).problem(400, "invalid-request");
    assert_eq!(app.json("/v1/events/checkpoint")["seq"], 0);
}

fn a_pin_ignores_later_revisions(backend: Backend) {
    let app = TestApp::start(backend);
    let pinned = |revision| {
        application("shop", &format!("componentName: web, valuesFrom: [{{parameterSet: prod, revision: {revision}}}]"))
    };
    app.apply(&[WEB, &set("prod", "version: 1"), &pinned(1)]);
    assert_eq!(app.apply(&[&set("prod", "version: 2")])["renders"], json!([]));
    assert_eq!(live_data(&app, SHOP), json!({"version": "1"}));

    app.try_apply("", &[&pinned(3)]).problem(422, "not-found");
    app.apply(&[&pinned(3), &set("prod", "version: 3")]);
    assert_eq!(live_data(&app, SHOP), json!({"version": "3"}));
}

fn creating_an_absent_optional_source_renders_its_users(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    assert_eq!(column(&app.apply(&[&set("secrets", "password: p")])["renders"], "application"), json!(["shop"]));
    assert_eq!(live_data(&app, SHOP)["password"], "p");
}

fn creating_a_crd_renders_the_applications_that_make_its_kind(backend: Backend) {
    let app = TestApp::start(backend);
    let component = "apiVersion: manifestry/v1\nkind: Component\nmetadata: {name: widget}\nspec:
  workload: {apiVersion: example.com/v1, kind: Widget, size: 1.10}\n";
    let crd = |size_type| {
        format!(
            "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {{name: widgets.example.com}}\nspec:
  group: example.com
  scope: Namespaced
  names: {{kind: Widget, plural: widgets}}
  versions: [{{name: v1, served: true, storage: true, schema: {{openAPIV3Schema: {{type: object, properties: {{size: {{type: {size_type}}}}}}}}}}}]\n"
        )
    };
    let size = |name: &str| {
        app.json(&format!("/v1/namespaces/team/applications/{name}/manifests?format=json"))["items"][0]["size"].take()
    };

    app.apply(&[component, &application("early", "componentName: widget")]);
    assert_eq!(size("early"), 1.1);
    app.apply(&[&crd("string")]);
    app.apply(&[&application("late", "componentName: widget")]);
    assert_eq!([size("early"), size("late")], ["1.10", "1.10"]);

    let inputs = app.json("/v1/namespaces/team/applications/late/renders/1")["inputs"].take();
    assert_eq!(column(&inputs, "name"), json!(["late", "widget", "widgets.example.com"]));
    app.try_apply("", &[&crd("boolean")]).problem(422, "type-mismatch");
    app.delete("/v1/crds/widgets.example.com").problem(409, "in-use");
    assert_eq!(app.json("/v1/namespaces/team/applications/early/renders/1/replay"), json!({"identical": true}));
}

fn one_change_renders_every_application_that_follows_it(backend: Backend) {
    let app = TestApp::start(backend);
    let follower = |n| {
        application(
            &format!("app-{n:03}"),
            &format!("componentName: web, name: n{n}, valuesFrom: [{{parameterSet: prod}}]"),
        )
    };
    let followers = Vec::from_iter((0..151).map(follower)).join("---\n");
    app.apply(&[WEB, &set("prod", "version: 1"), &followers]);

    let renders = app.apply(&[&set("prod", "version: 2")])["renders"].take();
    assert_eq!(column(&renders, "number"), json!(vec![2; 151]));
    assert_eq!(column(&app.json("/v1/renders?limit=1000"), "digest"), column(&renders, "digest"));
    assert_eq!(live_data(&app, "/v1/namespaces/team/applications/app-150"), json!({"version": "2"}));
}

fn a_refused_write_does_not_disturb_those_committed_with_it(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    std::thread::scope(|scope| {
        for n in 0..24 {
            let app = &app;
            let (key, status) = if n % 3 == 0 { ("unknown", 422) } else { ("version", 200) };
            scope.spawn(move || app.try_apply("", &[&set("prod", &format!("{key}: v{n}"))]).expect(status));
        }
    });
    let numbers = json!(Vec::from_iter((1..=17).rev()));
    assert_eq!(column(&app.json("/v1/namespaces/team/parametersets/prod/revisions"), "revision"), numbers);
    assert_eq!(column(&app.json(&format!("{SHOP}/renders")), "number"), numbers);
    assert_eq!(live_data(&app, SHOP), app.json("/v1/namespaces/team/parametersets/prod?format=json")["spec"]["values"]);
}

fn a_second_server_never_serves_a_stale_record(backend: Backend) {
    let first = TestApp::start(backend);
    let second = first.second_server();
    shop(&first);
    for version in 0..10 {
        let (writer, reader) = if version % 3 == 0 { (&second, &first) } else { (&first, &second) };
        writer.apply(&[&set("prod", &format!("version: v{version}"))]);
        assert_eq!(live_data(reader, SHOP)["version"], format!("v{version}"));
    }
    first.delete(SHOP).expect(204);
    second.get(&format!("{SHOP}/manifests")).problem(404, "not-found");
}

fn a_dry_run_shows_what_would_change_and_what_would_break(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    let own_version =
        application("blog", "componentName: web, valuesFrom: [{parameterSet: prod}], values: {version: own}");
    app.apply(&[&own_version]);
    let checkpoint = app.json("/v1/events/checkpoint");

    let impact = app.try_apply("&dryRun=true", &[&set("prod", "version: 2.0")]).expect(200).json();
    assert_eq!(column(&impact["renders"], "application"), json!(["blog", "shop"]));
    assert_eq!(column(&impact["renders"], "changed"), json!([false, true]));
    let diff = &impact["renders"][1]["diff"];
    assert_eq!(
        diff["objects"][0]["fields"],
        json!([{"path": "data.version", "change": "changed", "from": "1.10", "to": "2.0"}])
    );
    assert_eq!(
        diff["inputs"],
        json!([{"kind": "ParameterSet", "namespace": "team", "name": "prod", "from": 1, "to": 2}])
    );

    let breaking = app.try_apply("&dryRun=true", &[&set("prod", "password: p")]).expect(422).json();
    assert_eq!(column(&breaking["errors"], "application"), json!(["team/shop"]));
    assert_eq!(breaking["renders"][0]["diff"]["objects"][0]["fields"][0]["path"], "data.password");
    assert_eq!(app.json("/v1/events/checkpoint"), checkpoint);
}
