//! After any commit, a review equals the difference of two full renders.

use std::collections::{BTreeMap, BTreeSet};

use manifestry_engine::render::{self, Manifests};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::json;

use super::*;

const SET: &str = "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: addons}\nspec:\n  \
    generators: [{git: {repoURL: 'https://git.example.com/acme/deploy', directories: [{path: addons/*}]}}]\n  \
    template:\n    metadata: {name: '{{path.basename}}'}\n    spec:\n      project: default\n      \
    destination: {name: in-cluster, namespace: '{{path.basename}}'}\n      \
    source: {repoURL: 'https://git.example.com/acme/deploy', path: '{{path}}'}\n";

fn config_map(name: &str, data: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}, namespace: wiki}}\ndata: {{{data}}}\n")
}

/// Both examples in one, with a chart of applications, a set, a link, and values from a ConfigMap.
fn start() -> Checkout {
    let checkout = Checkout::of(FLUX);
    checkout.sh(&format!("cp -R '{}'/. .", repository("examples").join(ARGO).display()));
    checkout.write("clusters/prod/set.yaml", SET);
    checkout.write("clusters/prod/parent.yaml", &application("parent", "argocd", "path: charts/parent"));
    checkout.write("charts/parent/Chart.yaml", "apiVersion: v2\nname: parent\nversion: 1.0.0\n");
    let child = application(
        "'{{ base $path }}'",
        "children",
        "path: charts/shop, helm: {valuesObject: {tag: '{{ $.Files.Get $path }}'}}",
    );
    checkout.write(
        "charts/parent/templates/all.yaml",
        &format!("{{{{ range $path, $_ := .Files.Glob \"tags/*\" }}}}\n{child}{{{{ end }}}}\n"),
    );
    checkout.append("apps/base/wiki.yaml", "  valuesFrom: [{kind: ConfigMap, name: more, optional: true}]\n");
    checkout.write("charts/wiki/templates/more.yaml", &config_map("wiki", "a: 'v{{ .Values.more }}'"));
    checkout.sh("ln -s values-prod.yaml charts/shop/linked.yaml");
    checkout.write(
        "clusters/prod/linked.yaml",
        &application("linked", "linked", "path: charts/shop, helm: {valueFiles: [linked.yaml]}"),
    );
    checkout.commit();
    checkout
}

fn edit(checkout: &Checkout, random: &mut TestRng) {
    let [kind, number, name] = [14, 50, 3].map(|count| random.next_u32() % count);
    let environment = if number % 2 == 0 { "prod" } else { "staging" };
    let toggle = |path: &str, text: &str| match checkout.path(path).exists() && number % 3 == 0 {
        true => checkout.sh(&format!("rm {path}; find . -type d -empty -not -path './.git/*' -delete")),
        false => checkout.write(path, text),
    };
    let flip = |path: &str, one: &str, other: &str| {
        let text = checkout.read(path);
        checkout.write(path, &if text.contains(other) { text.replace(other, one) } else { text.replace(one, other) });
    };
    match kind {
        0 => checkout
            .write(&format!("charts/shop/values-{environment}.yaml"), &format!("tag: v{number}\nreplicas: {name}\n")),
        1 => toggle("charts/shop/templates/extra.yaml", &config_map("'{{ .Release.Name }}'", &format!("a: v{number}"))),
        2 | 3 => toggle(&format!("charts/parent/tags/child{name}"), &format!("v{number}")),
        4 => toggle(
            &format!("addons/addon{name}/settings.yaml"),
            &config_map(&format!("addon{name}"), &format!("a: v{number}")),
        ),
        5 => toggle(
            &format!("clusters/{environment}/more.yaml"),
            &config_map("more", &format!("values.yaml: 'more: {number}'")),
        ),
        6 => checkout.sh(&format!("ln -sf values-{environment}.yaml charts/shop/linked.yaml")),
        7 => flip("reports/base/job.yaml", "2.0.0", "2.1.0"),
        8 => flip("reports/prod/kustomization.yaml", "0 6", "0 7"),
        9 => flip(&format!("clusters/{environment}/apps.yaml"), "example.com", "example.org"),
        10 => flip("charts/wiki/Chart.yaml", "3.1.0", "3.2.0"),
        11 => toggle("charts/parent/.helmignore", &format!("tags/child{name}\n")),
        12 => flip(PROD, "path: reports/prod", "path: reports/base"),
        _ => flip("manifestry.yaml", "namespace: argocd", "namespace: gitops"),
    }
}

fn render_all(checkout: &Checkout) -> BTreeMap<String, Manifests> {
    checkout.expect("render --output-dir ../out", 0);
    let read = |name: &str| Manifests::from_record(&checkout.read(&format!("../out/{name}")), &[]).unwrap();
    checkout.read("../out/.manifestry-files").lines().map(|name| (name.replace(".yaml", ""), read(name))).collect()
}

#[test]
fn a_review_is_the_difference_of_two_full_renders() {
    let (checkout, mut random) = (start(), TestRng::from_seed(RngAlgorithm::ChaCha, &[24; 32]));
    let (mut renders, mut seen) = (vec![render_all(&checkout)], BTreeSet::new());
    for _ in 0..std::env::var("PROPTEST_CASES").map_or(20, |it| it.parse().unwrap()) {
        (0..=random.next_u32() % 3).for_each(|_| edit(&checkout, &mut random));
        let (new, back) = (render_all(&checkout), random.next_u32() as usize % renders.len().min(3));
        let (old, nothing, mut expected) = (&renders[renders.len() - 1 - back], Manifests::default(), Vec::new());
        for name in BTreeSet::from_iter(old.keys().chain(new.keys())) {
            let objects = render::diff(old.get(name).unwrap_or(&nothing), new.get(name).unwrap_or(&nothing)).objects;
            let change = match (old.contains_key(name), new.contains_key(name)) {
                (true, true) if objects.is_empty() => continue,
                (true, true) => "changed",
                (true, false) => "removed",
                (false, _) => "added",
            };
            seen.insert(change);
            expected.push(json!({"application": name, "change": change, "objects": objects}));
        }
        let flags = format!("--base HEAD~{back} --accept mass-delete --accept data-loss");
        let review = checkout.review_with(&flags, i32::from(!expected.is_empty()));
        assert_eq!(review["applications"], json!(expected));
        checkout.commit();
        renders.push(new);
    }
    assert_eq!(seen.len(), 3);
}
