//! Applications whose objects a client has rendered.

use manifestry_engine::model::{Diagnostic, DocumentKey, Kind, Name, Report};
use manifestry_engine::render::{Blame, Manifests, Prerendering};
use manifestry_value::Code;

use super::*;
use crate::pages::crawl;
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

on_both_databases!(every_value_comes_back_as_it_was_and_secrets_stay_secret);

const AWKWARD: &str = r#"apiVersion: v1
kind: ConfigMap
metadata:
  name: awkward
  annotations:
    hunter2.example.com/key: hunter3
data:
  number: 1.1
  text: "1.10"
  expression: ${{ values.a }}
  looks: (secret) like a placeholder
  block: |2+
      two
    lines

  empty: {}
  none: null
  "<<": "\u0000"
---
apiVersion: v1
kind: Secret
metadata:
  name: db
stringData:
  cipher: ENC[AES256_GCM,data:hunter4,type:str]
  slash: \hunter5
  pin: 987654321
sops:
  mac: ENC[AES256_GCM,data:hunter6,type:str]
"#;

fn packed(name: &str, manifests: Option<&Manifests>, errors: &[Code], history_only: &[Code]) -> String {
    let diagnostics =
        |codes: &[Code]| Vec::from_iter(codes.iter().map(|code| Diagnostic::new(*code, "as the client says")));
    let prerendering = Prerendering {
        key: &DocumentKey::parse(name, Kind::Application, &Name::parse("team").unwrap()).unwrap(),
        kubernetes: Some("1.34"),
        target_namespace: "apps",
        is_parent: false,
        is_root: false,
        made_by: None,
        manifests,
        shown: None,
        report: &Report { errors: diagnostics(errors), ..Report::default() },
        history_only: &diagnostics(history_only),
        blame: Blame::none(),
    };
    prerendering.documents().unwrap().join("---\n")
}

fn of(name: &str, yaml: &str) -> String {
    packed(name, Some(&Manifests::from_record(yaml, &[]).unwrap()), &[], &[])
}

fn every_value_comes_back_as_it_was_and_secrets_stay_secret(backend: Backend) {
    let app = TestApp::start(backend);
    // The annotation's key and value.
    let manifests = Manifests::from_record(AWKWARD, &[8, 9]).unwrap();
    app.apply(&[&packed("shop", Some(&manifests), &[], &[])]);
    assert_eq!(app.get(&format!("{SHOP}/manifests")).expect(200).text(), AWKWARD);

    let changed = Manifests::from_record(&AWKWARD.replace("hunter5", "hunter7"), &[8, 9]).unwrap();
    let changed = packed("shop", Some(&changed), &[], &[]);
    let planned = app.token("planner", "team", "plan").try_apply("&dryRun=true", &[&changed]).expect(200).text();
    assert_eq!(column(&app.apply(&[&changed])["documents"], "result"), json!(["updated", "unchanged"]));
    let reader = app.token("reader", "team", "read");
    let paths = ["", "/renders", "/renders/2/diff", "/renders/2/explain"].map(|path| format!("{SHOP}{path}"));
    let answers = paths.iter().map(|path| reader.get(path).expect(200).text());
    let set = reader.get("/v1/namespaces/team/parametersets/shop").expect(200).text();
    for text in answers.chain([planned, set]).chain(crawl(&reader).values().map(|page| page.text())) {
        assert!(!text.contains("hunter") && !text.contains("987654321"), "{text}");
    }

    app.post(&format!("{SHOP}/rollback"), "to: 1").problem(409, "conflict");
    app.post(&format!("{SHOP}/rollback"), "{to: 1, secrets: true}").expect(200);
    assert_eq!(app.get(&format!("{SHOP}/manifests")).expect(200).text(), AWKWARD);
    assert!(app.database.verify(&["--replay"]).unwrap().contains("replayed 3 records"));
}

