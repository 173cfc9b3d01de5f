//! Numbers as Go prints them, before they are padded.

use super::printer::Spec;
use super::quote::{escape, is_printable};

/// As `%v` prints it.
pub(crate) fn shortest(number: f64) -> String {
    float(number, 'v', Spec::default()).unwrap_or_default()
}

fn signed(is_negative: bool, digits: &str, spec: Spec) -> String {
    let sign = match () {
        () if is_negative => "-",
        () if spec.plus => "+",
        () if spec.space => " ",
        () => "",
    };
    [sign, digits].concat()
}

/// Nothing for a verb that floats do not have.
pub(super) fn float(number: f64, verb: char, spec: Spec) -> Option<String> {
    let size = number.abs();
    let digits = match verb.to_ascii_lowercase() {
        _ if !"veEfFgGxXb".contains(verb) => return None,
        _ if number.is_nan() => return Some(signed(false, "NaN", spec)),
        _ if number.is_infinite() => {
            return Some(signed(number < 0.0, "Inf", Spec { plus: !spec.space || spec.plus, ..spec }));
        }
        'f' => format!("{size:.*}", spec.precision.unwrap_or(6).min(u16::MAX.into())),
        'e' => {
            let (mantissa, exponent) = scientific(size, Some(spec.precision.unwrap_or(6)));
            with_exponent(&mantissa, exponent)
        }
        'b' => {
            let (mantissa, exponent) = binary(size);
            format!("{mantissa}p{exponent:+}")
        }
        'x' => hexadecimal(size, spec.precision),
        _ => general(size, spec.precision.map(|precision| precision.max(1))),
    };
    let digits = if spec.sharp && verb != 'b' { with_point(&digits, verb, spec.precision) } else { digits };
    let digits = if verb.is_ascii_uppercase() { digits.to_ascii_uppercase() } else { digits };
    Some(signed(number.is_sign_negative(), &digits, spec))
}

/// The whole number and the power of two that `size` is the product of.
fn binary(size: f64) -> (u64, i32) {
    let (fraction, biased) = (size.to_bits() % (1 << 52), (size.to_bits() >> 52) as i32);
    (fraction | u64::from(biased > 0) << 52, biased.max(1) - 1075)
}

fn hexadecimal(size: f64, precision: Option<usize>) -> String {
    let (mantissa, exponent) = binary(size);
    let shift = if size == 0.0 { 0 } else { mantissa.leading_zeros() as i32 - 11 };
    let unit = 1 << (4 * (13 - precision.unwrap_or(13).min(13)));
    let rounded = ((mantissa << shift) as f64 / unit as f64).round_ties_even() as u64 * unit;
    let (carry, exponent) = (rounded >> 53, if size == 0.0 { 0 } else { exponent + 52 - shift });
    let all = format!("{:014x}", rounded >> carry);
    let fraction = all[1..].trim_end_matches('0');
    let fraction = fraction.to_owned() + &"0".repeat(precision.unwrap_or(0).saturating_sub(fraction.len()));
    format!("0x{}{}{fraction}p{:+03}", &all[..1], if fraction.is_empty() { "" } else { "." }, exponent + carry as i32)
}

/// The flag `#`: there is always a point, and `%g` keeps the zeros at its end.
fn with_point(digits: &str, verb: char, precision: Option<usize>) -> String {
    let (mantissa, exponent) = digits.split_at(digits.find('p').or(digits.find('e')).unwrap_or(digits.len()));
    let significant = mantissa.trim_start_matches(['0', '.']).replace('.', "").len().max((mantissa == "0").into());
    let wanted = if "vgGx".contains(verb) { precision.unwrap_or(6) } else { 0 };
    let point = if mantissa.contains('.') { "" } else { "." };
    [mantissa, point, &"0".repeat(wanted.saturating_sub(significant)), exponent].concat()
}

fn scientific(size: f64, decimals: Option<usize>) -> (String, i32) {
    let text = decimals.map_or_else(|| format!("{size:e}"), |decimals| format!("{size:.*e}", decimals.min(60_000)));
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (mantissa.to_owned(), exponent.parse().unwrap_or(0))
}

fn with_exponent(mantissa: &str, exponent: i32) -> String {
    format!("{mantissa}e{}{:02}", if exponent < 0 { '-' } else { '+' }, exponent.abs())
}

/// `%g`: with an exponent from a million on, or from where `precision` digits end.
fn general(size: f64, precision: Option<usize>) -> String {
    if precision.is_none() && (size == 0.0 || (1e-4..1e6).contains(&size)) {
        return size.to_string();
    }
    let (mantissa, exponent) = scientific(size, precision.map(|digits| digits - 1));
    let mantissa =
        if mantissa.contains('.') { mantissa.trim_end_matches('0').trim_end_matches('.') } else { &mantissa };
    if exponent < -4 || exponent >= precision.unwrap_or(6) as i32 {
        return with_exponent(mantissa, exponent);
    }
    let digits = mantissa.replace('.', "");
    match usize::try_from(exponent).map(|exponent| exponent + 1) {
        Err(_) => format!("0.{}{digits}", "0".repeat(exponent.unsigned_abs() as usize - 1)),
        Ok(whole) if digits.len() <= whole => format!("{digits:0<whole$}"),
        Ok(whole) => format!("{}.{}", &digits[..whole], &digits[whole..]),
    }
}

/// Nothing for a verb that integers do not have.
pub(super) fn integer(number: i128, verb: char, spec: Spec) -> Option<String> {
    let (size, char) = (number.unsigned_abs(), u32::try_from(number).ok().and_then(char::from_u32));
    let (digits, prefix) = match verb {
        'd' | 'v' => (size.to_string(), ""),
        'b' => (format!("{size:b}"), "0b"),
        'o' => (format!("{size:o}"), "0"),
        'O' => (format!("{size:o}"), "0o"),
        'x' => (format!("{size:x}"), "0x"),
        'X' => (format!("{size:X}"), "0X"),
        'c' => return Some(char.unwrap_or(char::REPLACEMENT_CHARACTER).to_string()),
        'q' => {
            let char = char.unwrap_or(char::REPLACEMENT_CHARACTER);
            return Some(format!("'{}'", escape(char, '\'', spec.plus).unwrap_or_else(|| char.to_string())));
        }
        'U' => {
            let shown = char.filter(|char| spec.sharp && is_printable(*char)).map(|char| format!(" '{char}'"));
            return Some(format!("U+{:04X}{}", number as u64, shown.unwrap_or_default()));
        }
        _ => return None,
    };
    let has_sign = number < 0 || spec.plus || spec.space;
    let least = match spec.precision {
        Some(0) if size == 0 => return Some(String::new()),
        Some(precision) => precision,
        None if spec.zero => spec.width.saturating_sub(has_sign.into()),
        None => 0,
    };
    let digits = "0".repeat(least.saturating_sub(digits.len())) + &digits;
    let has_prefix = verb == 'O' || (spec.sharp && !(verb == 'o' && digits.starts_with('0')));
    Some(signed(number < 0, &[if has_prefix { prefix } else { "" }, &digits].concat(), spec))
}
