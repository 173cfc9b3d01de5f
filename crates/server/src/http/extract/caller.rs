//! Who is asking: the [`Caller`] that every use case needs, from a request's `Authorization`.

use std::sync::Arc;

use actix_web::dev::Payload;
use actix_web::http::header;
use actix_web::{FromRequest, HttpMessage, HttpRequest, web};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use futures_util::future::LocalBoxFuture;

use crate::service::{Caller, Error, Result, Service};

/// Left among a request's extensions once it is known who made it.
pub struct Actor(pub Arc<str>);

impl FromRequest for Caller {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Caller>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let request = request.clone();
        Box::pin(async move { authenticate(&request, secret(&request).as_deref()).await })
    }
}

pub async fn authenticate(request: &HttpRequest, secret: Option<&str>) -> Result<Caller> {
    let mut caller = service_of(request).authenticate(secret).await?;
    super::peer::of(request).into_iter().for_each(|peer| caller.watch(peer));
    request.extensions_mut().insert(Actor(caller.actor().clone()));
    Ok(caller)
}

pub fn service_of(request: &HttpRequest) -> &web::Data<Service> {
    request.app_data().expect("the application is built with its service")
}

/// A bearer token, or the password of Basic, which is all that kubectl, kustomize and OCI clients can send.
pub fn secret(request: &HttpRequest) -> Option<String> {
    let value = str::from_utf8(request.headers().get(header::AUTHORIZATION)?.as_bytes()).ok()?;
    let (scheme, credentials) = value.split_once(' ')?;
    if scheme.eq_ignore_ascii_case("bearer") {
        return Some(credentials.trim().into());
    }
    let pair = BASE64_STANDARD.decode(credentials.trim()).ok().filter(|_| scheme.eq_ignore_ascii_case("basic"))?;
    Some(str::from_utf8(&pair).ok()?.split_once(':')?.1.into())
}
