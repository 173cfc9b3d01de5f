//! Signing in at an issuer, for the pages and for `manifestry login`.
//!
//! An issuer knows one address of ours, `/sign-in/NAME/callback`. For the pages, the code that arrives there is
//! redeemed at once. For the command line it is passed on to a port of the visitor's own machine, and is of use only
//! with the verifier that the command has kept.

use actix_web::http::{StatusCode, header};
use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, HttpResponse};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use maud::html;
use serde::{Deserialize, Serialize};

use super::{calls_for_form, cookies, form, own_path, reader};
use crate::http::extract::body::Body;
use crate::http::extract::path::segment;
use crate::http::extract::query::Query;
use crate::http::pages::layout::View;
use crate::service::{Attempt, Authorization, Error, Proof, Result, Service, Session, outbound};
use manifestry_engine::model::Name;

const COOKIE: &str = "manifestry_sign_in";
const SECONDS_TO_FINISH: u32 = 600;
/// A longer address would not fit into the cookie.
const LONGEST_NEXT: usize = 2000;
const LONGEST_CAUSE: usize = 300;

#[derive(Deserialize)]
pub struct Start {
    #[serde(default)]
    next: String,
    /// The command line gives these three.
    port: Option<u16>,
    state: Option<String>,
    challenge: Option<String>,
}

#[derive(Deserialize)]
pub struct Callback {
    state: Option<String>,
    code: Option<String>,
    error: Option<String>,
    error_description: Option<String>,
}

/// What the browser keeps while it is at the issuer.
#[derive(Serialize, Deserialize)]
struct Pending {
    issuer: String,
    state: String,
    client: Client,
}

#[derive(Serialize, Deserialize)]
enum Client {
    Pages { verifier: String, next: String },
    CommandLine { port: u16 },
}

pub async fn list(service: Data<Service>) -> Json<Vec<Name>> {
    Json(service.sign_in_issuers())
}

pub async fn start(request: HttpRequest, service: Data<Service>, Query(start): Query<Start>) -> Result<HttpResponse> {
    let next = if start.next.len() > LONGEST_NEXT { "/" } else { own_path(&start.next) }.to_owned();
    let (state, challenge, client) = match start {
        Start { port: None, .. } => {
            let Attempt { state, verifier, challenge } = Attempt::random();
            (state, challenge, Client::Pages { verifier, next: next.clone() })
        }
        // Or any site could have a visitor's code sent to a port of its choice, also by way of our own `next`.
        _ if request.headers().get("sec-fetch-site").is_some_and(|site| site != "none") => {
            let advice = "a link on a page cannot start `manifestry login`; paste it into the address bar";
            return Err(Error::Forbidden(advice.into()));
        }
        Start { port: Some(port), state: Some(state), challenge: Some(challenge), .. } if state.len() <= 128 => {
            (state, challenge, Client::CommandLine { port })
        }
        _ => return Err(Error::Malformed("with `port`, give a `state` of up to 128 bytes and a `challenge`".into())),
    };
    let (issuer, is_renewable) = (segment(&request, "issuer"), matches!(client, Client::CommandLine { .. }));
    let asked = Authorization { state: &state, challenge: &challenge, is_renewable };
    let address = match service.start_sign_in(issuer, &callback_address(&request), asked).await {
        Err(error) if calls_for_form(&error) => return Ok(form(&request, &next, &error, true)),
        address => address?,
    };
    let pending = serde_json::to_vec(&Pending { issuer: issuer.into(), state, client });
    let pending = BASE64_URL_SAFE_NO_PAD.encode(pending.map_err(|error| Error::internal("signing in", error))?);
    let cookie = pending_cookie(&request, &pending, SECONDS_TO_FINISH);
    Ok(HttpResponse::SeeOther()
        .insert_header((header::LOCATION, address))
        .insert_header((header::SET_COOKIE, cookie))
        .finish())
}

