//! What a cluster that runs the record before would refuse.

use serde_json::{Value, json};

use super::*;
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

on_both_databases!(a_return_to_the_value_before_an_accepted_change_is_no_hazard);

/// Each edit is a text, what replaces it, and the path that is a hazard, if any.
#[track_caller]
fn check(original: &str, edits: &[(&str, &str, Option<&str>)]) {
    let app = TestApp::start(Backend::Sqlite);
    install(&app, "a", &[original]);
    for (from, to, path) in edits {
        assert!(original.contains(from), "{from}");
        let answer = dry_run(&app, "a", &[&original.replace(from, to)]);
        assert_eq!(fields(&answer["hazards"], "immutable-field", "path"), Vec::from_iter(*path), "{from} to {to}");
    }
}

const JOB: &str = "spec: {backoffLimit: 1, template: {spec: {restartPolicy: Never, \
    containers: [{name: a, image: 'web:1', resources: {limits: {cpu: 500m}}}]}}}";

#[test]
fn a_workload_keeps_its_selector() {
    for kind in ["Deployment", "DaemonSet", "ReplicaSet", "StatefulSet"] {
        let edits = [("app: one", "app: two", Some("spec.selector.matchLabels.app")), ("web:1", "web:2", None)];
        check(&object("apps/v1", kind, &format!("spec: {{{PODS}}}")), &edits);
    }
}

#[test]
fn a_stateful_set_keeps_most_of_its_spec() {
    let spec = format!(
        "spec: {{replicas: 1, serviceName: db, {PODS}, volumeClaimTemplates: [{{metadata: {{name: a}}, {CLAIM}}}]}}"
    );
    check(
        &object("apps/v1", "StatefulSet", &spec),
        &[
            ("serviceName: db", "serviceName: other", Some("spec.serviceName")),
            ("2Gi", "3Gi", Some("spec.volumeClaimTemplates[0].spec.resources.requests.storage")),
            ("replicas: 1", "podManagementPolicy: Parallel", Some("spec.podManagementPolicy")),
            ("replicas: 1", "podManagementPolicy: OrderedReady", None),
            ("replicas: 1", "replicas: 2", None),
            ("2Gi", "2048Mi", None),
            ("2Gi", "2147483648", None),
            ("storageClassName", "volumeMode: Filesystem, storageClassName", None),
        ],
    );
}

#[test]
fn a_job_keeps_its_template() {
    check(
        &object("batch/v1", "Job", JOB),
        &[
            ("web:1", "web:2", Some("spec.template.spec.containers[name=a].image")),
            ("500m", "0.5", None),
            ("image:", "imagePullPolicy: IfNotPresent, stdin: false, env: [], image:", None),
            ("backoffLimit: 1", "backoffLimit: 2", None),
            ("backoffLimit: 1", "completions: 2", Some("spec.completions")),
            // The server keeps the `completions` that it filled in.
            ("backoffLimit: 1", "parallelism: 2", None),
            // Its feature is off, so the server drops it.
            ("restartPolicy", "hostnameOverride: a, restartPolicy", None),
            ("metadata: {name: a}", "metadata: {name: b}", None),
        ],
    );
}

#[test]
fn the_job_of_a_hook_counts_unless_it_removes_itself() {
    let plain = object("batch/v1", "Job", JOB);
    let hook = plain.replace("{name: a}", "{name: a, annotations: {helm.sh/hook: pre-upgrade}}");
    let warning = [("web:1", "web:2", Some("spec.template.spec.containers[name=a].image"))];
    check(&hook, &warning);
    check(&hook.replace("backoffLimit", "ttlSecondsAfterFinished"), &[("web:1", "web:2", None)]);
    check(&plain.replace("backoffLimit", "ttlSecondsAfterFinished"), &warning);
}

#[test]
fn a_pod_changes_little_but_its_images() {
    check(
        &object("v1", "Pod", "spec: {volumes: [{name: data}], containers: [{name: a, image: 'web:1'}]}"),
        &[
            ("web:1", "web:latest", None),
            ("name: data", "name: data, emptyDir: {}", None),
            ("{name: data}", "{name: data}, {name: gated, image: {reference: a}}", None),
            ("image:", "workingDir: /srv, image:", Some("spec.containers[name=a].workingDir")),
        ],
    );
}

