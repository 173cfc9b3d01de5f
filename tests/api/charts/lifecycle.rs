//! What a chart's manifests say to Flux, Argo CD and kubectl, in place of what Helm would do.

use serde_json::{Value, json};

use super::{shop, warnings, web};
use crate::support::charts::Chart;
use crate::support::documents::{SHOP, application, column, sensitive_set};
use crate::support::{Backend, TestApp};

const PRUNE: &str = "kustomize.toolkit.fluxcd.io/prune";
const FORCE: &str = "kustomize.toolkit.fluxcd.io/force";
const OPTIONS: &str = "argocd.argoproj.io/sync-options";
const KEEP: &str = "helm.sh/resource-policy: keep";
const CRD: &str = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n\
    metadata: {name: zones.example.com}\nspec:\n  group: example.com\n  scope: Cluster\n  \
    names: {kind: Zone, plural: zones}\n  \
    versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]\n";

/// `metadata` is the inside of a flow map.
fn settings(metadata: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{ {metadata} }}\n")
}

fn job(metadata: &str, ttl: &str) -> String {
    format!(
        "apiVersion: batch/v1\nkind: Job\nmetadata: {{ {metadata} }}\nspec:\n  ttlSecondsAfterFinished: {ttl}\n  \
         template: {{spec: {{restartPolicy: Never, containers: [{{name: job, image: 'db:{{{{ .Values.tag | default 1 }}}}'}}]}}}}\n"
    )
}

fn hook(name: &str, when: &str) -> String {
    format!("name: {name}, annotations: {{helm.sh/hook: '{when}'}}")
}

fn chart(templates: &[String]) -> Chart {
    web("1.0.0", &[&templates.join("---\n")])
}

fn objects(app: &TestApp) -> Vec<Value> {
    app.json(&format!("{SHOP}/manifests?format=json"))["items"].as_array().unwrap().clone()
}

fn named(app: &TestApp, name: &str) -> Value {
    objects(app).into_iter().find(|object| object["metadata"]["name"] == name).expect(name)
}

fn explained(app: &TestApp, object: &str, path: &str) -> Value {
    let fields = app.json(&format!("{SHOP}/renders/latest/explain?object={object}"));
    fields["items"].as_array().unwrap().iter().find(|it| it["path"].as_str().unwrap().contains(path)).unwrap().clone()
}

#[test]
fn every_namespaced_object_is_in_the_releases_namespace() {
    let templates = [
        settings("name: plain"),
        settings("name: own, namespace: '{{ .Release.Namespace }}'"),
        settings("name: blank, namespace: ''"),
        settings("name: far, namespace: other"),
        settings("name: patched"),
        "apiVersion: example.com/v1\nkind: Zone\nmetadata: {name: zone}\n".into(),
    ];
    let instance = "componentName: web, patches: [{target: {name: patched}, path: metadata.namespace, value: mine}]";
    let app = TestApp::start(Backend::Sqlite);
    app.install(&[&chart(&templates).with("crds/zones.yaml", CRD)], &[&application("shop", instance)]);
    let places = || column(&column(&objects(&app).into(), "metadata"), "namespace");
    assert_eq!(places(), json!([null, "team", "team", "team", "other", "mine", null]));
    let field = explained(&app, "ConfigMap/plain", "metadata.namespace");
    assert_eq!(field["source"]["document"], "ApplicationConfiguration/team/shop");
    assert_eq!(field["default"], true);

    app.apply(&[&(application("shop", instance) + "  targetNamespace: edge\n")]);
    assert_eq!(places(), json!([null, "edge", "edge", "edge", "other", "mine", null]));
    assert_eq!(explained(&app, "ConfigMap/plain", "metadata.namespace")["default"], false);
}

