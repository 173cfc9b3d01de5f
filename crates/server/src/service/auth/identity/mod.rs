//! OpenID Connect: from an ID token to an actor and its grants.
//!
//! ```text
//! token ─▶ its `iss` picks a trusted issuer ─▶ `provider` has that issuer's keys ─▶ `verify` ─▶ the issuer's rules
//! ```
//!
//! Nothing is stored. A session is the ID token itself, so it works on every server and ends with the token, with its
//! key, or with the rule that let it in.

mod provider;
mod remote;
pub(in crate::service) mod sign_in;
pub(in crate::service) mod trust;
mod verify;

use std::sync::Arc;
use std::sync::atomic::Ordering;

use jiff::Timestamp;

use self::provider::Provider;
use self::trust::{Trust, TrustedIssuer};
use self::verify::Verified;
use crate::service::{Error, Requester, Result, Service};
use manifestry_engine::identity::{Identity, Refusal};
use manifestry_engine::model::{Attested, Digest, Grant};

/// A token that has passed every check.
pub(super) struct Admitted {
    pub actor: Arc<str>,
    pub grants: Arc<[Grant]>,
    pub attested: Arc<Attested>,
    expires_at: Timestamp,
    provider: Arc<Provider>,
    /// That of the provider's keys, when they verified the token.
    generation: u64,
}

impl Admitted {
    fn still_holds(&self) -> bool {
        Timestamp::now() < self.expires_at && self.provider.generation() == self.generation
    }
}

/// Our own tokens have no dots.
pub(super) fn is_id_token(secret: &str) -> bool {
    secret.contains('.')
}

impl Service {
    /// `digest` is that of `token`. A token is checked once, so a poll costs no more than with one of our own.
    pub(super) async fn admit_id_token(&self, trust: &Trust, token: &str, digest: Digest) -> Result<Arc<Admitted>> {
        if trust.is_outdated.load(Ordering::Relaxed) {
            return Err(Error::IdentityFileUnrecorded);
        }
        if let Some(admitted) = trust.admitted.get(&digest).filter(|admitted| admitted.still_holds()) {
            return Ok(admitted);
        }
        // Boxed, so that every request need not carry the room for it.
        let check = Box::pin(async {
            let issuer = verify::issuer_of(trust, token)?;
            self.apply_rules(issuer, verify::verify(issuer, token).await?).await
        });
        let admitted = Arc::new(check.await?);
        trust.admitted.insert(digest, admitted.clone());
        Ok(admitted)
    }

    async fn apply_rules(&self, issuer: &Arc<TrustedIssuer>, verified: Verified) -> Result<Admitted> {
        let Verified { claims, expires_at, generation } = verified;
        // Anyone can get tokens from a public issuer, so until the rules have spoken they share one turn.
        let (share, rules) = (Requester::new(format!("{}:", issuer.rules.name).into()), issuer.clone());
        match self.offload(&share, move || Ok(rules.rules.identify(claims))).await? {
            Ok(Identity { actor, grants, attested }) => Ok(Admitted {
                actor: actor.into(),
                grants: grants.into(),
                attested: Arc::new(attested),
                expires_at,
                provider: issuer.provider.clone(),
                generation,
            }),
            Err(Refusal { reason, faults }) => {
                for fault in &faults {
                    tracing::info!(cause = trust::describe(fault), "an expression about an ID token had no value");
                }
                Err(Error::Forbidden(reason))
            }
        }
    }
}
