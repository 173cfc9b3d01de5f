//! Sets of characters.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};

use super::Meter;
use crate::Fault;

#[derive(Debug)]
pub(super) struct Set {
    ascii: u128,
    all: ClassUnicode,
}

impl Set {
    pub fn new(all: ClassUnicode) -> Self {
        let codes = all.iter().flat_map(|range| range.start() as u32..=(range.end() as u32).min(127));
        Self { ascii: codes.fold(0, |bits, code| bits | 1 << code), all }
    }

    #[inline]
    pub fn contains(&self, char: char) -> bool {
        if char.is_ascii() {
            return self.ascii >> char as u32 & 1 == 1;
        }
        let ranges = self.all.ranges();
        ranges.get(ranges.partition_point(|range| range.end() < char)).is_some_and(|range| range.start() <= char)
    }
}

pub(super) fn between(first: char, last: char) -> ClassUnicode {
    ClassUnicode::new([ClassUnicodeRange::new(first, last)])
}

/// Adds the other cases of its letters if `folds`, and only then negates it.
pub(super) fn adjusted(
    mut class: ClassUnicode,
    folds: bool,
    is_negated: bool,
    meter: &mut impl Meter,
) -> Result<ClassUnicode, Fault> {
    meter.spend(class.ranges().len())?;
    if folds {
        meter.spend(class.iter().map(ClassUnicodeRange::len).sum::<usize>() / 16)?;
        class.case_fold_simple();
    }
    if is_negated {
        class.negate();
    }
    Ok(class)
}

/// A class of POSIX, or the letter of `\d`, `\s` or `\w`. All are ASCII.
pub(super) fn ascii(name: &str) -> Option<ClassUnicode> {
    let holds: fn(&u8) -> bool = match name {
        "alnum" => u8::is_ascii_alphanumeric,
        "alpha" => u8::is_ascii_alphabetic,
        "ascii" => u8::is_ascii,
        "blank" => |byte| b" \t".contains(byte),
        "cntrl" => u8::is_ascii_control,
        "digit" | "\\d" => u8::is_ascii_digit,
        "graph" => u8::is_ascii_graphic,
        "lower" => u8::is_ascii_lowercase,
        "print" => |byte| byte.is_ascii_graphic() || *byte == b' ',
        "punct" => u8::is_ascii_punctuation,
        "space" => |byte| byte.is_ascii_whitespace() || *byte == 0x0b,
        "\\s" => u8::is_ascii_whitespace,
        "upper" => u8::is_ascii_uppercase,
        "word" | "\\w" => is_word,
        "xdigit" => u8::is_ascii_hexdigit,
        _ => return None,
    };
    Some(ClassUnicode::new((0..128).filter(holds).map(|byte| ClassUnicodeRange::new(byte.into(), byte.into()))))
}

pub(super) fn is_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

/// A general category or a script.
pub(super) fn unicode(name: &str) -> Option<ClassUnicode> {
    let of = |property: &str| match regex_syntax::parse(&format!(r"\p{{{property}={name}}}")).ok()?.into_kind() {
        HirKind::Class(Class::Unicode(class)) => Some(class),
        HirKind::Literal(only) => str::from_utf8(&only.0).ok()?.chars().next().map(|char| between(char, char)),
        _ => None,
    };
    name.chars()
        .all(|char| char.is_ascii_alphabetic() || "_- ".contains(char))
        .then(|| of("gc").or_else(|| of("sc")))?
}
