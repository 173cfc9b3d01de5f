//! A chart's own files as people save them, and what `template` takes from around it.

use super::{Folder, METADATA, assert_has, config_map};
use crate::support::{manifestry_in, rendered};

const SHOP: &str = "apiVersion: manifestry/v1\nkind: ApplicationConfiguration\nmetadata: {name: shop}\nspec: {components: [{componentName: web}]}";

#[test]
fn a_helmignore_that_hides_what_the_chart_needs_is_named() {
    let data = config_map("  a: b");
    let folder = Folder::with(&[("web/templates/a.yaml", &data), ("web/values.yaml", "{}"), ("shop.yaml", SHOP)]);
    let render = || manifestry_in(folder.0.path(), &["render", "."], b"");
    for (rule, hidden) in [("temp*", "templates"), ("templates/*", "templates"), ("values*.yaml", "values.yaml")] {
        folder.write("web/.helmignore", format!("*.tmp\n{rule}"));
        assert_has(&folder.diagnostics("web", "warnings").concat(), &[".helmignore:2:", hidden]);
        assert_eq!(render().code, Some(1));
        assert_has(&render().stderr, &[".helmignore hides", hidden]);
    }
    folder.write("web/.helmignore", "/*\n!Chart.yaml\n!templates\n");
    assert_has(&folder.error("web"), &[".helmignore:1:", "Chart.yaml"]);
    folder.write("web/.helmignore", "*.tmp");
    assert_eq!(render().code, Some(0));
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_nowhere_is_called_one() {
    let folder = Folder::with(&[]);
    std::os::unix::fs::symlink("../build/vendor", folder.0.path().join("web/vendor")).unwrap();
    assert_has(&folder.error("web"), &["web/vendor", "a link to ../build/vendor"]);
}

#[test]
fn a_no_break_space_in_the_defaults_is_named() {
    for values in ["# Defaults\ntitle:\u{a0}Corner shop\nreplicas: 2\n", "title:\u{a0}Corner shop\n"] {
        assert_has(&Folder::with(&[("web/values.yaml", values)]).error("web"), &["no-break space"]);
    }
}

#[test]
fn what_is_not_printable_is_dropped_from_the_description() {
    let about = format!("{METADATA}description: a\u{200d}b\u{a0}c\u{e000}é");
    let folder = Folder::with(&[("web/Chart.yaml", &about), ("web/templates/a.yaml", "a: {{ .Chart.Description }}")]);
    assert_has(&folder.template("web").stdout, &["a: ab cé\n"]);
}

#[test]
fn a_document_takes_a_tagged_merge_key() {
    let manifests = rendered(
        "apiVersion: manifestry/v1\nkind: Component\nmetadata: {name: web}\nspec:\n  resources:\n  - apiVersion: v1\n    \
        kind: ConfigMap\n    metadata: {name: web, labels: &base {a: b, c: d}}\n    data:\n      !!merge <<: *base\n      c: e\n",
    );
    assert_eq!(manifests.objects()[0].get("data").unwrap().to_json(), r#"{"a":"b","c":"e"}"#);
}

#[test]
fn the_default_namespace_is_the_kubeconfigs() {
    let contexts = "contexts: [{name: a, context: {namespace: one}}, {name: b, context: {namespace: two}}, {name: c, context: {}}]";
    let folder = Folder::with(&[
        ("web/templates/a.yaml", "in: {{ .Release.Namespace }}"),
        ("kubeconfig", &format!("current-context: a\n{contexts}")),
        ("other", &format!("current-context: b\n{contexts}")),
        ("broken", "{{"),
    ]);
    for (flags, namespace) in [
        ("", "one"),
        ("-n own", "own"),
        ("--kube-context b", "two"),
        ("--kube-context c", "default"),
        ("--kubeconfig other", "two"),
        ("--kubeconfig broken", "default"),
        ("--kubeconfig absent", "default"),
    ] {
        assert_has(&folder.template(&format!("web {flags}")).stdout, &[&format!("in: {namespace}\n")]);
    }
}

#[test]
fn flags_that_ask_for_nothing_are_taken() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.template("web --force --validate=false --verify=false --enable-dns=0 --dry-run=1").code, Some(0));
    assert_eq!(folder.template("web --validate").code, Some(2));
}
