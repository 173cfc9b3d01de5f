//! A change that takes a password from whoever uses it is refused, and no other.

use serde_json::json;

use super::{ACCEPT, VALUES, fields, refused, send, shop, web};
use crate::support::charts::{Chart, object, secret};
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

on_both_databases!(a_replaced_password_is_refused_until_it_is_accepted);

const WORD: &str = "{{ randAlphaNum 16 }}";
const LONGER: &str = "{{ randAlphaNum 32 }}";
const GIVEN: &str = "{{ .Values.a | default (randAlphaNum 16) }}";
const PICKED: &str = r#"{{ range until 16 }}{{ index (splitList "" "abcdefgh") (randInt 0 8) }}{{ end }}"#;
const BRANCHED: &str = "{{ range until 40 }}{{ if eq (randInt 0 2) 0 }}a{{ else }}b{{ end }}{{ end }}";
const ASSIGNED: &str = r#"{{ $p := "" }}{{ range until 40 }}{{ if lt (randInt 0 2) 1 }}{{ $p = print $p "a" }}
    {{- else }}{{ $p = print $p "b" }}{{ end }}{{ end }}{{ $p }}"#;
const LINES: &str = "{{ range .Values.a }}{{ . }} {{ randAlphaNum 16 }}\n{{ end }}";
const JOINED: &str = r#"{{ $all := list }}{{ range .Values.a }}{{ $all = append $all (randAlphaNum 16) }}{{ end }}
    {{- join "," $all }}"#;
const LOGINS: &str = r#"{{ range .Values.a }}{"password":"{{ randAlphaNum 16 }}","user":"{{ .user }}"},{{ end }}"#;
const SECTIONS: &str =
    "{{ if .Values.a }}[cache]\npassword={{ randAlphaNum 16 }}\n{{ end }}[db]\npassword={{ randAlphaNum 16 }}";
const SIGNED: &str = r#"{{ $ca := genCAWithKey (.Values.ca | default "ca") 9 (genPrivateKey "ecdsa") }}
    {{- (genSignedCertWithKey "web" nil .Values.a 9 $ca (genPrivateKey "ecdsa")).Cert }}"#;

/// The Secret `db`, whose key `k` holds what `template` prints.
fn holding(template: &str, is_encoded: bool) -> Chart {
    let (section, filter) = if is_encoded { ("data", "b64enc") } else { ("stringData", "quote") };
    let own = object("Secret", "db", section, &format!("k: {{{{ include \"k\" . | {filter} }}}}"));
    web("1.0.0", &[&own]).with("templates/_k.tpl", &format!("{{{{ define \"k\" }}}}{template}{{{{ end }}}}"))
}

/// Each case goes from a template with values to another, and a plan must foresee its verdict.
fn judge(cases: &[[&str; 4]], is_hazard: bool) {
    let app = TestApp::start(Backend::Sqlite);
    let planner = app.token("planner", "*", "plan");
    for (number, case @ [old, old_values, new, new_values]) in cases.iter().enumerate() {
        for is_encoded in [false, true] {
            let url = format!("/v1/apply?namespace=case{number}-{is_encoded}");
            app.post_form(&url, &[&holding(old, is_encoded)], &[&shop(old_values)]).expect(200);
            let (chart, application) = (holding(new, is_encoded), shop(new_values));
            let plan = planner.post_form(&format!("{url}&dryRun=true"), &[&chart], &[&application]).expect(200).text();
            let found = refused(app.post_form(&url, &[&chart], &[&application]));
            let field = if is_encoded { "Secret/db data.k" } else { "Secret/db stringData.k" };
            assert_eq!(found, Vec::from_iter(is_hazard.then_some(field)), "{case:?}");
            assert_eq!(plan.contains("secret-changed"), is_hazard, "{case:?}: {plan}");
        }
    }
    app.database.verify(&["--replay"]).unwrap();
}

