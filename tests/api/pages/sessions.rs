use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::scenes::encoded;
use super::{assert_reads, crawl, links, page_with, words};
use crate::support::documents::*;
use crate::support::{Answer, Backend, Client, TestApp};

on_both_databases!(
    every_page_answers_401_with_the_form_until_there_is_a_token,
    the_cookie_opens_pages_but_never_the_api_and_ends_with_its_token,
    signing_in_leads_only_to_this_server,
    forms_from_other_origins_are_refused,
    a_pull_token_is_told_why_it_opens_no_page,
    the_welcome_commands_work_for_the_namespace_of_the_token,
);

fn sign_in(client: &Client, token: &str, next: &str) -> Answer {
    client.with_token(None).post("/sign-in", format!("token={}&next={}", encoded(token), encoded(next)))
}

fn every_page_answers_401_with_the_form_until_there_is_a_token(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    let anonymous = app.with_token(None);
    for path in crawl(&app).keys().map(String::as_str).chain(["/sign-in", "/applications/team/absent"]) {
        let page = anonymous.get(path).expect(401);
        assert!(page.text().contains(r#"action="/sign-in""#), "{path}");
        assert_eq!(page.header("www-authenticate"), r#"Bearer realm="manifestry""#);
    }
    anonymous.post("/playground", "documents=").expect(401);
    anonymous.get("/assets/pages.css").expect(200);

    let basic = BASE64_STANDARD.encode(format!("anyone:{}", app.token.as_ref().unwrap()));
    page_with(&anonymous.with_header("Authorization", &format!("Basic {basic}")), "/", &["team / shop"]);
    let refused = sign_in(&app, "a-wrong-token", "/").expect(401);
    assert_reads(&refused.text(), &["unknown or has been revoked"]);
    assert!(refused.headers.get("set-cookie").is_none() && !refused.text().contains("a-wrong-token"));
}

fn the_cookie_opens_pages_but_never_the_api_and_ends_with_its_token(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    let token = app.token("viewer", "team", "write").token.unwrap();
    let answer = sign_in(&app, &token, "/audit?actor=admin").expect(303);
    assert_eq!(answer.header("location"), "/audit?actor=admin");
    let (cookie, attributes) = answer.header("set-cookie").split_once("; ").unwrap();
    assert_eq!(attributes, "Path=/; HttpOnly; SameSite=Strict");
    let over_tls = app.with_header("Origin", &app.url.replace("http:", "https:"));
    assert!(sign_in(&over_tls, &token, "/").header("set-cookie").ends_with("; Secure"));

    let browser = app.with_token(None).with_header("Cookie", &format!("other=1; {cookie}"));
    page_with(&browser, "/", &["viewer", "Sign out", "team / shop"]);
    browser.get(&format!("{SHOP}/manifests")).expect(401);
    browser.try_apply("", &[WEB]).expect(401);
    let signed_out = browser.post("/sign-out", "").expect(303);
    assert!(signed_out.header("set-cookie").starts_with("manifestry_token=;"));
    assert!(signed_out.header("set-cookie").ends_with("Max-Age=0"));

    app.delete("/v1/tokens/viewer").expect(204);
    assert_reads(&browser.get("/").expect(401).text(), &["revoked"]);
}

fn signing_in_leads_only_to_this_server(backend: Backend) {
    let app = TestApp::start(backend);
    for next in ["", "//example.com", "/\\example.com", "/\t/example.com", "https://example.com", "/a\r\nb: c"] {
        assert_eq!(sign_in(&app, app.token.as_ref().unwrap(), next).expect(303).header("location"), "/", "{next:?}");
        assert_eq!(app.get(&format!("/sign-in?next={}", encoded(next))).expect(303).header("location"), "/");
    }
}

fn forms_from_other_origins_are_refused(backend: Backend) {
    let app = TestApp::start(backend);
    let form = format!("token={}&documents=", app.token.as_ref().unwrap());
    for (header, value) in [("Origin", "https://example.com"), ("Origin", "null"), ("Sec-Fetch-Site", "same-site")] {
        for path in ["/sign-in", "/sign-out", "/playground"] {
            let answer = app.with_header(header, value).post(path, &form).expect(403);
            assert!(answer.headers.get("set-cookie").is_none());
        }
    }
}

fn a_pull_token_is_told_why_it_opens_no_page(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    let flux = app.token("flux", "team", "pull");
    let secret = flux.token.as_ref().unwrap();
    let cookie = |token: &str| format!("manifestry_token={}", encoded(token));
    let with_cookie = app.with_token(None).with_header("Cookie", &cookie(secret));
    let pages = ["/", "/sign-in", "/playground", "/applications/team/shop"];
    let answers = pages.into_iter().flat_map(|path| [flux.get(path), with_cookie.get(path)]);
    for answer in answers.chain([sign_in(&app, secret, "/audit")]).map(|answer| answer.expect(403)) {
        let html = answer.text();
        assert_reads(&html, &["the token flux has only pull", "the pages need one with read", "Token"]);
        assert!(answer.headers.get("set-cookie").is_none() && !links(&html).contains(&"/audit".into()));
    }

    // A password that the browser remembers does not undo a sign-in.
    let reader = cookie(app.token("reader", "team", "read").token.as_ref().unwrap());
    for remembered in [secret, "a-wrong-token"] {
        let browser = app.with_token(Some(remembered)).with_header("Cookie", &reader);
        page_with(&browser, "/", &["reader", "team / shop"]);
        assert_reads(&browser.get("/applications/other/shop").expect(403).text(), &["You may not see this"]);
    }
}

fn the_welcome_commands_work_for_the_namespace_of_the_token(backend: Backend) {
    let app = TestApp::start(backend);
    let mixed = r#"{"name": "mixed", "grants": [
        {"namespaces": ["platform"], "permissions": ["read"]}, {"namespaces": ["own"], "permissions": ["write"]}]}"#;
    let mixed = app.with_token(app.post("/v1/tokens", mixed).expect(201).json()["token"].as_str());
    let reader = app.token("reader", "team", "read");
    page_with(&reader, "/", &["Your token only reads", "in the namespace team", "/v1/apply?namespace=team&"]);

    let writers = [app.token("anywhere", "*", "write"), app.token("writer", "team", "write"), mixed];
    for (writer, namespace) in writers.iter().zip(["default", "team", "own"]) {
        let text = words(&page_with(writer, "/", &["with your token in TOKEN"])).replace("&amp;", "&");
        let paths = Vec::from_iter(text.split('\'').filter_map(|quoted| quoted.strip_prefix(&app.url)));
        writer.post(paths[0], include_str!("../../../examples/quickstart/shop.yaml")).expect(200);
        assert!(writer.get(paths[1]).expect(200).text().contains("shop-settings"));
        page_with(writer, "/", &[&format!("{namespace} / shop")]);
    }
}
