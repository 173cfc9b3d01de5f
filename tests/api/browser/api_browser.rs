//! `/docs/`

use serde_json::json;

use super::NONE;
use super::driver::Browser;
use crate::support::charts::Chart;
use crate::support::documents::*;
use crate::support::receiver::eventually;
use crate::support::spec::Spec;
use crate::support::{Backend, TestApp};

const APPLY: &str = ".opblock[id$='-apply']";
const COMPONENT: &str = "/v1/namespaces/{namespace}/components/{name}";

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

#[test]
fn a_chart_downloads_whole() {
    let Some(browser) = Browser::start() else { return };
    let app = TestApp::start_open(Backend::Sqlite);
    let name = Spec::of(&app).0["paths"][COMPONENT]["get"]["parameters"][1]["example"].take();
    let name = name.as_str().unwrap();
    app.post_form("/v1/apply?namespace=demo", &[&Chart::new(name, "1.2.3")], &[]).expect(200);
    let get = format!(".opblock-get:has([data-path='{COMPONENT}'])");
    browser.open(&format!("{}/docs/", app.url));
    browser.click(&format!("{get} .opblock-summary-control"));
    browser.click(&format!("{get} button.execute"));
    browser.find("a[download]");
    let saved = browser.eval(
        "(async link => [link.download, [...new Uint8Array(await (await fetch(link.href)).arrayBuffer())]])
            (document.querySelector('a[download]'))",
    );
    let archive = app.get(&format!("/v1/namespaces/demo/components/{name}")).expect(200).body;
    assert_eq!(saved, json!([format!("{name}-1.2.3.tgz"), archive]));
}

#[test]
fn after_a_change_of_media_type_the_body_that_is_shown_is_sent() {
    let Some(browser) = Browser::start() else { return };
    let app = TestApp::start_open(Backend::Sqlite);
    let archive = app.database.folder.path().join("chart.tgz");
    std::fs::write(&archive, Chart::new("scratch", "1.0.0").archive()).unwrap();
    browser.open(&format!("{}/docs/", app.url));
    browser.find(APPLY);
    browser.eval(
        "void (window.sent = [], window.fetch = (fetch => (url, request) => {
            const name = part => part?.name ?? part;
            const body = request.body instanceof FormData ? request.body.getAll('files').map(name).join() : name(request.body);
            if (body) sent.push(body);
            return fetch(url, request);
        })(fetch))",
    );
    let put = format!(".opblock-put:has([data-path='{COMPONENT}'])");
    for (operation, of_files) in [(APPLY, "multipart/form-data"), (&put, "application/octet-stream")] {
        let within = |selector: &str| format!("{operation} {selector}");
        let choose = |media_type| browser.click(&within(&format!(".body-param-content-type [value='{media_type}']")));
        let execute = || browser.click(&within("button.execute:enabled"));
        let send = || {
            execute();
            eventually(|| browser.eval("sent.shift()").as_str().map(String::from))
        };
        let shown = || browser.eval(&format!("document.querySelector({}).value", json!(within("textarea"))));
        browser.click(&within(".opblock-summary-control"));
        browser.fill(&within("textarea"), "# mine");
        choose("application/json");
        assert_eq!(send(), shown());
        // With no file there is nothing to send. If the text were sent, it would be the next to arrive.
        choose(of_files);
        execute();
        browser.fill(&within("input[type=file]"), archive.to_str().unwrap());
        assert_eq!(send(), "chart.tgz");
        choose("application/yaml");
        assert_eq!(send(), shown());
        assert!(shown().as_str().unwrap().starts_with("apiVersion: manifestry/v1"));
    }
}
