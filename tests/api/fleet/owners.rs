use serde_json::{Value, json};

use super::web_at;
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

on_both_databases!(
    a_write_to_an_owned_document_depends_on_who_makes_it,
    a_prune_deletes_what_the_request_lacks_and_a_dry_run_shows_it,
    a_prune_is_refused_whole_while_something_uses_what_would_go,
    a_prune_of_most_applications_needs_leave,
    a_prune_looks_only_where_the_token_may_write,
    a_prune_withdraws_versions_and_a_revert_brings_them_back,
    a_version_from_before_the_owner_stays_with_a_warning,
    the_plan_of_an_application_that_comes_back_is_all_new,
    a_hold_is_counted_named_and_shows_what_waits,
);

const PRUNE: &str = "&owner=repo&prune=true";
const APPLICATIONS: &str = "/v1/namespaces/team/applications";

fn plain(name: &str) -> String {
    application(name, "componentName: web, values: {version: 1}")
}

fn deleted(answer: &Value) -> Vec<String> {
    let deleted = answer["documents"].as_array().unwrap().iter().filter(|it| it["result"] == "deleted");
    deleted
        .map(|it| format!("{}{}", it["name"].as_str().unwrap(), it["version"].as_str().unwrap_or_default()))
        .collect()
}

fn a_write_to_an_owned_document_depends_on_who_makes_it(backend: Backend) {
    let app = TestApp::start(backend);
    let owned = |owner: &str| column(&app.json(&format!("/v1/namespaces/team/parametersets?owner={owner}")), "name");
    app.try_apply("&owner=repo", &[&set("prod", "version: 1")]).expect(200);
    app.apply(&[&set("other", "version: 1")]);
    assert_eq!(owned("repo"), json!(["prod"]));

    assert_eq!(column(&app.apply(&[&set("prod", "version: hotfix")])["warnings"], "code"), json!(["owned"]));
    assert_eq!(owned("repo"), json!(["prod"]));
    let head = app.json("/v1/events/checkpoint");
    app.try_apply("&owner=rival", &[&set("new", "version: 1"), &set("prod", "version: hotfix")]).problem(409, "owned");
    assert_eq!(app.json("/v1/events/checkpoint"), head);

    app.try_apply("&owner=rival&adopt=true", &[&set("prod", "version: hotfix")]).expect(200);
    assert_eq!((owned("repo"), owned("rival")), (json!([]), json!(["prod"])));
    let events = app.json("/v1/events?subject=ParameterSet/team/prod");
    assert_eq!(column(&events, "owner"), json!([null, "repo", null, "rival"]));

    assert!(
        app.delete("/v1/namespaces/team/parametersets/prod").expect(204).header("warning").contains("owned by rival")
    );
    app.try_apply("&owner=repo", &[&set("prod", "version: 1")]).expect(200);
    let pinned = application("shop", "componentName: web, revision: 1, values: {version: 1}");
    assert_eq!(app.apply(&[WEB, &pinned])["warnings"], json!([]));
    let answer = app.try_apply("&owner=repo", &[&pinned]).expect(200).json();
    assert_eq!(column(&answer["warnings"], "code"), json!(["unportable-pin"]));
    assert_eq!(column(&app.json("/v1/renders?owner=repo"), "name"), json!(["shop"]));
    assert_eq!(app.json("/v1/renders?owner=rival")["items"], json!([]));
    app.database.verify(&[]).unwrap();
}

fn a_prune_deletes_what_the_request_lacks_and_a_dry_run_shows_it(backend: Backend) {
    let app = TestApp::start(backend);
    let (prod, secrets) = (set("prod", "version: 1"), sensitive_set("secrets", "password: hunter2"));
    app.try_apply(PRUNE, &[WEB, &prod, &secrets, &shop_application(), &plain("old")]).expect(200);
    app.apply(&[&plain("by-hand")]);
    let less = [WEB, &prod, &shop_application()];

    let plan = app.try_apply(&format!("{PRUNE}&dryRun=true"), &less).expect(200).json();
    assert_eq!(deleted(&plan), ["secrets", "old"]);
    assert_eq!(column(&plan["renders"], "number"), json!([2, 0]));
    assert_eq!(column(&plan["renders"][1]["diff"]["objects"], "change"), json!(["removed"]));
    app.get(&format!("{APPLICATIONS}/old")).expect(200);

    assert_eq!(deleted(&app.try_apply(PRUNE, &less).expect(200).json()), ["secrets", "old"]);
    assert_eq!(column(&app.json(APPLICATIONS), "name"), json!(["by-hand", "shop"]));
    assert_eq!(live_data(&app, SHOP), json!({"version": "1"}));
    assert!(deleted(&app.try_apply(PRUNE, &less).expect(200).json()).is_empty());

    app.try_apply("&prune=true", &less).problem(400, "invalid-request");
    app.try_apply(PRUNE, &["apiVersion: v1\nkind: Service\n"]).problem(400, "invalid-request");
    app.database.verify(&["--replay"]).unwrap();
}

