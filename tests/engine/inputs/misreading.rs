//! Input that could be taken for something else: `--set`, values files, ciphertext, odd spaces and patches.

use serde_json::{Value as Json, json};

use crate::support::manifestry;

const CIPHERTEXT: &str = "ENC[AES256_GCM,data:YQ==,iv:Yg==,tag:Yw==,type:str]";

/// The `spec` of each object, and the code of each error and warning.
fn render(documents: &str, args: &[&str], stdin: &str) -> (Json, Vec<String>) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, documents).unwrap();
    let start = ["render", file.path().to_str().unwrap(), "--format=json", "--diagnostics=json"];
    let ran = manifestry(&[&start, args].concat(), stdin.as_bytes());
    let report: Json = serde_json::from_str(&ran.stderr).unwrap();
    let said = ["errors", "warnings"].iter().flat_map(|list| report[list].as_array().unwrap());
    let codes = said.map(|it| it["code"].as_str().unwrap().to_owned()).filter(|code| code != "unknown-type");
    let objects = serde_json::from_str::<Json>(&ran.stdout).ok();
    let specs = objects.map(|it| it["items"].as_array().unwrap().iter().map(|it| it["spec"].clone()).collect());
    (specs.unwrap_or_default(), codes.collect())
}

fn document(kind: &str, spec: &str) -> String {
    format!("---\napiVersion: manifestry/v1\nkind: {kind}\nmetadata: {{name: a}}\nspec: {spec}\n")
}

/// Its one object's `spec` is its values.
fn component(values: &str) -> String {
    let object = "{apiVersion: example.com/v1, kind: Probe, metadata: {name: p}, spec: '${{ values }}'}";
    document("Component", &format!("{{values: {values}, resources: [{object}]}}"))
}

fn application(instance: &str) -> String {
    document("ApplicationConfiguration", &format!("{{components: [{{componentName: a, {instance}}}]}}"))
}

fn set(text: &str) -> (Json, Vec<String>) {
    let (specs, codes) = render(&component("{v: unset}"), &["--set", &format!("v={text}")], "");
    (specs[0]["v"].clone(), codes)
}

#[test]
fn set_keeps_text_whatever_sign_it_starts_with_or_holds() {
    let signs = ('!'..='~').filter(char::is_ascii_punctuation).chain([' ', '\t', '\n']);
    let mut texts = Vec::from_iter(signs.flat_map(|it| [format!("{it}x"), format!("{it} x"), format!("x {it}x{it} ")]));
    let others = ["", "  ", " 1", "a: b", "---", "|", "|-", ">", "!!", "!!x y", "{{ .x }}", "[::1]:80", "\"a\" \"b\""];
    texts.extend(others.into_iter().chain(["a\nb\n", "!a\nb", "k: v\n---\nk: w", "\"C:\\dir\""]).map(String::from));
    let values = Json::from_iter((0..texts.len()).map(|index| (format!("v{index}"), "unset")));
    let flags = Vec::from_iter(texts.iter().enumerate().map(|(index, text)| format!("--set=v{index}={text}")));
    let (specs, _) = render(&component(&values.to_string()), &Vec::from_iter(flags.iter().map(String::as_str)), "");
    assert_eq!(Vec::from_iter(specs[0].as_object().unwrap().values().map(|it| it.as_str().unwrap())), texts);
}

#[test]
fn set_reads_brackets_quotes_and_tags_as_yaml_and_bare_items_as_helm_does() {
    let table = [
        ("3", json!(3)),
        ("null", json!(null)),
        ("'3'", json!("3")),
        ("!!str true", json!("true")),
        ("\"a #b\\n\"", json!("a #b\n")),
        ("|\n a: b\n", json!("a: b\n")),
        ("[a#b, {c&d: 1}]", json!(["a#b", {"c&d": 1}])),
        ("[&x a, *x]", json!(["a", "a"])),
        ("{}", json!({})),
        ("{a:\n 1}", json!({"a": 1})),
        ("{a}", json!(["a"])),
        ("{a:80, b #c,,2}", json!(["a:80", "b #c", "", 2])),
        ("{a\\,b,c}", json!(["a,b", "c"])),
    ];
    for (text, value) in table {
        assert_eq!(set(text), (value, Vec::new()), "{text:?}");
    }
}

