use manifestry_engine::model::Digest;
use serde_json::{Value, json};

use super::all_answers;
use crate::support::chain::{checked_events, row_digest};
use crate::support::charts::{Chart, secret};
use crate::support::documents::*;
use crate::support::receiver::Receiver;
use crate::support::{Backend, Client, TestApp};

on_both_databases!(
    a_reader_cannot_test_a_guess_against_any_digest,
    a_digest_goes_to_whoever_may_see_the_content,
    neither_a_writer_elsewhere_nor_a_webhook_gets_the_digest_of_a_secret,
    a_charts_closed_file_cannot_be_guessed,
    a_digest_is_withheld_once_its_content_turns_out_to_be_secret,
    what_was_erased_keeps_its_digest_for_administrators_alone,
);

const SECRETS: &str = "/v1/namespaces/team/parametersets/secrets";

fn with_a_pin(client: &Client) -> String {
    let pin = sensitive_set("secrets", "password: '4829'");
    client.apply(&[&pin]);
    shop(client);
    pin
}

fn a_reader_cannot_test_a_guess_against_any_digest(backend: Backend) {
    let app = TestApp::start(backend);
    let pin = with_a_pin(&app);
    app.try_apply("&owner=repo&adopt=true", &[&pin]).expect(200);
    app.post(
        "/v1/namespaces/team/components/web/render",
        "valuesFrom: [{parameterSet: secrets}]\nvalues: {version: 1}",
    )
    .expect(200);
    let chart =
        Chart::new("db", "1.0.0").with("templates/secret.yaml", &secret("db", "pin: {{ randNumeric 4 | quote }}"));
    app.install(&[&chart], &[&application("db", "componentName: db")]);
    app.apply(&[&sensitive_set("gone", "pin: '1'")]);
    app.delete("/v1/namespaces/team/parametersets/gone").expect(204);

    let digests = app.database.texts(
        "SELECT digest FROM revisions WHERE sensitive = 1 UNION SELECT digest FROM records
         UNION SELECT details FROM records UNION SELECT body FROM records WHERE body IS NOT NULL",
    );
    assert!(digests.len() >= 9 && digests.contains(&Digest::of(&pin).to_string()), "{digests:?}");
    let list = Vec::from_iter(digests.iter().map(|digest| format!("'{digest}'"))).join(", ");
    let salts = app.database.texts(&format!(
        "SELECT digest_salt FROM events WHERE digest IN ({list}) UNION SELECT entry_salt FROM events WHERE digest IN ({list})"
    ));
    // Pages show the first 12 digits.
    let closed = Vec::from_iter(digests.iter().map(|digest| &digest[7..19]).chain(salts.iter().map(String::as_str)));

    let planner = app.token("planner", "*", "plan");
    let mut answers = all_answers(&planner, &["shop", "web", "secrets", "db", "gone"]);
    answers.push(planner.try_apply("&dryRun=true", &[&pin, &set("prod", "version: 2")]).expect(200).text());
    answers.push(planner.post(&format!("{SHOP}/rollback?dryRun=true"), "to: 1").expect(200).text());
    answers.push(planner.delete(&format!("{SHOP}/rollback?dryRun=true")).expect(200).text());
    for answer in answers {
        assert_eq!(closed.iter().find(|it| answer.contains(**it)), None, "{answer}");
    }

    let event = checked_events(&planner).remove(0);
    let row = json!([1, "ParameterSet", "team", "secrets", 1, Digest::of(&pin), "{}", 1, null]);
    assert_ne!(event["entry"], row_digest(row.as_array().unwrap()));
    assert!(event["digest"].is_null() && event["saltedDigest"].is_string());
}

fn a_digest_goes_to_whoever_may_see_the_content(backend: Backend) {
    let app = TestApp::start(backend);
    let pin = with_a_pin(&app);
    app.apply(&[&application("blog", "componentName: web, values: {version: 1}")]);
    let grants = json!({"name": "puller", "grants": [{"namespaces": ["team"], "permissions": ["read", "pull"]}]});
    let puller = app.with_token(app.post("/v1/tokens", grants.to_string()).expect(201).json()["token"].as_str());
    let blog = "/v1/namespaces/team/applications/blog";
    let served = |path: &str| json!(Digest::of(app.get(&format!("{path}/manifests")).expect(200).body));

    for (client, gets_manifests, gets_set) in [
        (app.token("reader", "team", "read"), false, false),
        (puller, true, false),
        (app.token("writer", "team", "write"), true, true),
    ] {
        let manifests = if gets_manifests { served(SHOP) } else { Value::Null };
        let set = json!(gets_set.then(|| Digest::of(&pin)));
        let record = client.json(&format!("{SHOP}/renders/1"));
        assert_eq!(record["digest"], manifests);
        for input in record["inputs"].as_array().unwrap() {
            assert!(if input["name"] == "secrets" { input["digest"] == set } else { input["digest"].is_string() });
        }
        assert_eq!(column(&client.json(&format!("{SECRETS}/revisions")), "digest"), json!([set]));
        assert_eq!(client.json(&format!("{blog}/renders/1"))["digest"], served(blog));

        let events = checked_events(&client);
        assert_eq!(
            [&events[0]["digest"], &events[4]["digest"], &events[6]["digest"]],
            [&set, &manifests, &served(blog)]
        );
        assert_eq!(events[1]["digest"], json!(Digest::of(WEB)));
    }
}

