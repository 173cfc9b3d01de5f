use serde_json::json;

use super::driver::{Browser, ENTER};
use super::{assert_sound, sign_in};
use crate::pages::scenes;
use crate::support::{Backend, TestApp};

#[test]
fn each_filter_that_is_added_keeps_the_others() {
    let Some(browser) = Browser::start() else { return };
    let app = TestApp::start(Backend::Sqlite);
    scenes::believable(&app);
    sign_in(&browser, &app, "/audit?since=2020-01-01T01:00:30%2B01:00&until=2999-01-01T00:00Z");
    browser.fill("[name=subject]", &format!("check{ENTER}"));
    browser.find("[name=subject][value=check]");
    browser.click("a.actor[title$=' ci']");
    browser.find("[name=actor][value=ci]");
    browser.click("a.title");
    browser.find("[name=subject][value$='/checkout']");
    browser.fill("[name=namespace]", &format!("shop{ENTER}"));
    browser.find("[name=namespace][value=shop]");

    let filters = json!({
        "namespace": "shop",
        "subject": "ApplicationConfiguration/shop/checkout",
        "actor": "ci",
        "since": "2020-01-01T01:00:30+01:00",
        "until": "2999-01-01T00:00Z",
    });
    assert_eq!(browser.eval("Object.fromEntries(new URLSearchParams(location.search))"), filters);
    let events = browser.text("tbody");
    assert!(events.contains("Rotate the payment key") && !events.contains("Release checkout"), "{events}");
    assert_sound(&browser, "the audit log");
}
