//! `manifestry apply` and `diff` in the checkout of an Argo CD or Flux repository.

use super::*;
use crate::pages::crawl;
use crate::support::documents::column;
use crate::support::shell::Shell;
use crate::support::{Backend, TestApp};

on_both_databases!(
    each_record_has_the_bytes_of_render_and_no_secret_is_shown,
    a_commit_makes_records_only_where_it_reaches_and_credits_as_blame_does,
);

/// A chart of Applications, which hands each its values as text, with a tag from a file.
const REPOSITORY: &str = r#"
mkdir -p repo/{apps,web}/templates repo/apps/tags && cd repo && git init -q -b main
cat > manifestry.yaml <<'END'
apiVersion: manifestry/v1
kind: Repository
spec:
  urls: [https://git.example.com/acme/deploy]
  clusters: [{name: prod, kubernetes: "1.34", roots: [{path: apps, namespace: argocd}]}]
END
for chart in apps web; do printf 'apiVersion: v2\nname: %s\nversion: 1.0.0\n' $chart > $chart/Chart.yaml; done
for name in blog news shop wiki; do echo 'tag: v1' > apps/tags/$name; done
cat > apps/values.yaml <<'END'
blog:
  port: 80
shop:
  port: 81
  password: hunter2-of-the-shop
wiki:
  port: 82
  disk: 1Gi
END
cat > apps/templates/applications.yaml <<'END'
{{- range $name, $values := .Values }}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: {{ $name }}}
spec:
  project: default
  destination: {name: in-cluster, namespace: {{ $name }}}
  source:
    repoURL: https://git.example.com/acme/deploy
    path: web
    helm:
      values: |
        tag: {{ ($.Files.Get (print "tags/" $name) | fromYaml).tag }}
        {{- toYaml $values | nindent 8 }}
{{- end }}
END
cat > web/templates/all.yaml <<'END'
apiVersion: v1
kind: PodTemplate
metadata: {name: web}
template:
  spec:
    containers:
      - name: web
        image: web:{{ .Values.tag }}
        ports:
          - containerPort: {{ required "a port is needed" .Values.port }}
{{- with .Values.password }}
---
{apiVersion: v1, kind: Secret, metadata: {name: web}, stringData: {password: {{ . }}}}
{{- end }}
{{- with .Values.disk }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: web}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: {{ . }}}}}
{{- end }}
END
commit Zoe Begin
"#;

