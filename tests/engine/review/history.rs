//! Which commit is the base, and how its files are read.

use super::*;

#[test]
fn the_base_is_the_commit_at_which_the_work_tree_left_the_reference() {
    let checkout = Checkout::of(ARGO);
    checkout.sh("git branch change");
    checkout.replace("charts/shop/values-staging.yaml", "1.5.0", "1.6.0");
    checkout.commit();
    checkout.sh("git checkout -q change");
    checkout.replace(PROD_VALUES, "1.4.0", "1.5.0");
    checkout.commit();
    checkout.write("clusters/prod/untracked.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: new}}");
    assert_eq!(
        rows(&checkout.review_with("--base main", 1)["applications"], &["application"]),
        ["prod/root", "prod/shop"]
    );

    assert!(checkout.expect("diff --base origin/main", 2).contains("origin/main is no commit of this clone"));
    assert!(checkout.expect("diff --base=--all", 2).contains("--all is no commit"));
    checkout.sh(
        "git clone -q --depth 1 --no-single-branch \"file://$PWD\" ../shallow; cp -R . ../plain; rm -rf ../plain/.git",
    );
    assert!(checkout.expect("diff --base origin/main ../shallow", 2).contains("shallow, and lacks the commit"));
    assert!(checkout.expect("diff --base main ../plain", 2).contains("in no Git checkout"));
}

#[test]
fn the_change_that_adds_the_document_changes_nothing() {
    let checkout = Checkout::of(FLUX);
    checkout.sh("mkdir deploy; git mv apps charts clusters deploy; mv manifestry.yaml ..");
    checkout.commit();
    checkout.sh("mv ../manifestry.yaml deploy");
    checkout.review_with("--base HEAD deploy", 0);
    checkout.replace("deploy/apps/prod/kustomization.yaml", "50Gi", "lots");
    let errors = &checkout.review_with("--base HEAD deploy", 2)["errors"];
    assert_eq!(rows(errors, &["source/file", "source/line"]), ["deploy/apps/prod/kustomization.yaml 6"]);
}

#[test]
fn a_submodule_is_read_at_the_commit_that_the_base_has() {
    let checkout = Checkout::of(ARGO);
    checkout.sh("git rm -qr --cached charts; cd charts; git init -q; git add -A; git commit -qm start");
    checkout.commit();
    checkout.review(0);
    checkout.replace(PROD_VALUES, "1.4.0", "1.5.0");
    checkout.sh("cd charts; git commit -qam change");
    assert_eq!(rows(&checkout.review(1)["images"], &["from"]), ["registry.example.com/shop:1.4.0"]);
}
