//! The identity file: its faults, and its changes.

use serde_json::json;

use super::{ada, bearer, ci, job, refusal_to_start, serve, with};
use crate::support::documents::column;
use crate::support::issuer::Issuer;
use crate::support::receiver::eventually;
use crate::support::{Backend, TestApp};

on_both_databases!(a_change_is_an_event_and_needs_no_restart);

#[test]
fn a_fault_stops_the_start_with_its_line() {
    let good = "issuers:
  - name: ci
    url: https://issuer.invalid
    audience: manifestry
    rules:
      - when: claims.sub == 'a'
        grants: [{namespaces: [team], permissions: [read]}]
";
    let folder = tempfile::tempdir().unwrap();
    let twice = format!("{good}{}", good.replace("issuers:\n", "").replace("name: ci", "name: other"));
    let more = |line: &str| format!("{good}    {line}\n");
    for (text, expected) in [
        (good.replace("https:", "http:"), "3: the URL must start with https://"),
        (good.replace("https://", "https://a:b@"), "3: the URL cannot have a user"),
        (good.replace("    audience: manifestry\n", ""), "2: `issuers[0].audience` is required"),
        (good.replace("manifestry", "''"), "4: `audience` cannot be empty"),
        (good.replace("name: ci", "name: 'c:i'"), "2: "),
        (good.replace("rules", "rule"), "5: `rule` is not a field"),
        (good.replace("claims.sub", "claim.sub"), "6: "),
        (good.replace("== 'a'", "=="), "6: "),
        (good.replace("when: claims.sub == 'a'", "when:"), "6: `issuers[0].rules[0].when` is required"),
        (good.replace("[read]", "[raed]"), "7: in `permissions`, unknown variant `raed`"),
        (good.replace("[team]", "[]"), "7: `namespaces` cannot be empty"),
        (good.replace("[team]", "[Team]"), "7: in `namespaces`"),
        (more("caFile: identity.yaml"), "8: identity.yaml holds no PEM certificate"),
        (more("signIn: {clientId: a, clientSecretFile: absent}"), "8: cannot read absent"),
        (more("signIn: {clientId: a, scopes: [email]}"), "8: `scopes` must have `openid`"),
        (twice, "9: another issuer has this URL"),
        (String::new(), "1: `issuers` is required"),
    ] {
        std::fs::write(folder.path().join("identity.yaml"), text).unwrap();
        let said = refusal_to_start(folder.path(), &["--identity=identity.yaml"]);
        assert!(said.contains(&format!("identity.yaml:{expected}")), "expected {expected:?} in {said}");
    }
}

/// The claims have the names and types that each issuer documents.
#[test]
fn the_rules_of_the_manual_grant_what_it_says() {
    let blocks = include_str!("../../../docs/access.md").split("```yaml\n").filter_map(|it| it.split_once("```"));
    let issuers =
        blocks.map(|(block, _)| block.trim_start_matches("issuers:\n")).filter(|it| it.starts_with("  - name"));
    let text = format!("issuers:\n{}", String::from_iter(issuers));
    let issuers = manifestry_engine::identity::read(&manifestry_value::Source::of(text)).ok().unwrap();
    let [github, gitlab, cluster, corp] = &issuers[..] else { panic!("the manual has other issuers") };

    let action =
        |more| with(json!({"repository": "acme/deploy", "ref": "refs/heads/main", "event_name": "push"}), more);
    let pipeline = |more| {
        with(json!({"project_path": "acme/deploy", "ref": "main", "ref_type": "branch", "ref_protected": "true"}), more)
    };
    let account = |name| json!({"sub": format!("system:serviceaccount:deploy:{name}")});
    for (issuer, claims, expected) in [
        (github, action(json!({})), "github:acme/deploy@refs/heads/main plan write"),
        (github, action(json!({"event_name": "pull_request_target"})), "github:acme/deploy@refs/heads/main plan"),
        (github, action(json!({"ref": "refs/tags/main"})), "github:acme/deploy@refs/tags/main plan"),
        (github, action(json!({"repository": "fork/deploy"})), ""),
        (gitlab, pipeline(json!({})), "gitlab:acme/deploy@main plan write"),
        (gitlab, pipeline(json!({"ref_type": "tag"})), "gitlab:acme/deploy@main plan"),
        (gitlab, pipeline(json!({"ref_protected": "false"})), "gitlab:acme/deploy@main plan"),
        (gitlab, pipeline(json!({"project_path": "fork/deploy"})), ""),
        (cluster, account("puller"), "prod-cluster:system:serviceaccount:deploy:puller pull"),
        (cluster, account("default"), ""),
        (corp, ada(json!({})), "corp:ada@example.com read write"),
        (corp, ada(json!({"groups": ["sales"]})), "corp:ada@example.com read"),
        (corp, ada(json!({"email": "ada@example.com.invalid", "groups": []})), ""),
        (corp, ada(json!({"email_verified": false})), ""),
    ] {
        let claims = with(json!({"sub": "someone"}), claims).as_object().unwrap().clone();
        let granted = issuer.identify(claims).map(|it| {
            let permissions = it.grants.iter().flat_map(|grant| &grant.permissions);
            permissions.fold(it.actor, |text, permission| format!("{text} {permission}"))
        });
        assert_eq!(granted.unwrap_or_default(), expected);
    }
}

fn a_change_is_an_event_and_needs_no_restart(backend: Backend) {
    let issuer = Issuer::start();
    let app = serve(backend, &[ci(&issuer)]);
    let (file, events) = (app.database.folder.path().join("identity.yaml"), "/v1/events?subject=Identity");
    let flags = ["--database", &app.database.url, "--identity", file.to_str().unwrap()];
    let closed_by_it = TestApp::launch(app.database.clone(), None, &flags);
    closed_by_it.get("/v1/namespaces").problem(401, "unauthenticated");
    closed_by_it.stop();
    assert_eq!(column(&app.json(events), "action"), json!(["identity.changed"]));

    let (client, first) = (bearer(&app, &issuer.token(&job(json!({})))), std::fs::read_to_string(&file).unwrap());
    assert_eq!(client.json(events)["items"], json!([]));
    std::fs::write(&file, "issuers: {").unwrap();
    eventually(|| app.log().contains("the earlier rules stay in force").then_some(()));
    client.get("/v1/namespaces").expect(200);

    issuer.state().is_down = true;
    let second = first.replace("acme/deploy", "acme/other");
    std::fs::write(&file, &second).unwrap();
    eventually(|| (client.get("/v1/namespaces").status == 403).then_some(()));
    let texts = [first, second].map(|text| format!("Trusted issuers: [ci]\n\n{text}"));
    assert_eq!(column(&app.json(events), "message"), json!(texts));

    let without = app.restart().restart();
    assert_eq!(
        column(&without.json(events), "action"),
        json!(["identity.changed", "identity.changed", "identity.removed"])
    );
}

#[test]
fn a_change_that_cannot_be_recorded_admits_nobody() {
    let issuer = Issuer::start();
    let app = serve(Backend::Sqlite, &[ci(&issuer)]);
    let (client, file) =
        (bearer(&app, &issuer.token(&job(json!({})))), app.database.folder.path().join("identity.yaml"));
    let becomes = |status| eventually(|| (client.get("/v1/namespaces").status == status).then_some(()));
    becomes(200);
    app.database.execute("CREATE TRIGGER no_room BEFORE INSERT ON events BEGIN SELECT RAISE(ABORT, 'full'); END");
    std::fs::write(file, "issuers: []").unwrap();
    becomes(503);
    app.database.execute("DROP TRIGGER no_room");
    becomes(401);
}
