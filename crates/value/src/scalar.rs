//! A scalar as it was written, and what kubectl would read in it.

use std::fmt;

use super::Text;

#[derive(Clone)]
pub struct Scalar {
    pub text: Text,
    pub style: Style,
    /// From a sensitive set, computed from one, or part of a Secret's data.
    pub secret: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// Unquoted, so its type is open until it reaches a typed place.
    Plain,
    /// A boolean or number for certain: a schema or a computation said so.
    Typed,
    /// Of a schema's type `number`, so it computes as a double even when it is whole.
    Real,
    /// A string for certain.
    Quoted,
    /// A string in a `|` block, whose lines are the source's own.
    Literal,
    /// What a layer's null leaves behind, so that no default fills the key again. Reads as null.
    Removed,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Reading<'a> {
    Null,
    Bool(bool),
    Number(Number),
    String(&'a str),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Number {
    Integer(i128),
    /// Decimal digits, with their sign, of an integer too large for `Integer`.
    Huge(Text),
    Float(f64),
}

impl Scalar {
    pub fn new(text: impl Into<Text>, style: Style) -> Self {
        Self { text: text.into(), style, secret: false }
    }

    pub fn is_quoted(&self) -> bool {
        matches!(self.style, Style::Quoted | Style::Literal)
    }

    pub fn read(&self) -> Reading<'_> {
        match self.style {
            Style::Quoted | Style::Literal => Reading::String(&self.text),
            Style::Removed => Reading::Null,
            Style::Plain | Style::Typed | Style::Real => Reading::of_plain(&self.text),
        }
    }

    pub fn is_null(&self) -> bool {
        !self.is_quoted() && is_null_word(&self.text)
    }
}

impl fmt::Debug for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = if self.secret { super::MASK } else { &self.text };
        write!(f, "{:?}({text:?})", self.style)
    }
}

fn is_null_word(text: &str) -> bool {
    matches!(text, "" | "~" | "null" | "Null" | "NULL")
}

impl<'a> Reading<'a> {
    /// What kubectl's YAML 1.1 reader makes of unquoted text, except that integers stay exact at any size.
    pub fn of_plain(text: &'a str) -> Self {
        match text {
            _ if is_null_word(text) => Self::Null,
            "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "y" | "Y" | "on" | "On" | "ON" => Self::Bool(true),
            "false" | "False" | "FALSE" | "no" | "No" | "NO" | "n" | "N" | "off" | "Off" | "OFF" => Self::Bool(false),
            _ => Number::of_plain(text).map_or(Self::String(text), Self::Number),
        }
    }
}

impl Number {
    pub fn of_plain(text: &str) -> Option<Self> {
        match text {
            ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Some(Self::Float(f64::INFINITY)),
            "-.inf" | "-.Inf" | "-.INF" => Some(Self::Float(f64::NEG_INFINITY)),
            ".nan" | ".NaN" | ".NAN" => Some(Self::Float(f64::NAN)),
            _ if text.starts_with('.') => Self::of_decimal(text),
            _ if !text.starts_with(|first: char| first.is_ascii_digit() || first == '-' || first == '+') => None,
            _ if text.contains('_') => Self::of_digits(&text.replace('_', "")),
            _ => Self::of_digits(text),
        }
    }

    fn of_digits(text: &str) -> Option<Self> {
        let (negative, unsigned) = split_sign(text);
        let (radix, digits) = match unsigned.as_bytes() {
            [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
            [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
            [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
            [b'0', _, ..] => (8, &unsigned[1..]),
            _ => return Self::of_decimal(text),
        };
        match u64::from_str_radix(digits, radix) {
            Ok(size) if !digits.starts_with('+') => {
                Some(Self::Integer(if negative { -i128::from(size) } else { i128::from(size) }))
            }
            // `089` is no octal number, and falls back to 89.
            _ => Self::of_decimal(text),
        }
    }

    /// Reads `12`, `-1.5` or `1e3`, and no other base.
    pub fn of_decimal(text: &str) -> Option<Self> {
        let (negative, unsigned) = split_sign(text);
        if !unsigned.is_empty() && unsigned.bytes().all(|byte| byte.is_ascii_digit()) {
            let huge = || [if negative { "-" } else { "" }, unsigned.trim_start_matches('0')].concat();
            return Some(text.parse().map_or_else(|_| Self::Huge(huge().into()), Self::Integer));
        }
        if !unsigned.bytes().all(|byte| byte.is_ascii_digit() || b".eE+-".contains(&byte)) {
            return None;
        }
        // `9007199254740993.0` must not be rounded on its way to an integer.
        if let Some((whole, zeros)) = text.split_once('.')
            && zeros.bytes().all(|byte| byte == b'0')
            && let Ok(whole) = whole.parse()
        {
            return Some(Self::Integer(whole));
        }
        text.parse().ok().filter(|float: &f64| float.is_finite()).map(Self::Float)
    }

    pub fn is_finite(&self) -> bool {
        !matches!(self, Self::Float(float) if !float.is_finite())
    }

    pub fn is_whole(&self) -> bool {
        !matches!(self, Self::Float(float) if float.fract() != 0.0)
    }

    pub fn as_i64(&self) -> Option<i64> {
        match self {
            Self::Integer(integer) => i64::try_from(*integer).ok(),
            Self::Float(float) if self.is_whole() => i64::try_from(*float as i128).ok(),
            _ => None,
        }
    }

    /// The nearest finite float, unless the number itself is not finite.
    pub fn as_f64(&self) -> f64 {
        match self {
            Self::Integer(integer) => *integer as f64,
            Self::Huge(digits) => digits.parse().unwrap_or(f64::MAX).clamp(f64::MIN, f64::MAX),
            Self::Float(float) => *float,
        }
    }
}

fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}

/// The shortest decimal form, never with an exponent.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(integer) => write!(f, "{integer}"),
            Self::Huge(digits) => f.write_str(digits),
            Self::Float(float) if float.is_nan() => f.write_str(".nan"),
            Self::Float(float) if float.is_infinite() => f.write_str(if *float > 0.0 { ".inf" } else { "-.inf" }),
            Self::Float(float) if *float == 0.0 => f.write_str("0"),
            Self::Float(float) => write!(f, "{float}"),
        }
    }
}
