//! `setBy` in an explanation.

use serde_json::json;

use super::{prod, set_by, web, write_as};
use crate::fleet::commands::run_with;
use crate::support::charts::{Chart, config_map};
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

on_both_databases!(
    a_comment_takes_no_credit_and_the_place_is_the_authors,
    a_computed_field_goes_to_whoever_last_changed_what_went_into_it,
    a_charts_values_and_template_lines_keep_their_credit,
    a_file_that_a_template_prints_goes_to_whoever_changed_it,
    a_document_that_comes_back_is_new,
    a_write_in_another_namespace_is_named_only_to_its_readers,
);

fn a_comment_takes_no_credit_and_the_place_is_the_authors(backend: Backend) {
    let app = TestApp::start(backend);
    let first = [set("other", "a: 1"), prod(&["version: one"])];
    app.post_form("/v1/apply?namespace=team&author=Zoe&message=One%0A%0AWhy", &[], &[&first[0], &first[1]]).expect(200);
    app.apply(&[WEB, &shop_application()]);
    write_as(&app, "Ada", &[&prod(&["# Agreed with the shop.", "version: one"])]);

    let mut credit = set_by(&app, "data.version");
    assert_eq!(
        credit["at"].take(),
        app.json("/v1/namespaces/team/parametersets/prod/revisions")["items"][1]["createdAt"]
    );
    let line = first.join("---\n").lines().position(|line| line.contains("version: one")).unwrap() + 1;
    for (field, expected) in [
        ("document", json!("ParameterSet/team/prod")),
        ("revision", json!(1)),
        ("file", json!("app.yaml")),
        ("line", json!(line)),
        ("actor", json!("admin")),
        ("author", json!("Zoe")),
        ("message", json!("One")),
    ] {
        assert_eq!(credit[field], expected, "{field}");
    }
    let (said, _) = run_with(&app, "explain --application team/shop --path data.version", "", 0);
    assert!(said.contains(&format!("set by Zoe at app.yaml:{line}")) && !said.contains("Ada"), "{said}");
    let page = app.get("/applications/team/shop/records/latest").expect(200).text();
    assert!(page.contains(&format!("in app.yaml:{line}: One\" href=")) && page.contains(">Zoe</a>"), "{page}");

    app.database.verify(&[]).unwrap();
    app.database.execute("UPDATE revisions SET placement = NULL WHERE name = 'prod'");
    assert!(app.database.verify(&[]).unwrap_err().contains("revisions seq"));
}

fn a_computed_field_goes_to_whoever_last_changed_what_went_into_it(backend: Backend) {
    let app = TestApp::start(backend);
    let component = |joint: &str| {
        web(&format!("{{both: '${{{{ values.a }}}}{joint}${{{{ values.b }}}}', a: '${{{{ values.a }}}}'}}"))
    };
    let authors = || ["data.both", "data.a"].map(|path| set_by(&app, path)["author"].take());
    write_as(&app, "Zoe", &[&prod(&["a: p", "b: q"])]);
    write_as(&app, "Ada", &[&component("-"), &shop_application()]);
    assert_eq!(authors(), ["Ada", "Zoe"]);
    write_as(&app, "Bob", &[&prod(&["a: p", "b: r"])]);
    assert_eq!(authors(), ["Bob", "Zoe"]);
    write_as(&app, "Eve", &[&component("+")]);
    assert_eq!(authors(), ["Eve", "Zoe"]);
}

