//! What a build gives besides kustomize's bytes: origins, history, and errors that name their place.

use manifestry_engine::kustomize::{as_printed, print_object};
use manifestry_value::{Code, Node};

use super::memory::{at, fault, object, objects, printed};

const POD: &str = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\n  labels:\n    tier: old\nspec:\n  volumes:\n  - configMap:\n      name: settings\n";

/// Its origin, and then the steps that it took.
fn way(node: &Node) -> Vec<String> {
    let via = node.trail().into_iter().flat_map(|trail| &trail.via);
    [&node.origin].into_iter().chain(via).map(ToString::to_string).collect()
}

#[test]
fn every_field_knows_what_set_it() {
    let built = objects(&[
        (
            "base/kustomization.yaml",
            "resources: [pod.yaml]\nnamePrefix: a-\nconfigMapGenerator:\n- name: settings\n  envs: [env]\n",
        ),
        ("base/pod.yaml", POD),
        ("base/env", "# A comment.\nA=1\nB=2\n"),
        (
            "app/kustomization.yaml",
            "resources: [../base]\nnameSuffix: -z\ncommonLabels:\n  tier: new\nconfigMapGenerator:\n- name: settings\n  behavior: merge\n  literals: [B=3]\n",
        ),
    ]);
    let [settings, pod] = &built[..] else { panic!("{built:?}") };
    let (prefix, suffix) = ("base/kustomization.yaml:2", "app/kustomization.yaml:2");
    assert_eq!(at(pod, "metadata.name").text(), Some("a-web-z"));
    assert_eq!(way(at(pod, "metadata.name")), ["base/pod.yaml:4", prefix, suffix]);

    let reference = at(pod, "spec.volumes.0.configMap.name");
    assert_eq!(reference.text(), at(settings, "metadata.name").text());
    assert_eq!(way(reference)[..4], ["base/pod.yaml:10", "base/kustomization.yaml:4", prefix, suffix]);

    let overrode =
        |node: &Node| Vec::from_iter(node.trail().unwrap().overrode.iter().map(|old| old.origin.to_string()));
    assert_eq!(way(at(pod, "metadata.labels.tier")), ["app/kustomization.yaml:4"]);
    assert_eq!(overrode(at(pod, "metadata.labels.tier")), ["base/pod.yaml:6"]);
    assert_eq!(way(at(settings, "data.A")), ["base/env:2"]);
    assert_eq!(way(at(settings, "data.B")), ["app/kustomization.yaml:8"]);
    assert_eq!(overrode(at(settings, "data.B")), ["base/env:3"]);
}

