//! People get their ID tokens by the authorization code flow with PKCE.
//!
//! Whoever starts a sign-in, a browser or `manifestry login`, keeps its [`Attempt`], so any server can finish it. The
//! challenge is also the token's `nonce`, which ties the token to the attempt even if an issuer ignores PKCE.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use oauth2::basic::BasicErrorResponseType::{InvalidGrant, InvalidRequest};
use oauth2::basic::{
    BasicErrorResponse, BasicRevocationErrorResponse, BasicTokenIntrospectionResponse, BasicTokenType,
};
use oauth2::{
    AuthType, AuthUrl, AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndpointNotSet, EndpointSet,
    ExtraTokenFields, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, RefreshToken, RequestTokenError, Scope,
    StandardRevocableToken, StandardTokenResponse, TokenResponse, TokenUrl,
};
use serde::{Deserialize, Serialize};

use super::remote::{self, Discovery};
use super::trust::{IdentityFile, TrustedIssuer};
use super::verify::verify;
use crate::service::{Error, Result, Service};
use manifestry_engine::identity::SignIn;
use manifestry_engine::model::{Digest, Name, Time};

/// It asks for a refresh token, which only the command line keeps.
const OFFLINE: &str = "offline_access";
const USUAL_SCOPES: [&str; 3] = ["openid", "email", "profile"];
/// Some issuers name a person's groups only when asked with this scope, and others refuse a scope that they do not know.
const GROUPS: &str = "groups";
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Debug, Serialize, Deserialize)]
struct WithIdToken {
    id_token: Option<String>,
}

impl ExtraTokenFields for WithIdToken {}

type Tokens = StandardTokenResponse<WithIdToken, BasicTokenType>;

type Client<Endpoint = EndpointSet> = oauth2::Client<
    BasicErrorResponse,
    Tokens,
    BasicTokenIntrospectionResponse,
    StandardRevocableToken,
    BasicRevocationErrorResponse,
    Endpoint,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    Endpoint,
>;

/// The secrets of one sign-in.
pub struct Attempt {
    pub state: String,
    pub verifier: String,
    pub challenge: String,
}

impl Attempt {
    pub fn random() -> Attempt {
        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        let state = CsrfToken::new_random().into_secret();
        Attempt { state, verifier: verifier.into_secret(), challenge: challenge.as_str().into() }
    }
}

/// What an issuer is asked to authorize.
pub struct Authorization<'a> {
    pub state: &'a str,
    pub challenge: &'a str,
    pub is_renewable: bool,
}

/// What an issuer takes in exchange for an ID token.
#[derive(Deserialize)]
#[serde(untagged, rename_all_fields = "camelCase", expecting = "give `code` and `verifier`, or `refreshToken`")]
pub enum Proof {
    Code { code: String, verifier: String },
    Renewal { refresh_token: String },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Session {
    pub issuer: Name,
    pub actor: String,
    pub token: String,
    pub expires_at: Time,
    pub refresh_token: Option<String>,
}

impl Service {
    /// The issuers at which people can sign in.
    pub fn sign_in_issuers(&self) -> Vec<Name> {
        let trust = self.identity_file().map(IdentityFile::trust);
        let issuers = trust.iter().flat_map(|trust| &trust.issuers).map(|issuer| &issuer.rules);
        issuers.filter(|issuer| issuer.sign_in.is_some()).map(|issuer| issuer.name.clone()).collect()
    }

    /// Where to send the browser. The issuer sends it back to `callback`.
    pub async fn start_sign_in(&self, issuer: &str, callback: &str, asked: Authorization<'_>) -> Result<String> {
        let (_, issuer) = self.sign_in_issuer(issuer)?;
        let (client, mut scopes) = client(&issuer, callback).await?;
        scopes.retain(|scope| asked.is_renewable || scope != OFFLINE);
        let mut request = client
            .authorize_url(|| CsrfToken::new(asked.state.into()))
            .add_scopes(scopes.iter().cloned().map(Scope::new))
            .add_extra_param("code_challenge", asked.challenge)
            .add_extra_param("code_challenge_method", "S256")
            .add_extra_param("nonce", asked.challenge);
        // OpenID Connect has an issuer ignore that scope unless it is asked for with consent.
        if scopes.iter().any(|scope| scope == OFFLINE) {
            request = request.add_extra_param("prompt", "consent");
        }
        Ok(request.url().0.into())
    }

    /// The token passes the same checks as any bearer's.
    pub async fn finish_sign_in(&self, issuer: &str, callback: &str, proof: Proof) -> Result<Session> {
        let (file, issuer) = self.sign_in_issuer(issuer)?;
        let nonce = match &proof {
            Proof::Code { verifier, .. } => Some(challenge_of(verifier)?),
            Proof::Renewal { .. } => None,
        };
        let attempt = nonce.as_ref().map(Digest::of);
        if attempt.is_some_and(|attempt| file.finished.contains_key(&attempt)) {
            return Err(Error::Unauthenticated("this sign-in has been used already; start again"));
        }
        let tokens = exchange(&issuer, client(&issuer, callback).await?.0, proof).await?;
        let token = tokens.extra_fields().id_token.clone();
        let token = token.ok_or(Error::Unauthenticated("the issuer gave no ID token"))?;
        let verified = verify(&issuer, &token).await?;
        if nonce.is_some_and(|nonce| verified.claims.get("nonce").is_none_or(|given| *given != nonce)) {
            return Err(Error::Unauthenticated("the ID token belongs to another sign-in; start again"));
        }
        attempt.into_iter().for_each(|attempt| file.finished.insert(attempt, ()));
        let admitted = self.apply_rules(&issuer, verified).await?;
        Ok(Session {
            issuer: issuer.rules.name.clone(),
            actor: admitted.actor.to_string(),
            token,
            expires_at: admitted.expires_at.into(),
            refresh_token: tokens.refresh_token().map(|token| token.secret().clone()),
        })
    }

