use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::support::documents::*;
use crate::support::receiver::{Receiver, eventually};
use crate::support::{Backend, Client, TestApp};

on_both_databases!(
    a_change_is_announced_with_both_signatures,
    only_stored_records_that_changed_in_its_namespaces_are_announced,
    a_failure_shows_in_the_list_and_is_tried_again_and_no_redirect_is_followed,
    a_record_that_is_always_refused_holds_up_no_other,
    a_receiver_that_hangs_delays_no_write_and_no_other_receiver,
    two_servers_announce_a_fan_out_once_and_in_order,
    what_a_killed_server_had_claimed_is_sent_by_the_next,
    making_and_deleting_one_is_in_the_audit_log_and_drops_what_waited,
    an_application_that_comes_back_is_announced_though_its_bytes_are_the_same,
    a_receiver_that_is_gone_gets_nothing_more,
    a_receiver_says_when_to_try_again,
    a_clock_that_was_ahead_neither_delays_nor_reorders_announcements,
);

const OK: &str = "204 No Content";
/// `whsec_` and the base64 of `the key`.
const SECRET: &str = "whsec_dGhlIGtleQ==";

fn hook(client: &Client, name: &str, namespace: &str) -> Receiver {
    let receiver = Receiver::start();
    let url = receiver.url.replace("://", "://ci%40team:pass%2Fword+@") + "/hook?a=b";
    let webhook = json!({"name": name, "url": url, "secret": SECRET, "namespaces": [namespace]});
    client.post("/v1/webhooks", webhook.to_string()).expect(201);
    receiver
}

fn first_webhook_once(client: &Client, field: &str, value: u32) -> Value {
    eventually(|| Some(client.json("/v1/webhooks")["items"][0].take()).filter(|webhook| webhook[field] == value))
}

fn hmac(key: &str, text: &[u8]) -> Vec<u8> {
    Hmac::<sha2::Sha256>::new_from_slice(key.as_bytes()).unwrap().chain_update(text).finalize().into_bytes().to_vec()
}

fn a_change_is_announced_with_both_signatures(backend: Backend) {
    let app = TestApp::start(backend);
    let receiver = hook(&app, "flux", "team");
    let documents =
        [WEB, &set("prod", "version: 1"), &sensitive_set("secrets", "password: hunter2"), &shop_application()];
    app.try_apply("&message=a%0D%0AX-Evil:%20b", &documents).expect(200);

    let request = receiver.next();
    let (headers, body) = (&request.headers, &request.body);
    assert_eq!(request.target, "/hook?a=b");
    assert_eq!(headers["authorization"], format!("Basic {}", BASE64_STANDARD.encode("ci@team:pass/word+")));
    assert_eq!(headers["x-signature"], format!("sha256={}", hex::encode(hmac(SECRET, body))));
    let signed = [format!("{}.{}.", headers["webhook-id"], headers["webhook-timestamp"]).as_bytes(), body].concat();
    assert_eq!(headers["webhook-signature"], format!("v1,{}", BASE64_STANDARD.encode(hmac("the key", &signed))));

    let record = app.json(&format!("{SHOP}/renders/1"));
    assert_eq!(headers["webhook-id"], record["id"]);
    let data = json!({
        "id": record["id"], "kind": record["kind"], "namespace": "team", "name": "shop", "number": 1, "tag": "1.0.0",
        "digest": null, "labels": {}, "actor": "admin", "message": "a\r\nX-Evil: b", "author": null, "source": null,
    });
    assert_eq!(request.answer(OK), json!({"type": "record.created", "timestamp": record["createdAt"], "data": data}));
}

fn only_stored_records_that_changed_in_its_namespaces_are_announced(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    let (receiver, elsewhere) = (hook(&app, "a", "team"), hook(&app, "b", "tea"));
    app.apply(&[&(set("prod", "version: 1.10") + "# the same manifests\n")]);
    app.try_apply("&dryRun=true", &[&set("prod", "version: 2")]).expect(200);
    app.try_apply("", &[&set("prod", "unknown: 2")]).expect(422);
    app.apply(&[&set("prod", "version: 3")]);
    app.post(&format!("{SHOP}/rollback"), "to: 1").expect(200);

    assert_eq!([(); 2].map(|()| receiver.next().answer(OK)["data"]["number"].take()), [3, 4]);
    first_webhook_once(&app, "pending", 0);
    assert_eq!(column(&app.json("/v1/webhooks"), "pending"), json!([0, 0]));
    assert!(receiver.is_idle() && elsewhere.is_idle());
}

