//! Whether an ID token is genuine, current and meant for this server. No message quotes any part of it.

use std::sync::Arc;

use jiff::Timestamp;
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{AlgorithmFamily, Header, Validation};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::provider::Published;
use super::trust::{Trust, TrustedIssuer};
use crate::service::{Error, Result};

const LONGEST_TOKEN: usize = 32 << 10;
/// How far an issuer's clock may be ahead of ours. An expired token gets no such leeway.
const SKEW_SECONDS: u64 = 60;

const MALFORMED: Error = Error::Unauthenticated("the token is neither one of this server's nor a well-formed ID token");
const UNSIGNED: Error = Error::Unauthenticated("the ID token is not signed with RSA, ECDSA or Ed25519");
const UNTRUSTED: Error = Error::Unauthenticated("the ID token is from an issuer that this server does not trust");
const EXPIRED: Error = Error::Unauthenticated("the ID token has expired");
const EARLY: Error = Error::Unauthenticated("the ID token is not valid yet");
const UNKNOWN_KEY: Error = Error::Unauthenticated("the ID token is signed with a key that its issuer does not publish");
const FORGED: Error = Error::Unauthenticated("the ID token's signature is not that of its issuer");

pub(super) struct Verified {
    pub claims: Map<String, Value>,
    pub expires_at: Timestamp,
    pub generation: u64,
}

/// The issuer that the token names. That is only a claim until [`verify`] has passed it.
pub(super) fn issuer_of<'t>(trust: &'t Trust, token: &str) -> Result<&'t Arc<TrustedIssuer>> {
    #[derive(Deserialize)]
    struct Named {
        iss: String,
    }
    if token.len() > LONGEST_TOKEN {
        return Err(Error::Unauthenticated("the token is longer than the limit of 32 KiB"));
    }
    let Named { iss } = jsonwebtoken::dangerous::insecure_decode_claims(token).map_err(|_| MALFORMED)?;
    let found = trust.issuers.iter().find(|issuer| issuer.rules.url.text == iss);
    found.ok_or(UNTRUSTED)
}

pub(super) async fn verify(issuer: &TrustedIssuer, token: &str) -> Result<Verified> {
    let header = jsonwebtoken::decode_header(token).map_err(|_| UNSIGNED)?;
    if header.alg.family() == AlgorithmFamily::Hmac {
        return Err(UNSIGNED);
    }
    let mut validation = Validation::new(header.alg);
    validation.set_required_spec_claims(&["iss", "aud", "sub", "exp"]);
    validation.set_issuer(&[&issuer.rules.url.text]);
    // The tokens of people who sign in are addressed to the client.
    let client = issuer.rules.sign_in.iter().map(|sign_in| &sign_in.client_id);
    validation.set_audience(&Vec::from_iter(client.chain([&issuer.rules.audience])));
    (validation.validate_nbf, validation.leeway) = (true, SKEW_SECONDS);

    let known = issuer.provider.published(|_| true).await?;
    if let Some(verdict) = judge(token, &header, &validation, &known) {
        return verdict;
    }
    // A new key may have a new id, the old one, or none.
    let fresh = issuer.provider.published(|published| !std::ptr::eq(published, &*known)).await?;
    let verdict = if Arc::ptr_eq(&fresh, &known) { None } else { judge(token, &header, &validation, &fresh) };
    let is_named = fresh.keys_named(header.kid.as_deref()).next().is_some();
    verdict.unwrap_or(Err(if is_named { FORGED } else { UNKNOWN_KEY }))
}

/// None if none of these keys made the signature.
fn judge(token: &str, header: &Header, validation: &Validation, published: &Published) -> Option<Result<Verified>> {
    let mut keys = published.keys_named(header.kid.as_deref()).filter(|key| key.signs_with(header.alg));
    keys.find_map(|key| {
        Some(match jsonwebtoken::decode(token, &key.material, validation).map_err(|error| error.into_kind()) {
            Ok(token) => current(token.claims, published.generation),
            Err(ErrorKind::ExpiredSignature) => Err(EXPIRED),
            Err(ErrorKind::ImmatureSignature) => Err(EARLY),
            Err(ErrorKind::InvalidIssuer) => Err(UNTRUSTED),
            Err(ErrorKind::InvalidAudience) => {
                Err(Error::Unauthenticated("the ID token is for another audience than this server's"))
            }
            Err(ErrorKind::MissingRequiredClaim(_) | ErrorKind::InvalidClaimFormat(_)) => {
                Err(Error::Unauthenticated("the ID token lacks a well-formed `sub`, `aud`, `exp` or `nbf`"))
            }
            Err(_) => return None,
        })
    })
}

fn current(claims: Map<String, Value>, generation: u64) -> Result<Verified> {
    let (now, seconds) = (Timestamp::now(), |name| Some(claims.get(name)?.as_f64()? as i64));
    if seconds("iat").is_some_and(|issued| issued > now.as_second() + SKEW_SECONDS as i64) {
        return Err(EARLY);
    }
    let expires_at = seconds("exp").and_then(|expiry| Timestamp::from_second(expiry).ok()).ok_or(MALFORMED)?;
    if expires_at <= now { Err(EXPIRED) } else { Ok(Verified { claims, expires_at, generation }) }
}
