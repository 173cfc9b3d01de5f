//! Which ID tokens get what.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use ring::rand::SystemRandom;
use ring::signature::{RSA_PKCS1_SHA256, RSA_PSS_SHA256, RsaEncoding, RsaKeyPair, RsaPublicKeyComponents};
use rustls::pki_types::PrivatePkcs1KeyDer;
use rustls::pki_types::pem::PemObject;
use serde_json::{Value, json};

use super::{ada, bearer, ci, corp, job, serve};
use crate::support::certificates::rsa_key;
use crate::support::documents::*;
use crate::support::issuer::{Issuer, Key, encode, now, token_with};
use crate::support::receiver::eventually;
use crate::support::{Backend, TestApp};

on_both_databases!(a_token_gets_the_grants_of_every_rule_that_holds_and_nothing_without_one);

const ANY: &str = "/v1/namespaces";

#[track_caller]
fn assert_refused(app: &TestApp, token: &str, status: u16, reason: &str) {
    let said = bearer(app, token).get("/metrics").expect(status).text();
    assert!(said.contains(reason), "expected {reason:?} in {said}");
    assert!(token.split('.').all(|part| part.len() < 8 || !said.contains(part)), "{said}");
}

fn a_token_gets_the_grants_of_every_rule_that_holds_and_nothing_without_one(backend: Backend) {
    let issuer = Issuer::start();
    let app = serve(backend, &[ci(&issuer)]);
    let main = issuer.token(&job(json!({"aud": ["other", "manifestry"]})));
    shop(&bearer(&app, &main));
    bearer(&app, &main).get("/v1/tokens").problem(403, "forbidden");
    let basic = format!("Basic {}", BASE64_STANDARD.encode(format!("flux:{main}")));
    app.with_token(None).with_header("Authorization", &basic).get("/v2/team/shop/manifests/latest").expect(200);
    assert_eq!(column(&app.json(&format!("{SHOP}/renders/1/fetches")), "actor"), json!(["ci:acme/deploy@main"]));

    let branch = bearer(&app, &issuer.token(&job(json!({"ref": "topic"}))));
    branch.try_apply("&dryRun=true", &[&set("prod", "version: 2")]).expect(200);
    branch.try_apply("", &[&set("prod", "version: 2")]).problem(403, "forbidden");
    assert_refused(
        &app,
        &issuer.token(&job(json!({"repository": "b/c"}))),
        403,
        "no rule grants anything to ci:b/c@main",
    );
    for name in [json!(null), json!(7), json!("a\nb"), json!("a".repeat(600))] {
        assert_refused(&app, &issuer.token(&job(json!({"ref": name}))), 403, "give no name");
    }
    app.token("ours", "team", "read").get(ANY).expect(200);
    assert!(!app.stop().contains(&main));
}

#[test]
fn a_token_that_is_not_genuine_current_and_ours_gets_nothing() {
    let (issuer, stranger) = (Issuer::start(), Issuer::start());
    issuer.state().other_keys = vec![
        json!({"kty": "oct", "kid": "shared", "k": encode("public")}),
        json!({"kty": "OKP", "crv": "Ed25519", "kid": "short", "x": "AA"}),
        json!({"kty": "EC", "crv": "P-256", "kid": "short", "x": "AA", "y": ""}),
        json!({"kty": 1}),
    ];
    let app = serve(Backend::Sqlite, &[ci(&issuer)]);
    let (good, claims) = (issuer.token(&job(json!({}))), issuer.claims(&job(json!({}))));
    bearer(&app, &good).get(ANY).expect(200);

    let changed = |more| issuer.token(&job(more));
    let unsigned = |algorithm| token_with(&json!({"alg": algorithm, "kid": "first"}), &claims, |_| Vec::new());
    let shared = token_with(&json!({"alg": "HS256", "kid": "shared"}), &claims, |message| {
        Hmac::<sha2::Sha256>::new_from_slice(b"public").unwrap().chain_update(message).finalize().into_bytes().to_vec()
    });
    let [header, payload, signature] = Vec::from_iter(good.split('.'))[..] else { panic!() };
    let other_payload = encode(issuer.claims(&job(json!({"sub": "another"}))).to_string());
    let by_short_key = |algorithm| token_with(&json!({"alg": algorithm, "kid": "short"}), &claims, |_| vec![1; 64]);
    for (token, reason) in [
        (format!("{header}.{payload}"), "well-formed"),
        (format!("{header}.{payload}."), "signature is not"),
        (format!("{header}.{other_payload}.{signature}"), "signature is not"),
        (unsigned("none"), "not signed"),
        (shared, "not signed"),
        (unsigned("RS256"), "signature is not"),
        (unsigned("ES384"), "signature is not"),
        (unsigned("EdDSA"), "signature is not"),
        (by_short_key("EdDSA"), "signature is not"),
        (by_short_key("ES256"), "signature is not"),
        (Key::new("first").sign(&claims), "signature is not"),
        (Key::new("shared").sign(&claims), "does not publish"),
        (stranger.token(&job(json!({}))), "does not trust"),
        (changed(json!({"iss": format!("{}/", issuer.url)})), "does not trust"),
        (changed(json!({"iss": [issuer.url]})), "well-formed"),
        (changed(json!({"aud": "another"})), "another audience"),
        (changed(json!({"aud": []})), "another audience"),
        (changed(json!({"aud": null})), "lacks"),
        (changed(json!({"sub": null})), "lacks"),
        (changed(json!({"exp": null})), "lacks"),
        (changed(json!({"exp": now() - 1})), "expired"),
        (changed(json!({"exp": 0})), "expired"),
        (changed(json!({"nbf": now() + 300})), "not valid yet"),
        (changed(json!({"nbf": (now() + 300).to_string()})), "lacks"),
        (changed(json!({"iat": now() + 300})), "not valid yet"),
        (changed(json!({"padding": "a".repeat(30_000)})), "limit"),
    ] {
        assert_refused(&app, &token, 401, reason);
    }
    assert_eq!(stranger.state().key_requests, 0);
}

