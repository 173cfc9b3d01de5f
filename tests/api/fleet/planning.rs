//! What a `plan` token is told depends on no stored secret.

use serde_json::{Value, json};

use crate::support::charts::{Chart, config_map, secret};
use crate::support::documents::*;
use crate::support::{Backend, Client, TestApp};

on_both_databases!(
    servers_that_differ_only_in_their_secrets_give_the_same_plans,
    a_plan_shows_the_change_and_stores_nothing,
    an_error_that_a_stand_in_causes_is_a_warning,
);

const FROM_SECRETS: &str = "valuesFrom: [{parameterSet: secrets}]";

fn component(schema: &str, data: &str) -> String {
    format!(
        "apiVersion: manifestry/v1\nkind: Component\nmetadata: {{name: own}}\nspec:\n  values: {{password: '', pin: 0, flag: false}}\n  \
         schema: {{{schema}}}\n  resources:\n    - {{apiVersion: v1, kind: ConfigMap, metadata: {{name: own}}, data: {{{data}}}}}\n"
    )
}

fn chart(data: &str) -> Chart {
    let generated = secret("made", "key: {{ randAlphaNum 20 }}");
    Chart::new("site", "1.0.0")
        .with("templates/made.yaml", &generated)
        .with("templates/open.yaml", &config_map("open", data))
}

fn server(backend: Backend, secrets: &str, comment: &str) -> (TestApp, Client) {
    let app = TestApp::start(backend);
    let applications = ["own", "site"].map(|name| application(name, &format!("componentName: {name}, {FROM_SECRETS}")));
    let documents = [
        &(comment.to_owned() + &sensitive_set("secrets", secrets)),
        &component("", "a: b"),
        &applications[0],
        &applications[1],
    ];
    let stored = chart(
        "a: {{ if hasPrefix \"a\" .Values.password }}first{{ else }}second{{ end }}\nsum: {{ .Values.password | sha256sum }}",
    );
    app.post_form("/v1/apply?namespace=team&owner=repo", &[&stored], &documents.map(String::as_str)).expect(200);
    let planner = app.token("planner", "team", "plan");
    (app, planner)
}

fn servers_that_differ_only_in_their_secrets_give_the_same_plans(backend: Backend) {
    let first = "password: alpha, pin: 7, flag: true";
    let servers = [
        server(backend, first, ""),
        server(backend, "password: 'a much longer: [secret', pin: 123456789, flag: false", "# two\n# lines\n"),
        server(backend, "password: '', pin: 0.5, flag: no", ""),
    ];
    let same = |ask: &dyn Fn(&Client) -> crate::support::Answer| {
        let answers = servers.each_ref().map(|(_, planner)| {
            let answer = ask(planner);
            let mut json = answer.json();
            ["requestId", "id", "createdAt"]
                .into_iter()
                .for_each(|field| drop(json.as_object_mut().unwrap().remove(field)));
            (answer.status, json)
        });
        assert!(matches!(answers[0].0, 200 | 409 | 422), "{answers:?}");
        assert_eq!([&answers[0], &answers[0]], [&answers[1], &answers[2]]);
    };
    let path = "/v1/apply?namespace=team&dryRun=true";

    for expression in [
        "values.password",
        "values.password.startsWith('al') ? 'x' : 'y'",
        "size(values.password)",
        "sha256(values.password)",
        "values.pin > 100 ? 1 : null",
        "1 / (values.pin - 7)",
        "[1][size(values.password) - 5]",
        "values.flag ? 'on' : null",
        "fromYaml(values.password)",
        "int(values.password)",
        "values.password == 'alpha' ? 1 / 0 : 1",
    ] {
        for data in [
            format!("a: \"${{{{ {expression} }}}}\""),
            format!("\"k${{{{ {expression} }}}}\": v"),
            format!("a: {{$if: \"({expression}) == 1\", b: c}}"),
        ] {
            same(&|planner| planner.post(path, component("", &data)));
        }
    }
    for schema in [
        "password: {maxLength: 5}",
        "password: {pattern: '^al'}",
        "pin: {maximum: 10}",
        "flag: {const: true}",
        "pin: {type: integer}",
    ] {
        same(&|planner| planner.post(path, component(&format!("properties: {{{schema}}}"), "a: c")));
    }
    for template in [
        "a: {{ .Values.password | quote }}",
        "{{ if eq .Values.password \"alpha\" }}found: it{{ end }}\nb: c",
        "{{ if gt (len .Values.password) 5 }}{{ fail \"long\" }}{{ end }}b: c",
        "{{ fail .Values.password }}",
        "{{ range $i := until (len .Values.password) }}\nk{{ $i }}: v{{ end }}\nb: c",
        "a: {{ .Values.password }}",
        "{{ if .Values.flag }}a: {{ randAlpha 3 }}{{ end }}\nb: c",
        "a: {{ now | quote }}",
        "a: {{ tpl .Values.password . | quote }}",
        "{{ if hasPrefix \"a\" (randAlpha 1 | lower) }}a: b{{ end }}\nb: c",
        "a: {{ .Values | toJson | b64enc }}",
        // The very bytes that one server has stored.
        "a: first\nsum: {{ \"alpha\" | sha256sum }}",
    ] {
        same(&|planner| planner.post_form(path, &[&chart(template)], &[]));
    }
    same(&|planner| planner.post(path, sensitive_set("secrets", first)));
    same(&|planner| planner.post(&format!("{path}&owner=repo&prune=true"), set("only", "")));
    same(&|planner| planner.post("/v1/namespaces/team/applications/site/rollback?dryRun=true", "to: 1"));
    same(&|planner| planner.post("/v1/namespaces/team/applications/site/rotate?dryRun=true", ""));
    same(&|planner| planner.delete("/v1/namespaces/team/applications/site/rollback?dryRun=true"));
}

