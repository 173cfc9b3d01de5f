//! With `recordFaults`, a write records what it would have refused, and no route delivers that.

use super::*;
use crate::support::charts::{Chart, secret};
use crate::support::documents::*;
use crate::support::receiver::Receiver;
use crate::support::{Backend, TestApp};

on_both_databases!(
    every_route_keeps_to_the_last_deliverable_record,
    a_hazard_stays_until_it_is_accepted_or_undone,
    a_prune_that_is_a_hazard_leaves_an_empty_record_and_deletes_nothing,
);

const PRUNE: &str = "&recordFaults=true&owner=fleet&prune=true";

fn service(port: u32) -> String {
    format!("{{apiVersion: v1, kind: Service, metadata: {{name: web}}, spec: {{ports: [{{port: {port}}}]}}}}")
}

/// A component of these objects, and an application of it.
fn app_of(name: &str, objects: &[&str]) -> String {
    let objects = objects.join(", ");
    format!(
        "apiVersion: manifestry/v1\nkind: Component\nmetadata: {{name: {name}}}\nspec: {{resources: [{objects}]}}\n---\n"
    ) + &application(name, &format!("componentName: {name}"))
}

fn send(client: &Client, query: &str, documents: &[&str]) -> Value {
    client.try_apply(query, documents).expect(200).json()
}

fn generated(client: &Client) -> Value {
    column(&client.post("/api/v1/getparams.execute", "{}").expect(200).json()["output"]["parameters"], "tag")
}

fn every_route_keeps_to_the_last_deliverable_record(backend: Backend) {
    let (app, receiver) = (TestApp::start(backend), Receiver::start());
    let webhook = json!({"name": "flux", "url": receiver.url, "secret": "s", "namespaces": ["team"]});
    app.post("/v1/webhooks", webhook.to_string()).expect(201);
    let [good, bad, worse] = [80, 70000, 80000].map(|port| app_of("shop", &[&service(port)]));

    app.try_apply("", &[&bad]).problem(422, "invalid-value");
    let answer = send(&app, RECORDING, &[&bad]);
    assert_eq!(
        (&answer["renders"][0]["historyOnly"], &answer["faults"][0]["application"]),
        (&json!(true), &json!("team/shop"))
    );
    app.get(&format!("{SHOP}/manifests")).problem(409, "conflict");
    app.get("/v2/team/shop/manifests/latest").expect(409);
    assert_eq!((app.json("/v2/team/shop/tags/list")["tags"].take(), generated(&app)), (json!([]), json!([])));

    app.apply(&[&good]);
    assert_eq!(receiver.next().answer("204 No Content")["data"]["number"], 2);
    send(&app, RECORDING, &[&bad]);
    send(&app, RECORDING, &[&worse]);
    assert_eq!((latest(&app, "shop"), delivered(&app, "shop")), (json!([4, ["invalid-value"]]), 2));
    assert!(app.get(&format!("{SHOP}/manifests?at=2999-01-01T00:00:00Z")).expect(200).text().contains("port: 80\n"));
    assert!(app.get(&format!("{SHOP}/renders/4/manifests")).expect(200).text().contains("port: 80000"));
    assert_eq!(app.json("/v2/team/shop/tags/list")["tags"], json!(["2.0.0", "latest"]));
    assert!(app.get("/v2/team/shop/manifests/latest").expect(200).text().contains("2.0.0@"));
    app.get("/v2/team/shop/manifests/4.0.0").expect(409);
    assert_eq!(generated(&app), json!(["2.0.0"]));
    app.post(&format!("{SHOP}/render"), "").problem(422, "invalid-value");
    assert_eq!(column(&app.json(&format!("{SHOP}/history")), "delivered"), json!([2, 2, null, null]));
    let page = app.get("/applications/team/shop/records/4").expect(200).text();
    assert!(page.contains("History only.") && page.contains("invalid-value"), "{page}");

    // The same again is no news, and is refused as before unless it asks.
    assert_eq!(send(&app, RECORDING, &[&worse])["renders"], json!([]));
    app.try_apply("", &[&worse]).problem(422, "invalid-value");
    app.delete("/v1/namespaces/team/components/shop/revisions/2").problem(409, "in-use");
    app.post(&format!("{SHOP}/rollback"), "to: 3").problem(409, "conflict");
    app.post(&format!("{SHOP}/rollback"), "to: 2").expect(200);
    assert_eq!((latest(&app, "shop"), delivered(&app, "shop")), (json!([5, []]), 5));
    assert_eq!(receiver.next().answer("204 No Content")["data"]["number"], 5);

    // What was delivered before a deletion does not come back.
    app.delete(SHOP).expect(204);
    send(&app, RECORDING, &[&bad]);
    app.get(&format!("{SHOP}/manifests")).problem(409, "conflict");

    assert!(app.database.verify(&["--replay"]).unwrap().contains("replayed 6 records"));
    app.database.execute("UPDATE records SET delivered = NULL WHERE number = 4");
    assert!(app.database.verify(&[]).unwrap_err().starts_with("records seq"));
}

