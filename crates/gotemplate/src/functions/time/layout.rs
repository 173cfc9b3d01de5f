//! Go's layouts, which show by example how Monday, January 2, 2006 at 15:04:05 -0700 MST would be written.

use std::fmt::Write;

use super::moment::{Moment, Reading};
use crate::format::calendar::{MONTHS, WEEKDAYS};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unit {
    Year,
    YearOfCentury,
    Month,
    Day,
    DayOfYear,
    Hour,
    HourOfTwelve,
    Minute,
    Second,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Padding {
    None,
    Zeros(usize),
    Spaces(usize),
}

/// What a piece of a layout stands for. The piece's own text tells the rest, such as how long a name is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Field {
    Literal,
    Number(Unit, Padding),
    MonthName,
    Weekday,
    HalfOfDay,
    ZoneName,
    Offset,
    Fraction,
}

/// Where one begins another, the longer is first.
const EXAMPLES: [(&str, Field); 33] = [
    ("January", Field::MonthName),
    ("Jan", Field::MonthName),
    ("Monday", Field::Weekday),
    ("Mon", Field::Weekday),
    ("MST", Field::ZoneName),
    ("PM", Field::HalfOfDay),
    ("pm", Field::HalfOfDay),
    ("2006", Field::Number(Unit::Year, Padding::Zeros(4))),
    ("06", Field::Number(Unit::YearOfCentury, Padding::Zeros(2))),
    ("15", Field::Number(Unit::Hour, Padding::Zeros(2))),
    ("01", Field::Number(Unit::Month, Padding::Zeros(2))),
    ("1", Field::Number(Unit::Month, Padding::None)),
    ("02", Field::Number(Unit::Day, Padding::Zeros(2))),
    ("_2", Field::Number(Unit::Day, Padding::Spaces(2))),
    ("2", Field::Number(Unit::Day, Padding::None)),
    ("002", Field::Number(Unit::DayOfYear, Padding::Zeros(3))),
    ("__2", Field::Number(Unit::DayOfYear, Padding::Spaces(3))),
    ("03", Field::Number(Unit::HourOfTwelve, Padding::Zeros(2))),
    ("3", Field::Number(Unit::HourOfTwelve, Padding::None)),
    ("04", Field::Number(Unit::Minute, Padding::Zeros(2))),
    ("4", Field::Number(Unit::Minute, Padding::None)),
    ("05", Field::Number(Unit::Second, Padding::Zeros(2))),
    ("5", Field::Number(Unit::Second, Padding::None)),
    ("-070000", Field::Offset),
    ("-07:00:00", Field::Offset),
    ("-0700", Field::Offset),
    ("-07:00", Field::Offset),
    ("-07", Field::Offset),
    ("Z070000", Field::Offset),
    ("Z07:00:00", Field::Offset),
    ("Z0700", Field::Offset),
    ("Z07:00", Field::Offset),
    ("Z07", Field::Offset),
];

/// The layout cut into fields and single literal characters.
pub(super) fn pieces(mut layout: &str) -> impl Iterator<Item = (&str, Field)> + Clone {
    std::iter::from_fn(move || {
        let literal = (layout.chars().next()?.len_utf8(), Field::Literal);
        let (length, field) = field_at(layout).unwrap_or(literal);
        let (piece, rest) = layout.split_at(length);
        layout = rest;
        Some((piece, field))
    })
}

fn field_at(layout: &str) -> Option<(usize, Field)> {
    if let [b'.' | b',', digit @ (b'0' | b'9'), ..] = layout.as_bytes() {
        let rest = layout[1..].trim_start_matches(char::from(*digit));
        return (!rest.starts_with(|c: char| c.is_ascii_digit())).then(|| (layout.len() - rest.len(), Field::Fraction));
    }
    let (example, field) = EXAMPLES.iter().find(|(example, _)| layout.starts_with(example))?;
    let begins_a_word = matches!(*example, "Jan" | "Mon") && layout[3..].starts_with(|c: char| c.is_ascii_lowercase());
    (!begins_a_word && !layout.starts_with("_2006")).then_some((example.len(), *field))
}

pub(super) fn format(moment: &Moment, layout: &str) -> String {
    let (reading, mut out) = (moment.read(), String::new());
    let clock = reading.clock;
    for (piece, field) in pieces(layout) {
        let name = |name: &'static str| if piece.len() == 3 { &name[..3] } else { name };
        match field {
            Field::Literal => out.push_str(piece),
            Field::Number(unit, padding) => write_number(&mut out, number(&reading, unit), padding),
            Field::MonthName => out.push_str(name(MONTHS[clock.month() as usize - 1])),
            Field::Weekday => out.push_str(name(WEEKDAYS[clock.weekday().to_sunday_zero_offset() as usize])),
            Field::HalfOfDay if clock.hour() >= 12 => out.push_str(piece),
            Field::HalfOfDay => out.push_str(if piece == "PM" { "AM" } else { "am" }),
            Field::ZoneName if reading.abbreviation.is_empty() => write_offset(&mut out, reading.offset, "-0700"),
            Field::ZoneName => out.push_str(&reading.abbreviation),
            Field::Offset => write_offset(&mut out, reading.offset, piece),
            Field::Fraction => {
                let all = format!("{:09}", clock.subsec_nanosecond());
                let digits = &all[..9.min(piece.len() - 1)];
                let digits = if piece.ends_with('9') { digits.trim_end_matches('0') } else { digits };
                if !digits.is_empty() {
                    out.extend([&piece[..1], digits]);
                }
            }
        }
    }
    out
}

pub(super) fn number(Reading { year, clock, .. }: &Reading, unit: Unit) -> i64 {
    match unit {
        Unit::Year => *year,
        Unit::YearOfCentury => year.abs() % 100,
        Unit::Month => clock.month().into(),
        Unit::Day => clock.day().into(),
        Unit::DayOfYear => clock.day_of_year().into(),
        Unit::Hour => clock.hour().into(),
        Unit::HourOfTwelve => ((clock.hour() + 11) % 12 + 1).into(),
        Unit::Minute => clock.minute().into(),
        Unit::Second => clock.second().into(),
    }
}

fn write_number(out: &mut String, number: i64, padding: Padding) {
    let _ = match padding {
        Padding::None => write!(out, "{number}"),
        Padding::Spaces(width) => write!(out, "{number:width$}"),
        Padding::Zeros(width) => write!(out, "{number:0width$}", width = width + usize::from(number < 0)),
    };
}

fn write_offset(out: &mut String, offset: i32, example: &str) {
    if offset == 0 && example.starts_with('Z') {
        return out.push('Z');
    }
    out.push(if offset <= -60 { '-' } else { '+' });
    let parts = [offset / 3600, offset / 60 % 60, offset % 60];
    for (place, part) in parts.into_iter().take(offset_parts(example)).enumerate() {
        if place > 0 && example.contains(':') {
            out.push(':');
        }
        write_number(out, part.abs().into(), Padding::Zeros(2));
    }
}

/// How many of hours, minutes and seconds an offset such as `-07:00` has.
pub(super) fn offset_parts(example: &str) -> usize {
    example.bytes().filter(u8::is_ascii_digit).count() / 2
}
