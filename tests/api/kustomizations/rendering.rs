//! What an application makes of a kustomization, and what its records say.

use serde_json::{Value, json};

use super::{DEPLOYMENT, Repo, live};
use crate::support::charts::{config_map, object};
use crate::support::documents::*;
use crate::support::{Backend, Client, TestApp};

on_both_databases!(a_field_names_its_file_its_writer_and_what_it_overrode, losing_a_claim_is_a_hazard);

fn explained(client: &Client, object: &str, path: &str) -> Value {
    client.json(&format!("{SHOP}/renders/latest/explain?object={object}&path={path}"))["items"][0].take()
}

fn a_field_names_its_file_its_writer_and_what_it_overrode(backend: Backend) {
    let app = TestApp::start(backend);
    let repo = |comment: &str, replicas: u32, [first, second]: [&str; 2]| {
        let patch = format!(
            "patches:\n- target: {{kind: Deployment}}\n  patch: |\n    - op: replace\n      path: /spec/replicas\n      value: {replicas}"
        );
        Repo::with_prod(&format!(
            "{comment}{patch}\nconfigMapGenerator: [{{name: c, envs: [c.env], files: [all=all.yaml]}}]"
        ))
        .with("overlays/prod/c.env", &format!("FIRST={first}\nSECOND={second}\n"))
        .with("overlays/prod/all.yaml", &format!("a: 1\nb: {second}\n"))
    };
    repo("", 2, ["a", "a"]).send(&app, "&author=Zoe").expect(200);
    app.apply(&[&application("shop", "componentName: prod")]);
    repo("", 3, ["a", "a"]).send(&app, "&author=Ada").expect(200);
    let changed = &app.json(&format!("{SHOP}/renders/2/diff"))["objects"][0]["fields"];
    assert_eq!(*changed, json!([{"path": "spec.replicas", "change": "changed", "from": 2, "to": 3}]));
    let last = repo("# Why.\n", 3, ["a", "b"]);
    last.with("base/web.yaml", &DEPLOYMENT.replace("web:1", "web:2")).send(&app, "&author=Bob").expect(200);

    for app in [app.second_server(), app] {
        let field = explained(&app, "Deployment", "spec.replicas");
        let place = |at: &Value| format!("{} {}:{}", at["document"], at["file"], at["line"]).replace('"', "");
        assert_eq!(place(&field["source"]), "Component/team/prod overlays/prod/kustomization.yaml:8");
        assert_eq!(field["source"]["text"], "      value: 3");
        assert_eq!(place(&field["setBy"]), "Component/team/prod overlays/prod/kustomization.yaml:7");
        assert_eq!(place(&field["overrode"][0]["source"]), "Component/team/prod base/web.yaml:5");
        for (object, path, author) in [
            ("Deployment", "spec.replicas", "Ada"),
            ("Deployment", "spec.template.spec.containers[0].name", "Zoe"),
            ("Deployment", "spec.template.spec.containers[0].image", "Bob"),
            ("ConfigMap", "data.FIRST", "Zoe"),
            ("ConfigMap", "data.SECOND", "Bob"),
            ("ConfigMap", "data.all", "Bob"),
        ] {
            assert_eq!(explained(&app, object, path)["setBy"]["author"], author, "{path}");
        }
        app.database.verify(&["--replay"]).unwrap();
    }
}

#[test]
fn overlays_that_share_a_base_each_name_themselves() {
    let app = TestApp::start(Backend::Sqlite);
    let broken = DEPLOYMENT.replace("replicas: 1", "replicas: 1\n  unknown: 1");
    let both = "&path=overlays/prod&path=overlays/staging";
    let repo = Repo::with_prod("").overlay("staging", "");
    repo.send(&app, both).expect(200);
    app.apply(&[&application("shop", "componentName: prod"), &application("test", "componentName: staging")]);
    let errors = repo.with("base/web.yaml", &broken).send(&app, both).expect(422).json()["errors"].take();
    let sources = column(&errors, "source");
    assert_eq!(column(&sources, "document"), json!(["Component/team/prod", "Component/team/staging"]));
    assert_eq!(column(&sources, "text"), json!(["  unknown: 1", "  unknown: 1"]));
}

fn losing_a_claim_is_a_hazard(backend: Backend) {
    let app = TestApp::start(backend);
    let claim = object(
        "PersistentVolumeClaim",
        "data",
        "spec",
        "accessModes: [ReadWriteOnce]\nresources: {requests: {storage: 1Gi}}",
    );
    let with_claim = |lines| Repo::with_prod(lines).with("base/web.yaml", &claim);
    with_claim("").install(&app);
    with_claim("namePrefix: new-").send(&app, "").problem(409, "data-loss");
    with_claim("namePrefix: new-").send(&app, "&accept=data-loss").expect(200);
}

#[test]
fn it_takes_patches_and_no_values_and_its_scalars_arrive_as_written() {
    let app = TestApp::start(Backend::Sqlite);
    let labelled = DEPLOYMENT.replace("metadata: {name: web}", "metadata: {name: web, labels: {version: 1.10}}");
    let custom = "apiVersion: example.com/v1\nkind: Sign\nmetadata: {name: a}\nspec: {country: no, lit: true}\n";
    Repo::with_prod("").with("base/web.yaml", &format!("{labelled}---\n{custom}")).install(&app);
    assert_eq!(live(&app, "Deployment")["metadata"]["labels"]["version"], "1.10");
    assert_eq!(live(&app, "Sign")["spec"], json!({"country": "no", "lit": true}));
    let record = app.json(&format!("{SHOP}/renders/1"));
    assert_eq!(column(&record["conversions"], "value"), json!(["1.10"]));
    assert_eq!(column(&record["warnings"], "code"), json!(["unknown-type"]));

    let shop = |fields: &str| application("shop", &format!("componentName: prod, {fields}"));
    app.try_apply("", &[&shop("values: {replicas: 2}")]).problem(422, "unknown-parameter");
    app.try_apply("", &[&shop("hooks: none")]).problem(422, "invalid-document");
    app.apply(&[&shop("patches: [{target: {kind: Deployment}, path: spec.replicas, value: 4}]")]);
    assert_eq!(live(&app, "Deployment")["spec"]["replicas"], 4);
}

#[test]
fn its_charts_see_the_applications_cluster_and_may_generate_nothing() {
    let app = TestApp::start(Backend::Sqlite);
    let fields = "cluster: {{ .Capabilities.KubeVersion.Version }}\nword: {{ .Values.word | default (randAlpha 9) }}";
    let repo = |values: &str| {
        Repo::default()
            .with("prod/kustomization.yaml", &format!("helmCharts: [{{name: sign, releaseName: a{values}}}]"))
            .with("prod/charts/sign/Chart.yaml", "{apiVersion: v2, name: sign, version: 1.0.0}")
            .with("prod/charts/sign/values.yaml", "word: ''")
            .with("prod/charts/sign/templates/a.yaml", &config_map("a", fields))
    };
    assert_eq!(repo("").send(&app, "").problem(422, "generated-value")["path"], "data.word");
    repo(", valuesInline: {word: given}").send(&app, "").expect(200);
    app.apply(&[&(application("shop", "componentName: prod") + "  kubernetes: '1.31'\n")]);
    assert_eq!(live(&app, "ConfigMap")["data"], json!({"cluster": "v1.31.0", "word": "given"}));
    assert_eq!(explained(&app, "ConfigMap", "data.cluster")["setBy"]["file"], "prod/charts/sign/templates/a.yaml");
    app.database.verify(&["--replay"]).unwrap();
}
