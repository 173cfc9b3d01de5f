//! Charts among the paths of `render`, `apply` and `diff`, and those that instances pin.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use super::{WEB, fields, web};
use crate::fetching::repository;
use crate::support::charts::{Chart, config_map};
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

pub struct Folder(pub TempDir);

impl Folder {
    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join("repo").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// Both streams.
    #[track_caller]
    pub fn run(&self, app: &TestApp, arguments: &str, code: i32) -> (String, String) {
        let mut command = TestApp::command();
        command.current_dir(self.0.path()).args(arguments.split(' ')).arg("repo");
        command.env("MANIFESTRY_SERVER", &app.url).env("MANIFESTRY_TOKEN", app.token.as_deref().unwrap());
        let output = command.env("MANIFESTRY_CACHE", "cache").env("HELM_CONFIG_HOME", "helm").output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(code), "{stdout}{stderr}");
        (stdout, stderr)
    }
}

fn in_team(document: &str) -> String {
    in_namespace("team", document)
}

#[test]
fn folders_and_archives_are_components_and_render_as_on_the_server() {
    let (app, folder, mock) =
        (TestApp::start(Backend::Sqlite), Folder(tempfile::tempdir().unwrap()), repository(&["1.0.0"]));
    let about = format!(
        "apiVersion: v2\nname: front\nversion: 1.0.0\ndependencies: [{{name: web, version: ^1, repository: '{}/charts'}}]",
        mock.url
    );
    let front = web("1.0.0", &[&config_map("front", "tag: v{{ .Values.tag }}")]).with("Chart.yaml", &about);
    front
        .with(".helmignore", "prod.yaml")
        .with("prod.yaml", "a: 1")
        .0
        .iter()
        .for_each(|(path, text)| folder.write(&format!("front/{path}"), text));
    folder
        .write("back.tgz", Chart::new("back", "1.0.0").with("templates/a.yaml", &config_map("back", "a: b")).archive());
    folder.write("backup.tgz", Chart([("notes.txt".into(), "no chart".into())].into()).archive());
    let instances = "componentName: front, values: {tag: 1.10}}\n    - {componentName: back";
    folder.write("shop.yaml", application("shop", instances) + "  checks: warn\n");

    let (rendered, _) = folder.run(&app, "render", 0);
    assert!(rendered.contains("tag: v1.10") && rendered.contains("name: web 1.0.0") && rendered.contains("name: back"));
    assert!(folder.run(&app, "explain", 0).0.contains("repo/front/templates/9.yaml:6"));
    folder.run(&app, "diff", 1);
    assert!(!folder.run(&app, "apply", 0).1.contains("prod.yaml"));
    assert_eq!(app.get("/v1/namespaces/default/applications/shop/manifests").text(), rendered);
    folder.run(&app, "diff", 0);
}

#[test]
fn a_pinned_chart_is_fetched_and_moves_no_other_instance() {
    let (app, folder) = (TestApp::start(Backend::Sqlite), Folder(tempfile::tempdir().unwrap()));
    let mock = repository(&["1.0.0", "1.1.0", "2.0.0"]);
    app.install(&[&web("0.1.0", &[&config_map("web", "is: ours")])], &[&super::shop("")]);
    let pin = |name: &str, version: &str| {
        let instance = format!("componentName: team/web, version: '{version}', repository: '{}/charts'", mock.url);
        folder.write(&format!("{name}.yaml"), application(name, &instance) + "  checks: warn\n");
    };
    pin("exact", "1.1.0");
    pin("range", "^1");
    pin("newest", "*");
    let (rendered, _) = folder.run(&app, "render --application newest", 0);
    assert!(rendered.contains("web 2.0.0"), "{rendered}");
    folder.run(&app, "apply", 0);
    assert_eq!(column(&app.json(&format!("{WEB}/dependents")), "version"), json!(["1.1.0", "2.0.0", "1.1.0", "0.1.0"]));
    assert_eq!(fields(&app)["web.is"], "ours");
    folder.run(&app, "diff", 0);

    pin("exact", "9.0.0");
    let (_, said) = folder.run(&app, "apply", 1);
    assert!(said.contains("repo/exact.yaml:6") && said.contains("9.0.0"), "{said}");
    app.database.verify(&["--replay"]).unwrap();
}

#[test]
fn going_back_to_a_stored_version_is_a_difference() {
    let (app, folder) = (TestApp::start(Backend::Sqlite), Folder(tempfile::tempdir().unwrap()));
    let chart = |version| web(version, &[&config_map("web", "is: v{{ .Chart.Version }}")]);
    folder.write("shop.yaml", in_team(&super::shop("")));
    for version in ["1.0.0", "2.0.0"] {
        folder.write("web.tgz", chart(version).archive());
        folder.run(&app, "apply -n team", 0);
    }
    folder.write("web.tgz", chart("1.0.0").archive());
    assert!(folder.run(&app, "diff -n team", 1).0.contains("+  is: v1.0.0"));
}