fn a_prune_is_refused_whole_while_something_uses_what_would_go(backend: Backend) {
    let app = TestApp::start(backend);
    let prod = set("prod", "version: 1");
    app.try_apply(PRUNE, &[WEB, &prod, &shop_application()]).expect(200);
    let head = app.json("/v1/events/checkpoint");
    for query in ["", "&force=true", "&dryRun=true"] {
        let error = app
            .try_apply(&format!("{PRUNE}{query}"), &[WEB, &shop_application(), &plain("new")])
            .problem(409, "in-use");
        assert!(error["message"].as_str().unwrap().contains("team/shop"));
    }
    assert_eq!(app.json("/v1/events/checkpoint"), head);

    app.apply(&[&application(
        "outsider",
        "componentName: web, values: {version: 1}, valuesFrom: [{parameterSet: prod, optional: true}]",
    )]);
    app.try_apply(PRUNE, &[WEB]).problem(409, "in-use");
    app.delete(&format!("{APPLICATIONS}/outsider")).expect(204);
    app.post(&format!("{SHOP}/rollback"), "to: 1").expect(200);
    app.try_apply(PRUNE, &[WEB, &plain("shop")]).problem(409, "in-use");
    assert_eq!(deleted(&app.try_apply(PRUNE, &[WEB]).expect(200).json()), ["prod", "shop"]);
    app.database.verify(&[]).unwrap();
}

fn a_prune_of_most_applications_needs_leave(backend: Backend) {
    let app = TestApp::start(backend);
    let apply = |count: usize, query: &str| {
        let applications = Vec::from_iter((0..count).map(|number| plain(&format!("a{number}"))));
        app.try_apply(
            &format!("{PRUNE}{query}"),
            &[&[WEB], &Vec::from_iter(applications.iter().map(String::as_str))[..]].concat(),
        )
    };
    apply(14, "").expect(200);
    apply(7, "").expect(200);
    apply(3, "").problem(409, "mass-delete");
    assert_eq!(apply(3, "&dryRun=true").expect(200).json()["renders"].as_array().unwrap().len(), 4);
    apply(3, "&allowMassDelete=true").expect(200);
    assert_eq!(deleted(&apply(2, "").expect(200).json()).len(), 1);
}

fn a_prune_looks_only_where_the_token_may_write(backend: Backend) {
    let app = TestApp::start(backend);
    app.try_apply(PRUNE, &[&set("a", ""), &set("b", ""), &in_namespace("other", &set("c", ""))]).expect(200);
    let answer = app.token("ci", "team", "write").try_apply(PRUNE, &[&set("a", "")]).expect(200).json();
    assert_eq!(deleted(&answer), ["b"]);
    app.get("/v1/namespaces/other/parametersets/c").expect(200);
}

fn a_prune_withdraws_versions_and_a_revert_brings_them_back(backend: Backend) {
    let app = TestApp::start(backend);
    let (old, new) = (web_at("1.0.0"), web_at("1.0.1"));
    let ranged = application("shop", "componentName: web, version: ~1.0, values: {version: 1}");
    app.apply(&[&web_at("0.9.0")]);
    app.try_apply(PRUNE, &[&old, &new, &ranged]).expect(200);
    app.apply(&[&plain("follower")]);
    assert_eq!(deleted(&app.try_apply(PRUNE, &[&old, &ranged]).expect(200).json()), ["web1.0.1"]);
    for application in [SHOP, &format!("{APPLICATIONS}/follower")] {
        assert_eq!(live_data(&app, application)["component"], "v1.0.0");
    }
    app.try_apply(PRUNE, &[&web_at("2.0.0"), &ranged]).problem(409, "in-use");
    app.try_apply(PRUNE, &[&old, &new, &ranged]).expect(200);
    assert_eq!(live_data(&app, SHOP)["component"], "v1.0.1");

    // What is nobody's stays.
    assert_eq!(
        deleted(&app.try_apply(PRUNE, &[&set("last", "")]).expect(200).json()),
        ["web1.0.0", "web1.0.1", "shop"]
    );
    assert_eq!(live_data(&app, &format!("{APPLICATIONS}/follower"))["component"], "v0.9.0");
    assert_eq!(app.json("/v1/namespaces/team/components?owner=repo")["items"], json!([]));
    app.database.verify(&["--replay"]).unwrap();
}

