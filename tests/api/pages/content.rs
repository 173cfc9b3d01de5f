use super::scenes::{self, CHECKOUT, encoded};
use super::{assert_reads, links, page_with, words};
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

on_both_databases!(
    a_fresh_server_shows_how_to_apply_the_first_documents,
    search_spans_namespaces_and_pages,
    the_history_says_who_changed_what_and_why,
    each_value_links_to_the_line_that_set_it,
    a_record_that_renders_differently_today_shows_its_own_bytes,
    a_component_lists_its_values_and_dependents,
    the_audit_log_filters,
    the_playground_points_at_the_line_of_an_error,
    long_texts_come_in_parts_that_leave_nothing_out,
);

fn next_link(html: &str) -> Option<String> {
    links(html.split_once(r#"rel="next""#)?.1).into_iter().next()
}

fn a_fresh_server_shows_how_to_apply_the_first_documents(backend: Backend) {
    let app = TestApp::start_open(backend);
    let (apply, fetch) = ("/v1/apply?message=First+render", "/v1/namespaces/default/applications/shop/manifests");
    page_with(&app, "/", &["Apply your first documents", &format!("{}{apply}", app.url), fetch]);
    app.post(apply, include_str!("../../../examples/quickstart/shop.yaml")).expect(200);
    app.get(fetch).expect(200);
    page_with(&app, "/", &["default / shop", "First render"]);
}

fn search_spans_namespaces_and_pages(backend: Backend) {
    let app = TestApp::start(backend);
    let instance = "componentName: team/web, values: {version: 1}";
    let many = (0..60).map(|n| in_namespace(["east", "west"][n % 2], &application(&format!("app-{n:02}"), instance)));
    let labelled = application("other", instance).replace("{name:", "{labels: {Tier: Gold}, name:");
    app.apply(&[WEB, &labelled, &Vec::from_iter(many).join("---\n")]);

    let first = page_with(&app, "/?q=APP-", &["east / app-00", "east / app-58", "west / app-39"]);
    let second = page_with(&app, &next_link(&first).unwrap(), &["west / app-41", "west / app-59"]);
    assert_eq!([&first, &second].map(|page| words(page).matches(" / ").count()), [50, 10]);
    assert_eq!(next_link(&second), None);
    assert!(!words(&page_with(&app, "/?q=tier%3Dgold", &["team / other"])).contains("app-"));
    page_with(&app, "/?q=east+app-01", &["No match"]);
}

fn the_history_says_who_changed_what_and_why(backend: Backend) {
    let app = TestApp::start(backend);
    scenes::believable(&app);
    let entries =
        ["#4 Log only warnings by default current ci", "web r1 → r2", "#2 Release checkout 1.10", "release-pipeline"];
    assert!(
        links(&page_with(&app, CHECKOUT, &entries)).contains(&"https://git.example.com/deploy/commit/b83d07a".into())
    );
    page_with(&app, "/applications/shop/search", &["Held on the inputs of record", "Rolled back"]);
    page_with(&app, "/", &["shop / search held"]);
    let search = "/v1/namespaces/shop/applications/search";
    app.put(search, app.get(search).text().replace("0.19.0", "0.19.1")).expect(200);
    let held = page_with(&app, "/applications/shop/search", &["Changed r3", "current"]);
    assert_eq!(held.matches(r#"title="document."#).count(), 1);

    let lines =
        ["production r1 → r2", "spec.replicas 2 → 6", "− replicas: 2", "+ replicas: 6", "+ API_KEY: (secret, changed)"];
    page_with(&app, &format!("{CHECKOUT}/diff?from=1&to=4"), &lines);
    page_with(&app, &format!("{CHECKOUT}/diff?from=4&to=1"), &["− replicas: 6", "+ replicas: 2"]);
    page_with(&app, &format!("{CHECKOUT}/diff?from=2&to=2"), &["No differences"]);

    app.delete("/v1/namespaces/shop/applications/checkout").expect(204);
    assert!(!words(&page_with(&app, CHECKOUT, &["Deleted", "#4"])).contains("current"));
}

fn each_value_links_to_the_line_that_set_it(backend: Backend) {
    let app = TestApp::start(backend);
    scenes::believable(&app);
    let story = ["version: \"1.10\"", "Converted 1.10 from number to string", "replicas: 6", "Overrides 1web:7"];
    let record = page_with(&app, &format!("{CHECKOUT}/records/2"), &story);
    for (origin, line) in [
        ("/applications/shop/checkout/revisions/2?line=12#L12", "12 version: 1.10"),
        ("/components/platform/web/revisions/1?line=7#L7", "7 replicas: 1"),
        ("/parametersets/shop/payment-keys/revisions/1?line=5#L5", "5 apiKey: (secret)"),
    ] {
        assert!(links(&record).contains(&origin.into()), "{origin}");
        let source = app.get(origin.split('#').next().unwrap()).expect(200).text();
        let marked = source.split_once(r#"class="line marked""#).unwrap().1.split_once('>').unwrap().1;
        assert!(words(marked).starts_with(line), "{origin} marks {}", words(marked));
    }
}

fn a_record_that_renders_differently_today_shows_its_own_bytes(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    app.apply(&[&set("prod", "version: recorded")]);
    app.database.execute("UPDATE records SET digest = (SELECT digest FROM records WHERE number = 2) WHERE number = 1");
    page_with(&app, "/applications/team/shop/records/1", &["without origins", "version: recorded"]);
}

fn a_component_lists_its_values_and_dependents(backend: Backend) {
    let app = TestApp::start(backend);
    scenes::believable(&app);
    shop(&app);
    let rows = [
        "image required string",
        "replicas integer 1 How many pods",
        "shop / catalog r2 follows",
        "shop / search r2 held",
    ];
    page_with(&app, "/components/platform/web", &rows);
    page_with(&app, "/components/team/web", &["version required", "data.version", "team / shop"]);
    page_with(&app, "/components/platform/web/revisions", &["r2 Log only warnings", "r1 Move the shop"]);
}

fn the_audit_log_filters(backend: Backend) {
    let app = TestApp::start(backend);
    scenes::believable(&app);
    for (query, shown, hidden) in [
        ("actor=ci&subject=&since=&until=&namespace=", "Rotate the payment key", "Release search"),
        ("subject=Component/platform/web", "component platform / web r2", "checkout"),
        ("namespace=platform", "Log only warnings", "Rotate"),
        ("since=2020-01-01T00:00&until=2020-01-02T00:00:00Z", "No match", "Rotate"),
        ("since=2020-01-01T00:00&actor=admin", "Created token ci", "Rotate"),
    ] {
        assert!(!words(&page_with(&app, &format!("/audit?{query}"), &[shown])).contains(hidden), "{query}");
    }
}

fn the_playground_points_at_the_line_of_an_error(backend: Backend) {
    let app = TestApp::start(backend);
    page_with(&app, "/playground", &["Rendered 1 object", "VERSION: \"1.10\""]);
    let documents = [WEB, &application("shop", "componentName: web, values: {version: 1, pasword: x}")].join("---\n");
    let html = app.post("/playground", format!("documents={}", encoded(&documents))).expect(200).text();
    assert_reads(&html, &["kind: Component", "1 error", "unknown-parameter", "shop:17"]);
    assert!(html.contains(r#"data-line="17""#));
    assert_eq!(app.json("/v1/events/checkpoint")["seq"], 0);
}

fn long_texts_come_in_parts_that_leave_nothing_out(backend: Backend) {
    let app = TestApp::start(backend);
    let entries = String::from_iter((0..2100).map(|entry| format!("      key-{entry}: v\n")));
    let component = format!("{WEB}    data:\n      long: {}-end\n{entries}", "x".repeat(150_000));
    app.apply(&[&component, &set("prod", "version: 1"), &shop_application()]);
    for first in
        ["/applications/team/shop/records/latest", "/applications/team/shop/diff", "/components/team/web/source"]
    {
        let part = |path: &str| app.get(path).expect(200).text();
        let parts = Vec::from_iter(std::iter::successors(Some(part(first)), |html| Some(part(&next_link(html)?))));
        assert_eq!(parts.len(), 4, "{first}");
        assert!(parts[0].contains("more bytes</summary>") && parts[0].contains("x-end"), "{first}");
        assert_eq!(parts.concat().matches(">key-").count(), 2100, "{first}");
    }
    page_with(&app, "/components/team/web/revisions/1?line=2112", &["of 2112", "2112 key-2099: v"]);
}
