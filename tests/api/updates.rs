//! What a cluster that runs the record before would refuse, or lose.

use serde_json::{Value, json};

use crate::support::documents::*;
use crate::support::{Backend, TestApp};

on_both_databases!(a_record_keeps_the_warning_with_its_object_path_and_line, dropping_what_holds_data_is_a_warning);

/// Each object is in flow style, on line 6 and those after it.
fn component(name: &str, objects: &[&str]) -> String {
    format!(
        "apiVersion: manifestry/v1\nkind: Component\nmetadata: {{name: {name}}}\nspec:\n  resources:\n  - {}\n",
        objects.join("\n  - ")
    )
}

fn install(app: &TestApp, name: &str, objects: &[&str]) -> Value {
    app.apply(&[&component(name, objects), &application(name, &format!("componentName: {name}"))])
}

fn dry_run(app: &TestApp, name: &str, objects: &[&str]) -> Value {
    app.try_apply("&dryRun=true", &[&component(name, objects)]).expect(200).json()
}

fn object(api_version: &str, kind: &str, rest: &str) -> String {
    format!("{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: a}}, {rest}}}")
}

/// One field of each warning with this code.
fn warned(answer: &Value, code: &str, field: &str) -> Vec<String> {
    let found = answer["warnings"].as_array().unwrap().iter().filter(|warning| warning["code"] == code);
    found.map(|warning| warning[field].as_str().unwrap().to_owned()).collect()
}

/// Each edit is a text, what replaces it, and the path that is warned of, if any.
#[track_caller]
fn check(original: &str, edits: &[(&str, &str, Option<&str>)]) {
    let app = TestApp::start(Backend::Sqlite);
    install(&app, "a", &[original]);
    for (from, to, path) in edits {
        assert!(original.contains(from), "{from}");
        let answer = dry_run(&app, "a", &[&original.replace(from, to)]);
        assert_eq!(warned(&answer, "immutable-field", "path"), Vec::from_iter(*path), "{from} to {to}");
    }
}

const PODS: &str = "selector: {matchLabels: {app: one}}, \
    template: {metadata: {labels: {app: one}}, spec: {containers: [{name: a, image: 'web:1'}]}}";
const CLAIM: &str =
    "spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 2Gi}}}";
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

const DISKS: &str = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, \
    metadata: {name: disks.example.com}, spec: {group: example.com, scope: Namespaced, names: {kind: Disk, plural: disks}, \
    versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {\
    spec: {type: object, properties: {size: {type: integer}, \
    zone: {type: string, default: east, x-kubernetes-validations: [{rule: self == oldSelf, message: it stays put}]}}}}}}}]}}";

#[test]
fn a_crd_says_with_old_self_what_cannot_change() {
    let app = TestApp::start(Backend::Sqlite);
    let disk = |spec| object("example.com/v1", "Disk", spec);
    install(&app, "a", &[DISKS, &disk("spec: {size: 1}")]);
    let moved = dry_run(&app, "a", &[DISKS, &disk("spec: {zone: west}")]);
    assert_eq!(warned(&moved, "immutable-field", "path"), ["spec.zone"]);
    assert!(warned(&moved, "immutable-field", "message")[0].contains("it stays put"), "{moved}");
    assert_eq!(dry_run(&app, "a", &[DISKS, &disk("spec: {size: 2, zone: east}")])["warnings"], json!([]));
}

fn a_record_keeps_the_warning_with_its_object_path_and_line(backend: Backend) {
    let app = TestApp::start(backend);
    let claim = object("v1", "PersistentVolumeClaim", &CLAIM.replace("fast", "'${{ values.class }}'"));
    let shop = application("shop", "componentName: a, valuesFrom: [{parameterSet: prod}]");
    let schema = "  schema: {type: object, properties: {class: {type: string}}}\n";
    assert_eq!(
        app.apply(&[&(component("a", &[&claim]) + schema), &set("prod", "class: fast"), &shop])["warnings"],
        json!([])
    );

    let applied = app.apply(&[&set("prod", "class: slow")]);
    for answer in [applied, app.json(&format!("{SHOP}/renders/2"))] {
        assert_eq!(warned(&answer, "immutable-field", "path"), ["spec.storageClassName"]);
        assert!(warned(&answer, "immutable-field", "object")[0].contains("PersistentVolumeClaim"), "{answer}");
        assert_eq!(answer["warnings"][0]["source"]["line"], 5, "{answer}");
    }
    assert_eq!(app.json(&format!("{SHOP}/renders/2/replay"))["identical"], true);

    let back = app.post(&format!("{SHOP}/rollback"), "to: 1").expect(200).json();
    assert_eq!(warned(&back, "immutable-field", "path"), ["spec.storageClassName"]);
}

fn dropping_what_holds_data_is_a_warning(backend: Backend) {
    let app = TestApp::start(backend);
    let (claim, settings) = (object("v1", "PersistentVolumeClaim", CLAIM), object("v1", "ConfigMap", ""));
    let (namespace, account) = (object("v1", "Namespace", ""), object("v1", "ServiceAccount", ""));
    install(&app, "a", &[&claim, &namespace, DISKS, &settings, &account]);
    assert_eq!(dry_run(&app, "a", &[&claim, &namespace, DISKS, &account])["warnings"], json!([]));

    let renamed = claim.replace("{name: a}", "{name: b}");
    let lost = warned(&dry_run(&app, "a", &[&renamed, &namespace, DISKS]), "data-loss", "message");
    assert!(matches!(&lost[..], [one] if one.contains("its volume")), "{lost:?}");

    let lost = warned(&install(&app, "a", &[&settings]), "data-loss", "object");
    assert_eq!(lost.len(), 3, "{lost:?}");
    for kind in ["PersistentVolumeClaim", "Namespace", "CustomResourceDefinition"] {
        assert!(lost.iter().any(|object| object.contains(kind)), "{lost:?}");
    }
    assert_eq!(install(&app, "a", &[&account])["warnings"], json!([]));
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
    assert!(warned(&after, "unknown-type", "message")[0].contains("removed in Kubernetes 1.32"), "{after}");
    assert!(warned(&after, "deprecated", "object")[0].contains("Endpoints"), "{after}");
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
        let counts = ["immutable-field", "data-loss"].map(|code| warned(&answer, code, "object").len());
        assert_eq!(counts, [refusals, losses], "{objects:?}");
    }
}
