//! A chart through the whole pipeline.

use serde_json::{Value, json};

use super::{fields, shop, warnings, web};
use crate::support::charts::{Chart, config_map};
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

on_both_databases!(an_upgrade_that_breaks_one_user_is_refused_and_its_diff_names_the_defaults);

fn names(app: &TestApp) -> Value {
    column(&column(&app.json(&format!("{SHOP}/manifests?format=json")), "metadata"), "name")
}

#[test]
fn a_layers_numbers_print_as_written_and_compute_as_in_helm() {
    let data = r#"image: web:{{ .Values.tag }}
        quoted: {{ quote .Values.big }}
        printed: {{ printf "%v-%v" .Values.zip .Values.own | quote }}
        encoded: {{ toString .Values.tag | b64enc | quote }}
        yaml: {{ toYaml (dict "a" .Values.tag) | quote }}
        json: {{ toJson (list .Values.tag) | quote }}
        sum: "{{ addf .Values.tag 1 }}"
        typed: {{ typeOf .Values.id }} {{ .Values.id }}"#;
    let chart = web("1.0.0", &[&config_map("web", &data.replace("        ", ""))])
        .with("values.yaml", "own: 1.10")
        .with("values.schema.json", r#"{"properties": {"id": {"type": "string"}}}"#);
    let (app, shop) = (TestApp::start(Backend::Sqlite), shop("tag: 1.10, big: 10000000, zip: 01234, id: 007"));
    app.install(&[&chart], &[&shop]);
    let expected = json!({
        "image": "web:1.10", "quoted": "10000000", "printed": "01234-1.1", "encoded": "MS4xMA==", "yaml": "a: 1.10",
        "json": "[1.10]", "sum": "2.1", "typed": "string 007",
    });
    assert_eq!(live_data(&app, SHOP), expected);
    let conversions = column(&app.json(&format!("{SHOP}/renders/1"))["conversions"], "value").to_string();
    assert!(["1.10", "10000000", "01234", "007"].iter().all(|value| conversions.contains(value)), "{conversions}");
    let previewed = app.post_form("/v1/preview?namespace=team", &[&chart], &[&shop]).expect(200);
    assert_eq!(previewed.text(), app.get(&format!("{SHOP}/manifests")).text());
}

#[test]
fn a_block_that_ends_a_document_keeps_the_line_end_that_helm_prints() {
    let block = |name: &str, header: &str| {
        format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}}}\ndata:\n  a: {header}\n    text")
    };
    let chart = web("1.0.0", &[&[block("cut", "|"), block("stripped", "|-"), block("last", ">")].join("\n---\n")])
        .with("crds/a.yaml", &block("file", "|"));
    let app = TestApp::start(Backend::Sqlite);
    app.install(&[&chart], &[&shop("")]);
    let data = column(&app.json(&format!("{SHOP}/manifests?format=json")), "data");
    assert_eq!(column(&data, "a"), json!(["text\n", "text\n", "text", "text\n"]));
}

#[test]
fn the_release_and_the_cluster_come_from_the_application() {
    let has = |name: &str| format!("{{{{ .Capabilities.APIVersions.Has {name:?} }}}}");
    let data = format!(
        "is: {{{{ .Release.Name }}}} {{{{ .Release.Namespace }}}} {{{{ .Capabilities.KubeVersion }}}} {} {}",
        has("apps/v1/Deployment"),
        has("a.example/v1")
    );
    let app = TestApp::start(Backend::Sqlite);
    app.install(&[&web("1.0.0", &[&config_map("web", &data)])], &[&shop("")]);
    assert_eq!(fields(&app)["web.is"], "shop team v1.34.0 true false");
    let cluster = "  targetNamespace: edge\n  kubernetes: 1.30\n  apiVersions: [a.example/v1]\n";
    app.apply(&[&(application("shop", "componentName: web, name: front") + cluster)]);
    assert_eq!(fields(&app)["web.is"], "front edge v1.30.0 true true");
}

