//! With a marker in every secret, neither a reader nor a planner finds it.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;

use super::{DEPLOYMENT, PROD, Repo, live};
use crate::support::charts::{config_map, secret};
use crate::support::documents::*;
use crate::support::{Backend, Client, TestApp};
use manifestry_engine::model::Digest;

on_both_databases!(a_reader_finds_no_secret_however_it_is_written);

const MARKERS: [&str; 2] = ["zq7marker9xka1", "zq7marker9xkb2"];

const KUSTOMIZATION: &str = r#"
components: [../../part]
secretGenerator:
- name: db
  # It is MARKER.
  literals:
  - PASSWORD=MARKER
  - "LONG=a MARKER
    MARKER"
  files: [key.pem, config=config.yaml]
  envs: [db.env]
- {name: old, behavior: replace, literals: [A=MARKER]}
configMapGenerator:
- {name: copied, literals: [URL=none]}
- {name: source, literals: [TOKEN=MARKER, PLAIN=visible-literal]}
generators:
- plugin.yaml
- |
  apiVersion: builtin
  kind: SecretGenerator
  metadata: {name: inline}
  literals: [A=MARKER]
helmCharts:
- {name: sign, releaseName: a, valuesFile: values.yaml, valuesInline: {inline: MARKER}}
patchesStrategicMerge:
- |
  {apiVersion: v1, kind: Secret, metadata: {name: written}, stringData: {first: MARKER}}
  ---
  {apiVersion: v1, kind: Secret, metadata: {name: written}, stringData: {second: MARKER}}
patches:
- path: merge.yaml
  target: {kind: Secret, name: written}
- path: operations.json
  target: {kind: Secret, name: written}
- path: idle.yaml
  target: {kind: Secret, name: absent}
- target: {kind: Secret, name: written}
  patch: '[{"op": "add", "path": "/stringData/line", "value": "MARKER"}]'
- target: {kind: Secret, name: local}
  patch: |
    - {op: add, path: /data/patched, value: BASE64}
- patch: '{apiVersion: v1, kind: Secret, metadata: {name: deleted}, $patch: delete}'
replacements:
- source: {kind: Secret, name: db, fieldPath: data.PASSWORD}
  targets: [{select: {name: copied}, fieldPaths: [data.URL], options: {delimiter: ":", index: 1}}]
- source: {kind: Secret, name: local, fieldPath: data.patched}
  targets: [{select: {kind: Deployment}, fieldPaths: [metadata.annotations.copy], options: {create: true}}]
- source: {name: source, fieldPath: data.TOKEN}
  targets: [{select: {name: written}, fieldPaths: [stringData.token], options: {create: true}}]
vars:
- {name: WORD, objref: {apiVersion: v1, kind: Secret, name: written}, fieldref: {fieldPath: stringData.plain}}
"#;

const OBJECTS: &str = "\
apiVersion: v1
kind: Secret
metadata:
  name: written
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{\"stringData\": {\"plain\": \"MARKER\"}}'
stringData:
  plain: &word MARKER # MARKER
  alias: *word
  block: |
    a
    MARKER
  folded: >
    MARKER
    MARKER
  overridden: MARKER
---
{apiVersion: v1, kind: Secret, metadata: {name: deleted}, stringData: {a: MARKER}}
---
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Secret, metadata: {name: listed}, data: {a: BASE64}}
- apiVersion: v1
  kind: Secret
  metadata: {name: local, annotations: {config.kubernetes.io/local-config: 'true'}}
  data: {a: BASE64}
";

/// Every way to write a secret that we know of.
fn planted(marker: &str) -> Repo {
    let uses = "          args: [--word=$(WORD)]\n          envFrom: [{secretRef: {name: db}}, {configMapRef: {name: copied}}]\n";
    let values = "a: {{ .Values.inline }}\nb: {{ .Values.file }}\nc: x{{ .Values.own }}";
    let digest = config_map("checks", "sum: x{{ print .Values.inline .Values.file | sha256sum }}");
    let repo = Repo::with_prod(KUSTOMIZATION)
        .with("base/kustomization.yaml", "resources: [web.yaml, secrets.yaml]\nSecretGenerator: [{name: old, literals: [B=MARKER], envs: [old.env]}]")
        .with("base/web.yaml", &format!("{DEPLOYMENT}{uses}"))
        .with("base/secrets.yaml", OBJECTS)
        .with("base/old.env", "C=MARKER")
        .with("part/kustomization.yaml", "kind: Component\nsecretGenerator: [{name: part, literals: [A=MARKER]}]");
    let own = [
        ("key.pem", "MARKER"),
        ("config.yaml", "word: MARKER"),
        ("db.env", "# MARKER\nUSER=MARKER"),
        (
            "plugin.yaml",
            "{apiVersion: builtin, kind: SecretGenerator, metadata: {name: made}, literals: [A=MARKER], files: [made.txt]}",
        ),
        ("made.txt", "MARKER"),
        ("merge.yaml", "{apiVersion: v1, kind: Any, metadata: {name: any}, stringData: {overridden: x-MARKER}}"),
        (
            "operations.json",
            r#"[{"op": "add", "path": "/stringData/json", "value": "MARKER"}, {"op": "copy", "from": "/stringData/json", "path": "/metadata/annotations/json"}]"#,
        ),
        ("idle.yaml", "- {op: add, path: /data/a, value: BASE64}"),
        ("values.yaml", "file: MARKER\ninline: overridden-MARKER"),
        ("charts/sign/Chart.yaml", "{apiVersion: v2, name: sign, version: 1.0.0}"),
        ("charts/sign/values.yaml", "own: MARKER"),
        ("charts/sign/.env", "A=MARKER"),
        ("charts/sign/templates/secret.yaml", &secret("charted", &format!("{values}\nd: MARKER"))),
        ("charts/sign/templates/checks.yaml", &digest),
    ];
    let repo = own.into_iter().fold(repo, |repo, (path, text)| repo.with(&format!("overlays/prod/{path}"), text));
    let mark = |text: String| text.replace("MARKER", marker).replace("BASE64", &BASE64_STANDARD.encode(marker));
    Repo(repo.0.into_iter().map(|(path, text)| (path, mark(text))).collect())
}

