//! No page passes off what is old, gone or held as current, and a diff gives each author their due.

use super::scenes::{self, CHECKOUT, encoded};
use super::{assert_reads, links, page_with, words};
use crate::support::charts::{Chart, secret};
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

on_both_databases!(
    a_deleted_document_looks_deleted_on_every_tab,
    what_is_superseded_or_erased_says_so_and_links_to_the_current,
    a_hold_shows_what_waits_on_every_tab,
    an_application_shows_its_owner_warnings_and_generated_values,
    a_diff_credits_every_author,
    a_diff_says_what_it_cannot_show,
    claims_stay_in_the_namespace_that_they_were_made_in,
);

const PAGE: &str = "/applications/team/shop";
const TABS: [&str; 5] = ["", "/records/latest", "/diff", "/source", "/revisions"];

fn a_deleted_document_looks_deleted_on_every_tab(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    for path in [SHOP, "/v1/namespaces/team/components/web", "/v1/namespaces/team/parametersets/prod"] {
        app.delete(path).expect(204);
    }
    let of_component =
        ["", "/source", "/revisions", "/dependents", "/timeline"].map(|tab| format!("/components/team/web{tab}"));
    let of_set = ["", "/revisions/1", "/dependents"].map(|tab| format!("/parametersets/team/prod{tab}"));
    for path in TABS.map(|tab| format!("{PAGE}{tab}")).iter().chain(&of_component).chain(&of_set) {
        assert!(!words(&page_with(&app, path, &["deleted", "Deleted."])).contains("current"), "{path}");
    }
}

fn what_is_superseded_or_erased_says_so_and_links_to_the_current(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    app.apply(&[&set("prod", "version: 2")]);
    for (old, current) in [
        (format!("{PAGE}/records/1"), format!("{PAGE}/records/2")),
        (format!("{PAGE}/diff?to=1"), format!("{PAGE}/diff?to=2")),
        ("/parametersets/team/prod/revisions/1".into(), "/parametersets/team/prod/revisions/2".into()),
    ] {
        assert!(links(&page_with(&app, &old, &["Superseded.", "The current one is"])).contains(&current), "{old}");
        assert!(!app.get(&current).expect(200).text().contains("Superseded"), "{current}");
    }
    app.delete("/v1/namespaces/team/parametersets/prod/revisions/1");
    page_with(&app, "/parametersets/team/prod/revisions", &["r2 No message current", "r1 No message erased"]);
    assert_reads(&app.get("/parametersets/team/prod/revisions/1").expect(410).text(), &["Erased.", "is revision 2"]);
    page_with(&app, &format!("{PAGE}/records/1"), &["Erased.", "The current one is record 2"]);
}

fn a_hold_shows_what_waits_on_every_tab(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    app.try_apply("&message=Raise+it", &[&set("prod", "version: 2")]).expect(200);
    app.post(&format!("{SHOP}/rollback"), "to: 1").expect(200);
    for tab in TABS {
        page_with(
            &app,
            &format!("{PAGE}{tab}"),
            &["shopheld", "by a rollback", "waiting:", "prod r1 → r2", "Raise it"],
        );
    }
    app.apply(&[&shop_application().replace("optional: true", "optional:  true")]);
    page_with(&app, &format!("{PAGE}/revisions"), &["r2 No message waiting", "r1 No message held on this"]);
}

fn an_application_shows_its_owner_warnings_and_generated_values(backend: Backend) {
    let app = TestApp::start(backend);
    let tls =
        Chart::new("tls", "1.0.0").with("templates/a.yaml", &secret("ca", "crt: {{ (genCA \"ca\" 30).Cert | quote }}"));
    let shop = application("shop", "componentName: tls, values: {unknown: 1}");
    app.post_form("/v1/apply?namespace=team&owner=deploy-repo", &[&tls], &[&shop]).expect(200);
    let html = page_with(
        &app,
        PAGE,
        &["owned by deploy-repo", "3 warnings", "unused-value", "Expires", "stringData.crt genCA"],
    );
    let expiry = app.json(&format!("{SHOP}/renders/1"))["generated"][0]["expiresAt"].as_str().unwrap().to_owned();
    assert!(html.contains(&expiry));
    page_with(&app, "/", &["team / shop owned by deploy-repo"]);
}

