use serde_json::json;

use super::scenes::{self, encoded};
use super::{assert_reads, links, page_with, words};
use crate::support::documents::*;
use crate::support::{Backend, Client, TestApp};

on_both_databases!(
    actions_are_said_in_words,
    a_subject_is_found_by_part_of_its_name,
    until_includes_the_minute_or_second_that_it_names,
    newer_and_older_keep_the_filters_and_leave_nothing_out,
);

/// The numbers of the events on a page.
pub(super) fn listed(client: &Client, path: &str) -> Vec<u64> {
    let html = client.get(path).expect(200).text();
    let number = |rest: &str| rest.split(['>', '<']).nth(1).unwrap().parse().unwrap();
    html.split(r#"<span class="seq""#).skip(1).map(number).collect()
}

fn actions_are_said_in_words(backend: Backend) {
    let app = TestApp::start(backend);
    let web = |version| WEB.replace("spec:\n", &format!("spec:\n  version: {version}\n"));
    app.apply(&[&web("2.0.0"), &set("prod", "version: 1"), &shop_application()]);
    app.try_apply("&owner=deploy-repo", &[&set("prod", "version: 2")]).expect(200);
    app.post(&format!("{SHOP}/rollback"), "to: 1").expect(200);
    app.delete(&format!("{SHOP}/rollback")).expect(200);
    app.apply(&[&web("1.0.0")]);
    app.apply(&[&web("2.0.0")]);
    app.apply(&[include_str!("../../../examples/policies/required-limits.yaml")]);
    app.apply(&[&set("spare", "a: 1")]);
    app.delete("/v1/namespaces/team/parametersets/spare").expect(204);
    assert!(app.delete("/v1/namespaces/team/parametersets/prod/revisions/1").status < 300);
    app.token("ci", "*", "write");
    app.delete("/v1/tokens/ci").expect(204);

    let html = page_with(&app, "/audit", &[]);
    for row in [
        "Revoked token ci",
        "Created token ci",
        "Manifests erased application team / shop #1",
        "Text erased parameter set team / prod r1",
        "Deleted parameter set team / spare r1",
        "Created policy required-limits r1",
        "Created policy binding required-limits r1",
        "Version made current component team / web r1",
        "Hold released application team / shop #",
        "Rolled back application team / shop #",
        "Owner set parameter set team / prod r2 now belongs to deploy-repo",
        "Changed parameter set team / prod r2",
        "Rendered application team / shop #1",
    ] {
        assert_reads(&html, &[row]);
    }
    for action in column(&app.json("/v1/events"), "action").as_array().unwrap() {
        assert!(!words(&html).contains(action.as_str().unwrap()), "{action}");
    }
    for link in links(&html).iter().filter(|link| link.starts_with('/')) {
        assert!(matches!(app.get(link).status, 200 | 410), "{link}");
    }
}

fn a_subject_is_found_by_part_of_its_name(backend: Backend) {
    let app = TestApp::start(backend);
    let sets = ["prod", "preprod", "prod-eu", "staging"].map(|name| set(name, "a: 1"));
    sets.iter().for_each(|set| drop(app.apply(&[set])));
    app.apply(&[&in_namespace("other", &sets[0])]);
    let reader = app.token("prod-reader", "team", "read");
    for (subject, for_admin, for_reader) in [
        ("prod", &[6, 5, 3, 2, 1][..], &[3, 2, 1][..]),
        (" AGI ", &[4], &[4]),
        ("team / prod", &[3, 1], &[3, 1]),
        ("ParameterSet/team/prod", &[1], &[1]),
        ("ParameterSet/team/pr", &[3, 2, 1], &[3, 2, 1]),
        ("ParameterSet/other/prod", &[5], &[]),
        ("token/", &[6], &[]),
        ("parameter", &[], &[]),
        ("pr_d", &[], &[]),
        ("%", &[], &[]),
        ("é'", &[], &[]),
    ] {
        let path = format!("/audit?subject={}", encoded(subject));
        assert_eq!([listed(&app, &path), listed(&reader, &path)], [for_admin, for_reader], "{subject}");
    }
    assert_eq!(listed(&app, "/audit?subject=prod&namespace=other&actor=admin"), [5]);
    assert_eq!(app.json("/v1/events?subject=prod")["items"], json!([]));
}

fn until_includes_the_minute_or_second_that_it_names(backend: Backend) {
    let app = TestApp::start(backend);
    app.apply(&[WEB]);
    let at: jiff::Timestamp = app.json("/v1/events")["items"][0]["at"].as_str().unwrap().parse().unwrap();
    for (format, seconds) in [
        ("%F", 86_400),
        ("%d+%b+%Y", 86_400),
        ("%d+%b+%Y,+%T+UTC", 1),
        ("%FT%H:%M", 60),
        ("%FT%H:%MZ", 60),
        ("%FT%T", 1),
        ("%FT%TZ", 1),
    ] {
        let time = |steps: i64| (at + jiff::SignedDuration::from_secs(steps * seconds)).strftime(format).to_string();
        assert_eq!(listed(&app, &format!("/audit?since={0}&until={0}", time(0))), [1], "{format}");
        assert!(listed(&app, &format!("/audit?until={}", time(-1))).is_empty(), "{format}");
        assert!(listed(&app, &format!("/audit?since={}", time(1))).is_empty(), "{format}");
    }
    assert_eq!(listed(&app, "/audit?since=0000-01-01T00:00&until=9999-12-31T23:59"), [1]);
    let refused = app.get("/audit?actor=admin&until=soon").expect(400).text();
    assert!(refused.contains(r#"value="admin""#) && words(&refused).contains("is not a day or a time"));
}

fn newer_and_older_keep_the_filters_and_leave_nothing_out(backend: Backend) {
    let app = TestApp::start(backend);
    let sets = Vec::from_iter((0..120).map(|number| set(&format!("many-{number}"), "a: 1")));
    app.apply(&[&sets.join("---\n")]);
    scenes::believable(&app);
    let walk = |first: &str, relation: &str| {
        let follow = |path: &String| {
            let html = app.get(path).expect(200).text();
            links(html.split_once(&format!(r#"rel="{relation}""#))?.1).into_iter().next()
        };
        Vec::from_iter(std::iter::successors(Some(first.to_owned()), follow))
    };
    let events = |paths: &[String]| Vec::from_iter(paths.iter().map(|path| listed(&app, path)));
    let down = walk("/audit?subject=many&actor=admin", "next");
    assert_eq!(events(&down).concat(), Vec::from_iter((1..=120).rev()));
    let mut up = walk(&down[2], "prev");
    up.reverse();
    assert_eq!(events(&up), events(&down));
    assert!(listed(&app, "/audit?after=18446744073709551615").is_empty());
    app.get("/audit?after=x").expect(400);
}
