//! What a command shows a server when it is given no token: the session of `manifestry login`, or in GitHub Actions
//! the job's ID token. Neither is ever sent over plain HTTP beyond loopback.

mod github;
mod listener;
pub(in crate::cli) mod login;
mod sessions;

use jiff::{SignedDuration, Timestamp};
use ureq::http::{Method, Uri};

use self::sessions::SessionFile;
use super::client::{Client, Problem};
use manifestry_engine::model::{Diagnostic, Name};
use manifestry_server::service::{Session, outbound};
use manifestry_value::Code;

/// A token with less time left might expire on its way.
const MARGIN: SignedDuration = SignedDuration::from_secs(30);

/// It is asked before each request, since a token may last only minutes.
pub(super) fn find(client: &Client<'_>, url: &Uri, audience: &str) -> Result<Option<String>, Problem> {
    if !outbound::is_private_channel(url) {
        return match github::offers_tokens() {
            true => Err(refusal("the job's ID token is sent only over HTTPS; give --server an https:// URL".into())),
            false => Ok(None),
        };
    }
    match SessionFile::open(client.server()).map_err(refusal)? {
        Some(file) => renewed(client, file),
        None => github::token(audience).map_err(refusal),
    }
}

fn renewed(client: &Client<'_>, mut file: SessionFile) -> Result<Option<String>, Problem> {
    let advice = "run `manifestry login`";
    let old = file.read().ok_or_else(|| refusal(format!("the saved session cannot be read; {advice}")))?;
    let time_left = old.expires_at.timestamp().duration_since(Timestamp::now());
    let refresh_token = match old.refresh_token {
        Some(refresh_token) if time_left < MARGIN => refresh_token,
        _ if time_left.is_positive() => return Ok(Some(old.token)),
        _ => return Err(refusal(format!("the session of {} has expired; {advice}", old.actor))),
    };
    let mut new = exchange(client, &old.issuer, &[("refreshToken", &refresh_token)]).map_err(|mut problem| {
        for error in problem.errors.iter_mut().filter(|error| error.code == Code::Unauthenticated) {
            error.message = format!("the session of {} has ended; {advice}", old.actor);
        }
        problem
    })?;
    // Not every issuer gives a new one.
    new.refresh_token.get_or_insert(refresh_token);
    file.write(&new).map_err(refusal)?;
    Ok(Some(new.token))
}

fn exchange(client: &Client<'_>, issuer: &Name, proof: &[(&str, &str)]) -> Result<Session, Problem> {
    let form = form_urlencoded::Serializer::new(String::new()).extend_pairs(proof).finish();
    client.ask_anonymously(&Method::POST, &format!("/sign-in/{issuer}/token"), form.as_bytes())
}

fn refusal(message: String) -> Problem {
    Problem { errors: vec![Diagnostic::new(Code::Unauthenticated, message)], ..Problem::default() }
}