#[test]
fn a_service_keeps_its_address() {
    let service = |address| object("v1", "Service", &format!("spec: {{{address}ports: [{{port: 80}}]}}"));
    check(
        &service("clusterIP: 10.0.0.9, "),
        &[("10.0.0.9", "10.0.0.8", Some("spec.clusterIP")), ("clusterIP: 10.0.0.9, ", "", None), ("80", "81", None)],
    );
    check(&service(""), &[("ports", "clusterIP: None, ports", Some("spec.clusterIP"))]);
}

#[test]
fn a_binding_keeps_its_role() {
    check(
        &object("rbac.authorization.k8s.io/v1", "RoleBinding", "roleRef: {kind: Role, name: reader}"),
        &[
            ("reader", "writer", Some("roleRef.name")),
            ("name: reader", "name: reader, apiGroup: rbac.authorization.k8s.io", None),
        ],
    );
}

#[test]
fn a_claim_keeps_its_class_and_only_grows() {
    check(
        &object("v1", "PersistentVolumeClaim", CLAIM),
        &[
            ("fast", "slow", Some("spec.storageClassName")),
            ("ReadWriteOnce", "ReadWriteMany", Some("spec.accessModes[0]")),
            ("2Gi", "2G", Some("spec.resources.requests.storage")),
            ("2Gi", "3G", None),
            ("2Gi", "2147483648", None),
        ],
    );
}

#[test]
fn a_secret_keeps_its_type_and_what_is_immutable_keeps_its_data() {
    check(
        &object("v1", "Secret", "stringData: {username: a}"),
        &[
            ("stringData", "type: kubernetes.io/basic-auth, stringData", Some("type")),
            ("stringData", "type: Opaque, stringData", None),
            ("username: a", "username: b", None),
        ],
    );
    check(
        &object("v1", "Secret", "immutable: true, stringData: {key: a}"),
        &[("key: a", "key: b", Some("data.key")), ("stringData: {key: a}", "data: {key: YQ==}", None)],
    );
    check(
        &object("v1", "ConfigMap", "immutable: true, data: {key: a}"),
        &[("key: a", "key: b", Some("data.key")), ("true", "false", Some("immutable"))],
    );
    check(&object("v1", "ConfigMap", "data: {key: a}"), &[("data: {key: a}", "immutable: true, data: {key: b}", None)]);
}

#[test]
fn a_storage_class_keeps_how_it_provisions() {
    check(
        &object("storage.k8s.io/v1", "StorageClass", "provisioner: example.com/disk, parameters: {type: ssd}"),
        &[
            ("ssd", "hdd", Some("parameters.type")),
            ("parameters", "reclaimPolicy: Retain, parameters", Some("reclaimPolicy")),
            ("parameters", "reclaimPolicy: Delete, allowVolumeExpansion: true, parameters", None),
        ],
    );
}

#[test]
fn a_crd_says_with_old_self_what_cannot_change() {
    let app = TestApp::start(Backend::Sqlite);
    let disk = |spec| object("example.com/v1", "Disk", spec);
    install(&app, "a", &[DISKS, &disk("spec: {size: 1}")]);
    let moved = dry_run(&app, "a", &[DISKS, &disk("spec: {zone: west}")]);
    assert_eq!(fields(&moved["hazards"], "immutable-field", "path"), ["spec.zone"]);
    assert!(fields(&moved["hazards"], "immutable-field", "message")[0].contains("it stays put"), "{moved}");
    assert_eq!(dry_run(&app, "a", &[DISKS, &disk("spec: {size: 2, zone: east}")])["hazards"], Value::Null);
}

#[test]
fn an_object_that_is_marked_to_be_replaced_may_change() {
    let marked = |object: &str, annotation: &str| {
        object.replace("{name: a}", &format!("{{name: a, annotations: {{{annotation}}}}}"))
    };
    let (job, claim) = (object("batch/v1", "Job", JOB), object("v1", "PersistentVolumeClaim", CLAIM));
    let (flux, argo) =
        ("kustomize.toolkit.fluxcd.io/force: enabled", "argocd.argoproj.io/sync-options: 'Force=true,Replace=true'");
    for annotation in [flux, argo] {
        check(&marked(&job, annotation), &[("web:1", "web:2", None)]);
    }
    let image = Some("spec.template.spec.containers[name=a].image");
    check(&marked(&job, "argocd.argoproj.io/sync-options: Replace=true"), &[("web:1", "web:2", image)]);

    let app = TestApp::start(Backend::Sqlite);
    install(&app, "a", &[&marked(&claim, flux)]);
    let answer = dry_run(&app, "a", &[&marked(&claim, flux).replace("fast", "slow")]);
    assert_eq!(column(&answer["hazards"], "code"), json!(["data-loss"]));
}

