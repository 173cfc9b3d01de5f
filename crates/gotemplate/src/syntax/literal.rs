//! Go's string, character and number constants.

use super::scanner::{Result, Scanner};
use super::{Number, Term};

impl Scanner<'_> {
    /// At a `"` or a backquote.
    pub(super) fn string(&mut self) -> Result<Term> {
        let (start, rest) = (self.at, &self.rest()[1..]);
        let is_raw = self.peek() == Some(b'`');
        let end = if is_raw { memchr::memchr(b'`', rest) } else { memchr::memchr3(b'"', b'\\', b'\n', rest) };
        let end = end.ok_or_else(|| self.error("this string is not closed"))?;
        let bytes = if is_raw {
            self.at += end + 2;
            rest[..end].iter().copied().filter(|byte| *byte != b'\r').collect()
        } else if let (b'"', Ok(text)) = (rest[end], str::from_utf8(&rest[..end])) {
            self.at += end + 2;
            return Ok(Term::Text(text.into()));
        } else {
            self.at += 1;
            let mut bytes = Vec::new();
            while !self.eat("\"") {
                self.character(b'"', start, &mut bytes)?;
            }
            bytes
        };
        Ok(match String::from_utf8(bytes) {
            Ok(text) => Term::Text(text.into()),
            Err(error) => Term::Bytes(error.into_bytes().into()),
        })
    }

    /// At a `'`.
    pub(super) fn rune(&mut self) -> Result<Number> {
        let start = self.at;
        self.at += 1;
        let mut bytes = Vec::new();
        while !self.eat("'") {
            self.character(b'\'', start, &mut bytes)?;
        }
        let mut chars = str::from_utf8(&bytes).unwrap_or_default().chars();
        let code = match (&bytes[..], chars.next(), chars.next()) {
            ([byte], ..) => u32::from(*byte),
            (_, Some(char), None) => u32::from(char),
            _ => return Err(self.error_at(start, "single quotes hold one character; write a string in double quotes")),
        };
        Ok(Number { integer: Some(code.into()), float: code.into(), looks_like_float: false })
    }

    /// One byte or escape between quotes.
    fn character(&mut self, quote: u8, start: usize, bytes: &mut Vec<u8>) -> Result<()> {
        let byte = self.peek().filter(|byte| *byte != b'\n');
        let byte = byte.ok_or_else(|| self.error_at(start, "this string is not closed on its line"))?;
        self.at += 1;
        if byte != b'\\' {
            bytes.push(byte);
            return Ok(());
        }
        let bad = self.error_at(self.at - 1, "Go has no such escape; write `\\\\` for a backslash");
        let Some(letter) = self.peek() else { return Err(bad) };
        let (skip, length, radix) = match letter {
            b'x' => (1, 2, 16),
            b'u' => (1, 4, 16),
            b'U' => (1, 8, 16),
            b'0'..=b'7' => (0, 3, 8),
            _ => {
                let known = b"abfnrtv\\".iter().position(|each| *each == letter);
                let known = known.map(|index| b"\x07\x08\x0c\n\r\t\x0b\\"[index]);
                bytes.push(known.or((letter == quote).then_some(quote)).ok_or(bad)?);
                self.at += 1;
                return Ok(());
            }
        };
        let digits = self.rest().get(skip..skip + length).filter(|digits| digits.iter().all(u8::is_ascii_hexdigit));
        let code = digits.and_then(|digits| u32::from_str_radix(str::from_utf8(digits).ok()?, radix).ok());
        match length {
            2 | 3 => bytes.push(code.and_then(|code| u8::try_from(code).ok()).ok_or(bad)?),
            _ => bytes.extend(code.and_then(char::from_u32).ok_or(bad)?.encode_utf8(&mut [0; 4]).bytes()),
        }
        self.at += skip + length;
        Ok(())
    }

    /// At a digit, a sign, or a dot before a digit.
    pub(super) fn number(&mut self) -> Result<Number> {
        let start = self.at;
        self.at += usize::from(matches!(self.peek(), Some(b'+' | b'-')));
        let exponents = if matches!(self.rest(), [b'0', b'x' | b'X', ..]) { b"pP" } else { b"eE" };
        while let Some(byte) = self.peek() {
            let is_sign = matches!(byte, b'+' | b'-') && exponents.contains(&self.text[self.at - 1]);
            if !(is_sign || byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.')) {
                break;
            }
            self.at += 1;
        }
        let text = String::from_utf8_lossy(&self.text[start..self.at]);
        read_number(&text).ok_or_else(|| self.error_at(start, format!("`{text}` is not a number that Go can hold")))
    }
}

fn read_number(text: &str) -> Option<Number> {
    let separates = |(at, _): (usize, &str)| {
        let (before, after) = (text[..at].chars().next_back(), text[at + 1..].chars().next());
        before.is_some_and(|char| char.is_ascii_alphanumeric()) && after.is_some_and(|char| char.is_ascii_hexdigit())
    };
    if !text.match_indices('_').all(separates) {
        return None;
    }
    let text = text.replace('_', "").to_ascii_lowercase();
    let (sign, unsigned) = (if text.starts_with('-') { -1 } else { 1 }, text.trim_start_matches(['+', '-']));
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x', ..] => (16, &unsigned[2..]),
        [b'0', b'o', ..] => (8, &unsigned[2..]),
        [b'0', b'b', ..] => (2, &unsigned[2..]),
        [b'0', _, ..] => (8, &unsigned[1..]),
        _ => (10, unsigned),
    };
    if let Ok(size) = u64::from_str_radix(digits, radix) {
        let whole = sign * i128::from(size);
        let integer = i64::try_from(whole).ok();
        return (sign > 0 || integer.is_some()).then_some(Number {
            integer,
            float: whole as f64,
            looks_like_float: false,
        });
    }
    let float = match radix {
        16 => {
            let (mantissa, exponent) = digits.split_once('p')?;
            let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
            let exponent = exponent.parse::<i32>().ok()?.checked_sub(4 * i32::try_from(fraction.len()).ok()?)?;
            sign as f64 * u128::from_str_radix(&[whole, fraction].concat(), 16).ok()? as f64 * 2f64.powi(exponent)
        }
        _ if unsigned.contains(['.', 'e']) => text.parse().ok()?,
        _ => return None,
    };
    let integer = (float.fract() == 0.0 && float.abs() < 9.2e18).then_some(float as i64);
    float.is_finite().then_some(Number { integer, float, looks_like_float: true })
}
