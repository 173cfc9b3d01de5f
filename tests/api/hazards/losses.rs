//! Objects that leave the manifests, and take data with them.

use serde_json::json;

use super::*;
use crate::support::Backend;
use crate::support::charts::{Chart, secret};
use crate::support::documents::*;

on_both_databases!(every_way_to_drop_a_claim_is_refused, an_object_may_pass_to_another_application);

const PRUNE: &str = "&owner=fleet&prune=true";

fn claim() -> String {
    object("v1", "PersistentVolumeClaim", CLAIM)
}

fn annotated(object: &str, annotations: &str) -> String {
    object.replacen("{name: a}", &format!("{{name: a, annotations: {{{annotations}}}}}"), 1)
}

#[test]
fn only_what_holds_data_is_a_loss() {
    let set = |policy: &str| {
        let claims = format!("volumeClaimTemplates: [{{metadata: {{name: data}}, {CLAIM}}}]");
        let spec =
            format!("spec: {{serviceName: a, {PODS}, {claims}, persistentVolumeClaimRetentionPolicy: {{{policy}}}}}");
        object("apps/v1", "StatefulSet", &spec)
    };
    let settings = object("v1", "ConfigMap", "");
    let flux = "kustomize.toolkit.fluxcd.io/prune: disabled";
    let cases = [
        (claim(), 1),
        (object("v1", "Namespace", ""), 1),
        (DISKS.to_owned(), 1),
        (set("whenDeleted: Delete"), 1),
        (set("whenScaled: Delete"), 0),
        (annotated(&settings, "helm.sh/resource-policy: keep"), 1),
        (annotated(&claim(), flux), 1),
        (object("v1", "List", &format!("items: [{}]", claim())), 1),
        (settings, 0),
    ];
    let (app, account) = (TestApp::start(Backend::Sqlite), object("v1", "ServiceAccount", ""));
    for (number, (dropped, losses)) in cases.iter().enumerate() {
        let name = format!("a{number}");
        install(&app, &name, &[&account, dropped]);
        let answer = dry_run(&app, &name, &[&account]);
        assert_eq!(fields(&answer["hazards"], "data-loss", "object").len(), *losses, "{dropped}");
    }
    // The same claim, outside its list.
    assert_eq!(dry_run(&app, "a7", &[&account, &claim()])["hazards"], Value::Null);
    let emptied = dry_run(&app, "a7", &[&account, &object("v1", "List", "items: []")]);
    assert_eq!(fields(&emptied["hazards"], "data-loss", "object"), ["PersistentVolumeClaim/a"]);
}

#[test]
fn a_protected_object_leaves_with_a_warning() {
    let (app, account) = (TestApp::start(Backend::Sqlite), object("v1", "ServiceAccount", ""));
    let both =
        "kustomize.toolkit.fluxcd.io/prune: disabled, argocd.argoproj.io/sync-options: 'Delete=false,Prune=false'";
    install(&app, "shop", &[&account, &annotated(&claim(), both)]);
    for answer in [install(&app, "shop", &[&account]), app.json(&format!("{SHOP}/renders/2"))] {
        assert_eq!(fields(&answer["warnings"], "left-behind", "object"), ["PersistentVolumeClaim/a"]);
    }
}

fn every_way_to_drop_a_claim_is_refused(backend: Backend) {
    let (app, account) = (TestApp::start(backend), object("v1", "ServiceAccount", ""));
    let (without, with) = (component("a", &[&account]), component("a", &[&account, &claim()]));
    let shop = application("shop", "componentName: a");
    app.try_apply(PRUNE, &[&without, &shop]).expect(200);
    app.try_apply(PRUNE, &[&with, &shop]).expect(200);
    let rows = app.database.checkpoint();

    let refusals = [
        app.try_apply("", &[&without]),
        app.try_apply("&force=true&accept=data-loss:team/other&accept=moved", &[&without]),
        app.put("/v1/namespaces/team/components/a", &without),
        app.try_apply(PRUNE, &[&with]),
        app.post(&format!("{SHOP}/rollback"), "to: 1"),
        app.delete(SHOP),
    ];
    for refusal in refusals {
        let errors = refusal.hazard("data-loss")["errors"].take();
        assert_eq!(column(&errors, "application"), json!(["team/shop"]));
        assert!(errors[0]["message"].as_str().unwrap().contains("--accept data-loss:team/shop"), "{errors}");
    }
    assert!(app.delete(&format!("{SHOP}?dryRun=true")).expect(204).header("Warning").contains("data-loss"));
    let rollback = app.post(&format!("{SHOP}/rollback?dryRun=true"), "to: 1").expect(200).json();
    assert_eq!(column(&rollback["hazards"], "code"), json!(["data-loss"]));
    assert_eq!(app.database.checkpoint(), rows);

    app.delete(&format!("{SHOP}?accept=data-loss")).expect(204);
    // What a deleted application had is no longer there to lose.
    app.apply(&[&without, &shop]);
    app.database.verify(&["--replay"]).unwrap();
}

