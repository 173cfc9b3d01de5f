//! The keys that sign artifacts and checkpoints.
//!
//! A signature is a function of its key and its message (RFC 6979). So every server makes the same bytes whenever it
//! is asked, and none needs to be stored.

use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use p256::ecdsa::signature::{Signer, Verifier};
use p256::ecdsa::{self, Signature, VerifyingKey};
use p256::pkcs8::{DecodePrivateKey, DecodePublicKey, EncodePublicKey};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{PrivateKeyDer, SubjectPublicKeyInfoDer};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::read_setting;
use manifestry_engine::model::{Checkpoint, Digest, Time};

/// No payload of an artifact's signature starts like this, so neither can pass for the other.
const CHECKPOINT: &str = "manifestry checkpoint ";

pub struct SigningKey {
    secret: ecdsa::SigningKey,
    /// The digest of the public key in DER.
    pub id: Digest,
}

impl SigningKey {
    /// No message shows anything of the key.
    pub fn read(path: &Path) -> Result<SigningKey, String> {
        let secret = match PrivateKeyDer::from_pem_slice(&read_setting(path)?) {
            Ok(PrivateKeyDer::Pkcs8(key)) => p256::SecretKey::from_pkcs8_der(key.secret_pkcs8_der()).ok(),
            Ok(PrivateKeyDer::Sec1(key)) => p256::SecretKey::from_sec1_der(key.secret_sec1_der()).ok(),
            _ => None,
        };
        let key = secret.and_then(|secret| {
            let id = Digest::of(secret.public_key().to_public_key_der().ok()?.as_bytes());
            Some(SigningKey { secret: secret.into(), id })
        });
        let advice = "as from `openssl ecparam -name prime256v1 -genkey -noout`";
        key.ok_or_else(|| format!("{} must hold a private P-256 key in PEM with no password, {advice}", path.display()))
    }

    /// ECDSA over SHA-256, in DER and then base64.
    pub(super) fn sign(&self, message: &[u8]) -> String {
        let signature: Signature = self.secret.sign(message);
        BASE64_STANDARD.encode(signature.to_der().as_bytes())
    }
}

/// The head of the chain. Kept somewhere else, it makes the history up to here tamper-evident.
#[derive(Serialize, Deserialize, ToSchema)]
#[schema(as = Checkpoint)]
pub struct SignedCheckpoint {
    seq: u64,
    hash: Digest,
    /// What is signed: `manifestry checkpoint SEQ:HASH at TIME`. It is there if the server has a signing key.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    statement: Option<String>,
    /// One for each of the server's keys.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    signatures: Vec<KeySignature>,
}

#[derive(Serialize, Deserialize, ToSchema)]
struct KeySignature {
    /// The digest of the public key in DER.
    key: Digest,
    /// ECDSA over the statement's SHA-256, in DER and then base64.
    signature: String,
}

impl SignedCheckpoint {
    /// The time puts two of them in order, which is what shows that a chain was cut short.
    pub(super) fn new(head: Checkpoint, now: Time, keys: &[SigningKey]) -> SignedCheckpoint {
        let statement = format!("{CHECKPOINT}{head} at {now}");
        let sign = |key: &SigningKey| KeySignature { key: key.id, signature: key.sign(statement.as_bytes()) };
        let signatures = Vec::from_iter(keys.iter().map(sign));
        let statement = (!keys.is_empty()).then_some(statement);
        SignedCheckpoint { seq: head.seq, hash: head.hash, statement, signatures }
    }

    /// The checkpoint in a saved answer of the API, if the key in `key_file` has signed it.
    pub fn read(file: &Path, key_file: &Path) -> Result<Checkpoint, String> {
        let (name, key_name) = (file.display(), key_file.display());
        let key = SubjectPublicKeyInfoDer::from_pem_slice(&read_setting(key_file)?).ok();
        let key = key.and_then(|key| VerifyingKey::from_public_key_der(&key).ok());
        let key = key.ok_or_else(|| format!("{key_name} must hold a public P-256 key in PEM"))?;
        let SignedCheckpoint { seq, hash, statement, signatures } = serde_json::from_slice(&read_setting(file)?)
            .map_err(|error| format!("{name} is not an answer of /v1/events/checkpoint: {error}"))?;
        let (checkpoint, statement) = (Checkpoint { seq, hash }, statement.unwrap_or_default());
        let mut signatures =
            signatures.iter().filter_map(|it| Signature::from_der(&BASE64_STANDARD.decode(&it.signature).ok()?).ok());
        let is_signed = statement.starts_with(&format!("{CHECKPOINT}{checkpoint} "))
            && signatures.any(|signature| key.verify(statement.as_bytes(), &signature).is_ok());
        is_signed.then_some(checkpoint).ok_or_else(|| format!("the checkpoint in {name} is not signed by {key_name}"))
    }
}