#[test]
fn hooks_crds_and_schema_defaults_are_as_the_instance_says() {
    let hook = |name: &str, when: &str| config_map(&format!("{name}\n  annotations: {{helm.sh/hook: {when}}}"), "a: b");
    let crd = std::fs::read_to_string(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/crates/server/src/http/openapi/examples/demo.yaml"
    ))
    .unwrap();
    let part = Chart::new("part", "1.0.0").with("crds/a.yaml", crd.rsplit("---\n").next().unwrap());
    let twice = "apiVersion: v2\nname: web\nversion: 1.0.0\ndependencies: [{name: part, version: '*', alias: a}, {name: part, version: '*', alias: b}]";
    let own = config_map("web", "port: '{{ .Values.port }}'");
    let chart =
        web("1.0.0", &[&own, &hook("migrate", "pre-upgrade"), &hook("wipe", "pre-delete"), &hook("probe", "test")])
            .with("Chart.yaml", twice)
            .with("values.schema.json", r#"{"properties": {"port": {"default": 80}}}"#)
            .with("templates/NOTES.txt", "{{ if .Values.refuse }}{{ fail \"not so\" }}{{ end }}")
            .with_subchart("part", &part);

    let app = TestApp::start(Backend::Sqlite);
    let applied = app.install(&[&chart], &[&shop("")]);
    assert_eq!(
        (names(&app), &fields(&app)["web.port"][..]),
        (json!(["greetings.demo.example.com", "web", "migrate"]), "")
    );
    let message = applied["warnings"][0]["message"].as_str().unwrap();
    assert!(
        warnings(&applied) == json!(["helm-hook"]) && message.contains("migrate") && message.contains("wipe"),
        "{applied}"
    );
    assert!(!message.contains("probe"));

    let applied =
        app.apply(&[&application("shop", "componentName: web, hooks: none, crds: false, schemaDefaults: true")]);
    assert_eq!(
        (names(&app), warnings(&applied), &fields(&app)["web.port"][..]),
        (json!(["web"]), json!(["left-behind"]), "80")
    );
    app.apply(&[&application("shop", "componentName: web, hooks: all, crds: false")]);
    assert_eq!(names(&app), json!(["web", "probe", "migrate"]));
    app.try_apply("", &[&shop("refuse: true")]).problem(422, "template-failed");
}

#[test]
fn fields_are_patched_checked_and_explained() {
    let app = TestApp::start(Backend::Sqlite);
    let instance = "componentName: site, valuesFrom: [{parameterSet: prod}], \
        patches: [{target: {kind: Deployment}, path: spec.paused, value: true}]";
    app.install(&[&Chart::example()], &[&set("prod", "replicaCount: 3"), &application("shop", instance)]);
    let explain =
        |path: &str| app.json(&format!("{SHOP}/renders/1/explain?object=Deployment&path={path}"))["items"][0].take();
    let place = |it: &Value| format!("{} {} {}", it["document"], it["file"], it["line"]).replace('"', "");
    let replicas = explain("spec.replicas");
    assert_eq!(place(&replicas["source"]), "ParameterSet/team/prod null 5");
    assert_eq!(place(&replicas["via"][0]), "Component/team/site templates/deployment.yaml 8");
    assert_eq!(place(&replicas["overrode"][0]["source"]), "Component/team/site values.yaml 1");
    assert_eq!(explain("spec.paused")["source"]["document"], "ApplicationConfiguration/team/shop");

    let error = app.try_apply("", &[&set("prod", "replicaCount: -1")]).problem(422, "invalid-value");
    assert_eq!(place(&error["source"]), "ParameterSet/team/prod null 5");

    let link = "/components/team/site/revisions/1?line=1&amp;file=templates%2Fdeployment.yaml";
    assert!(app.get("/applications/team/shop/records/1").expect(200).text().contains(link));
    assert!(app.get(&link.replace("&amp;", "&")).expect(200).text().contains("checksum/secret"));
    assert!(app.get("/components/team/site/source").expect(200).text().contains("templates/_helpers.tpl"));
}

fn an_upgrade_that_breaks_one_user_is_refused_and_its_diff_names_the_defaults(backend: Backend) {
    let chart = |version, data, values| web(version, &[&config_map("web", data)]).with("values.yaml", values);
    let app = TestApp::start(backend);
    let blog = application("blog", "componentName: web");
    app.install(&[&chart("1.0.0", "a: x{{ .Values.old }}", "old: a\nsize: 1")], &[&shop("old: b"), &blog]);
    let breaking = chart("2.0.0", "a: {{ if .Values.old }}{{ fail \"`old` is gone\" }}{{ end }}x", "size: 2");
    let error = app.post_form("/v1/apply?namespace=team", &[&breaking], &[]).problem(422, "template-failed");
    assert_eq!((&error["application"], &error["source"]["file"]), (&json!("team/shop"), &json!("templates/9.yaml")));

    let applied = app.install(&[&chart("2.0.0", "a: x{{ .Values.new }}", "new: a\nsize: 2")], &[]);
    assert_eq!(warnings(&applied), json!(["unused-value"]));
    let diff = app.json(&format!("{SHOP}/renders/2/diff"));
    let defaults = json!([
        {"path": "new", "change": "added", "to": "a"},
        {"path": "size", "change": "changed", "from": 1, "to": 2},
        {"path": "old", "change": "removed", "from": "a"},
    ]);
    assert_eq!(
        diff["charts"],
        json!([{"namespace": "team", "name": "web", "from": "1.0.0", "to": "2.0.0", "defaults": defaults}])
    );
    assert_eq!(diff["unread"], json!(["old"]));
    assert!(app.get("/applications/team/shop/diff").text().contains("no longer read"));
    app.post(&format!("{SHOP}/rollback"), "to: 1").expect(200);
    assert_eq!(fields(&app)["web.a"], "xb");
    app.database.verify(&["--replay"]).unwrap();
}
