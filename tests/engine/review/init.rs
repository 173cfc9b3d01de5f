//! `manifestry init` on the usual layouts.

use super::*;
use crate::support::read_independently;

#[test]
fn it_writes_the_examples_documents_and_replaces_none() {
    for example in [ARGO, FLUX] {
        let checkout = Checkout::of(example);
        let expected = checkout.read("manifestry.yaml");
        assert!(checkout.expect("init", 1).contains("is there already"));
        checkout.sh("rm manifestry.yaml");
        assert!(checkout.expect("init", 0).contains("could not tell the clusters' release of Kubernetes"));
        assert_eq!(checkout.read("manifestry.yaml"), expected);
    }
    assert!(Checkout::empty().expect("init", 1).contains("found no Application"));
}

#[test]
fn it_finds_the_roots_and_clusters_of_other_layouts() {
    let app = |name: &str, path: &str| application(name, "x", &format!("path: '{path}'"));
    let flux = |path: &str| {
        format!(
            "{{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {{name: a}}, spec: {{path: '{path}'}}}}"
        )
    };
    let (chart, uses) = (|| "name: a".to_owned(), |path: &str| format!("resources: [{path}]"));
    let instance = "{apiVersion: fluxcd.controlplane.io/v1, kind: FluxInstance, spec: {sync: {url: 'oci://r.example.com/all', path: clusters/edge}}}";
    let table = [
        // An application of applications, and one that manages its own folder.
        (vec![("root.yaml", app("root", "apps")), ("apps/a.yaml", app("a", "a"))], "in-cluster root.yaml", ""),
        (
            vec![
                ("apps/self.yaml", app("self", "apps")),
                ("apps/a.yaml", app("a", "a")),
                ("docs/a.yaml", app("b", "b")),
            ],
            "in-cluster apps",
            "no root seems to lead to docs",
        ),
        (vec![("set.yaml", app("a", "teams/{{name}}")), ("teams/a/a.yaml", app("b", "b"))], "in-cluster set.yaml", ""),
        (
            vec![("root.yaml", app("a", "a").replace("name: in-cluster", "server: 'https://east.example.com:6443'"))],
            "in-cluster root.yaml; east-example-com",
            "",
        ),
        // Overlays, and charts.
        (
            vec![
                ("base/a.yaml", app("a", "a")),
                ("base/kustomization.yaml", uses("a.yaml")),
                ("dev/kustomization.yaml", uses("../base")),
                ("live/kustomization.yaml", uses("../base")),
            ],
            "dev dev; live live",
            "",
        ),
        (
            vec![
                ("all/Chart.yaml", chart()),
                ("all/templates/a.yaml", app("a", "a")),
                ("all/values-dev.yaml", chart()),
                ("all/values-live.yaml", chart()),
            ],
            "dev all all/values-dev.yaml; live all all/values-live.yaml",
            "each file of values",
        ),
        (
            vec![
                ("all/Chart.yaml", chart()),
                ("all/templates/a.yaml", app("a", "a")),
                ("all/values.yaml", "env:".into()),
            ],
            "in-cluster all",
            "leaves env empty",
        ),
        // Flux, without `flux bootstrap`.
        (
            vec![
                ("flux/ks.yaml", flux("./apps")),
                ("apps/a/ks.yaml", flux("./apps/a/app")),
                ("apps/a/app/a.yaml", String::new()),
            ],
            "main flux",
            "",
        ),
        (
            vec![("setup.yaml", instance.into()), ("k8s/clusters/edge/ks.yaml", flux("./apps"))],
            "edge k8s/clusters/edge",
            "made from k8s",
        ),
    ];
    for (files, expected, note) in table {
        let checkout = Checkout::empty();
        files.iter().for_each(|(path, text)| checkout.write(path, text));
        let ran = checkout.run("init --print");
        let cluster = |it: &Json| {
            [
                rows(&serde_json::json!([it]), &["name"]),
                it.get("roots").map(|it| rows(it, &["path", "valueFiles/0"])).unwrap_or_default(),
            ]
            .concat()
            .join(" ")
        };
        let found = Vec::from_iter(
            read_independently(&ran.stdout)[0]["spec"]["clusters"].as_array().unwrap().iter().map(cluster),
        );
        assert_eq!(found.join("; "), expected);
        assert!(ran.stderr.contains(note), "{expected}: {}", ran.stderr);
    }
}