fn a_return_to_the_value_before_an_accepted_change_is_no_hazard(backend: Backend) {
    let app = TestApp::start(backend);
    let with = |name: &str, image: &str| {
        let spec = format!("spec: {{serviceName: {name}, {}}}", PODS.replace("web:1", image));
        component("a", &[&object("apps/v1", "StatefulSet", &spec)])
    };
    app.apply(&[&with("one", "web:1"), &application("shop", "componentName: a")]);
    let refusal = app.try_apply("", &[&with("two", "web:1")]).hazard("immutable-field");
    assert!(!refusal["detail"].as_str().unwrap().contains("delete"), "{refusal}");
    app.try_apply("&accept=immutable-field", &[&with("two", "web:1")]).expect(200);
    app.apply(&[&with("two", "web:2")]);
    app.try_apply("", &[&with("three", "web:2")]).hazard("immutable-field");

    let planned = app.token("planner", "team", "plan").try_apply("&dryRun=true", &[&with("one", "web:2")]);
    assert_eq!(planned.expect(200).json()["hazards"], Value::Null);
    let back = app.post(&format!("{SHOP}/rollback"), "to: 1").expect(200).json();
    assert_eq!(fields(&back["warnings"], "immutable-field", "path"), ["spec.serviceName"]);
    // The consent was for once.
    app.delete(&format!("{SHOP}/rollback")).hazard("immutable-field");
    app.delete(&format!("{SHOP}/rollback?accept=immutable-field:team/shop")).expect(200);
}

#[test]
fn a_dry_run_that_raises_the_release_lists_what_the_upgrade_would_break() {
    let app = TestApp::start(Backend::Sqlite);
    let flows = "spec: {priorityLevelConfiguration: {name: a}}";
    let objects = [object("flowcontrol.apiserver.k8s.io/v1beta3", "FlowSchema", flows), object("v1", "Endpoints", "")];
    let on = |release| application("a", "componentName: a") + &format!("  kubernetes: '{release}'\n");
    let before = app.apply(&[&component("a", &[&objects[0], &objects[1]]), &on("1.31")]);
    assert_eq!(column(&before["warnings"], "code"), json!(["deprecated"]));
    let after = app.try_apply("&dryRun=true", &[&on("1.33")]).expect(200).json();
    assert!(fields(&after["warnings"], "unknown-type", "message")[0].contains("removed in Kubernetes 1.32"), "{after}");
    assert!(fields(&after["warnings"], "deprecated", "object")[0].contains("Endpoints"), "{after}");
}

#[test]
fn an_object_is_compared_wherever_it_moves_among_the_others() {
    let app = TestApp::start(Backend::Sqlite);
    let (claim, map) = (object("v1", "PersistentVolumeClaim", CLAIM), object("v1", "ConfigMap", "data: {a: b}"));
    install(&app, "a", &[&claim, &map]);
    let (smaller, renamed) = (claim.replace("2Gi", "1Gi"), claim.replace("{name: a}", "{name: b}"));
    let elsewhere = claim.replace("{name: a}", "{name: a, namespace: other}");
    for (objects, refusals, losses) in [
        (vec![&map, &claim], 0, 0),
        (vec![&map, &smaller], 1, 0),
        (vec![&smaller, &map, &renamed], 1, 0),
        (vec![&renamed, &map, &claim], 0, 0),
        (vec![&renamed, &map], 0, 1),
        (vec![&elsewhere, &map], 0, 1),
    ] {
        let answer = dry_run(&app, "a", &Vec::from_iter(objects.iter().map(|it| it.as_str())));
        let counts = ["immutable-field", "data-loss"].map(|code| fields(&answer["hazards"], code, "object").len());
        assert_eq!(counts, [refusals, losses], "{objects:?}");
    }
}
