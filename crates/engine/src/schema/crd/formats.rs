//! The `format`s of a CRD's strings. One that is not here accepts everything, as an unknown one does in the server.

use crate::schema::kubernetes::formats::{self, Cidr};

pub fn accepts(format: &str, text: &str) -> bool {
    match format {
        "date-time" | "datetime" => date_time(text),
        "date" => date(text),
        "duration" => {
            text == "0" || text.bytes().any(|byte| byte.is_ascii_digit()) && text.contains(char::is_alphabetic)
        }
        "byte" => !text.is_empty() && formats::base64(text).is_some(),
        "ipv4" => formats::ip(text).is_some() && text.contains('.'),
        "ipv6" => formats::ip(text).is_some() && text.contains(':'),
        "cidr" => Cidr::parse(text).is_some(),
        "hostname" => hostname(text),
        "uri" => uri(text),
        "email" => text.rsplit_once('@').is_some_and(|(local, domain)| !local.is_empty() && !domain.is_empty()),
        "mac" => text.contains([':', '-', '.']) && matches!(hex_digits(text, ":-."), Some(12 | 16 | 40)),
        "uuid" | "uuid3" | "uuid4" | "uuid5" => hex_digits(text, "-") == Some(32),
        "bsonobjectid" => hex_digits(text, "") == Some(24),
        "hexcolor" => matches!(hex_digits(text.strip_prefix('#').unwrap_or(text), ""), Some(3 | 6)),
        _ => true,
    }
}

fn date(text: &str) -> bool {
    text.len() == 10 && text.matches('-').count() == 2 && text.parse::<jiff::civil::Date>().is_ok()
}

fn date_time(text: &str) -> bool {
    formats::timestamp(&text.to_ascii_uppercase())
}

fn hostname(text: &str) -> bool {
    let is_allowed = |c: char| !c.is_ascii() || c.is_ascii_alphanumeric() || "-$+<=>^`|~".contains(c);
    let is_top_level = |last: &str| last.len() > 1 && last.chars().all(char::is_alphabetic);
    text.len() <= 255
        && text.rsplit_once('.').is_none_or(|(_, last)| is_top_level(last))
        && text.split('.').all(|label| (1..=63).contains(&label.len()) && label.chars().all(is_allowed))
}

/// An absolute URI or an absolute path.
fn uri(text: &str) -> bool {
    let is_scheme = |scheme: &str| {
        scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    text == "*" || text.starts_with('/') || text.split_once(':').is_some_and(|(scheme, _)| is_scheme(scheme))
}

/// How many hexadecimal digits there are, if everything else is a separator.
fn hex_digits(text: &str, separators: &str) -> Option<usize> {
    text.chars().filter(|c| !separators.contains(*c)).try_fold(0, |count, c| c.is_ascii_hexdigit().then_some(count + 1))
}
