use serde_json::{Value, json};

use crate::support::chain::{checked_events, row_digest};
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

on_both_databases!(
    the_history_says_what_was_live_at_any_time,
    one_new_env_entry_is_one_change,
    an_explanation_names_the_revision_and_line_of_each_field,
    an_explanation_hides_what_it_overrode_in_an_unreadable_namespace,
    a_replay_shows_when_the_recorded_bytes_are_not_what_the_inputs_give,
    events_can_be_filtered_and_paged_both_ways,
    the_chain_can_be_checked_from_the_documented_format_alone,
    every_route_about_a_record_takes_a_time,
);

fn the_history_says_what_was_live_at_any_time(backend: Backend) {
    let app = TestApp::start(backend);
    let last_write = || app.json("/v1/events?order=desc&limit=1")["items"][0]["at"].as_str().unwrap().to_owned();
    let mut times = vec!["2001-01-01T00:00:00+02:00".to_owned()];
    shop(&app);
    times.push(last_write());
    app.apply(&[&set("prod", "version: 2"), &application("alpha", "componentName: web, values: {version: 1}")]);
    times.push(last_write());
    app.delete(SHOP).expect(204);
    times.push(last_write());
    app.apply(&[&shop_application()]);
    times.push("9000-01-01T00:00:00Z".into());

    let live = times.iter().map(|time| column(&app.json(&format!("/v1/renders?at={time}")), "number"));
    assert_eq!(Value::from_iter(live), json!([[], [1], [1, 2], [1], [1, 3]]));
    let of_shop = times.iter().map(|time| column(&app.json(&format!("{SHOP}/renders?at={time}")), "number"));
    assert_eq!(Value::from_iter(of_shop), json!([[], [1], [2], [], [3]]));

    assert_eq!(app.json(&format!("{SHOP}/renders/latest?at={}", times[1]))["createdAt"], times[1]);
    assert!(app.get(&format!("{SHOP}/renders/latest/manifests?at={}", times[1])).text().contains("1.10"));
    app.get(&format!("{SHOP}/renders/latest?at={}", times[3])).problem(404, "not-found");
}

fn one_new_env_entry_is_one_change(backend: Backend) {
    let app = TestApp::start(backend);
    let pod = |env: &str| {
        format!(
            "apiVersion: manifestry/v1\nkind: Component\nmetadata: {{name: web}}\nspec:
  workload: {{apiVersion: v1, kind: Pod, spec: {{containers: [{{name: app, image: web, env: [{env}]}}]}}}}\n"
        )
    };
    app.apply(&[&pod("{name: B, value: b}"), &application("shop", "componentName: web")]);
    app.try_apply("&accept=immutable-field", &[&pod("{name: A, value: a}, {name: B, value: b}")]).expect(200);
    app.apply(&[&pod("{name: B, value: b}")]);

    let diff = app.json(&format!("{SHOP}/renders/2/diff"));
    assert_eq!(column(&diff["objects"][0]["fields"], "path"), json!(["spec.containers[name=app].env[name=A]"]));
    assert!(diff["text"].as_str().unwrap().lines().any(|line| line.starts_with('+') && line.ends_with("name: A")));

    let round_trip = app.json(&format!("{SHOP}/renders/latest/diff?from=1"));
    assert_eq!(round_trip["objects"], json!([]));
    assert_eq!(
        round_trip["inputs"],
        json!([{"kind": "Component", "namespace": "team", "name": "web", "from": 1, "to": 3}])
    );
    assert_eq!(column(&app.json(&format!("{SHOP}/renders/1/diff"))["objects"], "change"), json!(["added"]));
    app.get(&format!("{SHOP}/renders/1/diff?from=9")).problem(404, "not-found");
}

fn an_explanation_names_the_revision_and_line_of_each_field(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    app.apply(&[&set("secrets", "version: 1.20")]);
    app.apply(&[&set("secrets", "version: later")]);

    let fields = app.json(&format!("{SHOP}/renders/2/explain?object=ConfigMap/web&path=data"))["items"].take();
    assert_eq!((column(&fields, "path"), column(&fields, "value")), (json!(["data.version"]), json!(["1.20"])));
    let source = ["document", "revision", "line"].map(|field| fields[0]["source"][field].clone());
    assert_eq!(source, [json!("ParameterSet/team/secrets"), json!(1), json!(5)]);
    assert_eq!(fields[0]["overrode"][0]["source"]["document"], "ParameterSet/team/prod");
    assert_eq!(column(&fields[0]["conversions"], "to"), json!(["string"]));

    app.post("/v1/apply?namespace=team&message=why&author=bot", set("secrets", "version: last")).expect(200);
    let revisions = app.json(&format!("{SHOP}/renders/latest/explain"))["revisions"].take();
    let newest = revisions.as_array().unwrap().last().unwrap();
    let who = ["name", "revision", "author", "message"].map(|field| newest[field].clone());
    assert_eq!(who, [json!("secrets"), json!(3), json!("bot"), json!("why")]);

    let page = app.json(&format!("{SHOP}/renders/2/explain?limit=2&cursor=1"));
    assert_eq!((column(&page, "path"), &page["next"]), (json!(["kind", "data.version"]), &json!("3")));
}

