//! The pages that look across applications.

use super::scenes::{self, encoded};
use super::{assert_reads, links, page_with};
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

on_both_databases!(
    lists_filter_exactly_count_and_go_back,
    images_are_found_now_and_in_the_past,
    two_applications_are_compared,
);

fn lists_filter_exactly_count_and_go_back(backend: Backend) {
    let app = TestApp::start(backend);
    let one = |n: usize| {
        let document = application(&format!("app-{n:03}"), "componentName: team/web, values: {version: 1}");
        let labelled = document.replace("{name:", &format!("{{labels: {{tier: t{}}}, name:", n % 3));
        in_namespace(if n < 160 { "prod" } else { "preprod" }, &labelled)
    };
    app.apply(&[WEB, &Vec::from_iter((0..165).map(one)).join("---\n")]);
    let follow = |html: &str, rel: &str| links(html.split_once(&format!(r#"rel="{rel}""#)).unwrap().1).remove(0);

    let crumb =
        links(&page_with(&app, "/applications/prod/app-000", &[])).into_iter().find(|it| it.starts_with("/?")).unwrap();
    let mut html = page_with(&app, &crumb, &["prod / app-000", "1–50 of 160"]);
    assert!(!html.contains("preprod") && !html.contains(r#"rel="prev""#));
    for (rel, first, count) in [
        ("next", "app-050", "51–100"),
        ("next", "app-100", "101–150"),
        ("next", "app-150", "151–160"),
        ("prev", "app-100", "101–150"),
        ("prev", "app-050", "51–100"),
        ("prev", "app-000", "1–50"),
    ] {
        html = page_with(&app, &follow(&html, rel), &[first, &format!("{count} of 160")]);
    }
    page_with(&app, "/?q=prod/", &["of 160"]);
    page_with(
        &app,
        &format!("/?namespace=preprod&labels={}", encoded("tier in (t0,t1),tier!=t1")),
        &["app-162", "1 in all"],
    );
    page_with(&app, "/components/team/web/dependents", &["1–50 of 165"]);
    assert_reads(&app.get("/?labels=a%3D%28").expect(400).text(), &["Labels", "is not a label selector"]);
    page_with(&app, "/?cursor=zz/zz&page=65535&trail=+", &["No match"]);
}

fn images_are_found_now_and_in_the_past(backend: Backend) {
    let app = TestApp::start(backend);
    scenes::believable(&app);
    let old = "/fleet?image=registry.example.com/checkout:1.9";
    page_with(&app, "/fleet", &["Who runs it?"]);
    page_with(
        &app,
        "/fleet?image=registry.example.com/checkout",
        &["shop / checkout #4", "checkout:1.10", "current", "1 in all"],
    );
    page_with(&app, old, &["No match"]);
    page_with(&app, &format!("{old}&ever=on"), &["shop / checkout #1", "until"]);
    page_with(&app.token("other", "platform", "read"), &format!("{old}&ever=on"), &["No match"]);
    assert_reads(&app.get("/fleet?namespace=A_").expect(400).text(), &["Image", "\"a_\" is not a valid namespace"]);
}

fn two_applications_are_compared(backend: Backend) {
    let app = TestApp::start(backend);
    scenes::believable(&app);
    let path = "/compare?from=shop/catalog&to=shop/search";
    page_with(&app, path, &["shop / catalog #3 → shop / search", "held", "catalog:3.2.0", "search:0.18.4"]);
    page_with(&app, "/compare?from=shop/search&to=shop/search", &["No field differs", "order is not compared"]);
    page_with(&app.token("reader", "shop", "read"), path, &["Secrets are not compared"]);
    assert!(links(&page_with(&app, scenes::CHECKOUT, &[])).contains(&"/compare?to=shop/checkout".into()));
    for (from, status, message) in [("catalog", 400, "write NAMESPACE/NAME"), ("shop/none", 404, "shop/none")] {
        assert_reads(
            &app.get(&format!("/compare?from={from}&to=shop/search")).expect(status).text(),
            &["To application", message],
        );
    }
    app.token("other", "platform", "read").get(path).expect(403);
}
