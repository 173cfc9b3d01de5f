//! Small input that asks for much work meets a limit.

use manifestry_value::Code;
use manifestry_value::limits::STACK_BYTES;

use super::memory::{fault, object};

/// `app` uses `l0`, and each level uses the next one twice, with two prefixes.
fn diamond(levels: usize, bottom: &str) -> Vec<(String, String)> {
    let mut files = vec![("app/kustomization.yaml".to_owned(), "resources: [../l0]".to_owned())];
    for level in 0..levels {
        files.push((format!("l{level}/kustomization.yaml"), format!("resources: [../a{level}, ../b{level}]")));
        for side in ["a", "b"] {
            let text = format!("resources: [../l{}]\nnamePrefix: {side}", level + 1);
            files.push((format!("{side}{level}/kustomization.yaml"), text));
        }
    }
    files.push((format!("l{levels}/kustomization.yaml"), "resources: [all.yaml]".to_owned()));
    files.push((format!("l{levels}/all.yaml"), bottom.to_owned()));
    files
}

#[test]
fn a_diamond_of_bases_is_refused_also_when_it_has_no_objects() {
    let large = object("Thing", "a") + "text: " + &"x".repeat(1 << 20);
    for bottom in [&large, ""] {
        assert_eq!(fault(&diamond(20, bottom)).code, Code::LimitExceeded);
    }
}

#[test]
fn bases_nest_only_so_deep() {
    let level = |level: usize| (format!("l{level}/kustomization.yaml"), format!("resources: [../l{}]", level + 1));
    let mut files = Vec::from_iter((0..200).map(level));
    files.push(("app/kustomization.yaml".to_owned(), "resources: [../l0]".to_owned()));
    let build = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || fault(&files)).unwrap();
    assert!(build.join().unwrap().message.starts_with("bases and components nest deeper"));
}

#[test]
fn what_one_file_multiplies_is_counted() {
    let anchors = (1..30).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1));
    let aliases = object("Thing", "a") + "a0: &a0 x\n" + &String::from_iter(anchors);
    let vars = object("Thing", &"x".repeat(100_000)) + "  labels:\n    a: " + &"$(A)".repeat(1000);
    let var = format!(
        "resources: [a.yaml]\nvars: [{{name: A, objref: {{apiVersion: v1, kind: Thing, name: {}}}}}]",
        "x".repeat(100_000)
    );
    let spec = format!("commonLabels: [{{path: {}, create: true}}]", "a/".repeat(100_000));
    let definition = "a.B: {Schema: {properties: {apiVersion: {}, kind: {}, metadata: {$ref: a.B}}}}";
    for (kustomization, file) in [
        ("resources: [a.yaml]", &*aliases),
        (&var, &vars),
        ("configurations: [a.yaml]", &spec),
        ("crds: [a.yaml]", definition),
        ("resources: [a.yaml]", &" ".repeat((32 << 20) + 1)),
    ] {
        let fault = fault(&[("app/kustomization.yaml", kustomization), ("app/a.yaml", file)]);
        assert_eq!(fault.code, Code::LimitExceeded, "{fault}");
    }
}

#[test]
fn a_file_of_too_many_documents_is_read_no_further() {
    let file = "{}\n---\n".repeat(100_001) + "[";
    let fault = fault(&[("app/kustomization.yaml", "resources: [a.yaml]"), ("app/a.yaml", &file)]);
    assert!(fault.message.contains("limit of 100,000 documents"), "{fault}");
}
