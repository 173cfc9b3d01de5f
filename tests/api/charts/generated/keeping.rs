//! A generated value stays the same while the same call reaches any one of the same fields.

use std::collections::{BTreeMap, HashSet};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::json;

use super::{ACCEPT, fields, send, shop, warnings, web};
use crate::support::charts::{Chart, config_map, secret};
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

on_both_databases!(a_value_outlives_upgrades_rollbacks_a_kill_and_its_application, two_writers_at_once_make_one_value,);

const WORD: &str = "x{{ randAlphaNum 20 }}";

/// The fields after each of the charts in turn, which must all replay.
fn through(charts: &[Chart]) -> Vec<BTreeMap<String, String>> {
    through_with("", charts)
}

fn through_with(query: &str, charts: &[Chart]) -> Vec<BTreeMap<String, String>> {
    let app = TestApp::start(Backend::Sqlite);
    let after = |chart| {
        send(&app, query, &[chart], &[&shop("")]).expect(200);
        fields(&app)
    };
    let all = charts.iter().map(after).collect();
    app.database.verify(&["--replay"]).unwrap();
    all
}

fn words(name: &str, keys: &[&str]) -> String {
    secret(name, &Vec::from_iter(keys.iter().map(|key| format!("{key}: {WORD}"))).join("\n"))
}

fn a_value_outlives_upgrades_rollbacks_a_kill_and_its_application(backend: Backend) {
    let chart = |version| web(version, &[&words("db", &["password"]), &config_map("web", "a: x{{ .Values.a }}")]);
    let app = TestApp::start(backend);
    let rehearsal = app.post_form("/v1/apply?namespace=team&dryRun=true", &[&chart("1.0.0")], &[&shop("")]).expect(200);
    assert_eq!(warnings(&rehearsal.json()), json!(["generated-value"]));
    let blog = application("blog", "componentName: web");
    assert_eq!(
        warnings(&app.install(&[&chart("1.0.0")], &[&shop(""), &blog])),
        json!(["generated-value", "generated-value"])
    );
    let password = fields(&app)["db.password"].clone();
    assert!(
        password.len() == 21 && !app.get("/v1/namespaces/team/applications/blog/manifests").text().contains(&password)
    );
    let record = app.json(&format!("{SHOP}/renders/1"));
    assert_eq!(column(&record["inputs"], "kind"), json!(["ApplicationConfiguration", "Component", "GeneratedValues"]));
    let listed = ["object", "path", "function"].map(|field| record["generated"][0][field].clone());
    assert_eq!(listed, ["Secret/db", "stringData.password", "randAlphaNum"]);

    assert_eq!(warnings(&app.install(&[&chart("2.0.0")], &[&shop("a: 1")])), json!([]));
    assert_eq!(fields(&app)["db.password"], password);
    app.post(&format!("{SHOP}/rollback"), "to: 1").expect(200);
    assert_eq!(fields(&app)["db.password"], password);
    app.signal("KILL");
    let app = app.second_server();
    app.delete(SHOP).expect(204);
    assert_eq!(warnings(&app.apply(&[&shop("a: 2")])), json!([]));
    assert_eq!(fields(&app)["db.password"], password);
    assert_eq!(column(&app.json("/v1/namespaces/team/generatedvalues/shop/revisions"), "revision"), json!([1]));
    app.database.verify(&["--replay"]).unwrap();
}

fn two_writers_at_once_make_one_value(backend: Backend) {
    let first = TestApp::start(backend);
    let second = first.second_server();
    first.install(&[&web("1.0.0", &[&secret("db", &format!("password: {WORD}\nby: x{{{{ .Values.by }}}}"))])], &[]);
    for name in ["a", "b", "c", "d", "e"] {
        let start = std::sync::Barrier::new(4);
        std::thread::scope(|scope| {
            for (number, server) in [&first, &second, &first, &second].into_iter().enumerate() {
                let (document, start) =
                    (application(name, &format!("componentName: web, values: {{by: {number}}}")), &start);
                scope.spawn(move || (start.wait(), server.apply(&[&document])));
            }
        });
        let manifests = |number| {
            first.json(&format!("/v1/namespaces/team/applications/{name}/renders/{number}/manifests?format=json"))
        };
        let passwords = HashSet::<_>::from_iter(
            (1..=4).map(|number| manifests(number)["items"][0]["stringData"]["password"].take()),
        );
        assert_eq!(passwords.len(), 1, "{passwords:?}");
    }
    first.database.verify(&["--replay"]).unwrap();
}

