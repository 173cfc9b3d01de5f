//! A selector delivers an application by its labels, so every diff shows a change of them.

use serde_json::json;

use crate::support::documents::{SHOP, WEB, application, in_namespace};
use crate::support::shell::Shell;
use crate::support::{Backend, TestApp};

fn labelled(name: &str, labels: &str) -> String {
    let text = application(name, "componentName: web, values: {version: '1'}");
    in_namespace("team", &text).replacen("metadata: {", &format!("metadata: {{labels: {{{labels}}}, "), 1)
}

#[test]
fn a_change_of_labels_alone_shows_in_the_api_the_commands_and_the_page() {
    let app = TestApp::start(Backend::Sqlite);
    let before = "env: prod, old: x, same: x";
    app.apply(&[WEB, &labelled("shop", before), &labelled("blog", before)]);
    assert_eq!(app.json(&format!("{SHOP}/renders/1/diff"))["labels"], json!([]));

    let (shop, shell) = (labelled("shop", "env: prd, same: x, tier: web"), Shell::new(&app));
    let expected = json!([
        {"path": "env", "change": "changed", "from": "prod", "to": "prd"},
        {"path": "old", "change": "removed", "from": "x"},
        {"path": "tier", "change": "added", "to": "web"},
    ]);
    let lines = "--- a/application/labels\n+++ b/application/labels\n@@ -1,2 +1,2 @@\n\
        -env: \"prod\"\n-old: \"x\"\n+env: \"prd\"\n+tier: \"web\"\n";
    let differences = |command: &str| {
        let (status, printed) = shell.try_run(command).unwrap_err();
        assert!(status == 1 && printed.contains(lines), "{command}: {printed}");
        printed
    };
    assert_eq!(app.try_apply("&dryRun=true", &[&shop]).expect(200).json()["renders"][0]["diff"]["labels"], expected);
    shell.write("both.yaml", &format!("{shop}---\n{}", labelled("blog", "env: dev")));
    differences("manifestry diff both.yaml");
    let comment = differences("manifestry diff both.yaml --format markdown");
    assert!(comment.contains("2 applications would change") && comment.contains("+env: \"dev\""), "{comment}");

    app.apply(&[&shop]);
    assert_eq!(app.json(&format!("{SHOP}/renders/2/diff"))["labels"], expected);
    differences("manifestry diff --application team/shop");
    assert!(shell.run("manifestry rollback team/shop --to 1 --dry-run").contains("+env: \"prod\""));
    let page = app.get("/applications/team/shop/diff").expect(200).text().to_owned();
    assert!(
        ["Labels of the application", "Only the labels differ", "prd"].iter().all(|it| page.contains(it)),
        "{page}"
    );
}
