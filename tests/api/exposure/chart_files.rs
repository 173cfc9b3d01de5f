//! Which of a chart's files a reader gets.

use serde_json::json;

use super::{PASSWORD, assert_clean};
use crate::support::charts::{Chart, config_map};
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

const WEB: &str = "/v1/namespaces/team/components/web";

#[test]
fn a_reader_gets_the_files_that_describe_a_chart_and_no_stray() {
    let app = TestApp::start(Backend::Sqlite);
    let set = sensitive_set("secrets", &format!("password: {PASSWORD}"));
    let open = [("values.yaml", "a: 1"), ("values.schema.json", "{}"), ("README.md", "Hi"), ("LICENSE", "MIT")];
    let open = Vec::from_iter(open.into_iter().chain([("templates/_a.tpl", ""), ("crds/none.yaml", "")]));
    let strays = [
        ".env",
        "prod.yaml",
        "secrets.yaml.dec",
        "values.yaml~",
        "env/values.yaml",
        "README.md.bak",
        "charts/_old/values.yaml",
    ];
    let filled = |name| {
        let described = open.iter().fold(Chart::new(name, "1.0.0"), |chart, (path, text)| chart.with(path, text));
        strays.iter().fold(described, |chart, path| chart.with(path, &set))
    };
    app.install(&[&filled("web").with_subchart("db", &filled("db"))], &[]);

    let (reader, writer) = (app.token("reader", "team", "read"), app.token("writer", "team", "write"));
    let listing = reader.json(&format!("{WEB}?format=json"));
    let listed =
        |path: &str| listing["files"].as_array().unwrap().iter().find(|it| it["path"] == path).unwrap().clone();
    for folder in ["", "charts/db/"] {
        for (path, text) in &open {
            assert_eq!(reader.get(&format!("{WEB}/revisions/1/files/{folder}{path}")).expect(200).text(), *text);
        }
        for path in strays.map(|path| format!("{folder}{path}")) {
            reader.get(&format!("{WEB}/revisions/1/files/{path}")).problem(403, "forbidden");
            assert_eq!(writer.get(&format!("{WEB}/revisions/1/files/{path}")).expect(200).text(), set);
            assert_eq!(listed(&path), json!({"path": path, "bytes": null, "digest": null}));
            assert_clean(&path, &app.get(&format!("/components/team/web/revisions/1?file={path}")).expect(403).text());
        }
    }
    reader.get(WEB).problem(403, "forbidden");
    assert_eq!(writer.get(WEB).expect(200).header("cache-control"), "no-store");

    let mut command = TestApp::command();
    command.args(["get", "component", "team/web"]).env("MANIFESTRY_SERVER", &app.url);
    let output = command.env("MANIFESTRY_TOKEN", reader.token.unwrap()).output().unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().contains("templates/_a.tpl"));
}

#[test]
fn the_folder_of_git_is_never_read() {
    let (app, folder) = (TestApp::start(Backend::Sqlite), tempfile::tempdir().unwrap());
    let template = config_map("web", r#"login: x{{ .Files.Get ".git/config" }}{{ .Files.Get "vendor/.git" }}"#);
    let chart = Chart::new("web", "1.0.0").with("templates/a.yaml", &template);
    let chart = chart.with(".git/config", PASSWORD).with("vendor/.git", PASSWORD);
    app.install(&[&chart], &[]);
    let files = column(&app.json(&format!("{WEB}?format=json"))["files"], "path");
    assert_eq!(files, json!(["Chart.yaml", "templates/a.yaml"]));

    for (path, text) in &chart.0 {
        std::fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
        std::fs::write(folder.path().join(path), text).unwrap();
    }
    let output = TestApp::command().arg("render").arg(folder.path()).output().unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().contains("login: x\n"));
}
