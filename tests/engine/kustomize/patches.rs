//! What patches and replacements do beyond kustomize's bytes: errors, warnings, history, secrecy and limits.

use manifestry_value::{Code, Fault, Node, Path};

use super::bundle::{SECRET, build, build_over, printed};

const OBJECTS: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {app: web}}
spec:
  replicas: 1
  template:
    spec:
      containers:
      - name: app
        image: example.com/shop:1
        env: [{name: URL, value: 'db://user:x'}]
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {ports: [{port: 443, protocol: TCP}]}
---
apiVersion: example.com/v1
kind: Kiln
metadata: {name: north}
spec: {shelves: [{name: low, size: 1}, {name: high}], config: '{\"key\": \"\"}'}
";

/// The code, the line in the kustomization, whose first is `resources`, and the message.
fn summary(fault: &Fault) -> (Code, u32, String) {
    let origin = fault.origin.as_ref().unwrap_or_else(|| panic!("{fault:?} has no place"));
    assert!(origin.to_string().starts_with("top/kustomization.yaml:"), "{fault:?}");
    (fault.code, origin.line, fault.message.clone())
}

fn field(objects: &[Node], kind: &str, path: &str) -> Node {
    let object = objects.iter().find(|object| object.text_at("kind") == Some(kind)).unwrap();
    Path::parse(path).unwrap().read(object).unwrap()
}

fn json_patch(kind: &str, operations: &str) -> String {
    format!("patches:\n- target: {{kind: {kind}}}\n  patch: |\n    {}", operations.replace('\n', "\n    "))
}

fn replacement(source: &str, kind: &str, path: &str, options: &str) -> String {
    format!(
        "- source: {{{source}}}\n  targets:\n  - select: {{kind: {kind}}}\n    fieldPaths: ['{path}']\n    options: {{{options}}}\n"
    )
}

fn merge_patch(kind: &str, rest: &str) -> String {
    let (version, name) = if kind == "Kiln" { ("example.com/v1", "north") } else { ("v1", "web") };
    format!(
        "patches:\n- patch: |\n    apiVersion: {version}\n    kind: {kind}\n    metadata: {{name: {name}}}\n    {rest}"
    )
}

#[test]
fn a_refusal_names_the_line_and_the_cause() {
    let replace = |source, path| format!("replacements:\n{}", replacement(source, "Deployment", path, ""));
    for (fields, code, line, words) in [
        (
            json_patch("Deployment", "- {op: add, path: /a, value: 1}\n- {op: remove, path: /spec/replica}"),
            Code::NoMatch,
            6,
            "did you mean `replicas`",
        ),
        (
            json_patch("Kiln", "- {op: replace, path: /spec/shelves/2, value: 1}"),
            Code::IndexOutOfRange,
            5,
            "has 2 items",
        ),
        (
            json_patch("Kiln", "- {op: test, path: /metadata/name, value: south}"),
            Code::InvalidValue,
            5,
            "finds \"north\"",
        ),
        (json_patch("Kiln", "[{op: remove, path: /spec}]"), Code::Syntax, 5, "must be JSON"),
        (json_patch("'*'", "- {op: remove, path: /spec}"), Code::InvalidValue, 3, "`.*` matches any text"),
        (
            merge_patch("Service", "spec: {ports: {port: 1}}"),
            Code::TypeMismatch,
            7,
            "has a list, from top/objects.yaml:16",
        ),
        (merge_patch("Service", "spec: {$patch: erase}"), Code::InvalidValue, 7, "`merge`, `replace` or `delete`"),
        (merge_patch("Deployment", ""), Code::NoMatch, 6, "the nearest is Deployment/web of apps/v1"),
        (replace("name: web", "spec.replicas"), Code::NoMatch, 3, "several objects"),
        (replace("kind: Kiln, name: nort", "spec.replicas"), Code::NoMatch, 3, "the nearest is Kiln/north"),
        (replace("kind: Kiln", "spec.replicas"), Code::InvalidValue, 6, "a number from top/objects.yaml:5"),
        (replace("kind: Kiln", "spec.paused"), Code::NoMatch, 6, "create: true"),
        ("replicas: [{name: wbe, count: 2}]".into(), Code::NoMatch, 2, "did you mean `web`"),
    ] {
        let found = summary(&printed(build_over(OBJECTS, &fields)).expect_err(&fields));
        assert!((found.0, found.1) == (code, line) && found.2.contains(words), "{fields}\n{found:?}");
    }
}

