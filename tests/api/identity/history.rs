//! What the history keeps of an identity.

use serde_json::json;

use super::{bearer, ci, job, serve};
use crate::support::Backend;
use crate::support::chain::checked_events;
use crate::support::documents::*;
use crate::support::history::run;
use crate::support::issuer::Issuer;

on_both_databases!(an_event_keeps_what_the_token_attests_and_its_hash_covers_that);

fn an_event_keeps_what_the_token_attests_and_its_hash_covers_that(backend: Backend) {
    let issuer = Issuer::start();
    let app = serve(backend, &[ci(&issuer)]);
    let token = issuer.token(&job(json!({"sub": "repo:acme", "sha": "c0ffee", "run_id": "7", "actor": "<ada>"})));
    app.apply(&[WEB, &in_namespace("other", &application("far", "componentName: team/web, values: {version: 1}"))]);
    bearer(&app, &token).try_apply("&author=Zoe", &[&WEB.replace("data.password", "data.moved")]).expect(200);

    let events = checked_events(&app);
    let attested =
        json!({"issuer": issuer.url, "subject": "repo:acme", "commit": "c0ffee", "run": "7", "user": "<ada>"});
    let last = events.last().unwrap();
    assert_eq!((&last["actor"], &last["attested"]), (&json!("ci:acme/deploy@main"), &attested));
    assert!(events.iter().all(|event| (event["actor"] == last["actor"]) == event.get("attested").is_some()));
    let elsewhere = checked_events(&app.token("far", "other", "read"));
    assert!(elsewhere.last().unwrap()["claimsWithheld"] == true && !json!(elsewhere).to_string().contains("c0ffee"));

    let page = app.get("/audit").expect(200).text();
    for part in [">attested<", "c0ffee", "&lt;ada&gt;", "(claimed)"] {
        assert!(page.contains(part), "{part}");
    }
    assert!(app.get("/applications/other/far").expect(200).text().contains(">attested<"));

    let verify = || run(&["verify", "--database", &app.database.url]);
    verify().unwrap();
    app.database.execute("UPDATE events SET attested = replace(attested, 'c0ffee', 'decade')");
    assert!(verify().unwrap_err().contains("its columns do not give its hash"));
    app.database.execute("UPDATE events SET attested = NULL");
    assert!(verify().unwrap_err().contains("its columns do not give its hash"));
}
