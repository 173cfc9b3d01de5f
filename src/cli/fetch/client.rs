//! HTTP requests that are bounded in size and time, and take credentials only where they were meant to go.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::Path;
use std::time::{Duration, Instant};

use ureq::Agent;
use ureq::http::{HeaderMap, StatusCode, Uri};
use ureq::tls::{ClientCert, PrivateKey, RootCerts, TlsConfigBuilder};
use url::{Position, Url};

use super::{Error, Result, Tls};
use manifestry_server::service::{as_utf8, outbound};
use manifestry_value::Code;

const MAX_REDIRECTS: usize = 10;
/// Between tries, for a server that is busy or has failed.
const PAUSES: [Duration; 5] = [
    Duration::from_millis(250),
    Duration::from_millis(500),
    Duration::from_secs(1),
    Duration::from_secs(2),
    Duration::from_secs(3),
];
/// A server that asks for a longer pause gets the usual one.
const MAX_PAUSE: Duration = Duration::from_secs(30);
const MAX_SILENCE: Duration = Duration::from_secs(60);
/// Of the body of an answer that is no success.
const MAX_COMPLAINT_BYTES: u64 = 16 << 10;

pub(super) struct Client {
    timeout: Duration,
    agents: HashMap<(url::Origin, Tls), Agent>,
}

#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub url: &'a Url,
    pub tls: &'a Tls,
    pub max_bytes: u64,
    pub authorization: Option<&'a str>,
    pub accept: &'a str,
    /// Not for archives, which some servers call gzip-encoded because of their name.
    pub allows_gzip: bool,
    /// Makes it a POST, which follows no redirect.
    pub form: Option<&'a str>,
    /// How often it is sent again, at most.
    pub retries: usize,
}

impl<'a> Request<'a> {
    pub fn new(url: &'a Url, tls: &'a Tls, max_bytes: u64) -> Self {
        Request { url, tls, max_bytes, authorization: None, accept: "*/*", allows_gzip: false, form: None, retries: 2 }
    }

    /// Helm is more patient with these than with a repository.
    pub fn to_registry(url: &'a Url, tls: &'a Tls, max_bytes: u64) -> Self {
        Request { retries: PAUSES.len(), ..Request::new(url, tls, max_bytes) }
    }
}

pub(super) struct Answer {
    /// Where the redirects ended.
    pub url: Url,
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Answer {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// Whether it reports a failure that another try may not meet.
    fn may_pass(&self) -> bool {
        matches!(self.status.as_u16(), 408 | 429 | 500..)
    }

    /// `advice` is for when it wants other credentials.
    pub fn success(self, advice: &str) -> Result<Answer> {
        let mut message = format!("{} answered {}", shown(&self.url), self.status);
        let code = match self.status.as_u16() {
            200 => return Ok(self),
            401 | 403 => Code::Unauthenticated,
            404 => Code::NotFound,
            _ if self.may_pass() => Code::Unavailable,
            _ => Code::InvalidValue,
        };
        let body = serde_json::from_slice::<serde_json::Value>(&self.body).unwrap_or_default();
        message.extend(body["errors"][0]["message"].as_str().map(|said| format!(": {said:.200}")));
        message.extend((code == Code::Unauthenticated).then(|| format!("; {advice}")));
        Err(Error { code, message })
    }
}

impl Client {
    pub fn new(timeout: Duration) -> Client {
        Client { timeout, agents: HashMap::new() }
    }

    pub fn send(&mut self, request: Request<'_>) -> Result<Answer> {
        let deadline = Instant::now() + self.timeout;
        let (mut url, mut authorization) = (request.url.clone(), request.authorization);
        let (mut redirects, mut pauses) = (0, PAUSES.into_iter().take(request.retries));
        loop {
            let answer = self.exchange(Request { url: &url, authorization, ..request }, deadline)?;
            match (answer.status.as_u16(), answer.header("location")) {
                (301..=303 | 307 | 308, Some(location)) if request.form.is_none() => {
                    redirects += 1;
                    if redirects > MAX_REDIRECTS {
                        return Err(format!("{} redirects more than {MAX_REDIRECTS} times", shown(request.url)).into());
                    }
                    let next = follow(&url, location)?;
                    authorization = authorization.filter(|_| is_same_server(&url, &next));
                    url = next;
                }
                _ if answer.may_pass()
                    && let Some(usual) = pauses.next() =>
                {
                    let pause = outbound::retry_after(&answer.headers).filter(|it| *it <= MAX_PAUSE).unwrap_or(usual);
                    if Instant::now() + pause >= deadline {
                        return Ok(answer);
                    }
                    std::thread::sleep(pause);
                }
                _ => return Ok(answer),
            }
        }
    }