#[test]
fn set_warns_where_it_has_to_choose() {
    let warned = vec!["ambiguous-scalar".to_owned()];
    for text in ["\"a\" #b\"", "[a] #]", "[&x]", "!!str a #b", "#!/bin/sh\necho a: b", "a,b=c", "a\\,b", "[a", "{a: 1"]
    {
        assert_eq!(set(text), (json!(text), warned.clone()), "{text:?}");
    }
    assert_eq!(set("a: 1\nb: 2"), (json!({"a": 1, "b": 2}), warned));
}

#[test]
fn the_documents_of_a_values_file_merge_in_order() {
    let component = component("{replicaCount: 1, image: {tag: a}}");
    let layered = |file| render(&component, &["--values", "-"], file);
    assert_eq!(layered("replicaCount: 2\n---\nreplicaCount: 3\n").0[0]["replicaCount"], 3);
    let file = "---\nimage: {name: x}\n---\n# nothing\n---\nimage: {tag: null}\n---\n~\n---\n";
    assert_eq!(layered(file), (json!([{"replicaCount": 1, "image": {"name": "x"}}]), Vec::new()));
    assert_eq!(layered("replicaCount: 2\n---\n- 3\n").1, ["type-mismatch"]);
    assert_eq!(layered("image:\n\u{a0}\u{a0}tag: b\n").1, ["syntax"]);
}

#[test]
fn ciphertext_is_refused_whichever_way_it_comes() {
    let (plain, quoted) = (component("{v: a}"), json!(CIPHERTEXT));
    let config_map = |data: Json| {
        format!("---\n{}\n", json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "m"}, "data": data}))
    };
    let embedded = config_map(json!({"file": format!("v: {CIPHERTEXT}\n")}));
    let others = [
        application(&format!("values: {{v: [{{deep: {quoted}}}]}}")),
        application(&format!("parameterValues: [{{name: v, value: {quoted}}}]")),
        application(&format!("patches: [{{path: spec.v, value: {quoted}}}]")),
        document("ParameterSet", &format!("{{values: {{v: {quoted}}}}}")),
        config_map(json!({"v": CIPHERTEXT})),
        embedded.clone() + &application("valuesFrom: [{configMap: m, key: file}]"),
        embedded + &application("valuesFrom: [{configMap: m, key: file, parameterKey: v}]"),
    ];
    let refused = (Json::Null, vec!["encrypted-input".to_owned()]);
    for other in others {
        assert_eq!(render(&format!("{plain}{other}"), &[], ""), refused, "{other}");
    }
    assert_eq!(render(&component(&format!("{{v: {quoted}}}")), &[], ""), refused);
    assert_eq!(render(&plain, &["--values", "-"], &format!("v: b\n---\nv: {CIPHERTEXT}\n")), refused);
    assert_eq!(render(&plain, &["--set", &format!("v={CIPHERTEXT}")], ""), refused);
    let ran = manifestry(&["template", "a", "examples/chart", "-f", "-"], format!("v: {CIPHERTEXT}").as_bytes());
    assert!(ran.stdout.is_empty() && ran.stderr.contains("SOPS"), "{}", ran.stderr);
}

#[test]
fn ciphertext_that_the_cluster_decrypts_or_that_is_only_spoken_of_passes() {
    let object =
        json!({"apiVersion": "example.com/v1", "kind": "Sealed", "spec": CIPHERTEXT, "sops": {"mac": CIPHERTEXT}});
    assert_eq!(
        render(&document("Component", &json!({"workload": object}).to_string()), &[], "").0,
        json!([CIPHERTEXT])
    );
    let text = format!("it looks like {CIPHERTEXT}");
    assert_eq!(set(&json!(text).to_string()), (json!(text), Vec::new()));
}

