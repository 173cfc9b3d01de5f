//! Signing in and out. The cookie is the token itself, so it is checked on every request and only this file reads it.

use actix_web::http::header;
use actix_web::{HttpMessage, HttpRequest, HttpResponse, ResponseError};
use maud::html;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::Deserialize;

use super::layout::View;
use super::parts::sentence;
use crate::http::extract::body::Body;
use crate::http::extract::caller::{self, Actor};
use crate::http::extract::query::Query;
use crate::service::{Caller, Error, Result, Scope};
use manifestry_engine::model::Permission;

const COOKIE: &str = "manifestry_token";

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
        Err(Error::Unauthenticated(_) | Error::Forbidden(_)) if header.is_some() && cookie.is_some() => {
            request.extensions_mut().remove::<CannotRead>();
            reader(request, cookie.as_deref()).await
        }
        outcome => outcome,
    }
}

async fn reader(request: &HttpRequest, token: Option<&str>) -> Result<Caller> {
    let caller = caller::authenticate(request, token).await?;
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

pub fn cookie(request: &HttpRequest) -> Option<String> {
    // As bytes, because another application on this host may have set a cookie that is not ASCII.
    let mut pairs =
        request.headers().get_all(header::COOKIE).flat_map(|all| all.as_bytes().split(|byte| *byte == b';'));
    let value = pairs.find_map(|pair| str::from_utf8(pair).ok()?.trim().strip_prefix(COOKIE)?.strip_prefix('='))?;
    Some(percent_decode_str(value).decode_utf8_lossy().into())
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
        Ok(_) => Ok(go_to(own_path(&next), set_cookie(&request, token.trim()))),
        Err(error @ (Error::Unauthenticated(_) | Error::Forbidden(_))) => Ok(form(&request, &next, &error, true)),
        Err(error) => Err(error),
    }
}

pub async fn sign_out(request: HttpRequest) -> HttpResponse {
    go_to("/", set_cookie(&request, "") + "; Max-Age=0")
}

/// The form, if the error is that the request came with no token, or with one that opens no page.
pub fn challenge(request: &HttpRequest, error: &Error) -> Option<HttpResponse> {
    let is_about_the_token = match error {
        Error::Unauthenticated(_) => true,
        Error::Forbidden(_) => request.extensions().contains::<CannotRead>(),
        _ => false,
    };
    let had_token = caller::secret(request).or_else(|| cookie(request)).is_some();
    let wanted = request.uri().path_and_query().map_or("/", |wanted| wanted.as_str());
    is_about_the_token.then(|| form(request, wanted, error, had_token))
}

fn form(request: &HttpRequest, next: &str, error: &Error, had_token: bool) -> HttpResponse {
    let (next, refusal) = (own_path(next), had_token.then(|| error.to_string()));
    let refusal = refusal.as_deref();
    let content = html! {
        form.card.sign-in #sign-in method="post" action="/sign-in" {
            h1 { "Sign in" }
            p.quiet { "Use a token that has the " code { "read" } " permission, or the admin token." }
            @if let Some(refusal) = refusal { p.notice.bad #refusal role="alert" { (sentence(refusal)) } }
            label for="token" { "Token" }
            input #token name="token" type="password" required autofocus autocomplete="current-password"
                aria-describedby=[refusal.map(|_| "refusal")];
            input type="hidden" name="next" value=(next);
            button.primary { "Sign in" }
            // A strict cookie stays behind when a link on another site is followed, but not on the next click.
            // That click must lead to another address, or with an anchor it would only scroll.
            @if comes_from_elsewhere(request) {
                p.quiet {
                    "Already signed in? "
                    a #continue href={ "/sign-in?next=" (utf8_percent_encode(next, NON_ALPHANUMERIC)) } { "Continue" }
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

fn set_cookie(request: &HttpRequest, token: &str) -> String {
    // TLS ends at a proxy, so only the browser knows whether it was used.
    let is_https = request.headers().get(header::ORIGIN).is_some_and(|origin| origin.as_bytes().starts_with(b"https:"));
    let secure = if is_https { "; Secure" } else { "" };
    format!("{COOKIE}={}; Path=/; HttpOnly; SameSite=Strict{secure}", utf8_percent_encode(token, NON_ALPHANUMERIC))
}

fn go_to(path: &str, cookie: String) -> HttpResponse {
    HttpResponse::SeeOther()
        .insert_header((header::LOCATION, path))
        .insert_header((header::SET_COOKIE, cookie))
        .finish()
}

/// `path`, unless a browser could take it for an address on another host.
fn own_path(path: &str) -> &str {
    let is_plain = path.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
    if is_plain && path.starts_with('/') && !path.starts_with("//") { path } else { "/" }
}