    fn exchange(&mut self, request: Request<'_>, deadline: Instant) -> Result<Answer> {
        let url = request.url;
        let target = format!("{}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterQuery]);
        let uri = outbound::parse_url(&target).ok_or_else(|| format!("{} is not an HTTP URL", shown(url)))?;
        let agent = self.agent(&uri, request)?;
        let mut head = ureq::http::Request::builder().uri(&uri).header("accept", request.accept);
        let form_type = request.form.map(|_| "application/x-www-form-urlencoded");
        let encoding = request.allows_gzip.then_some("gzip");
        for (name, value) in
            [("authorization", request.authorization), ("content-type", form_type), ("accept-encoding", encoding)]
        {
            head = value.into_iter().fold(head, |head, value| head.header(name, value));
        }
        let time_left = Some(deadline.saturating_duration_since(Instant::now()));
        let sent = match request.form {
            Some(form) => run(&agent, head.method("POST").body(form), time_left),
            None => run(&agent, head.body(()), time_left),
        };
        let (head, body) = sent.map_err(|error| failure(url, &uri, error))?.into_parts();
        let mut answer = Answer { url: url.clone(), status: head.status, headers: head.headers, body: Vec::new() };
        let is_success = answer.status == StatusCode::OK;
        let too_large = || Error::too_large(&shown(url), request.max_bytes);
        if is_success && body.content_length().is_some_and(|length| length > request.max_bytes) {
            return Err(too_large());
        }
        let mut reader: Box<dyn Read> = Box::new(body.into_reader());
        if request.allows_gzip && answer.header("content-encoding") == Some("gzip") {
            reader = Box::new(flate2::read::GzDecoder::new(reader));
        }
        let most = if is_success { request.max_bytes + 1 } else { MAX_COMPLAINT_BYTES };
        match reader.take(most).read_to_end(&mut answer.body) {
            Err(error) if is_success => Err(failure(url, &uri, error.into())),
            Ok(length) if is_success && length as u64 > request.max_bytes => Err(too_large()),
            _ => Ok(answer),
        }
    }

    fn agent(&mut self, uri: &Uri, request: Request<'_>) -> Result<Agent> {
        let key = (request.url.origin(), request.tls.clone());
        if !self.agents.contains_key(&key) {
            self.agents.insert(key.clone(), outbound::agent(uri, tls_config(request.tls)?, self.timeout)?);
        }
        Ok(self.agents[&key].clone())
    }
}

fn run(
    agent: &Agent,
    request: ureq::http::Result<ureq::http::Request<impl ureq::AsSendBody>>,
    time_left: Option<Duration>,
) -> std::result::Result<ureq::http::Response<ureq::Body>, ureq::Error> {
    agent.run(agent.configure_request(request?).timeout_global(time_left).timeout_per_read(Some(MAX_SILENCE)).build())
}

/// Without the user and the query, where passwords and signatures are.
pub(super) fn shown(url: &Url) -> String {
    format!("{}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterPath])
}

/// Where a server sends us next. What began with TLS keeps it.
pub(super) fn follow(from: &Url, link: &str) -> Result<Url> {
    match from.join(link) {
        Ok(to) if to.scheme() == "https" || to.scheme() == from.scheme() => Ok(to),
        Ok(to) => Err(format!("{} leads to {}, which is not https", shown(from), shown(&to)).into()),
        Err(error) => Err(format!("{} leads to something that is not a URL: {error}", shown(from)).into()),
    }
}

/// The same scheme, host and port; or the same host, moving to https.
pub(super) fn is_same_server(from: &Url, to: &Url) -> bool {
    let is_upgrade = to.scheme() == "https" && to.host() == from.host() && from.port().or(to.port()).is_none();
    from.origin() == to.origin() || is_upgrade
}

fn failure(url: &Url, uri: &Uri, error: ureq::Error) -> Error {
    let tls = outbound::tls_error(&error);
    let advice = match tls {
        _ if outbound::is_from_unknown_authority(&error) => "; name its authority with --ca-file",
        Some(rustls::Error::InvalidMessage(_)) => "; a registry without TLS needs --plain-http",
        _ => "",
    };
    let is_outage = match &error {
        ureq::Error::Io(error) => !matches!(error.kind(), io::ErrorKind::InvalidData | io::ErrorKind::InvalidInput),
        ureq::Error::Timeout(_) | ureq::Error::HostNotFound | ureq::Error::ConnectionFailed => true,
        _ => false,
    };
    let code = if is_outage && tls.is_none() { Code::Unavailable } else { Code::InvalidValue };
    Error::new(code, format!("cannot get {}{}: {error}{advice}", shown(url), outbound::route(uri)))
}

fn tls_config(tls: &Tls) -> Result<TlsConfigBuilder> {
    let read = |path: &Path| std::fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display()));
    let certificates = |path: &Path| -> Result<Vec<_>> {
        Ok(outbound::certificates(&read(path)?)
            .ok_or_else(|| format!("{} holds no PEM certificate", path.display()))?)
    };
    let roots = tls.ca_file.as_deref().map(certificates).transpose()?;
    let identity = match (&tls.cert_file, &tls.key_file) {
        (None, None) => None,
        (Some(chain), Some(key)) => {
            let no_key = |_| format!("{} holds no PEM private key", key.display());
            Some(ClientCert::new_with_certs(
                &certificates(chain)?,
                PrivateKey::from_pem(&as_utf8(&read(key)?)).map_err(no_key)?,
            ))
        }
        _ => return Err("--cert-file and --key-file go together".to_owned().into()),
    };
    let roots = roots.map_or(RootCerts::PlatformVerifier, |roots| RootCerts::new_with_certs(&roots));
    Ok(outbound::trusting(roots).client_cert(identity).disable_verification(tls.skip_verification))
}
