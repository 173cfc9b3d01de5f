//! The hashes of docs/verification.md, computed from what the API gives.

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::Client;

pub fn row_digest<'a>(columns: impl IntoIterator<Item = &'a Value>) -> String {
    let field = |value: &Value| match value {
        Value::Null => "-\n".to_owned(),
        Value::String(text) => format!("{}:{text}\n", text.len()),
        other => format!("{}:{other}\n", other.to_string().len()),
    };
    format!("sha256:{}", hex::encode(Sha256::digest(String::from_iter(columns.into_iter().map(field)))))
}

fn digest_of(event: &Value, fields: &str) -> String {
    row_digest(fields.split(' ').map(|field| &event[field]))
}

pub fn hash_of(event: &Value) -> String {
    match event["format"].as_u64() {
        Some(1) => {
            digest_of(event, "seq prev at actor action subject audience number digest message author source entry")
        }
        _ => {
            digest_of(event, "format seq prev at actor action subject audience number saltedDigest saltedClaims entry")
        }
    }
}

/// The events that the client may see, once all that can be checked of them has been.
#[track_caller]
pub fn checked_events(client: &Client) -> Vec<Value> {
    let events = client.json("/v1/events?limit=1000")["items"].as_array().unwrap().clone();
    for event in &events {
        assert_eq!(event["hash"], hash_of(event), "{event}");
        if event["format"] == 2 {
            assert_eq!(event["digest"].is_null(), event["digestSalt"].is_null(), "{event}");
            assert_eq!(event["claimsWithheld"] == true, event["claimsSalt"].is_null(), "{event}");
            assert!(event["digest"].is_null() || event["saltedDigest"] == digest_of(event, "digestSalt digest"));
            let attested = event.get("attested").map(|attested| Value::from(attested.to_string()));
            let claims = row_digest(
                ["claimsSalt", "message", "author", "source"].map(|it| &event[it]).into_iter().chain(&attested),
            );
            assert_eq!(event["saltedClaims"] == claims, event["claimsWithheld"] != true, "{event}");
        }
    }
    for pair in events.windows(2).filter(|pair| pair[0]["seq"].as_u64().unwrap() + 1 == pair[1]["seq"]) {
        assert_eq!(pair[1]["prev"], pair[0]["hash"]);
    }
    events
}
