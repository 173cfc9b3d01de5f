//! Kustomizations among the paths of `render`, `explain`, `diff`, `apply` and `import`.

use serde_json::json;

use super::{DEPLOYMENT, PROD, Repo};
use crate::support::charts::config_map;
use crate::support::documents::*;
use crate::support::shell::Shell;
use crate::support::{Backend, TestApp};

fn write(shell: &Shell, folder: &str, repo: &Repo) {
    for (path, text) in &repo.0 {
        shell.run(&format!("mkdir -p $(dirname {folder}/{path})"));
        shell.write(&format!("{folder}/{path}"), text);
    }
}

#[test]
fn overlays_are_components_and_a_change_reaches_only_those_that_read_it() {
    let app = TestApp::start(Backend::Sqlite);
    let shell = Shell::new(&app);
    let applications = [application("shop", "componentName: prod"), application("test", "componentName: staging")];
    let repo =
        Repo::with_prod("namePrefix: prod-\npatches: [{path: ../../common/more.yaml, target: {kind: Deployment}}]")
            .overlay("staging", "")
            .with("common/more.yaml", "[{\"op\": \"replace\", \"path\": \"/spec/replicas\", \"value\": 3}]")
            .with("overlays/prod/loose.yaml", &config_map("loose", "a: b"))
            .with("apps.yaml", &applications.join("---\n"));
    write(&shell, "repo", &repo);
    let apply = |from: &str| {
        let said = shell.run(&format!("{from} --namespace team --owner repo --prune --output json"));
        let documents = serde_json::from_str::<serde_json::Value>(&said).unwrap()["documents"].take();
        let changed = documents.as_array().unwrap().iter().filter(|it| it["result"] != "unchanged");
        Vec::from_iter(changed.map(|it| it["name"].as_str().unwrap().to_owned())).join(" ")
    };
    assert_eq!(apply("manifestry apply repo"), "prod staging shop test");
    let rendered = shell.run("manifestry render repo --namespace team --application shop");
    assert_eq!(rendered, app.get(&format!("{SHOP}/manifests")).text());
    assert!(rendered.contains("name: prod-web") && rendered.contains("replicas: 3"), "{rendered}");
    assert_eq!(shell.run("manifestry render repo/overlays/prod/kustomization.yaml"), rendered);
    let explained = shell.run("manifestry explain repo/overlays/prod --path spec.replicas");
    assert!(explained.contains("repo/common/more.yaml:1") && explained.contains("repo/base/web.yaml:5"), "{explained}");

    assert_eq!(apply("cp -r repo elsewhere; cd elsewhere/base; manifestry apply .."), "");
    shell.run("sed -i.old s/3/4/ repo/common/more.yaml");
    assert!(shell.try_run("manifestry diff repo --namespace team").unwrap_err().1.contains("+  replicas: 4"));
    assert_eq!(apply("manifestry apply repo"), "prod");
    shell.write("repo/base/web.yaml", &DEPLOYMENT.replace("web:1", "web:2"));
    assert_eq!(apply("manifestry apply repo"), "prod staging");
    shell.write("repo/plain.yaml", &application("plain", "componentName: base"));
    assert_eq!(apply("manifestry apply repo"), "base plain");

    let imported = shell.run("manifestry import --name web repo/overlays/prod | manifestry render -");
    assert_eq!(imported, app.get(&format!("{SHOP}/manifests")).text());
    app.database.verify(&["--replay"]).unwrap();
}

#[test]
fn mistakes_name_the_files_as_the_user_has_them() {
    let app = TestApp::start(Backend::Sqlite);
    let shell = Shell::new(&app);
    let refusal = |folder: &str, repo: Repo| {
        write(&shell, folder, &repo);
        shell.try_run(&format!("manifestry apply {folder}")).unwrap_err().1
    };
    let said = refusal("a", Repo::with_prod("").with("base/kustomization.yaml", "resources: [absent.yaml]"));
    assert!(said.contains("a/base/kustomization.yaml:1"), "{said}");
    let said = refusal("b", Repo::with_prod("").with("base/kustomization.yaml", "resources: [../overlays/prod]"));
    assert!(said.contains("b/overlays/prod"), "{said}");
    let said = refusal("c", Repo::with_prod("").with("other/prod/kustomization.yaml", "resources: [../../base]"));
    assert!(said.contains("twice") && said.contains("manifestry/name"), "{said}");

    // What it reads is sent, so it reads nothing beyond its checkout.
    shell.write("private.txt", "private");
    for file in ["../../../private.txt", "../../.git/config"] {
        let reaching = Repo::with_prod(&format!("configMapGenerator: [{{name: a, files: [{file}]}}]"));
        let said = refusal("d", reaching.with(".git/config", "private"));
        assert!(said.contains("leads out of its repository"), "{said}");
    }
    assert_eq!(app.json("/v1/events")["items"], json!([]));
}

#[test]
fn what_was_fetched_is_part_of_the_revision() {
    let (app, charts) = (TestApp::start(Backend::Sqlite), crate::fetching::repository(&["1.0.0"]));
    let shell = Shell::new(&app);
    write(&shell, "upstream", &Repo::with_prod(""));
    shell.run(
        "cd upstream; git init -q; git add .; git -c user.name=a -c user.email=a@example.com commit -qm a; git tag v1",
    );
    let base = format!("file://{}/upstream//overlays/prod?ref=v1", shell.run("printf %s $PWD"));
    let chart = format!("{{name: web, repo: '{}/charts', version: 1.0.0, releaseName: a}}", charts.url);
    let own = Repo::default().with("prod/kustomization.yaml", &format!("resources: ['{base}']\nhelmCharts: [{chart}]"));
    write(&shell, "repo", &own.with("shop.yaml", &(application("shop", "componentName: prod") + "  checks: warn\n")));
    shell.run("manifestry apply repo --namespace team");
    assert_eq!(shell.run("manifestry render repo"), app.get(&format!("{SHOP}/manifests")).text());

    shell.run("rm -rf upstream");
    let app = app.restart();
    let field = app.json(&format!("{SHOP}/renders/1/explain?object=Deployment&path=spec.replicas"))["items"][0].take();
    let file = field["source"]["file"].as_str().unwrap();
    assert_eq!(app.get(&format!("{PROD}/revisions/1/files/{file}")).expect(200).text(), DEPLOYMENT);
    assert_eq!(app.put(PROD, app.get(PROD).body).expect(200).json()["documents"][0]["result"], "unchanged");
    app.database.verify(&["--replay"]).unwrap();
}