pub async fn callback(
    request: HttpRequest,
    service: Data<Service>,
    Query(Callback { state, code, error, error_description }): Query<Callback>,
) -> Result<HttpResponse> {
    let pending = cookies::find(&request, COOKIE).and_then(|text| BASE64_URL_SAFE_NO_PAD.decode(text).ok());
    let pending = pending.and_then(|bytes| serde_json::from_slice::<Pending>(&bytes).ok());
    let issuer = segment(&request, "issuer");
    let is_known = service.sign_in_issuers().iter().any(|name| name.as_str() == issuer);
    let is_ours = |it: &Pending| is_known && it.issuer == issuer && Some(&it.state) == state.as_ref();
    let Some(Pending { state, client, .. }) = pending.filter(is_ours) else {
        let stale = Error::Unauthenticated("this sign-in was not started in this browser, or is over; start again");
        return Ok(form(&request, "/", &stale, true));
    };
    if let Some(error) = error {
        // It is often a fault in the settings, such as an unknown scope. No page shows it, since anyone can write it.
        let cause = format!("{error}: {}", error_description.unwrap_or_default());
        let cause = String::from_iter(cause.chars().take(LONGEST_CAUSE));
        tracing::warn!(issuer, cause, "an issuer refused a sign-in");
    }
    let mut response = match client {
        Client::CommandLine { port } => {
            let mut query = form_urlencoded::Serializer::new(String::new());
            query.append_pair("state", &state).extend_pairs(code.map(|code| ("code", code)));
            let address = format!("http://127.0.0.1:{port}/?{}", query.finish());
            HttpResponse::SeeOther().insert_header((header::LOCATION, address)).finish()
        }
        Client::Pages { verifier, next } => match redeem(&request, &service, code, verifier).await {
            Ok(token) => enter(&request, &token, own_path(&next))?,
            Err(error) if calls_for_form(&error) => form(&request, &next, &error, true),
            Err(error) => return Err(error),
        },
    };
    append(&mut response, header::SET_COOKIE, pending_cookie(&request, "", 0))?;
    Ok(response)
}

/// For the command line, which cannot ask the issuer itself, since the client's secret is here.
pub async fn token(request: HttpRequest, service: Data<Service>, body: Body) -> Result<Json<Session>> {
    let proof = body.form(64 << 10, "64 KiB").await?;
    service.finish_sign_in(segment(&request, "issuer"), &callback_address(&request), proof).await.map(Json)
}

async fn redeem(request: &HttpRequest, service: &Service, code: Option<String>, verifier: String) -> Result<String> {
    let refused = Error::Unauthenticated("the issuer did not sign you in; the server's log has its reason");
    let proof = Proof::Code { code: code.ok_or(refused)?, verifier };
    let session = service.finish_sign_in(segment(request, "issuer"), &callback_address(request), proof).await?;
    reader(request, Some(&session.token)).await?;
    Ok(session.token)
}

/// A redirect would still count as coming from the issuer's site, and so arrive without the strict cookie.
fn enter(request: &HttpRequest, token: &str, next: &str) -> Result<HttpResponse> {
    let content = html! { section.empty { h1 { "Signed in" } a.button #continue href=(next) { "Continue" } } };
    let mut response = View::new("Signed in", None, content).respond(request, StatusCode::OK);
    append(&mut response, header::HeaderName::from_static("refresh"), format!("0; url={next}"))?;
    for cookie in cookies::keep_token(token, is_https(request)) {
        append(&mut response, header::SET_COOKIE, cookie)?;
    }
    Ok(response)
}

fn append(response: &mut HttpResponse, name: header::HeaderName, value: String) -> Result<()> {
    let value = header::HeaderValue::try_from(value).map_err(|error| Error::internal("signing in", error))?;
    response.headers_mut().append(name, value);
    Ok(())
}

/// It is lax, since it must come back with the issuer's redirect.
fn pending_cookie(request: &HttpRequest, value: &str, seconds: u32) -> String {
    let secure = cookies::secure(is_https(request));
    format!("{COOKIE}={value}; Path=/sign-in/; HttpOnly; SameSite=Lax{secure}; Max-Age={seconds}")
}

fn host(request: &HttpRequest) -> &str {
    request.headers().get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default()
}

/// Nobody signs in over plain HTTP beyond loopback, so there a proxy need not say that it has ended TLS.
fn is_https(request: &HttpRequest) -> bool {
    request.connection_info().scheme() == "https" || !outbound::is_loopback_host(host(request))
}

/// A false `Host` gains nothing, since an issuer takes only the addresses that are registered with it.
fn callback_address(request: &HttpRequest) -> String {
    let scheme = if is_https(request) { "https" } else { "http" };
    format!("{scheme}://{}/sign-in/{}/callback", host(request), segment(request, "issuer"))
}
