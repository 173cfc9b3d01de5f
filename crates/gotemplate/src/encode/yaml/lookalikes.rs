//! Strings that get quotes because Go's YAML library would read them as something else.

use crate::numerals;
use manifestry_value::Reading;

pub(super) fn is_lookalike(text: &str, is_pretty: bool) -> bool {
    match text.as_bytes().first() {
        Some(b'0'..=b'9' | b'-' | b'+' | b'.') => {
            is_number(text, is_pretty) || is_in_sixties(text) || is_timestamp(text).is_some()
        }
        _ => text.len() <= 5 && !matches!(Reading::of_plain(text), Reading::String(_)),
    }
}

fn is_number(text: &str, is_pretty: bool) -> bool {
    if matches!(text.strip_prefix(['-', '+']).unwrap_or(text), ".inf" | ".Inf" | ".INF") {
        return true;
    }
    if text.starts_with('.') {
        return matches!(text, ".nan" | ".NaN" | ".NAN") || numerals::float(text).is_some();
    }
    let bare = text.replace('_', "");
    let fits = |number: i128| i64::try_from(number).is_ok() || !bare.starts_with(['-', '+']);
    let has_inner_sign =
        |prefix: &str, base: u32| bare.strip_prefix(prefix).is_some_and(|rest| i64::from_str_radix(rest, base).is_ok());
    let is_decimal = bare.bytes().all(|byte| byte.is_ascii_digit() || b".eE+-".contains(&byte));
    (is_decimal && bare.parse().is_ok_and(f64::is_finite))
        || numerals::integer(&bare).is_some_and(fits)
        || has_inner_sign("0b", 2)
        || (is_pretty && has_inner_sign("0o", 8))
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

fn is_timestamp(text: &str) -> Option<()> {
    let (year, rest) = field(text, 4..=4, 9999)?;
    let (month, rest) = field(rest.strip_prefix('-')?, 1..=2, 12)?;
    let (day, rest) = field(rest.strip_prefix('-')?, 1..=2, 31)?;
    jiff::civil::Date::new(year, month as i8, day as i8).ok()?;
    if rest.is_empty() {
        return Some(());
    }
    let has_zone = rest.starts_with(['T', 't']);
    let (_, rest) =
        field(if has_zone { &rest[1..] } else { rest.strip_prefix(' ')?.trim_start_matches(' ') }, 1..=2, 23)?;
    let (_, rest) = field(rest.strip_prefix(':')?, 1..=2, 59)?;
    let (_, rest) = field(rest.strip_prefix(':')?, 1..=2, 59)?;
    let is_digit = |char: char| char.is_ascii_digit();
    let fraction = rest.strip_prefix(['.', ',']).filter(|digits| digits.starts_with(is_digit));
    let rest = match fraction.map_or(rest, |digits| digits.trim_start_matches(is_digit)) {
        rest if !has_zone => rest,
        "Z" => "",
        zone => field(field(zone.strip_prefix(['-', '+'])?, 2..=2, 24)?.1.strip_prefix(':')?, 2..=2, 60)?.1,
    };
    rest.is_empty().then_some(())
}

/// The number that `text` starts with, and the rest.
fn field(text: &str, widths: std::ops::RangeInclusive<usize>, most: i16) -> Option<(i16, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok().filter(|number| widths.contains(&digits.len()) && *number <= most)?, rest))
}