#[test]
fn what_helm_never_deletes_is_protected_from_pruning() {
    let templates = [
        settings(&format!("name: kept, annotations: {{{KEEP}}}")),
        settings("name: shouted, annotations: {helm.sh/resource-policy: ' Keep'}"),
        settings(&format!("name: merged, annotations: {{{KEEP}, {OPTIONS}: 'Validate=false, Prune=confirm,'}}")),
        settings(&format!("name: labelled, labels: {{{PRUNE}: enabled}}, annotations: {{{KEEP}}}")),
        settings(&format!("name: released, annotations: {{{KEEP}}}")),
        settings("name: gone"),
        settings("name: claimed"),
        settings("name: plain"),
    ];
    let patches = [
        "{target: {name: gone}, op: remove}".to_owned(),
        "{target: {name: released}, op: remove, path: metadata.annotations}".to_owned(),
        format!("{{target: {{name: claimed}}, path: metadata.annotations, value: {{{KEEP}}}}}"),
    ];
    let of_crd = format!(
        "  patches: [{{target: {{name: zones.example.com}}, path: metadata.annotations, value: {{{OPTIONS}: Replace=true}}}}]\n"
    );
    let shop = application("shop", &format!("componentName: web, patches: [{}]", patches.join(", "))) + &of_crd;
    let app = TestApp::start(Backend::Sqlite);
    app.install(&[&chart(&templates).with("crds/zones.yaml", CRD)], &[&shop]);

    let both = json!(["disabled", "Prune=false,Delete=false"]);
    let expected = [
        ("zones.example.com", json!(["disabled", "Replace=true,Prune=false,Delete=false"])),
        ("kept", both.clone()),
        ("shouted", both.clone()),
        ("claimed", both),
        ("merged", json!(["disabled", "Validate=false, Prune=confirm,Delete=false"])),
        ("labelled", json!([null, "Prune=false,Delete=false"])),
        ("released", json!([null, null])),
        ("plain", json!([null, null])),
    ];
    assert_eq!(objects(&app).len(), expected.len());
    for (name, expected) in expected {
        let annotations = &named(&app, name)["metadata"]["annotations"];
        assert_eq!(json!([annotations[PRUNE], annotations[OPTIONS]]), expected, "{name}");
    }
    let place = |field: Value| json!([field["source"]["file"], field["source"]["line"], field["default"]]);
    assert_eq!(place(explained(&app, "ConfigMap/kept", PRUNE)), json!(["templates/9.yaml", 3, true]));
    assert_eq!(place(explained(&app, "CustomResourceDefinition", PRUNE)), json!(["crds/zones.yaml", 2, true]));
    assert_eq!(explained(&app, "CustomResourceDefinition", OPTIONS)["overrode"][0]["value"], "Replace=true");
    app.database.verify(&["--replay"]).unwrap();
}

#[test]
fn a_hooks_job_is_replaced_when_it_changes_and_never_expires() {
    let pod = format!(
        "apiVersion: v1\nkind: Pod\nmetadata: {{{}}}\nspec: {{containers: [{{name: a, image: a}}]}}\n",
        hook("check", "post-install")
    );
    let templates = [
        job(&hook("migrate", "pre-install,pre-upgrade"), "0"),
        job(&hook("given", "post-upgrade"), "{{ .Values.ttl }}"),
        job(&hook("patched", "post-upgrade"), "0"),
        job("name: ordinary", "5"),
        settings(&hook("notes", "pre-install")),
        pod,
    ];
    let instance = "componentName: web, hooks: install, values: {ttl: 60}, \
        patches: [{target: {name: patched}, path: spec.ttlSecondsAfterFinished, value: 9}]";
    let app = TestApp::start(Backend::Sqlite);
    let applied = app.install(&[&chart(&templates)], &[&application("shop", instance)]);
    let found = ["migrate", "given", "patched", "ordinary", "notes", "check"].map(|name| {
        let object = named(&app, name);
        json!([object["metadata"]["annotations"][FORCE], object["spec"]["ttlSecondsAfterFinished"]])
    });
    let expected =
        json!([["enabled", null], ["enabled", null], ["enabled", 9], [null, 5], [null, null], ["enabled", null]]);
    assert_eq!(json!(found), expected);
    assert_eq!((warnings(&applied), &applied["warnings"][0]["object"]), (json!(["helm-hook"]), &json!("Job/given")));
}

