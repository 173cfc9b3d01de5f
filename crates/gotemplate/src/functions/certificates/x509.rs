//! Certificates with the fields of Helm's, in the same order.

use std::collections::BTreeSet;
use std::net::IpAddr;
use std::time::Duration;

use chacha20::ChaCha20Rng;
use rand::RngExt;
use sha2::{Digest, Sha256};
use x509_cert::Certificate;
use x509_cert::attr::AttributeTypeAndValue;
use x509_cert::der::asn1::{Any, BitString, Ia5String, OctetString, PrintableStringRef};
use x509_cert::der::oid::AssociatedOid;
use x509_cert::der::oid::db::{rfc4519, rfc5280};
use x509_cert::der::{DateTime, Decode, Encode, Tag, TagNumber};
use x509_cert::ext::Extension;
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::ext::pkix::{
    AuthorityKeyIdentifier, BasicConstraints, ExtendedKeyUsage, KeyUsage, KeyUsages, SubjectAltName,
    SubjectKeyIdentifier,
};
use x509_cert::name::{RdnSequence, RelativeDistinguishedName};
use x509_cert::time::Time;

use super::Outcome;
use super::key::{Key, first_pem_block, pem_block};

/// What a certificate says of its owner.
pub(super) struct Subject {
    pub common_name: String,
    pub addresses: Vec<IpAddr>,
    pub hosts: Vec<String>,
    pub days: i64,
    pub is_authority: bool,
}

/// A certificate with its key, which together sign others.
pub(super) struct Issuer {
    certificate: Certificate,
    key: Key,
}

impl Issuer {
    pub fn new(certificate: &str, key: Key) -> Outcome<Issuer> {
        let (_, der) = first_pem_block(certificate).ok_or("the certificate is not in PEM format")?;
        let certificate =
            Certificate::from_der(&der).map_err(|_| "the first PEM block of the certificate is not a valid one")?;
        Ok(Issuer { certificate, key })
    }
}

impl Subject {
    /// A certificate for `key` in PEM, valid from `now` in Unix seconds. With no issuer it signs itself.
    pub fn certify(&self, key: &Key, issuer: Option<&Issuer>, now: i64, random: &mut ChaCha20Rng) -> Outcome<String> {
        let (name, public) = (self.name()?, key.public()?);
        let (mut issuer_name, mut issuer_id, mut signer) = (name.clone(), None, key);
        if let Some(Issuer { certificate, key }) = issuer {
            let fields = certificate.tbs_certificate();
            if *fields.subject_public_key_info() != key.public()? {
                return Err("the authority's private key does not belong to its certificate".into());
            }
            (issuer_name, signer) = (fields.subject().to_der()?, key);
            issuer_id = fields.get_extension::<SubjectKeyIdentifier>()?.filter(|_| issuer_name != name);
        }
        let own_id = Sha256::digest(public.subject_public_key.raw_bytes());
        let extensions = self.extensions(&own_id[..20], issuer_id.map(|(_, id)| id.0))?;
        let algorithm = signer.signature_algorithm()?.to_der()?;
        let signed = sequence(&[
            tagged(0, &2u8)?,
            random.random::<u128>().to_der()?,
            algorithm.clone(),
            issuer_name,
            [time(now)?, time(now.saturating_add(self.days.saturating_mul(86_400)))?].to_der()?,
            name,
            public.to_der()?,
            tagged(3, &extensions)?,
        ])?;
        let signature = BitString::from_bytes(&signer.sign(&signed, random)?)?.to_der()?;
        pem_block("CERTIFICATE", &sequence(&[signed, algorithm, signature])?)
    }

    fn name(&self) -> Outcome<Vec<u8>> {
        let mut name = RdnSequence::default();
        if !self.common_name.is_empty() {
            let tag = PrintableStringRef::new(&self.common_name).map_or(Tag::Utf8String, |_| Tag::PrintableString);
            let value = Any::new(tag, self.common_name.as_bytes())?;
            name.push(RelativeDistinguishedName::try_from(vec![AttributeTypeAndValue { oid: rfc4519::CN, value }])?);
        }
        Ok(name.to_der()?)
    }

