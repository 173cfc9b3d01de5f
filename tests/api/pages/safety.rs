use super::scenes::{self, SCRIPT, SECRET, encoded};
use super::{assert_reads, crawl, links, page_with};
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

on_both_databases!(
    no_page_shows_a_secret_or_markup_of_a_user_even_to_the_admin,
    the_playground_sends_no_secret_back,
    a_reader_sees_and_is_led_to_only_its_own_namespaces,
    a_bad_address_gives_an_error_page,
    an_erased_text_is_gone_from_the_pages,
);

fn no_page_shows_a_secret_or_markup_of_a_user_even_to_the_admin(backend: Backend) {
    let app = TestApp::start(backend);
    scenes::hostile(&app);
    let pages = crawl(&app);
    for (path, page) in &pages {
        let html = page.text();
        assert_eq!(page.status, 200, "{path}");
        assert!(!html.contains(SECRET), "{path}");
        assert!(!html.contains("<script>") && !html.contains("<img src=x"), "{path}");
        assert!(links(&html).iter().all(|link| link.starts_with(['/', '#', '?'])), "{path}");
        assert!(page.header("content-security-policy").starts_with("default-src 'none'; script-src 'self';"));
        assert_eq!([page.header("cache-control"), page.header("x-frame-options")], ["no-store", "DENY"]);
    }
    for path in
        ["/applications/team/shop/records/2", "/applications/team/shop/diff?to=2", "/parametersets/team/secrets"]
    {
        assert_reads(&pages[path].text(), &["&lt;script&gt;", "password: (secret)"]);
    }
    let searched = app.get(&format!("/?q={}", encoded(SCRIPT))).expect(200).text();
    assert!(searched.contains("&lt;script&gt;") && !searched.contains("<script>"));
}

fn the_playground_sends_no_secret_back(backend: Backend) {
    let app = TestApp::start(backend);
    let secrets = sensitive_set("secrets", &format!("password: {SECRET}"));
    let documents = [WEB, &set("prod", "version: 1"), &shop_application(), &secrets].join("---\n");
    let literal =
        WEB.replace("ConfigMap", &format!("Secret\n    stringData: {{a: {SECRET}}}")).replace(", required: true", "");
    let computed = format!(
        "apiVersion: manifestry/v1\nkind: Component\nmetadata: {{name: c}}\nspec:\n  resources:\n    - apiVersion: v1\n      \
         kind: ${{{{ 'Sec' + 'ret' }}}}\n      metadata: {{name: s}}\n      stringData: {{a: {SECRET}}}\n"
    );
    for (pasted, outcome) in [
        (documents.clone(), "password: (secret)"),
        (documents.replace("sensitive", r#""\x73ensitive""#).replace("secrets", "keys"), "password: (secret)"),
        (documents.replace(SECRET, &format!("[{SECRET}")), "syntax"),
        (secrets.replace("sensitive", "sensitve").replace("secrets", "keys"), "invalid-document"),
        (computed, "a: (secret)"),
        (literal, "a: (secret)"),
    ] {
        let html = app.post("/playground", format!("documents={}", encoded(&pasted))).expect(200).text();
        assert_reads(&html, &["is not sent back", outcome]);
        assert!(!html.contains(SECRET), "{html}");
    }
}

fn a_reader_sees_and_is_led_to_only_its_own_namespaces(backend: Backend) {
    let app = TestApp::start(backend);
    scenes::believable(&app);
    shop(&app);
    for (path, page) in crawl(&app.token("shopper", "shop", "read")) {
        assert_eq!(page.status, 200, "{path}");
        // Another namespace's application, and a line of the component that the reader's own applications use.
        for hidden in ["team /", "${{ values.replicas }}"] {
            assert!(!page.text().contains(hidden), "{path} shows {hidden}");
        }
    }
    let record = format!("{}/records/1", scenes::CHECKOUT);
    page_with(&app.token("another", "shop", "read"), &record, &["spec.replicas", "Overrides \"(hidden)\""]);
    let outsider = app.token("outsider", "team", "read");
    for tail in ["", "/records/1", "/diff", "/source", "/revisions", "/revisions/1"] {
        assert_reads(
            &outsider.get(&format!("{}{tail}", scenes::CHECKOUT)).expect(403).text(),
            &["You may not see this"],
        );
    }
    outsider.get("/components/platform/web").expect(403);
    app.token("flux", "*", "pull").get("/").expect(403);
}

fn a_bad_address_gives_an_error_page(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    let browser = app.with_header("Accept", "text/html");
    for (path, status) in [
        ("/nowhere", 404),
        ("/assets/nothing.css", 404),
        ("/applications/team/absent", 404),
        ("/components/team/absent", 404),
        ("/applications/TEAM/%00", 400),
        ("/applications/team/shop/records/0", 404),
        ("/applications/team/shop/records/99999999999", 404),
        ("/applications/team/shop/records/1?row=-1", 400),
        ("/applications/team/shop/records/1?row=18446744073709551615", 200),
        ("/applications/team/shop/revisions/1?line=4294967295&row=0", 200),
        ("/applications/team/shop/diff?from=x", 400),
        ("/applications/team/shop/diff?from=&to=", 200),
        ("/applications/team/shop?cursor=18446744073709551615", 200),
        ("/?cursor=%00", 400),
        ("/?q=%00%FF", 200),
        ("/audit?since=soon", 400),
        ("/audit?actor=%00", 400),
    ] {
        assert!(browser.get(path).expect(status).header("content-type").starts_with("text/html"), "{path}");
    }
    browser.get("/v1/nowhere").problem(404, "not-found");
    browser.post("/playground", b"\xff").expect(400);
    browser.post("/sign-in", "").expect(400);
}

fn an_erased_text_is_gone_from_the_pages(backend: Backend) {
    let app = TestApp::start(backend);
    app.apply(&[WEB, &set("prod", &format!("version: {SECRET}")), &shop_application()]);
    app.apply(&[&set("prod", "version: 2")]);
    assert!(app.delete("/v1/namespaces/team/parametersets/prod/revisions/1").status < 300);
    for (path, page) in crawl(&app) {
        assert!(matches!(page.status, 200 | 410) && !page.text().contains(SECRET), "{path}");
    }
    page_with(&app, "/applications/team/shop/records/1", &["Erased. The manifests of record 1"]);
    app.get("/parametersets/team/prod/revisions/1").expect(410);
}
