//! What a record lists of generated values, and what a write warns of.

use std::collections::HashSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::SignedDuration;

use super::pass::Call;
use super::state::Entry;
use crate::chart::{Reach, certificate_expiry};
use crate::model::{GeneratedField, Time};
use manifestry_value::{Code, Fault, Findings, Origin, Path, Text};

const EXPIRY_NOTICE: SignedDuration = SignedDuration::from_hours(30 * 24);

pub(super) struct Found {
    pub field: GeneratedField,
    pub path: Path,
    pub text: Text,
    is_new: bool,
    is_in_secret: bool,
    /// Its instance.
    origin: Origin,
}

impl Found {
    pub fn is_new_secret(&self) -> bool {
        self.is_new && self.is_in_secret
    }
}

/// The calls in a field that no other in it was made from: of a certificate its own, and not its authority's.
pub(super) fn outermost(reach: &Reach, calls: &[Call]) -> impl Iterator<Item = usize> {
    let inner: HashSet<usize> =
        reach.calls.keys().flat_map(|call| &calls[*call].generation.made_from).copied().collect();
    reach.calls.keys().copied().filter(move |call| !inner.contains(call))
}

/// `entries` are those of `calls`, and `new` says of each whether it is output for the first time.
pub(super) fn fields(
    calls: &[Call],
    entries: &[Entry],
    new: &[bool],
    reaches: &[Reach],
    origin: &Origin,
) -> Vec<Found> {
    let mut found = Vec::new();
    for reach in reaches {
        for number in outermost(reach, calls) {
            let Entry { function, created_at, result, made_for, .. } = &entries[number];
            let field = GeneratedField {
                object: reach.object.clone(),
                path: reach.path.to_string(),
                function: function.clone(),
                created_at: *created_at,
                expires_at: expiry(result, &reach.text),
            };
            let (path, text) = (reach.path.clone(), reach.text.clone());
            found.push(Found {
                field,
                path,
                text,
                // Nobody has a use for the old value of a checksum, or of what restarts pods.
                is_new: new[number] && made_for.is_none() && (reach.is_in_secret || !reach.calls[&number]),
                is_in_secret: reach.is_in_secret,
                origin: origin.clone(),
            });
        }
    }
    found.dedup_by(|one, other| one.field == other.field);
    found
}

/// If the field holds the certificate in `result`, and not only its key or a checksum.
fn expiry(result: &str, field: &str) -> Option<Time> {
    let (certificate, _) = result.split_once("-----END CERTIFICATE-----")?;
    let signature = certificate.lines().rev().nth(1)?;
    let decoded = BASE64_STANDARD.decode(field.trim()).unwrap_or_default();
    let is_held = field.contains(signature) || String::from_utf8_lossy(&decoded).contains(signature);
    is_held.then(|| certificate_expiry(result))?.map(Time::from)
}

/// `unused` are the stored values that this render did not use.
pub(super) fn warn(fields: &[Found], unused: &[Entry], now: Time, findings: &mut Findings) {
    let dropped = unused.iter().filter(|entry| entry.is_used).filter_map(|it| Some((&it.function, it.shown.as_ref()?)));
    let dropped = Vec::from_iter(dropped);
    let mut fields = fields.iter();
    while let Some(Found { field, is_new, origin, .. }) = fields.next().filter(|_| !findings.has_all_warnings()) {
        let GeneratedField { object, path, function, .. } = field;
        let likeness = |(other, (_, at)): &&(&String, &(String, String))| (at == path, *other == function);
        let made = is_new.then(|| match dropped.iter().rev().max_by_key(likeness) {
            Some((_, (old_object, old_path))) => Fault::new(Code::Regenerated, format!(
                "{object} {path} gets a new value from `{function}`, while that of {old_object} {old_path} goes out of \
                 use; if the old one is live, give it as a value"
            )),
            None => Fault::new(Code::GeneratedValue, format!(
                "{object} {path} gets a new value from `{function}`; if a live release has its own, take that over with --live"
            )),
        });
        let is_near = |end: &Time| end.timestamp().duration_since(now.timestamp()) < EXPIRY_NOTICE;
        let expiring = field.expires_at.filter(is_near).map(|end| {
            Fault::new(
                Code::CertificateExpiring,
                format!("the certificate in {object} {path} is valid only until {end}; rotate it"),
            )
        });
        findings.turn_to(Some(object.clone()));
        made.into_iter().chain(expiring).for_each(|warning| findings.warn(warning.at(origin).path(path)));
    }
    findings.turn_to(None);
}
