//! Making generated values anew, their expiry, and getting rid of them.

use serde_json::json;

use super::{VALUES, fields, shop, warnings, web};
use crate::support::charts::{Chart, config_map, secret};
use crate::support::documents::*;
use crate::support::{Backend, Client, TestApp};

on_both_databases!(
    a_rotation_renews_a_value_and_what_was_made_from_it,
    a_rollback_keeps_a_rotated_value_unless_it_takes_secrets,
    a_leaked_value_is_rotated_and_erased,
    a_certificates_expiry_is_listed_warned_of_and_measured,
);

fn chart() -> Chart {
    let keys = r#"{{ $ca := genCAWithKey "ca" 365 (genPrivateKey "ecdsa") }}
        {{- $leaf := genSignedCertWithKey "web" nil nil (.Values.days | default 100 | int) $ca (genPrivateKey "ecdsa") }}"#;
    let checksum =
        |name: &str| format!("{name}: x{{{{ include (print .Template.BasePath \"/{name}.yaml\") . | sha256sum }}}}");
    let tls = format!("{keys}\n{}", secret("tls", "ca: {{ quote $ca.Cert }}\nleaf: {{ quote $leaf.Cert }}"));
    web(
        "1.0.0",
        &[
            &config_map("pods", &format!("{}\n{}\nnote: x{{{{ .Values.note }}}}", checksum("db"), checksum("mail"))),
            &tls,
        ],
    )
    .with("templates/_word.tpl", "{{ define \"word\" }}x{{ randAlphaNum 20 }}{{ end }}")
    .with("templates/db.yaml", &secret("db", "password: {{ include \"word\" . }}"))
    .with("templates/mail.yaml", &secret("mail", "password: {{ include \"word\" . }}"))
}

/// The fields that a rotation changes.
#[track_caller]
fn rotate(client: &Client, query: &str, body: &str) -> Vec<String> {
    let before = fields(client);
    client.post(&format!("{SHOP}/rotate{query}"), body).expect(200);
    fields(client).into_iter().filter(|(field, value)| before[field] != *value).map(|(field, _)| field).collect()
}

fn a_rotation_renews_a_value_and_what_was_made_from_it(backend: Backend) {
    let app = TestApp::start(backend);
    app.install(&[&chart()], &[&shop("")]);
    assert_eq!(
        rotate(&app, "", r#"{"object": "Secret/db", "path": "stringData.password"}"#),
        ["db.password", "pods.db"]
    );
    assert_eq!(rotate(&app, "", "{object: Secret/tls, path: stringData.leaf}"), ["tls.leaf"]);
    assert_eq!(rotate(&app, "", "{object: Secret/tls, path: stringData.ca}"), ["tls.ca", "tls.leaf"]);
    assert_eq!(rotate(&app, "?dryRun=true", ""), [""; 0]);
    let rehearsal = app.post(&format!("{SHOP}/rotate?dryRun=true"), "object: Secret/mail").json();
    assert_eq!(column(&rehearsal["diff"]["objects"], "object"), json!(["Secret/mail", "ConfigMap/pods"]));
    assert_eq!(rotate(&app, "", "").len(), 6);

    let settled = fields(&app);
    assert_eq!(warnings(&app.apply(&[&shop("other: 1")])), json!(["unused-value"]));
    assert_eq!(fields(&app), settled);
    app.post(&format!("{SHOP}/rotate"), "object: Secret/none").problem(422, "not-found");
    app.post(&format!("{SHOP}/rotate"), "objects: Secret/db").expect(400);
    app.token("reader", "team", "read").post(&format!("{SHOP}/rotate"), "").expect(403);
    app.database.verify(&["--replay"]).unwrap();
}

fn a_rollback_keeps_a_rotated_value_unless_it_takes_secrets(backend: Backend) {
    let app = TestApp::start(backend);
    let password = || fields(&app)["db.password"].clone();
    app.install(&[&chart()], &[&shop("note: 1")]);
    let first = password();
    app.apply(&[&shop("note: 2")]);
    rotate(&app, "", "");
    let second = password();
    app.post(&format!("{SHOP}/rollback"), "to: 1").expect(200);
    assert_eq!((password(), &fields(&app)["pods.note"][..]), (second, "x1"));

    assert_eq!(rotate(&app, "", "object: Secret/db"), ["db.password", "pods.db"]);
    let third = password();
    app.post(&format!("{SHOP}/rollback"), "{to: 1, secrets: true}").problem(409, "secret-changed");
    app.post(&format!("{SHOP}/rollback?accept=secret-changed"), "{to: 1, secrets: true}").expect(200);
    assert_eq!(password(), first);
    app.post(&format!("{SHOP}/rotate"), "").problem(409, "conflict");
    app.delete(&format!("{SHOP}/rollback?accept=secret-changed")).expect(200);
    assert_eq!((password(), &fields(&app)["pods.note"][..]), (third, "x2"));
    app.database.verify(&["--replay"]).unwrap();
}

fn a_leaked_value_is_rotated_and_erased(backend: Backend) {
    let app = TestApp::start(backend);
    app.install(&[&chart()], &[&shop("")]);
    let leaked = fields(&app)["db.password"][1..].to_owned();
    assert!(app.get(VALUES).text().contains(&leaked));
    app.delete(&format!("{VALUES}/revisions/1")).problem(409, "in-use");
    app.delete(VALUES).problem(409, "in-use");
    rotate(&app, "", "object: Secret/db");
    assert!(!app.get(VALUES).text().contains(&leaked));
    app.delete(&format!("{VALUES}/revisions/1")).expect(204);
    app.get(&format!("{SHOP}/renders/1/manifests")).problem(410, "erased");

    let before = fields(&app);
    app.delete(SHOP).expect(204);
    app.delete(VALUES).expect(204);
    app.apply(&[&shop("")]);
    assert_ne!(fields(&app)["db.password"], before["db.password"]);
    app.database.verify(&["--replay"]).unwrap();
}

fn a_certificates_expiry_is_listed_warned_of_and_measured(backend: Backend) {
    let app = TestApp::start(backend);
    let applied = app.install(&[&chart()], &[&shop("days: 10")]);
    assert!(warnings(&applied).as_array().unwrap().contains(&json!("certificate-expiring")), "{applied}");
    let generated = app.json(&format!("{SHOP}/renders/1"))["generated"].take();
    let time = |field: &serde_json::Value, name: &str| {
        field[name].as_str().map(|it| it.parse::<jiff::Timestamp>().unwrap().as_second())
    };
    let days = |field| Some((time(field, "expiresAt")? - time(field, "createdAt")? + 43_200) / 86_400);
    assert_eq!(Vec::from_iter(generated.as_array().unwrap().iter().filter_map(days)), [365, 10]);

    let first = generated.as_array().unwrap().iter().filter_map(|field| time(field, "expiresAt")).min().unwrap();
    let gauge =
        format!("manifestry_certificate_expiry_timestamp_seconds{{namespace=\"team\",application=\"shop\"}} {first}\n");
    assert!(app.get("/metrics").text().contains(&gauge), "{}", app.get("/metrics").text());
    assert!(!app.token("other", "other", "read").get("/metrics").text().contains("shop"));
    assert!(app.get("/applications/team/shop/records/1").text().contains("genSignedCertWithKey"));
}
