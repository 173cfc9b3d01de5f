//! Searches take what people type, and what the pages print.

use super::audit::listed;
use super::scenes::{self, SECRET, encoded};
use super::{assert_reads, links, page_with, words};
use crate::support::documents::*;
use crate::support::{Backend, Client, TestApp};

on_both_databases!(
    a_list_takes_a_printed_name_and_finds_what_was_deleted,
    the_fleet_is_searched_by_parts_of_names,
    a_part_of_a_secret_finds_nothing,
    the_audit_log_takes_its_own_rows,
    a_comparison_folds_what_differs_only_in_the_namespace,
);

/// `query` is not yet encoded.
fn address(path: &str, query: &str) -> String {
    let pair = |pair: &str| pair.split_once('=').map(|(name, text)| format!("{name}={}", encoded(text))).unwrap();
    format!("{path}?{}", Vec::from_iter(query.split('&').map(pair)).join("&"))
}

/// The first two cells of each row.
fn rows(client: &Client, path: &str) -> Vec<String> {
    let html = page_with(client, path, &[]);
    let cells = |row: &str| words(&Vec::from_iter(row.split("</td>").take(2)).concat());
    html.split("<tr>").skip(2).map(cells).collect()
}

fn a_list_takes_a_printed_name_and_finds_what_was_deleted(backend: Backend) {
    let app = TestApp::start(backend);
    scenes::believable(&app);
    for text in ["shop / checkout", " SHOP/Check ", "shop / checkout #3", "checkout r2"] {
        page_with(&app, &address("/", &format!("q={text}&namespace=Shop /")), &["shop / checkout", "1 in all"]);
    }
    assert!(
        links(&page_with(&app, &address("/", "q=checkout #2"), &[]))
            .contains(&format!("{}/records/2", scenes::CHECKOUT))
    );
    page_with(&app, &address("/", "q=#5"), &["shop / search #5", "1 in all"]);
    page_with(&app, &address("/", "q=Shop / Checkout #9"), &["No match", "contains shop/checkout", "the record #9"]);
    page_with(&app, &address("/parametersets", "q=production r3"), &["No match", "the revision r3"]);

    app.delete("/v1/namespaces/shop/applications/catalog?message=Retired").expect(204);
    page_with(&app, "/?q=catalog", &["shop / catalog deleted", "Retired", "1 in all"]);
    assert!(!page_with(&app, "/", &["Also show the 1 deleted", "3 in all"]).contains("catalog"));
    page_with(&app, "/?deleted=on", &["shop / catalog deleted", "4 in all"]);
    let outsider = app.token("outsider", "platform", "read");
    assert!(!page_with(&outsider, "/?q=a", &["No match"]).contains("deleted"));

    // A server that has only deleted applications is no new one.
    app.apply(&[&in_namespace("platform", &application("gone", "componentName: web, values: {image: a, version: b}"))]);
    app.delete("/v1/namespaces/platform/applications/gone").expect(204);
    page_with(&outsider, "/", &["Also show the 1 deleted"]);
}

fn the_fleet_is_searched_by_parts_of_names(backend: Backend) {
    let app = TestApp::start(backend);
    scenes::believable(&app);
    let at = app.json("/v1/events")["items"][0]["at"].as_str().unwrap().to_owned();
    let (checkout, first) = ("shop / checkout #4 Deployment checkout", "shop / checkout #1 Deployment checkout");
    for (query, expected) in [
        ("image=HECKO", &[checkout][..]),
        ("image=checkout:1.10", &[checkout]),
        ("image=checkout:1.1", &[]),
        ("image=registry.example.com/check", &[checkout]),
        ("image=checkout:1.9", &[]),
        ("image=checkout:1.9&ever=on", &[first]),
        (&format!("image=checkout:1.9&day={}", &at[..10]), &[first]),
        ("image=checkout&day=17 Mar 2020", &[]),
        ("name=Deployment Checkout", &[checkout]),
        ("name=shop / heck&kind=DEPLOY", &[checkout]),
        ("name=platform / checkout", &[]),
        ("name=svc/checkout", &["shop / checkout #4 Service checkout"]),
        ("namespace=Shop / Checkout&kind=deployment", &[checkout]),
        ("namespace=shop / checkout #1&kind=deployment", &[first]),
    ] {
        assert_eq!(rows(&app, &address("/fleet", query)), expected, "{query}");
    }
    let reading = [
        "No match",
        "name contains nginx",
        "whole tag is 1",
        "the kind Deployment",
        "a name that contains web",
        "Only what runs now",
    ];
    page_with(&app, &address("/fleet", "image=nginx:1&kind=deploy&name=web"), &reading);
    page_with(&app, "/fleet?day=2020-03-17", &["from 17 Mar 2020, 00:00:00 UTC", "up to 17 Mar 2020, 23:59:59 UTC"]);
    page_with(&app.token("other", "platform", "read"), "/fleet?image=check", &["No match"]);
    assert_eq!(app.json("/v1/objects?image=checkout")["items"], serde_json::json!([]));

    // A whole name hides the names that it is a part of.
    app.apply(&[&application("checkout-jobs", "componentName: platform/web, values: {image: jobs, version: b}")]);
    assert_eq!(["name=checkout", "name=checkou"].map(|it| rows(&app, &format!("/fleet?kind=svc&{it}")).len()), [1, 2]);
}