#[test]
fn what_its_client_found_keeps_it_from_being_delivered() {
    let (app, manifests) = (TestApp::start(Backend::Sqlite), Manifests::from_record(CLAIM, &[]).unwrap());
    let faulty = packed("shop", Some(&manifests), &[Code::TypeMismatch], &[]);
    app.try_apply("", &[&faulty]).problem(422, "type-mismatch");
    app.try_apply(RECORDING, &[&faulty]).expect(200);
    assert_eq!(latest(&app, "shop"), json!([1, ["type-mismatch"]]));
    app.apply(&[&packed("shop", Some(&manifests), &[], &[Code::StandIn])]);
    assert_eq!(latest(&app, "shop"), json!([2, ["stand-in"]]));
    app.get(&format!("{SHOP}/manifests")).problem(409, "conflict");
    app.post(&format!("{SHOP}/render"), "").problem(409, "conflict");

    // A render that failed in between takes no credit away.
    app.try_apply(RECORDING, &[&packed("shop", None, &[Code::TemplateFailed], &[])]).expect(200);
    app.apply(&[&of("shop", CLAIM)]);
    let fields = app.json(&format!("{SHOP}/renders/4/explain?path=metadata.name"));
    assert_eq!((delivered(&app, "shop"), &fields["items"][0]["setBy"]["revision"]), (4, &json!(1)));
    app.database.verify(&["--replay"]).unwrap();
}

#[test]
fn an_object_passes_only_to_an_application_of_the_same_cluster() {
    let (app, none) = (TestApp::start(Backend::Sqlite), "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}");
    app.apply(&[&of("dev/from", CLAIM), &of("prod/from", CLAIM)]);
    let moved = |cluster| [of(&format!("{cluster}/from"), none), of(&format!("{cluster}/to"), CLAIM)].join("---\n");
    let lost = app.try_apply("", &[&moved("dev"), &of("prod/from", none)]).problem(409, "data-loss");
    assert_eq!(lost["application"], "prod/from");
    app.apply(&[&moved("dev"), &moved("prod")]);
}

#[test]
fn a_document_written_by_hand_is_refused_at_its_mistake_and_its_secrets_are_masked() {
    let document = |spec: &str| {
        format!(
            "apiVersion: manifestry/v1\nkind: ApplicationConfiguration\nmetadata: {{name: shop}}\nspec: {{{spec}}}\n"
        )
    };
    let app = TestApp::start(Backend::Sqlite);
    for (spec, code) in [
        ("prerendered: {}", "invalid-document"),
        ("prerendered: {objects: [1]}", "invalid-document"),
        ("prerendered: {objects: []}, components: []", "invalid-document"),
        ("prerendered: {objects: [], provenance: '{'}", "invalid-document"),
        ("prerendered: {objects: [], errors: [{code: unheard-of, message: a}]}", "invalid-document"),
        ("prerendered: {objects: [], secrets: absent}", "not-found"),
        ("prerendered: {objects: [{apiVersion: v1, kind: (secret) a}]}", "not-found"),
    ] {
        app.try_apply(RECORDING, &[&document(spec)]).problem(422, code);
    }
    app.apply(&[&in_namespace("other", &sensitive_set("theirs", "a: hunter2"))]);
    app.try_apply(RECORDING, &[&document("prerendered: {objects: [], secrets: other/theirs}")])
        .problem(422, "not-found");

    let provenance =
        r#"{"files": ["a"], "spots": [[0, 0, 0], [7, 1, 1]], "fields": [[9], [1], [0], [0]], "commit": 3}"#;
    let secret = "{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {a: hunter2}}";
    app.apply(&[&document(&format!("prerendered: {{objects: [{secret}], provenance: '{provenance}'}}"))]);
    let reader = app.token("reader", "team", "read");
    for path in ["", "/renders/1/explain"] {
        assert!(!reader.get(&format!("{SHOP}{path}")).expect(200).text().contains("hunter2"));
    }
}