/// Each version has some of the Secrets and keys, in any order, spread over any files.
#[test]
fn calls_may_come_go_and_move_in_any_way() {
    let some = |all: Vec<&'static str>| prop::sample::subsequence(all.clone(), 1..=all.len()).prop_shuffle();
    let version =
        (some(vec!["db", "cache", "mail"]), prop::collection::vec(some(vec!["a", "b", "c", "d"]), 3), any::<bool>());
    let config = Config { cases: 8, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    type Version = (Vec<&'static str>, Vec<Vec<&'static str>>, bool);
    let test = |versions: Vec<Version>| {
        let chart = |(names, keys, in_one_file): &Version| {
            let objects = Vec::from_iter(names.iter().zip(keys).map(|(name, keys)| words(name, keys)));
            let files = if *in_one_file { vec![objects.join("---\n")] } else { objects };
            web("1.0.0", &Vec::from_iter(files.iter().map(String::as_str)))
        };
        let mut known = BTreeMap::new();
        for (field, value) in through(&Vec::from_iter(versions.iter().map(chart))).into_iter().flatten() {
            prop_assert_eq!(known.entry(field).or_insert(value.clone()).as_str(), value);
        }
        prop_assert_eq!(HashSet::<_>::from_iter(known.values()).len(), known.len());
        Ok(())
    };
    TestRunner::new(config).run(&prop::collection::vec(version, 6), test).unwrap();
}

#[test]
fn a_call_keeps_its_value_in_a_loop_a_helper_and_a_subchart() {
    let looping = |users: &str| format!("{{{{- range list {users} }}}}\n{{{{ . }}}}: {WORD}\n{{{{- end }}}}");
    let helped = secret("db", "bob: {{ include \"word\" . }}\nann: {{ include \"word\" . }}");
    let part = Chart::new("part", "1.0.0").with("templates/a.yaml", &words("db", &["ann", "bob"]));
    let all = through(&[
        web("1.0.0", &[&secret("db", &looping(r#""ann" "bob""#))]),
        web("1.1.0", &[&secret("db", &looping(r#""abe" "bob" "ann""#))]),
        web("1.2.0", &[&helped]).with("templates/_word.tpl", &format!("{{{{ define \"word\" }}}}{WORD}{{{{ end }}}}")),
        web("2.0.0", &[]).with_subchart("part", &part),
    ]);
    assert!(
        all.iter().all(|each| each["db.ann"] == all[0]["db.ann"] && each["db.bob"] == all[0]["db.bob"]),
        "{all:#?}"
    );
    assert_eq!(HashSet::<_>::from_iter(all[1].values()).len(), 3);
}

#[test]
fn one_shared_field_is_enough_and_other_arguments_are_another_call() {
    let chart = |length: u32, keys: &[&str]| {
        let data = Vec::from_iter(keys.iter().map(|key| format!("{key}: x{{{{ $word }}}}"))).join("\n");
        web("1.0.0", &[&format!("{{{{ $word := randAlphaNum {length} }}}}\n{}", secret("db", &data))])
    };
    let all = through_with(
        ACCEPT,
        &[chart(20, &["a"]), chart(20, &["a", "b"]), chart(20, &["b", "c"]), chart(21, &["c"]), chart(20, &["c"])],
    );
    assert_eq!([&all[1]["db.b"], &all[2]["db.c"], &all[4]["db.c"]], [&all[0]["db.a"]; 3]);
    assert_eq!(all[3]["db.c"].len(), 22);
}

#[test]
fn a_checksum_a_name_and_a_signed_certificate_are_stable() {
    let checksum = config_map("pods", "sum: x{{ include (print .Template.BasePath \"/db.yaml\") . | sha256sum }}");
    let job = config_map("job-{{ randAlphaNum 5 | lower }}", "a: b");
    let keys = r#"{{ $key := genPrivateKey "ecdsa" }}{{ $ca := genCAWithKey "ca" 30 $key }}
        {{- $leaf := genSignedCertWithKey "web" nil nil 10 $ca (genPrivateKey "ecdsa") }}"#;
    let tls = format!(
        "{keys}\n{}",
        secret("tls", "ca: {{ quote $ca.Cert }}\nleaf: {{ quote $leaf.Cert }}\nkey: {{ quote $leaf.Key }}")
    );
    let login = secret("login", &format!("hash: {{{{ htpasswd \"ann\" (randAlphaNum 20) | quote }}}}\nother: {WORD}"));
    let chart = |templates: &[&str]| web("1.0.0", templates).with("templates/db.yaml", &words("db", &["password"]));
    let decoy = format!("{keys}\n{}", secret("first", &format!("ca: {{{{ quote $ca.Cert }}}}\nword: {WORD}")));
    let all = through(&[chart(&[&checksum, &job, &tls, &login]), chart(&[&decoy, &login, &tls, &job, &checksum])]);
    assert_eq!(all[0].len(), 8);
    assert!(all[0].iter().all(|(field, value)| all[1].get(field) == Some(value)), "{all:#?}");
    assert_ne!(all[1]["first.ca"], all[1]["tls.ca"]);
}

#[test]
fn a_renamed_secret_is_warned_of_and_its_value_comes_back() {
    let app = TestApp::start(Backend::Sqlite);
    app.install(&[&web("1.0.0", &[&words("{{ .Values.name }}", &["password"])])], &[&shop("name: old")]);
    let before = fields(&app);
    let renamed = app.apply(&[&shop("name: new")]);
    let message = renamed["warnings"][0]["message"].as_str().unwrap();
    assert!(
        warnings(&renamed) == json!(["regenerated"])
            && message.contains("Secret/old")
            && message.contains("Secret/new")
    );
    assert_ne!(fields(&app)["new.password"], before["old.password"]);
    app.apply(&[&shop("name: old")]);
    assert_eq!(fields(&app), before);
}

#[test]
fn a_time_is_renewed_only_with_a_sensitive_input_and_never_in_a_secret() {
    let app = TestApp::start(Backend::Sqlite);
    let salted = secret("db", "word: x{{ print (randAlphaNum 16) now | sha256sum }}\ngiven: {{ .Values.a }}");
    let chart = web("1.0.0", &[&config_map("web", "at: x{{ now.UnixNano }}"), &salted]);
    app.install(&[&chart], &[&set("prod", "b: 1"), &sensitive_set("secrets", "a: one"), &shop_application()]);
    let first = fields(&app);
    app.apply(&[&set("prod", "b: 2")]);
    assert_eq!(fields(&app), first);
    app.apply(&[&sensitive_set("secrets", "a: two")]);
    assert!(fields(&app)["web.at"] > first["web.at"] && fields(&app)["db.word"] == first["db.word"]);
    app.database.verify(&["--replay"]).unwrap();
}

#[test]
fn a_direct_render_keeps_its_values_and_a_preview_does_not() {
    let (app, chart) = (TestApp::start(Backend::Sqlite), web("1.0.0", &[&words("db", &["password"])]));
    app.install(&[&chart], &[]);
    let direct = |body| app.post(&format!("{}/render", super::WEB), body).text();
    assert_eq!(direct(""), direct("values: {a: 1}"));
    let previews = [(); 2].map(|()| app.post("/v1/preview", chart.archive()).expect(200));
    assert!(previews[0].text() != previews[1].text() && previews[0].header("warning").contains("generated-value"));
    app.database.verify(&["--replay"]).unwrap();
}

#[test]
fn calls_that_share_a_field_stay_with_their_loops_item_or_their_heading() {
    let data = r#"listed: x{{ $all := dict }}{{ range .Values.users }}{{ $_ := set $all . (randAlphaNum 9) }}{{ end }}
        {{- range $user := sortAlpha (keys $all) }} {{ $user }}={{ get $all $user }}{{ end }}
        headed: |
        {{- if has "a" .Values.users }}
          cache:
            password: {{ randAlphaNum 9 }}
        {{- end }}
          db:
            password: {{ randAlphaNum 9 }}"#;
    let app = TestApp::start(Backend::Sqlite);
    app.install(&[&web("1.0.0", &[&secret("db", &data.replace("\n        ", "\n"))])], &[&shop("users: [b, c]")]);
    let last_words =
        || ["db.listed", "db.headed"].map(|field| fields(&app)[field].rsplit(' ').next().map(String::from));
    let first = last_words();
    for users in ["[a, b, c]", "[c, b]", "[c]", "[c, a]"] {
        app.apply(&[&shop(&format!("users: {users}"))]);
        assert_eq!(last_words(), first, "{users}");
    }
    app.database.verify(&["--replay"]).unwrap();
}

#[test]
fn a_value_stays_with_its_namespace_when_the_release_moves_there() {
    let (app, object) =
        (TestApp::start(Backend::Sqlite), "{apiVersion: v1, kind: Secret, metadata: {name: db, namespace: data}");
    app.install(&[&web("1.0.0", &[&format!("{object}, stringData: {{password: {WORD} }} }}")])], &[&shop("")]);
    let before = fields(&app);
    let moved = "{apiVersion: manifestry/v1, kind: ApplicationConfiguration, metadata: {name: shop}, \
        spec: {targetNamespace: data, components: [{componentName: web}]}}";
    assert_eq!(warnings(&app.apply(&[moved])), json!([]));
    assert_eq!(fields(&app), before);
}

#[test]
fn a_value_that_a_patch_replaces_is_neither_listed_nor_rotated() {
    let app = TestApp::start(Backend::Sqlite);
    let patch = "componentName: web, patches: [{target: {kind: Secret}, path: stringData.live, value: kept}]";
    let applied = app.install(&[&web("1.0.0", &[&words("db", &["live", "new"])])], &[&application("shop", patch)]);
    assert_eq!(column(&applied["warnings"], "path").to_string().matches("stringData.new").count(), 1);
    assert_eq!(column(&app.json(&format!("{SHOP}/renders/1"))["generated"], "path"), json!(["stringData.new"]));
    app.post(&format!("{SHOP}/rotate"), "path: stringData.live").expect(422);
}

#[test]
fn a_part_of_a_password_in_a_name_does_not_open_the_rest() {
    let app = TestApp::start(Backend::Sqlite);
    let objects = [secret("db-{{ $p | trunc 4 | lower }}", "password: x{{ $p }}"), config_map("web", "p: x{{ $p }}")];
    app.install(
        &[&web("1.0.0", &[&format!("{{{{ $p := randAlphaNum 20 }}}}\n{}", objects.join("---\n"))])],
        &[&shop("")],
    );
    let (password, reader) = (fields(&app)["web.p"].clone(), app.token("reader", "*", "read"));
    for page in ["diff", "explain"] {
        assert!(!reader.get(&format!("{SHOP}/renders/1/{page}")).expect(200).text().contains(&password[5..]));
    }
}
