//! In an application a user's value arrives as written, or the render is refused.

use serde_json::json;

use super::application::Shop;
use super::{assert_has, config_map};

fn secret(body: &str) -> String {
    format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: db}}\n{body}\n")
}

fn widget(spec: &str) -> String {
    format!("apiVersion: example.com/v1\nkind: Widget\nmetadata: {{name: web}}\nspec:\n{spec}\n")
}

#[test]
fn a_spoilt_value_is_refused_with_the_spellings_to_choose_from() {
    for (data, values, words) in [
        ("  v: {{ quote .Values.v }}", "v: NO", &["ambiguous-scalar data.v:", "write \"NO\"", "or false"][..]),
        ("  v: {{ .Values.v }}", "v: NO", &["write \"NO\""]),
        ("  {{- toYaml .Values | nindent 2 }}", r#"v: "a\n\n""#, &["ambiguous-scalar data.v:"]),
        ("  {{- toYaml .Values | nindent 2 }}", r#"v: "a\x7f""#, &["invalid-value v:", "control character"]),
        ("  v: {{ quote .Values.v }}", "v: a<no value>", &["invalid-value v:", "`<no value>`"]),
        ("  {{ .Values.v }}: a", "v: NO", &["ambiguous-scalar data.false:"]),
        ("  v: {{ toJson .Values | quote }}", "v: 0123456", &["write \"0123456\"", "or 42798"]),
        ("  v: |\n    {{- toYaml .Values | nindent 4 }}", "v: yes", &["write \"yes\""]),
        ("  v: {{ .Values.v }}", "v: 'a #b'", &["\"a #b\" reaches web/templates/a.yaml as \"a\"", "patch"]),
        ("  v: \"{{ .Values.v }}\"", r"v: 'C:\new'", &["ambiguous-scalar data.v:"]),
        ("  v: |\n    {{ .Values.v }}", "v: \"a\\n#b\"", &["ambiguous-scalar data.v:"]),
        ("  v: {{ printf \"%d\" .Values.v | b64enc }}", "v: a", &["type-mismatch data.v:", "`printf`"]),
        ("  v: {{ printf .Values.v | quote }}", "v: 100%", &["`%%`"]),
        ("  v: {{ .Values.v }}\n  v: own", "v: mine", &["duplicate-key data.v:", "twice"]),
        ("  {{- toYaml .Values | nindent 2 }}\ndata: {own: a}", "v: mine", &["duplicate-key data:"]),
    ] {
        let files = &[("templates/a.yaml", &config_map(data)[..])];
        assert_has(&Shop { files, values, ..Shop::default() }.error(), words);
    }
}

#[test]
fn so_is_one_in_a_list_or_in_a_field_without_a_type() {
    for (spec, value) in [
        ("  v:\n  - {{ .Values.v }}\n  - b", "'a #b'"),
        ("  v:\n  - {{ .Values.v }}\n  - b", "'#a'"),
        ("  v:\n    - {{ .Values.v }}", "'#a'"),
        ("  v: [a, {{ .Values.v }}]", "'b,c'"),
        ("  v: {{ .Values.v }}", "'1.10'"),
        ("  v: {{ .Values.v }}", "'NO'"),
    ] {
        let (files, values) = (&[("templates/a.yaml", &widget(spec)[..])], &format!("v: {value}"));
        assert_has(&Shop { files, values, ..Shop::default() }.error(), &["ambiguous-scalar spec.v"]);
    }
}

#[test]
fn what_arrives_intact_or_is_changed_on_purpose_is_not() {
    for (spec, values, expected) in [
        ("  v: {{ .Values.v }}", "v: yes", json!(true)),
        ("  v: {{ .Values.v }}", "v: 'a#b, c'", json!("a#b, c")),
        ("  v: {{ .Values.v }} # {{ .Values.w }}", "v: a b, w: 'c #d'", json!("a b")),
        ("  v: {{ trim .Values.v }}", "v: \" a b\\n\"", json!("a b")),
        ("  v: '{{ replace \"'\" \"''\" .Values.v }}'", "v: \"it's\"", json!("it's")),
        ("  v: {{ toJson .Values | quote }}", "v: 1.10", json!("{\"v\":1.10}")),
        ("  v: {{ (toYaml .Values | fromYaml).v | quote }}", "v: \"a\\n\"", json!("a\n")),
        ("  v: {{ toToml .Values | quote }}", "v: 8080", json!("v = 8080\n")),
        ("  v: {{ toJson .Values | sha1sum | len }}", "v: NO", json!(40)),
        ("  v: {{ toJson .Values | sha1sum | trunc 0 | cat \"a\" | trim }}", "v: NO", json!("a")),
        ("  v: {{ toString .Values.v | eq \"true\" | quote }}", "v: yes", json!("true")),
        ("  v: |\n    {{- .Values.v | nindent 4 }}", "v: \"a: 'b' # c\\n  d\\n\\n\"", json!("a: 'b' # c\n  d\n")),
        ("  v: {{ .Values.v | nindent 4 }}", "v: \"# c\\na: 'b' # d\\ne:\\n- 'f'\\n\"", json!({"a": "b", "e": ["f"]})),
        ("  v:\n  - a\n  {{- .Values.v | nindent 2 }}", "v: \"- 'b' # c\"", json!(["a", "b"])),
        ("  v: [{{ .Values.v }}]", "v: '\"a\", \"b\"'", json!(["a", "b"])),
        ("  v: {{ tpl .Values.v . }}", "v: '\"{{ .Release.Name }}\"'", json!("shop")),
        ("  v: {{ .Values.v }}\n  v: {{ .Values.w }}", "v: a, w: b", json!("b")),
        ("  v: {{ .Values.v }}\n  v: a", "v: a", json!("a")),
        ("  w: &w {a: {{ .Values.v }}}\n  v: {<<: *w, a: c}", "v: a b", json!({"a": "c"})),
        ("  v:\n  {{- range $key, $_ := .Values }}\n    {{ $key }}: a\n  {{- end }}", "NO: 1", json!({"NO": "a"})),
    ] {
        let files = &[("templates/a.yaml", &widget(spec)[..])];
        assert_eq!(Shop { files, values, ..Shop::default() }.objects()[0]["spec"]["v"], expected, "{spec}");
    }
}

#[test]
fn no_message_shows_a_secret() {
    for (body, value) in [
        ("stringData:\n  v: {{ .Values.v }}", "v: 'k7Qm #2x'"),
        ("stringData:\n  v: {{ toJson .Values.v | quote }}", "v: 07777"),
        ("data:\n  v: {{ printf \"db:%s\" .Values.v | b64enc }}", "v: 7777"),
        ("stringData:\n  v: {{ .Values.v }}\nstringData: {}", "v: k7Qm"),
    ] {
        let shop = Shop { files: &[("templates/a.yaml", &secret(body))], ..Shop::default() };
        for error in [Shop { secrets: value, ..shop }.error(), Shop { values: value, ..shop }.error()] {
            assert!(!["k7Qm", "7777", "4095"].iter().any(|text| error.contains(text)), "{error}");
        }
    }
}

#[test]
fn a_waiver_a_patch_or_an_old_record_lifts_the_error() {
    let files = &[("templates/a.yaml", &config_map("  v: {{ quote .Values.v }}")[..])];
    let shop = Shop { files, values: "v: NO", ..Shop::default() };
    let waived = Shop { spec: "waivers: [{path: data.v, reason: it is a switch}]", ..shop };
    assert_has(&waived.warnings(), &["ambiguous-scalar", "(waived: it is a switch)"]);
    assert_eq!(waived.objects()[0]["data"]["v"], "false");
    assert_has(&Shop { spec: "waivers: [{path: data.w, reason: another}]", ..shop }.error(), &["data.v"]);
    assert_has(&Shop { is_recorded: true, ..shop }.warnings(), &["ambiguous-scalar"]);
    let patched = Shop { spec: "patches: [{target: {kind: ConfigMap}, path: data.v, value: NO}]", ..shop };
    assert_eq!((patched.warnings(), &patched.objects()[0]["data"]["v"]), (String::new(), &json!("NO")));
}

#[test]
fn what_the_chart_does_to_its_own_values_is_a_warning() {
    let data = config_map("  a: {{ printf \"%s\" .Values.port | quote }}\n  b: web:{{ .Chart.AppVersion }}");
    let about = format!("{}appVersion: 48120e3", super::METADATA);
    let files = &[("Chart.yaml", &about[..]), ("values.yaml", "port: 5432"), ("templates/a.yaml", &data)];
    assert_has(&Shop { files, ..Shop::default() }.warnings(), &["5432 does not fit", "write \"48120e3\""]);
}
