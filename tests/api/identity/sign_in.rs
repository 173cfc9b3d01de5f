//! Signing in to the pages.

use serde_json::json;

use super::{ada, ci, corp, serve};
use crate::support::issuer::Issuer;
use crate::support::receiver::eventually;
use crate::support::{Answer, Backend, Client, TestApp};

/// The cookies that an answer sets, as a browser would send them back.
pub fn cookies(answer: &Answer) -> String {
    let set = answer.headers.get_all("set-cookie").iter().map(|cookie| cookie.to_str().unwrap());
    let kept = set.filter(|cookie| !cookie.ends_with("Max-Age=0")).inspect(|cookie| assert!(cookie.len() < 4096));
    Vec::from_iter(kept.map(|cookie| cookie.split(';').next().unwrap())).join("; ")
}

/// Where a redirect leads to next.
pub fn follow(redirect: &Answer) -> String {
    Client::new("", None).get(redirect.header("location")).expect(303).header("location").into()
}

pub fn browser(cookies: &str) -> Client {
    Client::new("", None).with_header("Cookie", cookies)
}

fn start(app: &TestApp, next: &str) -> Answer {
    let next = String::from_iter(form_urlencoded::byte_serialize(next.as_bytes()));
    app.with_token(None).get(&format!("/sign-in/corp?next={next}")).expect(303)
}

fn sign_in(app: &TestApp, next: &str) -> Answer {
    let started = start(app, next);
    browser(&cookies(&started)).get(&follow(&started))
}

#[track_caller]
fn assert_refused(answer: Answer, status: u16, reason: &str) {
    let answer = answer.expect(status);
    assert!(answer.text().contains(reason) && answer.text().contains("Sign in with corp"), "{}", answer.text());
    assert_eq!(cookies(&answer), "");
}

#[test]
fn a_session_works_on_every_server_opens_only_pages_and_leads_only_to_this_site() {
    let (issuer, other) = (Issuer::start(), Issuer::start());
    let app = serve(Backend::Sqlite, &[corp(&issuer), ci(&other)]);
    let second = serve(Backend::Sqlite, &[corp(&issuer)]);
    let form = app.with_token(None).get("/audit").expect(401).text();
    assert!(form.contains(r#"href="/sign-in/corp?next=%2Faudit""#) && !form.contains("/sign-in/ci"), "{form}");
    app.with_token(None).get("/sign-in/ci").expect(404);

    // Too many groups for one cookie.
    issuer.state().visitor = ada(json!({"groups": ["platform", "g".repeat(7000)]}));
    let started = start(&app, "/audit");
    assert!(
        started.header("set-cookie").contains("HttpOnly; SameSite=Lax")
            && !started.header("location").contains("offline")
    );
    // As behind a load balancer.
    let balanced = browser(&cookies(&started)).with_header("Host", &app.url.replace("http://", ""));
    let entered = balanced.get(&follow(&started).replace(&app.url, &second.url)).expect(200);
    assert_eq!(entered.header("refresh"), "0; url=/audit");
    let visitor = browser(&cookies(&entered));
    for url in [&app.url, &second.url] {
        assert!(visitor.get(&format!("{url}/audit")).expect(200).text().contains("corp:ada@example.com"));
        visitor.get(&format!("{url}/v1/namespaces")).expect(401);
    }
    let signed_out = visitor.post(&format!("{}/sign-out", app.url), "").expect(303);
    assert_eq!((signed_out.headers.get_all("set-cookie").iter().count(), cookies(&signed_out).as_str()), (3, ""));

    for next in ["//example.com", "/\\example.com", "https://example.com", "javascript:1", "/a\r\nb: c"] {
        assert_eq!(sign_in(&app, next).expect(200).header("refresh"), "0; url=/", "{next:?}");
    }
    let behind_proxy = app.with_token(None).with_header("Host", "manifestry.example").get("/sign-in/corp").expect(303);
    assert!(behind_proxy.header("location").contains("redirect_uri=https%3A%2F%2Fmanifestry.example%2Fsign-in%2Fcorp"));
    assert!(behind_proxy.header("set-cookie").contains("; Secure"));
}

#[test]
fn a_replayed_or_foreign_code_or_state_gets_nothing() {
    let issuer = Issuer::start();
    let app = serve(Backend::Sqlite, &[corp(&issuer)]);
    issuer.state().visitor = ada(json!({}));
    let (mine, theirs) = (start(&app, "/"), start(&app, "/"));
    let (me, back) = (browser(&cookies(&mine)), follow(&mine));
    assert_refused(browser("a=b").get(&back), 401, "not started in this browser");
    assert_refused(me.get(&follow(&theirs)), 401, "not started in this browser");
    let state = |address: &str| address.split_once("&state=").unwrap().1.to_owned();
    let with_state = |address: &str, other: &str| address.replace(&state(address), &state(other));
    assert_refused(me.get(&with_state(&follow(&theirs), &back)), 401, "used, expired or revoked");
    assert_refused(me.get(&back.replace("code=", "error=invalid_scope&x=")), 401, "did not sign you in");
    eventually(|| app.log().contains("invalid_scope").then_some(()));

    me.get(&back).expect(200);
    assert_refused(me.get(&back), 401, "used already");
    assert_refused(me.get(&follow(&mine)), 401, "used already");
    assert_refused(
        browser(&cookies(&theirs)).get(&with_state(&back, &follow(&theirs))),
        401,
        "used, expired or revoked",
    );
}

#[test]
fn signing_in_takes_a_token_of_this_attempt_that_a_rule_admits() {
    let issuer = Issuer::start();
    let app = serve(Backend::Sqlite, &[corp(&issuer)]);
    for (claims, status, reason) in [
        (json!({"nonce": "another"}), 401, "another sign-in"),
        (json!({"iss": "https://issuer.invalid"}), 401, "does not trust"),
        (json!({"exp": 1}), 401, "expired"),
        (json!({"email_verified": false}), 403, "email_verified"),
        (json!({"groups": []}), 403, "no rule grants anything to corp:ada@example.com"),
    ] {
        issuer.state().visitor = ada(claims);
        assert_refused(sign_in(&app, "/"), status, reason);
    }
}

#[test]
fn groups_are_asked_for_where_the_issuer_knows_that_scope() {
    for (known, asked) in [(vec!["openid"], "openid+email+profile&"), (vec!["groups"], "openid+email+profile+groups&")]
    {
        let issuer = Issuer::start();
        issuer.state().scopes = known;
        let app = serve(Backend::Sqlite, &[corp(&issuer).replace(", scopes: [openid, email, offline_access]", "")]);
        let started = start(&app, "/");
        assert!(started.header("location").contains(&format!("scope={asked}")), "{}", started.header("location"));
    }
}

#[test]
fn an_issuer_that_is_down_leaves_the_form_for_a_token() {
    let issuer = Issuer::start();
    issuer.state().is_down = true;
    let app = serve(Backend::Sqlite, &[corp(&issuer)]);
    let visitor = browser(&format!("manifestry_token={}", issuer.token(&ada(json!({})))));
    for path in ["/audit", "/sign-in/corp?next=/audit"] {
        let answer = visitor.get(&format!("{}{path}", app.url));
        assert!(answer.text().contains(r#"name="next" value="/audit""#), "{}", answer.text());
        assert_refused(answer, 503, "cannot be reached");
    }
}
