//! Requests and their answers.

use serde_json::Value;
use ureq::Agent;
use ureq::http::{HeaderMap, Request};

#[derive(Clone)]
pub struct Client {
    pub url: String,
    pub token: Option<String>,
    headers: Vec<(String, String)>,
    agent: Agent,
}

impl Client {
    pub fn new(url: &str, token: Option<&str>) -> Client {
        let agent =
            Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None).build().new_agent();
        Client { url: url.into(), token: token.map(String::from), headers: Vec::new(), agent }
    }

    pub fn with_token(&self, token: Option<&str>) -> Client {
        Client { token: token.map(String::from), ..self.clone() }
    }

    pub fn with_header(&self, name: &str, value: &str) -> Client {
        let mut client = self.clone();
        client.headers.push((name.into(), value.into()));
        client
    }

    pub fn get(&self, path: &str) -> Answer {
        self.send("GET", path, b"")
    }

    pub fn post(&self, path: &str, body: impl AsRef<[u8]>) -> Answer {
        self.send("POST", path, body.as_ref())
    }

    pub fn put(&self, path: &str, body: impl AsRef<[u8]>) -> Answer {
        self.send("PUT", path, body.as_ref())
    }

    pub fn delete(&self, path: &str) -> Answer {
        self.send("DELETE", path, b"")
    }

    /// The JSON of a `GET` that must succeed.
    #[track_caller]
    pub fn json(&self, path: &str) -> Value {
        self.get(path).expect(200).json()
    }

    /// Applies documents that must be accepted, in the namespace `team` unless they name another.
    #[track_caller]
    pub fn apply(&self, documents: &[&str]) -> Value {
        self.try_apply("", documents).expect(200).json()
    }

    /// `query` is empty or like `&force=true`.
    pub fn try_apply(&self, query: &str, documents: &[&str]) -> Answer {
        self.post(&format!("/v1/apply?namespace=team{query}"), documents.join("---\n"))
    }

    pub fn send(&self, method: &str, path: &str, body: &[u8]) -> Answer {
        let mut request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        for (name, value) in &self.headers {
            request = request.header(name, value);
        }
        if let Some(token) = &self.token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        let response = match method {
            "POST" | "PUT" => self.agent.run(request.body(body).unwrap()),
            _ => self.agent.run(request.body(()).unwrap()),
        };
        let (head, mut body) = response.unwrap_or_else(|error| panic!("{method} {path}: {error}")).into_parts();
        let body = body.with_config().limit(u64::MAX).read_to_vec().unwrap();
        Answer { request: format!("{method} {path}"), status: head.status.as_u16(), headers: head.headers, body }
    }
}

pub struct Answer {
    pub request: String,
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Answer {
    #[track_caller]
    pub fn expect(self, status: u16) -> Answer {
        assert_eq!(self.status, status, "{} answered {}", self.request, self.text());
        self
    }

    /// Expects a problem whose first error has `code`, and gives that error.
    #[track_caller]
    pub fn problem(self, status: u16, code: &str) -> Value {
        let answer = self.expect(status);
        assert_eq!(answer.header("content-type"), "application/problem+json");
        let error = answer.json()["errors"][0].take();
        assert_eq!(error["code"], code, "{} answered {}", answer.request, answer.text());
        error
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_else(|_| panic!("{} answered {}", self.request, self.text()))
    }

    #[track_caller]
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).unwrap_or_else(|| panic!("{} has no {name}", self.request)).to_str().unwrap()
    }
}
