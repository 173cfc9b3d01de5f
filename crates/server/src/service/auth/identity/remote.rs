//! Requests to an issuer. They block, follow no redirect, and go only to HTTPS or, for an issuer there, to loopback.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::http::{Method, Request, Response, StatusCode, Uri, header};
use ureq::tls::RootCerts;

use crate::service::outbound;

const TIMEOUT: Duration = Duration::from_secs(5);
const LONGEST_ANSWER: u64 = 1 << 20;

/// How to reach one issuer. Its files are read for each request, since they may be renewed.
#[derive(PartialEq)]
pub(super) struct Remote {
    pub url: String,
    pub keys_url: Option<String>,
    pub ca_file: Option<PathBuf>,
    /// A Kubernetes API server shows its keys only to a bearer.
    pub token_file: Option<PathBuf>,
}

/// An issuer for pipelines or clusters has only the first two.
#[derive(Default, Deserialize)]
pub(super) struct Discovery {
    issuer: String,
    jwks_uri: String,
    pub authorization_endpoint: Option<String>,
    pub token_endpoint: Option<String>,
    pub scopes_supported: Option<Vec<String>>,
    pub token_endpoint_auth_methods_supported: Option<Vec<String>>,
}

impl Remote {
    pub fn keys(&self) -> Result<(Discovery, Vec<Value>), String> {
        #[derive(Deserialize)]
        struct KeySet {
            keys: Vec<Value>,
        }
        let discovery = match &self.keys_url {
            Some(url) => Discovery { issuer: self.url.clone(), jwks_uri: url.clone(), ..Discovery::default() },
            None => self.get(&format!("{}/.well-known/openid-configuration", self.url.trim_end_matches('/')))?,
        };
        if discovery.issuer != self.url {
            return Err(format!("it calls itself {:?}, and `url` must be exactly that", discovery.issuer));
        }
        let KeySet { keys } = self.get(&discovery.jwks_uri)?;
        Ok((discovery, keys))
    }

    /// An address that the issuer or its settings name, if it is safe to use.
    pub fn address(&self, text: &str) -> Result<Uri, String> {
        let own = self.keys_url.as_ref().unwrap_or(&self.url);
        let is_local = outbound::parse_url(own).is_some_and(|own| outbound::is_loopback(&own));
        let is_safe = |url: &Uri| url.scheme_str() == Some("https") || is_local && outbound::is_loopback(url);
        outbound::parse_url(text).filter(is_safe).ok_or_else(|| format!("{text:?} is not an https:// URL"))
    }

    pub fn send(&self, request: Request<Vec<u8>>) -> Result<Response<Vec<u8>>, String> {
        let url = self.address(&request.uri().to_string())?;
        let roots = self.ca_file.as_deref().map_or(Ok(RootCerts::PlatformVerifier), authorities)?;
        let agent = outbound::agent(&url, outbound::trusting(roots), TIMEOUT)?;
        let answer = if request.method() == Method::GET { agent.run(request.map(drop)) } else { agent.run(request) };
        let answer = answer.map(Response::into_parts).and_then(|(head, mut body)| {
            Ok(Response::from_parts(head, body.with_config().limit(LONGEST_ANSWER).read_to_vec()?))
        });
        answer.map_err(|error| match outbound::is_from_unknown_authority(&error) {
            true => format!("the certificate of {url} is from an unknown authority; name that in `caFile`"),
            false => format!("no answer from {url}{}: {error}", outbound::route(&url)),
        })
    }

    fn get<T: DeserializeOwned>(&self, url: &str) -> Result<T, String> {
        let mut request = Request::get(self.address(url)?);
        if let Some(file) = &self.token_file {
            request = request.header(header::AUTHORIZATION, format!("Bearer {}", secret(file)?));
        }
        let answer = self.send(request.body(Vec::new()).map_err(|error| format!("cannot ask {url}: {error}"))?)?;
        match answer.status() {
            StatusCode::OK => serde_json::from_slice(answer.body()).map_err(|error| format!("in {url}: {error}")),
            status => Err(format!("{url} answered {status}")),
        }
    }
}

pub(super) fn authorities(file: &Path) -> Result<RootCerts, String> {
    let found = outbound::certificates(&crate::service::read_setting(file)?);
    Ok(RootCerts::new_with_certs(&found.ok_or_else(|| format!("{} holds no PEM certificate", file.display()))?))
}

pub(super) fn secret(file: &Path) -> Result<String, String> {
    let text = String::from_utf8(crate::service::read_setting(file)?).unwrap_or_default();
    match text.trim() {
        text if text.is_empty() || text.contains(|it: char| it.is_control() || it == char::REPLACEMENT_CHARACTER) => {
            Err(format!("{} must hold one line of text", file.display()))
        }
        text => Ok(text.into()),
    }
}
