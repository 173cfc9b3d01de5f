//! Requests to a server, and what to say when one fails.

use std::fmt::Display;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::http::{HeaderMap, Method, Request, Response, StatusCode, Uri, header};
use ureq::tls::RootCerts;

use super::credentials;
use crate::cli::diagnostics::DiagnosticsArgs;
use crate::cli::{Failure, files};
use manifestry_engine::model::{Diagnostic, Report};
use manifestry_server::service::{AppliedRender, outbound};
use manifestry_value::Code;

const MAX_ANSWER_BYTES: u64 = 1 << 30;

#[derive(clap::Args)]
#[command(next_help_heading = "Server")]
pub(in crate::cli) struct ServerArgs {
    /// The server's address
    #[arg(
        long,
        env = "MANIFESTRY_SERVER",
        hide_env_values = true,
        default_value = "http://127.0.0.1:8080",
        value_name = "URL"
    )]
    server: String,
    /// The token; prefer the variable, since other users of a machine can read flags
    #[arg(long, env = "MANIFESTRY_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Without a token, in GitHub Actions: the audience of the ID token to ask for
    #[arg(long, env = "MANIFESTRY_AUDIENCE", default_value = "manifestry")]
    audience: String,
    /// Trust the certificate authorities in this PEM file, instead of the system's
    #[arg(long, env = "MANIFESTRY_CA_FILE", value_name = "FILE")]
    ca_file: Option<PathBuf>,
    /// How long to wait for the server, over all tries
    #[arg(long, default_value_t = 300, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
}

// The flags of a command that only talks to a server. A doc comment would take the place of the command's help.
#[derive(clap::Args)]
pub(super) struct ClientArgs {
    #[command(flatten)]
    diagnostics: DiagnosticsArgs,
    #[command(flatten)]
    server: ServerArgs,
}

pub(in crate::cli) struct Client<'a> {
    args: &'a ServerArgs,
    pub diagnostics: &'a DiagnosticsArgs,
    roots: RootCerts,
    token: Option<&'a str>,
}

