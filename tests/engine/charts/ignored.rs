//! Values and objects that Helm passes over, in an application.

use manifestry_engine::render::diff;
use serde_json::json;

use super::application::Shop;
use super::{METADATA, assert_has, config_map};

const CACHE: (&str, &str) = ("charts/cache/Chart.yaml", "apiVersion: v2\nname: cache\nversion: 1.0.0\n");
const CRD: &str = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  group: example.com\n  \
    scope: Namespaced\n  names: {plural: widgets, kind: Widget}\n  \
    versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]\n\
    metadata:\n  name: widgets.example.com\n";

fn needing(dependency: &str) -> String {
    format!("{METADATA}dependencies: [{{name: cache, {dependency}}}]")
}

#[test]
fn a_condition_or_tag_that_is_no_boolean_is_refused_where_it_would_have_decided_otherwise() {
    let about = needing("version: 1.0.0, condition: cache.enabled, tags: [extras]");
    let files = &[("Chart.yaml", &about[..]), CACHE, ("charts/cache/templates/a.yaml", &config_map("  a: b"))];
    let shop = Shop { files, ..Shop::default() };
    for (values, words) in [
        ("cache: {enabled: 'false'}", ["type-mismatch cache.enabled:", "write false"]),
        ("cache: {enabled: 0}", ["type-mismatch cache.enabled:", "write false"]),
        ("tags: {extras: 'no'}", ["type-mismatch tags.extras:", "is on"]),
        ("cache: {enabled: 'true'}, tags: {extras: false}", ["is off", "write true"]),
    ] {
        assert_has(&Shop { values, ..shop }.error(), &words);
    }
    assert_eq!(Shop { values: "cache: {enabled: 'true'}", ..shop }.objects().len(), 1);
    let shop = Shop { values: "cache: {enabled: 'false'}", ..shop };
    assert_has(&Shop { spec: "waivers: [{path: cache.enabled, reason: as it was}]", ..shop }.warnings(), &["waived"]);
    assert_has(&Shop { is_recorded: true, ..shop }.warnings(), &["cache.enabled"]);
}

#[test]
fn the_string_false_is_refused_where_it_only_turns_something_on() {
    for (data, is_refused) in [
        ("  a: b{{ if .Values.debug }}c{{ end }}", true),
        ("  a: b{{ if and .Values.debug true }}c{{ end }}", true),
        ("  a: b{{ if not .Values.debug }}c{{ end }}", true),
        ("  a: b{{ if .Values.debug }}{{ .Values.debug }}{{ end }}", false),
        ("  a: b{{ if and .Values.debug (ne (toString .Values.debug) \"false\") }}c{{ end }}", false),
    ] {
        let files = &[("values.yaml", "debug: true"), ("templates/a.yaml", &config_map(data))];
        let shop = Shop { files, values: "debug: 'false'", ..Shop::default() };
        match is_refused {
            true => assert_has(&shop.error(), &["type-mismatch debug:", "write false"]),
            false => assert_eq!(shop.warnings(), ""),
        }
    }
}

#[test]
fn a_layer_replaces_a_default_whose_key_helm_reads_as_a_boolean_or_number() {
    let data = config_map("  a: {{ toJson .Values.lights | quote }}");
    let files = &[("values.yaml", "lights: {off: dusk, 010: a, true: b}"), ("templates/a.yaml", &data)];
    let objects = Shop { files, values: "lights: {off: late, 010: c, y: d}", ..Shop::default() }.objects();
    assert_eq!(objects[0]["data"]["a"], r#"{"8":"c","false":"late","true":"b","y":"d"}"#);
}

#[test]
fn a_subcharts_global_that_the_parents_default_beats_is_refused() {
    let data = config_map("  a: {{ .Values.global.image.registry }}");
    let files =
        &[("values.yaml", "global: {image: {registry: public}}"), CACHE, ("charts/cache/templates/a.yaml", &data)];
    let shop = Shop { files, ..Shop::default() };
    let error = Shop { values: "cache: {global: {image: {registry: mirror}}}", ..shop }.error();
    assert_has(&error, &["unused-value cache.global.image.registry:", "`global.image.registry` at the top"]);
    let same = Shop { values: "cache: {global: {image: {registry: public}}}", ..shop };
    assert_eq!(same.objects()[0]["data"], json!({"a": "public"}));
}

#[test]
fn a_misspelt_null_is_named_unless_it_takes_back_a_lower_layers_value() {
    let files = &[("values.yaml", "limits: {cpu: 1}"), ("templates/a.yaml", &config_map("  a: b"))];
    let shop = Shop { files, values: "limts: null", ..Shop::default() };
    assert_has(&shop.warnings(), &["unused-value limts:", "`limits`?"]);
    assert_eq!(Shop { secrets: "limts: 1", ..shop }.warnings(), "");
    assert_eq!(Shop { values: "limits: null", ..shop }.warnings(), "");
}

#[test]
fn a_default_that_is_still_encrypted_is_refused_unless_it_is_replaced() {
    let defaults = "password: ENC[AES256_GCM,data:aGk=]\nsops:\n  mac: ENC[AES256_GCM,data:aGk=]";
    let files = &[("values.yaml", defaults), ("templates/a.yaml", &config_map("  a: {{ quote .Values.password }}"))];
    assert_has(&Shop { files, ..Shop::default() }.error(), &["encrypted-input", "values.yaml"]);
    assert_eq!(Shop { files, values: "password: own", ..Shop::default() }.objects()[0]["data"]["a"], "own");
}

#[test]
fn an_unknown_hook_and_a_stale_subchart_are_named() {
    let (about, hook) = (needing("version: 2.0.0"), format!("{CRD}  annotations: {{helm.sh/hook: crd-install}}"));
    let warnings =
        Shop { files: &[("Chart.yaml", &about), CACHE, ("templates/a.yaml", &hook)], ..Shop::default() }.warnings();
    assert_has(&warnings, &["CustomResourceDefinition/widgets.example.com", "`crd-install`", "`2.0.0`", "holds 1.0.0"]);
}

#[test]
fn equal_crds_among_the_templates_are_output_once() {
    let twice = |other| {
        Shop { files: &[CACHE, ("charts/cache/templates/a.yaml", CRD), ("templates/a.yaml", other)], ..Shop::default() }
            .render()
    };
    assert_eq!(twice(CRD).manifests.unwrap().objects().len(), 1);
    assert!(twice(&CRD.replace("Namespaced", "Cluster")).report.failed());
}

#[test]
fn a_diff_shows_that_a_secret_key_has_changed() {
    let files = &[("templates/a.yaml", &config_map("  {{ .Values.user }}: {{ .Values.password }}")[..])];
    let [old, new] = ["user: reporting, password: t4Vn", "user: billing, password: t4Vn"]
        .map(|secrets| Shop { files, secrets, ..Shop::default() }.render().manifests.unwrap());
    let text = diff(&old, &new).text;
    assert!(
        text.contains("(secret, changed)") && !["reporting", "billing", "t4Vn"].iter().any(|it| text.contains(it)),
        "{text}"
    );
}
