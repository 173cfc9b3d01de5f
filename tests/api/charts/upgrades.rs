//! What a chart's upgrade does to an application's values is told before it is applied.

use serde_json::json;

use crate::fleet::commands::run_with;
use crate::support::charts::{Chart, config_map};
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

on_both_databases!(a_dry_run_names_the_values_that_stop_working);

fn chart(version: &str, defaults: &str, data: &str) -> Chart {
    Chart::new("web", version).with("values.yaml", defaults).with("templates/web.yaml", &config_map("web", data))
}

fn a_dry_run_names_the_values_that_stop_working(backend: Backend) {
    let app = TestApp::start(backend);
    let old = chart("1.0.0", "{rbacConfig: a, replicas: 1, tls: [], port: 80}", "a: {{ .Values.rbacConfig }}");
    let new = chart("2.0.0", "{dnsConfig: a, replicaCount: 1, tls: false, port: 81}", "b: {{ .Values.dnsConfig }}");
    let shop = |version| {
        application(
            "shop",
            &format!("componentName: web, version: {version}, values: {{rbacConfig: b, replicas: 2, dead: 1}}"),
        )
    };
    app.install(&[&old], &[&shop("1.0.0")]);

    for client in [&app, &app.token("planner", "team", "plan")] {
        let answer =
            client.post_form("/v1/apply?namespace=team&dryRun=true", &[&new], &[&shop("2.0.0")]).expect(200).json();
        let diff = &answer["renders"][0]["diff"];
        assert_eq!(diff["unread"], json!(["rbacConfig", "replicas"]));
        assert_eq!([&diff["charts"][0]["from"], &diff["charts"][0]["to"]], ["1.0.0", "2.0.0"]);
        let warnings = answer["warnings"].to_string();
        assert!(warnings.contains("`replicaCount`") && !warnings.contains("dnsConfig"), "{warnings}");
    }

    app.install(&[&new], &[]);
    for format in ["text", "markdown"] {
        let said = run_with(&app, &format!("diff -n team -o {format} -"), &shop("2.0.0"), 1).0;
        let advice = &said[..said.find("+++").unwrap()];
        for line in ["  rbacConfig (in team/shop)", "  tls: [] -> false", "  port: 80 -> 81"] {
            assert!(advice.contains(line) && !advice.contains("  dead"), "{said}");
        }
    }
    app.apply(&[&shop("2.0.0")]);
    assert_eq!(app.json(&format!("{SHOP}/renders/2/diff"))["unread"], json!(["rbacConfig", "replicas"]));
    let back = app.post(&format!("{SHOP}/rollback?dryRun=true"), "to: 1").expect(200).json();
    assert_eq!(back["diff"]["charts"][0]["to"], "1.0.0");
}

#[test]
fn a_comment_that_is_too_long_for_its_diffs_lists_every_object() {
    let app = TestApp::start(Backend::Sqlite);
    let component = |names: &[&str], text: &str| {
        let data = Vec::from_iter((0..900).map(|line| format!("k{line}: {}", text.repeat(40)))).join(", ");
        let object =
            |name| format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}}}, data: {{{data}}}}}");
        let objects = Vec::from_iter(names.iter().map(object)).join(", ");
        format!(
            "apiVersion: manifestry/v1\nkind: Component\nmetadata: {{name: web}}\nspec: {{resources: [{objects}]}}\n"
        )
    };
    app.apply(&[&component(&["first", "last", "gone"], "a"), &application("shop", "componentName: web")]);
    let comment = run_with(&app, "diff -n team -o markdown -", &component(&["first", "last"], "b"), 1).0;
    let listed = "- ConfigMap/gone (team/shop)\n! ConfigMap/first (team/shop)\n! ConfigMap/last (team/shop)\n";
    assert!(comment.contains(listed) && comment.contains("+  k0: b") && comment.len() <= 65_536, "{}", &comment[..900]);
}
