//! Private keys: making, reading, writing and signing with them.

use chacha20::ChaCha20Rng;
use crypto_bigint::{U1024, U2048};
use dsa::{Components, KeySize};
use ed25519_dalek::pkcs8::KeypairBytes;
use p256::elliptic_curve::Generate;
use rsa::pkcs1::{DecodeRsaPrivateKey, EncodeRsaPrivateKey};
use rsa::pkcs8::{DecodePrivateKey, EncodePrivateKey, EncodePublicKey};
use rsa::signature::Signer;
use sha2::Sha256;
use x509_cert::der::asn1::{Any, Uint};
use x509_cert::der::oid::db::{rfc5912, rfc8410};
use x509_cert::der::pem::{self, LineEnding};
use x509_cert::der::{Decode, Encode};
use x509_cert::spki::{AlgorithmIdentifierOwned, SubjectPublicKeyInfoOwned};

use super::primes::rsa_key;
use super::{Outcome, decode_base64};

#[derive(Clone, Copy)]
pub(super) enum Algorithm {
    Rsa2048,
    Rsa4096,
    Dsa,
    Ecdsa,
    Ed25519,
}

pub(super) enum Key {
    Rsa(rsa::PrivateKey),
    /// OpenSSL's list of version, p, q, g, y and x. Helm makes these keys, but no certificate from one.
    Dsa(Vec<Uint>),
    P256(p256::SecretKey),
    P384(p384::SecretKey),
    Ed25519(ed25519_dalek::SigningKey),
}

const NO_DSA: &str = "a certificate cannot be made with a DSA key";

impl Key {
    pub fn generate(algorithm: Algorithm, random: &mut ChaCha20Rng) -> Outcome<Key> {
        Ok(match algorithm {
            Algorithm::Rsa2048 => Key::Rsa(rsa_key::<{ U1024::LIMBS }>(random)?),
            Algorithm::Rsa4096 => Key::Rsa(rsa_key::<{ U2048::LIMBS }>(random)?),
            Algorithm::Ecdsa => Key::P256(Generate::generate_from_rng(random)),
            Algorithm::Ed25519 => Key::Ed25519(<[u8; 32]>::generate_from_rng(random).into()),
            Algorithm::Dsa => {
                let group = Components::try_generate_from_rng_with_key_size(random, KeySize::DSA_2048_256)?;
                let key = dsa::SigningKey::try_generate_from_rng_with_components(random, group.clone())?;
                let zero = dsa::BoxedUint::zero();
                let numbers: [&dsa::BoxedUint; 6] =
                    [&zero, group.p(), group.q(), group.g(), key.verifying_key().y(), key.x()];
                Key::Dsa(numbers.iter().map(|number| Uint::new(&number.to_be_bytes())).collect::<Result<_, _>>()?)
            }
        })
    }

    /// For a rehearsal, whose output nobody sees.
    pub fn stand_in() -> Key {
        Key::Ed25519([0; 32].into())
    }

    pub fn read(label: &str, der: &[u8]) -> Outcome<Key> {
        let key = match label {
            "RSA PRIVATE KEY" => DecodeRsaPrivateKey::from_pkcs1_der(der).map(Key::Rsa).ok(),
            "DSA PRIVATE KEY" => Vec::from_der(der).ok().filter(|numbers| numbers.len() == 6).map(Key::Dsa),
            "EC PRIVATE KEY" => (p256::SecretKey::from_sec1_der(der).map(Key::P256))
                .or_else(|_| p384::SecretKey::from_sec1_der(der).map(Key::P384))
                .ok(),
            "PRIVATE KEY" => (DecodePrivateKey::from_pkcs8_der(der).map(Key::Rsa))
                .or_else(|_| DecodePrivateKey::from_pkcs8_der(der).map(Key::P256))
                .or_else(|_| DecodePrivateKey::from_pkcs8_der(der).map(Key::P384))
                .or_else(|_| DecodePrivateKey::from_pkcs8_der(der).map(Key::Ed25519))
                .ok(),
            _ => return Err("the first PEM block of the private key holds something else".into()),
        };
        Ok(key.ok_or("the private key is not a valid RSA, DSA, P-256, P-384 or Ed25519 key")?)
    }