/// The markers in any encoding, and whatever would confirm a guess at one.
fn traces(app: &Client, repos: &[Repo]) -> Vec<String> {
    let mut traces = Vec::from_iter((0..3).map(|skipped| BASE64_STANDARD.encode(&MARKERS[0][skipped..skipped + 9])));
    traces.push(MARKERS[0][..9].into());
    let texts = repos.iter().flat_map(|it| it.0.values());
    let secret_files = Vec::from_iter(texts.filter(|text| traces.iter().any(|trace| text.contains(trace))));
    traces.extend(secret_files.into_iter().map(|text| Digest::of(text).hex()[..12].to_owned()));
    for page in [format!("{PROD}/revisions"), format!("{SHOP}/renders")] {
        let digests = column(&app.json(&page), "digest");
        traces.extend(digests.as_array().unwrap().iter().map(|it| it.as_str().unwrap()[7..19].to_owned()));
    }
    for number in 1..=repos.len() {
        let objects = app.json(&format!("{SHOP}/renders/{number}/manifests?format=json"))["items"].take();
        for object in objects.as_array().unwrap() {
            let hash = object["metadata"]["name"].as_str().unwrap().split_once('-').map(|(_, hash)| hash);
            traces.extend(hash.into_iter().chain(object["data"]["sum"].as_str()).map(String::from));
        }
    }
    traces
}

#[track_caller]
fn assert_clean(place: &str, text: &str, traces: &[String]) {
    if let Some(at) = traces.iter().find_map(|trace| text.find(trace)) {
        let around = text.floor_char_boundary(at.saturating_sub(400))..text.floor_char_boundary(at + 300);
        panic!("{place} gives a secret away: {}", &text[around]);
    }
}

fn a_reader_finds_no_secret_however_it_is_written(backend: Backend) {
    let (app, repos) = (TestApp::start(backend), MARKERS.map(planted));
    repos[0].install(&app);
    let written = repos[1].send(&app, "").expect(200).text();
    assert!(live(&app, "Deployment").to_string().contains(&format!("--word={}", MARKERS[1])));
    let (traces, reader) = (traces(&app, &repos), app.token("reader", "*", "read"));
    assert_clean("the answer to the write", &written, &traces[..4]);

    let (component, application) = ("/components/team/prod", "/applications/team/shop");
    let mut urls =
        Vec::from(["/v1/renders", "/v1/events", "/v1/objects", "/audit", "/fleet", "/components"].map(String::from));
    urls.extend(["?format=json", "/revisions", "/dependents"].map(|tail| format!("{PROD}{tail}")));
    urls.extend(["", "/source", "/revisions", "/timeline", "/readme"].map(|tail| format!("{component}{tail}")));
    for number in 1..=2 {
        urls.extend(
            ["", "/diff", "/diff?from=0", "/explain", "/replay"].map(|tail| format!("{SHOP}/renders/{number}{tail}")),
        );
        urls.extend([format!("{application}/records/{number}"), format!("{application}/diff?to={number}")]);
    }
    urls.iter().for_each(|url| assert_clean(url, &reader.get(url).expect(200).text(), &traces));
    reader.get(PROD).problem(403, "forbidden");

    // From the store this time.
    let second = app.second_server();
    let (writer, reader) = (&second, second.with_token(reader.token.as_deref()));
    let mut closed = Vec::new();
    for (path, text) in &repos[0].0 {
        let (file, page) = (format!("{PROD}/revisions/1/files/{path}"), format!("{component}/revisions/1?file={path}"));
        assert_eq!(writer.get(&file).expect(200).text(), *text);
        assert_clean(path, &writer.get(&page).text(), &traces[..4]);
        let [file, page] = [reader.get(&file), reader.get(&page)];
        assert_clean(path, &(file.text() + &page.text()), &traces);
        assert_eq!(file.status, page.status);
        closed.extend((file.status == 403).then(|| path.rsplit('/').next().unwrap()));
    }
    assert_eq!(closed, ["old.env", ".env", "secret.yaml", "config.yaml", "db.env", "key.pem", "made.txt"]);
    let masked = reader.get(&format!("{PROD}/revisions/1/files/overlays/prod/kustomization.yaml")).text();
    assert!(["PLAIN=visible-literal", "name: db", "path: merge.yaml"].iter().all(|it| masked.contains(it)), "{masked}");
}

