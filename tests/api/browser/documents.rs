//! The tabs of a chart, and the notice of a hold.

use super::assert_sound;
use super::driver::Browser;
use crate::support::charts::Chart;
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

#[test]
fn a_charts_tabs_keep_the_chosen_version() {
    let Some(browser) = Browser::start() else { return };
    let app = TestApp::start_open(Backend::Sqlite);
    let chart = |version: &str, word: &str| {
        Chart::new("cache", version).with("values.yaml", &format!("age: {word}\n")).with("README.md", word)
    };
    app.install(&[&chart("1.0.0", "older"), &chart("2.0.0", "newer")], &[]);
    let open_tab = |place: usize| {
        browser.click(&format!(".tabs a:nth-child({place})"));
        browser.find(&format!(".tabs a:nth-child({place})[aria-current]"));
    };
    browser.open(&format!("{}/components/team/cache", app.url));
    browser.click("a.title[href$='revision=1']");
    browser.find("main > .notice");
    open_tab(2);
    assert_eq!(browser.text(".prose"), "older");
    open_tab(3);
    assert!(browser.text(".record h2").contains("chart 1.0.0"));
    for place in [4, 5, 6, 1] {
        open_tab(place);
    }
    assert!(browser.text(".lines").contains("age: older"));

    browser.click("main > .notice a");
    browser.find("main:not(:has(> .notice))");
    open_tab(2);
    assert_eq!(browser.text(".prose"), "newer");
}

#[test]
fn a_hold_leads_to_the_line_that_would_fail_its_release() {
    let Some(browser) = Browser::start() else { return };
    let app = TestApp::start_open(Backend::Sqlite);
    shop(&app);
    app.try_apply("&force=true", &[&set("prod", "version: 2, colour: red")]).expect(200);
    browser.emulate(360, 740, "dark");
    browser.open(&format!("{}/applications/team/shop", app.url));
    assert_eq!(browser.text(".verdict.bad strong"), "A release would fail with 1 error.");
    browser.click(".verdict a");
    browser.find("#release");
    assert_sound(&browser, "a release");
    browser.click(".diagnostic a");
    assert!(browser.text(".marked:target").contains("colour: red"));
}
