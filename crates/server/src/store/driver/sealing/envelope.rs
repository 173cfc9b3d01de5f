//! One sealed value: [`MARK`], its key's fingerprint, and then a random nonce, the AES-256-GCM ciphertext and its tag.
//! In a column of text those three are in base64. Stored content depends on this form, so it can never change.

use std::fmt;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use ring::aead::{Aad, MAX_TAG_LEN, NONCE_LEN, Nonce};

use super::keys::{ID_LENGTH, Key, Keys};
use crate::store::driver::cell::Cell;
use crate::store::{Error, Result};

/// No plain content begins so: it is zstd, gzip, JSON, or text without control characters.
pub(super) const MARK: &str = "\u{1}mf1";
const HEADER_LENGTH: usize = MARK.len() + ID_LENGTH;

/// Where a value is stored. The tag covers it, so a value that is moved elsewhere does not open.
#[derive(Clone, Copy)]
pub(in crate::store) struct Place<'a> {
    pub table: &'a str,
    pub column: &'a str,
    /// The primary key.
    pub row: &'a Cell,
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Place { table, column, row } = self;
        match row {
            Cell::Int(number) => write!(f, "{table} {number} {column}"),
            row => write!(f, "{table} {} {column}", String::from_utf8_lossy(bytes_of(row))),
        }
    }
}

impl Place<'_> {
    fn aad(self) -> Aad<String> {
        Aad::from(self.to_string())
    }

    fn corrupt(self, what: &str) -> Error {
        Error::Corrupt(format!("{}: {what}", self.to_string().escape_debug()))
    }
}

pub(in crate::store) fn bytes_of(value: &Cell) -> &[u8] {
    match value {
        Cell::Text(text) => text.as_bytes(),
        Cell::Bytes(bytes) => bytes,
        Cell::Null | Cell::Int(_) => &[],
    }
}

/// The fingerprint of the key that sealed `value`, which is empty if it is damaged. Nothing for a plain value.
pub(in crate::store) fn key_id(value: &Cell) -> Option<&str> {
    let id = bytes_of(value).strip_prefix(MARK.as_bytes())?.get(..ID_LENGTH);
    let id = id.filter(|id| id.iter().all(u8::is_ascii_hexdigit));
    Some(id.and_then(|id| str::from_utf8(id).ok()).unwrap_or_default())
}

impl Keys {
    pub(in crate::store) fn seal(&self, place: Place<'_>, value: &mut Cell) -> Result<()> {
        match (self.writing(), &*value) {
            (Some(key), Cell::Bytes(plain)) => *value = Cell::Bytes(encrypt(key, place, plain)?),
            (Some(key), Cell::Text(plain)) => {
                let body = BASE64_STANDARD.encode(&encrypt(key, place, plain.as_bytes())?[HEADER_LENGTH..]);
                *value = Cell::Text(format!("{MARK}{}{body}", key.id));
            }
            _ if key_id(value).is_some() => return Err(place.corrupt("plain content would be taken for sealed")),
            _ => {}
        }
        Ok(())
    }

    /// Leaves a plain value as it is.
    pub(in crate::store) fn open(&self, place: Place<'_>, value: &mut Cell) -> Result<()> {
        let damaged = || place.corrupt("it does not decrypt, so it was changed or belongs to another row");
        let key = match key_id(value) {
            None => return Ok(()),
            Some("") => return Err(damaged()),
            Some(id) => self.find(id).ok_or_else(|| {
                Error::Unavailable(format!("it is encrypted with key {id}, which --key-file did not give this process"))
            })?,
        };
        let opened = match std::mem::replace(value, Cell::Null) {
            Cell::Bytes(sealed) => decrypt(key, place, sealed, HEADER_LENGTH).map(Cell::Bytes),
            text => (BASE64_STANDARD.decode(&bytes_of(&text)[HEADER_LENGTH..]).ok())
                .and_then(|body| String::from_utf8(decrypt(key, place, body, 0)?).ok())
                .map(Cell::Text),
        };
        *value = opened.ok_or_else(damaged)?;
        Ok(())
    }
}