#[test]
fn all_hooks_are_those_of_an_install_an_upgrade_and_a_test() {
    let hooks = ["pre-delete", "post-delete", "pre-rollback,post-rollback", "test", "pre-upgrade,pre-rollback"];
    let templates = Vec::from_iter(hooks.map(|when| job(&hook(&when.replace(',', "."), when), "1")));
    let app = TestApp::start(Backend::Sqlite);
    app.install(&[&chart(&templates)], &[&application("shop", "componentName: web, hooks: all")]);
    assert_eq!(column(&column(&objects(&app).into(), "metadata"), "name"), json!(["test", "pre-upgrade.pre-rollback"]));
}

#[test]
fn an_object_with_only_a_prefix_gets_a_name_that_lasts() {
    let unnamed = |prefix: &str, when| job(&hook(prefix, when).replacen("name", "generateName", 1), "1");
    let templates = [
        unnamed("migrate-", "pre-install"),
        unnamed("migrate-", "post-install"),
        unnamed(&"x".repeat(62), "pre-install"),
    ];
    let app = TestApp::start(Backend::Sqlite);
    let names = || Vec::from_iter(objects(&app).iter().map(|it| it["metadata"]["name"].as_str().unwrap().to_owned()));
    app.install(&[&chart(&templates)], &[&shop("")]);
    let first = names();
    assert!(first[0] != first[1] && first[..2].iter().all(|name| name.starts_with("migrate-")), "{first:?}");
    assert_eq!(first[2].len(), 63);
    app.apply(&[&shop("other: 1")]);
    assert_eq!(names(), first);
    app.apply(&[&application("shop", "componentName: web, name: second")]);
    assert!(names().iter().all(|name| !first.contains(name)));
}

#[cfg(unix)]
#[test]
fn none_of_it_is_a_hazard_against_objects_as_helm_prints_them() {
    let templates = [
        settings(&format!("name: kept, annotations: {{{KEEP}}}")),
        job(&hook("migrate", "pre-upgrade"), "0"),
        job(&hook("seed-", "post-install").replacen("name", "generateName", 1), "0"),
        job(&hook("wipe", "pre-delete"), "0"),
    ];
    let app = TestApp::start(Backend::Sqlite);
    let shell = crate::support::shell::Shell::new(&app);
    shell.run("mkdir -p web/templates web/crds");
    chart(&templates)
        .with("crds/zones.yaml", CRD)
        .0
        .iter()
        .for_each(|(path, text)| shell.write(&format!("web/{path}"), text));
    shell.write("shop.yaml", &application("shop", "componentName: web, hooks: all, values: {tag: 2}"));
    let printed = shell.run("manifestry template shop web -n team --include-crds | tee live.yaml");
    assert!(
        printed.contains("ttlSecondsAfterFinished") && !printed.contains("fluxcd") && !printed.contains("namespace")
    );
    shell.run("manifestry apply web shop.yaml -n team --live live.yaml");
    assert_eq!(named(&app, "migrate")["spec"]["template"]["spec"]["containers"][0]["image"], "db:2");
    // From then on, Flux replaces the Job.
    app.apply(&[&shop("tag: 3")]);
}

#[test]
fn what_is_made_from_a_secret_stays_secret() {
    let metadata =
        format!("generateName: '{{{{ .Values.word }}}}', annotations: {{{KEEP}, {OPTIONS}: '{{{{ .Values.word }}}}'}}");
    let shop = application("shop", "componentName: web, valuesFrom: [{parameterSet: secrets}]");
    let app = TestApp::start(Backend::Sqlite);
    app.install(&[&chart(&[settings(&metadata)])], &[&sensitive_set("secrets", "word: hunter2"), &shop]);
    assert_eq!(objects(&app)[0]["metadata"]["annotations"][OPTIONS], "hunter2,Prune=false,Delete=false");
    let reader = app.token("reader", "team", "read");
    for part in ["", "/diff", "/explain"] {
        assert!(!reader.get(&format!("{SHOP}/renders/1{part}")).expect(200).text().contains("hunter2"), "{part}");
    }
}
