//! Signing in and out. The cookie is the token itself, so it is checked on every request and only this folder reads it.

mod cookies;
pub mod issuer;

use actix_web::http::header;
use actix_web::{HttpMessage, HttpRequest, HttpResponse, ResponseError};
use maud::html;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;

pub use self::cookies::token as cookie;
use super::layout::View;
use super::parts::sentence;
use crate::http::extract::body::Body;
use crate::http::extract::caller::{self, Actor};
use crate::http::extract::query::Query;
use crate::service::{Caller, Error, Result, Scope};
use manifestry_engine::model::Permission;

#[derive(Deserialize)]
struct SignIn {
    token: String,
    #[serde(default)]
    next: String,
}

#[derive(Deserialize)]
pub struct Destination {
    #[serde(default)]
    next: String,
}

/// Left among a request's extensions when its token is valid, but opens no page.
struct CannotRead;

pub async fn visitor(request: &HttpRequest) -> Result<Caller> {
    let (header, cookie) = (caller::secret(request), cookie(request));
    match reader(request, header.as_deref().or(cookie.as_deref())).await {
        // A browser keeps sending a password that it was once given, which would undo every sign-in.
        Err(error) if calls_for_form(&error) && header.is_some() && cookie.is_some() => {
            request.extensions_mut().remove::<CannotRead>();
            reader(request, cookie.as_deref()).await
        }
        outcome => outcome,
    }
}

async fn reader(request: &HttpRequest, token: Option<&str>) -> Result<Caller> {
    let caller = caller::authenticate(request, token).await.inspect_err(|error| {
        if matches!(error, Error::Forbidden(_)) {
            request.extensions_mut().insert(CannotRead);
        }
    })?;
    if caller.may(Permission::Read, Scope::Anywhere) {
        return Ok(caller);
    }
    request.extensions_mut().insert(CannotRead);
    let what_it_does = match caller.may(Permission::Pull, Scope::Anywhere) {
        true => "has only `pull`, which lets a cluster fetch manifests",
        false => "has no permission",
    };
    Err(Error::Forbidden(format!("the token {} {what_it_does}; the pages need one with `read`", caller.actor())))
}

pub fn comes_from_elsewhere(request: &HttpRequest) -> bool {
    request.headers().get("sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none")
}

pub async fn show(request: HttpRequest, Query(Destination { next }): Query<Destination>) -> Result<HttpResponse> {
    visitor(&request).await?;
    Ok(HttpResponse::SeeOther().insert_header((header::LOCATION, own_path(&next))).finish())
}

pub async fn sign_in(request: HttpRequest, body: Body) -> Result<HttpResponse> {
    let SignIn { token, next } = body.form(64 << 10, "64 KiB").await?;
    match reader(&request, Some(token.trim())).await {
        Ok(_) => Ok(go_to(own_path(&next), cookies::keep_token(token.trim(), is_sent_over_https(&request)))),
        Err(error) if calls_for_form(&error) => Ok(form(&request, &next, &error, true)),
        Err(error) => Err(error),
    }
}

pub async fn sign_out(request: HttpRequest) -> HttpResponse {
    go_to("/", cookies::drop_token(&request, is_sent_over_https(&request)))
}

/// The form, if the error is that the request came with no token, or with one that opens no page.
pub fn challenge(request: &HttpRequest, error: &Error) -> Option<HttpResponse> {
    let is_about_the_token = match error {
        Error::Forbidden(_) => request.extensions().contains::<CannotRead>(),
        error => calls_for_form(error),
    };
    let had_token = caller::secret(request).or_else(|| cookie(request)).is_some();
    let wanted = request.uri().path_and_query().map_or("/", |wanted| wanted.as_str());
    is_about_the_token.then(|| form(request, wanted, error, had_token))
}

/// Whether signing in another way could help. A session at an issuer that is down must not hide the form.
fn calls_for_form(error: &Error) -> bool {
    matches!(error, Error::Unauthenticated(_) | Error::Forbidden(_) | Error::IssuerUnavailable)
}

fn form(request: &HttpRequest, next: &str, error: &Error, had_token: bool) -> HttpResponse {
    let (next, refusal) = (own_path(next), had_token.then(|| error.to_string()));
    let refusal = refusal.as_deref();
    let issuers = caller::service_of(request).sign_in_issuers();
    let then = format!("?next={}", utf8_percent_encode(next, NON_ALPHANUMERIC));
    let content = html! {
        form.card.sign-in #sign-in method="post" action="/sign-in" {
            h1 { "Sign in" }
            @if let Some(refusal) = refusal { p.notice.bad #refusal role="alert" { (sentence(refusal)) } }
            @for issuer in &issuers { a.button.issuer href={ "/sign-in/" (issuer) (then) } { "Sign in with " (issuer) } }
            p.quiet {
                @if issuers.is_empty() { "Use" } @else { "Or use" }
                " a token that has the " code { "read" } " permission, or the admin token."
            }
            label for="token" { "Token" }
            input #token name="token" type="password" required autofocus[issuers.is_empty()] autocomplete="current-password"
                aria-describedby=[refusal.map(|_| "refusal")];
            input type="hidden" name="next" value=(next);
            button.primary { "Sign in" }
            // A strict cookie stays behind when a link on another site is followed, but not on the next click.
            // That click must lead to another address, or with an anchor it would only scroll.
            @if comes_from_elsewhere(request) {
                p.quiet {
                    "Already signed in? "
                    a #continue href={ "/sign-in" (then) } { "Continue" }
                }
            }
        }
    };
    // The log names a refused token, but the page offers it no navigation.
    let actor = request.extensions_mut().remove::<Actor>();
    let mut response = View::new("Sign in", None, content).respond(request, error.status_code());
    if let Some(actor) = actor {
        request.extensions_mut().insert(actor);
    }
    // A Basic challenge would make the browser cover the form with a dialog of its own.
    let challenge = header::HeaderValue::from_static(r#"Bearer realm="manifestry""#);
    response.headers_mut().insert(header::WWW_AUTHENTICATE, challenge);
    response
}

/// TLS may end at a proxy, so only the browser knows whether it was used for a form.
fn is_sent_over_https(request: &HttpRequest) -> bool {
    request.headers().get(header::ORIGIN).is_some_and(|origin| origin.as_bytes().starts_with(b"https:"))
}

fn go_to(path: &str, cookies: impl Iterator<Item = String>) -> HttpResponse {
    let mut response = HttpResponse::SeeOther();
    for cookie in cookies {
        response.append_header((header::SET_COOKIE, cookie));
    }
    response.insert_header((header::LOCATION, path)).finish()
}

/// `path`, unless a browser could take it for an address on another host.
fn own_path(path: &str) -> &str {
    let is_plain = path.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
    if is_plain && path.starts_with('/') && !path.starts_with("//") { path } else { "/" }
}