#[test]
fn what_kustomize_keeps_quiet_about_is_a_warning() {
    let generic =
        "patches:\n- target: {kind: Service}\n  patch: '{kind: Any, metadata: {name: any, labels: {app: null}}}'";
    for (fields, code, line, words) in [
        (
            json_patch("Service, name: wbe", "- {op: remove, path: /spec}"),
            Code::NoMatch,
            3,
            "the nearest is Service/web",
        ),
        (
            json_patch("Kiln, version: v2", "- {op: remove, path: /spec}"),
            Code::NoMatch,
            3,
            "does not fit its `version`",
        ),
        ("images: [{name: shop, newTag: v2}]".into(), Code::NoMatch, 2, "did you mean `example.com/shop`"),
        (merge_patch("Service", "spec: {ports: [{port: 443, name: tls}]}"), Code::LostValue, 7, "lacks the `protocol`"),
        (merge_patch("Service", "$patch: replace"), Code::LostValue, 7, "ignores"),
        (
            merge_patch("Kiln", "spec: {shelves: [{name: low, size: 2}]}"),
            Code::LostValue,
            7,
            "the item \"high\" is gone",
        ),
        (merge_patch("Kiln", "spec: {heat: 1.10}"), Code::AmbiguousScalar, 7, "`1.10` as `1.1`"),
        (merge_patch("Kiln", "spec: {heat: 015}"), Code::AmbiguousScalar, 7, "`015` as `13`"),
        (merge_patch("Kiln", "spec: {lit: 2024-03-01}"), Code::AmbiguousScalar, 7, "2024-03-01T00:00:00Z"),
        (json_patch("Kiln", "- {op: add, path: /spec/lit, value: on}"), Code::AmbiguousScalar, 5, "`on` as `true`"),
        (generic.into(), Code::AmbiguousScalar, 4, "this null as the text \"null\""),
    ] {
        let warnings = Vec::from_iter(build_over(OBJECTS, &fields).warnings.iter().map(summary));
        assert!(
            matches!(&warnings[..], [it] if (it.0, it.1) == (code, line) && it.2.contains(words)),
            "{fields}\n{warnings:?}"
        );
    }
}

#[test]
fn what_is_meant_is_no_warning() {
    let component = format!(
        "=== top/kustomization.yaml\nresources: [objects.yaml]\ncomponents: [part]\n=== top/objects.yaml\n{OBJECTS}\
         === top/part/kustomization.yaml\nkind: Component\nimages: [{{name: absent}}]\n{}",
        json_patch("Job", "- {op: remove, path: /spec}")
    );
    let quiet = [
        merge_patch("Kiln", "spec: {defaultMode: 0440, heat: 1.5, lit: on, size: '1.10', shelves: []}"),
        merge_patch("Kiln", "spec: {shelves: [{name: high}, {name: low, size: 2}]}"),
        merge_patch("Service", "spec: {ports: [{port: 443, protocol: TCP, name: tls}, {port: 80}]}"),
        merge_patch("Service", "spec: {ports: [{port: 443, protocol: TCP, $patch: delete}]}"),
    ];
    for built in quiet.iter().map(|fields| build_over(OBJECTS, fields)).chain([build(&component)]) {
        assert!(built.objects.is_ok() && built.warnings.is_empty(), "{:?}", built.warnings);
    }
}

