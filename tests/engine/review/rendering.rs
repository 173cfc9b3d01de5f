//! `render` and `explain` of a repository.

use std::os::unix::fs::PermissionsExt;

use super::*;

const SECRET: &str =
    "apiVersion: v1\nkind: Secret\nmetadata: {name: login}\nstringData: {made: '{{ randAlphaNum 16 }}'}\n";

fn written(checkout: &Checkout) -> Vec<String> {
    let out = checkout.path("../out");
    let files = walkdir::WalkDir::new(&out).min_depth(2).sort_by_file_name().into_iter();
    files.map(|it| it.unwrap().path().strip_prefix(&out).unwrap().to_str().unwrap().to_owned()).collect()
}

#[test]
fn a_repository_is_named_by_its_file_or_folder_or_found_above() {
    let checkout = Checkout::of(FLUX);
    let all = checkout.expect("render", 0);
    assert!(
        all.contains("# Application: prod/hr.wiki.wiki\n") && all.contains("value: wiki.staging.example.com"),
        "{all}"
    );
    for (folder, paths) in [("apps/base", &[][..]), ("..", &["checkout"]), ("apps", &["../manifestry.yaml"])] {
        let ran = manifestry_in(&checkout.path(folder), &[&["render"], paths].concat(), b"");
        assert_eq!(ran.stdout + &ran.stderr, all, "{folder}");
    }
    for (command, code, said) in [
        ("render . apps", 2, "give no other PATH"),
        ("render --set a=1", 2, "not for a repository"),
        ("render charts/wiki --mask", 2, "for a repository"),
        ("render --application hr.wiki.wiki", 1, "as in `prod/hr.wiki.wiki`"),
        ("render --application prod/hr.wiki.wikki", 1, "did you mean `prod/hr.wiki.wiki`"),
    ] {
        assert!(checkout.expect(command, code).contains(said), "{command}");
    }
    checkout.replace("manifestry.yaml", "roots:", "root:");
    assert!(checkout.expect("render", 1).contains("manifestry.yaml:9"));
}

#[test]
fn without_urls_the_remotes_stand_for_the_checkout() {
    let checkout = Checkout::of(ARGO);
    checkout.replace("manifestry.yaml", "  urls:\n  - https://git.example.com/acme/deploy\n", "");
    checkout.sh("git remote add origin git@git.example.com:acme/deploy.git");
    assert!(checkout.expect("render --application prod/shop", 0).contains("replicas: 3"));
}

#[test]
fn the_output_folder_follows_the_applications_and_keeps_other_files() {
    let checkout = Checkout::of(ARGO);
    checkout.write("../out/prod/mine.yaml", "");
    checkout.write("../victim.yaml", "kept");
    checkout.expect("render --output-dir ../out", 0);
    assert_eq!(written(&checkout).len(), 7);
    assert_eq!(checkout.read("../out/prod/shop.yaml"), checkout.expect("render --application prod/shop", 0));
    assert_eq!(checkout.path("../out/prod/shop.yaml").metadata().unwrap().permissions().mode() & 0o77, 0);

    checkout.append("../out/.manifestry-files", "../victim.yaml\n");
    checkout.sh("ln -sf ../../victim.yaml ../out/prod/root.yaml");
    checkout.append(PROD_VALUES, "port: http\n");
    checkout.write("clusters/staging/applications.yaml", "");
    checkout.expect("render --output-dir ../out --application prod/reports", 0);
    assert_eq!(written(&checkout).len(), 7);
    assert!(checkout.expect("render --output-dir ../out", 1).contains("values-prod.yaml:3"));
    assert_eq!(written(&checkout), ["prod/mine.yaml", "prod/reports.yaml", "prod/root.yaml", "staging/root.yaml"]);
    assert_eq!([checkout.read("../out/staging/root.yaml"), checkout.read("../victim.yaml")], ["", "kept"]);
}

#[test]
fn passwords_differ_in_each_render_unless_they_are_masked() {
    let checkout = Checkout::of(ARGO);
    checkout.write("charts/shop/templates/login.yaml", SECRET);
    assert_ne!(checkout.expect("render", 0), checkout.expect("render", 0));
    let masked = checkout.expect("render --mask", 0);
    assert!(masked.contains("made: (secret)") && masked == checkout.expect("render --mask", 0), "{masked}");
}

#[test]
fn explain_names_the_repositorys_line_even_where_a_check_fails() {
    let checkout = Checkout::of(ARGO);
    let command = "explain --application prod/shop --path spec.replicas";
    assert!(checkout.expect(command, 0).contains(&format!("spec.replicas: 3 {}# {PROD_VALUES}:2", " ".repeat(16))));
    checkout.replace(PROD_VALUES, "replicas: 3", "replicas: -3");
    assert!(checkout.expect(command, 1).contains("spec.replicas: -3"));
}
