//! `diff --base` of our own documents, with their charts and kustomizations.

use super::*;

const FLAGS: &str = "--base HEAD fleet secrets/example.yaml";

#[test]
fn a_change_reaches_the_applications_that_use_it() {
    let checkout = Checkout::of("fleet");
    checkout.review_with(FLAGS, 0);
    checkout.replace("fleet/prod/shop.yaml", "version: 1.0.0", "version: 1.1.0");
    assert_eq!(rows(&checkout.review_with(FLAGS, 1)["applications"], &["application"]), ["prod/shop"]);
    checkout.commit();
    checkout.write(
        "fleet/platform/storefront/templates/more.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: more}}",
    );
    let review = checkout.review_with(&format!("{FLAGS} --accept republished"), 1);
    assert_eq!(rows(&review["changes"], &["applications"]), [r#"["dev/shop","prod/shop","staging/shop"]"#]);
    checkout.sh("git clean -qf; echo '[' >> fleet/dev/shop.yaml");
    let review = checkout.review_with(FLAGS, 2);
    assert_eq!(rows(&review["errors"], &["source/file"]), ["fleet/dev/shop.yaml"]);
    assert_eq!(rows(&review["applications"], &["application"]), NONE);
    checkout.sh("git checkout -q .; mv fleet/dev/shop.yaml ..; ln -s ../../../shop.yaml fleet/dev/shop.yaml");
    assert!(checkout.expect(&format!("diff {FLAGS}"), 2).contains("leads out of"));
}

#[test]
fn a_pinned_version_that_gets_other_content_is_a_hazard() {
    let checkout = Checkout::of("fleet");
    checkout.replace("fleet/platform/worker.yaml", "image: ", "image: mirror.");
    assert!(
        rows(&checkout.review_with(FLAGS, 2)["hazards"], &["code", "application"])
            .contains(&"republished prod/shop".into())
    );
}

#[test]
fn a_charts_password_stays_on_both_sides_unless_the_change_would_replace_it() {
    let checkout = Checkout::of("chart");
    checkout.replace("values.yaml", "replicaCount: 1", "replicaCount: 2");
    assert_eq!(
        rows(&checkout.review_with("--base HEAD .", 1)["applications"][0]["objects"], &["kind"]),
        ["Deployment"]
    );
    checkout.replace("templates/secret.yaml", "randAlphaNum", "randNumeric");
    assert_eq!(rows(&checkout.review_with("--base HEAD .", 2)["hazards"], &["code"]), ["secret-changed"]);
}

#[test]
fn a_kustomization_is_compared_with_its_bases() {
    let checkout = Checkout::of(ARGO);
    checkout.replace("reports/base/job.yaml", "2.0.0", "2.1.0");
    let images = &checkout.review_with("--base HEAD reports/prod", 1)["images"];
    assert_eq!(rows(images, &["to", "applications/0"]), ["registry.example.com/reports:2.1.0 default/prod"]);
    checkout.sh("cp -R reports/prod reports/new");
    assert_eq!(rows(&checkout.review_with("--base HEAD reports/new", 1)["applications"], &["change"]), ["added"]);
}