    /// Each kind in the form that Helm writes it.
    pub fn to_pem(&self) -> Outcome<String> {
        let (label, der) = match self {
            Key::Rsa(key) => ("RSA PRIVATE KEY", key.to_pkcs1_der()?.to_bytes()),
            Key::Dsa(numbers) => ("DSA PRIVATE KEY", numbers.to_der()?.into()),
            Key::P256(key) => ("EC PRIVATE KEY", key.to_sec1_der()?),
            Key::P384(key) => ("EC PRIVATE KEY", key.to_sec1_der()?),
            Key::Ed25519(key) => {
                let without_public_part = KeypairBytes { secret_key: key.to_bytes(), public_key: None };
                ("PRIVATE KEY", without_public_part.to_pkcs8_der()?.to_bytes())
            }
        };
        pem_block(label, &der)
    }

    pub fn public(&self) -> Outcome<SubjectPublicKeyInfoOwned> {
        let document = match self {
            Key::Rsa(key) => key.as_public_key().to_public_key_der(),
            Key::Dsa(_) => return Err(NO_DSA.into()),
            Key::P256(key) => key.public_key().to_public_key_der(),
            Key::P384(key) => key.public_key().to_public_key_der(),
            Key::Ed25519(key) => key.verifying_key().to_public_key_der(),
        };
        Ok(document?.decode_msg()?)
    }

    pub fn signature_algorithm(&self) -> Outcome<AlgorithmIdentifierOwned> {
        let (oid, parameters) = match self {
            Key::Rsa(_) => (rfc5912::SHA_256_WITH_RSA_ENCRYPTION, Some(Any::null())),
            Key::Dsa(_) => return Err(NO_DSA.into()),
            Key::P256(_) => (rfc5912::ECDSA_WITH_SHA_256, None),
            Key::P384(_) => (rfc5912::ECDSA_WITH_SHA_384, None),
            Key::Ed25519(_) => (rfc8410::ID_ED_25519, None),
        };
        Ok(AlgorithmIdentifierOwned { oid, parameters })
    }

    pub fn sign(&self, message: &[u8], random: &mut ChaCha20Rng) -> Outcome<Vec<u8>> {
        Ok(match self {
            Key::Rsa(key) => key.pkcs1v15_sign_with_rng::<Sha256, _>(random, message)?,
            Key::Dsa(_) => return Err(NO_DSA.into()),
            Key::P256(key) => {
                let signature: p256::ecdsa::DerSignature = p256::ecdsa::SigningKey::from(key).try_sign(message)?;
                signature.as_bytes().to_vec()
            }
            Key::P384(key) => {
                let signature: p384::ecdsa::DerSignature = p384::ecdsa::SigningKey::from(key).try_sign(message)?;
                signature.as_bytes().to_vec()
            }
            Key::Ed25519(key) => key.try_sign(message)?.to_vec(),
        })
    }
}

pub(super) fn pem_block(label: &str, der: &[u8]) -> Outcome<String> {
    Ok(pem::encode_string(label, LineEnding::LF, der)?)
}

/// The label and content of the first block that is whole. The library wants one block alone in lines of 64, but
/// people pass chains, with text between them.
pub(super) fn first_pem_block(text: &str) -> Option<(&str, Vec<u8>)> {
    let (mut open, mut content) = (None, String::new());
    for line in text.lines().map(str::trim_ascii_end) {
        let label_after = |start| line.strip_prefix(start)?.strip_suffix("-----");
        if let Some(label) = label_after("-----BEGIN ") {
            open = Some(label);
            content.clear();
        } else if let Some(label) = label_after("-----END ") {
            if open.take() == Some(label)
                && let Some(der) = decode_base64(content.as_bytes())
            {
                return Some((label, der));
            }
        } else if !(content.is_empty() && line.contains(':')) {
            content.extend(line.split_ascii_whitespace());
        }
    }
    None
}