/// It has the command `commit AUTHOR MESSAGE`.
pub fn shell(client: &Client) -> Shell {
    let mut shell = Shell::new(client);
    for (variable, value) in [("NAME", "CI"), ("EMAIL", "ci@example.com")] {
        shell.set(&format!("GIT_AUTHOR_{variable}"), value).set(&format!("GIT_COMMITTER_{variable}"), value);
    }
    shell.stand_in("commit", r#"git add -A && git commit -q --allow-empty --author "$1 <a@example.com>" -m "$2""#);
    shell
}

/// Applies after `script`, and gives the applications that got a record.
#[track_caller]
fn apply_after(shell: &Shell, script: &str) -> Value {
    let answer: Value =
        serde_json::from_str(&shell.run(&format!("cd repo; {script}; manifestry apply -o json"))).unwrap();
    column(&answer["renders"], "application")
}

fn field(client: &Client, name: &str, path: &str) -> Value {
    let path = format!("{}/renders/latest/explain?path=template.spec.containers%5B0%5D.{path}", path_of(name));
    client.json(&path)["items"][0].take()
}

fn each_record_has_the_bytes_of_render_and_no_secret_is_shown(backend: Backend) {
    let app = TestApp::start(backend);
    let shell = shell(&app);
    for (case, count) in [("argo", 22), ("flux", 13)] {
        let folder = format!("{}/tests/repositories/{case}", env!("CARGO_MANIFEST_DIR"));
        shell.run(&format!(
            "cp -r '{folder}' .; cd {case}; manifestry apply; manifestry render --output-dir ../{case}-out"
        ));
        let files = shell.run(&format!("cd {case}-out; ls */*.yaml"));
        assert_eq!(files.lines().count(), count);
        for file in files.lines() {
            let stored = app.get(&format!("{}/renders/1/manifests", path_of(file.trim_end_matches(".yaml"))));
            let [stored, rendered] = [stored.expect(200).text(), shell.run(&format!("cat {case}-out/{file}"))];
            // `render` makes this random value anew.
            let lines =
                |text: &str| Vec::from_iter(text.split('\n').filter(|it| !it.contains("cookie: ")).map(String::from));
            assert_eq!(lines(&stored), lines(&rendered), "{file}");
        }
        assert_eq!(
            shell.run(&format!("manifestry diff {case}; manifestry apply {case}")),
            format!("{count} applications are unchanged\n")
        );
    }
    let (reader, records) = (app.token("reader", "*", "read"), app.json("/v1/renders"));
    let mut stand_ins = 0;
    for record in records["items"].as_array().unwrap().iter().filter(|it| it["namespace"] == "prod") {
        let path = path_of(&format!("prod/{}", record["name"].as_str().unwrap()));
        let has_stand_in = record["warnings"].as_array().unwrap().iter().any(|it| it["code"] == "stand-in");
        let is_random = app.get(&format!("{path}/renders/1/manifests")).text().contains("cookie: ");
        app.get(&format!("{path}/manifests")).expect(if has_stand_in || is_random { 409 } else { 200 });
        stand_ins += usize::from(has_stand_in);
        for part in ["", "/renders/1", "/renders/1/diff", "/renders/1/explain"] {
            let shown = reader.get(&format!("{path}{part}")).expect(200).text();
            assert!(!shown.contains("ENC[") && !shown.contains("c2hvcA=="), "{path}{part}: {shown}");
        }
    }
    assert!(stand_ins > 0);
    assert!(app.database.verify(&["--replay"]).unwrap().contains("replayed 35 records"));
}

fn a_commit_makes_records_only_where_it_reaches_and_credits_as_blame_does(backend: Backend) {
    let app = TestApp::start(backend);
    let shell = shell(&app);
    shell.run(REPOSITORY);
    assert_eq!(apply_after(&shell, "true"), json!(["blog", "root", "shop", "wiki"]));
    let record = app.json(&format!("{}/renders/1", path_of("prod/shop")));
    let head = shell.run("git -C repo rev-parse HEAD");
    assert_eq!(
        [&record["source"], &record["author"], &record["message"]],
        [head.trim(), "Zoe <a@example.com>", "Begin"]
    );
    assert_eq!(column(&app.json("/v1/renders?labelSelector=manifestry/parent"), "name"), json!(["root"]));

    // It moves every value, and changes none.
    assert_eq!(
        apply_after(&shell, "sed -i.old '1s/^/# Ports\\\n/' apps/values.yaml; rm apps/*.old; commit Ada Comment"),
        json!([])
    );
    let merge = "git checkout -qb side; echo 'tag: v2' > apps/tags/shop; commit Ben 'Release the shop'
        echo 'tag: v3' > apps/tags/wiki; commit Eve 'Release the wiki'; git checkout -q main; git merge -q --no-ff -m Merge side";
    assert_eq!(apply_after(&shell, merge), json!(["root", "shop", "wiki"]));
    let (image, port) = (field(&app, "prod/shop", "image"), field(&app, "prod/shop", "ports"));
    let credit = |field: &Value| json!(["author", "message", "file", "line"].map(|part| &field["setBy"][part]));
    assert_eq!(credit(&image), json!(["Ben <a@example.com>", "Release the shop", "apps/tags/shop", 1]));
    assert_eq!(field(&app, "prod/wiki", "image")["setBy"]["author"], "Eve <a@example.com>");
    assert_eq!((&port["source"]["file"], &port["source"]["line"]), (&json!("apps/values.yaml"), &json!(5)));
    assert_eq!(credit(&port), json!(["Zoe <a@example.com>", "Begin", "apps/values.yaml", 4]));

    // Two commits in one push, and a change that is in none.
    let push = "echo 'tag: v4' > apps/tags/blog; commit Ian Release; echo hello > README; commit Ada Readme";
    assert_eq!(apply_after(&shell, push), json!(["blog", "root"]));
    assert_eq!(field(&app, "prod/blog", "image")["setBy"]["author"], "Ian <a@example.com>");
    apply_after(&shell, "echo 'tag: v5' > apps/tags/blog");
    let set_by = field(&app, "prod/blog", "image")["setBy"].take();
    assert!(set_by["author"].is_null() && set_by["source"].as_str().unwrap().ends_with("-dirty"), "{set_by}");

    assert_eq!(app.json("/v1/objects?image=web:v2")["items"][0]["application"], "shop");
    let pages = crawl(&app.token("reader", "prod", "read"));
    assert!(pages["/applications/prod/shop/records/2"].text().contains("apps/values.yaml"));
    for (path, page) in pages {
        assert!(page.status < 400 && !page.text().contains("hunter2"), "{path}: {}", page.text());
    }
    app.database.verify(&["--replay"]).unwrap();
}

#[test]
fn faults_and_hazards_are_recorded_and_what_goes_is_pruned() {
    let app = TestApp::start(Backend::Sqlite);
    let shell = shell(&app);
    shell.run(&format!("{REPOSITORY} manifestry apply"));
    let edit =
        |from: &str, to: &str| format!("sed -i.old 's/{from}/{to}/' apps/values.yaml; rm apps/*.old; commit Ada Edit");

    let planned = shell.try_run(&format!("cd repo; {}; manifestry diff", edit("port: 80", "port: 70000"))).unwrap_err();
    assert!(planned.0 == 1 && planned.1.contains("+      - containerPort: 70000"), "{planned:?}");
    let (status, printed) = shell.try_run("cd repo; manifestry apply --fail-on-faults").unwrap_err();
    assert!(status == 1 && printed.contains("apps/values.yaml:2") && printed.contains("history only"), "{printed}");
    assert_eq!((latest(&app, "prod/blog"), delivered(&app, "prod/blog")), (json!([2, ["invalid-value"]]), 1));

    // Nothing is pruned while a render fails.
    apply_after(&shell, &format!("{}; {}", edit("port: 81", "door: 81"), edit("^blog:", "news:")));
    assert_eq!((latest(&app, "prod/shop"), delivered(&app, "prod/shop")), (json!([2, ["template-failed"]]), 1));
    app.get(&path_of("prod/blog")).expect(200);
    apply_after(&shell, &edit("door: 81", "port: 81"));
    assert_eq!(delivered(&app, "prod/shop"), 3);
    app.get(&path_of("prod/blog")).expect(404);

    apply_after(&shell, &edit("^  disk: .*", ""));
    assert_eq!(latest(&app, "prod/wiki"), json!([2, ["data-loss"]]));
    let accept = "commit Ada $'Drop the disk\\n\\nAccept: data-loss:prod/wiki\\nAccept: nonsense'; commit Ada Later";
    assert_eq!((apply_after(&shell, accept), delivered(&app, "prod/wiki")), (json!(["wiki"]), 3));

    let (status, printed) =
        shell.try_run("cd repo; echo '  clusterz: []' >> manifestry.yaml; manifestry apply").unwrap_err();
    assert!(status == 1 && printed.contains("manifestry.yaml:6"), "{printed}");
    assert_eq!(shell.try_run("manifestry apply repo --namespace other").unwrap_err().0, 2);
    app.database.verify(&["--replay"]).unwrap();
}
