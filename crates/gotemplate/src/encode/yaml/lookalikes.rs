//! Strings that get quotes because Go's YAML library would read them as something else.

use crate::numerals;
use manifestry_value::{Number, Reading};

pub(super) fn is_lookalike(text: &str, is_pretty: bool) -> bool {
    match text.as_bytes().first() {
        Some(b'0'..=b'9' | b'-' | b'+' | b'.') => {
            number(text, is_pretty).is_some() || is_in_sixties(text) || timestamp(text).is_some()
        }
        _ => text.len() <= 5 && !matches!(Reading::of_plain(text), Reading::String(_)),
    }
}

/// `is_pretty` stands for the library's newer version.
pub(super) fn number(text: &str, is_pretty: bool) -> Option<Number> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    if matches!(unsigned, ".inf" | ".Inf" | ".INF") || matches!(text, ".nan" | ".NaN" | ".NAN") {
        return Number::of_plain(text);
    }
    if text.starts_with('.') {
        return numerals::float(text).map(Number::Float);
    }
    let bare = text.replace('_', "");
    let fits = |number: &i128| i64::try_from(*number).is_ok() || !bare.starts_with(['-', '+']);
    let with_inner_sign = |prefix: &str, base: u32| i64::from_str_radix(bare.strip_prefix(prefix)?, base).ok();
    let inner = || with_inner_sign("0b", 2).or_else(|| with_inner_sign("0o", 8).filter(|_| is_pretty));
    let is_decimal = bare.bytes().all(|byte| byte.is_ascii_digit() || b".eE+-".contains(&byte));
    let integer = numerals::integer(&bare).filter(fits).or_else(|| inner().map(i128::from));
    let float = || bare.parse().ok().filter(|float: &f64| is_decimal && float.is_finite());
    integer.map(Number::Integer).or_else(|| float().map(Number::Float))
}

/// YAML 1.1's numbers in base 60, such as `1:30`.
fn is_in_sixties(text: &str) -> bool {
    let are_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
    let Some((first, rest)) = text.strip_prefix(['-', '+']).unwrap_or(text).split_once(':') else { return false };
    let (sixties, fraction) = rest.split_once('.').unwrap_or((rest, ""));
    first.starts_with(|first: char| first.is_ascii_digit())
        && are_digits(first)
        && are_digits(fraction)
        && sixties.split(':').all(|part| matches!(part.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'5', b'0'..=b'9']))
}

/// The time that the library reads in `text`, as JSON spells it.
pub fn timestamp(text: &str) -> Option<String> {
    let (year, rest) = field(text, 4..=4, 9999)?;
    let (month, rest) = field(rest.strip_prefix('-')?, 1..=2, 12)?;
    let (day, rest) = field(rest.strip_prefix('-')?, 1..=2, 31)?;
    let date = jiff::civil::Date::new(year, month as i8, day as i8).ok()?;
    if rest.is_empty() {
        return Some(format!("{date}T00:00:00Z"));
    }
    let has_zone = rest.starts_with(['T', 't']);
    let (hour, rest) =
        field(if has_zone { &rest[1..] } else { rest.strip_prefix(' ')?.trim_start_matches(' ') }, 1..=2, 23)?;
    let (minute, rest) = field(rest.strip_prefix(':')?, 1..=2, 59)?;
    let (second, rest) = field(rest.strip_prefix(':')?, 1..=2, 59)?;
    let is_digit = |char: char| char.is_ascii_digit();
    let (fraction, zone) = match rest.strip_prefix(['.', ',']).filter(|digits| digits.starts_with(is_digit)) {
        Some(digits) => digits.split_at(digits.bytes().take_while(u8::is_ascii_digit).count()),
        None => ("", rest),
    };
    let rest = match zone {
        rest if !has_zone => rest,
        "Z" => "",
        zone => field(field(zone.strip_prefix(['-', '+'])?, 2..=2, 24)?.1.strip_prefix(':')?, 2..=2, 60)?.1,
    };
    let fraction = fraction[..fraction.len().min(9)].trim_end_matches('0');
    let point = if fraction.is_empty() { "" } else { "." };
    let zone = if matches!(zone, "" | "+00:00" | "-00:00") { "Z" } else { zone };
    rest.is_empty().then(|| format!("{date}T{hour:02}:{minute:02}:{second:02}{point}{fraction}{zone}"))
}

/// The number that `text` starts with, and the rest.
fn field(text: &str, widths: std::ops::RangeInclusive<usize>, most: i16) -> Option<(i16, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok().filter(|number| widths.contains(&digits.len()) && *number <= most)?, rest))
}
