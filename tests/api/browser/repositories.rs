use super::driver::Browser;
use super::{assert_sound, picture, sign_in};
use crate::pages::repositories::{REPOSITORY, applied};
use crate::support::{Backend, TestApp};

#[test]
fn a_visitor_goes_from_a_repository_to_a_commit_and_to_the_diff_of_one_application() {
    let Some(browser) = Browser::start() else { return };
    let app = TestApp::start(Backend::Sqlite);
    let pipeline = app.token("ci", "*", "write");
    applied(&pipeline);
    browser.emulate(1280, 560, "light");
    sign_in(&browser, &app, "/");
    browser.click("nav a[href='/repositories']");
    browser.click(".overview a[href$='/clusters/prod']");
    assert_eq!(browser.text(".tree > li > ul > li:last-child > ul > li:nth-child(2) .title"), "checkout");
    picture(&browser, "cluster");

    browser.emulate(1280, 900, "light");
    browser.click("li:has(> .member a[href$='/search']) a.last");
    assert_eq!(browser.text(".commit h1"), "Upgrade the proxy, and give each service more memory");
    picture(&browser, "commit");
    let commit = browser.eval("location.pathname");
    assert!(!browser.text(".shared .caption").contains("staging/search"));
    browser.click(".shared .caption summary");
    assert!(browser.text(".shared .caption").contains("staging/search"));
    browser.click(".reached a[href*='/edge/cache/']");
    assert!(browser.text(".line.added").contains("512Mi"));

    browser.emulate(360, 740, "dark");
    let own = ["", "/commits", "/clusters/prod"].map(|tail| format!("{REPOSITORY}{tail}"));
    for path in
        own.iter().map(String::as_str).chain(["/repositories", commit.as_str().unwrap(), "/applications/prod/shop"])
    {
        browser.open(&format!("{}{path}", app.url));
        assert_sound(&browser, path);
    }
}