fn a_failure_shows_in_the_list_and_is_tried_again_and_no_redirect_is_followed(backend: Backend) {
    let app = TestApp::start(backend);
    let (receiver, target) = (hook(&app, "flux", "*"), Receiver::start());
    shop(&app);
    let first = receiver.next().answer(&format!("307 Temporary Redirect\r\nLocation: {}", target.url));
    let second = receiver.next();
    let listed = first_webhook_once(&app, "failures", 1);
    assert_eq!(listed["lastError"], "the receiver answered 307 Temporary Redirect");
    assert_eq!((&listed["pending"], &listed["url"]), (&json!(1), &json!(format!("{}/hook?a=b", receiver.url))));
    assert!(app.get("/metrics").text().contains("\nmanifestry_outbox_depth 1\n"));

    assert_eq!(second.answer(OK), first);
    let listed = first_webhook_once(&app, "pending", 0);
    assert!(listed["failures"] == 0 && listed["lastDeliveredAt"].is_string(), "{listed}");
    assert!(target.is_idle());
    let shown = format!("{listed}{}", app.get("/v1/events").text()) + &app.stop();
    assert!(!shown.contains(SECRET) && !shown.contains("word+"), "{shown}");
}

fn a_record_that_is_always_refused_holds_up_no_other(backend: Backend) {
    let app = TestApp::start(backend);
    let receiver = hook(&app, "picky", "*");
    app.apply(&[WEB, &versioned("bad"), &versioned("good")]);
    for _ in 0..3 {
        assert_eq!(receiver.next().answer("400 Bad Request")["data"]["name"], "bad");
    }
    assert_eq!([(); 2].map(|()| receiver.next().answer(OK)["data"]["name"].take()), ["good", "bad"]);
}

fn versioned(name: &str) -> String {
    application(name, "componentName: web, values: {version: 1}")
}

fn a_receiver_that_hangs_delays_no_write_and_no_other_receiver(backend: Backend) {
    let app = TestApp::start(backend);
    let (hanging, healthy) = (hook(&app, "a", "*"), hook(&app, "b", "*"));
    shop(&app);
    let _unanswered = hanging.next();
    app.apply(&[&set("prod", "version: 2")]);
    assert_eq!([(); 2].map(|()| healthy.next().answer(OK)["data"]["number"].take()), [1, 2]);
    // Had anything waited for the first receiver, its attempt would have timed out by now.
    assert_eq!(first_webhook_once(&app, "pending", 2)["failures"], 0);
}

fn two_servers_announce_a_fan_out_once_and_in_order(backend: Backend) {
    let app = TestApp::start(backend);
    let second = app.second_server();
    let receiver = hook(&app, "flux", "*");
    // Making a webhook of its own sets the second server looking at once.
    let _other = hook(&second, "other", "other");
    app.apply(&[WEB]);
    let names = Vec::from_iter((0..60).map(|number| format!("app-{number}")));
    for (server, names) in [&app, &second].into_iter().cycle().zip(names.chunks(15)) {
        server.apply(&[&Vec::from_iter(names.iter().map(|name| versioned(name))).join("---\n")]);
    }
    assert_eq!(Value::from_iter(names.iter().map(|_| receiver.next().answer(OK)["data"]["name"].take())), json!(names));
    first_webhook_once(&app, "pending", 0);
    assert!(receiver.is_idle());
}

fn what_a_killed_server_had_claimed_is_sent_by_the_next(backend: Backend) {
    let app = TestApp::start(backend);
    let receiver = hook(&app, "flux", "*");
    shop(&app);
    let (unanswered, database) = (receiver.next(), app.database.clone());
    drop(app);
    // Stands for the seconds in which the claim runs out.
    database.execute("UPDATE webhooks SET due_at = created_at");
    let _next = TestApp::on(database, None);
    assert_eq!(receiver.next().body, unanswered.body);
}

fn making_and_deleting_one_is_in_the_audit_log_and_drops_what_waited(backend: Backend) {
    let app = TestApp::start(backend);
    let old = hook(&app, "flux", "*");
    app.post("/v1/webhooks", json!({"name": "flux", "url": old.url, "secret": "s"}).to_string())
        .problem(409, "conflict");
    shop(&app);
    let unanswered = old.next();
    app.delete("/v1/webhooks/flux").expect(204);
    app.delete("/v1/webhooks/flux").problem(404, "not-found");

    let new = hook(&app, "flux", "*");
    drop(unanswered);
    app.apply(&[&set("prod", "version: 2")]);
    assert_eq!(new.next().answer(OK)["data"]["number"], 2);
    assert_eq!(first_webhook_once(&app, "pending", 0)["lastError"], Value::Null);
    let actions = column(&app.json("/v1/events?subject=Webhook/flux"), "action");
    assert_eq!(actions, json!(["webhook.created", "webhook.deleted", "webhook.created"]));
}

