//! The ID token of a job in GitHub Actions. The runner offers one if the job has the permission `id-token: write`.

use std::env;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde::Deserialize;
use ureq::http::header;
use ureq::tls::RootCerts;

use manifestry_server::service::outbound;

const URL: &str = "ACTIONS_ID_TOKEN_REQUEST_URL";
const BEARER: &str = "ACTIONS_ID_TOKEN_REQUEST_TOKEN";
const TIMEOUT: Duration = Duration::from_secs(30);
/// A token lasts five minutes.
const REUSE: Duration = Duration::from_secs(60);

fn variables() -> Option<(String, String)> {
    let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
    variable(URL).zip(variable(BEARER))
}

pub(super) fn offers_tokens() -> bool {
    variables().is_some()
}

/// The user chooses the audience, and not the server, which could otherwise ask for a token to some other service.
pub(super) fn token(audience: &str) -> Result<Option<String>, String> {
    static LAST: Mutex<Option<(Instant, String)>> = Mutex::new(None);
    let Some((url, bearer)) = variables() else { return Ok(None) };
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    if last.as_ref().is_none_or(|(asked, _)| asked.elapsed() > REUSE) {
        let token =
            ask(&url, &bearer, audience).map_err(|cause| format!("GitHub Actions gave no ID token: {cause}"))?;
        *last = Some((Instant::now(), token));
    }
    Ok(last.as_ref().map(|(_, token)| token.clone()))
}

fn ask(url: &str, bearer: &str, audience: &str) -> Result<String, String> {
    #[derive(Deserialize)]
    struct Answer {
        value: String,
    }
    let url =
        outbound::parse_url(url).filter(outbound::is_private_channel).ok_or(format!("{URL} is no https:// URL"))?;
    let agent = outbound::agent(&url, outbound::trusting(RootCerts::PlatformVerifier), TIMEOUT)?;
    let request = agent.get(url).query("audience", audience).header(header::AUTHORIZATION, format!("Bearer {bearer}"));
    let mut answer = request.call().map_err(|error| error.to_string())?;
    let body = answer.body_mut().read_to_vec().ok().filter(|_| answer.status().is_success());
    let token = body.and_then(|body| serde_json::from_slice::<Answer>(&body).ok());
    token.map(|it| it.value).ok_or_else(|| format!("it answered {}", answer.status()))
}