fn a_charts_values_and_template_lines_keep_their_credit(backend: Backend) {
    let app = TestApp::start(backend);
    let chart = |version: &str, values: &str, own: &str| {
        let data = format!("{own}\nsize: {{{{ .Values.size }}}}\nimage: {{{{ .Values.name }}}}:{{{{ .Values.tag }}}}");
        Chart::new("web", version).with("values.yaml", values).with("templates/a.yaml", &config_map("web", &data))
    };
    let install = |author: &str, chart: &Chart, documents: &[&str]| {
        app.post_form(&format!("/v1/apply?namespace=team&author={author}"), &[chart], documents).expect(200);
    };
    let authors = || ["data.own", "data.size", "data.image"].map(|path| set_by(&app, path)["author"].take());
    let pinned = |version: &str| application("shop", &format!("componentName: web, version: {version}"));

    install("Zoe", &chart("1.0.0", "size: small\nname: site\ntag: a\n", "own: one"), &[&pinned("1.0.0")]);
    install(
        "Ada",
        &chart("2.0.0", "tag: b\n# Why.\nsize: small\nname: site\n", "# Why.\nown: two"),
        &[&pinned("2.0.0")],
    );
    assert_eq!(authors(), ["Ada", "Zoe", "Ada"]);
    let size = set_by(&app, "data.size");
    assert_eq!([&size["file"], &size["line"]], [&json!("values.yaml"), &json!(1)]);

    // A fix to the older version follows that one, and not the last write.
    install("Bob", &chart("1.0.1", "size: large\nname: site\ntag: a\n", "# Why.\nown: one"), &[&pinned("1.0.1")]);
    assert_eq!(authors(), ["Zoe", "Bob", "Zoe"]);
    let own = set_by(&app, "data.own");
    assert_eq!([&own["file"], &own["line"]], [&json!("templates/a.yaml"), &json!(6)]);
}

fn a_file_that_a_template_prints_goes_to_whoever_changed_it(backend: Backend) {
    let app = TestApp::start(backend);
    let get = |key: &str, name: &str| format!("{key}: {{{{ .Files.Get {name} | quote }}}}");
    let data = [get("a", "\"a.txt\""), get("b", "\"b.txt\""), "{{- $name := \"a.txt\" }}".into(), get("c", "$name")];
    let chart = Chart::new("web", "1.0.0").with("templates/a.yaml", &config_map("web", &data.join("\n")));
    let chart = chart.with("a.txt", "one\ntwo\n").with("b.txt", "one\n");
    app.post_form("/v1/apply?namespace=team&author=Zoe", &[&chart], &[&application("shop", "componentName: web")])
        .expect(200);
    app.post_form("/v1/apply?namespace=team&author=Ada", &[&chart.with("a.txt", "one\n")], &[]).expect(200);
    let [a, b, c] = ["data.a", "data.b", "data.c"].map(|path| set_by(&app, path));
    assert_eq!([&a["author"], &a["file"], &b["author"]], ["Ada", "a.txt", "Zoe"]);
    assert!(c.is_null(), "{c}");
}

fn a_document_that_comes_back_is_new(backend: Backend) {
    let app = TestApp::start(backend);
    write_as(&app, "Zoe", &[&prod(&["version: one"])]);
    app.delete("/v1/namespaces/team/parametersets/prod").expect(204);
    write_as(&app, "Ada", &[&prod(&["version: one"]), WEB, &shop_application()]);
    assert_eq!(set_by(&app, "data.version")["author"], "Ada");
}

fn a_write_in_another_namespace_is_named_only_to_its_readers(backend: Backend) {
    let app = TestApp::start(backend);
    let theirs = |version: &str| in_namespace("platform", &prod(&[&format!("version: {version}")]));
    write_as(&app, "Zoe", &[&theirs("one")]);
    app.apply(&[WEB, &application("shop", "componentName: web, valuesFrom: [{parameterSet: platform/prod}]")]);
    write_as(&app, "Ada", &[&theirs("two")]);
    write_as(&app, "Bob", &[&theirs("three")]);
    assert_eq!(set_by(&app, "data.version")["author"], "Bob");

    let reader = app.token("reader", "team", "read");
    assert!(set_by(&reader, "data.version").is_null());
    let diff = reader.json(&format!("{SHOP}/renders/3/diff?from=1"));
    assert_eq!(diff["objects"][0]["fields"][0]["changedBy"]["record"], 3);
    app.post(&format!("{SHOP}/rollback"), "to: 1").expect(200);
    for path in ["renders/3/diff?from=1", "renders/3/explain", "history"] {
        let answer = reader.get(&format!("{SHOP}/{path}")).expect(200).text();
        assert!(!["Zoe", "Ada", "Bob"].iter().any(|name| answer.contains(name)), "{answer}");
    }
}
