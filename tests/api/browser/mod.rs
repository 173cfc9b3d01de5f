//! The pages in Chromium. These tests do nothing unless `MANIFESTRY_TEST_BROWSER` is set.

mod api_browser;
mod audit;
mod documents;
mod driver;
mod playground;
#[cfg(unix)]
mod repositories;
mod searches;
mod sessions;
mod tls_proxy;

use std::collections::BTreeMap;

use serde_json::json;

use crate::pages::crawl;
use crate::pages::outage::without_database;
use crate::pages::scenes::{self, CHECKOUT, SCRIPT, SECRET};
use crate::support::documents::*;
use crate::support::receiver::eventually;
use crate::support::{Backend, TestApp};
use driver::{Browser, ENTER, TAB};

on_both_databases!(
    every_page_keeps_scripts_as_text_and_secrets_masked_and_fits_a_phone,
    a_page_is_tried_again_once_the_database_is_back,
);

const NONE: [&str; 0] = [];

/// Chromium logs the status of every page that is an error, the sign-in form included.
#[track_caller]
fn open_expecting(browser: &Browser, url: &str, status: u16) {
    browser.open(url);
    let complaints = browser.complaints();
    assert!(matches!(&complaints[..], [only] if only.contains(&format!("status of {status}"))), "{complaints:?}");
}

fn sign_in(browser: &Browser, app: &TestApp, path: &str) {
    open_expecting(browser, &format!("{}{path}", app.url), 401);
    browser.find("#token:focus");
    browser.press(&format!("{}{ENTER}", app.token.as_ref().unwrap()));
    browser.find(".account button");
}

#[track_caller]
fn assert_sound(browser: &Browser, page: &str) {
    let found = browser.eval(&format!(
        "{{
            injected: 'injected' in window || document.scripts.length != 1,
            secret: document.documentElement.outerHTML.includes('{SECRET}'),
            overflows: document.documentElement.scrollWidth > document.documentElement.clientWidth,
            unlabelled: [...document.querySelectorAll('input:not([type=hidden]), textarea')].some(it => !it.labels.length),
            headings: document.querySelectorAll('h1').length,
        }}"
    ));
    let sound = json!({"injected": false, "secret": false, "overflows": false, "unlabelled": false, "headings": 1});
    assert_eq!(found, sound, "{page}");
    assert_eq!(browser.complaints(), NONE, "{page}");
}

/// With `MANIFESTRY_TEST_SCREENSHOTS` set to a folder, this also retakes a picture of the docs.
#[track_caller]
fn picture(browser: &Browser, name: &str) {
    assert_sound(browser, name);
    if let Some(folder) = std::env::var_os("MANIFESTRY_TEST_SCREENSHOTS") {
        std::fs::write(std::path::Path::new(&folder).join(format!("{name}.png")), browser.screenshot()).unwrap();
    }
}

fn every_page_keeps_scripts_as_text_and_secrets_masked_and_fits_a_phone(backend: Backend) {
    let Some(browser) = Browser::start() else { return };
    let app = TestApp::start(backend);
    browser.emulate(360, 740, "dark");
    open_expecting(&browser, &app.url, 401);
    assert_sound(&browser, "the sign-in form");
    sign_in(&browser, &app, "/");
    assert_sound(&browser, "a fresh server");
    open_expecting(&browser, &format!("{}/nowhere", app.url), 404);
    assert_sound(&browser, "an error");

    scenes::hostile(&app);
    // Pages that differ only in a number or a filter are drawn alike.
    let shape = |path: &str| path.split('?').next().unwrap().replace(char::is_numeric, "");
    let pages = BTreeMap::from_iter(crawl(&app).into_keys().rev().map(|path| (shape(&path), path)));
    assert!(pages.len() > 30, "{pages:?}");
    for path in pages.values().map(String::as_str).chain(["/applications/team/shop/diff?to=2"]) {
        browser.open(&format!("{}{path}", app.url));
        assert_sound(&browser, path);
    }
    assert!(browser.text(".message").contains(SCRIPT));
}

