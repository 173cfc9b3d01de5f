//! A change that nobody has reviewed runs nothing, and reads nothing but the checkout and the base's mirrors.

use super::*;

const OUTSIDE: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: private}, data: {a: confidential}}\n";

#[test]
fn nothing_outside_is_read_on_either_side() {
    let mirror = |path: &str| {
        format!("echo '  mirrors: [{{url: \"https://git.example.com/acme/other\", path: {path}}}]' >> manifestry.yaml")
    };
    let checkout = Checkout::of(ARGO);
    checkout.write("../outside/private.yaml", OUTSIDE);
    checkout.write(".git/private/private.yaml", OUTSIDE);
    checkout.append(PROD, &application("other", "shop", "path: .").replace("acme/deploy", "acme/other"));
    checkout.sh("git stash -q");
    for change in [
        "ln -s ../../../outside/private.yaml clusters/prod/a.yaml",
        "ln -s ../../.git/private/private.yaml clusters/prod/a.yaml",
        "ln -s \"$PWD/../outside/private.yaml\" charts/shop/templates/a.yaml",
        "rm -r reports/base; ln -s ../../outside reports/base",
        "echo '  - ../../../outside/private.yaml' >> reports/base/kustomization.yaml",
        "sed -i.old 's,clusters/prod,../outside,' manifestry.yaml",
        "rm manifestry.yaml; echo '{kind: Repository, apiVersion: manifestry/v1, confidential: 1}' > ../m; ln -s ../m manifestry.yaml",
        &format!("git stash apply -q; {}", mirror("../outside")),
        &format!("git stash apply -q; {}", mirror(".git/private")),
        &format!("git stash apply -q; ln -s ../outside vendor; {}", mirror("vendor")),
    ] {
        checkout.sh(&format!("git checkout -q --detach main; {change}"));
        checkout.commit();
        assert!(!checkout.expect("diff --base main", 2).contains("confidential"), "{change}");
    }
    checkout.sh("git checkout -q --detach main; ln -s ../../../outside/private.yaml clusters/prod/a.yaml");
    checkout.commit();
    checkout.sh("rm clusters/prod/a.yaml");
    assert!(checkout.expect("diff --base HEAD", 1).contains("not rendered in the base"));
}

#[test]
fn a_mirror_that_the_base_names_or_git_does_not_track_is_the_same_on_both_sides() {
    for folder in ["../outside", "vendor/other"] {
        let checkout = Checkout::of(ARGO);
        checkout.append(
            "manifestry.yaml",
            &format!("  mirrors: [{{url: 'https://git.example.com/acme/other', path: {folder}}}]\n"),
        );
        checkout.append(PROD, &application("other", "one", "path: .").replace("acme/deploy", "acme/other"));
        checkout.commit();
        checkout.write(&format!("{folder}/private.yaml"), OUTSIDE);
        checkout.review(0);
        checkout.replace(PROD, "namespace: one", "namespace: two");
        assert_eq!(
            rows(&checkout.review(1)["applications"][0]["objects"], &["namespace", "change"]),
            ["two added", "one removed"]
        );
    }
}

#[test]
fn no_filter_hook_or_monitor_runs() {
    let checkout = Checkout::of(ARGO);
    checkout.write("../run", "#!/bin/sh\ntouch \"$(dirname \"$0\")/ran\"\n");
    checkout.write(".gitattributes", "* filter=x diff=x\n");
    checkout.commit();
    checkout.sh("chmod +x ../run; run=$PWD/../run
        for key in filter.x.clean filter.x.smudge diff.x.textconv diff.external core.fsmonitor core.pager gpg.program; do git config $key $run; done
        git config log.showSignature true; mkdir -p .git/hooks; cp $run .git/hooks/post-index-change");
    checkout.replace(PROD_VALUES, "1.4.0", "1.4.1");
    checkout.write("charts/shop/values.yaml", &checkout.read("charts/shop/values.yaml").replace('\n', "\r\n"));
    assert_eq!(rows(&checkout.review_with("--base HEAD~", 1)["applications"], &["application"]), ["prod/shop"]);
    assert!(!checkout.path("../ran").exists() && !checkout.path(".git/hooks/ran").exists());
}
