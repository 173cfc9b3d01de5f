//! A takeover gets the generated values of the live release.

use serde_json::json;

use super::{ACCEPT, fields, refused, shop, warnings, web};
use crate::support::charts::{Chart, config_map, object, secret};
use crate::support::documents::*;
use crate::support::{Answer, Backend, Client, TestApp};

on_both_databases!(another_render_of_the_chart_is_taken_over_whole);

const KEYS: &str = r#"{{ $ca := genCAWithKey "ca" 99 (genPrivateKey "ecdsa") }}
    {{- $leaf := genSignedCertWithKey "web" (list "10.0.0.1") (list (.Values.host | default "web")) 99 $ca (genPrivateKey "ecdsa") }}
"#;

fn take_over(client: &Client, query: &str, chart: &Chart, values: &str, live: &str) -> Answer {
    client.post_live(&format!("/v1/apply?namespace=team{query}"), &[chart], &[&shop(values)], live)
}

/// What a first install elsewhere would have made.
fn installed(chart: &Chart) -> TestApp {
    let app = TestApp::start(Backend::Sqlite);
    app.install(&[chart], &[&shop("")]);
    app
}

fn manifests(client: &Client) -> String {
    client.get(&format!("{SHOP}/manifests")).expect(200).text()
}

fn tls() -> String {
    let data =
        "ca: {{ b64enc $ca.Cert }}\nchain: {{ print $leaf.Cert $ca.Cert | b64enc }}\nkey: {{ b64enc $leaf.Key }}";
    format!("{KEYS}{}", object("Secret", "tls", "data", data))
}

fn another_render_of_the_chart_is_taken_over_whole(backend: Backend) {
    let data = r#"plain: {{ b64enc $p }}
        twice: {{ randAlphaNum 9 | b64enc | b64enc }}
        binary: {{ randBytes 12 }}
        list: {{ list (randAlphaNum 9) (randAlphaNum 9) | join "," | b64enc }}
        joined: {{ print (randAlpha 8) (randNumeric 8) | b64enc }}
        url: {{ printf "db://app:%s@db:%d/%s" $p (randInt 10000 30000) uuidv4 | b64enc }}
        strong: {{ print (randAlpha 9) (randNumeric 3) | shuffle | b64enc }}
        signing: {{ genPrivateKey "ed25519" | b64enc }}"#;
    let own =
        format!("{{{{ $p := randAlphaNum 16 }}}}\n{}", object("Secret", "db", "data", &data.replace("        ", "")));
    let chart = web("1.0.0", &[&own, &tls(), &config_map("web", "id: x{{ randAlpha 5 }}\nnote: x{{ .Values.note }}")]);
    let (live, app) = (installed(&chart), TestApp::start(backend));
    // Its own values give way.
    app.install(&[&chart], &[&shop("note: 0")]);
    assert_eq!(warnings(&take_over(&app, "", &chart, "", &manifests(&live)).expect(200).json()), json!([]));
    assert_eq!(manifests(&app), manifests(&live));

    app.apply(&[&shop("note: 1")]);
    assert_eq!(manifests(&app), manifests(&live).replace("note: x\n", "note: x1\n"));
    app.database.verify(&["--replay"]).unwrap();
}

#[test]
fn an_authority_that_came_without_its_key_signs_nothing_more() {
    let (chart, app) = (web("1.0.0", &[&tls()]), TestApp::start(Backend::Sqlite));
    let live = manifests(&installed(&chart));
    assert_eq!(
        refused(take_over(&app, "", &chart, "host: other", &live)),
        ["Secret/tls data.ca", "Secret/tls data.chain"]
    );
    take_over(&app, "", &chart, "", &live).expect(200);
    assert!(refused(app.try_apply("", &[&shop("host: other")])).contains(&"Secret/tls data.ca".into()));
    let before = fields(&app);
    app.post(&format!("{SHOP}/rotate"), "path: data.key").expect(200);
    assert!(fields(&app).iter().all(|(field, value)| before[field] != *value));
    app.database.verify(&["--replay"]).unwrap();
}

#[test]
fn any_other_difference_in_a_secret_is_a_hazard() {
    let other = config_map("web", "a: b");
    let data = "url: db://{{ .Values.host }}:{{ randAlphaNum 16 }}@db\nsum: x{{ randAlphaNum 9 | sha1sum }}\nnew: x";
    let (chart, app) = (web("1.0.0", &[&secret("db", data), &other]), TestApp::start(Backend::Sqlite));
    // `db://app:pa55-w0rd!@db`
    let live = object("Secret", "db", "data", "url: ZGI6Ly9hcHA6cGE1NS13MHJkIUBkYg==\nsum: eA==\nold: eA==")
        + "---\n"
        + &other;
    let answer = take_over(&app, "", &chart, "host: app", &live);
    assert!(!answer.text().contains("pa55"));
    assert_eq!(refused(answer), ["Secret/db stringData.sum", "Secret/db stringData.new", "Secret/db data.old"]);
    assert_eq!(refused(take_over(&app, "", &chart, "", &live.replace("name: db", "name: old"))), ["Secret/old "]);
    take_over(&app, ACCEPT, &chart, "host: app", &live).expect(200);
    assert_eq!(fields(&app)["db.url"], "db://app:pa55-w0rd!@db");
}

#[test]
fn a_hash_is_taken_only_if_it_is_of_the_same_password() {
    let chart = web("1.0.0", &[&secret("db", r#"login: {{ htpasswd "ann" (.Values.p | default "one") | quote }}"#)]);
    let (live, app) = (manifests(&installed(&chart)), TestApp::start(Backend::Sqlite));
    assert_eq!(refused(take_over(&app, "", &chart, "p: two", &live)), ["Secret/db stringData.login"]);
    take_over(&app, "", &chart, "", &live).expect(200);
    assert_eq!(manifests(&app), live);
}