#[test]
fn the_keyboard_alone_signs_in_searches_and_signs_out() {
    let Some(browser) = Browser::start() else { return };
    let app = TestApp::start(Backend::Sqlite);
    shop(&app);
    sign_in(&browser, &app, "/?q=absent");
    assert_eq!(browser.text(".empty h2"), "No match");
    assert_eq!(browser.eval("document.cookie"), "");

    browser.press(TAB);
    assert_eq!(browser.text(":focus"), "Skip to content");
    assert_eq!(browser.eval("getComputedStyle(document.activeElement).outlineStyle"), "solid");
    browser.press(&format!("{ENTER}{TAB}sho{ENTER}"));
    assert_eq!(browser.text("a.title"), "team / shop");

    browser.press(&TAB.repeat(11));
    assert_eq!(browser.text(":focus"), "Sign out");
    assert_eq!(browser.complaints(), NONE);
    browser.press(ENTER);
    browser.find("#token");
}

fn a_page_is_tried_again_once_the_database_is_back(backend: Backend) {
    let Some(browser) = Browser::start() else { return };
    let app = TestApp::start(backend);
    shop(&app);
    sign_in(&browser, &app, "/playground");
    without_database(&app, || {
        browser.fill("#documents", "# mine");
        browser.click("#playground .primary");
        assert!(browser.text("#result[aria-busy=false]").starts_with("Not rendered: the database is unavailable"));
        assert_eq!(browser.eval("document.getElementById('documents').value.endsWith('# mine')"), true);
        browser.complaints();

        open_expecting(&browser, &format!("{}/applications/team/shop", app.url), 503);
        assert_sound(&browser, "an outage");
    });
    eventually(|| (app.get("/readyz").status == 200).then_some(()));
    browser.click("#failure .button");
    browser.find(".timeline");
}

#[test]
fn a_record_of_five_megabytes_opens_a_small_part_at_a_time() {
    let Some(browser) = Browser::start() else { return };
    let app = TestApp::start_open(Backend::Sqlite);
    scenes::large(&app);
    let assert_light = |page: &str| {
        assert_sound(&browser, page);
        let weight = browser.eval("[document.querySelectorAll('*').length, document.body.innerText.length]");
        assert!(weight[0].as_u64().unwrap() < 20_000 && weight[1].as_u64().unwrap() < 200_000, "{page}: {weight}");
    };
    for path in ["/applications/team/large/diff", "/applications/team/large/records/latest"] {
        browser.open(&format!("{}{path}", app.url));
        assert_light(path);
    }
    browser.click(".pager a:last-child");
    browser.find("a[rel=prev]");
    assert_light("the last part");
    browser.click(".listing:last-of-type .line:last-child a.origin");
    assert_eq!(browser.text(".marked:target .text").trim(), "last: the-end");
    assert_light("the source");
}

#[test]
fn a_visitor_follows_a_change_from_the_timeline_to_the_line_that_made_it() {
    let Some(browser) = Browser::start() else { return };
    let app = TestApp::start(Backend::Sqlite);
    scenes::believable(&app);
    let background = || browser.eval("getComputedStyle(document.body).backgroundColor");
    browser.emulate(1280, 720, "light");
    sign_in(&browser, &app, CHECKOUT);
    picture(&browser, "timeline");

    let light = background();
    browser.emulate(1280, 960, "dark");
    browser.click("a[aria-label='Changes in record 2']");
    assert!(browser.text(".line.added").contains("1.10"));
    assert_ne!(background(), light);
    picture(&browser, "diff");

    browser.emulate(1280, 960, "light");
    browser.click(".record h2 a:last-of-type");
    browser.click(".why[data-fact=overrides]");
    assert_eq!(browser.text(":popover-open h3"), "spec.replicas");
    picture(&browser, "origins");

    browser.click(":popover-open a.origin");
    assert!(browser.text(".marked:target").contains("replicas: 6"));
}
