//! The HTTP client of webhooks, of requests to issuers, and of the command line.

mod forwarding;
mod proxy;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use percent_encoding::percent_decode_str;
use rustls::crypto::CryptoProvider;
use ureq::http::uri::Authority;
use ureq::http::{HeaderMap, Uri, header};
use ureq::tls::{Certificate, PemItem, RootCerts, TlsConfig, TlsConfigBuilder, parse_pem};
use ureq::unversioned::resolver::DefaultResolver;
use ureq::{Agent, ProxyProtocol};

use self::forwarding::Forwarder;

const CONNECT_TIME: Duration = Duration::from_secs(10);

/// An `http` or `https` URL with a host, and a port that is one if it has any.
pub fn parse_url(text: &str) -> Option<Uri> {
    let url: Uri = text.parse().ok()?;
    let (authority, host) = (url.authority()?, url.host().filter(|host| !host.is_empty())?);
    let has_valid_port = authority.port_u16().is_some() || authority.as_str().ends_with(host);
    (matches!(url.scheme_str()?, "http" | "https") && has_valid_port).then_some(url)
}

/// Whether nobody on the way can read or change what is sent there.
pub fn is_private_channel(url: &Uri) -> bool {
    url.scheme_str() == Some("https") || is_loopback(url)
}

pub fn is_loopback(url: &Uri) -> bool {
    url.host().is_some_and(is_loopback_host)
}

/// `host` may have a port.
pub fn is_loopback_host(host: &str) -> bool {
    let Some(authority) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else { return false };
    let name = authority.host().trim_matches(['[', ']']);
    name.eq_ignore_ascii_case("localhost") || name.parse::<IpAddr>().is_ok_and(|ip| ip.to_canonical().is_loopback())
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
///
/// It is only for the server of `url`, which decides its proxy. An error says that this proxy cannot be used.
pub fn agent(url: &Uri, tls: TlsConfigBuilder, timeout: Duration) -> Result<Agent, String> {
    let tls = tls.unversioned_rustls_crypto_provider(cryptography()).build();
    let config = |proxy| {
        Agent::config_builder()
            .tls_config(tls.clone())
            .user_agent(concat!("manifestry/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(CONNECT_TIME))
            .timeout_global(Some(timeout))
            .proxy(proxy)
    };
    Ok(match proxy::setting(url).map(|(variable, value)| proxy::parse(variable, &value)).transpose()? {
        Some(proxy) if url.scheme_str() == Some("http") && proxy.protocol() != ProxyProtocol::Socks5h => {
            let forwarder = Forwarder { proxy: proxy.uri().clone(), direct: config(None).build() };
            let config = config(Some(proxy)).max_idle_connections(0).build();
            Agent::with_parts(config, forwarder, DefaultResolver::default())
        }
        proxy => config(proxy).build().new_agent(),
    })
}

pub fn cryptography() -> Arc<CryptoProvider> {
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but sqlx uses it and it needs no CMake")]
    Arc::new(rustls::crypto::ring::default_provider())
}

/// The settings for a server whose certificate comes from one of `roots`.
pub fn trusting(roots: RootCerts) -> TlsConfigBuilder {
    TlsConfig::builder().root_certs(roots)
}

/// For a message about `url`: the words that name its proxy, if it has one.
pub fn route(url: &Uri) -> String {
    proxy::setting(url).map(|(variable, _)| format!(" through the proxy in {variable}")).unwrap_or_default()
}

/// Those of a PEM file, if it has any.
pub fn certificates(pem: &[u8]) -> Option<Vec<Certificate<'static>>> {
    let pem = super::as_utf8(pem);
    let found = Vec::from_iter(parse_pem(&pem).map_while(Result::ok).filter_map(|item| match item {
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

/// The pause that an answer asks for: seconds, or a date, which is counted from the server's own if it gives one.
pub fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = |name| headers.get(name)?.to_str().ok().filter(|text| !text.is_empty());
    let date = |text| DateTimeParser::new().parse_timestamp(text).ok();
    let asked = text(header::RETRY_AFTER)?;
    if asked.bytes().all(|byte| byte.is_ascii_digit()) {
        return Some(asked.parse().map_or(Duration::MAX, Duration::from_secs));
    }
    date(asked)?.duration_since(text(header::DATE).and_then(date).unwrap_or_else(Timestamp::now)).try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_localhost_and_loopback_addresses_are_loopback() {
        for host in ["localhost", "LOCALHOST:8080", "127.0.0.1:1", "127.8.8.8", "[::1]:8080"] {
            assert!(is_loopback_host(host), "{host}");
        }
        for host in ["", "example.com", "localhost.example.com", "127.0.0.1.example.com", "a@localhost", "0.0.0.0"] {
            assert!(!is_loopback_host(host), "{host}");
        }
    }

    #[test]
    fn a_password_is_not_shown_whether_or_not_its_url_parses() {
        assert_eq!(without_credentials("https://me:hunter2@example.com/a"), "https://example.com/a");
        for url in ["https://me:hunter2 @example.com", "https://me:hunter2/@example.com", "me:hunter2@example.com"] {
            assert!(!without_credentials(url).contains("hunter2"), "{url}");
        }
    }
}
