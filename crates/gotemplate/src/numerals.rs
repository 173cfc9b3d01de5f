//! Numbers in text, as Go's `strconv` reads them.

fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}

/// The base that a prefix names, and what follows the prefix.
fn split_base(text: &str) -> Option<(u32, &str)> {
    match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => Some((16, &text[2..])),
        [b'0', b'o' | b'O', ..] => Some((8, &text[2..])),
        [b'0', b'b' | b'B', ..] => Some((2, &text[2..])),
        _ => None,
    }
}

/// Without its underscores, if each stands before a digit, and after one or after a base's prefix.
fn without_underscores(digits: &str, base: u32, has_prefix: bool) -> Option<String> {
    let is_digit = |at: usize| digits.as_bytes().get(at).is_some_and(|byte| char::from(*byte).is_digit(base));
    let fits = |(at, _): (usize, &str)| is_digit(at + 1) && at.checked_sub(1).map_or(has_prefix, is_digit);
    digits.match_indices('_').all(fits).then(|| digits.replace('_', ""))
}

/// An integer of at most 64 bits and a sign, in the base that its start says: `0x1F`, `0b11`, `0o17` or `017`.
pub(super) fn integer(text: &str) -> Option<i128> {
    let (is_negative, unsigned) = split_sign(text);
    let prefixed = split_base(unsigned);
    let (base, digits) = prefixed.unwrap_or((if unsigned.starts_with('0') { 8 } else { 10 }, unsigned));
    let digits = without_underscores(digits, base, prefixed.is_some()).filter(|digits| !digits.starts_with('+'))?;
    let size = i128::from(u64::from_str_radix(&digits, base).ok()?);
    Some(if is_negative { -size } else { size })
}

/// Nothing for digits that are too large for a float.
pub(super) fn float(text: &str) -> Option<f64> {
    let (is_negative, unsigned) = split_sign(text);
    let size = match split_base(unsigned) {
        Some((16, digits)) => hexadecimal(&without_underscores(digits, 16, true)?)?,
        _ if unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') => {
            without_underscores(unsigned, 10, false)?.parse().ok()?
        }
        _ if unsigned.eq_ignore_ascii_case("nan") && unsigned != text => return None,
        _ => return text.parse().ok(),
    };
    size.is_finite().then_some(if is_negative { -size } else { size })
}

/// Whether JSON has this way to write a number.
pub(super) fn is_json(text: &str) -> bool {
    let is_digits = |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    [whole, fraction, split_sign(exponent).1].into_iter().all(is_digits) && (whole == "0" || !whole.starts_with('0'))
}

/// Such as `1.8p-2`, after the `0x`.
fn hexadecimal(text: &str) -> Option<f64> {
    let (mantissa, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let mut digits = whole.chars().chain(fraction.chars()).peekable();
    digits.peek()?;
    let size = digits.try_fold(0.0, |size, digit| Some(size * 16.0 + f64::from(digit.to_digit(16)?)))?;
    let half = (f64::from(exponent.parse::<i32>().ok()?) - 4.0 * fraction.len() as f64) / 2.0;
    Some(if size == 0.0 { size } else { size * half.floor().exp2() * half.ceil().exp2() })
}