fn neither_a_writer_elsewhere_nor_a_webhook_gets_the_digest_of_a_secret(backend: Backend) {
    let app = TestApp::start(backend);
    let web = in_namespace("platform", WEB);
    let user = |name, more| application(name, &format!("componentName: platform/web, values: {{version: 1}}{more}"));
    let shop = user("shop", ", valuesFrom: [{parameterSet: secrets}]");
    app.apply(&[&web, &sensitive_set("secrets", "password: '4829'"), &user("blog", ""), &shop]);
    let receiver = Receiver::start();
    app.post("/v1/webhooks", json!({"name": "chat", "url": receiver.url, "secret": "s"}).to_string()).expect(201);
    let grants = json!([
        {"namespaces": ["platform"], "permissions": ["write"]},
        {"namespaces": ["team"], "permissions": ["read"]},
    ]);
    let token = app.post("/v1/tokens", json!({"name": "platform", "grants": grants}).to_string()).expect(201).json();

    let applied = app.with_token(token["token"].as_str()).apply(&[&(web + "    immutable: false\n")]);
    let open = app.json("/v1/namespaces/team/applications/blog/renders/2")["digest"].take();
    assert!(open.is_string());
    assert_eq!(column(&applied["renders"], "digest"), json!([open, null]));
    let announced = [(); 2].map(|()| receiver.next().answer("204 No Content")["data"]["digest"].take());
    assert_eq!(announced, [open, Value::Null]);
}

fn a_charts_closed_file_cannot_be_guessed(backend: Backend) {
    let app = TestApp::start(backend);
    let (open, stray) = (Chart::new("open", "1.0.0"), Chart::new("stray", "1.0.0").with(".env", "PIN=4829"));
    let usual = Chart::new("usual", "1.0.0").with(".helmignore", "*.bak");
    app.install(&[&open, &stray, &usual], &[]);
    let digests = column(&app.json("/v1/namespaces/team/components"), "digest");
    assert!(digests.as_array().unwrap().iter().all(Value::is_string));

    let planner = app.token("planner", "team", "plan");
    assert_eq!(column(&planner.json("/v1/namespaces/team/components"), "digest"), json!([digests[0], null, null]));
    let answers = all_answers(&planner, &["stray"]).concat();
    for closed in [digests[1].as_str().unwrap(), &Digest::of("PIN=4829").to_string()] {
        assert!(!answers.contains(&closed[7..19]), "{closed}");
    }
    let results = |client: &Client| {
        let plan = client.post_form("/v1/apply?namespace=team&dryRun=true", &[&open, &stray, &usual], &[]);
        column(&plan.expect(200).json()["documents"], "result")
    };
    assert_eq!(results(&planner), json!(["unchanged", "updated", "unchanged"]));
    assert_eq!(results(&app), json!(["unchanged", "unchanged", "unchanged"]));
}

fn a_digest_is_withheld_once_its_content_turns_out_to_be_secret(backend: Backend) {
    let app = TestApp::start(backend);
    let reader = app.token("reader", "team", "read");
    app.apply(&[&set("secrets", "password: '4829'"), &set("plain", "pin: '7311'")]);
    let mut digests = app.database.texts("SELECT digest FROM revisions");
    digests.push(shop(&app)["renders"][0]["digest"].as_str().unwrap().to_owned());
    let is_told = || {
        let answers = all_answers(&reader, &["shop", "secrets", "plain"]).concat();
        Vec::from_iter(digests.iter().map(|digest| answers.contains(&digest[7..19])))
    };
    assert_eq!(is_told(), [true; 3]);

    app.apply(&[&sensitive_set("secrets", "password: '4829'")]);
    let chart = Chart::new("db", "1.0.0").with("templates/secret.yaml", &secret("db", "pin: {{ quote .Values.pin }}"));
    app.install(&[&chart], &[&application("db", "componentName: db, valuesFrom: [{parameterSet: plain}]")]);
    assert_eq!(is_told(), [false; 3]);
}

fn what_was_erased_keeps_its_digest_for_administrators_alone(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    app.apply(&[&set("prod", "version: 2")]);
    let leaked = app.database.texts("SELECT digest FROM events WHERE seq IN (2, 4)");
    app.delete("/v1/namespaces/team/parametersets/prod/revisions/1").expect(204);

    let is_told = |client: &Client| {
        let answers = all_answers(client, &["shop", "prod"]).concat();
        Vec::from_iter(leaked.iter().map(|digest| answers.contains(&digest[7..19])))
    };
    assert_eq!(is_told(&app.token("writer", "team", "write")), [false, false]);
    assert_eq!(is_told(&app), [true, true]);
}
