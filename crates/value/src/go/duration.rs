//! Go's durations, such as `1h30m`, counted in nanoseconds.

pub const MICROSECOND: u64 = 1000;
pub const MILLISECOND: u64 = 1000 * MICROSECOND;
pub const SECOND: u64 = 1000 * MILLISECOND;
pub const MINUTE: u64 = 60 * SECOND;
pub const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;

pub fn parse(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    let mut total = 0i128;
    if rest == "0" {
        return Some(0);
    }
    loop {
        let in_number = |c: char| c == '.' || c.is_ascii_digit();
        let (number, after) = span(rest, in_number);
        let (unit, after) = span(after, |c| !in_number(c));
        total = total.checked_add(amount(number, unit)?)?;
        rest = after;
        if rest.is_empty() {
            return i64::try_from(if text.starts_with('-') { -total } else { total }).ok();
        }
    }
}

fn amount(number: &str, unit: &str) -> Option<i128> {
    let size = match unit {
        "ns" => 1,
        "us" | "\u{b5}s" | "\u{3bc}s" => MICROSECOND,
        "ms" => MILLISECOND,
        "s" => SECOND,
        "m" => MINUTE,
        "h" => HOUR,
        _ => return None,
    };
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if whole.len() + fraction.len() == 0 || fraction.contains('.') {
        return None;
    }
    let value = |digits: &str| if digits.is_empty() { Some(0) } else { digits.parse::<u64>().ok() };
    let fraction = &fraction[..fraction.len().min(18)];
    let part = value(fraction)? as f64 * (size as f64 / 10f64.powi(fraction.len() as i32));
    Some(i128::from(value(whole)?) * i128::from(size) + part as i128)
}

/// As a CRD's `format: duration` has it: Go's, or else the sum of whatever reads like `3 days` or `1w`.
pub fn parse_loosely(text: &str) -> Option<i64> {
    // Each with its abbreviations, and the word that may have any ending.
    const UNITS: [(u64, &[&str], &str); 8] = [
        (1, &["ns"], "nano"),
        (MICROSECOND, &["us", "\u{b5}s"], "micro"),
        (MILLISECOND, &["ms"], "milli"),
        (SECOND, &["s"], "sec"),
        (MINUTE, &["m"], "min"),
        (HOUR, &["h", "hr"], "hour"),
        (DAY, &["d"], "day"),
        (7 * DAY, &["w", "wk"], "week"),
    ];
    parse(text).or_else(|| {
        let (mut rest, mut total) = (text, None::<i64>);
        while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
            let number;
            (number, rest) = span(&rest[start..], |c| c.is_ascii_digit());
            let unit = span(rest.trim_ascii_start(), |c| c.is_ascii_alphabetic() || c == '\u{b5}').0.to_lowercase();
            let known = UNITS.iter().find(|(_, short, word)| short.contains(&&*unit) || unit.starts_with(word));
            if let Some((size, ..)) = known {
                let amount = number.parse::<i64>().ok()?.saturating_mul(*size as i64);
                total = Some(total.unwrap_or(0).saturating_add(amount));
            }
        }
        total
    })
}

/// The start of `text` whose characters all fit, and the rest.
fn span(text: &str, fits: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !fits(c)).unwrap_or(text.len()))
}

/// Hours are the largest unit: `72h3m0.5s`, `1.5ms`.
pub fn format(duration: i64) -> String {
    let (sign, length) = (if duration < 0 { "-" } else { "" }, duration.unsigned_abs());
    let decimal = |length: u64, unit: u64| {
        let text = format!("{}.{:0width$}", length / unit, length % unit, width = unit.ilog10() as usize);
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    };
    let seconds = decimal(length % MINUTE, SECOND);
    match length {
        HOUR.. => format!("{sign}{}h{}m{seconds}s", length / HOUR, length % HOUR / MINUTE),
        MINUTE.. => format!("{sign}{}m{seconds}s", length / MINUTE),
        SECOND.. | 0 => format!("{sign}{seconds}s"),
        MILLISECOND.. => format!("{sign}{}ms", decimal(length, MILLISECOND)),
        MICROSECOND.. => format!("{sign}{}\u{b5}s", decimal(length, MICROSECOND)),
        _ => format!("{duration}ns"),
    }
}

/// In the largest unit of which it has more than one, rounded down and with no sign.
pub fn format_roughly(duration: i64) -> String {
    let length = duration.unsigned_abs();
    let units = [(365 * DAY, "y"), (30 * DAY, "mo"), (DAY, "d"), (HOUR, "h"), (MINUTE, "m"), (SECOND, "s")];
    units.iter().find(|(size, _)| length > *size).map_or("0s".into(), |(size, name)| format!("{}{name}", length / size))
}

/// To the nearest multiple of `step`, and halves away from zero.
pub fn round(duration: i64, step: i64) -> i64 {
    let (duration, step) = (i128::from(duration), i128::from(step.max(1)));
    ((duration + duration.signum() * (step / 2)) / step * step).clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

#[test]
fn a_crd_takes_more_spellings_than_go() {
    let minutes = |length: Option<i64>| length.map(|it| it / MINUTE as i64);
    for (text, strictly, loosely) in [
        ("1.5h30m", Some(120), Some(120)),
        ("-30m1h", Some(-90), Some(-90)),
        ("1 hour", None, Some(60)),
        ("1w 2 Days", None, Some(9 * 24 * 60)),
        ("5x", None, None),
        ("5", None, None),
        ("", None, None),
    ] {
        assert_eq!((minutes(parse(text)), minutes(parse_loosely(text))), (strictly, loosely), "{text}");
    }
}
