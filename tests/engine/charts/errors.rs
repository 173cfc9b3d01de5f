//! A refusal names its cause and its place.

use super::{Folder, assert_has, config_map};

#[test]
fn a_failure_shows_its_line_and_the_includes_that_led_there() {
    let helpers = "{{ define \"outer\" }}\n{{ include \"inner\" . }}{{ end }}\n{{ define \"inner\" }}\n  {{ fail \"no name\" }}{{ end }}";
    let user = config_map("  a: {{ include \"outer\" . }}");
    let ran = Folder::with(&[("web/templates/_names.tpl", helpers), ("web/templates/a.yaml", &user)]).template("web");
    assert_eq!((ran.code, ran.stdout.as_str()), (Some(1), ""));
    let places = ["web/templates/_names.tpl:4:6", "web/templates/_names.tpl:2", "web/templates/a.yaml:6"];
    assert_has(&ran.stderr, &places);
    assert_has(&ran.stderr, &["no name", "  {{ fail \"no name\" }}"]);
}

#[test]
fn a_chart_for_another_kubernetes_says_what_to_write() {
    let chart = |range| Folder::with(&[("web/Chart.yaml", &format!("{}kubeVersion: '{range}'", super::METADATA))]);
    let newer = chart(">=1.35.0-0");
    assert_eq!(newer.template("web").code, Some(0));
    let as_application = crate::support::manifestry_in(newer.0.path(), &["render", "web"], b"");
    assert_has(&as_application.stderr, &["is for v1.34.0", "write `kubernetes: \"1.35\"` in the application's `spec`"]);
    let older = chart("<1.35.0-0");
    assert_has(&older.error("web"), &["is for v1.36.0", "pass `--kube-version 1.34`"]);
    assert_eq!(older.template("web --kube-version 1.34").code, Some(0));
}

#[test]
fn a_nil_pointer_names_the_missing_value() {
    let template = config_map("  {{- with .Values.db }}\n  a: {{ .lgoin.user }}\n  {{- end }}");
    let folder = Folder::with(&[("web/values.yaml", "db: {login: {user: a}}"), ("web/templates/a.yaml", &template)]);
    assert_has(&folder.error("web"), &["web/templates/a.yaml:7:", "the value `db.lgoin` is missing", "`login`?"]);
}

#[test]
fn output_that_is_not_yaml_points_at_the_line_that_printed_it() {
    let folder = Folder::with(&[
        ("web/templates/_note.tpl", "{{ define \"note\" }}\n  a: b\n  note: {{ .Values.note }}\n{{ end }}"),
        ("web/templates/a.yaml", &config_map("{{ include \"note\" . }}")),
        ("prod.yaml", "\nnote: 'ready: yes'"),
    ]);
    let parts = ["syntax web/templates/_note.tpl:3:", "printed:   note: ready: yes", "prod.yaml:2"];
    assert_has(&folder.error("web -f prod.yaml"), &parts);
}

#[test]
fn a_template_that_does_not_parse_names_the_mistake() {
    for (template, parts) in [
        ("a: b\n{{ if .Values.a }}\nc: d\n", [":2:", "end"]),
        ("\n\n{{ .Values.a | qoute }}", [":3:", "`quote`?"]),
        ("{{ include \"nmae\" . }}{{ define \"name\" }}a{{ end }}", [":1:", "`name`?"]),
        ("\n{{ $a }}", [":2:", "$a"]),
    ] {
        assert_has(&Folder::with(&[("web/templates/a.yaml", template)]).error("web"), &parts);
    }
}

#[test]
fn the_schemas_refusal_is_at_the_users_line() {
    let schema = r#"{"properties": {"port": {"type": "integer"}}}"#;
    let folder = Folder::with(&[("web/values.schema.json", schema), ("prod.yaml", "# ports\nport: http")]);
    assert_has(&folder.error("web -f prod.yaml"), &["prod.yaml:2:", "integer"]);
}

#[test]
fn check_refuses_what_a_cluster_would() {
    let service =
        "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec:\n  ports:\n    - port: {{ .Values.port }}\n";
    let folder = Folder::with(&[
        ("web/values.yaml", "port: 80\ntag: a"),
        ("web/templates/service.yaml", service),
        ("web/templates/a.yaml", &config_map("  tag: {{ .Values.tag }}")),
        ("prod.yaml", "\n\nport: 70000"),
    ]);
    assert_eq!(folder.template("web --check").stdout, folder.template("web").stdout);
    assert_eq!(folder.template("web -f prod.yaml").code, Some(0));
    assert_has(&folder.error("web -f prod.yaml --check"), &["prod.yaml:3:", "65535"]);
    // No value is changed, so a number stays one, and a ConfigMap takes none.
    assert_has(&folder.error("web --set tag=1 --check"), &["type-mismatch"]);
}

#[test]
fn the_schemas_refusal_names_the_key_or_counts_the_items() {
    let schema = r#"{"$schema": "http://json-schema.org/draft-07/schema#", "properties": {
        "labels": {"propertyNames": {"maxLength": 3}}, "pair": {"items": [{}], "additionalItems": false},
        "mode": {"enum": ["a", 1, [2], {"b": [null]}]}}}"#;
    let folder = Folder::with(&[("web/values.schema.json", schema), ("fits.yaml", "mode: {b: [~]}")]);
    assert_has(&folder.error("web --set labels.toolong=1"), &["\"toolong\" is longer than 3"]);
    assert_has(&folder.error("web --set pair={a,b,c}"), &["allows 1, and it has 3"]);
    for (arguments, code) in
        [("-f fits.yaml", 0), ("--set mode={2}", 0), ("--set-string mode=1", 1), ("--set mode.b=1", 1)]
    {
        assert_eq!(folder.template(&format!("web {arguments}")).code, Some(code), "{arguments}");
    }
}
