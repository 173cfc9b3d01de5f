//! `manifestry import`, whose component must render its input unchanged.

use manifestry_engine::model::{Name, read_trees};
use manifestry_engine::render;
use manifestry_value::{Extent, Findings};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value as Json, json};

use crate::support::{manifestry, read_independently, rendered, yaml_files};

const IMPORT: [&str; 4] = ["import", "--name", "all", "-"];

fn there_and_back(manifests: &str) -> String {
    let imported = manifestry(&IMPORT, manifests.as_bytes());
    assert_eq!((imported.code, imported.stderr.as_str()), (Some(0), ""));
    rendered(&imported.stdout).into_yaml()
}

fn awkward_text() -> impl Strategy<Value = String> {
    let pieces = vec![
        "$", "$$", "{", "{{", "}}", "${{", "$${{", "${{ 1 }}", "if", "$if", "$$if", "$for", "$merge", "$value", "x",
        " ", "\n", "'", "\"", "\\", "é", "<<", "null", "1.10", ": ", "#",
    ];
    prop::collection::vec(prop::sample::select(pieces), 0..5).prop_map(|pieces| pieces.concat())
}

fn awkward_tree() -> impl Strategy<Value = Json> {
    let leaf = prop_oneof![6 => awkward_text().prop_map(Json::from), 1 => Just(Json::Null), 1 => any::<i32>().prop_map(Json::from)];
    leaf.prop_recursive(3, 24, 5, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Json::from),
            prop::collection::vec((awkward_text(), inner), 0..5).prop_map(Json::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn text_that_looks_like_a_template_comes_back_unchanged(spec in awkward_tree()) {
        let object = json!({"apiVersion": "example.com/v1", "kind": "Probe", "metadata": {"name": "p"}, "spec": spec});
        let mut findings = Findings::default();
        let trees = read_trees(object.to_string().as_bytes(), None, &mut Extent::default(), &mut findings);
        let component = render::import(&Name::parse("all").unwrap(), &trees, &mut findings).unwrap();
        prop_assert_eq!(rendered(&component).objects()[0].to_json(), object.to_string());
    }
}

#[test]
fn rendered_manifests_come_back_byte_for_byte() {
    for file in yaml_files("tests/expected/web-values") {
        let manifests = std::fs::read_to_string(&file).unwrap();
        assert_eq!(there_and_back(&manifests), manifests, "{}", file.display());
    }
}

#[test]
fn unquoted_scalars_keep_their_text_and_lists_are_unpacked() {
    let list =
        "kind: List\nitems:\n- {apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {a: 1.10, b: NO, c: 007}}";
    let imported = manifestry(&IMPORT, list.as_bytes()).stdout;
    assert!(imported.ends_with("    data:\n      a: 1.10\n      b: NO\n      c: 007\n"), "{imported}");
    assert_eq!(read_independently(&imported)[0]["spec"]["resources"][0]["kind"], "ConfigMap");
}

#[test]
fn what_could_not_be_rendered_again_is_refused() {
    let too_deep = format!("{{apiVersion: v1, kind: Deep, spec: {}{}}}", "[".repeat(126), "]".repeat(126));
    for (input, code) in
        [("", "not-found"), ("replicas: 1", "missing-field"), ("a: [", "syntax"), (&too_deep, "limit-exceeded")]
    {
        let ran = manifestry(&IMPORT, input.as_bytes());
        assert_eq!((ran.code, ran.stdout.as_str()), (Some(1), ""));
        assert!(ran.stderr.contains(code), "{}", ran.stderr);
    }
    assert_eq!(manifestry(&["import", "--name", "Not a name", "-"], b"").code, Some(2));
}

#[test]
fn a_hook_or_a_test_is_kept_with_a_warning() {
    let pod = |name: &str, annotations: &str| {
        format!("---\n{{apiVersion: v1, kind: Pod, metadata: {{name: {name}, annotations: {{{annotations}}}}}}}\n")
    };
    let input = [pod("plain", ""), pod("migrate", "helm.sh/hook: pre-upgrade"), pod("smoke", "helm.sh/hook: test")];
    let ran = manifestry(&IMPORT, input.concat().as_bytes());
    assert_eq!(read_independently(&ran.stdout)[0]["spec"]["resources"].as_array().map(Vec::len), Some(3));
    assert_eq!((ran.code, ran.stderr.matches("[helm-hook]").count()), (Some(0), 2), "{}", ran.stderr);
    assert!(ran.stderr.contains("Pod/migrate") && ran.stderr.contains("Pod/smoke"), "{}", ran.stderr);
}
