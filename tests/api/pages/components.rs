//! The pages for a component's authors and users.

use serde_json::json;

use super::{links, page_with, words};
use crate::support::charts::{Chart, config_map};
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

on_both_databases!(
    parameters_are_found_wherever_the_schema_has_them,
    a_chart_shows_its_versions_values_readme_and_users,
    a_set_that_is_pinned_and_followed_shows_both_uses,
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
        ("whole", "{properties: {o: {default: {k: 5}, properties: {k: {default: 1}}}}}", &["o.k integer 5"]),
        ("given", "{default: {p: {k: 9}}, properties: {p: {default: {never: 2}}}}", &["p object p.k integer 9"]),
        (
            "narrow",
            "{allOf: [{properties: {e: {enum: [a, never]}}}, {properties: {e: {enum: [a]}}}]}",
            &["e string One of"],
        ),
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
            &["port integer 80", "tls boolean One oftrue"],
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
                "type required string One of\"s3\"\"disk\"",
                "size Only in some of the schema's cases. Its default depends on the case: 1 or 2.",
                "n integer 7",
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
        (
            "root",
            "{default: {size: {min: 2}}, properties: {size: {properties: {min: {default: 1}}}}}",
            &["size.min integer 2"],
        ),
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

/// The cells of a value's row, with `|` between them.
fn row(app: &TestApp, component: &str, path: &str) -> String {
    let html = page_with(app, &format!("/components/team/{component}"), &[]);
    let cells = |row: &str| Vec::from_iter(row.split_terminator("</td>").take(4).map(words)).join("|");
    let mut rows = html.split("<tr>").filter(|row| row.contains("<td")).map(cells);
    rows.find(|row| row.split(['|', ' ']).next() == Some(path)).unwrap_or_else(|| panic!("no {path} in {html}"))
}

/// A component whose one ConfigMap has all of its values.
fn echo(name: &str, spec: &str) -> String {
    let object = "{apiVersion: v1, kind: ConfigMap, metadata: {name: echo}, data: {all: '${{ values }}'}}";
    format!(
        "apiVersion: manifestry/v1\nkind: Component\nmetadata: {{name: {name}}}\nspec: {{{spec}, resources: [{object}]}}\n"
    )
}

#[test]
fn a_row_offers_what_a_render_takes_and_nothing_that_it_refuses() {
    let app = TestApp::start(Backend::Sqlite);
    // A schema, its row, a value that it takes and one that it refuses.
    let cases = [
        ("allOf: [{type: [integer, string], maxLength: 9}, {type: integer}]", "v|integer||", "1", "http"),
        ("allOf: [{type: number}, {type: integer}]", "v|integer||", "1", "1.5"),
        ("oneOf: [{type: integer}, {enum: [auto]}]", "v|integer or \"auto\"||", "3", "other"),
        ("anyOf: [{const: a}, {maxLength: 3}]", "v|||In some cases: at most 3 characters", "b", "long"),
        ("type: integer, enum: [1, auto]", "v|integer||One of1", "1", "auto"),
        ("type: string, enum: [1.10]", "v|string||One of\"1.10\"", "'1.10'", "'1.1'"),
        ("if: {type: string}, then: {const: a}, else: {type: boolean}", "v|boolean or \"a\"||", "true", "b"),
        (
            "type: integer, minimum: 1, allOf: [{exclusiveMinimum: 4, maximum: 9}]",
            "v|integer||more than 4, at most 9",
            "5",
            "4",
        ),
        (
            "anyOf: [{type: integer, multipleOf: 2}, {type: boolean}]",
            "v|integer or boolean||As integer: a multiple of 2",
            "2",
            "3",
        ),
        (r"type: string, pattern: '^\d+$', minLength: 1", r"v|string||at least 1 character, matches ^\d+$", "'7'", "a"),
        ("type: array, maxItems: 2, uniqueItems: true", "v|array||at most 2 items, no item twice", "[1]", "[1, 1]"),
        ("type: boolean, deprecated: true", "v deprecated|boolean||", "true", "7"),
    ];
    for (schema, expected, taken, refused) in cases {
        app.apply(&[&echo("one", &format!("schema: {{properties: {{v: {{{schema}}}}}}}"))]);
        assert_eq!(row(&app, "one", "v"), expected);
        for (value, status) in [(taken, 200), (refused, 422)] {
            app.post("/v1/namespaces/team/components/one/render", format!("values: {{v: {value}}}")).expect(status);
        }
    }
    let narrowed = "properties: {k: {type: string}, n: {}, never: {allOf: [{type: string}, {type: array}]}}, \
        allOf: [{properties: {k: {}, never: {}}, additionalProperties: {type: integer}}], \
        oneOf: [{properties: {k: {const: a}}}, {properties: {k: {const: b}}}]";
    app.apply(&[&echo(
        "many",
        &format!("values: {{plain: {{a: 1, b: 0.5, c: x, d: no, e: []}}}}, schema: {{{narrowed}}}"),
    )]);
    for expected in ["k|string||One of\"a\"\"b\"", "n|integer||", "never|no value fits||"].into_iter().chain([
        "plain.a|integer|1|",
        "plain.b|number|0.5|",
        "plain.c|string|\"x\"|",
        "plain.d|boolean|no|",
        "plain.e|array|[]|",
    ]) {
        assert_eq!(row(&app, "many", expected.split('|').next().unwrap()), expected);
    }
}

#[test]
fn a_default_is_shown_with_the_condition_under_which_a_render_uses_it() {
    let app = TestApp::start(Backend::Sqlite);
    let n = |default: u32| format!("{{properties: {{n: {{default: {default}}}}}}}");
    let [one, two, three] = [1, 2, 3].map(n);
    let properties = format!(
        "absent: {one}, made: {{default: {{}}, allOf: [{one}]}}, given: {one}, \
         deep: {{required: [key], properties: {{key: {{}}, inner: {{default: {{}}, allOf: [{one}]}}}}}}, \
         list: {{items: {{default: 7, allOf: [{one}]}}}}, \
         some: {{patternProperties: {{'-slow$': {one}, '^a-': {two}, '^b-': {three}}}}}, \
         all: {{patternProperties: {{'^a': {one}, '^a-': {two}, '^b': {{default: 7}}}}}}"
    );
    app.apply(&[&echo("web", &format!("values: {{given: {{other: 0}}}}, schema: {{properties: {{{properties}}}}}"))]);
    for expected in [
        "absent.n|integer|1 if absent is set|",
        "made.n|integer|1|",
        "given.n|integer|1|",
        "deep.key required if deep is set|||",
        "deep.inner.n|integer|1 if deep is set|",
        "list[*]|||",
        "list[*].n|integer|1|",
        "some./-slow$/.n|integer|1|",
        "some./^b-/.n|integer|3 but 1 if the key also matches /-slow$/|",
        "all./^a-/.n|integer|1|",
        "all./^b/|||",
    ] {
        assert_eq!(row(&app, "web", expected.split(['|', ' ']).next().unwrap()), expected);
    }
    let values = json!({"list": [{}], "some": {"b-x": {}, "b-slow": {}}, "all": {"a-x": {}}});
    let rendered =
        app.post("/v1/namespaces/team/components/web/render?format=json", json!({"values": values}).to_string());
    let all = rendered.expect(200).json()["items"][0]["data"]["all"].take();
    let expected = json!({
        "made": {"n": 1}, "given": {"other": 0, "n": 1}, "list": [{"n": 1}],
        "some": {"b-x": {"n": 3}, "b-slow": {"n": 1}}, "all": {"a-x": {"n": 1}},
    });
    assert_eq!(serde_json::from_str::<serde_json::Value>(all.as_str().unwrap()).unwrap(), expected);
}

fn a_set_that_is_pinned_and_followed_shows_both_uses(backend: Backend) {
    let app = TestApp::start(backend);
    let sources = "{parameterSet: prod, revision: 1}, {parameterSet: prod}, {parameterSet: prod}";
    app.apply(&[
        WEB,
        &set("prod", "version: 1"),
        &application("shop", &format!("componentName: web, valuesFrom: [{sources}]")),
    ]);
    app.apply(&[&set("prod", "version: 2")]);
    let html =
        page_with(&app, "/parametersets/team/prod/dependents", &["team / shop r1 pinned as web r2 follows as web"]);
    assert_eq!(words(&html).matches("follows").count(), 1);
    app.post(&format!("{SHOP}/rollback"), "to: 1").expect(200);
    page_with(&app, "/applications/team/shop", &["These are waiting:", "prod r1 → r2"]);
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
