//! Reads a time by a layout.

use jiff::civil::Date;
use jiff::tz::Offset;

use super::layout::{Field, Padding, Unit, offset_parts, pieces};
use super::moment::{Moment, SECOND, Zone, midnight};
use crate::format::calendar::{MONTHS, WEEKDAYS};

#[derive(Default)]
struct Scanner<'a> {
    rest: &'a str,
    year: i16,
    month: Option<i8>,
    day: Option<i8>,
    day_of_year: Option<i16>,
    hour: i32,
    minute: i32,
    second: i32,
    nanosecond: i32,
    is_afternoon: Option<bool>,
    offset: Option<i32>,
    zone_name: &'a str,
}

/// What the layout leaves out is as in the first moment of the year 0, in the local zone.
pub(super) fn parse(layout: &str, text: &str) -> Option<Moment> {
    let mut scanner = Scanner { rest: text, ..Scanner::default() };
    let (mut pieces, mut previous) = (pieces(layout), "");
    while let Some((piece, field)) = pieces.next() {
        if (previous, piece) != (" ", " ") {
            scanner.read(piece, field)?;
        }
        previous = piece;
        let next_field = || pieces.clone().map(|(_, field)| field).find(|field| *field != Field::Literal);
        // Seconds may have a fraction that the layout does not show.
        if matches!(field, Field::Number(Unit::Second, _)) && next_field() != Some(Field::Fraction) {
            scanner.fraction(1, usize::MAX);
        }
    }
    scanner.rest.is_empty().then_some(scanner)?.moment()
}

impl<'a> Scanner<'a> {
    fn read(&mut self, piece: &str, field: Field) -> Option<()> {
        match field {
            Field::Literal if piece == " " => {
                (self.rest.is_empty() || self.rest.starts_with(' ')).then_some(())?;
                self.rest = self.rest.trim_start_matches(' ');
            }
            Field::Literal => self.skip(piece)?,
            Field::Number(unit, padding) => self.number(unit, padding)?,
            Field::MonthName => self.month = Some(self.name(&MONTHS, piece)? as i8 + 1),
            Field::Weekday => drop(self.name(&WEEKDAYS, piece)?),
            Field::HalfOfDay => {
                let is_afternoon = self.rest.starts_with(piece);
                self.skip(piece).or_else(|| self.skip(if piece == "PM" { "AM" } else { "am" }))?;
                self.is_afternoon = Some(is_afternoon);
            }
            Field::ZoneName => self.zone_name = self.take(zone_name_length(self.rest)?),
            Field::Offset if piece.starts_with('Z') && self.skip("Z").is_some() => self.zone_name = "UTC",
            Field::Offset => self.offset = Some(self.offset(piece)?),
            Field::Fraction if piece.ends_with('9') => self.fraction(1, usize::MAX).unwrap_or(()),
            Field::Fraction => self.fraction(piece.len() - 1, piece.len() - 1)?,
        }
        Some(())
    }

