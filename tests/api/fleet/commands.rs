//! Each command that talks to a server.

use serde_json::{Value, json};

use super::POD;
use crate::support::charts::Chart;
use crate::support::documents::*;
use crate::support::{Backend, Client, TestApp};

/// What it printed to stdout and to stderr. Words are separated by spaces.
#[track_caller]
pub fn run_with(client: &Client, line: &str, input: &str, code: i32) -> (String, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, input).unwrap();
    let mut command = TestApp::command();
    command.env("MANIFESTRY_SERVER", &client.url).env("MANIFESTRY_TOKEN", client.token.as_deref().unwrap_or_default());
    let output = command.args(line.split(' ')).stdin(file.reopen().unwrap()).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(code), "{line}: {stdout}{stderr}");
    (stdout, stderr)
}

#[track_caller]
fn run(client: &Client, line: &str) -> String {
    run_with(client, line, "", 0).0
}

fn cells(table: &str, column: usize) -> Vec<&str> {
    table.lines().map(|line| line.split("   ").filter(|it| !it.is_empty()).nth(column).unwrap().trim()).collect()
}

fn json_of(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn get_lists_and_prints_documents_and_delete_deletes_them() {
    let app = TestApp::start(Backend::Sqlite);
    shop(&app);
    let far = in_namespace("far-away", &set("labelled", "version: 1.10"))
        .replace("name: labelled", "name: labelled, labels: {env: prod}");
    app.try_apply("&owner=repo", &[&far]).expect(200);

    for kind in ["ps", "ParameterSet", "parametersets", "sets"] {
        assert_eq!(cells(&run(&app, &format!("get {kind} -n team")), 0), ["NAME", "prod"]);
    }
    let all = run(&app, "get ps -A");
    assert_eq!((cells(&all, 0), cells(&all, 4)), (vec!["NAMESPACE", "far-away", "team"], vec!["OWNER", "repo", "-"]));
    assert_eq!(all.lines().next().unwrap().find("NAME "), all.lines().nth(1).unwrap().find("labelled"));
    assert!(cells(&all, 5)[1].ends_with('s'));
    assert_eq!(cells(&run(&app, "get ps -A -l env=prod --no-headers"), 1), ["labelled"]);
    assert_eq!(column(&json_of(&run(&app, "get apps -n team -o json")), "name"), json!(["shop"]));
    assert_eq!(
        run_with(&app, "get apps", "", 0),
        (String::new(), "No applications found in the namespace default.\n".into())
    );
    assert_eq!(run(&app, "get ps far-away/labelled"), far);
    assert!(run(&app, "get ps far-away/labelled -o json").contains("1.10"));
    app.install(&[&Chart::example()], &[]);
    assert!(run(&app, "get comp team/site").contains("values.yaml"));
    assert!(run_with(&app, "get pods", "", 2).1.contains("applications (app)"));
    assert!(run_with(&app, "get app nothing", "", 1).1.contains("not-found"));

    assert!(run_with(&app, "delete ps prod -n team", "", 1).1.contains("team/shop"));
    assert_eq!(run(&app, "delete app team/shop --dry-run"), "ApplicationConfiguration/team/shop would be deleted\n");
    run(&app, "delete app team/shop -m gone");
    app.get(SHOP).expect(404);
    assert!(run_with(&app, "delete ps far-away/labelled", "", 0).1.contains("owned by repo"));
}

#[test]
fn a_dry_run_of_delete_says_what_data_would_go() {
    let app = TestApp::start(Backend::Sqlite);
    let spaces =
        Vec::from_iter((0..12).map(|n| format!("{{apiVersion: v1, kind: Namespace, metadata: {{name: n{n}}}}}")));
    let head = "apiVersion: manifestry/v1\nkind: Component\nmetadata: {name: spaces}";
    let component = format!("{head}\nspec: {{resources: [{}]}}\n", spaces.join(", "));
    app.apply(&[&component, &application("shop", "componentName: spaces")]);
    let said = run_with(&app, "delete app team/shop --dry-run", "", 0).1;
    assert!(["data-loss", "Namespace/n0", "more warnings"].iter().all(|it| said.contains(it)), "{said}");
    app.get(SHOP).expect(200);
}

#[test]
fn a_change_is_looked_into_rolled_back_and_released() {
    let app = TestApp::start(Backend::Sqlite);
    shop(&app);
    let change = set("prod", "version: 2");
    run_with(&app, "apply - -n team -m up\x1bgrade --author Ann", &change, 0);
    assert!(run(&app, "manifests team/shop --record 1").contains("\"1.10\""));
    assert_eq!(json_of(&run(&app, "manifests shop -n team --at 0s -o json"))["items"][0]["data"]["version"], "2");
    run_with(&app, "manifests team/shop --at 1h", "", 1);

    let explained = run(&app, "explain --application team/shop --path data.version");
    assert!(
        explained.contains("# ParameterSet/team/prod:5") && explained.contains("revision 2, by Ann (admin)"),
        "{explained}"
    );
    assert!(run(&app, "explain --application shop -n team --record 1 --format json").contains("1.10"));
    assert!(run_with(&app, "diff --application team/shop", "", 1).0.contains("+  version: \"2\""));
    assert_eq!(run(&app, "diff --application team/shop --from 2"), "");
    assert_eq!(run(&app, "diff --application team/shop --against shop"), "");
    run_with(&app, "diff --application team/nothing", "", 2);

    assert!(run(&app, "rollback team/shop --to 1 --dry-run").contains("+  version: \"1.10\""));
    assert!(run(&app, "rollback team/shop --to 1 -m broken").contains("(record 3)"));
    assert_eq!(cells(&run(&app, "get app -n team"), 2), ["HOLD", "rollback:1"]);
    run_with(&app, "apply - -n team", &change, 0);
    assert!(
        run_with(&app, "apply - -n team --fail-on-held", &change, 1)
            .1
            .contains("a hold keeps the change from team/shop")
    );
    run_with(&app, "diff - -n team --fail-on-held", &change, 1);

    let history = run(&app, "history team/shop");
    let (records, held) = history.split_once("\n\n").unwrap();
    assert_eq!(cells(records, 2), ["BY", "admin", "Ann (admin)", "admin"]);
    assert_eq!(cells(records, 5), ["INPUTS", "ParameterSet/prod 2→1", "ParameterSet/prod 1→2", "created"]);
    assert_eq!(cells(records, 6), ["MESSAGE", "broken", "up\u{fffd}grade", "-"]);
    assert!(held.contains("Held on the inputs of record 1") && held.contains("ParameterSet/prod 1→2"), "{held}");
    crate::support::history::eventually(|| {
        (json_of(&run(&app, "history team/shop --record 1 -o json"))["items"][0]["fetchedBy"] == json!(["admin"]))
            .then_some(())
    });

    assert_eq!(run(&app, "release team/shop"), "team/shop released (record 4)\n");
    run_with(&app, "apply - -n team --fail-on-held", &change, 0);
}

#[test]
fn generated_values_are_rotated_and_images_are_searched() {
    let app = TestApp::start(Backend::Sqlite);
    app.install(
        &[&Chart::example()],
        &[
            POD,
            &application("site", "componentName: site"),
            &application("tool", "componentName: pod, values: {image: 'tool:1'}"),
        ],
    );
    let before = run(&app, "manifests team/site");
    assert!(run(&app, "rotate team/site --dry-run").contains("(secret, changed)"));
    assert_eq!(run(&app, "manifests team/site"), before);
    run(&app, "rotate team/site --object Secret/site -m leaked");
    assert_ne!(run(&app, "manifests team/site"), before);

    app.apply(&[&application("tool", "componentName: pod, values: {image: 'tool:2'}")]);
    assert_eq!(cells(&run(&app, "search --image tool"), 6), ["IMAGES", "tool:2"]);
    assert_eq!(cells(&run(&app, "search --image tool --since 1d -n team --no-headers"), 2), ["1", "2"]);
    assert_eq!(run(&app, "search --kind Job"), "");
    let today = app.json("/v1/events?order=desc")["items"][0]["at"].as_str().unwrap()[..10].to_owned();
    assert_eq!(cells(&run(&app, &format!("search --image tool --until {today} --no-headers")), 2), ["1", "2"]);
    run_with(&app, "search --image=", "", 2);
}

#[test]
fn tokens_are_made_listed_and_revoked() {
    let app = TestApp::start(Backend::Sqlite);
    let secret = run(&app, "token create ci -p plan -n a,b --grant platform=read --expires 90d");
    let client = app.with_token(Some(secret.trim()));
    run_with(&client, "diff - -n a", &set("s", ""), 1);
    run_with(&client, "apply - -n a", &set("s", ""), 1);
    run(&app, "token create all -p read -A --expires 2999-01-01");
    assert_eq!(cells(&run(&app, "token list"), 1), ["GRANTS", "*=read", "a,b=plan;platform=read"]);
    run_with(&app, "token create nowhere -p read", "", 2);
    run(&app, "token revoke ci");
    assert!(run_with(&client, "get apps -n a", "", 1).1.contains("revoked"));
}

#[test]
fn render_and_explain_take_a_namespace() {
    let input = [WEB, &in_namespace("team", &set("prod", "version: 1")), &shop_application()].join("---\n");
    let nobody = Client::new("http://unused.invalid", None);
    for command in ["render", "explain"] {
        run_with(&nobody, &format!("{command} -"), &input, 1);
        run_with(&nobody, &format!("{command} - -n team"), &input, 0);
    }
}

#[test]
fn a_comment_shows_a_shared_diff_once_has_only_new_warnings_and_fits() {
    let app = TestApp::start(Backend::Sqlite);
    let custom = "traits: [{trait: {apiVersion: example.com/v1, kind: Old}}]";
    let applications = |instance: &dyn Fn(usize) -> String| {
        Vec::from_iter((0..120).map(|it| application(&format!("a{it}"), &instance(it)))).join("---\n")
    };
    app.apply(&[POD, &applications(&|_| format!("componentName: pod, {custom}"))]);

    let comment = run_with(&app, "diff - -n team --format markdown", &POD.replace("nginx", "httpd"), 1).0;
    assert_eq!(comment.matches("image: httpd").count(), 1, "{comment}");
    assert!(comment.contains("120 applications share this change") && !comment.contains("Warnings"), "{comment}");

    let own = |it| {
        format!(
            "componentName: pod, values: {{image: i{it}}}, traits: [{{trait: {{apiVersion: example.com/v1, kind: New, spec: [{}]}}}}]",
            "a long line, ".repeat(200)
        )
    };
    let comment = run_with(&app, "diff - -n team --format markdown", &applications(&own), 1).0;
    assert!(comment.contains("`New`") && comment.contains("do not fit"), "{comment}");
    assert!((50_000..=65_536).contains(&comment.len()), "{}", comment.len());
    assert_eq!(comment.lines().filter(|line| line.starts_with("```")).count() % 2, 0);
}

#[test]
fn diff_compares_one_application_against_another() {
    let app = TestApp::start(Backend::Sqlite);
    let running =
        |name: &str, image: &str| application(name, &format!("componentName: team/pod, values: {{image: '{image}'}}"));
    app.apply(&[POD, &running("shop", "nginx:1"), &in_namespace("live", &running("shop", "nginx:1"))]);
    assert_eq!(run(&app, "diff --application team/shop --against live/shop"), "");

    app.apply(&[&running("shop", "nginx:2"), &running("other", "nginx:3")]);
    let changed = |line: &str| {
        let text = run_with(&app, line, "", 1).0;
        let lines = text.lines().filter(|line| line.starts_with("- ") || line.starts_with("+ "));
        Vec::from_iter(lines.map(|line| format!("{}{}", &line[..1], line[1..].trim())))
    };
    assert_eq!(changed("diff --application team/shop --against live/shop"), ["-image: nginx:1", "+image: nginx:2"]);
    assert_eq!(changed("diff --application live/shop --against team/shop"), ["-image: nginx:2", "+image: nginx:1"]);
    assert_eq!(
        changed("diff --application shop -n team --against other"),
        ["-name: other", "+name: shop", "-image: nginx:3", "+image: nginx:2"]
    );
    assert_eq!(run(&app, "diff --application team/shop --record 1 --against live/shop"), "");
    assert_eq!(run(&app, "diff --application live/shop --against team/shop --from 1"), "");
    assert!(run_with(&app, "diff --application team/shop --against live/nothing", "", 2).1.contains("live/nothing"));
}

#[test]
fn yaml_output_holds_what_json_output_does() {
    let app = TestApp::start(Backend::Sqlite);
    shop(&app);
    let labelled = set("odd", "").replace("name: odd", "name: odd, labels: {tag: '1.10', country: 'NO'}");
    app.try_apply("&message=a:%20%23b", &[&labelled]).expect(200);
    app.token("ci", "team", "read");
    for line in [
        "get ps -A",
        "get ps -n empty",
        "history team/shop",
        "search --kind ConfigMap",
        "token list",
        "delete app team/shop --dry-run",
    ] {
        let yaml = run(&app, &format!("{line} -o yaml"));
        assert!(!yaml.starts_with('{'), "{line}: {yaml}");
        assert_eq!(yaml_serde::from_str::<Value>(&yaml).unwrap(), json_of(&run(&app, &format!("{line} -o json"))));
    }
    assert!(run(&app, "get ps -A --output yaml").contains("country: \"NO\""));
    assert_eq!(run(&app, "get ps team/odd -o yaml"), labelled);
}

#[test]
fn a_change_of_owner_is_said_even_if_the_text_stays() {
    let app = TestApp::start(Backend::Sqlite);
    let (one, two) = (set("prod", "version: 1"), set("prod", "version: 2"));
    let said = |line: &str, input: &str, code| run_with(&app, &format!("{line} - -n team"), input, code).0;
    app.apply(&[&one]);

    assert_eq!(said("diff --owner repo", &one, 1).trim(), "ParameterSet/team/prod would be given to repo");
    assert_eq!(said("apply --owner repo", &one, 0), "ParameterSet/team/prod given to repo (revision 1)\n");
    assert_eq!(said("apply --owner repo", &one, 0), "ParameterSet/team/prod unchanged (revision 1)\n");
    assert_eq!(said("diff --owner repo", &one, 0), "");
    assert_eq!(
        said("apply --owner rival --adopt", &two, 0),
        "ParameterSet/team/prod updated and given to rival (revision 2)\n"
    );
    assert_eq!(said("apply --owner rival", &set("new", ""), 0), "ParameterSet/team/new created (revision 1)\n");
}
