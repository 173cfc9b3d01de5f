//! The four parts of a review.

use super::*;

#[test]
fn only_the_errors_that_a_change_brings_fail_it() {
    let checkout = Checkout::of(ARGO);
    assert_eq!(checkout.expect("diff --base HEAD", 0), "nothing would change\n");
    checkout.append(PROD_VALUES, "port: 99999\n");
    let errors = &checkout.review(2)["errors"];
    assert_eq!(rows(errors, &["application", "source/file", "source/line"]), [format!("prod/shop {PROD_VALUES} 3")]);

    checkout.commit();
    checkout.replace(PROD_VALUES, "tag: 1.4.0", "# A line that moves the others.\ntag: 1.5.0");
    let review = checkout.review(1);
    assert_eq!((rows(&review["errors"], &[]).len(), rows(&review["knownErrors"], &[]).len()), (0, 1));
    assert_eq!(rows(&review["images"], &["to", "applications/0"]), ["registry.example.com/shop:1.5.0 prod/shop"]);
}

#[test]
fn what_a_failed_or_skipped_parent_defines_is_not_taken_to_go() {
    let checkout = Checkout::of(ARGO);
    checkout.append(PROD, "[");
    let review = checkout.review(2);
    assert_eq!([rows(&review["hazards"], &["code"]), rows(&review["applications"], &["application"])], [NONE, NONE]);
    assert_eq!(rows(&review["notCompared"], &["reason"]), ["fails-now"; 3]);

    checkout.sh("git checkout -q .");
    checkout.append("manifestry.yaml", "  skip: [prod/reports]\n");
    assert!(checkout.expect("diff --base HEAD", 1).contains("prod/reports: skipped from now on"));
}

#[test]
fn a_hazard_fails_until_a_flag_or_a_trailer_accepts_it() {
    let checkout = Checkout::of(ARGO);
    checkout.replace("reports/base/kustomization.yaml", "  - volume.yaml\n", "");
    checkout.replace(TEMPLATE, "{app: ", "{name: ");
    let hazards = rows(&checkout.review(2)["hazards"], &["code", "application"]);
    let expected = [
        "immutable-field prod/shop",
        "immutable-field staging/shop",
        "data-loss prod/reports",
        "data-loss staging/reports",
    ];
    assert_eq!(hazards, expected);

    checkout.sh("git commit -qam Tidy -m 'Accept: data-loss:prod/reports\nAccept: nonsense'");
    let review = checkout.review_with("--base HEAD~ --accept immutable-field", 2);
    assert_eq!(rows(&review["hazards"], &["code", "application"]), ["data-loss staging/reports"]);
    checkout.review_with("--base HEAD~ --accept immutable-field --accept data-loss", 1);
}

#[test]
fn an_object_may_pass_to_another_application_but_not_belong_to_two() {
    let checkout = Checkout::of(ARGO);
    checkout.replace(PROD, "  name: reports", "  name: weekly");
    let review = checkout.review(1);
    assert_eq!(
        rows(&review["applications"], &["application", "change"]),
        ["prod/reports removed", "prod/root changed", "prod/weekly added"]
    );

    checkout.commit();
    checkout.append(PROD, &application("copy", "reports", "path: reports/base"));
    assert_eq!(rows(&checkout.review(1)["claims"], &["application", "object"]).len(), 2);
    checkout.commit();
    checkout.replace("reports/base/job.yaml", "2.0.0", "2.0.1");
    assert_eq!(rows(&checkout.review(1)["claims"], &["object"]), NONE);
    checkout.sh("git reset -q --hard HEAD~; git revert --no-edit HEAD");
    checkout.write(PROD, "");
    assert_eq!(rows(&checkout.review(2)["hazards"], &["code"]), ["data-loss", "mass-delete"]);
}