fn a_plan_shows_the_change_and_stores_nothing(backend: Backend) {
    let (app, planner) = server(backend, "password: alpha, pin: 7, flag: true", "");
    let head = app.json("/v1/events/checkpoint");
    let edited = application(
        "site",
        &format!(
            "componentName: site, {FROM_SECRETS}, patches: [{{target: {{name: open}}, path: data.new, value: x}}]"
        ),
    );
    let plan = planner.try_apply("&dryRun=true", &[&edited]).expect(200).json();
    let objects = &plan["renders"][0]["diff"]["objects"];
    assert_eq!(
        (column(objects, "object"), column(&objects[0]["fields"], "path")),
        (json!(["ConfigMap/open"]), json!(["data.new"]))
    );
    assert_eq!(plan["renders"][0]["digest"], Value::Null);

    let plan = planner.try_apply("&dryRun=true&owner=repo&prune=true", &[&set("only", "")]).expect(200).json();
    assert_eq!(column(&plan["documents"], "name"), json!(["only", "own", "site", "own", "site"]));
    planner.try_apply("", &[&edited]).problem(403, "forbidden");
    planner.try_apply("&dryRun=true", &[&in_namespace("other", &set("a", ""))]).problem(403, "forbidden");
    planner.get("/v1/namespaces/team/applications/site/manifests").problem(403, "forbidden");
    assert!(!planner.get("/v1/namespaces/team/parametersets/secrets").expect(200).text().contains("alpha"));
    assert_eq!(app.json("/v1/events/checkpoint"), head);
    app.token("reader", "team", "read").try_apply("&dryRun=true", &[&edited]).problem(403, "forbidden");
}

fn an_error_that_a_stand_in_causes_is_a_warning(backend: Backend) {
    let (_app, planner) = server(backend, "password: alpha, pin: 7, flag: true", "");
    let codes = |plan: &Value| {
        Vec::from_iter(
            plan["warnings"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|it| it["code"] == "stand-in")
                .map(|it| it["application"].clone()),
        )
    };
    let plan = planner
        .try_apply("&dryRun=true", &[&component("properties: {password: {pattern: '^al'}}", "a: c")])
        .expect(200)
        .json();
    assert_eq!(codes(&plan), ["team/own"]);
    assert!(plan["renders"][0]["diff"]["text"].as_str().unwrap().contains("+  a: c"));

    let picky = chart("{{ if ne .Values.password \"alpha\" }}{{ fail \"wrong\" }}{{ end }}a: b");
    let plan = planner.post_form("/v1/apply?namespace=team&dryRun=true", &[&picky], &[]).expect(200).json();
    assert_eq!((codes(&plan), plan["renders"][0].get("diff")), (vec![json!("team/site")], None));

    planner.try_apply("&dryRun=true", &[&component("", "a: '${{ 1 / 0 }}'")]).problem(422, "expression-failed");
    planner.try_apply("&dryRun=true", &[&component("", "'a b': c")]).problem(422, "invalid-value");
}