fn a_diff_credits_every_author(backend: Backend) {
    let app = TestApp::start(backend);
    scenes::believable(&app);
    let steps =
        ["Over 3 records", "#4 Log only warnings", "ci", "#3 Rotate", "#2 Release checkout", "release-pipeline"];
    let html = page_with(&app, &format!("{CHECKOUT}/diff?from=1&to=4"), &steps);
    assert_reads(&html, &["component platform/web r1 → r2"]);
    assert_reads(&html, &["parameter set production r1 → r2"]);
    page_with(&app, &format!("{CHECKOUT}/diff?from=4&to=3"), &["Backwards, over 1 record", "#4 Log only warnings"]);

    shop(&app);
    for round in 2..25 {
        let message = encoded(&format!("Round {round}\r\n\r\nIt has a reason."));
        app.try_apply(
            &format!("&author=team-{round}&message={message}"),
            &[&set("prod", &format!("version: {round}"))],
        )
        .expect(200);
    }
    page_with(&app, &format!("{PAGE}/diff?from=1"), &["team-24", "team-5", "and 3 more, by", "team-4", "team-2"]);
    for tab in ["", "/diff", "/records/latest"] {
        let html = page_with(&app, &format!("{PAGE}{tab}"), &["Round 24", "It has a reason."]);
        assert!(html.split("<h2").skip(1).all(|it| !it.split_once("</h2>").unwrap().0.contains("reason")), "{tab}");
    }
}

fn a_diff_says_what_it_cannot_show(backend: Backend) {
    let app = TestApp::start(backend);
    let pair = |order: [&str; 2]| {
        let objects =
            order.map(|name| format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}}}}}")).join(", ");
        format!(
            "apiVersion: manifestry/v1\nkind: Component\nmetadata: {{name: pair}}\nspec:\n  resources: [{objects}]\n"
        )
    };
    app.apply(&[&pair(["a", "b"]), &application("two", "componentName: pair")]);
    app.apply(&[&pair(["b", "a"])]);
    page_with(&app, "/applications/team/two/diff", &["Only the order differs"]);

    shop(&app);
    for version in ["leaked", "third"] {
        app.try_apply(&format!("&message=To+{}", &version[..1]), &[&set("prod", &format!("version: {version}"))])
            .expect(200);
    }
    app.delete("/v1/namespaces/team/parametersets/prod/revisions/2");
    let beside = [
        "#1 → #3 Over 2 records",
        "To t",
        "To l",
        "prod r1 → r3",
        "Record 2 has been erased, so the lines are compared with record 1",
        "+ version: third",
    ];
    assert!(!page_with(&app, &format!("{PAGE}/diff?to=3"), &beside).contains("leaked"));
    assert!(!page_with(&app, &format!("{PAGE}/diff?to=2"), &["Erased.", "To l", "prod r1 → r2"]).contains("leaked"));

    assert!(
        !page_with(&app, &format!("{PAGE}/diff?from=2&to=1"), &["Record 2 has been erased."])
            .contains("No differences")
    );

    for (query, status, message) in [
        ("from=x", 400, "\"x\" is not a record's number"),
        ("to=9", 404, "has no record 9"),
        ("to=0", 404, "has no record 0"),
    ] {
        assert_reads(
            &app.get(&format!("{PAGE}/diff?{query}")).expect(status).text(),
            &["Timeline", "From record", message],
        );
    }
}

fn claims_stay_in_the_namespace_that_they_were_made_in(backend: Backend) {
    let app = TestApp::start(backend);
    let shop = application("shop", "componentName: platform/web, values: {version: 1}");
    app.try_apply("&message=For+both", &[&in_namespace("platform", WEB), &shop]).expect(200);
    let claims = "&message=Private&author=Private&source=https://example.com/Private";
    let changed = in_namespace("platform", WEB) + "    immutable: false\n";
    app.try_apply(claims, &[&changed]).expect(200);
    app.try_apply(&format!("{claims}&force=true"), &[&changed.replace("name: version", "name: other")]).expect(200);

    let reader = app.token("reader", "team", "read");
    let pages = super::crawl(&reader);
    assert!(pages.contains_key(&format!("{PAGE}/diff?to=2")) && pages.contains_key("/audit"));
    pages.iter().for_each(|(path, page)| assert!(!page.text().contains("Private"), "{path}"));
    page_with(&reader, PAGE, &["#2 (a change in a namespace that you cannot read)", "#1 For both"]);
    page_with(&app, PAGE, &["#2 Private"]);
}
