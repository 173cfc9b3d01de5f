//! Signing in, directly and behind a proxy that ends TLS.

use std::process::Command;

use serde_json::json;

use super::driver::{Browser, ENTER};
use super::tls_proxy::TlsProxy;
use super::{open_expecting, sign_in};
use crate::support::documents::*;
use crate::support::{Backend, Client, TestApp};

on_both_databases!(the_pages_work_behind_a_proxy_that_ends_tls);

const LINE: &str = "/components/team/web/revisions/1?line=6#L6";

fn enter_token(browser: &Browser, client: &Client) {
    browser.fill("#token", &format!("{}{ENTER}", client.token.as_ref().unwrap()));
}

#[track_caller]
fn assert_at_line(browser: &Browser, server: &str) {
    assert!(browser.text(".line:target").contains("required: true"));
    assert_eq!(browser.eval("location.href"), format!("{server}{LINE}"));
}

#[test]
fn the_anchor_of_a_link_survives_signing_in_and_a_refused_pull_token() {
    let Some(browser) = Browser::start() else { return };
    let app = TestApp::start(Backend::Sqlite);
    shop(&app);
    sign_in(&browser, &app, LINE);
    assert_at_line(&browser, &app.url);
    browser.click(".account button");
    browser.find("#token");

    browser.open(&format!("{}{LINE}", app.url));
    enter_token(&browser, &app.token("flux", "team", "pull"));
    assert!(browser.text("#refusal").contains("has only pull"));
    assert_eq!(browser.cookies(), json!([]));
    enter_token(&browser, &app);
    assert_at_line(&browser, &app.url);
}

/// Runs the welcome page's commands as they are shown, and gives what the last one prints.
fn run_welcome_commands(browser: &Browser, app: &TestApp, proxy: &TlsProxy, token: &Client) -> String {
    let folder = app.database.folder.path();
    std::fs::write(folder.join("shop.yaml"), include_str!("../../../examples/quickstart/shop.yaml")).unwrap();
    let commands = [2, 3].map(|step| browser.text(&format!(".welcome li:nth-child({step}) pre")));
    assert!(commands.iter().all(|command| command.contains(&format!("'{}/v1/", proxy.url))), "{commands:?}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &commands.join(" > /dev/null && ")]).current_dir(folder).env("no_proxy", "*");
    let output =
        shell.env("TOKEN", token.token.as_ref().unwrap()).env("CURL_CA_BUNDLE", &proxy.authority).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn the_pages_work_behind_a_proxy_that_ends_tls(backend: Backend) {
    let Some(browser) = Browser::start() else { return };
    let app = TestApp::start(backend);
    // This proxy says nothing of itself.
    let proxy = TlsProxy::before(&app, "");
    let writer = app.token("writer", "team", "write");
    open_expecting(&browser, &proxy.url, 401);
    enter_token(&browser, &writer);
    browser.find(".welcome");
    let cookie = browser.cookies()[0].take();
    assert_eq!(json!([cookie["secure"], cookie["httpOnly"], cookie["sameSite"]]), json!([true, true, "Strict"]));
    assert!(run_welcome_commands(&browser, &app, &proxy, &writer).contains(r#"VERSION: "1.10""#));

    for (path, target) in [("/sign-in", "/"), ("/docs", "/docs/"), ("/playground", "/playground")] {
        browser.open(&format!("{}{path}", proxy.url));
        assert_eq!(browser.eval("location.href"), format!("{}{target}", proxy.url));
    }
    browser.click("#playground .primary");
    assert!(browser.text("#result[aria-busy=false]").starts_with("Rendered 1 object"));

    // The server's own address, with its other scheme, is another site to the browser.
    let from_elsewhere = |html: String| {
        browser.open(&format!("{}/docs/index.css", app.url));
        browser.eval(&format!("document.body.innerHTML = {}", json!(html)));
        browser.click("#go");
    };
    from_elsewhere(format!("<form method=post action='{}/sign-out'><button id=go>Go</button></form>", proxy.url));
    assert!(browser.text("body:not(:has(#go))").contains("a page from another origin may not write"));
    app.apply(&[WEB]);
    from_elsewhere(format!("<a id=go href='{}{LINE}'>Go</a>", proxy.url));
    browser.click("#continue");
    assert_at_line(&browser, &proxy.url);

    browser.click(".account button");
    browser.find("#token");
    assert_eq!((browser.eval("location.origin"), browser.cookies()), (json!(proxy.url), json!([])));

    // With one that does, the commands are right without the script too.
    let (proxy, other) = (TlsProxy::before(&app, "X-Forwarded-Proto: https\r\n"), app.token("other", "other", "write"));
    browser.disable_scripts();
    browser.open(&proxy.url);
    enter_token(&browser, &other);
    assert!(run_welcome_commands(&browser, &app, &proxy, &other).contains(r#"VERSION: "1.10""#));
}