fn a_hazard_stays_until_it_is_accepted_or_undone(backend: Backend) {
    let app = TestApp::start(backend);
    app.apply(&[&app_of("shop", &[&service(80), CLAIM])]);
    let [first, second] = [80, 81].map(|port| app_of("shop", &[&service(port)]));
    let planned = send(&app, "&recordFaults=true&dryRun=true", &[&first]);
    assert_eq!((&planned["faults"][0]["code"], &planned["hazards"]), (&json!("data-loss"), &Value::Null));
    assert!(send(&app, RECORDING, &[&first])["faults"][0]["message"].as_str().unwrap().contains("data-loss:team/shop"));
    app.try_apply("", &[&second]).problem(409, "data-loss");
    app.delete(SHOP).problem(409, "data-loss");
    assert_eq!(send(&app, RECORDING, &[&second])["faults"][0]["known"], true);
    assert_eq!((latest(&app, "shop"), delivered(&app, "shop")), (json!([3, ["data-loss"]]), 1));

    app.apply(&[&app_of("shop", &[&service(81), CLAIM])]);
    assert_eq!(delivered(&app, "shop"), 4);
    send(&app, RECORDING, &[&second]);
    send(&app, "&accept=data-loss:team/shop", &[&second]);
    assert_eq!((latest(&app, "shop"), delivered(&app, "shop")), (json!([6, []]), 6));
    app.database.verify(&["--replay"]).unwrap();
}

fn a_prune_that_is_a_hazard_leaves_an_empty_record_and_deletes_nothing(backend: Backend) {
    let app = TestApp::start(backend);
    let [stays, harmless, data] =
        [("a", service(80)), ("b", service(80)), ("c", CLAIM.into())].map(|(name, it)| app_of(name, &[&it]));
    send(&app, PRUNE, &[&stays, &harmless, &data, &app_of("d", &[&service(80)])]);
    let answer = send(&app, PRUNE, &[&stays, &app_of("d", &[&service(80)])]);
    assert_eq!(column(&answer["renders"], "application"), json!(["c"]));
    app.get(&format!("{}/manifests", path_of("b"))).expect(404);
    assert_eq!((latest(&app, "c"), delivered(&app, "c")), (json!([2, ["data-loss", "data-loss"]]), 1));
    assert_eq!(app.get(&format!("{}/renders/2/manifests", path_of("c"))).expect(200).text(), "");

    let rest = [&stays[..], &app_of("d", &[&service(80)])];
    assert_eq!(send(&app, PRUNE, &rest)["renders"], json!([]));
    app.try_apply("&owner=fleet&prune=true", &rest).problem(409, "data-loss");
    send(&app, &format!("{PRUNE}&accept=data-loss"), &rest);
    app.get(&format!("{}/manifests", path_of("c"))).expect(404);

    send(&app, PRUNE, &[&set("only", "a: b")]);
    assert_eq!((latest(&app, "a"), delivered(&app, "a")), (json!([2, ["mass-delete"]]), 1));
    assert_eq!(generated(&app), json!(["1.0.0", "1.0.0"]));
    app.database.verify(&["--replay"]).unwrap();
}