#[test]
fn a_token_that_was_admitted_still_expires() {
    let issuer = Issuer::start();
    let app = serve(Backend::Sqlite, &[ci(&issuer)]);
    let brief = eventually(|| {
        let token = issuer.token(&job(json!({"exp": now() + 2})));
        (bearer(&app, &token).get(ANY).status == 200).then_some(token)
    });
    eventually(|| (bearer(&app, &brief).get(ANY).status != 200).then_some(()));
    assert_refused(&app, &brief, 401, "expired");
}

#[test]
fn an_rsa_key_signs_only_with_its_own_algorithm_and_use() {
    let pair = PrivatePkcs1KeyDer::from_pem_slice(rsa_key().as_bytes()).unwrap();
    let pair = RsaKeyPair::from_der(pair.secret_pkcs1_der()).unwrap();
    let RsaPublicKeyComponents::<Vec<u8>> { n, e } = pair.public().into();
    let key = |id| json!({"kty": "RSA", "alg": "RS256", "use": id, "kid": id, "n": encode(&n), "e": encode(&e)});
    let issuer = Issuer::start();
    issuer.state().other_keys = vec![key("sig"), key("enc")];
    let app = serve(Backend::Sqlite, &[ci(&issuer)]);
    let token = |header: Value, padding: &'static dyn RsaEncoding| {
        token_with(&header, &issuer.claims(&job(json!({}))), |message| {
            let mut signature = vec![0; n.len()];
            pair.sign(padding, &SystemRandom::new(), message, &mut signature).unwrap();
            signature
        })
    };
    for header in [json!({"alg": "RS256", "kid": "sig"}), json!({"alg": "RS256"})] {
        bearer(&app, &token(header, &RSA_PKCS1_SHA256)).get(ANY).expect(200);
    }
    assert_refused(&app, &token(json!({"alg": "PS256", "kid": "sig"}), &RSA_PSS_SHA256), 401, "signature is not");
    assert_refused(&app, &token(json!({"alg": "RS256", "kid": "enc"}), &RSA_PKCS1_SHA256), 401, "does not publish");
}

#[test]
fn an_address_counts_only_if_it_is_verified() {
    let issuer = Issuer::start();
    let app = serve(Backend::Sqlite, &[corp(&issuer)]);
    for flag in [json!(true), json!("true")] {
        bearer(&app, &issuer.token(&ada(json!({"email_verified": flag})))).get(ANY).expect(200);
    }
    for flag in [json!(false), json!("false"), json!(1), json!(null)] {
        assert_refused(&app, &issuer.token(&ada(json!({"email_verified": flag}))), 403, "`email_verified` is not true");
    }
}

#[test]
fn a_new_key_may_keep_the_id_of_the_old_one() {
    let issuer = Issuer::start();
    let app = serve(Backend::Sqlite, &[ci(&issuer)]);
    eventually(|| (issuer.state().key_requests == 1).then_some(()));
    let old = issuer.token(&job(json!({})));
    bearer(&app, &old).get(ANY).expect(200);
    issuer.rotate("first");
    bearer(&app, &issuer.token(&job(json!({})))).get(ANY).expect(200);
    assert_refused(&app, &old, 401, "not that of its issuer");
}

#[test]
fn keys_follow_a_rotation_and_unknown_ones_cause_no_flood() {
    let issuer = Issuer::start();
    let app = serve(Backend::Sqlite, &[ci(&issuer)]);
    eventually(|| (issuer.state().key_requests == 1).then_some(()));
    let old = issuer.token(&job(json!({})));
    bearer(&app, &old).get(ANY).expect(200);
    issuer.rotate("second");
    let started = std::time::Instant::now();
    bearer(&app, &issuer.token(&job(json!({})))).get(ANY).expect(200);
    assert_refused(&app, &old, 401, "does not publish");
    let guess = |id: u32| Key::new(&id.to_string()).sign(&issuer.claims(&job(json!({}))));
    std::thread::scope(|scope| {
        for first in [0, 10, 20, 30, 40] {
            let (app, guess) = (&app, &guess);
            scope.spawn(move || (first..first + 10).for_each(|id| assert_refused(app, &guess(id), 401, "not publish")));
        }
    });
    assert!(issuer.state().key_requests as u64 <= 2 + started.elapsed().as_secs() / 10);
}

#[test]
fn an_issuer_that_is_down_locks_out_nobody_else_and_its_known_keys_still_work() {
    let (down, up) = (Issuer::start(), Issuer::start());
    down.state().is_down = true;
    let app = serve(Backend::Sqlite, &[ci(&down), corp(&up)]);
    assert_refused(&app, &down.token(&job(json!({}))), 503, "the issuer cannot be reached");
    bearer(&app, &up.token(&ada(json!({})))).get(ANY).expect(200);
    app.get(ANY).expect(200);

    up.state().is_down = true;
    assert_refused(&app, &Key::new("unknown").sign(&up.claims(&ada(json!({})))), 401, "does not publish");
    bearer(&app, &up.token(&ada(json!({"sub": "new"})))).get(ANY).expect(200);
    // One issuer's key is nothing to another.
    assert_refused(&app, &down.token(&ada(json!({"iss": up.url}))), 401, "signature is not");
    assert!(app.stop().contains("cannot get an issuer's keys"));
}
