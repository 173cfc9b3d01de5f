//! `manifestry kustomize`: its flags, where it writes, and what it may read.

use std::fs;

use tempfile::TempDir;

use crate::support::{Ran, manifestry_in, read_independently};

const DEPLOYMENT: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - name: web
        image: nginx:1.27
        envFrom:
        - configMapRef: {name: settings}
";
const BASE: &str = "resources: [web.yaml]\nconfigMapGenerator:\n- name: settings\n  envs: [settings.env]\n";
const OVERLAY: &str = "resources: [../base]\nnamePrefix: prod-\npatches:\n- path: patch.yaml\n";
const PATCH: &str = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec:\n  replicas: 3\n";

struct Folder(TempDir);

impl Folder {
    fn with_overlay() -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        folder.write("base/web.yaml", DEPLOYMENT).write("base/settings.env", "MODE=fast\n");
        folder.write("base/kustomization.yaml", BASE);
        folder.write("prod/kustomization.yaml", OVERLAY).write("prod/patch.yaml", PATCH);
        folder
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, content)).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn run(&self, arguments: &str) -> Ran {
        manifestry_in(self.0.path(), &Vec::from_iter(["kustomize"].into_iter().chain(arguments.split(' '))), b"")
    }

    #[track_caller]
    fn prints(&self, arguments: &str) -> String {
        let ran = self.run(arguments);
        assert_eq!(ran.code, Some(0), "{}", ran.stderr);
        ran.stdout
    }

    #[track_caller]
    fn refuses(&self, arguments: &str, expected: &str) {
        let ran = self.run(arguments);
        assert_eq!((ran.code, ran.stdout.as_str()), (Some(1), ""), "{}", ran.stderr);
        assert!(ran.stderr.contains(expected), "{}", ran.stderr);
    }

    /// The names of the files that `--output` writes for these objects.
    fn files_for(&self, objects: &[(&str, &str, &str)]) -> Vec<String> {
        let object = |(version, kind, metadata): &(_, _, _)| {
            format!("---\n{{apiVersion: {version}, kind: {kind}, metadata: {{{metadata}}}}}\n")
        };
        self.write("prod/kustomization.yaml", "resources: [all.yaml]");
        self.write("prod/all.yaml", String::from_iter(objects.iter().map(object)));
        let out = self.0.path().join("out");
        fs::remove_dir_all(&out).ok();
        fs::create_dir(&out).unwrap();
        self.run("prod -o out");
        let mut names =
            Vec::from_iter(fs::read_dir(out).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }
}

#[test]
fn it_takes_the_flags_of_kustomize() {
    let folder = Folder::with_overlay();
    let usual = folder.prints("prod");
    assert!(usual.starts_with("apiVersion: v1\ndata:\n  MODE: fast\n") && usual.contains("  replicas: 3\n"), "{usual}");
    assert_eq!(manifestry_in(&folder.0.path().join("prod"), &["kustomize"], b"").stdout, usual);
    assert_eq!(folder.prints("build ./base/../prod/ --reorder none --reorder=legacy --output="), usual);
    assert_eq!(folder.prints("prod --enable-helm=false --helm-command h --helm-debug --enable-exec -e A=b"), usual);
    assert!(folder.prints("prod --reorder none").starts_with("apiVersion: apps/v1\n"));
    assert!(folder.prints("prod --enable-managedby-label").contains("app.kubernetes.io/managed-by: kustomize-v5.8.1"));
    assert_eq!(folder.run("prod base").code, Some(2));
    folder.refuses("test", "cannot read test");
}

#[test]
fn it_writes_a_file_or_a_file_for_each_object() {
    let folder = Folder::with_overlay();
    assert_eq!(folder.prints("prod -o all.yaml"), "");
    assert_eq!(folder.read("all.yaml"), folder.prints("prod"));
    folder.write("prod/patch.yaml", "[").refuses("prod -o all.yaml", "prod/patch.yaml:");
    assert!(folder.read("all.yaml").contains("prod-web"));

    let (space, service) = (("v1", "Namespace", "name: shop"), ("v1", "Service", "name: web"));
    let (role, twin) = (("example.com/v2", "Role", "name: Web, namespace: shop"), ("v1", "Service", "name: Web"));
    assert_eq!(folder.files_for(&[space, role]), ["example.com_v2_role_web.yaml", "v1_namespace_shop.yaml"]);
    assert_eq!(folder.read("out/v1_namespace_shop.yaml"), "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n");
    assert_eq!(
        folder.files_for(&[space, role, service, twin]),
        ["default_v1_service_web.yaml", "shop_example.com_v2_role_web.yaml", "v1_namespace_shop.yaml"]
    );
    assert_eq!(read_independently(&folder.read("out/default_v1_service_web.yaml")).len(), 2);
    assert_eq!(folder.files_for(&[space, ("v1", "Service", "name: a/../../b")]), [""; 0]);
    folder.refuses("prod -o out", "cannot be a file's name");
}