#[test]
fn generated_text_that_is_replaced_or_moved_is_a_hazard() {
    let url = |password: &str| format!("postgres://app:{password}@db/shop");
    let two = |first: &str, second: &str| {
        format!("{{{{ ${first} := randAlphaNum 16 }}}}{{{{ ${second} := randAlphaNum 16 }}}}")
    };
    judge(
        &[
            [WORD, "", LONGER, ""],
            [WORD, "", "{{ randAlpha 16 }}", ""],
            [WORD, "", "changeme", ""],
            [WORD, "", "{{ .Values.a }}", ""],
            [WORD, "", "{{ randAlphaNum 16 | trunc 12 }}", ""],
            [&url(WORD), "", &url(LONGER).replace("postgres", "postgresql"), ""],
            [&url(WORD), "", &url("changeme"), ""],
            [GIVEN, "a: given", GIVEN, ""],
            // The new text is all but sure to hold what stands before it, and what it replaces.
            ["x{{ .Values.a }}", "a: b", "x{{ randAlpha 999 }}", ""],
            ["{{ .Values.a }} x{{ .Values.a }}", "a: b", "c x{{ randAlpha 999 }}", ""],
            [&url(GIVEN), "a: given", &url(GIVEN), ""],
            ["{{ randAlphaNum 16 | b64enc }}", "", "{{ randAlphaNum 32 | b64enc }}", ""],
            ["{{ randAlphaNum 16 | sha256sum }}", "", "{{ randAlphaNum 32 | sha256sum }}", ""],
            ["{{ randAlphaNum 16 | sha256sum }}", "", "changeme", ""],
            [&url("{{ randAlpha 30 | upper }}"), "", &url("{{ randAlpha 30 | lower }}"), ""],
            [PICKED, "", &PICKED.replace("16", "20"), ""],
            [PICKED, "", &PICKED.replace("16", "12"), ""],
            [
                &(two("a", "b") + "root={{ $a }} app={{ $b }}"),
                "",
                &(two("b", "a") + "root={{ $a }} app={{ $b }} x"),
                "",
            ],
            [&(two("a", "b") + "{{ $a }}:{{ $b }}"), "", &(two("b", "a") + "{{ $a }}:{{ $b }}"), ""],
            [LINES, "a: [ann, bob]", &LINES.replace("16", "32"), "a: [ann, bob]"],
            [JOINED, "a: [ann, bob]", &JOINED.replace("16", "32"), "a: [ann, bob, eve]"],
            [SIGNED, "a: [web]", SIGNED, "a: [web], ca: other"],
        ],
        true,
    );
}

#[test]
fn other_text_may_change_and_a_value_may_be_given_or_leave() {
    let url = |password: &str| format!("postgres://app:{password}@{{{{ .Values.host }}}}/shop");
    let checksum = r#"{{ printf "a: %s\nb: %s" (randAlphaNum 16) {} | sha256sum }}"#;
    let optional = format!("redis://{{{{ if .Values.a }}}}:{WORD}@{{{{ end }}}}cache");
    let hashed = r#"{{ encryptAES "key" .Values.a }}"#;
    judge(
        &[
            [GIVEN, "", GIVEN, "a: given"],
            [GIVEN, "a: one", GIVEN, "a: two"],
            [&url(GIVEN), "host: a", &url(GIVEN), "host: b, a: given"],
            [&url(WORD), "host: a", &format!("{{{{ .Values.host }}}}+{}?ssl", url(WORD)), "host: b"],
            [&url("{{ randAlpha 16 | upper }}"), "host: a", &url("{{ randAlpha 16 | upper }}"), "host: b"],
            [&url(PICKED), "host: a", &format!("jdbc:{}", url(PICKED)), "host: b"],
            [&optional, "a: false", &optional, "a: true"],
            [&optional, "a: true", &optional, "a: false"],
            ["", "", WORD, ""],
            [LINES, "a: [ann, bob]", LINES, "a: [eve, ann]"],
            [LINES, "a: [bob]", LINES, "a: [eve]"],
            [LINES, "a: [bob]", LINES, "a: []"],
            [JOINED, "a: [ann, bob, eve]", JOINED, "a: [eve, ann]"],
            [JOINED, "a: [ann, bob]", JOINED, "a: [ann, eve]"],
            [LOGINS, "a: [{user: ann}, {user: bob, role: a}]", LOGINS, "a: [{user: bob, role: b}]"],
            [SECTIONS, "a: false", SECTIONS, "a: true"],
            [SECTIONS, "a: true", SECTIONS, "a: false"],
            [&checksum.replace("{}", "\"one\""), "", &checksum.replace("{}", "\"two\""), ""],
            [hashed, "a: one", hashed, "a: two"],
            [SIGNED, "a: [web]", SIGNED, "a: [web, www]"],
        ],
        false,
    );
}

fn a_replaced_password_is_refused_until_it_is_accepted(backend: Backend) {
    let two = secret("db", &format!("root: x{WORD}\npassword: x{WORD}"));
    let one = format!("{{{{ $p := randAlphaNum 16 }}}}\n{}", secret("db", "root: x{{ $p }}\npassword: x{{ $p }}"));
    let app = TestApp::start(backend);
    app.install(&[&web("1.0.0", &[&two])], &[&shop("")]);
    let (before, merged) = (fields(&app), web("1.0.1", &[&one]));
    let answer = send(&app, "", &[&merged], &[]);
    assert!(before.values().all(|password| !answer.text().contains(&password[1..])));
    assert_eq!((refused(answer), fields(&app)), (vec!["Secret/db stringData.password".into()], before.clone()));
    send(&app, ACCEPT, &[&merged], &[]).expect(200);
    assert_eq!(fields(&app)["db.password"], before["db.root"]);
    app.post(&format!("{SHOP}/rollback"), "to: 1").problem(409, "secret-changed");
}

#[test]
fn a_given_password_does_not_give_way_to_the_one_that_was_generated_before() {
    let app = TestApp::start(Backend::Sqlite);
    app.install(&[&holding(GIVEN, false)], &[&set("prod", ""), &shop_application()]);
    app.apply(&[&sensitive_set("secrets", "a: the-live-one")]);
    assert_eq!(refused(app.try_apply("", &[&sensitive_set("secrets", "")])), ["Secret/db stringData.k"]);
    assert_eq!(fields(&app)["db.k"], "the-live-one");
}