#[test]
fn no_error_quotes_a_secret() {
    let (app, repo) = (TestApp::start(Backend::Sqlite), planted(MARKERS[0]));
    repo.install(&app);
    let traces = traces(&app, std::slice::from_ref(&repo));
    for (path, from, to) in [
        ("base/secrets.yaml", "overridden: ", "overridden: [ "),
        ("base/secrets.yaml", "overridden: ", "bad key!: "),
        ("base/secrets.yaml", "overridden: ", "alias: "),
        ("base/secrets.yaml", "name: listed}, data: {a: ", "name: listed}, data: {a: no-base64-"),
        ("base/kustomization.yaml", "B=", ""),
        ("base/kustomization.yaml", "literals", "literal"),
        ("base/kustomization.yaml", "SecretGenerator", "secretGenerators"),
        ("overlays/prod/db.env", "USER=", "B A D="),
        ("overlays/prod/operations.json", "\"add\"", "\"test\""),
        ("overlays/prod/operations.json", "/stringData/json\", \"value", "/stringData/a/b\", \"value"),
        ("overlays/prod/kustomization.yaml", "\"/stringData/line\",", "\"/stringData/line\""),
        ("overlays/prod/kustomization.yaml", "{op: add, path: /data/patched", "{op: sum, path: /data/patched"),
    ] {
        let broken = repo.clone().with(path, &repo.0[path].replacen(from, to, 1));
        let answer = broken.send(&app, "");
        assert!(matches!(answer.status, 400 | 422), "{to} gave {}", answer.text());
        assert_clean(to, &answer.text(), &traces[..4]);
    }
}

#[test]
fn a_plan_learns_nothing_of_stored_secrets() {
    let answers = MARKERS.map(|stored| {
        let app = TestApp::start(Backend::Sqlite);
        planted(stored).install(&app);
        let planner = app.token("planner", "team", "plan");
        let shop = |patch: &str| application("shop", &format!("componentName: prod, patches: [{patch}]"));
        let guess = format!(
            "{{target: {{kind: Deployment}}, path: 'spec.template.spec.containers[0].args[0]', value: --word={}}}",
            MARKERS[0]
        );
        let opened = "{target: {kind: Secret, name: written}, path: kind, value: ConfigMap}";
        let edited = planted(MARKERS[0])
            .with("base/web.yaml", &planted(MARKERS[0]).0["base/web.yaml"].replace("web:1", "web:2"));
        let plans = [
            planted(MARKERS[0]).send(&planner, "&dryRun=true").expect(200),
            edited.send(&planner, "&dryRun=true").expect(200),
            Repo::with_prod("").send(&planner, "&dryRun=true").expect(200),
            planner.try_apply("&dryRun=true", &[&shop(&guess)]),
            planner.try_apply("&dryRun=true", &[&shop(opened)]),
            planner.try_apply("&dryRun=true", &[&application("other", "componentName: prod")]),
        ];
        let changed = |plan: usize| column(&plans[plan].json()["renders"][0]["diff"]["objects"], "object");
        assert_eq!((changed(0).to_string(), changed(1).to_string()), ("[]".into(), r#"["Deployment/web"]"#.into()));
        plans.map(|plan| {
            (
                plan.status,
                Value::from_iter(
                    ["documents", "renders", "errors", "warnings", "hazards"].map(|it| plan.json()[it].take()),
                ),
            )
        })
    });
    // So a right guess and a wrong one look alike.
    let [right, wrong]: [[(u16, Value); 6]; 2] = answers;
    right.into_iter().zip(wrong).for_each(|(right, wrong)| assert_eq!(right, wrong));
}

#[test]
fn one_with_secrets_serves_only_its_own_namespace() {
    let app = TestApp::start(Backend::Sqlite);
    let other = in_namespace("other", &application("shop", "componentName: team/prod"));
    Repo::with_prod("secretGenerator: [{name: db, literals: [A=b]}]").send(&app, "").expect(200);
    app.try_apply("", &[&other]).problem(422, "not-found");
    Repo::with_prod("").send(&app, "").expect(200);
    app.apply(&[&other]);
}
