use serde_json::json;

use super::assert_sound;
use super::driver::{Browser, ENTER};
use crate::pages::scenes::{SCRIPT, SECRET};
use crate::support::charts::{Chart, config_map};
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

const TEXT: &str = "document.getElementById('documents').value";

#[test]
fn the_playground_renders_in_place_and_selects_the_line_of_an_error() {
    let Some(browser) = Browser::start() else { return };
    let app = TestApp::start_open(Backend::Sqlite);
    browser.open(&format!("{}/playground", app.url));
    let render = |values: &str| {
        let secrets = sensitive_set("secrets", &format!("password: {SECRET}"));
        let documents = [WEB, &set("prod", values), &secrets, &shop_application()].join("---\n");
        browser.eval(&format!("{TEXT} = {}", json!(documents)));
        browser.click("#playground .primary");
        browser.find("#result[aria-busy=false]");
        assert_sound(&browser, values);
        browser.text("#result")
    };
    let result = render(&format!("version: {}", json!(SCRIPT)));
    assert!(result.contains("password: (secret)") && result.contains("<script>"), "{result}");

    assert!(render("version: 1, pasword: x").contains("unknown-parameter"));
    browser.click(".diagnostic a");
    let selected = "(it => it.value.slice(it.selectionStart, it.selectionEnd))(document.activeElement)";
    assert_eq!(browser.eval(selected), "  values: {version: 1, pasword: x}");
    assert_eq!(browser.text("#gutter mark"), "16");
}

#[test]
fn no_green_result_stands_beside_other_text_even_after_back() {
    let Some(browser) = Browser::start() else { return };
    let app = TestApp::start_open(Backend::Sqlite);
    let is_green = || browser.eval("document.querySelector('#result .good')?.checkVisibility() ?? false") == true;
    browser.open(&format!("{}/playground", app.url));
    assert!(is_green());
    browser.fill("#documents", "oops: [");
    assert!(browser.text(".notice:has(+ #result.stale)").contains("earlier input") && !is_green());

    // The browser either keeps the page as it was, or loads it again and puts the text back. The latter is forced.
    for leave in ["undefined", "addEventListener('unload', () => {})"] {
        browser.eval(leave);
        browser.click("a.brand");
        browser.find(".welcome");
        browser.back();
        browser.find("#result:not(.stale) .diagnostic.bad");
        assert!(browser.eval(TEXT).as_str().unwrap().ends_with("oops: [") && !is_green(), "{leave}");
    }
}

#[test]
fn without_the_script_the_form_works_and_its_result_is_never_green() {
    let Some(browser) = Browser::start() else { return };
    let app = TestApp::start_open(Backend::Sqlite);
    browser.disable_scripts();
    browser.open(&format!("{}/playground", app.url));
    browser.fill("#documents", "oops: [");
    browser.click("#playground .primary");
    browser.find(".diagnostic.bad");
    browser.back();
    let colour = |selector| browser.eval(&format!("getComputedStyle(document.querySelector('{selector}')).color"));
    assert!(browser.text(".playground").contains("the text that the page came with"));
    assert_eq!(colour("#result .good strong"), colour(".heading .quiet"));
}

#[test]
fn a_chosen_chart_is_rendered_at_once_and_again_with_values() {
    let Some(browser) = Browser::start() else { return };
    let app = TestApp::start_open(Backend::Sqlite);
    let archive = app.database.folder.path().join("site.tgz");
    std::fs::write(&archive, Chart::example().archive()).unwrap();
    browser.open(&format!("{}/playground", app.url));
    browser.fill("#chart", archive.to_str().unwrap());
    let result = browser.text("#result[aria-busy=false]:not(.stale)");
    assert!(result.contains("Rendered 2 objects") && result.contains("PASSWORD: (secret)"), "{result}");
    assert_eq!(browser.eval(TEXT), "");
    assert_sound(&browser, "a chart");

    browser.fill("#documents", &application("blog", "componentName: site, values: {replicaCount: 3}"));
    browser.click("#playground .primary");
    assert!(browser.text("#result[aria-busy=false]:not(.stale)").contains("replicas: 3"));

    browser.click("#no-chart");
    browser.find("#result.stale");
    browser.click("#playground .primary");
    assert!(browser.text("#result:not(.stale) .diagnostic.bad").contains("not-found"));
}

#[test]
fn a_pasted_set_that_the_chart_does_not_get_is_no_success() {
    let Some(browser) = Browser::start() else { return };
    let app = TestApp::start_open(Backend::Sqlite);
    let archive = app.database.folder.path().join("site.tgz");
    std::fs::write(&archive, Chart::example().archive()).unwrap();
    browser.open(&format!("{}/playground", app.url));
    browser.eval(&format!("{TEXT} = {}", json!(set("prod", "replicaCount: 3"))));
    browser.fill("#chart", archive.to_str().unwrap());
    assert!(browser.text("#result:not(.stale) > .warn[role=status]").starts_with("Not all of your input was used."));
    assert_eq!(browser.eval("document.querySelector('#result .good')"), json!(null));
    browser.click(".diagnostic a");
    assert_eq!(browser.eval("document.activeElement.id"), "documents");
}

#[test]
fn a_chosen_folder_is_built_and_each_object_of_a_large_result_can_be_opened() {
    let Some(browser) = Browser::start() else { return };
    let app = TestApp::start_open(Backend::Sqlite);
    let folder = app.database.folder.path().join("repo");
    let objects = Vec::from_iter((100..250).map(|number| config_map(&format!("part-{number}"), "a: b\nc: d")));
    for (path, text) in [
        ("base/kustomization.yaml", "resources: [all.yaml]"),
        ("base/all.yaml", &objects.join("---\n")),
        ("overlays/dev/kustomization.yaml", "resources: [../../base]"),
        ("overlays/prod/kustomization.yaml", "resources: [../../base]\nnamespace: live"),
    ] {
        std::fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
        std::fs::write(folder.join(path), text).unwrap();
    }
    browser.open(&format!("{}/playground", app.url));
    browser.fill("#folder", folder.to_str().unwrap());
    assert!(browser.text("#result .diagnostic.bad").ends_with("repo/overlays/dev, repo/overlays/prod"));
    browser.fill("#path", &format!("overlays/prod{ENTER}"));
    assert_eq!(browser.text("#result:not(.stale) .good"), "Rendered 150 objects");
    assert_eq!(browser.eval("document.querySelectorAll('.outline :is(a, button)').length"), 150);

    browser.click(".outline button:last-of-type");
    let last = browser.text(".listing:has(.line:focus)");
    assert!(last.starts_with("ConfigMap part-249") && last.contains("namespace: live"), "{last}");
    browser.emulate(360, 740, "dark");
    assert_sound(&browser, "a kustomization");
    browser.click(".pager button");
    assert!(browser.text(".pager:focus").starts_with("Lines 1–1000"));
}
