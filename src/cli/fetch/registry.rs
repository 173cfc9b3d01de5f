//! Requests to one repository of an OCI registry, logging in when it asks.

use serde_json::Value;
use ureq::http::StatusCode;
use url::Url;

use super::challenge::Challenge;
use super::client::{Answer, Request, follow, is_same_server, shown};
use super::credentials::Credential;
use super::{Fetcher, Login, Result};

const MAX_TOKEN_BYTES: u64 = 1 << 20;
const ADVICE: &str = "check the chart's name, and log in with `helm registry login` or --username and --password";

pub(super) struct Registry<'a> {
    /// With its port, as logins are saved.
    host: &'a str,
    repository: &'a str,
    /// Such as `https://host/v2/team/chart/`.
    pub base: Url,
    login: Option<&'a Login>,
}

impl<'a> Registry<'a> {
    /// `name` is `host/repository`.
    pub fn new(name: &'a str, plain_http: bool, login: Option<&'a Login>) -> Option<Self> {
        let (host, repository) = name.split_once('/')?;
        let is_word = |word: &str, marks: &[u8]| {
            word.starts_with(|c: char| c != '.')
                && word.bytes().all(|b| b.is_ascii_alphanumeric() || marks.contains(&b))
        };
        (is_word(host, b".-_:[]") && repository.split('/').all(|part| is_word(part, b".-_"))).then_some(())?;
        let scheme = if plain_http { "http" } else { "https" };
        let server = if host == "docker.io" { "registry-1.docker.io" } else { host };
        Some(Registry { host, repository, base: format!("{scheme}://{server}/v2/{repository}/").parse().ok()?, login })
    }
}

impl Fetcher {
    /// `link` is relative to the registry's base.
    pub(super) fn ask(&mut self, registry: &Registry<'_>, link: &str, accept: &str, max_bytes: u64) -> Result<Answer> {
        let url = follow(&registry.base, link)?;
        let is_own = |url: &Url| is_same_server(&registry.base, url);
        let send = |fetcher: &mut Self| {
            let authorization = fetcher.grants.get(registry.base.as_str()).filter(|_| is_own(&url)).map(String::as_str);
            fetcher.client.send(Request {
                accept,
                authorization,
                ..Request::to_registry(&url, &fetcher.settings.tls, max_bytes)
            })
        };
        let mut answer = send(self)?;
        // A host that we were redirected to cannot ask for the registry's password.
        if answer.status == StatusCode::UNAUTHORIZED
            && is_own(&answer.url)
            && let Some(grant) = self.log_in(registry, &answer)?
        {
            self.grants.insert(registry.base.to_string(), grant);
            answer = send(self)?;
        }
        answer.success(ADVICE)
    }

    /// The `Authorization` to try next.
    fn log_in(&mut self, registry: &Registry<'_>, refusal: &Answer) -> Result<Option<String>> {
        let mut headers = refusal.headers.get_all("www-authenticate").iter();
        let Some(challenge) = headers.find_map(|header| Challenge::parse(header.to_str().ok()?)) else {
            return Ok(None);
        };
        let credential =
            registry.login.cloned().map(Credential::Login).or_else(|| self.saved_credential(registry.host));
        let token = match (challenge, credential) {
            (Challenge::Basic, Some(Credential::Login(login))) => return Ok(Some(login.header())),
            (Challenge::Basic, _) => return Ok(None),
            (Challenge::Bearer { .. }, Some(Credential::Token(token))) => token,
            (Challenge::Bearer { realm, service, mut scopes }, credential) => {
                // A mirror may know the repository by another name, which only its challenge gives.
                let own = format!("repository:{}:", registry.repository);
                if !scopes.iter().any(|scope| scope.starts_with(&own)) {
                    scopes.push(own + "pull");
                }
                // A form has all scopes in one field, and a query has a field for each.
                if matches!(credential, Some(Credential::RefreshToken(_))) {
                    scopes = vec![scopes.join(" ")];
                }
                let mut fields = Vec::from_iter(scopes.iter().map(|scope| ("scope", scope.as_str())));
                fields.extend(service.as_deref().map(|service| ("service", service)));
                self.token(follow(&refusal.url, &realm)?, &fields, credential)?
            }
        };
        Ok(Some(format!("Bearer {token}")))
    }

    fn token(&mut self, mut realm: Url, fields: &[(&str, &str)], credential: Option<Credential>) -> Result<String> {
        let (mut authorization, mut form) = (None, None);
        if let Some(Credential::RefreshToken(token)) = &credential {
            let grant = [("grant_type", "refresh_token"), ("client_id", "manifestry"), ("refresh_token", token)];
            form =
                Some(form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).extend_pairs(grant).finish());
        } else {
            realm.query_pairs_mut().extend_pairs(fields);
        }
        if let Some(Credential::Login(login)) = &credential {
            authorization = Some(login.header());
        }
        let (authorization, form) = (authorization.as_deref(), form.as_deref());
        let request =
            Request { authorization, form, ..Request::to_registry(&realm, &self.settings.tls, MAX_TOKEN_BYTES) };
        let body: Value = serde_json::from_slice(&self.client.send(request)?.success(ADVICE)?.body).unwrap_or_default();
        let token =
            ["token", "access_token"].iter().find_map(|key| body[key].as_str().filter(|token| !token.is_empty()));
        Ok(token.ok_or_else(|| format!("{} gave no token", shown(&realm)))?.into())
    }
}