#[test]
fn a_password_is_kept_listed_and_rotated_however_it_is_built() {
    let app = TestApp::start(Backend::Sqlite);
    let cut = r#"{{ range until 16 }}{{ $at := randInt 0 8 }}{{ substr $at (add1 $at | int) "abcdefgh" }}{{ end }}"#;
    for template in [PICKED, BRANCHED, ASSIGNED, cut, "{{ randAlphaNum 16 | shuffle }}"] {
        let earlier =
            format!("{{{{ if .Values.a }}}}\n{}{{{{ end }}}}", secret("metrics", "k: {{ include \"k\" . | quote }}"));
        send(&app, ACCEPT, &[&holding(template, false).with("templates/z.yaml", &earlier)], &[&shop("")]).expect(200);
        let first = fields(&app)["db.k"].clone();
        let number = app.apply(&[&shop("a: true")])["renders"][0]["number"].take();
        assert!(fields(&app)["db.k"] == first && fields(&app)["metrics.k"] != first, "{template}");
        let listed = column(&app.json(&format!("{SHOP}/renders/{number}"))["generated"], "object");
        assert!(listed.as_array().unwrap().contains(&json!("Secret/db")), "{template}");

        let other = fields(&app)["metrics.k"].clone();
        app.post(&format!("{SHOP}/rotate"), "object: Secret/db").expect(200);
        assert!(fields(&app)["db.k"] != first && fields(&app)["metrics.k"] == other, "{template}");
        let letters = |text: &str| std::collections::BTreeSet::from_iter(text.chars());
        assert!(!template.contains("shuffle") || letters(&fields(&app)["db.k"]) != letters(&first));
    }
    app.database.verify(&["--replay"]).unwrap();
}

#[test]
fn no_user_gets_the_password_of_one_who_left() {
    let app = TestApp::start(Backend::Sqlite);
    for template in [LINES, JOINED] {
        send(&app, ACCEPT, &[&holding(template, false)], &[&shop("a: [ann, bob]")]).expect(200);
        let last = || fields(&app)["db.k"].trim().rsplit([' ', ',']).next().unwrap().to_owned();
        let bobs = last();
        for users in ["[ann]", "[ann, dave]", "[ann, bob]", "[ann, eve]", "[bob]", "[fay]"] {
            send(&app, ACCEPT, &[], &[&shop(&format!("a: {users}"))]).expect(200);
            assert_eq!(last() == bobs, users.contains("bob"), "{users}");
        }
    }
}

#[test]
fn values_as_version_0_2_stored_them_are_kept_and_guarded() {
    let app = TestApp::start(Backend::Sqlite);
    for template in [WORD, PICKED, LINES, JOINED] {
        let downgrade = || {
            let mut saved = app.json(&format!("{VALUES}?format=json"));
            for entry in saved["spec"]["values"].as_array_mut().unwrap() {
                entry.as_object_mut().unwrap().retain(|key, _| key != "item" && key != "instance");
                // It did not see where a picked character went.
                if entry["function"] == "randInt" {
                    entry["fields"] = json!([]);
                }
            }
            format!("{saved}\n")
        };
        send(&app, ACCEPT, &[&holding(template, false)], &[&shop("a: [ann, bob]")]).expect(200);
        let (before, old) = (fields(&app), downgrade());
        app.apply(&[&old]);
        assert_eq!(fields(&app), before, "{template}");

        app.apply(&[&old, &shop("a: [ann, eve]")]);
        let bobs = before["db.k"].trim().rsplit([' ', ',']).next().unwrap();
        assert_eq!(fields(&app)["db.k"].contains(bobs), !template.contains(".Values.a"), "{template}");
        let longer = holding(&template.replace("16", "32"), false);
        assert_eq!(refused(send(&app, "", &[&longer], &[&old])), ["Secret/db stringData.k"], "{template}");
    }
}

#[test]
fn an_instance_that_a_patch_moves_keeps_its_own_password() {
    let tenants = |names: &[&str]| {
        let instance =
            |name| format!("componentName: web, name: {name}, patches: [{{path: metadata.namespace, value: {name}}}]");
        application("shop", &Vec::from_iter(names.iter().map(instance)).join("}\n    - {"))
    };
    let app = TestApp::start(Backend::Sqlite);
    let passwords = || column(&app.json(&format!("{SHOP}/manifests?format=json")), "stringData");
    app.install(&[&holding(WORD, false)], &[&tenants(&["red", "blue"])]);
    let before = passwords();
    app.apply(&[&tenants(&["green", "blue"])]);
    assert!(passwords()[0] != before[0] && passwords()[1] == before[1]);
    app.apply(&[&tenants(&["blue", "red"])]);
    assert_eq!(passwords(), json!([before[1], before[0]]));
}

#[test]
fn no_application_shares_the_values_of_a_direct_render() {
    let (app, named) = (TestApp::start(Backend::Sqlite), application("web.direct", "componentName: web, name: web"));
    let error = send(&app, "", &[&holding(WORD, false)], &[&named]).problem(422, "invalid-document");
    assert!(error["message"].as_str().unwrap().contains("`.direct`"));
}