#[test]
fn an_odd_space_is_refused_as_indentation_and_kept_as_text() {
    let with = |lines: String| render(&component("{v: a}"), &["--values", "-"], &lines);
    for space in ['\u{a0}', '\u{2003}', '\u{3000}', '\u{200b}'] {
        for lines in [format!("v:\n{space}a: b\n"), format!("v:\n  {space}a: b\n"), format!("v: a\n  {space}b\n")] {
            assert_eq!(with(lines.clone()).1, ["syntax"], "{lines:?}");
        }
        let kept = with(format!("v:\n  a: 10{space}kg\n  b: |\n    {space}c\n  \"{space}d\": '{space}'\n"));
        let value = json!({"a": format!("10{space}kg"), "b": format!("{space}c\n"), format!("{space}d"): space});
        assert_eq!(kept, (json!([{"v": value}]), Vec::new()));
    }
}

#[test]
fn a_patch_does_what_it_looks_like_or_says_why_not() {
    let pod = "{apiVersion: v1, kind: Pod, spec: {nodeSelector: {a: b}, containers: [{name: c, image: i, args: [x], \
        env: [{name: A}, {name: B}]}]}}";
    let component = document("Component", &format!("{{workload: {pod}}}"));
    let patched =
        |patches: &str| render(&(component.clone() + &application(&format!("patches: [{patches}]"))), &[], "");
    let merge = |path: &str, value: &str| format!("{{path: 'spec.{path}', op: merge, value: {value}}}");
    let env = "/0/containers/0/env";
    let done = [
        (merge("nodeSelector", "{$patch: delete}"), "/0/nodeSelector", json!(null)),
        (merge("nodeSelector", "{$patch: merge, c: d}"), "/0/nodeSelector", json!({"a": "b", "c": "d"})),
        (merge("securityContext", "{$patch: replace, runAsUser: 1}"), "/0/securityContext", json!({"runAsUser": 1})),
        (merge("containers[0].env", "[{$patch: replace}, {name: C}]"), env, json!([{"name": "C"}])),
        (merge("containers[0].env[name=A]", "{$patch: delete}"), env, json!([{"name": "B"}])),
        (merge("volumes", "[{name: v, $patch: delete}]"), "/0/volumes", json!([])),
        (merge("containers[0].args", "[{$patch: replace}, z]"), "/0/containers/0/args", json!(["z"])),
        ("{path: spec.absent, op: remove, optional: true}".into(), "/0/nodeSelector", json!({"a": "b"})),
        ("{target: {kind: Pod}, op: remove}".into(), "", json!([])),
        ("{target: {name: a}, path: ., op: merge, value: {$patch: delete}}".into(), "", json!([])),
    ];
    for (patch, pointer, value) in done {
        let (specs, codes) = patched(&patch);
        assert_eq!((specs.pointer(pointer).unwrap_or_default(), codes), (&value, Vec::new()), "{patch}");
    }
    let said = [
        (merge("nodeSelector", "{$patch: drop}"), "invalid-value"),
        (merge("nodeSelector", "{$retainKeys: [a]}"), "unsupported"),
        (merge("tolerations", "[{key: a, $patch: delete}]"), "unsupported"),
        (merge("tolerations", "[{key: a, $patch: drop}]"), "invalid-value"),
        ("{path: spec.nodeSelector, value: {$patch: replace}}".into(), "unsupported"),
        ("{path: 'spec.containers[name=d]', op: remove}".into(), "no-match"),
        ("{path: 'spec.containers[0].args[1]', op: remove}".into(), "no-match"),
        ("{path: 'spec.initContainers[*].image', value: i}".into(), "no-match"),
        ("{target: {kind: Pod}, op: remove}, {target: {name: a}, path: spec.hostname, value: h}".into(), "no-match"),
    ];
    for (patch, code) in said {
        assert_eq!(patched(&patch).1, [code], "{patch}");
    }
}

#[test]
fn a_directive_within_a_plain_list_does_not_ship() {
    let patch = "patches: [{path: spec, op: merge, value: {v: [{a: {$patch: replace, b: null, c: 1}}, {$patch: merge, d: 2}]}}]";
    let (specs, _) = render(&(component("{v: a}") + &application(patch)), &[], "");
    assert_eq!(specs, json!([{"v": [{"a": {"b": null, "c": 1}}, {"d": 2}]}]));
}