#[test]
fn each_tool_has_its_own_way_to_keep_an_object() {
    let claim = "metadata:\n  name: {{ .Release.Name }}\nspec:\n  accessModes";
    for (file, old, new, hazards) in [
        ("apps/base/wiki.yaml", "host:", "other:", 4),
        (
            "charts/wiki/templates/wiki.yaml",
            claim,
            &claim.replace("spec:", "  annotations: {helm.sh/resource-policy: keep}\nspec:"),
            2,
        ),
        (
            "apps/base/wiki.yaml",
            "{name: wiki}",
            "{name: wiki, labels: {kustomize.toolkit.fluxcd.io/prune: disabled}}",
            2,
        ),
    ] {
        let checkout = Checkout::of(FLUX);
        checkout.replace(file, old, new);
        checkout.commit();
        checkout.write("apps/base/wiki.yaml", "");
        assert_eq!(rows(&checkout.review(2)["hazards"], &["code"]), vec!["data-loss"; hazards], "{new}");
    }
}

/// A chart whose second version renames a value, and changes a default that is used and one that is not.
fn write_cache(checkout: &Checkout, folder: &str, version: u32) {
    let replicas = if version == 1 { "replicaCount" } else { "replicas" };
    checkout.write(&format!("{folder}/Chart.yaml"), &format!("apiVersion: v2\nname: cache\nversion: {version}.0.0\n"));
    checkout.write(&format!("{folder}/values.yaml"), &format!("{replicas}: 1\nsize: {version}Gi\nunused: {version}\n"));
    let data = format!("  replicas: '{{{{ .Values.{replicas} }}}}'\n  size: {{{{ .Values.size }}}}\n");
    checkout.write(
        &format!("{folder}/templates/all.yaml"),
        &format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: cache}}\ndata:\n{data}"),
    );
}

#[test]
fn an_upgrade_names_the_values_that_stop_working_and_the_defaults_that_arrive() {
    for (folder, source, prefix, file) in [
        ("charts/cache", "path: charts/cache, helm: {valuesObject: {replicaCount: 3}}", "", PROD),
        ("charts/wrapper/charts/cache", "path: charts/wrapper", "cache.", "charts/wrapper/values.yaml"),
    ] {
        let checkout = Checkout::of(ARGO);
        checkout.write("charts/wrapper/Chart.yaml", "apiVersion: v2\nname: wrapper\nversion: 1.0.0\n");
        checkout.write("charts/wrapper/values.yaml", "cache: {replicaCount: 3}\n");
        checkout.append(PROD, &application("cache", "cache", source));
        write_cache(&checkout, folder, 1);
        checkout.commit();
        write_cache(&checkout, folder, 2);
        let upgrades = &checkout.review(1)["upgrades"];
        assert_eq!(rows(upgrades, &["chart", "from", "to"]), ["cache 1.0.0 2.0.0"]);
        let unread = rows(&upgrades[0]["unread"], &["path", "likelyName", "source/file"]);
        assert_eq!(unread, [format!("{prefix}replicaCount {prefix}replicas {file}")]);
        let defaults = rows(&upgrades[0]["defaults"], &["path", "from", "to"]);
        assert_eq!(defaults, [format!("{prefix}replicas 1"), format!("{prefix}size 1Gi 2Gi")]);
    }
}

#[test]
fn a_change_that_many_applications_share_is_shown_once() {
    let checkout = Checkout::of(ARGO);
    (0..30).for_each(|n| checkout.append(PROD, &application(&format!("shop{n}"), "shop", "path: charts/shop")));
    checkout.commit();
    checkout.replace(
        TEMPLATE,
        "metadata:\n  name:",
        "metadata:\n  labels: {owner: 'team-{{ .Release.Name }}'}\n  name:",
    );
    let expected = "\
=== prod/shop, prod/shop0, prod/shop1, prod/shop10, prod/shop11, prod/shop12 and 26 more
@@ Service/shop, Deployment/shop, Service/shop0 and 59 more (64 objects): metadata.labels
@@ as in prod/shop; the others differ only in their own name, their cluster's, or a checksum
+labels:
+  owner: team-shop

32 applications would change
";
    assert_eq!(checkout.expect("diff --base HEAD", 1), expected);
}
