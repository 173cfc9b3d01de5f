//! The pages for a component's authors and users.

use super::{links, page_with, words};
use crate::support::charts::{Chart, config_map};
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

on_both_databases!(
    parameters_are_found_wherever_the_schema_has_them,
    a_chart_shows_its_versions_values_readme_and_users
);

fn component(name: &str, schema: &str) -> String {
    format!(
        "apiVersion: manifestry/v1\nkind: Component\nmetadata: {{name: {name}}}\nspec:\n  schema: {schema}\n  \
         workload: {{apiVersion: v1, kind: ConfigMap}}\n"
    )
}

fn parameters_are_found_wherever_the_schema_has_them(backend: Backend) {
    let app = TestApp::start(backend);
    let port = "{properties: {port: {type: integer, default: 80, description: To listen on}}, required: [host]}";
    let cases: [(&str, &str, &[&str]); 15] = [
        ("whole", "{properties: {o: {default: {k: 5}, properties: {k: {default: 1}}}}}", &["o.k 5"]),
        ("given", "{default: {p: {k: 9}}, properties: {p: {default: {never: 2}}}}", &["p p.k 9"]),
        ("narrow", "{allOf: [{properties: {e: {enum: [a, never]}}}, {properties: {e: {enum: [a]}}}]}", &["e One of"]),
        (
            "needs",
            "{dependentSchemas: {a: {properties: {b: {default: never}}}}, not: {required: [never]}}",
            &["b Only in"],
        ),
        (
            "ref",
            &format!("{{$ref: '#/$defs/a', $defs: {{a: {port}}}}}"),
            &["port integer 80 To listen on", "host required"],
        ),
        (
            "all",
            &format!("{{allOf: [{port}, {{properties: {{tls: {{const: true}}}}}}]}}"),
            &["port integer 80", "tls One oftrue"],
        ),
        (
            "one",
            &format!("{{oneOf: [{port}, {{required: [url]}}]}}"),
            &["port integer 80 Only in some of the schema's cases. To"],
        ),
        (
            "either",
            "{oneOf: [{properties: {type: {const: s3}, size: {default: 1}, n: {default: 7}}, required: [type, size]}, \
             {properties: {type: {const: disk}, size: {default: 2}, n: {default: 7}}, required: [type]}]}",
            &[
                "type required",
                "size Only in some of the schema's cases. Its default depends on the case: 1 or 2.",
                "n 7",
            ],
        ),
        (
            "nested",
            "{oneOf: [{properties: {db: {properties: {port: {default: 1}, a: {}, b: {}}, required: [a, b]}}}, \
             {properties: {db: {properties: {port: {default: 2}}, required: [b]}}}]}",
            &["on the case: 1 or 2.", "db.a Only in", "db.b required"],
        ),
        (
            "sometimes",
            "{properties: {port: {type: integer}}, oneOf: [{properties: {port: {default: 1}}}, {required: [url]}]}",
            &["port integer Its default depends on the case: 1."],
        ),
        (
            "pattern",
            &format!("{{patternProperties: {{'^x-': {port}}}}}"),
            &["/^x-/.port integer 80", "/^x-/.host required"],
        ),
        (
            "items",
            &format!("{{properties: {{ports: {{type: array, items: {port}}}}}}}"),
            &["ports array", "ports[*].port integer 80"],
        ),
        ("open", "{additionalProperties: {type: string}}", &["* string"]),
        ("root", "{default: {size: {min: 2}}, properties: {size: {properties: {min: {default: 1}}}}}", &["size.min 2"]),
        (
            "loop",
            "{properties: {name: {type: string}, next: {$ref: '#'}, never: false}}",
            &["name string", "next Used by"],
        ),
    ];
    for (name, schema, rows) in cases {
        app.apply(&[&component(name, schema)]);
        let page = words(&page_with(&app, &format!("/components/team/{name}"), rows));
        assert!(!page.contains("No parameters") && !page.contains("never"), "{page}");
    }
    app.apply(&[&component("none", "{type: object}")]);
    page_with(&app, "/components/team/none", &["No parameters"]);
}

#[test]
fn branches_that_share_much_are_read_only_up_to_a_limit() {
    let app = TestApp::start(Backend::Sqlite);
    let keys = Vec::from_iter((0..1100).map(|number| format!("k{number}"))).join(", ");
    let branches = vec!["{$ref: '#/$defs/a'}"; 1100].join(", ");
    app.apply(&[&component("wide", &format!("{{anyOf: [{branches}], $defs: {{a: {{required: [{keys}]}}}}}}"))]);
    assert!(!page_with(&app, "/components/team/wide", &["at a limit"]).contains("No parameters"));
}

fn a_chart_shows_its_versions_values_readme_and_users(backend: Backend) {
    let app = TestApp::start(backend);
    let readme = "# Cache\n<!-- unseen --> Kept.\n\nSee [this](https://example.com/a), [that](javascript:alert(1)) and \
                  ![a badge](https://example.com/b.svg).\n\n<script>alert(1)</script>\n\n| a |\n|:-:|\n| b |\n";
    let chart = |version: &str| {
        Chart::new("cache", version)
            .with("values.yaml", &format!("# In megabytes.\nsize: {}\n", &version[..1]))
            .with("README.md", readme)
            .with("templates/map.yaml", &config_map("{{ .Release.Name }}", "size: '{{ .Values.size }}'\nfixed: text"))
    };
    let both = "componentName: cache, name: old, version: 1.x}\n    - {componentName: cache, name: new";
    app.install(
        &[&chart("1.0.0"), &chart("2.0.0")],
        &[&application("shop", both), &application("blog", "componentName: cache")],
    );

    let home = "/components/team/cache";
    let versions = ["2.0.0 current", "2 instances", "1.0.0", "1 instance"];
    let users = ["team / blog 2.0.0, r2 follows", "team / shop 1.0.0, r1 asks for 1.x as old 2.0.0, r2 follows as new"];
    page_with(&app, home, &[&versions[..], &users, &["# In megabytes.", "size: 2"]].concat());
    page_with(
        &app,
        &format!("{home}?revision=1"),
        &["only by instances that ask for it. The current one is 2.0.0", "size: 1"],
    );
    // More at once than a token has connections.
    std::thread::scope(|scope| {
        (0..12).for_each(|_| drop(scope.spawn(|| page_with(&app, &format!("{home}/dependents"), &users))))
    });
    page_with(&app, &format!("{home}/source"), &["README.md", "templates/map.yaml", "values.yaml"]);

    let html = page_with(
        &app,
        &format!("{home}/readme"),
        &["Cache", "Kept.", "See this, that and a badge.", "&lt;script&gt;"],
    );
    let prose = html.split_once("<article").unwrap().1;
    assert_eq!(links(prose), ["https://example.com/a"]);
    assert!(["<h1", "<img", "<script", "style=", "unseen"].iter().all(|it| !prose.contains(it)), "{prose}");

    let origin = format!("{home}/revisions/2?line=7&file=templates%2Fmap.yaml#L7");
    assert!(links(&page_with(&app, "/applications/team/blog/records/1", &["fixed: text"])).contains(&origin));
    assert!(app.get(origin.split('#').next().unwrap()).text().contains(r#"class="line marked" id="L7""#));

    app.apply(&[&application("shop", "componentName: cache")]);
    app.delete("/v1/namespaces/team/components/cache?version=1.0.0").expect(204);
    page_with(&app, &format!("{home}?revision=1"), &["Withdrawn. No instance can choose version 1.0.0", "is 2.0.0"]);
    page_with(&app, &format!("{home}/revisions"), &["current", "withdrawn"]);
}