fn an_explanation_hides_what_it_overrode_in_an_unreadable_namespace(backend: Backend) {
    let app = TestApp::start(backend);
    let shop =
        application("shop", "componentName: web, valuesFrom: [{parameterSet: platform/base}], values: {version: own}");
    app.apply(&[WEB, &in_namespace("platform", &set("base", "version: theirs, password: shared")), &shop]);
    let url = format!("{SHOP}/renders/1/explain");
    assert!(app.get(&url).text().contains("theirs"));
    let explained = app.token("reader", "team", "read").get(&url).expect(200).text();
    assert!(explained.contains("shared") && !explained.contains("theirs"), "{explained}");
}

fn a_replay_shows_when_the_recorded_bytes_are_not_what_the_inputs_give(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    app.apply(&[&set("prod", "version: 2")]);
    assert_eq!(app.json(&format!("{SHOP}/renders/1/replay")), json!({"identical": true}));

    // As if an older engine had made other bytes of the same inputs.
    app.database.execute("UPDATE records SET digest = (SELECT digest FROM records WHERE number = 2) WHERE number = 1");
    let replay = app.json(&format!("{SHOP}/renders/1/replay"));
    assert_eq!(replay["identical"], false);
    assert_eq!(column(&replay["diff"]["objects"][0]["fields"], "to"), json!(["1.10"]));
    assert_eq!(app.json(&format!("{SHOP}/renders/1/explain"))["identical"], false);
}

fn events_can_be_filtered_and_paged_both_ways(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    app.token("ci", "team", "write").apply(&[&set("prod", "version: 2")]);
    app.delete(SHOP).expect(204);
    let seqs = |query: &str| column(&app.json(&format!("/v1/events?{query}")), "seq");
    let all = app.json("/v1/events");
    let time = all["items"][5]["at"].as_str().unwrap();

    assert_eq!(seqs(""), json!([1, 2, 3, 4, 5, 6, 7, 8]));
    assert_eq!(seqs("actor=ci"), json!([6, 7]));
    assert_eq!(seqs("subject=ApplicationConfiguration/team/shop"), json!([3, 4, 7, 8]));
    assert_eq!(seqs("subject=ApplicationConfiguration/team/shop&actor=admin&order=desc&cursor=8"), json!([4, 3]));
    assert_eq!(seqs("namespace=team&cursor=3&limit=2"), json!([4, 6]));
    assert_eq!(seqs(&format!("since={time}")), json!([6, 7, 8]));
    assert_eq!(seqs(&format!("since={time}&until={time}")), json!([6, 7]));
    assert_eq!(seqs("actor=%27+OR+1%3D1--"), json!([]));
}

fn the_chain_can_be_checked_from_the_documented_format_alone(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    app.try_apply("&message=Gr%C3%B6%C3%9Fe%0A-&author=", &[&set("prod", "version: 2")]).expect(200);
    app.post(&format!("{SHOP}/rollback"), "to: 1").expect(200);

    let events = checked_events(&app);
    assert_eq!(events[0]["prev"], format!("sha256:{}", "0".repeat(64)));
    assert_eq!(app.json("/v1/events/checkpoint"), json!({"seq": 8, "hash": events[7]["hash"]}));

    let revision =
        json!([events[0]["entrySalt"], 1, "Component", "team", "web", 1, events[0]["digest"], "{}", 0, null]);
    assert_eq!(events[0]["entry"], row_digest(revision.as_array().unwrap()));
    let hold = json!([events[6]["entrySalt"], 7, "team", "shop", "rollback", 1, 0]);
    assert_eq!(events[6]["entry"], row_digest(hold.as_array().unwrap()));
}

fn every_route_about_a_record_takes_a_time(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    let then = app.json(&format!("{SHOP}/renders/1"))["createdAt"].as_str().unwrap().to_owned();
    app.get(&format!("{SHOP}/manifests")).expect(200);
    app.apply(&[&set("prod", "version: 2")]);
    let text = |path: &str| app.get(&format!("{SHOP}/{path}")).expect(200).text();

    for part in ["", "/diff", "/explain", "/replay", "/fetches", "/manifests"] {
        assert_eq!(text(&format!("renders/latest{part}?at={then}")), text(&format!("renders/1{part}")), "{part}");
        app.get(&format!("{SHOP}/renders/latest{part}?at=2001-01-01T00:00:00Z")).problem(404, "not-found");
        app.get(&format!("{SHOP}/renders/2{part}?at={then}")).problem(400, "invalid-request");
    }
    assert_eq!(text(&format!("manifests?at={then}")), text("renders/1/manifests"));
    assert_eq!(text("manifests?at=9999-12-31T23:59:59Z"), text("renders/2/manifests"));
    app.get(&format!("{SHOP}/manifests?at=9999-13-01T00:00:00Z")).problem(400, "invalid-request");
}