#[derive(Clone, Default)]
pub(super) struct Query(Vec<(&'static str, String)>);

/// A success.
pub(super) struct Answer {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

/// Why a request came to nothing.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Problem {
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    pub renders: Vec<AppliedRender>,
}

impl Query {
    pub fn with(mut self, name: &'static str, value: &Option<impl Display>) -> Self {
        self.0.extend(value.iter().map(|value| (name, value.to_string())));
        self
    }

    pub fn flag(self, name: &'static str, is_set: bool) -> Self {
        self.with(name, &is_set.then_some(true))
    }
}

impl ClientArgs {
    pub fn client(&self) -> Result<Client<'_>, Failure> {
        self.server.client(&self.diagnostics)
    }
}

impl ServerArgs {
    pub fn client<'a>(&'a self, diagnostics: &'a DiagnosticsArgs) -> Result<Client<'a>, Failure> {
        // After a `?` or `#`, `dryRun` would be lost.
        if self.server.contains(['?', '#']) || outbound::parse_url(&self.server).is_none() {
            return Err(Failure::Usage("--server must be an http:// or https:// URL with no query".into()));
        }
        Ok(Client { args: self, diagnostics, roots: self.roots()?, token: self.token()? })
    }

    fn token(&self) -> Result<Option<&str>, Failure> {
        match self.token.as_deref().map(str::trim).filter(|token| !token.is_empty()) {
            Some(token) if token.contains(char::is_control) => {
                Err(Failure::Usage("--token holds a control character".into()))
            }
            token => Ok(token),
        }
    }

    fn roots(&self) -> Result<RootCerts, Failure> {
        let Some(path) = &self.ca_file else { return Ok(RootCerts::PlatformVerifier) };
        let file = files::read(path)?;
        let certificates = outbound::certificates(&file.bytes)
            .ok_or_else(|| Failure::Usage(format!("{} holds no PEM certificate", file.name)))?;
        Ok(RootCerts::new_with_certs(&certificates))
    }
}

impl Client<'_> {
    pub(super) fn server(&self) -> &str {
        self.args.server.trim_end_matches('/')
    }

    pub(super) fn timeout(&self) -> Duration {
        Duration::from_secs(self.args.timeout.into())
    }

    pub(super) fn has_token(&self) -> bool {
        self.token.is_some()
    }

    pub(super) fn url(&self, path: &str, query: &Query) -> Result<Uri, Failure> {
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(&query.0).finish();
        outbound::parse_url(&format!("{}{path}?{query}", self.server()))
            .ok_or_else(|| Failure::Usage("--message, --author, --source or another value is too long".into()))
    }

    pub(super) fn send(&self, method: &Method, url: &Uri, body: &[u8]) -> Result<Answer, Problem> {
        let bearer = |token: &str| format!("Bearer {token}");
        self.send_as(method, url, body, &|| match self.token.map(bearer).or_else(|| outbound::basic_credentials(url)) {
            None => Ok(credentials::find(self, url, &self.args.audience)?.as_deref().map(bearer)),
            given => Ok(given),
        })
    }

    /// For signing in.
    pub(super) fn ask_anonymously<T: DeserializeOwned>(
        &self,
        method: &Method,
        path: &str,
        body: &[u8],
    ) -> Result<T, Problem> {
        let url = self.url(path, &Query::default()).map_err(|_| unavailable("--server is too long".into()))?;
        self.read(&self.send_as(method, &url, body, &|| Ok(None))?)
    }

    /// `authorization` is asked for each try.
    fn send_as(
        &self,
        method: &Method,
        url: &Uri,
        body: &[u8],
        authorization: &dyn Fn() -> Result<Option<String>, Problem>,
    ) -> Result<Answer, Problem> {
        let deadline = Instant::now() + self.timeout();
        let send = || {
            let credentials = authorization()?;
            let (tls, time_left) = (outbound::trusting(self.roots.clone()), deadline - Instant::now());
            let agent = outbound::agent(url, tls, time_left).map_err(unavailable)?;
            let request = Request::builder().method(method).uri(url);
            let request = credentials.iter().fold(request, |request, it| request.header(header::AUTHORIZATION, it));
            let run = || match *method {
                Method::POST => agent.run(request.body(body)?),
                _ => agent.run(request.body(())?),
            };
            Ok::<_, Problem>(run())
        };
        let mut answer = send()?;
        while let Some(pause) = answer.as_ref().ok().and_then(pause_after)
            && Instant::now() + pause < deadline
        {
            self.diagnostics
                .note(&format!("the server is busy with this token; trying again in {} s", pause.as_secs()));
            std::thread::sleep(pause);
            answer = send()?;
        }
        let answer = answer.map(Response::into_parts).and_then(|(head, mut body)| {
            let body = body.with_config().limit(MAX_ANSWER_BYTES).read_to_vec()?;
            Ok(Answer { status: head.status, headers: head.headers, body })
        });

        let server = outbound::without_credentials(&self.args.server);
        match answer {
            Ok(answer) if answer.status.is_success() => Ok(answer),
            Ok(answer) => Err(self
                .read::<Problem>(&answer)
                .ok()
                .filter(|it| !it.errors.is_empty())
                .unwrap_or_else(|| self.foreign(&answer))),
            Err(error) if outbound::is_from_unknown_authority(&error) => Err(unavailable(format!(
                "the certificate of {server} is from an unknown authority; name that with --ca-file"
            ))),
            Err(error) => Err(unavailable(format!("no answer from {server}{}: {error}", outbound::route(url)))),
        }
    }

    /// A proxy's own page, even one with the status 200, must not pass for a success.
    pub(super) fn read<T: DeserializeOwned>(&self, answer: &Answer) -> Result<T, Problem> {
        serde_json::from_slice(&answer.body).map_err(|_| self.foreign(answer))
    }

    fn foreign(&self, Answer { status, .. }: &Answer) -> Problem {
        let server = outbound::without_credentials(&self.args.server);
        unavailable(match *status {
            StatusCode::TOO_MANY_REQUESTS => format!("{server} answered {status}, and --timeout allows no more tries"),
            _ => format!("{server} answered {status}, and not as Manifestry does; check --server"),
        })
    }

    /// Prints the problem.
    pub(super) fn failure(&self, Problem { errors, warnings, .. }: Problem) -> Failure {
        self.diagnostics.print(&Report { errors, warnings, ..Report::default() }).err().unwrap_or(Failure::Documents)
    }

    /// A request that must succeed. Every answer of Manifestry's has an id, which tells it from a proxy's page.
    pub(super) fn call(&self, method: &Method, path: &str, query: &Query, body: &[u8]) -> Result<Answer, Failure> {
        let is_page = |it: &Answer| {
            it.headers.get(header::CONTENT_TYPE).is_some_and(|it| it.as_bytes().starts_with(b"text/html"))
        };
        let answer = self.send(method, &self.url(path, query)?, body);
        let answer = answer.and_then(|it| {
            if it.headers.contains_key("x-request-id") && !is_page(&it) { Ok(it) } else { Err(self.foreign(&it)) }
        });
        answer.map_err(|problem| self.failure(problem))
    }

    pub(super) fn json<T: DeserializeOwned>(
        &self,
        method: &Method,
        path: &str,
        query: &Query,
        body: &[u8],
    ) -> Result<T, Failure> {
        self.read(&self.call(method, path, query, body)?).map_err(|problem| self.failure(problem))
    }

    pub(super) fn get<T: DeserializeOwned>(&self, path: &str, query: &Query) -> Result<T, Failure> {
        self.json(&Method::GET, path, query, b"")
    }

    /// The items of every page of a list.
    pub(super) fn list(&self, path: &str, query: &Query) -> Result<Vec<Value>, Failure> {
        #[derive(Deserialize)]
        struct Page {
            items: Vec<Value>,
            next: Option<String>,
        }
        let (mut items, mut cursor) = (Vec::new(), None);
        loop {
            let page: Page = self.get(path, &query.clone().with("limit", &Some(1000)).with("cursor", &cursor))?;
            items.extend(page.items);
            cursor = page.next;
            if cursor.is_none() {
                return Ok(items);
            }
        }
    }
}

fn unavailable(message: String) -> Problem {
    Problem { errors: vec![Diagnostic::new(Code::Unavailable, message)], ..Problem::default() }
}

/// How long to wait before sending again, if the answer asks for that. Nothing is stored by a request that got a 429.
fn pause_after<B>(answer: &Response<B>) -> Option<Duration> {
    let asked = outbound::retry_after(answer.headers()).unwrap_or_default();
    // Jobs that were refused together should not come back together.
    let spread = Duration::from_millis((getrandom::u32().unwrap_or(0) % 500).into());
    let pause = asked.clamp(Duration::from_secs(1), Duration::from_secs(u32::MAX.into())) + spread;
    (answer.status() == StatusCode::TOO_MANY_REQUESTS).then_some(pause)
}