    fn extensions(&self, own_id: &[u8], issuer_id: Option<OctetString>) -> Outcome<Vec<Extension>> {
        let usage = KeyUsages::DigitalSignature | KeyUsages::KeyEncipherment;
        let mut all = vec![
            extension(true, &KeyUsage(if self.is_authority { usage | KeyUsages::KeyCertSign } else { usage }))?,
            extension(false, &ExtendedKeyUsage(vec![rfc5280::ID_KP_SERVER_AUTH, rfc5280::ID_KP_CLIENT_AUTH]))?,
            extension(true, &BasicConstraints { ca: self.is_authority, path_len_constraint: None })?,
        ];
        if self.is_authority {
            all.push(extension(false, &SubjectKeyIdentifier(OctetString::new(own_id)?))?);
        }
        if issuer_id.is_some() {
            all.push(extension(false, &AuthorityKeyIdentifier { key_identifier: issuer_id, ..Default::default() })?);
        }
        let mut names = Vec::new();
        for host in &self.hosts {
            names.push(GeneralName::DnsName(Ia5String::new(host).map_err(|_| "a DNS name must be in ASCII")?));
        }
        for address in &self.addresses {
            names.push(GeneralName::IpAddress(match address.to_canonical() {
                IpAddr::V4(address) => OctetString::new(address.octets())?,
                IpAddr::V6(address) => OctetString::new(address.octets())?,
            }));
        }
        if !names.is_empty() {
            // With no common name, these are all that tells whose certificate it is.
            all.push(extension(self.common_name.is_empty(), &SubjectAltName(names))?);
        }
        Ok(all)
    }
}

fn extension<T: AssociatedOid + Encode>(critical: bool, value: &T) -> Outcome<Extension> {
    Ok(Extension { extn_id: T::OID, critical, extn_value: OctetString::new(value.to_der()?)? })
}

/// Kept to the years 1970 to 9999. Helm takes any number of days too, but past 292 years its sum overflows.
fn time(seconds: i64) -> Outcome<Time> {
    let since_1970 = Duration::from_secs(seconds.try_into().unwrap_or(0));
    Ok(DateTime::from_unix_duration(since_1970).unwrap_or(DateTime::INFINITY).into())
}

// The library's builder chooses extensions by a profile, and wants a type of signer for each algorithm.
fn sequence(encoded: &[Vec<u8>]) -> Outcome<Vec<u8>> {
    Ok(Any::new(Tag::Sequence, encoded.concat())?.to_der()?)
}

fn tagged(number: u32, value: &impl Encode) -> Outcome<Vec<u8>> {
    Ok(Any::new(Tag::ContextSpecific { constructed: true, number: TagNumber(number) }, value.to_der()?)?.to_der()?)
}

/// When the first certificate in `text` expires.
pub fn certificate_expiry(text: &str) -> Option<jiff::Timestamp> {
    let certificate = Certificate::from_der(&first_pem_block(text)?.1).ok()?;
    let end = certificate.tbs_certificate().validity().not_after.to_unix_duration();
    jiff::Timestamp::from_second(end.as_secs().try_into().ok()?).ok()
}

/// Whether the first certificate in `text` has this common name, and just these hosts and addresses.
pub fn is_certificate_for(text: &str, common_name: &str, names: &BTreeSet<String>) -> bool {
    let Some(Ok(certificate)) = first_pem_block(text).map(|(_, der)| Certificate::from_der(&der)) else { return false };
    let fields = certificate.tbs_certificate();
    let name = |name: GeneralName| match name {
        GeneralName::DnsName(host) => Some(host.to_string()),
        GeneralName::IpAddress(bytes) => {
            let old = <[u8; 4]>::try_from(bytes.as_bytes()).map(IpAddr::from);
            old.or(<[u8; 16]>::try_from(bytes.as_bytes()).map(IpAddr::from)).ok().map(|it| it.to_string())
        }
        _ => None,
    };
    let others = fields.get_extension::<SubjectAltName>().ok().flatten().into_iter().flat_map(|(_, names)| names.0);
    let (addresses, hosts, days, is_authority) = Default::default();
    let wanted = Subject { common_name: common_name.to_owned(), addresses, hosts, days, is_authority };
    wanted.name().ok() == fields.subject().to_der().ok() && BTreeSet::from_iter(others.filter_map(name)) == *names
}
