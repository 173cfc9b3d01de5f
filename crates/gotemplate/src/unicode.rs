//! Characters as Go sees them: each byte that is not UTF-8 is one of its own, and case maps one to one.

use std::ops::Range;

use smol_str::SmolStr;
use unicode_general_category::{GeneralCategory as Category, get_general_category};

use super::{Buffer, Text};

/// The first character of `bytes`, which are not empty, and its length. Nothing for a byte that is not UTF-8.
#[inline]
pub(super) fn first_char(bytes: &[u8]) -> (Option<char>, usize) {
    if bytes[0].is_ascii() {
        return (Some(bytes[0].into()), 1);
    }
    let (char, length) = bstr::decode_utf8(bytes);
    (char, if char.is_some() { length } else { 1 })
}

/// Each character with its place, and U+FFFD for a byte that is not UTF-8.
pub(super) fn chars(bytes: &[u8]) -> impl Iterator<Item = (Range<usize>, char)> + Clone {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (char, length) = (at < bytes.len()).then(|| first_char(&bytes[at..]))?;
        at += length;
        Some((at - length..at, char.unwrap_or(char::REPLACEMENT_CHARACTER)))
    })
}

/// Adds `text` with its spans, and with what `escape` gives in place of a character, or of a byte that is none.
pub(super) fn push_escaped(out: &mut Buffer, text: &Text, escape: impl Fn(Option<char>) -> Option<SmolStr>) {
    let (bytes, mut copied, mut at) = (text.bytes(), 0, 0);
    while at < bytes.len() {
        let (char, length) = first_char(&bytes[at..]);
        if let Some(escaped) = escape(char) {
            out.push_slice(text, copied..at);
            copied = at + length;
            out.push_instead(escaped.as_str(), text, at..copied);
        }
        at += length;
    }
    out.push_slice(text, copied..at);
}

pub(super) fn is_upper(char: char) -> bool {
    get_general_category(char) == Category::UppercaseLetter
}

pub(super) fn is_lower(char: char) -> bool {
    get_general_category(char) == Category::LowercaseLetter
}

pub(super) fn is_title(char: char) -> bool {
    get_general_category(char) == Category::TitlecaseLetter
}

pub(super) fn is_letter(char: char) -> bool {
    if char.is_ascii() { char.is_ascii_alphabetic() } else { is_of_class(char, 'L') }
}

pub(super) fn is_digit(char: char) -> bool {
    if char.is_ascii() { char.is_ascii_digit() } else { get_general_category(char) == Category::DecimalNumber }
}

pub(super) fn is_punctuation(char: char) -> bool {
    is_of_class(char, 'P')
}

fn is_of_class(char: char, class: char) -> bool {
    get_general_category(char).abbreviation().starts_with(class)
}

pub(super) fn to_upper(char: char) -> char {
    let further = |distance: u32| char::from_u32(char as u32 + distance).unwrap_or(char);
    match (char, char.to_uppercase()) {
        (_, mut upper) if upper.len() == 1 => upper.next().unwrap_or(char),
        // Greek with an iota below, which Rust writes as two capitals.
        ('ᾀ'..='ᾇ' | 'ᾐ'..='ᾗ' | 'ᾠ'..='ᾧ', _) => further(8),
        ('ᾳ' | 'ῃ' | 'ῳ', _) => further(9),
        _ => char,
    }
}

pub(super) fn to_lower(char: char) -> char {
    char.to_lowercase().next().unwrap_or(char)
}

pub(super) fn to_title(char: char) -> char {
    match char {
        'Ǆ'..='ǆ' => 'ǅ',
        'Ǉ'..='ǉ' => 'ǈ',
        'Ǌ'..='ǌ' => 'ǋ',
        'Ǳ'..='ǳ' => 'ǲ',
        // Georgian has capitals, but starts no word with one.
        'ა'..='ჿ' => char,
        _ => to_upper(char),
    }
}