fn a_version_from_before_the_owner_stays_with_a_warning(backend: Backend) {
    let app = TestApp::start(backend);
    let (own, stray) = (web_at("1.0.0"), web_at("1.0.5"));
    let ranged = application("shop", "componentName: web, version: ~1.0, values: {version: 1}");
    let prune = |documents: &[&str]| app.try_apply(PRUNE, documents).expect(200).json();
    app.apply(&[&stray]);

    for query in ["&dryRun=true", "", ""] {
        let answer = app.try_apply(&format!("{PRUNE}{query}"), &[&own, &ranged]).expect(200).json();
        assert_eq!(column(&answer["warnings"], "code"), json!(["owned"]));
        assert!(answer["warnings"][0]["message"].as_str().unwrap().contains("Component/team/web keeps 1.0.5,"));
        assert!(deleted(&answer).is_empty());
    }
    assert_eq!(live_data(&app, SHOP)["component"], "v1.0.5");

    // Applying it once makes it the owner's.
    assert_eq!(prune(&[&own, &stray, &ranged])["warnings"], json!([]));
    let answer = prune(&[&own, &ranged]);
    assert_eq!((deleted(&answer), &answer["warnings"]), (vec!["web1.0.5".to_owned()], &json!([])));
    assert_eq!(live_data(&app, SHOP)["component"], "v1.0.0");
}

fn the_plan_of_an_application_that_comes_back_is_all_new(backend: Backend) {
    let app = TestApp::start(backend);
    app.try_apply(PRUNE, &[WEB, &plain("shop")]).expect(200);
    app.try_apply(PRUNE, &[WEB]).expect(200);

    for permission in ["write", "plan"] {
        let client = app.token(permission, "team", permission);
        let plan = client.try_apply(&format!("{PRUNE}&dryRun=true"), &[WEB, &plain("shop")]).expect(200).json();
        let render = &plan["renders"][0];
        assert_eq!(column(&render["diff"]["objects"], "change"), json!(["added"]), "{permission}: {plan}");
        assert_eq!([&render["number"], &render["changed"]], [&json!(2), &json!(true)], "{permission}");
    }
}

fn a_hold_is_counted_named_and_shows_what_waits(backend: Backend) {
    let app = TestApp::start(backend);
    let gauge = |client: &crate::support::Client, count| {
        assert!(client.get("/metrics").text().contains(&format!("manifestry_held_applications {count}\n")))
    };
    shop(&app);
    gauge(&app, 0);
    app.post(&format!("{SHOP}/rollback"), "to: 1").expect(200);
    gauge(&app, 1);
    gauge(&app.token("stranger", "other", "read"), 0);

    assert_eq!(shop(&app).get("held"), None);
    assert_eq!(app.apply(&[&sensitive_set("secrets", "password: new")]).get("held"), None);
    for _ in 0..2 {
        assert_eq!(
            app.try_apply("&message=faster", &[&set("prod", "version: 2")]).json()["held"],
            json!(["team/shop"])
        );
    }
    let history = app.json(&format!("{SHOP}/history"));
    assert_eq!(
        (column(&history["waiting"], "name"), &history["waiting"][0]["by"]["message"]),
        (json!(["prod"]), &json!("faster"))
    );
    app.delete(&format!("{SHOP}/rollback")).expect(200);
    assert_eq!(app.json(&format!("{SHOP}/history"))["waiting"], json!([]));
}

#[test]
fn a_misspelt_api_version_prunes_nothing() {
    let app = TestApp::start(Backend::Sqlite);
    app.try_apply(PRUNE, &[WEB, &plain("shop")]).expect(200);
    for version in ["manifestry.io/v1", "manifesty/v1", "v1", "core.oam.dev/v1alpha1"] {
        let misspelt = plain("shop").replace("manifestry/v1", version);
        let error = app.try_apply(PRUNE, &[WEB, &misspelt]).problem(422, "invalid-document");
        assert!(error["source"]["text"].as_str().unwrap().contains(version), "{error}");
    }
    let theirs = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: []\n";
    let applied = app.try_apply(PRUNE, &[WEB, &plain("shop"), theirs]).expect(200).json();
    assert_eq!(column(&applied["warnings"], "code"), json!(["skipped-document"]));
    assert!(deleted(&applied).is_empty());
}

#[test]
fn a_prune_of_many_versions_keeps_just_those_that_are_chosen() {
    let app = TestApp::start(Backend::Sqlite);
    let pinned = |name: &str, pin: &str| {
        application(name, &format!("componentName: web, version: '{pin}', values: {{version: 1}}"))
    };
    let versions = Vec::from_iter((0..100).map(|minor| web_at(&format!("1.{minor}.0"))));
    let followers = Vec::from_iter((0..50).map(|number| pinned(&format!("app-{number}"), "^1"))).join("---\n");
    app.try_apply(PRUNE, &[&versions.join("---\n"), &followers]).expect(200);
    app.apply(&[&pinned("exact", "1.7.0"), &pinned("range", "<1.50")]);

    let refusal = app.try_apply(PRUNE, &[&versions[98], &followers]).expect(409).json();
    let said = column(&refusal["errors"], "message").to_string();
    assert_eq!(column(&refusal["errors"], "code"), json!(["in-use", "in-use"]));
    assert!(said.contains("version 1.7.0 of") && said.contains("version 1.49.0 of"), "{said}");
    let applied = app.try_apply(PRUNE, &[&versions[7], &versions[49], &versions[98], &followers]).expect(200).json();
    assert_eq!((deleted(&applied).len(), applied["renders"].as_array().unwrap().len()), (97, 50));
}