#[test]
fn a_value_knows_its_line_and_what_it_overrode() {
    let fields = format!(
        "{}\nreplicas: [{{name: web, count: 3}}]\nimages: [{{name: example.com/shop, newTag: v2}}]\nreplacements:\n{}",
        json_patch("Deployment", "- {op: replace, path: /spec/replicas, value: 2}"),
        replacement("kind: Kiln", "Deployment", "metadata.labels.app", "")
    );
    let objects = build_over(OBJECTS, &fields).objects.map_err(Fault::from).unwrap();
    let history = |path: &str| {
        let node = field(&objects, "Deployment", path);
        let steps =
            node.trail().unwrap().overrode.iter().chain([&node]).map(|it| format!("{} {}", it.shown(), it.origin));
        let via = node.trail().unwrap().via.iter().map(|origin| format!("via {origin}"));
        Vec::from_iter(steps.chain(via)).join(", ").replace("top/", "").replace(".yaml", "")
    };
    assert_eq!(history("spec.replicas"), "1 objects:5, 2 kustomization:5, 3 kustomization:6");
    assert_eq!(history("metadata.labels.app"), "\"web\" objects:3, \"north\" objects:20, via kustomization:12");
    assert_eq!(
        history("spec.template.spec.containers[0].image"),
        "\"example.com/shop:1\" objects:10, \"example.com/shop:v2\" kustomization:7"
    );
}

#[test]
fn a_secret_stays_secret_wherever_it_is_copied() {
    let objects = format!("{OBJECTS}---\napiVersion: v1\nkind: Secret\nmetadata: {{name: keys}}\n");
    let patch = json_patch("Secret", &format!("- {{op: add, path: /stringData, value: {{key: 'a:{SECRET}'}}}}"));
    let (whole, part) = ("kind: Secret, fieldPath: stringData.key", ", options: {delimiter: ':', index: 1}");
    let url = "spec.template.spec.containers.0.env.0.value";
    let copies = [
        replacement(&format!("{whole}{part}"), "Deployment", url, "delimiter: ':', index: 2"),
        replacement(whole, "Kiln", "spec.config.key", ""),
        replacement("kind: Secret, fieldPath: stringData", "Service", "spec.copy", "create: true"),
    ];
    let built = build_over(&objects, &format!("{patch}\nreplacements:\n{}", copies.concat()));
    for object in built.objects.map_err(Fault::from).unwrap() {
        assert!(
            object.to_json().contains(SECRET) && !object.masked().to_json().contains(SECRET),
            "{}",
            object.to_json()
        );
    }
    for failing in [
        format!("\nreplacements:\n{}", replacement(whole, "Deployment", "spec.replicas", "")),
        format!(
            "\nreplacements:\n{}",
            replacement(&format!("{whole}, options: {{delimiter: /, index: 1}}"), "Kiln", "a", "")
        ),
        "\n    - {op: test, path: /stringData/key, value: other}".into(),
    ] {
        let fault = printed(build_over(&objects, &format!("{patch}{failing}"))).unwrap_err();
        assert!(!fault.message.contains(SECRET), "{fault}");
    }
}

#[test]
fn what_grows_without_end_meets_a_limit() {
    let long = format!(
        "{OBJECTS}---\n{{apiVersion: v1, kind: ConfigMap, metadata: {{name: a}}, data: {{a: {}}}}}",
        "x".repeat(1 << 16)
    );
    let doubling = |path: &str, options: &str| {
        format!("replacements:\n{}", replacement("kind: ConfigMap, fieldPath: data", "ConfigMap", path, options))
    };
    let repeated = |entry: &dyn Fn(usize) -> String| Vec::from_iter((0..200).map(entry)).concat();
    let spliced = replacement("kind: ConfigMap, fieldPath: data.a", "ConfigMap", "data.a", "delimiter: ',', index: -1");
    for fields in [
        json_patch("ConfigMap", &repeated(&|n| format!("- {{op: copy, from: /data, path: /data/k{n}}}\n"))),
        json_patch("Kiln", &repeated(&|n| format!("- {{op: add, path: {}, value: {{}}}}\n", "/a".repeat(n + 1)))),
        doubling(repeated(&|n| format!("data.k{n}', '")).trim_end_matches("', '"), "create: true"),
        format!("replacements:\n{}", spliced.repeat(200)),
    ] {
        assert_eq!(printed(build_over(&long, &fields)).unwrap_err().code, Code::LimitExceeded, "{fields:.200}");
    }
    let endless =
        format!("replacements:\n{}", replacement("kind: Kiln", "Kiln", "spec.shelves.[name=^a$].size", "create: true"));
    assert_eq!(printed(build_over(OBJECTS, &endless)).unwrap_err().code, Code::NoMatch);
}
