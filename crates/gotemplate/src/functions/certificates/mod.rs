//! Keys and certificates. Libraries do the cryptography and the encoding; which fields there are is Helm's choice.

mod key;
mod primes;
mod x509;

pub use x509::certificate_expiry;
pub(super) use x509::is_certificate_for;

use chacha20::ChaCha20Rng;

use self::key::{Algorithm, Key};
use self::x509::{Issuer, Subject};
use super::Param::{Text as Str, Typed};
use super::hashes::decode_base64;
use super::random::{generator, secret_text};
use super::{Args, Function, Param};
use crate::types::{Element, LIST};
use crate::{Context, Error, Field, Mark, Record, Result, Text, Type, Value};

pub(super) static FUNCTIONS: &[Function] = &[
    Function::computes("genPrivateKey", &[Str], private_key),
    Function::computes("genCA", &[Str, DAYS], authority),
    Function::computes("genCAWithKey", &[Str, DAYS, Str], authority),
    Function::computes("genSelfSignedCert", &[Str, NAMES, NAMES, DAYS], leaf),
    Function::computes("genSelfSignedCertWithKey", &[Str, NAMES, NAMES, DAYS, Str], leaf),
    Function::computes("genSignedCert", &[Str, NAMES, NAMES, DAYS, Typed(&CERTIFICATE)], leaf),
    Function::computes("genSignedCertWithKey", &[Str, NAMES, NAMES, DAYS, Typed(&CERTIFICATE), Str], leaf),
    Function::computes("buildCustomCert", &[Str, Str], custom),
];

const DAYS: Param = Param::INT;
const NAMES: Param = Typed(&LIST);
static CERTIFICATE: Type = Type::new("sprig.certificate", "struct", Element::Other);

/// Of the steps that know nothing of templates.
type Outcome<T> = std::result::Result<T, Reason>;

struct Reason(String);

impl<T: std::fmt::Display> From<T> for Reason {
    fn from(error: T) -> Self {
        Reason(error.to_string())
    }
}

impl From<Reason> for Error {
    fn from(reason: Reason) -> Self {
        Error::failed(reason.0)
    }
}

fn private_key(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let algorithm = match &*args.text(0).to_str() {
        "" | "rsa" => Algorithm::Rsa4096,
        "dsa" => Algorithm::Dsa,
        "ecdsa" => Algorithm::Ecdsa,
        "ed25519" => Algorithm::Ed25519,
        other => return Ok(format!("Unknown type {other}").into()),
    };
    secret_text(cx, args, |random, cx| Ok(new_key(algorithm, random, cx)?.to_pem()?))
}

fn new_key(algorithm: Algorithm, random: &mut ChaCha20Rng, cx: &mut Context<'_>) -> Result<Key> {
    let is_needed = cx.spend_on_keys(match algorithm {
        Algorithm::Rsa2048 => 100,
        Algorithm::Rsa4096 | Algorithm::Dsa => 600,
        Algorithm::Ecdsa | Algorithm::Ed25519 => 5,
    })?;
    Ok(if is_needed { Key::generate(algorithm, random)? } else { Key::stand_in() })
}

/// Pays for reading it and for one signature, whose cost grows with the cube of an RSA key's length.
fn given_key(text: &str, cx: &mut Context<'_>) -> Result<Key> {
    let (label, der) =
        key::first_pem_block(text).ok_or_else(|| Error::failed("the private key is not in PEM format"))?;
    let is_needed = cx.spend_on_keys(4 + (der.len() / 750).saturating_pow(3))?;
    Ok(if is_needed { Key::read(label, &der)? } else { Key::stand_in() })
}

fn authority(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let common_name = args.text(0).to_str().into();
    let subject = Subject { common_name, addresses: vec![], hosts: vec![], days: args.int(1), is_authority: true };
    issue(cx, args, &subject, &args.all()[2..])
}

fn leaf(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let address = |text: String| text.parse().map_err(|_| Error::failed(format!("{text:?} is not an IP address")));
    let subject = Subject {
        common_name: args.text(0).to_str().into(),
        addresses: names(cx, args.any(1))?.into_iter().map(address).collect::<Result<_>>()?,
        hosts: names(cx, args.any(2))?,
        days: args.int(3),
        is_authority: false,
    };
    issue(cx, args, &subject, &args.all()[4..])
}

fn names(cx: &mut Context<'_>, list: &Value) -> Result<Vec<String>> {
    let mut size = 0;
    let name = |item: &Value| {
        let not_text =
            || Error::safe(format!("a certificate's names and addresses are strings, not {}", item.described()));
        let text = item.as_text().ok_or_else(not_text)?;
        // A list may hold one long text many times.
        size += text.len() + size_of::<String>();
        cx.meter.room_for(8 * size)?;
        Ok(text.to_str().into())
    };
    list.as_list().into_iter().flat_map(|list| list.iter()).map(name).collect()
}

/// `given` are the last arguments: an authority, a key, both or neither.
fn issue(cx: &mut Context<'_>, args: Args<'_>, subject: &Subject, given: &[Value]) -> Result<Value> {
    let (both, mark) = cx.generate(args, true, |cx| {
        let mut random = generator(cx.outside)?;
        let issuer = match given.first() {
            Some(Value::Object(pair)) => {
                let field = |name| pair.field(name).and_then(Value::as_text).map(Text::to_str).unwrap_or_default();
                cx.meter.scan(field("Cert").len() + field("Key").len())?;
                Some(Issuer::new(&field("Cert"), given_key(&field("Key"), cx)?)?)
            }
            _ => None,
        };
        let key = match given.last().and_then(Value::as_text) {
            Some(text) => given_key(&text.to_str(), cx)?,
            None => new_key(Algorithm::Rsa2048, &mut random, cx)?,
        };
        let certificate = subject.certify(&key, issuer.as_ref(), cx.outside.now().as_second(), &mut random)?;
        cx.meter.allocate(certificate.len())?;
        Ok((certificate + &key.to_pem()?).into())
    })?;
    let (certificate, key) = both.split_at(memchr::memmem::rfind(&both, b"-----BEGIN ").unwrap_or(0));
    cx.marked(pair(certificate.to_vec(), key.to_vec()), mark)
}

fn custom(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let decode = |index, what| {
        decode_base64(args.text(index).bytes()).ok_or_else(|| Error::failed(format!("the {what} is not base64")))
    };
    let (certificate, key) = (decode(0, "certificate")?, decode(1, "private key")?);
    cx.meter.allocate(certificate.len() + key.len())?;
    Issuer::new(&String::from_utf8_lossy(&certificate), given_key(&String::from_utf8_lossy(&key), cx)?)?;
    Ok(pair(certificate, key))
}

fn pair(certificate: Vec<u8>, key: Vec<u8>) -> Value {
    let field = |name, bytes| Field::new(name, Text::from_bytes(bytes, Mark::NONE));
    Record::new(&CERTIFICATE, vec![field("Cert", certificate), field("Key", key)]).into()
}
