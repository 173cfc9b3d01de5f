//! A server that gives fixed replies by path, and notes what it was asked.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use crate::support::receiver::{Received, Receiver};

#[derive(Clone)]
pub struct Reply {
    /// The status, and perhaps header lines.
    head: String,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn new(head: &str, body: impl Into<Vec<u8>>) -> Reply {
        Reply { head: head.into(), body: body.into() }
    }

    pub fn ok(body: impl Into<Vec<u8>>) -> Reply {
        Reply::new("200 OK", body)
    }

    pub fn redirect(url: &str) -> Reply {
        Reply::new(&format!("307 Moved\r\nLocation: {url}"), "")
    }

    pub fn send(&self, request: Received) {
        let head =
            format!("HTTP/1.1 {}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", self.head, self.body.len());
        request.send(&[head.as_bytes(), &self.body].concat());
    }
}

#[derive(Clone, Debug)]
pub struct Asked {
    pub target: String,
    pub authorization: Option<String>,
    pub proxy_authorization: Option<String>,
    pub body: String,
}

#[derive(Default)]
struct State {
    replies: HashMap<String, Reply>,
    /// For the next requests, whatever they ask. The last is sent first.
    first_replies: Vec<Reply>,
    /// The `Authorization` that it wants, and its challenge.
    lock: Option<(String, String)>,
    asked: Vec<Asked>,
}

pub struct Mock {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Mock {
    pub fn start() -> Mock {
        let (receiver, state) = (Receiver::start(), Arc::new(Mutex::new(State::default())));
        let mock = Mock { url: receiver.url.clone(), state: state.clone() };
        std::thread::spawn(move || {
            receiver.all().for_each(|request| state.lock().unwrap().reply(&request).send(request))
        });
        mock
    }

    pub fn host(&self) -> &str {
        &self.url["http://".len()..]
    }

    /// For this target, or this path with any query.
    pub fn put(&self, target: &str, reply: Reply) {
        self.state.lock().unwrap().replies.insert(target.into(), reply);
    }

    /// Answers the next requests with these statuses.
    pub fn fail_with(&self, heads: &[&str]) {
        self.state.lock().unwrap().first_replies = heads.iter().rev().map(|head| Reply::new(head, "")).collect();
    }

    pub fn require(&self, authorization: &str, challenge: &str) {
        self.state.lock().unwrap().lock = Some((authorization.into(), challenge.into()));
    }

    /// Since the last call.
    pub fn asked(&self) -> Vec<Asked> {
        std::mem::take(&mut self.state.lock().unwrap().asked)
    }

    pub fn targets(&self) -> Vec<String> {
        self.asked().into_iter().map(|asked| asked.target).collect()
    }

    pub fn authorizations(&self) -> Vec<Option<String>> {
        self.asked().into_iter().map(|asked| asked.authorization).collect()
    }
}

impl State {
    fn reply(&mut self, request: &Received) -> Reply {
        let (target, authorization) = (&request.target, request.headers.get("authorization"));
        let body = String::from_utf8_lossy(&request.body).into();
        let proxy_authorization = request.headers.get("proxy-authorization").cloned();
        self.asked.push(Asked {
            target: target.clone(),
            authorization: authorization.cloned(),
            proxy_authorization,
            body,
        });
        if let Some(reply) = self.first_replies.pop() {
            return reply;
        }
        if let Some((_, challenge)) = self.lock.as_ref().filter(|(wanted, _)| authorization != Some(wanted)) {
            return Reply::new(&format!("401 Unauthorized\r\nWWW-Authenticate: {challenge}"), "");
        }
        let found = self.replies.get(target).or(self.replies.get(target.split('?').next().unwrap()));
        found.cloned().unwrap_or(Reply::new("404 Not Found", ""))
    }
}
