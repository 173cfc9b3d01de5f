//! A CronJob's schedule, in the dialect that the API server reads.

use manifestry_value::go::duration;

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const DAYS: [&str; 7] = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];

/// The lowest value, the highest, and the names that count up from the lowest.
type Column = (u32, u32, &'static [&'static str]);
const COLUMNS: [Column; 5] = [(0, 59, &[]), (0, 23, &[]), (1, 31, &[]), (1, 12, &MONTHS), (0, 6, &DAYS)];

pub fn cron(text: &str) -> bool {
    if let Some(interval) = text.strip_prefix("@every ") {
        return duration::parse(interval).is_some();
    }
    if let Some(name) = text.strip_prefix('@') {
        return matches!(name, "yearly" | "annually" | "monthly" | "weekly" | "daily" | "midnight" | "hourly");
    }
    text.split_whitespace().count() == COLUMNS.len()
        && text.split_whitespace().zip(COLUMNS).all(|(list, column)| {
            list.split(',').filter(|item| !item.is_empty()).all(|item| stepped_range(item, column))
        })
}

fn stepped_range(text: &str, column: Column) -> bool {
    let (range, step) = text.split_once('/').unwrap_or((text, "1"));
    let (from, to) = range.split_once('-').unwrap_or((range, range));
    let in_order = || value(from, column).zip(value(to, column)).is_some_and(|(from, to)| from <= to);
    step.parse::<i64>().is_ok_and(|step| step > 0) && (matches!(from, "*" | "?") || in_order())
}

fn value(text: &str, (lowest, highest, names): Column) -> Option<u32> {
    let named = (lowest..).zip(names).find(|(_, name)| name.eq_ignore_ascii_case(text));
    named.map(|(number, _)| number).or_else(|| text.parse().ok()).filter(|number| (lowest..=highest).contains(number))
}

/// Only the shape of a name: which zones exist depends on the server's own database.
pub fn time_zone(text: &str) -> bool {
    let part = |part: &str| {
        (1..=14).contains(&part.len())
            && !matches!(part, "." | "..")
            && !part.starts_with('-')
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._+-".contains(&byte))
    };
    let is_capitalized = text.rsplit('/').next().is_some_and(|last| last.starts_with(char::is_uppercase));
    is_capitalized && !text.eq_ignore_ascii_case("local") && text.split('/').all(part)
}

/// RFC 3339, as Go reads it.
pub fn timestamp(text: &str) -> bool {
    let bytes = text.as_bytes();
    let has_offset = bytes.last() == Some(&b'Z') || bytes.len() >= 25 && matches!(bytes[bytes.len() - 6], b'+' | b'-');
    bytes.get(10) == Some(&b'T')
        && bytes.get(16) == Some(&b':')
        && has_offset
        // The library's instants end just before the year 9999 does.
        && jiff::fmt::temporal::Pieces::parse(text).is_ok_and(|it| it.time().is_some() && it.offset().is_some())
}
