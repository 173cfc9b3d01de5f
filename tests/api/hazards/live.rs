//! A takeover, whose record before is a live release.

use tempfile::NamedTempFile;

use super::*;
use crate::fleet::commands::run_with;
use crate::support::Backend;

fn file(text: &str) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    file
}

#[test]
fn live_objects_are_the_record_before() {
    let app = TestApp::start(Backend::Sqlite);
    let (pods, claim) =
        (object("apps/v1", "Deployment", &format!("spec: {{{PODS}}}")), object("v1", "PersistentVolumeClaim", CLAIM));
    let shop = application("shop", "componentName: a") + "  targetNamespace: prod\n";
    let other =
        [component("b", &[&object("v1", "ConfigMap", "")]), application("other", "componentName: b")].join("---\n");
    let input = |objects: &[&str]| [component("a", objects), shop.clone(), other.clone()].join("---\n");
    // As Helm prints them: with no namespace, and a key twice.
    let live = file(&format!("---\n# Source: a.yaml\n{pods}\n---\n{}\n", claim.replace("kind:", "kind: A, kind:")));
    let with_live = |command: &str, objects: &[&str], code| {
        run_with(&app, &format!("{command} -n team --live {} -", live.path().display()), &input(objects), code)
    };

    assert!(with_live("apply", &[&pods.replace("one", "two"), &claim], 1).1.contains("immutable-field:team/shop"));
    assert!(with_live("apply", &[&pods], 1).1.contains("data-loss:team/shop"));
    let diff = with_live("diff", &[&pods.replace("web:1", "web:2"), &claim], 1).0;
    assert!(diff.contains("image: web:1") && !diff.contains("PersistentVolumeClaim"), "{diff}");
    assert!(with_live("diff", &[&pods, &claim], 1).0.contains("=== team/shop (record 1)\nno object differs\n"));
    with_live("apply", &[&pods, &claim], 0);

    // Also where there is a record.
    app.try_apply("&accept=data-loss", &[&input(&[&pods])]).expect(200);
    assert!(with_live("diff", &[&pods], 2).1.contains("data-loss:team/shop"));
}

#[test]
fn live_objects_go_to_one_application_or_are_refused() {
    let app = TestApp::start(Backend::Sqlite);
    let (settings, uses) = (object("v1", "ConfigMap", ""), |name| application(name, "componentName: a"));
    let input = [component("a", &[&settings]), uses("test"), uses("prod")].join("---\n");
    let cases = [
        (&settings[..], "team/test as well as team/prod"),
        ("{apiVersion: v1, kind: Secret, metadata: {name: b}}", "no application in this request"),
        ("# nothing\n", "holds no live objects"),
        ("password: hunter2", "no Kubernetes object"),
        ("kind: Secret\ndata: {password: hunter2", "cannot be read as YAML"),
    ];
    for (text, expected) in cases {
        let live = file(text);
        let said = run_with(&app, &format!("apply -n team --live {} -", live.path().display()), &input, 1).1;
        assert!(said.contains(expected) && !said.contains("hunter2"), "{said}");
    }
}

#[test]
fn over_http_they_are_the_form_part_live() {
    let app = TestApp::start(Backend::Sqlite);
    let claim = object("v1", "PersistentVolumeClaim", CLAIM);
    let documents = [component("a", &[&claim.replace("fast", "slow")]), application("shop", "componentName: a")];
    let part = |name, text: &str| {
        format!("--cut\r\nContent-Disposition: form-data; name=\"{name}\"; filename=\"a.yaml\"\r\n\r\n{text}\r\n")
    };
    let form = part("f", &documents.join("---\n")) + &part("live", &claim) + "--cut--\r\n";
    app.with_header("Content-Type", "multipart/form-data; boundary=cut")
        .post("/v1/apply", form)
        .hazard("immutable-field");
}
