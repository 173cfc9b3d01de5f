//! The signed request that announces one record.

use std::time::Duration;

use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use base64::prelude::BASE64_STANDARD;
use base64::{Engine, alphabet};
use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use serde_json::json;
use sha2::Sha256;
use ureq::Agent;
use ureq::http::{StatusCode, Uri, header};

use crate::service::delivery::registry;
use crate::service::outbound;
use manifestry_engine::model::{Action, Kind, Record};

/// Reading a short answer to its end lets the connection serve the next message.
const MAX_ANSWER_BYTES: u64 = 16 << 10;
const STOPPED: &str = ", so nothing more is sent; to start again, delete the webhook and make it anew";
/// Standard Webhooks' libraries ignore the spare bits of a key's last character.
const KEY_ENCODING: GeneralPurpose =
    GeneralPurpose::new(&alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

#[derive(Debug, thiserror::Error)]
pub enum Undelivered {
    #[error("the receiver answered {status}{}", if *status == StatusCode::GONE { STOPPED } else { "" })]
    Refused { status: StatusCode, retry_after: Option<Duration> },
    #[error("no answer from the receiver: {}", .0.escape_debug())]
    Unreachable(String),
}

impl Undelivered {
    /// A receiver that is away or asks for patience would take no other record either.
    pub fn may_be_about_the_record(&self) -> bool {
        matches!(self, Undelivered::Refused { status, retry_after: None } if *status != StatusCode::TOO_MANY_REQUESTS)
    }
}

/// Blocks until the receiver answers or the agent's time is up.
pub fn send(agent: &Agent, url: &Uri, secret: &str, record: &Record) -> Result<(), Undelivered> {
    let (id, now, body) = (record.id.to_string(), Timestamp::now().as_second(), body(record));
    let mut request = agent
        .post(url)
        .content_type("application/json")
        .header("webhook-id", &id)
        .header("webhook-timestamp", now)
        .header("webhook-signature", standard_signature(secret, &id, now, &body))
        .header("x-signature", flux_signature(secret, &body));
    if let Some(credentials) = outbound::basic_credentials(url) {
        request = request.header(header::AUTHORIZATION, credentials);
    }
    let mut answer = request.send(&body).map_err(|error| Undelivered::Unreachable(error.to_string()))?;
    let _ = answer.body_mut().with_config().limit(MAX_ANSWER_BYTES).read_to_vec();
    match answer.status() {
        status if status.is_success() => Ok(()),
        status => Err(Undelivered::Refused { status, retry_after: outbound::retry_after(answer.headers()) }),
    }
}

/// It holds no value of any document and no digest of a secret, so a receiver learns no secret.
fn body(record: &Record) -> String {
    let Record { id, key, number, shown_digest, attribution, labels, .. } = record;
    let data = json!({
        "id": id,
        "kind": key.kind.as_str(),
        "namespace": key.namespace,
        "name": key.name,
        "number": number,
        "tag": (key.kind == Kind::Application).then(|| registry::tag(*number)),
        "digest": shown_digest,
        "labels": labels,
        "actor": attribution.actor,
        "message": attribution.claims.message,
        "author": attribution.claims.author,
        "source": attribution.claims.source,
    });
    json!({"type": Action::RecordCreated.as_str(), "timestamp": record.created_at, "data": data}).to_string()
}

/// Standard Webhooks writes a key as `whsec_` and its base64. Any other secret is the key itself.
fn standard_signature(secret: &str, id: &str, timestamp: i64, body: &str) -> String {
    let encoded = secret.strip_prefix("whsec_").map(|encoded| encoded.trim_end_matches('='));
    let key = encoded.and_then(|encoded| KEY_ENCODING.decode(encoded).ok()).unwrap_or_else(|| secret.into());
    format!("v1,{}", BASE64_STANDARD.encode(hmac(&key, &format!("{id}.{timestamp}.{body}"))))
}

fn flux_signature(secret: &str, body: &str) -> String {
    format!("sha256={}", hex::encode(hmac(secret.as_bytes(), body)))
}

fn hmac(key: &[u8], text: &str) -> [u8; 32] {
    let mac = Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes a key of any length");
    mac.chain_update(text).finalize().into_bytes().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_the_same_however_its_base64_ends() {
        let sign = |secret| standard_signature(secret, "id", 1, "{}");
        for secret in ["whsec_dGhlIGtleQ==", "whsec_dGhlIGtleQ", "whsec_dGhlIGtleR==", "whsec_dGhlIGtlef"] {
            assert_eq!(sign(secret), sign("the key"), "{secret}");
        }
    }
}
