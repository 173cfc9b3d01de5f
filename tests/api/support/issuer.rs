//! An OpenID Connect issuer on loopback. It shares no code with the server's side.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD};
use ring::rand::SystemRandom;
use ring::signature::{ECDSA_P256_SHA256_FIXED_SIGNING as ES256, EcdsaKeyPair, KeyPair};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::receiver::{Received, Receiver};

pub const CLIENT_SECRET: &str = "the-secret-of-the-client";
/// What a job shows GitHub's runner.
pub const RUNNER_TOKEN: &str = "the-token-of-the-runner";

#[derive(Clone)]
pub struct Issuer {
    pub url: String,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
pub struct State {
    /// The last one signs.
    keys: Vec<Key>,
    pub other_keys: Vec<Value>,
    pub scopes: Vec<&'static str>,
    pub key_requests: usize,
    pub is_down: bool,
    /// The claims of whoever signs in next, or of the job that asks.
    pub visitor: Value,
    /// The parameters of each authorization, by its code.
    codes: HashMap<String, HashMap<String, String>>,
    pub refresh_token: Option<String>,
}

pub struct Key {
    id: String,
    pair: EcdsaKeyPair,
}

pub fn encode(bytes: impl AsRef<[u8]>) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(bytes)
}

/// A token with any header, whose signature is what `sign` makes.
pub fn token_with(header: &Value, claims: &Value, sign: impl FnOnce(&[u8]) -> Vec<u8>) -> String {
    let message = format!("{}.{}", encode(header.to_string()), encode(claims.to_string()));
    format!("{message}.{}", encode(sign(message.as_bytes())))
}

pub fn now() -> i64 {
    jiff::Timestamp::now().as_second()
}

fn random() -> String {
    getrandom::u64().unwrap().to_string()
}

impl Key {
    pub fn new(id: &str) -> Key {
        let secret = EcdsaKeyPair::generate_pkcs8(&ES256, &SystemRandom::new()).unwrap();
        Key { id: id.into(), pair: EcdsaKeyPair::from_pkcs8(&ES256, secret.as_ref(), &SystemRandom::new()).unwrap() }
    }

    pub fn sign(&self, claims: &Value) -> String {
        let sign = |message: &[u8]| self.pair.sign(&SystemRandom::new(), message).unwrap().as_ref().to_vec();
        token_with(&json!({"alg": "ES256", "kid": self.id}), claims, sign)
    }

    fn public(&self) -> Value {
        let (x, y) = self.pair.public_key().as_ref()[1..].split_at(32);
        json!({"kty": "EC", "crv": "P-256", "kid": self.id, "x": encode(x), "y": encode(y)})
    }
}

impl Issuer {
    /// Its key has the id `first`.
    pub fn start() -> Issuer {
        let receiver = Receiver::start();
        let state = State { keys: vec![Key::new("first")], visitor: json!({}), ..State::default() };
        let issuer = Issuer { url: receiver.url.clone(), state: Arc::new(Mutex::new(state)) };
        let serving = issuer.clone();
        std::thread::spawn(move || receiver.all().for_each(|request| serving.answer(request)));
        issuer
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// The old key is withdrawn.
    pub fn rotate(&self, id: &str) {
        self.state().keys = vec![Key::new(id)];
    }

    /// Those of a good token, changed by `own`. A null takes one away.
    pub fn claims(&self, own: &Value) -> Value {
        let good = json!({"iss": self.url, "aud": "manifestry", "sub": "someone", "iat": now(), "exp": now() + 600});
        let mut claims = good.as_object().unwrap().clone();
        claims.extend(own.as_object().unwrap().clone());
        claims.retain(|_, claim| !claim.is_null());
        claims.into()
    }

    pub fn token(&self, own: &Value) -> String {
        self.state().keys.last().unwrap().sign(&self.claims(own))
    }

    fn answer(&self, request: Received) {
        let (path, query) = request.target.split_once('?').unwrap_or((&request.target, ""));
        let given = if request.body.is_empty() { query.as_bytes() } else { &request.body };
        let given = HashMap::from_iter(form_urlencoded::parse(given).into_owned());
        let authorization = request.headers.get("authorization").map_or("", String::as_str);
        let at = |path| format!("{}/{path}", self.url);
        let (is_down, mut visitor) = {
            let state = self.state();
            (state.is_down, state.visitor.clone())
        };
        let answer = match path {
            _ if is_down => return,
            "/.well-known/openid-configuration" => Ok(json!({
                "issuer": self.url, "jwks_uri": at("keys"), "scopes_supported": self.state().scopes.clone(),
                "authorization_endpoint": at("authorize"), "token_endpoint": at("token"),
            })),
            "/keys" => {
                let mut state = self.state();
                state.key_requests += 1;
                Ok(json!({"keys": Vec::from_iter(state.keys.iter().map(Key::public).chain(state.other_keys.clone()))}))
            }
            "/authorize" => {
                let code = random();
                let back = format!("{}?code={code}&state={}", given["redirect_uri"], given["state"]);
                self.state().codes.insert(code, given);
                return drop(request.answer(&format!("303 See Other\r\nLocation: {back}")));
            }
            "/token" if given.get("refresh_token").is_some_and(String::is_empty) => Err("invalid_request"),
            "/token"
                if authorization == format!("Basic {}", BASE64_STANDARD.encode(format!("client:{CLIENT_SECRET}"))) =>
            {
                self.redeem(&given, visitor).ok_or("invalid_grant")
            }
            "/runner" if authorization == format!("Bearer {RUNNER_TOKEN}") && given["api-version"] == "2.0" => {
                visitor["aud"] = given["audience"].as_str().into();
                Ok(json!({"value": self.token(&visitor)}))
            }
            _ => Err("invalid_client"),
        };
        let (status, body) = answer.map_or_else(|error| (400, json!({"error": error})), |body| (200, body));
        let head = format!("HTTP/1.1 {status} X\r\nContent-Type: application/json\r\nConnection: close");
        request.send(format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.to_string().len()).as_bytes());
    }

    /// A code and a refresh token work once.
    fn redeem(&self, given: &HashMap<String, String>, mut visitor: Value) -> Option<Value> {
        let is_renewable = match given.get("code") {
            Some(code) => {
                let asked = self.state().codes.remove(code)?;
                let is_same = asked["code_challenge"] == encode(Sha256::digest(&given["code_verifier"]))
                    && asked["redirect_uri"] == given["redirect_uri"];
                visitor.as_object_mut()?.entry("nonce").or_insert(asked["nonce"].as_str().into());
                is_same.then(|| asked["scope"].contains("offline_access"))?
            }
            None => self.state().refresh_token.take_if(|valid| *valid == given["refresh_token"]).map(|_| true)?,
        };
        visitor["aud"] = "client".into();
        let refresh_token = is_renewable.then(random);
        self.state().refresh_token.clone_from(&refresh_token);
        let id_token = self.token(&visitor);
        Some(json!({"token_type": "Bearer", "access_token": "a", "id_token": id_token, "refresh_token": refresh_token}))
    }
}
