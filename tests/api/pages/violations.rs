//! The pages that list what policies find fault with.

use super::{assert_reads, links, page_with, words};
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

on_both_databases!(
    policies_list_their_violations,
    a_violation_leads_to_its_field_and_to_the_line_of_its_value,
    every_violation_is_on_one_page,
    a_policy_without_a_binding_says_that_it_judges_nothing,
);

fn head(kind: &str, name: &str) -> String {
    format!(
        "apiVersion: admissionregistration.k8s.io/v1\nkind: {kind}\n\
         metadata: {{name: {name}, annotations: {{manifestry/policy: 'true'}}}}\n"
    )
}

/// For ConfigMaps and Deployments.
pub fn policy(name: &str, rules: &[(&str, &str)]) -> String {
    let rules = rules.iter().map(|(expression, message)| format!("{{expression: {expression:?}, message: {message}}}"));
    format!(
        "{}spec:\n  matchConstraints:\n    resourceRules:\n      \
         - {{apiGroups: ['', apps], apiVersions: [v1], operations: [CREATE], resources: [configmaps, deployments]}}\n  \
         validations: [{}]\n",
        head("ValidatingAdmissionPolicy", name),
        Vec::from_iter(rules).join(", ")
    )
}

pub fn binding(name: &str, action: &str) -> String {
    let head = head("ValidatingAdmissionPolicyBinding", name);
    format!("{head}spec: {{policyName: {name}, validationActions: [{action}]}}\n")
}

fn forbidding(version: &str, action: &str) -> String {
    let (name, rule) = (format!("no-{version}"), format!("object.data.version != '{version}'"));
    [policy(&name, &[(&rule, &format!("not {version}"))]), binding(&name, action)].join("---\n")
}

fn uses(name: &str) -> String {
    application(name, &format!("componentName: team/web, values: {{version: {name}}}"))
}

fn policies_list_their_violations(backend: Backend) {
    let app = TestApp::start(backend);
    app.apply(&[WEB, &uses("beta"), &in_namespace("other", &uses("latest")), &uses("stable")]);
    app.apply(&[&forbidding("beta", "Warn"), &forbidding("edge", "Deny")]);
    app.try_apply("&force=true", &[&forbidding("latest", "Deny")]).expect(200);
    app.try_apply("&recordFaults=true", &[&uses("edge")]).expect(200);

    assert!(links(&page_with(&app, "/fleet", &[])).contains(&"/policies".into()));
    page_with(&app, "/policies", &["no-beta", "no-latest"]);
    let rows =
        ["other / latest denied, and held", "team / edge denied, so history only", "team / beta warned", "not beta"];
    assert_reads(&page_with(&app, "/violations", &rows), &["3 violations", "not latest", "3 in all"]);
    page_with(&app, "/policies/no-beta", &["1 violation", "team / beta"]);
    page_with(&app, "/violations?namespace=Other", &["1 violation", "other / latest"]);
    page_with(&app, "/violations?namespace=team", &["2 violations"]);
    page_with(&app, "/policies/no-beta?namespace=other", &["No violations", "in the namespace other"]);
    assert_reads(&app.get("/violations?namespace=a_").expect(400).text(), &["Namespace", "is not a valid namespace"]);

    let reader = app.token("reader", "team", "read");
    assert!(!words(&page_with(&reader, "/violations", &["2 violations", "team / beta"])).contains("latest"));
    reader.get("/violations?namespace=other").expect(403);
    reader.get("/applications/other/latest/records/1/field?object=ConfigMap/web").expect(403);
}

fn a_violation_leads_to_its_field_and_to_the_line_of_its_value(backend: Backend) {
    let app = TestApp::start(backend);
    app.apply(&[WEB, &set("prod", "version: beta"), &shop_application(), &forbidding("beta", "Warn")]);
    let all = links(&page_with(&app, "/violations", &["data.version", "prod:5", "values: {version: beta}"]));
    assert!(all.contains(&"/parametersets/team/prod/revisions/1?line=5#L5".into()), "{all:?}");

    let field = all.iter().find(|link| link.contains("/field?")).unwrap();
    let manifests = app.get(&format!("{SHOP}/manifests")).text();
    let line = 1 + manifests.lines().position(|line| line == "  version: beta").unwrap();
    let record = "/applications/team/shop/records/1";
    assert_eq!(app.get(field).expect(303).header("location"), format!("{record}?row={line}#L{line}"));
    assert_eq!(app.get(&format!("{record}/field?object=Absent/x")).expect(303).header("location"), record);
    app.get(&format!("{record}/field?object=ConfigMap/web&path=a%5B")).expect(400);
}

fn every_violation_is_on_one_page(backend: Backend) {
    let app = TestApp::start(backend);
    let messages = Vec::from_iter((0..102).map(|number| format!("rule-{number}-")));
    let rules = Vec::from_iter(messages.iter().map(|message| ("false", message.as_str())));
    let applications = ["a", "b", "c", "d", "e"].map(uses).join("---\n");
    app.apply(&[WEB, &applications, &policy("strict", &rules), &binding("strict", "Warn")]);

    let (mut next, mut rows, mut html) = (Some("/policies/strict?namespace=team".to_owned()), 0, String::new());
    while let Some(path) = next {
        html = page_with(&app, &path, &["510 violations", &format!("{}–", rows + 1)]);
        rows += html.matches("says: rule-").count();
        next = html.split_once(r#"rel="next""#).map(|(_, rest)| links(rest).remove(0));
    }
    assert_eq!(rows, 510);
    assert_reads(&html, &["team / e", "rule-101-", "501–510 of 510"]);
}

fn a_policy_without_a_binding_says_that_it_judges_nothing(backend: Backend) {
    let app = TestApp::start(backend);
    app.apply(&[&policy("lonely", &[("false", "never")]), &binding("stray", "Deny"), &forbidding("beta", "Warn")]);
    let html =
        page_with(&app, "/policies/lonely", &["This judges nothing, since no binding names it", "policyName: lonely"]);
    assert!(!html.contains("No violations"));
    page_with(&app, "/policybindings/stray", &["This judges nothing, since the policy that it names does not exist"]);
    page_with(&app, "/violations", &["The policy lonely judges nothing", "The policy binding stray judges nothing"]);
    assert_eq!(
        page_with(&app, "/policies", &["lonely judges nothing", "no-beta"]).matches("judges nothing").count(),
        1
    );

    app.apply(&[&binding("lonely", "Warn")]);
    for path in ["/policies/lonely", "/policies/no-beta", "/policybindings/lonely", "/policies"] {
        assert!(!page_with(&app, path, &[]).contains("judges nothing"), "{path}");
    }
}