    fn sign_in_issuer(&self, name: &str) -> Result<(&IdentityFile, Arc<TrustedIssuer>)> {
        let is_it = |issuer: &&Arc<TrustedIssuer>| issuer.rules.name.as_str() == name;
        let found =
            self.identity_file().and_then(|file| Some((file, file.trust().issuers.iter().find(is_it)?.clone())));
        found.ok_or_else(no_such_issuer)
    }
}

fn no_such_issuer() -> Error {
    Error::NotFound("this server has no issuer of that name at which people sign in".into())
}

fn challenge_of(verifier: &str) -> Result<String> {
    if !(43..=128).contains(&verifier.len()) {
        return Err(Error::Malformed("`verifier` must have 43 to 128 characters".into()));
    }
    Ok(PkceCodeChallenge::from_code_verifier_sha256(&PkceCodeVerifier::new(verifier.into())).as_str().into())
}

/// The cause may name hosts and files, so it is for the log alone.
fn unavailable(issuer: &TrustedIssuer, cause: String) -> Error {
    tracing::warn!(issuer = issuer.provider.remote.url, cause, "a sign-in failed");
    Error::IssuerUnavailable
}

/// With the scopes to ask for.
async fn client(issuer: &TrustedIssuer, callback: &str) -> Result<(Client, Vec<String>)> {
    let settings = issuer.rules.sign_in.as_ref().ok_or_else(no_such_issuer)?;
    let callback = RedirectUrl::new(callback.into());
    let callback = callback.map_err(|_| Error::Malformed("the request's `Host` is no address".into()))?;
    let published = issuer.provider.published(|_| true).await?;
    let client = configure(issuer, settings, &published.discovery).map_err(|cause| unavailable(issuer, cause))?;
    let scopes = settings.scopes.clone().unwrap_or_else(|| {
        let groups = published.discovery.scopes_supported.iter().flatten().find(|scope| *scope == GROUPS);
        USUAL_SCOPES.into_iter().map(String::from).chain(groups.cloned()).collect()
    });
    Ok((client.set_redirect_uri(callback), scopes))
}

fn configure(issuer: &TrustedIssuer, settings: &SignIn, discovery: &Discovery) -> Result<Client, String> {
    let endpoint = |url: &Option<String>| {
        let url = url.as_deref().ok_or("its discovery document names no endpoints for signing in")?;
        issuer.provider.remote.address(url)?;
        url.parse::<oauth2::url::Url>().map_err(|error| format!("{url:?}: {error}"))
    };
    let methods = discovery.token_endpoint_auth_methods_supported.as_ref();
    let takes_basic = methods.is_none_or(|methods| methods.iter().any(|method| method == "client_secret_basic"));
    let client = Client::<EndpointNotSet>::new(ClientId::new(settings.client_id.clone()))
        .set_auth_uri(AuthUrl::from_url(endpoint(&discovery.authorization_endpoint)?))
        .set_token_uri(TokenUrl::from_url(endpoint(&discovery.token_endpoint)?))
        .set_auth_type(if takes_basic { AuthType::BasicAuth } else { AuthType::RequestBody });
    Ok(match &issuer.client_secret_file {
        Some(file) => client.set_client_secret(ClientSecret::new(remote::secret(file)?)),
        None => client,
    })
}

async fn exchange(issuer: &TrustedIssuer, client: Client, proof: Proof) -> Result<Tokens> {
    let provider = issuer.provider.clone();
    let turn = tokio::time::timeout(PATIENCE, provider.exchanges.clone().acquire_owned()).await;
    let turn = turn.map_err(|_| Error::Overloaded("too many sign-ins are waiting"))?;
    let answer = tokio::task::spawn_blocking(move || {
        let (_turn, send) = (turn, |request| provider.remote.send(request).map_err(io::Error::other));
        match proof {
            Proof::Code { code, verifier } => client
                .exchange_code(AuthorizationCode::new(code))
                .set_pkce_verifier(PkceCodeVerifier::new(verifier))
                .request(&send),
            Proof::Renewal { refresh_token } => {
                client.exchange_refresh_token(&RefreshToken::new(refresh_token)).request(&send)
            }
        }
    });
    answer.await.map_err(|error| Error::internal("signing in", error))?.map_err(|error| match error {
        // Some issuers call a refresh token that has ended an invalid request.
        RequestTokenError::ServerResponse(refusal) if matches!(refusal.error(), InvalidGrant | InvalidRequest) => {
            tracing::info!(issuer = issuer.rules.name.as_str(), cause = %refusal.error(), "an issuer refused a proof");
            Error::Unauthenticated("the issuer says that this sign-in is used, expired or revoked; start again")
        }
        RequestTokenError::ServerResponse(refusal) => unavailable(issuer, format!("it answered {}", refusal.error())),
        RequestTokenError::Request(cause) => unavailable(issuer, cause.to_string()),
        // What could not be parsed may hold tokens.
        _ => unavailable(issuer, "its answer is not that of a token endpoint".into()),
    })
}
