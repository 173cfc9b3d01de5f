//! `/docs/`

use super::NONE;
use super::driver::Browser;
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

const APPLY: &str = ".opblock[id$='-apply']";

/// Runs the example of an operation, with the body or the answer in JSON, and gives the answer as it is shown.
fn try_in_json(browser: &Browser, operation: &str) -> String {
    browser.click(&format!("{operation} .opblock-summary-control"));
    browser.click(&format!("{operation} select.content-type option[value='application/json']"));
    browser.click(&format!("{operation} button.execute"));
    browser.text(&format!("{operation} .live-responses-table tbody"))
}

#[test]
fn the_api_browser_loads_and_tries_an_operation_out() {
    let Some(browser) = Browser::start() else { return };
    let app = TestApp::start_open(Backend::Sqlite);
    browser.open(&format!("{}/docs/", app.url));
    browser.click(&format!("{APPLY} .opblock-summary-control"));
    browser.click(&format!("{APPLY} button.execute"));
    assert_eq!(browser.text(".live-responses-table tbody .response-col_status"), "200");
    assert_eq!(live_data(&app, "/v1/namespaces/demo/applications/hello")["VERSION"], "1.10");
    assert_eq!(browser.complaints(), NONE);
}

#[test]
fn json_examples_and_answers_keep_their_digits() {
    let Some(browser) = Browser::start() else { return };
    let app = TestApp::start_open(Backend::Sqlite);
    browser.open(&format!("{}/docs/", app.url));
    assert!(try_in_json(&browser, APPLY).starts_with("200"));
    assert!(browser.text(".curl-command").contains(r#""version": "1.10""#));
    assert_eq!(live_data(&app, "/v1/namespaces/demo/applications/hello")["VERSION"], "1.10");

    app.apply(&[&in_namespace("demo", &set("prod", "version: 1.10"))]);
    let get_set = ".opblock-get:has([data-path='/v1/namespaces/{namespace}/parametersets/{name}'])";
    let answer = try_in_json(&browser, get_set);
    assert!(answer.contains(r#""version": 1.10"#), "{answer}");
    assert_eq!(browser.complaints(), NONE);
}

#[test]
fn a_401_offers_the_browser_nothing_to_bring_up_a_password_box_for() {
    let Some(browser) = Browser::start() else { return };
    let app = TestApp::start(Backend::Sqlite);
    browser.open(&format!("{}/docs/", app.url));
    let answer = try_in_json(&browser, APPLY);
    assert!(
        answer.starts_with("401") && answer.contains("Bearer realm") && !answer.contains("Basic realm"),
        "{answer}"
    );
    assert!(!browser.text(".curl-command").contains("X-Requested-With"));
    let registry = app.with_token(None).with_header("X-Requested-With", "fetch").get("/v2/").expect(401);
    assert!(registry.header("www-authenticate").starts_with("Bearer"));
}

#[test]
fn it_follows_the_colour_scheme_fits_a_phone_and_leads_back() {
    let Some(browser) = Browser::start() else { return };
    let app = TestApp::start_open(Backend::Sqlite);
    let is_light = |selector: &str, property: &str| {
        let colour = format!("getComputedStyle(document.querySelector('{selector}')).{property}");
        browser.eval(&format!(r"{colour}.match(/\d+/)[0] > 128")) == true
    };
    browser.emulate(360, 740, "dark");
    browser.open(&format!("{}/docs", app.url));
    browser.find(APPLY);
    assert!(!is_light("body", "backgroundColor") && is_light(".info .title", "color"));
    assert_eq!(browser.eval("document.documentElement.scrollWidth"), 360);
    browser.emulate(1280, 800, "light");
    browser.find("html:not(.dark-mode)");
    assert!(is_light("body", "backgroundColor") && !is_light(".info .title", "color"));

    browser.click("#top a");
    assert_eq!(browser.text("main:has(.welcome) h1"), "Applications");
}