#[test]
fn explain_names_each_line_and_changes_no_value() {
    let folder = Folder::with_overlay();
    let explained = folder.prints("prod --explain");
    let story = |start: &str| {
        explained.lines().find(|line| line.trim().starts_with(start)).unwrap().split_once(" # ").unwrap().1
    };
    assert_eq!(story("replicas:"), "prod/patch.yaml:5 (overrides 1 at base/web.yaml:6)");
    assert_eq!(story("MODE:"), "base/settings.env:1");
    assert_eq!(story("image:"), "base/web.yaml:13");
    assert!(story("name: prod-web").ends_with(", via prod/kustomization.yaml:2"), "{explained}");
    let reference = explained.lines().rfind(|line| line.contains("name: prod-settings-")).unwrap();
    assert!(
        reference.contains("# base/web.yaml:15, via base/kustomization.yaml:3, prod/kustomization.yaml:2"),
        "{reference}"
    );

    // Long strings are folded, in each style, and a comment within one would become part of it.
    let long = "word ".repeat(40);
    let texts =
        [format!("{long}."), format!("{long}: ."), format!("\t{long}"), format!("{long}\n{long}\n"), String::new()];
    let map = serde_json::json!({"a": texts[0], "b": texts[1], "c": texts, "d": [[texts], {"e": texts[2]}], &long: 1, "f": {}});
    let object = serde_json::json!({"apiVersion": "a/v1", "kind": "A", "metadata": {"name": "a"}, "spec": map});
    folder.write("prod/kustomization.yaml", "resources: [a.json]").write("prod/a.json", object.to_string());
    let explained = folder.prints("prod --explain");
    assert_eq!(read_independently(&explained), [object]);
    assert_eq!(explained.matches(" # prod/a.json:1\n").count(), 18, "{explained}");
}

#[test]
fn check_blames_the_line_that_set_the_value() {
    let folder = Folder::with_overlay();
    assert_eq!(folder.prints("prod --check"), folder.prints("prod"));
    folder.write("prod/patch.yaml", PATCH.replace("replicas: 3", "replicas: -3")).prints("prod");
    folder.refuses("prod --check", "prod/patch.yaml:5:13");
    folder.refuses("prod --check --helm-kube-version new", "takes a version");
}

#[test]
fn warnings_go_to_stderr() {
    let folder = Folder::with_overlay();
    let usual = folder.prints("prod");
    folder.write("prod/kustomization.yaml", format!("{OVERLAY}images:\n- {{name: ngnix, newTag: v2}}\n"));
    let ran = folder.run("prod --diagnostics json");
    let report: serde_json::Value = serde_json::from_str(&ran.stderr).unwrap();
    let warning = &report["warnings"][0];
    assert_eq!((ran.stdout, &warning["code"], &warning["source"]["line"]), (usual, &"no-match".into(), &6.into()));
}

#[cfg(unix)]
#[test]
fn the_load_restrictor_sees_through_links() {
    let folder = Folder::with_overlay();
    let link = |target: &str, name: &str| std::os::unix::fs::symlink(target, folder.0.path().join(name)).unwrap();
    link("../base/web.yaml", "prod/file.yaml");
    link("../base", "prod/folder");
    link("loop.yaml", "prod/loop.yaml");
    link("prod", "current");
    assert_eq!(folder.prints("current"), folder.prints("prod"));
    for entry in ["../base/web.yaml", "file.yaml", "folder/web.yaml"] {
        folder.write("prod/kustomization.yaml", format!("resources:\n- {entry}\n"));
        folder.refuses("prod", "prod/kustomization.yaml:2");
        assert!(folder.prints("prod --load-restrictor LoadRestrictionsNone").contains("name: web\n"));
    }
    for (entry, expected) in [("loop.yaml", "cannot read prod/loop.yaml"), ("/dev/null", "neither a file nor a folder")]
    {
        folder.write("prod/kustomization.yaml", format!("resources:\n- {entry}\n"));
        folder.refuses("prod --load-restrictor LoadRestrictionsNone", expected);
    }
}

#[cfg(unix)]
#[test]
fn a_chart_may_lie_anywhere_but_its_links_obey_the_load_restrictor() {
    let folder = Folder::with_overlay();
    let kustomization = "helmGlobals: {chartHome: ../charts}\nhelmCharts: [{name: a, valuesFile: values.yaml}]";
    folder.write("prod/kustomization.yaml", kustomization).write("prod/values.yaml", "a: b");
    folder.write("charts/a/Chart.yaml", "{apiVersion: v2, name: a, version: 1.0.0}").write("charts/a/own", "own");
    folder
        .write("charts/a/templates/a.yaml", "{apiVersion: v1, kind: A, metadata: {name: {{ .Files.Get \"name\" }} }}");
    let link = |target: &str, name: &str| {
        let path = folder.0.path().join("charts/a").join(name);
        fs::remove_file(&path).ok();
        std::os::unix::fs::symlink(target, path).unwrap();
    };
    link("own", "name");
    assert!(folder.prints("prod --enable-helm").contains("name: own"));
    folder.write("private", "private");
    link("../../private", "name");
    folder.refuses("prod --enable-helm", "private is outside the folder");
    assert!(folder.prints("prod --enable-helm --load-restrictor LoadRestrictionsNone").contains("name: private"));
    // Nor does an error in such a file quote it.
    link("../../private", "values.yaml");
    folder.write("private", "a: [b").refuses("prod --enable-helm", "private is outside the folder");
}

#[test]
fn a_huge_file_is_refused_unread() {
    let folder = Folder::with_overlay();
    fs::File::create(folder.0.path().join("base/web.yaml")).and_then(|file| file.set_len(33 << 20)).unwrap();
    folder.refuses("prod", "base/web.yaml is larger than the limit of 32 MiB");
}

#[test]
fn a_document_of_ours_within_an_overlay_is_not_passed_over() {
    let folder = Folder::with_overlay();
    let spec = "spec: {components: [{componentName: prod}]}";
    folder.write(
        "prod/apps/shop.yaml",
        format!("apiVersion: manifestry/v1\nkind: ApplicationConfiguration\nmetadata: {{name: shop}}\n{spec}"),
    );
    let render = |paths: &[&str]| manifestry_in(folder.0.path(), &[&["render"], paths].concat(), b"");
    let refused = render(&["prod"]);
    assert!(refused.code == Some(1) && refused.stderr.contains("prod/apps/shop.yaml has a"), "{}", refused.stderr);
    assert!(render(&["prod", "prod/apps/shop.yaml"]).stdout.contains("name: prod-web"));
}
