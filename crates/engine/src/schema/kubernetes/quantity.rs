//! Quantities such as `100m` and `1.5Gi`.

/// The amount that the API server reads, near enough to compare two of them.
pub fn amount(text: &str) -> Option<f64> {
    let text = text.trim();
    if text.is_empty() {
        return None;
    }
    let (number, suffix) = split(text);
    if number.matches('.').count() > 1 {
        return None;
    }
    let (tens, twos) = match suffix {
        "" => (0, 0),
        "n" => (-9, 0),
        "u" => (-6, 0),
        "m" => (-3, 0),
        "k" => (3, 0),
        "M" => (6, 0),
        "G" => (9, 0),
        "T" => (12, 0),
        "P" => (15, 0),
        "E" => (18, 0),
        "Ki" => (0, 10),
        "Mi" => (0, 20),
        "Gi" => (0, 30),
        "Ti" => (0, 40),
        "Pi" => (0, 50),
        "Ei" => (0, 60),
        _ => (suffix.strip_prefix(['e', 'E'])?.parse::<i64>().ok()?, 0),
    };
    // Scaling as text keeps `100m` equal to `0.1`. The server reads a number without digits as zero.
    let scaled = format!("{number}e{tens}").parse().unwrap_or(0.0);
    Some(scaled * 2f64.powi(twos))
}

/// As the server writes it back: `1024Mi` is `1Gi`, and `0.5` is `500m`.
pub fn canonical(text: &str) -> Option<String> {
    let (amount, suffix) = (amount(text)?, split(text.trim()).1);
    let billionths = (amount as i128).checked_mul(1_000_000_000)? + (amount.fract() * 1e9).round() as i128;
    let is_binary = suffix.ends_with('i') && amount.fract() == 0.0 && amount.abs() >= 1024.0;
    let (mut number, base, units): (_, _, &[&str]) = match is_binary {
        true => (amount as i128, 1024, &["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"]),
        false if suffix.len() > 1 && !suffix.ends_with('i') => {
            (billionths, 1000, &["e-9", "e-6", "e-3", "", "e3", "e6", "e9", "e12"])
        }
        false => (billionths, 1000, &["n", "u", "m", "", "k", "M", "G", "T", "P", "E"]),
    };
    let mut unit = 0;
    while number != 0 && number % base == 0 && unit + 1 < units.len() {
        (number, unit) = (number / base, unit + 1);
    }
    Some(format!("{number}{}", if number == 0 { "" } else { units[unit] }))
}

/// What someone who wrote `512MB` or `2 gb` probably meant.
pub fn suggestion(text: &str) -> Option<String> {
    let (number, suffix) = split(text.trim());
    number.parse::<f64>().ok()?;
    let unit = suffix.trim().to_ascii_uppercase();
    let (scale, rest) = unit.split_at_checked(1)?;
    ("KMGTPE".contains(scale) && matches!(rest, "" | "B" | "I" | "IB")).then(|| format!("{number}{scale}i"))
}

fn split(text: &str) -> (&str, &str) {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let suffix = unsigned.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    text.split_at(text.len() - suffix.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_are_read_as_the_server_reads_them() {
        let read =
            [("100m", 0.1), (" 1Ki ", 1024.0), ("1e3", 1e3), ("1E", 1e18), (".5", 0.5), ("-1.", -1.0), ("Mi", 0.0)];
        for (text, expected) in read {
            assert_eq!(amount(text), Some(expected), "{text}");
        }
        for text in ["", "1e", "1e1.5", "1 Gi", "1K", "1ki", "1.5.2", "0x10", "1_000", "é"] {
            assert_eq!(amount(text), None, "{text}");
        }
    }

    #[test]
    fn a_unit_of_bytes_is_respelt() {
        assert_eq!(suggestion("512MB").as_deref(), Some("512Mi"));
        assert_eq!(suggestion("2 gib").as_deref(), Some("2Gi"));
        assert_eq!(suggestion("2 cores"), None);
    }
}
