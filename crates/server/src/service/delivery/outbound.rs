//! The HTTP client of webhooks and of the command line.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::percent_decode_str;
use ureq::Agent;
use ureq::http::Uri;
use ureq::tls::{Certificate, PemItem, RootCerts, TlsConfig, TlsConfigBuilder, parse_pem};

const CONNECT_TIME: Duration = Duration::from_secs(10);

/// An `http` or `https` URL with a host, and a port that is one if it has any.
pub fn parse_url(text: &str) -> Option<Uri> {
    let url: Uri = text.parse().ok()?;
    let (authority, host) = (url.authority()?, url.host().filter(|host| !host.is_empty())?);
    let has_valid_port = authority.port_u16().is_some() || authority.as_str().ends_with(host);
    (matches!(url.scheme_str()?, "http" | "https") && has_valid_port).then_some(url)
}

/// The URL as it may be shown. In one that does not parse, any part could be the password.
pub fn without_credentials(url: &str) -> String {
    let Some(parsed) = parse_url(url) else { return "(a malformed URL)".into() };
    let credentials = parsed.authority().and_then(|authority| Some(authority.as_str().rsplit_once('@')?.0));
    credentials.map_or_else(|| url.into(), |credentials| url.replacen(&format!("{credentials}@"), "", 1))
}

/// The `Authorization` for a URL's user and password. ureq would send them still percent-encoded.
pub fn basic_credentials(url: &Uri) -> Option<String> {
    let (credentials, _) = url.authority()?.as_str().rsplit_once('@')?;
    let mut pair = Vec::from_iter(percent_decode_str(credentials));
    pair.extend((!credentials.contains(':')).then_some(b':'));
    Some(format!("Basic {}", BASE64_STANDARD.encode(pair)))
}

/// It follows no redirect, which would take a signed body or a token to where nobody sent it.
pub fn agent(url: &Uri, roots: RootCerts, timeout: Duration) -> Agent {
    agent_with(url, TlsConfig::builder().root_certs(roots), timeout)
}

pub fn agent_with(url: &Uri, tls: TlsConfigBuilder, timeout: Duration) -> Agent {
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but sqlx uses it and it needs no CMake")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config = Agent::config_builder()
        .tls_config(tls.unversioned_rustls_crypto_provider(provider).build())
        .user_agent(concat!("manifestry/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_connect(Some(CONNECT_TIME))
        .timeout_global(Some(timeout));
    // Through the environment's proxy, loopback would be the proxy's own.
    if is_loopback(url) { config.proxy(None) } else { config }.build().new_agent()
}

/// Those of a PEM file, if it has any.
pub fn certificates(pem: &[u8]) -> Option<Vec<Certificate<'static>>> {
    let found = Vec::from_iter(parse_pem(pem).map_while(Result::ok).filter_map(|item| match item {
        PemItem::Certificate(certificate) => Some(certificate),
        _ => None,
    }));
    (!found.is_empty()).then_some(found)
}

/// What went wrong in TLS, if that is why a request failed.
pub fn tls_error(error: &ureq::Error) -> Option<&rustls::Error> {
    match error {
        ureq::Error::Rustls(error) => Some(error),
        ureq::Error::Io(error) => error.get_ref()?.downcast_ref(),
        _ => None,
    }
}

pub fn is_from_unknown_authority(error: &ureq::Error) -> bool {
    matches!(tls_error(error), Some(rustls::Error::InvalidCertificate(rustls::CertificateError::UnknownIssuer)))
}

fn is_loopback(url: &Uri) -> bool {
    let host = url.host().unwrap_or_default().trim_matches(['[', ']']);
    host.eq_ignore_ascii_case("localhost") || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_is_not_shown_whether_or_not_its_url_parses() {
        assert_eq!(without_credentials("https://me:hunter2@example.com/a"), "https://example.com/a");
        for url in ["https://me:hunter2 @example.com", "https://me:hunter2/@example.com", "me:hunter2@example.com"] {
            assert!(!without_credentials(url).contains("hunter2"), "{url}");
        }
    }
}
