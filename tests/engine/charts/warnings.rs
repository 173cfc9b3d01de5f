//! What Helm keeps quiet about.

use super::{Folder, assert_has, config_map};

fn warnings(data: &str, values: &str) -> Vec<String> {
    let folder = Folder::with(&[
        ("web/values.yaml", "image: {tag: latest}\nreplicaCount: 1\nlabels: {}\nown: 1.10"),
        ("web/values.schema.json", r#"{"properties": {"declared": {}}}"#),
        ("web/templates/a.yaml", &config_map(data)),
        ("prod.yaml", values),
    ]);
    folder.diagnostics("web -f prod.yaml", "warnings")
}

#[test]
fn a_value_that_reaches_a_string_as_other_text_is_named() {
    for (data, written, printed) in [
        ("  a: web:{{ .Values.image.tag }}", "1.10", "1.1"),
        ("  a: {{ quote .Values.image.tag }}", "10000000", "1e+07"),
        ("  a: {{ .Values.image.tag | toString | b64enc }}", "0123", "83"),
        ("  a: {{ printf \"v%v\" .Values.image.tag }}", "no", "false"),
    ] {
        let found = warnings(data, &format!("image:\n  tag: {written}"));
        assert_eq!(found.len(), 1, "{data}: {found:?}");
        assert_has(&found[0], &["ambiguous-scalar prod.yaml:2:", written, printed]);
    }
}

#[test]
fn what_arrives_as_written_or_as_a_number_is_not() {
    for (data, values) in [
        ("  a: web:{{ .Values.image.tag }}", "image: {tag: '1.10'}"),
        ("  a: web:{{ .Values.image.tag }}", "image: {tag: 1.1}"),
        ("  a: b\nratio: {{ .Values.replicaCount }}", "replicaCount: 1.50"),
        ("  a: web:{{ .Values.own }}", "{}"),
    ] {
        assert_eq!(warnings(data, values), [""; 0], "{data}");
    }
}

#[test]
fn a_key_that_nothing_declares_or_reads_is_named_with_the_nearest() {
    let found = warnings("  a: b", "replicacount: 3\nimage:\n  tga: v2\n");
    assert_eq!(found.len(), 2, "{found:?}");
    assert_has(&found.join("\n"), &["unused-value prod.yaml:1:", "`replicaCount`?", "prod.yaml:3:", "`image.tga`"]);
}

#[test]
fn a_key_that_is_declared_or_read_in_any_way_is_not() {
    for (data, values) in [
        ("  a: b", "declared: 1\nreplicaCount: 2\nglobal: {}"),
        ("  a: {{ .Values.extra }}", "extra: a"),
        ("  {{- toYaml .Values.labels | nindent 2 }}", "labels: {team: a}"),
        ("  {{- range $key, $value := .Values.labels }}\n  {{ $key }}: a\n  {{- end }}", "labels: {team: a}"),
        ("  a: {{ dig \"b\" \"c\" \"d\" (deepCopy .Values.labels) }}", "labels: {b: {c: a}}"),
        ("  a: {{ tpl .Values.image.tag . }}", "image: {tag: '{{ .Values.extra }}'}\nextra: a"),
    ] {
        assert_eq!(warnings(data, values), [""; 0], "{data}");
    }
}

#[test]
fn a_schema_is_never_fetched() {
    let schema = r#"{"properties": {"a": {"$ref": "https://schemas.invalid/a.json"}}}"#;
    let folder = Folder::with(&[("web/values.schema.json", schema)]);
    assert_has(
        &folder.diagnostics("web --set a=1", "warnings").concat(),
        &["values.schema.json:1:", "schemas.invalid"],
    );
}

#[test]
fn what_an_application_would_refuse_is_a_warning() {
    for (data, values, words) in [
        ("  a: {{ .Values.image.tag }}", "image:\n  tag: 'a #b'", "ambiguous-scalar prod.yaml:2:"),
        ("  a: {{ printf \"%s\" .Values.replicaCount | b64enc }}", "replicaCount: 2", "`printf`"),
        ("  a: {{ .Values.image.tag }}\n  a: b", "image: {tag: c}", "duplicate-key prod.yaml:1:"),
        ("  a: b{{ if .Values.declared }}c{{ end }}", "declared: 'false'", "takes for true"),
    ] {
        assert_has(&warnings(data, values).concat(), &[words]);
    }
}