fn an_application_that_comes_back_is_announced_though_its_bytes_are_the_same(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    let receiver = hook(&app, "flux", "*");
    app.delete(SHOP).expect(204);
    app.apply(&[&shop_application()]);
    app.apply(&[&(set("prod", "version: 1.10") + "# the same manifests\n")]);
    app.apply(&[&set("prod", "version: 2")]);
    assert_eq!([(); 2].map(|()| receiver.next().answer(OK)["data"]["number"].take()), [2, 4]);
}

/// Returns once the dispatcher has looked at every webhook again.
fn deliver_elsewhere(app: &TestApp, name: &str) {
    let receiver = hook(app, name, "*");
    app.apply(&[&versioned(name)]);
    receiver.next().answer(OK);
}

fn a_receiver_that_is_gone_gets_nothing_more(backend: Backend) {
    let app = TestApp::start(backend);
    let gone = hook(&app, "a", "*");
    shop(&app);
    gone.next().answer("410 Gone");
    first_webhook_once(&app, "failures", 1);

    let app = app.restart();
    deliver_elsewhere(&app, "b");
    let listed = first_webhook_once(&app, "failures", 1);
    assert!(listed["lastError"].as_str().unwrap().contains("410 Gone, so nothing more is sent"), "{listed}");
    assert!(listed["pending"] == 1 && gone.is_idle(), "{listed}");
}

fn a_receiver_says_when_to_try_again(backend: Backend) {
    let dates = "Date: Sun, 06 Nov 1994 08:00:00 GMT\r\nRetry-After: Sun, 06 Nov 1994 08:20:00 GMT";
    for (headers, seconds) in [("Retry-After: 600", 600), (dates, 1200), ("Retry-After: 99999999999999999999", 3600)] {
        let app = TestApp::start(backend);
        let busy = hook(&app, "a", "*");
        shop(&app);
        busy.next().answer(&format!("429 Too Many Requests\r\n{headers}"));
        let failed_at = first_webhook_once(&app, "failures", 1)["lastFailedAt"].take();
        deliver_elsewhere(&app, "b");

        let due_at = app.database.texts("SELECT due_at FROM webhooks WHERE name = 'a'").remove(0);
        let [failed_at, due_at] = [failed_at.as_str().unwrap(), &due_at].map(|it| it.parse::<Timestamp>().unwrap());
        assert_eq!(due_at.duration_since(failed_at).as_secs(), seconds);
        assert!(busy.is_idle());
    }
}

fn a_clock_that_was_ahead_neither_delays_nor_reorders_announcements(backend: Backend) {
    for (minutes, has_failed) in [(30, true), (30, false), (500_000, true)] {
        let app = TestApp::start(backend);
        let receiver = hook(&app, "flux", "*");
        shop(&app);
        let (_unanswered, database) = (receiver.next(), app.database.clone());
        drop(app);
        // What a server with such a clock leaves: a pause after a failure, or else its claim.
        let ahead = format!("'{:.6}'", Timestamp::now() + jiff::SignedDuration::from_mins(minutes));
        let failed_at = if has_failed { &ahead } else { "NULL" };
        database.execute(&format!(
            "UPDATE webhooks SET due_at = {ahead}, failed_at = {failed_at}; UPDATE outbox SET queued_at = {ahead}"
        ));

        let app = TestApp::on(database, None);
        let first = receiver.next();
        app.apply(&[&set("prod", "version: 2")]);
        first.answer("500 Internal Server Error");
        assert_eq!([(); 2].map(|()| receiver.next().answer(OK)["data"]["number"].take()), [1, 2]);
    }
}

#[test]
fn a_webhook_that_could_not_work_is_refused() {
    let (app, receiver) = (TestApp::start(Backend::Sqlite), Receiver::start());
    let url = &receiver.url;
    for (field, value) in [
        ("url", json!("")),
        ("url", json!("/hook")),
        ("url", json!(url.replace("http", "ftp"))),
        ("url", json!(format!("{url}00000"))),
        ("url", json!(format!("{url}/a b"))),
        ("url", json!(format!("{url}/#\0"))),
        ("secret", json!("")),
        ("secret", json!("a\0b")),
        ("namespaces", json!([])),
        ("namespaces", json!(["%"])),
        ("name", json!("Not A Name")),
        ("unknown", json!(1)),
    ] {
        let mut webhook = json!({"name": "flux", "url": url, "secret": "s"});
        webhook[field] = value;
        app.post("/v1/webhooks", webhook.to_string()).problem(400, "invalid-request");
    }
}
