//! A secret is flagged wherever a build puts it, and no line or message shows it.

use base64::prelude::{BASE64_STANDARD, Engine};
use manifestry_engine::model::{Diagnostic, Location};
use manifestry_value::Node;

use super::memory::{at, build, fault, object};

const MARKER: &str = "hunter2hunter2";

#[test]
fn secrets_and_their_hashes_are_flagged_and_their_lines_closed() {
    let kustomization = format!(
        "resources: [all.yaml]\nsecretGenerator:\n- name: made\n  literals:\n  - A={MARKER}\n  - |\n    B=x\n    {MARKER}\n  envs: [env]\n  files: [file]\n\
         vars:\n- name: V\n  objref: {{apiVersion: v1, kind: Secret, name: given}}\n  fieldref: {{fieldPath: stringData.a}}\n"
    );
    let pod =
        object("Pod", "web") + "spec:\n  imagePullSecrets: [{name: made}]\n  containers: [{args: [--key=$(V)]}]\n";
    let all =
        object("Secret", "given") + &format!("stringData:\n  a: {MARKER}\n  b: |\n    x\n    {MARKER}\n---\n{pod}");
    let env = format!("C={MARKER}\n{MARKER}\n");
    let build = build(&[
        ("app/kustomization.yaml", &*kustomization),
        ("app/all.yaml", &all),
        ("app/env", &env),
        ("app/file", MARKER),
    ]);
    assert_eq!(Vec::from_iter(&build.reads.secret), ["/app/env", "/app/file"]);
    let built = build.objects.unwrap();
    let [_, made, pod] = &built[..] else { panic!("{built:?}") };
    let hash = at(made, "metadata.name").text().unwrap().strip_prefix("made-").unwrap();
    assert_eq!(at(pod, "spec.containers.0.args.0").text(), Some(&*format!("--key={MARKER}")));

    let masked = String::from_iter(built.iter().map(|object| object.masked().to_json()));
    for secret in [MARKER, &BASE64_STANDARD.encode(MARKER), hash] {
        assert!(!masked.contains(secret), "{masked}");
    }
    let mut open = String::new();
    let mut read_all = |node: &Node| {
        let lines = (1..20).map(|line| manifestry_value::Origin { line, ..node.origin.clone() });
        open.extend(lines.filter_map(|origin| Location::new(&origin, false).text));
    };
    built.iter().for_each(|object| object.for_each(&mut read_all));
    assert!(!open.contains(MARKER) && open.contains("name: given") && open.contains("envs: [env]"), "{open}");
}

#[test]
fn no_error_shows_a_secret() {
    let secret = object("Secret", "a");
    for (kustomization, file) in [
        ("secretGenerator: [{name: a, literals: [MARKER]}]", ""),
        ("secretGenerator: [{name: a, literals: [A=MARKER, A=MARKER]}]", ""),
        ("secretGenerator: [{name: a, literals: [{A: MARKER}]}]", ""),
        ("secretGenerator: [{name: a, literal: [A=MARKER]}]", ""),
        ("secretGenerator:\n- name: a\n  literal:\n    A=MARKER", ""),
        ("secretGenerators: [{name: a, literals: [A=MARKER]}]", ""),
        ("secretGenerator: [{literals: [A=MARKER]}]", ""),
        ("secretGenerator: [{name: a, literals: [A=MARKER}]", ""),
        ("secretGenerator: [{name: a, envs: [a]}]", "A=MARKER\nA=MARKER\n"),
        ("secretGenerator: [{name: a, envs: [a]}]", "MARKER\nMARKER\n"),
        ("generators: [a]", "{apiVersion: builtin, kind: SecretGenerator, metadata: {name: a}, literals: [MARKER]}"),
        ("generators:\n- '{apiVersion: builtin, kind: SecretGenerator, metadata: {name: a}, literals: [MARKER]}'", ""),
        ("resources: [a]", "{kind: Secret, stringData: {a: MARKER}}"),
        ("resources: [a]", "PASSWORD=MARKER"),
        ("resources: ['https://me:MARKER@example.com/a/b//c']", ""),
        ("resources: ['https://MARKER@example.com/a.yaml']", ""),
        ("components: ['git::https://me:MARKER@example.com/a/b']", ""),
        ("resources: [a]", &format!("{secret}stringData:\n  a: \"MARKER\n")),
        ("resources: [a]", &format!("{secret}stringData:\n  a: MARKER\n  a: MARKER\n")),
        ("resources: [a]", &format!("{secret}stringData:\n  1: MARKER\n")),
        ("resources: [a]", &format!("{secret}stringData:\n  1:\n    MARKER\n")),
    ] {
        let texts = [kustomization, file].map(|text| text.replace("MARKER", MARKER));
        let fault = fault(&[("app/kustomization.yaml", &*texts[0]), ("app/a", &texts[1])]);
        let said = serde_json::to_string(&Diagnostic::from(fault)).unwrap();
        assert!(!said.contains(MARKER), "{said}");
    }
}