fn an_object_may_pass_to_another_application(backend: Backend) {
    let app = TestApp::start(backend);
    let uses = |name| application(name, "componentName: a");
    app.try_apply(PRUNE, &[&component("a", &[&claim()]), &uses("old")]).expect(200);
    let slower = component("a", &[&claim().replace("fast", "slow")]);
    app.try_apply(PRUNE, &[&slower, &uses("new")]).hazard("immutable-field");
    app.try_apply(
        PRUNE,
        &[&component("a", &[&claim()]), &in_namespace("other", &uses("new")).replace("Name: a", "Name: team/a")],
    )
    .hazard("data-loss");
    app.try_apply(PRUNE, &[&component("a", &[&claim()]), &uses("new")]).expect(200);

    let (account, moved) = (object("v1", "ServiceAccount", ""), component("b", &[&claim()]));
    app.apply(&[&component("a", &[&account]), &moved, &application("data", "componentName: b")]);
}

#[test]
fn a_renamed_application_does_not_replace_its_password() {
    let app = TestApp::start(Backend::Sqlite);
    let template =
        secret("db", "password: {{ .Values.password | default (randAlphaNum 16) | quote }}\nfor: {{ .Values.label }}");
    let chart = Chart::new("db", "1.0.0").with("templates/db.yaml", &template);
    let apply = |name: &str, values: &str| {
        let instance = format!("componentName: db, name: live, values: {{label: {name}{values}}}");
        app.post_form(&format!("/v1/apply?namespace=team{PRUNE}"), &[&chart], &[&application(name, &instance)])
    };
    apply("shop", "").expect(200);
    let refusal = apply("shop-db", "").hazard("secret-changed");
    assert_eq!(column(&refusal["errors"], "path"), json!(["stringData.password"]));
    apply("shop-db", ", password: given").expect(200);
}

#[test]
fn a_prune_of_most_of_one_namespace_is_refused() {
    let app = TestApp::start(Backend::Sqlite);
    let apply = |in_prod: usize, query: &str| {
        let mut documents = vec![component("a", &[&object("v1", "ServiceAccount", "")])];
        for (namespace, count) in [("test", 4), ("staging", 4), ("prod", in_prod)] {
            let one = |number| in_namespace(namespace, &application(&format!("a{number}"), "componentName: team/a"));
            documents.extend((0..count).map(one));
        }
        app.try_apply(&format!("{PRUNE}{query}"), &Vec::from_iter(documents.iter().map(String::as_str)))
    };
    apply(4, "").expect(200);
    let refusal = apply(0, "&force=true").hazard("mass-delete");
    assert!(refusal["detail"].as_str().unwrap().contains("in the namespace prod"), "{refusal}");
    apply(2, "").expect(200);
    apply(0, "&accept=mass-delete:prod/a0").hazard("mass-delete");
    apply(0, "&accept=mass-delete").expect(200);
}

#[test]
fn a_handover_obeys_the_rules_of_a_crd() {
    let app = TestApp::start(Backend::Sqlite);
    let apply = |name, zone| {
        let disk = object("example.com/v1", "Disk", &format!("spec: {{zone: {zone}}}"));
        app.try_apply(PRUNE, &[&component("a", &[DISKS, &disk]), &application(name, "componentName: a")])
    };
    apply("old", "east").expect(200);
    apply("new", "west").hazard("immutable-field");
}
