use super::driver::{Browser, ENTER};
use super::{assert_sound, sign_in};
use crate::pages::scenes;
use crate::pages::violations::{binding, policy};
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

#[test]
fn what_one_page_prints_is_pasted_into_the_searches_of_the_others() {
    let Some(browser) = Browser::start() else { return };
    let app = TestApp::start(Backend::Sqlite);
    scenes::believable(&app);
    sign_in(&browser, &app, "/fleet");
    browser.fill("[name=image]", &format!("Checkout{ENTER}"));
    let (record, time) = (browser.text("tbody td"), browser.text("tbody time"));
    assert_eq!(record, "shop / checkout #4");

    browser.open(&format!("{}/audit", app.url));
    browser.fill("[name=since]", &time);
    browser.fill("[name=subject]", &format!("{record}{ENTER}"));
    browser.find("[name=subject][value*=checkout]");
    assert_eq!(browser.eval("document.querySelectorAll('tbody tr').length"), 1);

    app.delete("/v1/namespaces/shop/applications/checkout").expect(204);
    browser.open(&app.url);
    browser.fill("#search", &format!("{record}{ENTER}"));
    browser.click("a.deleted ~ a[href$='/records/4']");
    browser.find("h1.deleted");
}

#[test]
fn a_comparison_opens_what_it_has_folded() {
    let Some(browser) = Browser::start() else { return };
    let app = TestApp::start_open(Backend::Sqlite);
    let own = |namespace: &str| {
        let instance = format!("componentName: team/web, values: {{version: db.{namespace}.svc}}");
        in_namespace(namespace, &application("shop", &instance))
    };
    app.apply(&[WEB, &own("staging"), &own("prod")]);
    browser.emulate(360, 740, "light");
    browser.open(&format!("{}/compare?to=prod/shop", app.url));
    browser.fill("[name=from]", &format!("Staging / shop{ENTER}"));
    browser.find("details");
    assert_eq!(browser.text(".empty h2"), "Only the namespace differs");
    assert!(!browser.text("main").contains("db.prod.svc"));
    browser.click("summary");
    assert!(browser.text("main").contains("db.prod.svc"));
    assert_sound(&browser, "a comparison");
}

#[test]
fn a_violation_leads_to_its_field_and_to_its_value() {
    let Some(browser) = Browser::start() else { return };
    let app = TestApp::start_open(Backend::Sqlite);
    // The field is far down, in the second part of the manifests.
    let filler = String::from_iter((0..1100).map(|number| format!("        key-{number}: a\n")));
    let component = format!(
        "apiVersion: manifestry/v1\nkind: Component\nmetadata: {{name: web}}\nspec:\n  values: {{version: a}}\n  resources:\n    - apiVersion: v1\n      \
         kind: ConfigMap\n      metadata: {{name: web}}\n      data:\n{filler}        version: ${{{{ values.version }}}}\n"
    );
    let rule = policy("stable", &[("object.data.version != 'beta'", "no betas")]);
    app.apply(&[&component, &set("prod", "version: beta"), &shop_application(), &rule, &binding("stable", "Warn")]);
    browser.emulate(360, 740, "dark");
    browser.open(&format!("{}/violations", app.url));
    assert_sound(&browser, "the violations");
    browser.click("a.field");
    assert_eq!(browser.text(".line:target .text").trim(), "version: beta");
    browser.back();
    browser.click(".cause a.origin");
    assert_eq!(browser.text(".marked:target .text").trim(), "values: {version: beta}");
}