fn encrypt(key: &Key, place: Place<'_>, plain: &[u8]) -> Result<Vec<u8>> {
    let mut nonce = [0; NONCE_LEN];
    getrandom::fill(&mut nonce).map_err(|error| Error::Unavailable(format!("there is no randomness: {error}")))?;
    let mut sealed = Vec::with_capacity(HEADER_LENGTH + NONCE_LEN + plain.len() + MAX_TAG_LEN);
    [MARK.as_bytes(), key.id.as_bytes(), &nonce, plain].into_iter().for_each(|part| sealed.extend_from_slice(part));
    let body = &mut sealed[HEADER_LENGTH + NONCE_LEN..];
    let tag = key.cipher.seal_in_place_separate_tag(Nonce::assume_unique_for_key(nonce), place.aad(), body);
    sealed.extend_from_slice(tag.expect("AES-GCM takes up to 64 GiB").as_ref());
    Ok(sealed)
}

/// The nonce is at `start`. The plain bytes take the place of the sealed ones.
fn decrypt(key: &Key, place: Place<'_>, mut sealed: Vec<u8>, start: usize) -> Option<Vec<u8>> {
    let nonce = Nonce::try_assume_unique_for_key(sealed.get(start..start + NONCE_LEN)?).ok()?;
    let length = key.cipher.open_within(nonce, place.aad(), &mut sealed, start + NONCE_LEN..).ok()?.len();
    sealed.truncate(length);
    Some(sealed)
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLACE: Place<'_> = Place { table: "artifacts", column: "layer", row: &Cell::Int(7) };

    fn keys() -> Keys {
        Keys::new(vec![Key::new(&[1; 32], "key".into())])
    }

    fn sealed(mut value: Cell) -> Cell {
        keys().seal(PLACE, &mut value).unwrap();
        value
    }

    fn opened(place: Place<'_>, mut value: Cell) -> Result<Cell> {
        keys().open(place, &mut value).map(|()| value)
    }

    #[test]
    fn a_value_comes_back_and_is_never_sealed_the_same_way_twice() {
        for value in [Cell::Bytes(vec![]), Cell::Bytes(vec![0, 255]), "".into(), "né".into(), MARK.into()] {
            assert_ne!(sealed(value.clone()), sealed(value.clone()));
            assert_eq!(opened(PLACE, sealed(value.clone())).unwrap(), value);
        }
    }

    /// Made with Python's `cryptography`, from the description in `docs/encryption.md`.
    #[test]
    fn the_documented_form_opens() {
        let value = "\u{1}mf1ec930d69b36f4dedAAECAwQFBgcICQoLbNPR5/V931/95bPqpGsbYDBRrWEK5rc=";
        assert_eq!(opened(PLACE, value.into()).unwrap(), "hunter2".into());
    }

    #[test]
    fn a_value_opens_in_no_other_place() {
        let (row, table, column) = (&Cell::Int(8), "blobs", "manifest");
        for place in [Place { row, ..PLACE }, Place { table, ..PLACE }, Place { column, ..PLACE }] {
            assert!(matches!(opened(place, sealed("hunter2".into())), Err(Error::Corrupt(_))));
        }
    }

    #[test]
    fn a_value_that_is_cut_or_changed_after_its_mark_does_not_open() {
        let Cell::Bytes(whole) = sealed(Cell::Bytes(b"hunter2".into())) else { panic!() };
        let Cell::Text(text) = sealed("hunter2".into()) else { panic!() };
        for at in MARK.len()..whole.len() {
            let mut changed = whole.clone();
            changed[at] ^= 1;
            for value in [changed.into(), whole[..at].to_vec().into(), format!("{}é", &text[..at]).into()] {
                assert!(opened(PLACE, value).is_err(), "at {at}");
            }
        }
    }

    #[test]
    fn plain_content_cannot_pass_for_sealed() {
        assert!(Keys::default().seal(PLACE, &mut format!("{MARK}anything").into()).is_err());
    }
}