fn a_part_of_a_secret_finds_nothing(backend: Backend) {
    let app = TestApp::start(backend);
    let instance = "componentName: platform/web, valuesFrom: [{parameterSet: keys}], values: {version: a}";
    app.apply(&[
        include_str!("web.yaml"),
        &sensitive_set("keys", &format!("image: {SECRET}")),
        &application("a", instance),
    ]);
    page_with(&app, "/fleet?kind=deploy", &["team / a"]);
    for part in ["hunt", "secret", ":a"] {
        page_with(&app, &format!("/fleet?image={part}"), &["No match"]);
    }
}

fn the_audit_log_takes_its_own_rows(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    app.token("release-bot", "team", "write").apply(&[&set("prod", "version: 2")]);
    let subjects = |query: &str| {
        let (events, found) = (app.json("/v1/events"), listed(&app, &address("/audit", query)));
        let said = |seq: &u64| {
            let event = &events["items"][*seq as usize - 1];
            format!("{} {}", event["action"].as_str().unwrap(), event["number"])
        };
        Vec::from_iter(found.iter().map(said))
    };
    for (query, expected) in [
        ("subject=application team / shop #1", &["record.created 1"][..]),
        ("subject=Team / SHOP r1", &["document.created 1"]),
        ("subject=Parameter set team / prod", &["document.updated 2", "document.created 1"]),
        ("subject=token release-bot", &["token.created null"]),
        ("subject=#2&namespace=TEAM", &["record.created 2"]),
        ("actor=BOT", &["record.created 2", "document.updated 2"]),
        ("actor=%", &[]),
    ] {
        assert_eq!(subjects(query), expected, "{query}");
    }
    let reading =
        ["a subject that contains team/shop", "the record #7", "the actor admin", "up to 17 Mar 2020, 23:59:59 UTC"];
    page_with(&app, &address("/audit", "subject=team / shop #7&actor=admin&until=2020-03-17"), &reading);
    page_with(&app, &address("/applications/team/shop/diff", "from=#1&to=Latest"), &["#1 → #2"]);
}

fn a_comparison_folds_what_differs_only_in_the_namespace(backend: Backend) {
    let app = TestApp::start(backend);
    let component = "apiVersion: manifestry/v1\nkind: Component\nmetadata: {name: db}\nspec:\n  values: {place: a, data: {}}\n  resources:\n    \
        - {apiVersion: v1, kind: ConfigMap, metadata: {name: db, namespace: '${{ values.place }}'}, data: '${{ values.data }}'}\n";
    let deploy = |namespace: &str, place: &str, size: &str| {
        let data = format!("host: db.{place}.svc, env: {namespace}, word: {namespace}ish, size: {size}");
        let instance = format!(
            "componentName: team/db, valuesFrom: [{{parameterSet: keys}}], values: {{place: {place}, data: {{{data}}}}}"
        );
        let keys = sensitive_set("keys", &format!("data: {{key: {SECRET}-{namespace}}}"));
        app.apply(&[
            component,
            &in_namespace(namespace, &keys),
            &in_namespace(namespace, &application("db", &instance)),
        ]);
    };
    deploy("staging", "blue", "small");
    deploy("prod", "green", "small");
    deploy("prod", "green", "large");

    let html =
        page_with(&app, &address("/compare", "from=Staging / db&to=prod / db"), &["staging / db #1 → prod / db #2"]);
    let (folded, shown) = html.split_once("<details").unwrap().1.split_once("</details>").unwrap();
    assert_reads(
        folded,
        &["3 fields that differ only in the namespace", "metadata.namespace", "db.blue.svc", "data.env"],
    );
    assert_reads(shown, &["+3", "stagingish", "small", "large"]);
    assert!(words(shown).contains("data.key") && !shown.contains("blue") && !html.contains(SECRET));
    let earlier =
        page_with(&app, &address("/compare", "from=staging/db&to=prod / db #1"), &["prod / db #1 superseded"]);
    assert!(!earlier.contains("large"));
    let whole = app.json("/v1/namespaces/prod/applications/db/renders/latest/diff?against=staging/db");
    assert_eq!(whole["objects"][0]["fields"].as_array().unwrap().len(), 6);
}