    fn skip(&mut self, text: &str) -> Option<()> {
        self.rest = self.rest.strip_prefix(text)?;
        Some(())
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn digits(&mut self, least: usize, most: usize) -> Option<i32> {
        let count = leading_digits(self.rest).min(most);
        (count >= least).then(|| self.take(count))?.parse().ok()
    }

    fn number(&mut self, unit: Unit, padding: Padding) -> Option<()> {
        let number = match padding {
            Padding::Zeros(width) if unit != Unit::Hour => self.digits(width, width)?,
            Padding::Spaces(width) => {
                self.take(self.rest.bytes().take(width - 1).take_while(|byte| *byte == b' ').count());
                self.digits(1, width)?
            }
            _ => self.digits(1, 2)?,
        };
        match (unit, number) {
            (Unit::Year, _) => self.year = number as i16,
            (Unit::YearOfCentury, _) => self.year = number as i16 + if number < 69 { 2000 } else { 1900 },
            (Unit::Month, 1..=12) => self.month = Some(number as i8),
            (Unit::Day, _) => self.day = Some(number as i8),
            (Unit::DayOfYear, _) => self.day_of_year = Some(number as i16),
            (Unit::Hour, ..24) | (Unit::HourOfTwelve, ..=12) => self.hour = number,
            (Unit::Minute, ..60) => self.minute = number,
            (Unit::Second, ..60) => self.second = number,
            _ => return None,
        }
        Some(())
    }

    fn name(&mut self, names: &[&str], example: &str) -> Option<usize> {
        let length = |name: &str| if example.len() == 3 { 3 } else { name.len() };
        let found = names.iter().position(|name| {
            self.rest.get(..length(name)).is_some_and(|text| text.eq_ignore_ascii_case(&name[..length(name)]))
        })?;
        self.take(length(names[found]));
        Some(found)
    }

    fn fraction(&mut self, least: usize, most: usize) -> Option<()> {
        let count = leading_digits(self.rest.strip_prefix(['.', ','])?).min(most);
        let digits = &(count >= least).then(|| self.take(1 + count))?[1..];
        self.nanosecond = format!("{digits:0<9.9}").parse().ok()?;
        Some(())
    }

    fn offset(&mut self, example: &str) -> Option<i32> {
        let sign = self.skip("+").map(|()| 1).or_else(|| self.skip("-").map(|()| -1))?;
        let mut seconds = 0;
        for (size, most) in [(3600, 24), (60, 60), (1, 60)].into_iter().take(offset_parts(example)) {
            if size < 3600 && example.contains(':') {
                self.skip(":")?;
            }
            seconds += size * self.digits(2, 2).filter(|number| *number <= most)?;
        }
        Some(sign * seconds)
    }

    fn date(&self) -> Option<Date> {
        let Some(day_of_year) = self.day_of_year else {
            return Date::new(self.year, self.month.unwrap_or(1), self.day.unwrap_or(1)).ok();
        };
        let date = Date::new(self.year, 1, 1).ok()?.with().day_of_year(day_of_year).build().ok()?;
        (self.month.is_none_or(|it| it == date.month()) && self.day.is_none_or(|it| it == date.day())).then_some(date)
    }

    fn moment(&self) -> Option<Moment> {
        let hour = match self.is_afternoon {
            Some(true) if self.hour < 12 => self.hour + 12,
            Some(false) if self.hour == 12 => 0,
            _ => self.hour,
        };
        let fixed = |seconds| Some(Zone::fixed(self.zone_name, Offset::from_seconds(seconds).ok()?));
        let (zone, offset) = match (self.zone_name, self.offset) {
            ("UTC", _) => (Zone::utc(), 0),
            ("", None | Some(0)) => (Zone::local(), 0),
            (_, Some(offset)) => (fixed(offset)?, offset),
            // A name alone is only a label to Go: the clock is still read as UTC.
            (name, None) => (fixed(name.strip_prefix("GMT").and_then(|it| it.parse().ok()).unwrap_or(0) * 3600)?, 0),
        };
        let seconds = i128::from(hour * 3600 + self.minute * 60 + self.second - offset);
        Some(Moment::new(midnight(self.date()?) + seconds * SECOND + i128::from(self.nanosecond), zone))
    }
}

fn leading_digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

fn zone_name_length(text: &str) -> Option<usize> {
    let signed_hours = |text: &str| {
        let digits = text.strip_prefix(['+', '-'])?;
        let count = leading_digits(digits);
        digits[..count].parse().is_ok_and(|hours: u8| hours < 24).then_some(1 + count)
    };
    let capitals = &text[..text.bytes().take_while(u8::is_ascii_uppercase).count()];
    match capitals.len() {
        _ if text.len() < 3 => None,
        _ if text.starts_with("UTC") => Some(3),
        _ if text.starts_with("GMT") => Some(3 + signed_hours(&text[3..]).unwrap_or(0)),
        _ if text.starts_with("ChST") || text.starts_with("MeST") => Some(4),
        3 => Some(3),
        4 | 5 if capitals.ends_with('T') || capitals == "WITA" => Some(capitals.len()),
        _ => signed_hours(text),
    }
}
