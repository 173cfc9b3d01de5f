use super::scenes::{SECRET, encoded};
use super::{assert_reads, words};
use crate::support::charts::Chart;
use crate::support::documents::*;
use crate::support::{Answer, Backend, Client, TestApp};

on_both_databases!(it_renders_a_chart_alone_or_for_an_application, it_shows_what_a_pasted_policy_refuses);

const LIMITS: &str = include_str!("../../../examples/policies/required-limits.yaml");

/// As a browser sends the form: with two bytes for a line end, and with a file even if none was chosen.
fn submit(client: &Client, text: &str, chart: &[u8]) -> Answer {
    send(client, text, &[("chart", if chart.is_empty() { "" } else { "site.tgz" }, chart)])
}

/// Each of `fields` is a name, the name of its file, and its bytes.
fn send(client: &Client, text: &str, fields: &[(&str, &str, &[u8])]) -> Answer {
    let part = |names: &str| format!("--cut\r\nContent-Disposition: form-data; {names}\r\n\r\n");
    let mut body = Vec::new();
    for (name, file, bytes) in fields {
        body.extend([part(&format!(r#"name="{name}"; filename="{file}""#)).as_bytes(), bytes, b"\r\n"].concat());
    }
    body.extend(format!("{}{}\r\n--cut--\r\n", part(r#"name="documents""#), text.replace('\n', "\r\n")).bytes());
    client.with_header("Content-Type", "multipart/form-data; boundary=cut").post("/playground", body)
}

#[test]
fn only_a_render_that_used_all_of_its_input_is_a_success() {
    let app = TestApp::start(Backend::Sqlite);
    let (chart, prod) = (Chart::example().archive(), set("prod", "replicaCount: 3"));
    let blog = |more: &str| application("blog", &format!("componentName: site{more}"));
    let shop = application("shop", "componentName: web, values: {version: 1}");
    let facts = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: facts}\n";
    for (documents, unused) in [
        (vec![&prod[..]], "ParameterSet/default/prod is not used"),
        (
            vec![&prod, &blog(", valuesFrom: [{parameterSet: prd, optional: true}]")],
            "valuesFrom: [{parameterSet: prod}]",
        ),
        (vec![&sensitive_set("keys", &format!("password: {SECRET}"))], "ParameterSet/default/keys is not used"),
        (vec![WEB, &shop], "componentName: site"),
        (vec![WEB, &blog("")], "Component/default/web is not used"),
        (vec![facts], "ConfigMap/default/facts is not used"),
        (vec!["replicaCount: 3\n"], "is skipped"),
    ] {
        let html = submit(&app, &documents.join("---\n"), &chart).expect(200).text();
        assert_reads(&html, &["Not all of your input was used.", "skipped-document", unused]);
        assert!(!html.contains("Rendered") && !html.contains(SECRET), "{unused}");
    }
    let all = [prod, blog(", valuesFrom: [{parameterSet: prod}]")].join("---\n");
    assert_reads(&submit(&app, &all, &chart).expect(200).text(), &["Rendered 2 objects", "replicas: 3"]);

    let versions = ["1.0.0", "2.0.0"].map(|version| Chart::new("site", version).archive());
    let both = send(&app, "", &[("chart", "a.tgz", &versions[0]), ("chart", "b.tgz", &versions[1])]);
    assert_reads(&both.expect(200).text(), &["Component/default/site 1.0.0 is not used"]);
    let empty = send(&app, &[WEB, &shop].join("---\n"), &[("chart", "empty.tgz", b"")]);
    assert_reads(&empty.expect(400).text(), &["empty.tgz is no .tgz archive"]);
}

#[test]
fn a_kustomization_comes_as_an_archive_or_a_folder() {
    let app = TestApp::start(Backend::Sqlite);
    let own = format!("secretGenerator: [{{name: key, literals: [a={SECRET}]}}]\n");
    let archive = Chart(Default::default()).with("kustomization.yaml", &own).archive();
    let folder = |name| send(&app, "", &[("folder", name, own.as_bytes())]);
    for answer in [submit(&app, "", &archive), folder("web/kustomization.yaml")] {
        let html = answer.expect(200).text();
        assert_reads(&html, &["Rendered 1 object", "a: (secret)"]);
        assert!(!html.contains(SECRET));
    }
    assert_reads(&folder("web/values.yaml").expect(400).text(), &["the folder has no kustomization.yaml"]);
    assert_reads(&folder("../kustomization.yaml").expect(400).text(), &["the folder cannot be read"]);
}

fn it_renders_a_chart_alone_or_for_an_application(backend: Backend) {
    let app = TestApp::start(backend);
    let chart = Chart::example().archive();
    for text in ["", include_str!("../../../examples/quickstart/shop.yaml")] {
        let html = submit(&app, text, &chart).expect(200).text();
        assert_reads(&html, &["Choose it again", "Rendered 2 objects", "PASSWORD: (secret)", "replicas: 1"]);
        assert!(!html.contains("is not sent back"));
    }
    let blog = |values: &str| application("blog", &format!("componentName: site, values: {{{values}}}"));
    let html = submit(&app, &blog("replicaCount: 3"), &chart).expect(200).text();
    assert_reads(&html, &["componentName: site", "Deployment blog", "replicas: 3"]);
    let html = submit(&app, &blog(&format!("password: {SECRET}")), &chart).expect(200).text();
    assert!(!html.contains(SECRET) && words(&html).contains("PASSWORD: (secret)"), "{html}");

    assert_reads(&submit(&app, "", &chart[..chart.len() / 2]).expect(200).text(), &["1 error", "site.tgz"]);
    assert_eq!(app.json("/v1/events/checkpoint")["seq"], 0);
}

#[test]
fn only_a_line_of_the_text_is_a_link_into_the_editor() {
    let app = TestApp::start(Backend::Sqlite);
    let blog = application("blog", "componentName: site, values: {replicaCount: 3}");
    let html = submit(&app, &blog, &Chart::example().archive()).expect(200).text();
    let (links, others): (Vec<_>, Vec<_>) = html.split('<').partition(|tag| tag.contains("data-line="));
    assert!(others.iter().any(|tag| tag.contains("templates/deployment.yaml")), "{links:?}");
    assert!(!links.is_empty() && links.iter().all(|link| link.contains("/blog")), "{links:?}");
}

fn it_shows_what_a_pasted_policy_refuses(backend: Backend) {
    let app = TestApp::start(backend);
    let chart = Chart::example().archive();
    let violation = ["policy-violation", "Deployment/site", "the policy required-limits says: each container needs"];
    let denied = submit(&app, LIMITS, &chart).expect(200).text();
    assert_reads(&denied, &[&["kind: ValidatingAdmissionPolicy", "1 error"], &violation[..]].concat());
    let warned = submit(&app, &LIMITS.replace("[Deny]", "[Warn]"), &chart).expect(200).text();
    assert_reads(&warned, &[&["Rendered 2 objects", "warnings"], &violation[..]].concat());

    // A stored policy has no say here.
    app.apply(&[LIMITS]);
    assert!(!submit(&app, "", &chart).expect(200).text().contains("policy-violation"));
}

#[test]
fn the_limit_counts_the_text_however_the_form_is_encoded() {
    let app = TestApp::start(Backend::Sqlite);
    let documents = [WEB, &application("shop", "componentName: web, values: {version: 1}")].join("---\n");
    let mut text = documents + &format!("# {}\n", "{é}".repeat(200)).repeat(5000);
    text += &"#".repeat((4 << 20) - text.len());
    let both = |text: &str| {
        let form = format!("documents={}", encoded(&text.replace('\n', "\r\n")));
        [app.post("/playground", form), submit(&app, text, b"")]
    };
    for answer in both(&text) {
        assert!(answer.expect(200).text().contains("Rendered 1 object"));
    }
    for answer in both(&(text + "#")) {
        assert_reads(&answer.expect(413).text(), &["the text is larger than the playground's limit of 4 MiB"]);
    }
    app.post("/playground", format!("documents={}", "&a".repeat(1000))).expect(413);
    app.with_header("Content-Type", "multipart/form-data; boundary=cut").post("/playground", "--cut\r\n").expect(400);
}