#[test]
fn scalars_stay_as_written_until_they_are_printed() {
    let text = object("Thing", "a") + "spec: [1.10, 0440, on, 2001-01-02, '1.10', {}]\n";
    let built = objects(&[("app/kustomization.yaml", "resources: [a.yaml]"), ("app/a.yaml", &text)]);
    let texts =
        |object: &Node| Vec::from_iter(at(object, "spec").items().iter().filter_map(Node::text).map(String::from));
    assert_eq!(texts(&built[0]), ["1.10", "0440", "on", "2001-01-02", "1.10"]);
    assert_eq!(at(&as_printed(&built[0]), "spec").to_json(), r#"[1.1,288,"on","2001-01-02T00:00:00Z","1.10",{}]"#);

    let (mut out, mut starts) = (String::from("# first\n"), Vec::new());
    print_object(&built[0], &mut out, &mut |start, _| starts.push(start)).unwrap();
    let leaves = Vec::from_iter(starts.iter().map(|start| out[*start..].lines().next().unwrap()));
    assert_eq!(leaves, ["v1", "Thing", "a", "1.1", "288", "\"on\"", "\"2001-01-02T00:00:00Z\"", "\"1.10\"", "{}"]);
}

#[test]
fn a_folded_block_gains_kustomizes_extra_line_but_not_in_an_annotation() {
    let text = object("Thing", "a") + "  annotations:\n    a: >\n      x\n        y\nb: >\n  x\n    y\nc: {d: }\n";
    let out = printed(&[("app/kustomization.yaml", "resources: [a.yaml]"), ("app/a.yaml", &text)]);
    let expected = "apiVersion: v1\nb: |\n  x\n\n    y\nc:\n  d: \"\"\nkind: Thing\nmetadata:\n  annotations:\n    a: |\n      x\n        y\n  name: a\n";
    assert_eq!(out, expected);
}

#[test]
fn a_reference_follows_the_copy_with_its_own_prefix_among_many() {
    let mut files = vec![
        ("base/kustomization.yaml".to_owned(), "resources: [all.yaml]".to_owned()),
        ("base/all.yaml".to_owned(), format!("{POD}---\n{}", object("ConfigMap", "settings"))),
    ];
    let mut top = String::from("namePrefix: all-\nresources:\n");
    for index in 0..40 {
        let affix = if index % 2 == 0 {
            format!("namePrefix: t{index}-")
        } else {
            format!("namePrefix: odd-\nnameSuffix: -t{index}")
        };
        files.push((format!("t{index}/kustomization.yaml"), format!("resources: [../base]\n{affix}")));
        top += &format!("- ../t{index}\n");
    }
    files.push(("app/kustomization.yaml".to_owned(), top));
    let built = objects(&files);
    assert_eq!(built.len(), 80);
    for pod in &built[40..] {
        let expected = at(pod, "metadata.name").text().unwrap().replace("web", "settings");
        assert_eq!(at(pod, "spec.volumes.0.configMap.name").text(), Some(&*expected));
    }
}

#[test]
fn a_charts_fields_lead_to_its_values_and_keep_their_keys() {
    let built = objects(&[
        ("app/kustomization.yaml", "namespace: shop\nhelmCharts:\n- name: c\n  valuesInline:\n    size: 3\n"),
        ("app/charts/c/Chart.yaml", "apiVersion: v2\nname: c\nversion: 1.0.0\n"),
        ("app/charts/c/values.yaml", "size: 1\n"),
        ("app/charts/c/templates/a.yaml", &(object("Thing", "{{ .Release.Namespace }}") + "y: {{ .Values.size }}\n")),
    ]);
    assert_eq!(built[0].to_json(), r#"{"apiVersion":"v1","kind":"Thing","metadata":{"name":"shop"},"y":3}"#);
    assert_eq!(way(at(&built[0], "y")), ["app/kustomization.yaml:5", "app/charts/c/templates/a.yaml:5"]);
}

#[test]
fn an_error_names_its_line_and_the_way_there() {
    let cases = [
        ("resources: [pod.yml]", Code::NotFound, "base/kustomization.yaml:1", "did you mean `pod.yaml`?"),
        ("resource: [pod.yaml]", Code::UnknownField, "base/kustomization.yaml:1", "did you mean `resources`?"),
        ("resources: []\nnameSuffix: 2", Code::TypeMismatch, "base/kustomization.yaml:2", "quote it"),
        (
            "resources: [../app/kustomization.yaml]",
            Code::InvalidPath,
            "base/kustomization.yaml:1",
            "LoadRestrictionsNone",
        ),
        ("resources: [pod.yaml, pod.yaml]", Code::DuplicateObject, "base/pod.yaml:1", "Pod/web is included twice"),
        ("resources: [nameless.yaml]", Code::MissingField, "base/nameless.yaml:3", "no `metadata.name`"),
        ("resources: [../app]", Code::LimitExceeded, "base/kustomization.yaml:1", "app includes itself"),
        ("kind: Component\nresources: []", Code::InvalidDocument, "mid/kustomization.yaml:2", "under `components`"),
        ("generators: [pod.yaml]", Code::Unsupported, "base/pod.yaml:1", "runs a program"),
        ("secretGenerator:\n- {name: a, behavior: merge}", Code::NotFound, "base/kustomization.yaml:2", "no Secret/a"),
        ("resources: ['github.com/a/b//c']", Code::Unsupported, "base/kustomization.yaml:1", "is remote"),
    ];
    for (base, code, place, words) in cases {
        let fault = fault(&[
            ("app/kustomization.yaml", "resources: [../mid]"),
            ("mid/kustomization.yaml", "bases:\n- ../base"),
            ("base/kustomization.yaml", base),
            ("base/pod.yaml", POD),
            ("base/nameless.yaml", "# Nothing here.\n---\nkind: Pod\n"),
        ]);
        assert_eq!((fault.code, &*fault.origin.unwrap().to_string()), (code, place), "{}", fault.message);
        assert!(fault.message.contains(words), "{}", fault.message);
        assert!(fault.message.ends_with("\nincluded at app/kustomization.yaml:1"), "{}", fault.message);
    }
}