#[test]
fn an_application_that_is_not_delivered_takes_nothing_over() {
    let app = TestApp::start(Backend::Sqlite);
    let namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}";
    app.apply(&[&app_of("from", &[&service(80), CLAIM]), &app_of("to", &[namespace])]);
    let from = app_of("from", &[&service(80)]);
    send(&app, RECORDING, &[&from, &app_of("to", &[CLAIM])]);
    assert_eq!([latest(&app, "from"), latest(&app, "to")], [json!([2, ["data-loss"]]), json!([2, ["data-loss"]])]);
    send(&app, RECORDING, &[&from, &app_of("to", &[namespace, CLAIM])]);
    assert_eq!([delivered(&app, "from"), delivered(&app, "to")], [3, 3]);
}

#[test]
fn faults_are_recorded_only_for_applications_that_the_writer_may_write_and_that_have_objects() {
    let app = TestApp::start(Backend::Sqlite);
    let [good, bad] = [80, 70000].map(|port| app_of("web", &[&service(port)]));
    app.apply(&[&good, &in_namespace("other", &application("user", "componentName: team/web"))]);
    app.token("team", "team", "write").try_apply(RECORDING, &[&bad]).problem(422, "invalid-value");
    app.token("planner", "team", "plan").try_apply(RECORDING, &[&good]).problem(403, "forbidden");
    app.try_apply(RECORDING, &[&application("new", "componentName: absent")]).problem(422, "not-found");
    app.delete(&format!("{}?recordFaults=true", path_of("web"))).problem(400, "invalid-request");
    assert_eq!(latest(&app, "other/user"), json!([1, []]));
}

#[test]
fn a_policy_is_recorded_as_violated_and_old_faults_stand_in_no_policys_way() {
    let marked = |kind: &str, spec: &str| {
        format!(
            "apiVersion: admissionregistration.k8s.io/v1\nkind: ValidatingAdmissionPolicy{kind}\n\
             metadata: {{name: rule, annotations: {{manifestry/policy: 'true'}}}}\nspec: {{{spec}}}\n"
        )
    };
    let rule = "matchConstraints: {resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], \
        resources: [services]}]}, validations: [{expression: 'object.spec.ports[0].port != 23'}]";
    let app = TestApp::start(Backend::Sqlite);
    send(&app, RECORDING, &[&app_of("faulty", &[&service(70000)])]);
    app.apply(&[&marked("", rule), &marked("Binding", "policyName: rule, validationActions: [Deny]")]);
    assert_eq!(latest(&app, "faulty"), json!([2, ["invalid-value"]]));

    send(&app, RECORDING, &[&app_of("shop", &[&service(23)])]);
    assert_eq!(latest(&app, "shop"), json!([1, ["policy-violation"]]));
    assert!(app.get("/violations").expect(200).text().contains("shop"));
    app.delete("/v1/policybindings/rule").expect(204);
    assert_eq!((delivered(&app, "shop"), latest(&app, "faulty")), (2, json!([3, ["invalid-value"]])));
    app.database.verify(&["--replay"]).unwrap();
}

#[test]
fn a_password_that_a_recorded_hazard_replaced_is_not_delivered_later() {
    let chart = |version, data| Chart::new("db", version).with("templates/db.yaml", &secret("db", data)).archive();
    let app = TestApp::start(Backend::Sqlite);
    app.post("/v1/apply?namespace=team", chart("1.0.0", "password: {{ randAlphaNum 16 }}")).expect(200);
    app.apply(&[&application("shop", "componentName: db")]);
    let before = app.get(&format!("{SHOP}/manifests")).expect(200).text();
    for version in ["1.0.1", "1.0.2"] {
        app.post("/v1/apply?namespace=team&recordFaults=true", chart(version, "password: {{ uuidv4 }}")).expect(200);
        assert_eq!(latest(&app, "shop")[1], json!(["secret-changed"]));
    }
    app.post("/v1/apply?namespace=team", chart("1.0.3", "password: {{ randAlphaNum 16 }}")).expect(200);
    assert_eq!(app.get(&format!("{SHOP}/manifests")).expect(200).text(), before);
    app.database.verify(&["--replay"]).unwrap();
}
